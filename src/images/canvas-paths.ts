import { createRequire } from "node:module";
import { GlobalFonts, type SKRSContext2D } from "@napi-rs/canvas";
import type { Point } from "./geometry.js";

export type CanvasContext = SKRSContext2D;

export const OUTLINE_COLOR = "#26243a";

/** A unique family name, so that no installed font can be substituted for it. */
const FONT_FAMILY = "snl Fredoka";
GlobalFonts.registerFromPath(
  createRequire(import.meta.url).resolve("@fontsource/fredoka/files/fredoka-latin-600-normal.woff2"),
  FONT_FAMILY,
);

export function getFont(sizePx: number): string {
  return `${sizePx}px "${FONT_FAMILY}"`;
}

export function addPolylinePath(context: CanvasContext, points: readonly Point[]): void {
  context.beginPath();
  for (const { x, y } of points) context.lineTo(x, y);
}

export function fillPath(context: CanvasContext, color: string): void {
  context.fillStyle = color;
  context.fill();
}

export function strokePath(context: CanvasContext, color: string, width: number): void {
  context.strokeStyle = color;
  context.lineWidth = width;
  context.lineCap = "round";
  context.lineJoin = "round";
  context.stroke();
}

export function addEllipsePath(context: CanvasContext, x: number, y: number, radiusX: number, radiusY = radiusX): void {
  context.beginPath();
  context.ellipse(x, y, radiusX, radiusY, 0, 0, 2 * Math.PI);
}

/** Adds a regular polygon with a vertex at the top, or a star if `radii` has two values. */
export function addPolygonPath(
  context: CanvasContext,
  { x, y }: Point,
  cornerCount: number,
  radii: readonly number[],
  rotationTurns = 0,
): void {
  const points = Array.from({ length: cornerCount * radii.length }, (_, index) => {
    const angle = 2 * Math.PI * (index / (cornerCount * radii.length) + rotationTurns);
    const radius = radii[index % radii.length]!;
    return { x: x + radius * Math.sin(angle), y: y - radius * Math.cos(angle) };
  });
  addPolylinePath(context, points);
  context.closePath();
}
