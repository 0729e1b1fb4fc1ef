/**
 * Detaches the buffer, which frees its memory now; V8 would let 64 MiB of such buffers accumulate before collecting
 * them. No other view may share its `ArrayBuffer`.
 */
export function releaseBuffer({ buffer }: Uint8Array): void {
  (buffer as ArrayBuffer).transfer(0);
}
