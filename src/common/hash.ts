import { createHash } from "node:crypto";

/** Returns a one-way hash of `data`: the first 48 bits of the SHA-256 digest of its JSON. */
export function hashToInteger(data: unknown): number {
  return createHash("sha256").update(JSON.stringify(data)).digest().readUIntBE(0, 6);
}
