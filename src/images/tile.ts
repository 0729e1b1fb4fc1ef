import { createCanvas } from "@napi-rs/canvas";
import {
  addEllipsePath,
  addPolygonPath,
  addPolylinePath,
  type CanvasContext,
  fillPath,
  getFont,
  OUTLINE_COLOR,
  strokePath,
} from "./canvas-paths.js";
import type { Tile } from "./tile-names.js";

/** The size that Discord stores. Clients show a tile at 22 or 48 pixels. */
const SIZE = 128;
const WHITE = "#ffffff";
/** Dark and neutral, so that the tokens stand out on both of Discord's themes. */
const PLAIN_COLORS = ["#3f4352", "#4c5162"];

const canvas = createCanvas(SIZE, SIZE);

/** Returns the tile as a PNG. */
export function drawTileImage(tile: Tile): Uint8Array {
  const context = canvas.getContext("2d");
  context.reset();
  drawTile(context, tile);
  return Uint8Array.from(canvas.encodeSync("png"));
}

/** Draws in coordinates from 0 to 128. Each kind has its own outline or mark, so that none depends on color alone. */
export function drawTile(context: CanvasContext, { kind, number }: Tile): void {
  switch (kind) {
    case "gap":
      return;
    case "plain":
      fillSquare(context, PLAIN_COLORS[number % 2]!);
      return drawNumber(context, number, 66, 76, "#d9dce6");
    case "task":
      fillSquare(context, "#2f62c9");
      fillPolygon(context, "#ffd75e", [72, 3, 125, 3, 125, 44]);
      return drawNumber(context, number, 74, 76, WHITE);
    case "stop":
      addPolygonPath(context, { x: 64, y: 64 }, 8, [67], 1 / 16);
      fillPath(context, "#ffc531");
      return drawNumber(context, number, 66, 74, OUTLINE_COLOR);
    case "snake":
      fillPolygon(context, "#d42f36", [3, 3, 125, 3, 125, 96, 64, 127, 3, 96]);
      addPolylinePath(
        context,
        Array.from({ length: 44 }, (_, index) => ({ x: 18 + 2 * index, y: 23 + 8 * Math.cos(index / 3.4) })),
      );
      strokePath(context, WHITE, 9);
      addEllipsePath(context, 106, 27, 11, 9);
      fillPath(context, WHITE);
      return drawNumber(context, number, 74, 70, WHITE);
    case "ladder":
      fillPolygon(context, "#178a4c", [3, 38, 64, 1, 125, 38, 125, 125, 3, 125]);
      fillPolygon(context, WHITE, [64, 16, 92, 46, 36, 46]);
      return drawNumber(context, number, 88, 72, WHITE);
    default:
      return kind satisfies never;
  }
}

function fillSquare(context: CanvasContext, color: string): void {
  context.beginPath();
  context.roundRect(3, 3, SIZE - 6, SIZE - 6, 14);
  fillPath(context, color);
}

function fillPolygon(context: CanvasContext, color: string, coordinates: readonly number[]): void {
  context.beginPath();
  for (let index = 0; index < coordinates.length; index += 2)
    context.lineTo(coordinates[index]!, coordinates[index + 1]!);
  fillPath(context, color);
}

function drawNumber(context: CanvasContext, number: number, centerY: number, fontSize: number, color: string): void {
  context.font = getFont(fontSize);
  context.textAlign = "center";
  context.fillStyle = color;
  context.fillText(String(number), SIZE / 2, centerY + 0.34 * fontSize, SIZE - 18);
}
