import { constants, zstdCompressSync, zstdDecompressSync } from "node:zlib";
import { LRUCache } from "lru-cache";
import { getLayoutKey, getMarkedTaskSquares, type Layout } from "../engine/layout.js";
import { drawBackground } from "./background.js";
import { releaseBuffer } from "./buffers.js";
import { type Geometry, MAX_RGB_BYTES } from "./geometry.js";
import { RingCache } from "./ring-cache.js";

// Decompressing is much faster than redrawing, and a compressed background takes a twentieth of the memory.
const compressedCache = new RingCache(22 * 2 ** 20);
const decodedCache = new LRUCache<string, Buffer>({ max: 2 });

/** The compression window spans several rows of squares, which are nearly identical. */
const ZSTD_PARAMS = { [constants.ZSTD_c_compressionLevel]: 5, [constants.ZSTD_c_windowLog]: 20 };

/** Writes the background of `layout`, without tokens or trails, into `frame` as RGB bytes. */
export function copyCachedBackground(geometry: Geometry, layout: Layout, frame: Buffer): void {
  const key = `${getLayoutKey(layout)}\0${getMarkedTaskSquares(layout).join()}`;
  const decoded = decodedCache.get(key);
  if (decoded) return void decoded.copy(frame);

  const compressed = compressedCache.get(key);
  if (compressed) {
    const rgb = zstdDecompressSync(compressed, { chunkSize: frame.length + 1 });
    rgb.copy(frame);
    releaseBuffer(rgb);
    const buffer = decodedCache.size < decodedCache.max ? Buffer.alloc(MAX_RGB_BYTES) : decodedCache.pop()!;
    frame.copy(buffer);
    return void decodedCache.set(key, buffer);
  }
  drawBackground(geometry, layout, frame);
  compressedCache.set(key, zstdCompressSync(frame, { params: ZSTD_PARAMS }));
}
