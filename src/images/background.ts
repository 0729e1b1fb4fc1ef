import { createCanvas } from "@napi-rs/canvas";
import { getJumpKind } from "../engine/board.js";
import { filterJumpsByKind, getMarkedTaskSquares, isStop, type Jump, type Layout } from "../engine/layout.js";
import { releaseBuffer } from "./buffers.js";
import {
  addPolygonPath,
  addPolylinePath,
  type CanvasContext,
  fillPath,
  getFont,
  OUTLINE_COLOR,
  strokePath,
} from "./canvas-paths.js";
import { CELL, type Geometry, getDistance, MARGIN, type Point } from "./geometry.js";
import { drawLadder } from "./ladder.js";
import { drawSnakeBody, drawSnakeHead } from "./snake.js";

const BORDER_COLOR = "#2b2d4f";
const TILE_COLORS = {
  light: "#fffaf0",
  dark: "#f5e7c8",
  snake: "#ffd3cb",
  ladder: "#cdeec6",
  goal: "#ffd75e",
  stop: "#ffe6a1",
};

const canvas = createCanvas(1, 1);

/** Draws the elements that are static during a game into `rgb`. */
export function drawBackground(geometry: Geometry, layout: Layout, rgb: Buffer): void {
  const { pixels, scale } = geometry;
  if (canvas.width !== pixels.width || canvas.height !== pixels.height) Object.assign(canvas, pixels);
  const context = canvas.getContext("2d");
  context.reset();
  context.fillStyle = BORDER_COLOR;
  context.fillRect(0, 0, pixels.width, pixels.height);
  context.scale(scale, scale);

  const jumpKinds = new Map(layout.jumps.map(([from, to]) => [from, getJumpKind(from, to)]));
  const getTileColor = (square: number): string =>
    TILE_COLORS[
      square === layout.size
        ? "goal"
        : (jumpKinds.get(square) ?? (isStop(layout, square) ? "stop" : square % 2 ? "dark" : "light"))
    ];
  const squares = Array.from({ length: layout.size }, (_, index) => index + 1);
  for (const square of squares) drawSquare(context, geometry.getCorner(square), getTileColor(square));
  for (const square of getMarkedTaskSquares(layout)) drawTaskMarker(context, geometry.getCorner(square));
  for (const square of layout.stops ?? []) drawStopSign(context, geometry.getAnchor(square));
  drawRowDividers(context, geometry);
  drawDirectionArrows(context, geometry);
  drawStartAndGoal(context, geometry);
  drawJumps(context, geometry, layout);
  // Numbers are drawn last, outlined in their tile's color, so that they are never obscured.
  for (const square of squares) drawNumber(context, geometry.getCorner(square), square, getTileColor(square));

  const rgba = canvas.data();
  convertToQuantizedRgb(rgba, rgb);
  releaseBuffer(rgba);
}

/** Quantizing to 32 levels per channel is barely visible, and reduces the compressed size by a third. */
const QUANTIZED_LEVELS = Uint8Array.from({ length: 256 }, (_, level) => (Math.round((level * 31) / 255) * 255) / 31);

function convertToQuantizedRgb(rgba: Buffer, rgb: Buffer): void {
  for (let source = 0, target = 0, end = rgb.length; target < end; source += 4, target += 3) {
    rgb[target] = QUANTIZED_LEVELS[rgba[source]!]!;
    rgb[target + 1] = QUANTIZED_LEVELS[rgba[source + 1]!]!;
    rgb[target + 2] = QUANTIZED_LEVELS[rgba[source + 2]!]!;
  }
}

function drawSquare(context: CanvasContext, { x, y }: Point, color: string): void {
  context.fillStyle = color;
  context.fillRect(x, y, CELL.width, CELL.height);
}

/** The marker is small, because a board may have a task on every square. */
function drawTaskMarker(context: CanvasContext, { x, y }: Point): void {
  const [left, right] = [x + CELL.width - 17, x + CELL.width - 5];
  const middle = { x: (left + right) / 2, y: y + 14 };
  addPolylinePath(context, [{ x: left, y }, { x: left, y: y + 20 }, middle, { x: right, y: y + 20 }, { x: right, y }]);
  fillPath(context, "#5b8def");
}

function drawStopSign(context: CanvasContext, center: Point): void {
  addPolygonPath(context, center, 8, [22], 1 / 16);
  fillPath(context, "#d42f36");
  strokePath(context, "#ffffff", 2.5);
  addPolylinePath(
    context,
    [-11, 11].map((offset) => ({ x: center.x + offset, y: center.y })),
  );
  strokePath(context, "#ffffff", 6);
}

/** Draws a line between rows, with a gap where the path turns, to show the direction of travel. */
function drawRowDividers(context: CanvasContext, geometry: Geometry): void {
  const { grid, width } = geometry;
  for (let square = grid.columns; square < grid.size; square += grid.columns) {
    const { x, y } = geometry.getCorner(square);
    const ends = grid.getCell(square).column > 0 ? [MARGIN, x] : [x + CELL.width, width - MARGIN];
    const divider = ends.map((end) => ({ x: end, y }));
    addPolylinePath(context, divider);
    strokePath(context, "#c2ad82", 2);
    const arrowX = x + CELL.width - 26;
    addPolylinePath(context, [
      { x: arrowX - 7, y: y + 4 },
      { x: arrowX, y: y - 4 },
      { x: arrowX + 7, y: y + 4 },
    ]);
    strokePath(context, "#c2ad82", 3);
  }
}

/** Draws chevrons between squares to show the direction of each row. */
function drawDirectionArrows(context: CanvasContext, geometry: Geometry): void {
  const { columns, size } = geometry.grid;
  context.beginPath();
  for (let square = 1; square < size; square++) {
    if (square % columns === 0 || (square % columns) % 2 === 0) continue;
    const [current, next] = [geometry.getCorner(square), geometry.getCorner(square + 1)];
    const [x, y, direction] = [Math.max(current.x, next.x), current.y + 54, Math.sign(next.x - current.x)];
    context.moveTo(x - 5 * direction, y - 9);
    context.lineTo(x + 5 * direction, y);
    context.lineTo(x - 5 * direction, y + 9);
  }
  strokePath(context, "#c2ad82", 4);
}

function drawStartAndGoal(context: CanvasContext, geometry: Geometry): void {
  const { x, y } = geometry.getAnchor(geometry.grid.size);
  addPolygonPath(context, { x: x + 2, y: y + 5 }, 5, [21, 10]);
  fillPath(context, "#fffaf0");
  strokePath(context, "#c98a0b", 2.5);

  const { startArea } = geometry;
  context.beginPath();
  context.roundRect(startArea.x, startArea.y, startArea.width, startArea.height, 10);
  fillPath(context, "#43466f");
  context.font = getFont(21);
  context.fillStyle = "#fffaf0";
  context.fillText("START", startArea.x + 11, startArea.y + 35);
}

function drawJumps(context: CanvasContext, geometry: Geometry, layout: Layout): void {
  const scale = Math.max(0.5, Math.min(1, Math.sqrt((0.21 * layout.size) / layout.jumps.length)));
  const getLength = ([from, to]: Jump): number => getDistance(geometry.getAnchor(from), geometry.getAnchor(to));
  const snakes = filterJumpsByKind(layout, "snake");
  // Short jumps are drawn over long ones so that they stay visible, and snake heads are drawn last.
  for (const jump of layout.jumps.toSorted((a, b) => getLength(b) - getLength(a))) {
    if (snakes.includes(jump)) drawSnakeBody(context, geometry.getCenterline(...jump), snakes.indexOf(jump), scale);
    else drawLadder(context, geometry.getCenterline(...jump), scale);
  }
  for (const [variant, jump] of snakes.entries())
    drawSnakeHead(context, geometry.getCenterline(...jump), variant, scale);
}

function drawNumber(context: CanvasContext, { x, y }: Point, square: number, outlineColor: string): void {
  context.font = getFont(23);
  context.lineWidth = 7.5;
  context.lineJoin = "round";
  context.strokeStyle = outlineColor;
  context.strokeText(String(square), x + 4, y + 22);
  context.fillStyle = OUTLINE_COLOR;
  context.fillText(String(square), x + 4, y + 22);
}
