import { createCanvas } from "@napi-rs/canvas";
import { LRUCache } from "lru-cache";
import {
  addEllipsePath,
  addPolygonPath,
  type CanvasContext,
  fillPath,
  getFont,
  OUTLINE_COLOR,
  strokePath,
} from "./canvas-paths.js";
import type { Point } from "./geometry.js";

/** A small square image, as RGBA bytes. */
export interface Sprite {
  size: number;
  pixels: Uint8ClampedArray;
}

type TokenStyle = { fill: string; text: string; addPath: (context: CanvasContext) => void };

const ORIGIN = { x: 0, y: 0 };

/** Each shape spans -20 to 20 on both axes, and matches its seat's emoji in color and outline. */
const TOKEN_STYLES: TokenStyle[] = [
  { fill: "#dd2e44", text: "#ffffff", addPath: (context) => addEllipsePath(context, 0, 0, 17) },
  { fill: "#1f6fd6", text: "#ffffff", addPath: (context) => addPolygonPath(context, ORIGIN, 4, [19.5]) },
  { fill: "#ffcc33", text: OUTLINE_COLOR, addPath: (context) => addPolygonPath(context, { x: 0, y: 1 }, 5, [20, 13]) },
  { fill: "#8a4fd0", text: "#ffffff", addPath: addHeartPath },
  { fill: "#2e8b3d", text: "#ffffff", addPath: (context) => addPolygonPath(context, ORIGIN, 4, [21], 1 / 8) },
  { fill: "#ff9423", text: OUTLINE_COLOR, addPath: (context) => addPolygonPath(context, ORIGIN, 6, [18.5]) },
  { fill: "#8a5a3a", text: "#ffffff", addPath: (context) => addPolygonPath(context, { x: 0, y: -1 }, 5, [19], 1 / 2) },
  { fill: "#6fe0d6", text: OUTLINE_COLOR, addPath: (context) => addPolygonPath(context, ORIGIN, 10, [19, 15.5]) },
];

function addHeartPath(context: CanvasContext): void {
  context.beginPath();
  context.moveTo(0, 18);
  context.bezierCurveTo(-32, -2, -13, -25, 0, -12);
  context.bezierCurveTo(13, -25, 32, -2, 0, 18);
}

const getTokenStyle = (player: number): TokenStyle => TOKEN_STYLES[(player - 1) % TOKEN_STYLES.length]!;

/** Shared by all sprites and sized for the largest: a canvas is native memory, which garbage collection frees late. */
const canvas = createCanvas(128, 128);
const spriteCache = new LRUCache<string, Sprite>({ max: 600 });

/** `draw` uses coordinates from -22 to 22, regardless of `size`. */
function getCachedSprite(key: string, size: number, draw: (context: CanvasContext) => void): Sprite {
  let sprite = spriteCache.get(`${key} ${size}`);
  if (!sprite) {
    const context = canvas.getContext("2d");
    context.reset();
    context.translate(size / 2, size / 2);
    context.scale(size / 44, size / 44);
    draw(context);
    sprite = { size, pixels: context.getImageData(0, 0, size, size).data };
    spriteCache.set(`${key} ${size}`, sprite);
  }
  return sprite;
}

/** Uses coordinates from -22 to 22. */
function drawLabeledToken(context: CanvasContext, label: string, style: TokenStyle, size: number): void {
  style.addPath(context);
  strokePath(context, "#ffffff", 5.5);
  fillPath(context, style.fill);
  strokePath(context, OUTLINE_COLOR, 1.6);
  // Small tokens use a proportionally larger font.
  const fontSize = ([25, 21, 17][label.length - 1] ?? 14) + (size < 32 ? 3 : 0);
  context.font = getFont(fontSize);
  context.textAlign = "center";
  context.fillStyle = style.text;
  context.fillText(label, 0, fontSize * 0.35);
}

function getLabeledSprite(label: string, style: TokenStyle, size: number): Sprite {
  return getCachedSprite(label, size, (context) => drawLabeledToken(context, label, style, size));
}

export function getTokenSprite(player: number, size: number): Sprite {
  return getLabeledSprite(String(player), getTokenStyle(player), size);
}

export function drawToken(context: CanvasContext, player: number, { x, y }: Point, size: number): void {
  context.save();
  context.translate(x, y);
  context.scale(size / 44, size / 44);
  drawLabeledToken(context, String(player), getTokenStyle(player), size);
  context.restore();
}

export function getPlayerColor(player: number): string {
  return getTokenStyle(player).fill;
}

/** Returns the "+N" sprite for the `count` tokens that do not fit on a square. */
export function getOverflowSprite(count: number, size: number): Sprite {
  const addPath = (context: CanvasContext): void => addEllipsePath(context, 0, 0, 19);
  return getLabeledSprite(`+${count}`, { fill: OUTLINE_COLOR, text: "#ffffff", addPath }, size);
}

export function getTrailDotSprite(player: number, size: number): Sprite {
  const color = getPlayerColor(player);
  return getCachedSprite(color, size, (context) => {
    // Dark and light rings around the player's color keep the dot visible on any square or snake.
    addEllipsePath(context, 0, 0, 21);
    fillPath(context, OUTLINE_COLOR);
    addEllipsePath(context, 0, 0, 17);
    fillPath(context, "#ffffff");
    addEllipsePath(context, 0, 0, 12.5);
    fillPath(context, color);
  });
}

/** Alpha-blends a sprite into the RGB `frame`. Using a canvas would take longer than rendering the whole frame. */
export function compositeSprite(frame: Buffer, width: number, { size, pixels }: Sprite, center: Point): void {
  const [left, top] = [Math.round(center.x - size / 2), Math.round(center.y - size / 2)];
  for (let row = 0, source = 0; row < size; row++) {
    for (let column = 0, target = 3 * ((top + row) * width + left); column < size; column++, source += 4, target += 3) {
      const alpha = pixels[source + 3]!;
      if (alpha === 0) continue;
      for (let channel = 0; channel < 3; channel++) {
        frame[target + channel] = (pixels[source + channel]! * alpha + frame[target + channel]! * (255 - alpha)) / 255;
      }
    }
  }
}
