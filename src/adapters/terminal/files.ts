import { createReadStream } from "node:fs";
import { readStream } from "../../common/decode.js";
import { Refusal } from "../../engine/refusal.js";
import { redactSecrets } from "./sanitize.js";

/** Reads the file at `path`, or standard input if it is `-`. `checkSize` may throw to abort an oversized read. */
export async function readInput(path: string, checkSize?: (byteCount: number) => void): Promise<Uint8Array> {
  try {
    return await readStream(path === "-" ? process.stdin : createReadStream(path), checkSize);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const [name, cause] = [redactSecrets(path), (error as Error).message.split(",")[0]!];
    throw new Refusal(`Cannot read ${name} (${cause}). Check the path.`);
  }
}
