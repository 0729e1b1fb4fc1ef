import sharp from "sharp";
import { isStoppedMove, type Layout } from "../engine/layout.js";
import { copyCachedBackground } from "./background-cache.js";
import { Geometry, getRgbByteLength, MAX_RGB_BYTES } from "./geometry.js";
import { layoutTokenSprites, layoutTrailSprites, type Trail } from "./sprite-layout.js";
import { compositeSprite } from "./sprites.js";

const MAX_JPEG_BYTES = 140 * 1024;
const QUALITY = { max: 76, step: 12, stepCount: 5 };
/** More trails than this, as in a round of computer players, are unreadable. */
const MAX_TRAILS = 2;

export interface Scene {
  layout: Layout;
  /** The player ids on each square. */
  occupants?: ReadonlyMap<number, readonly number[]>;
  moves?: readonly Trail[];
}

// Every frame is unique, so caching is useless, and at this size threading costs more than it saves.
sharp.cache(false);
sharp.concurrency(1);

const bufferPool: ArrayBuffer[] = [];

export async function drawFrame(
  { layout, occupants = new Map(), moves = [] }: Scene,
  format: "jpeg" | "png" | "webp" = "jpeg",
): Promise<Uint8Array> {
  const geometry = new Geometry(layout.size, layout.jumps);
  const { pixels, scale } = geometry;
  const frame = Buffer.from(bufferPool.pop() ?? new ArrayBuffer(MAX_RGB_BYTES), 0, getRgbByteLength(geometry));
  try {
    copyCachedBackground(geometry, layout, frame);
    const trails = moves
      .slice(0, MAX_TRAILS)
      .flatMap((move) =>
        layoutTrailSprites(geometry, isStoppedMove(layout, move) ? { ...move, value: move.landed - move.from } : move),
      );
    const tokens = [...occupants].flatMap(([square, players]) => layoutTokenSprites(geometry, square, players));
    for (const { sprite, center } of [...trails, ...tokens]) {
      compositeSprite(frame, pixels.width, sprite, { x: center.x * scale, y: center.y * scale });
    }

    const image = sharp(frame, { raw: { ...pixels, channels: 3 } });
    if (format !== "jpeg") return (await image.toFormat(format).toUint8Array()).data;
    // A complex image starts at a lower quality, so that it rarely has to be encoded twice.
    const complexity = Math.min(QUALITY.stepCount, Math.floor((layout.jumps.length + occupants.size / 2) / 28));
    for (let quality = QUALITY.max - QUALITY.step * complexity; ; quality -= QUALITY.step) {
      const { data: jpeg } = await image.jpeg({ quality, optimiseCoding: false }).toUint8Array();
      if (jpeg.length <= MAX_JPEG_BYTES || quality <= QUALITY.max - QUALITY.stepCount * QUALITY.step) return jpeg;
    }
  } finally {
    bufferPool.push(frame.buffer);
  }
}
