import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Decodes `bytes` as UTF-8, or as UTF-16 if they start with a UTF-16 byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, "utf-8");
}

export function splitLines(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}

/** Buffers `stream`, calling `checkSize` with the running total so that it can throw to stop an oversized read. */
export async function readStream(
  stream: AsyncIterable<Uint8Array>,
  checkSize?: (totalBytes: number) => void,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let totalBytes = 0;
  for await (const chunk of stream) {
    totalBytes += chunk.length;
    checkSize?.(totalBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
