import { createCanvas } from "@napi-rs/canvas";
import sharp from "sharp";
import { releaseBuffer } from "./buffers.js";
import {
  addEllipsePath,
  addPolylinePath,
  type CanvasContext,
  fillPath,
  getFont,
  OUTLINE_COLOR,
  strokePath,
} from "./canvas-paths.js";
import type { Point } from "./geometry.js";
import { drawToken, getPlayerColor } from "./sprites.js";

export interface Chart {
  /** Has a value for the start and each roll (`undefined` if the seat is inactive). `series[0]` is drawn on top. */
  series: { player: number; values: (number | undefined)[] }[];
  /** The y-axis maximum: 1 for probabilities, or else the last square. */
  top: number;
  /** The index of the roll to highlight, and the player whose line gets the marker. */
  turningPoint: number;
  marked: number;
}

const SIZE = { width: 800, height: 520 };
const PLOT = { left: 84, right: 730, top: 52, bottom: 462 };
const TOKEN_SIZE = 46;
/** More points per line only add render time. */
const MAX_POINTS = 400;

const canvas = createCanvas(SIZE.width, SIZE.height);

export async function drawChart({ series, top, turningPoint, marked }: Chart): Promise<Uint8Array> {
  const rollCount = series[0]!.values.length - 1;
  const toPoint = (roll: number, value: number): Point => ({
    x: PLOT.left + ((PLOT.right - PLOT.left) * roll) / rollCount,
    y: PLOT.bottom - ((PLOT.bottom - PLOT.top) * value) / top,
  });
  const context = canvas.getContext("2d");
  context.reset();
  context.fillStyle = "#fffaf0";
  context.fillRect(0, 0, SIZE.width, SIZE.height);
  for (const fraction of [0, 0.25, 0.5, 0.75, 1]) {
    const value = top === 1 ? fraction : Math.round(fraction * top);
    addPolylinePath(context, [toPoint(0, value), toPoint(rollCount, value)]);
    strokePath(context, "#e6d8b8", 2);
    drawLabel(context, top === 1 ? `${100 * value}%` : `${value}`, PLOT.left - 12, toPoint(0, value).y + 9, "right");
  }
  for (const roll of [0, rollCount]) drawLabel(context, String(roll), toPoint(roll, 0).x, PLOT.bottom + 38, "center");

  const { x } = toPoint(turningPoint, 0);
  addPolylinePath(context, [
    { x, y: PLOT.top - 10 },
    { x, y: PLOT.bottom },
  ]);
  strokePath(context, "#26243a33", 14);
  drawLabel(context, String(turningPoint), x, PLOT.top - 22, "center");

  const stride = Math.ceil(rollCount / MAX_POINTS);
  const isDrawn = (roll: number): boolean =>
    roll % stride === 0 || [rollCount, turningPoint - 1, turningPoint].includes(roll);
  const lines = series.map(({ values }) =>
    values.flatMap((value, roll) => (value !== undefined && isDrawn(roll) ? toPoint(roll, value) : [])),
  );
  for (const [index, { player }] of [...series.entries()].reverse()) {
    addPolylinePath(context, lines[index]!);
    strokePath(context, getPlayerColor(player), (index === 0 ? 6 : 4) / Math.sqrt(Math.max(1, rollCount / 200)) + 1);
  }
  const markedValue = series.find(({ player }) => player === marked)?.values[turningPoint];
  if (markedValue !== undefined) {
    addEllipsePath(context, x, toPoint(0, markedValue).y, 10);
    fillPath(context, "#ffffff");
    strokePath(context, OUTLINE_COLOR, 4);
  }

  // Tokens that would overlap are stacked upward, in finishing order.
  const endpoints = series
    .flatMap(({ player }, index) => lines[index]!.slice(-1).map((end) => ({ player, ...end })))
    .reverse()
    .sort((a, b) => b.y - a.y);
  let stackY = Number.POSITIVE_INFINITY;
  for (const { player, x, y } of endpoints) {
    const isAtEnd = x === PLOT.right;
    if (isAtEnd) stackY = Math.max(TOKEN_SIZE / 2, Math.min(y, stackY - TOKEN_SIZE));
    drawToken(context, player, isAtEnd ? { x: x + 0.7 * TOKEN_SIZE, y: stackY } : { x, y }, TOKEN_SIZE);
  }
  const rgba = canvas.data();
  const image = sharp(rgba, { raw: { ...SIZE, channels: 4 } });
  const { data } = await image.jpeg({ quality: 85, optimiseCoding: false }).toUint8Array();
  releaseBuffer(rgba);
  return data;
}

function drawLabel(context: CanvasContext, text: string, x: number, y: number, align: "right" | "center"): void {
  context.font = getFont(26);
  context.textAlign = align;
  context.fillStyle = OUTLINE_COLOR;
  context.fillText(text, x, y);
}
