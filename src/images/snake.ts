import {
  addEllipsePath,
  addPolylinePath,
  type CanvasContext,
  fillPath,
  OUTLINE_COLOR,
  strokePath,
} from "./canvas-paths.js";
import { offsetPerpendicular, type Point } from "./geometry.js";

const PALETTES = [
  { body: "#3fae5a", pattern: "#d9f28a", outline: "#1d5c31" },
  { body: "#e8553f", pattern: "#ffe0a3", outline: "#7d2118" },
  { body: "#8a5fd6", pattern: "#ecd5ff", outline: "#432781" },
  { body: "#1ba7b5", pattern: "#d2fbf2", outline: "#0b5560" },
  { body: "#ee6aa7", pattern: "#fff0f6", outline: "#86214f" },
  { body: "#3f7fe0", pattern: "#ffe680", outline: "#1b3c7c" },
  { body: "#a6c22e", pattern: "#44590f", outline: "#44590f" },
];

type Polyline = readonly Point[];

const getPalette = (variant: number): (typeof PALETTES)[number] => PALETTES[variant % PALETTES.length]!;

/** `variant` selects the palette and pattern. `scale` reduces the width on a dense board. */
export function drawSnakeBody(context: CanvasContext, centerline: Polyline, variant: number, scale: number): void {
  const palette = getPalette(variant);
  const lastIndex = centerline.length - 1;
  const maxHalfWidth = scale * Math.min(11, 7.5 + lastIndex / 22);
  const getHalfWidth = (index: number): number => {
    const fraction = index / lastIndex;
    return 0.8 + maxHalfWidth * Math.min(1, 0.72 + fraction * 1.6) * Math.min(1, (1 - fraction) * 2.1) ** 0.8;
  };
  /** Returns a point on the body. `offset` is 0 on the centerline and ±1 at the edges. */
  const toPoint = (index: number, offset: number): Point => {
    const clamped = Math.max(0, Math.min(lastIndex, index));
    const [previous, next] = [centerline[Math.max(0, clamped - 1)]!, centerline[Math.min(lastIndex, clamped + 1)]!];
    return offsetPerpendicular(centerline[clamped]!, previous, next, offset * getHalfWidth(clamped));
  };
  const getEdge = (offset: number): Point[] => centerline.map((_, index) => toPoint(index, offset));
  const outline = [...getEdge(1), ...getEdge(-1).reverse()];
  const shadow = outline.map(({ x, y }) => ({ x: x + 2, y: y + 3.5 }));

  addPolylinePath(context, shadow);
  fillPath(context, "#26243a2b");
  addPolylinePath(context, outline);
  fillPath(context, palette.body);
  for (let index = 6; index < lastIndex - 2; index += 5) {
    const addPatternPath = PATTERNS[variant % PATTERNS.length]!;
    addPatternPath(context, (step, offset) => toPoint(index + step, offset), getHalfWidth(index));
    fillPath(context, palette.pattern);
  }
  addPolylinePath(context, outline);
  strokePath(context, palette.outline, 2 * Math.sqrt(scale));
}

type Pattern = (context: CanvasContext, toPoint: (step: number, offset: number) => Point, halfWidth: number) => void;

// biome-ignore format: keeps each pattern's points on one line
const PATTERNS: Pattern[] = [
  (context, toPoint) => addPolylinePath(context, [toPoint(-2, 0), toPoint(0, 0.62), toPoint(2, 0), toPoint(0, -0.62)]),
  (context, toPoint) => addPolylinePath(context, [
    toPoint(-1, 1), toPoint(0, 0), toPoint(-1, -1), toPoint(1, -1), toPoint(2, 0), toPoint(1, 1),
  ]),
  (context, toPoint, halfWidth) => addEllipsePath(context, toPoint(0, 0).x, toPoint(0, 0).y, halfWidth * 0.48),
];

export function drawSnakeHead(context: CanvasContext, centerline: Polyline, variant: number, scale: number): void {
  const palette = getPalette(variant);
  const [center, neck, size] = [centerline[0]!, centerline[4]!, 0.25 + 0.75 * scale];
  context.save();
  context.translate(center.x, center.y);
  context.rotate(Math.atan2(center.y - neck.y, center.x - neck.x));
  context.scale(size, size);

  addPolylinePath(context, [
    { x: 14, y: 0 },
    { x: 24, y: 0 },
    { x: 29, y: -4 },
    { x: 24, y: 0 },
    { x: 29, y: 4 },
  ]);
  strokePath(context, "#d81e3f", 2.2);
  context.beginPath();
  context.moveTo(-13, 0);
  context.bezierCurveTo(-13, -19, 8, -16, 16, -6);
  context.quadraticCurveTo(20, 0, 16, 6);
  context.bezierCurveTo(8, 16, -13, 19, -13, 0);
  fillPath(context, palette.body);
  strokePath(context, palette.outline, 2);
  for (const side of [-1, 1]) {
    addEllipsePath(context, 0, side * 7, 5.8);
    fillPath(context, "#ffffff");
    strokePath(context, palette.outline, 1.3);
    addEllipsePath(context, 1.4, side * 6.4, 2.9);
    fillPath(context, OUTLINE_COLOR);
    addEllipsePath(context, 12.5, side * 3, 1.1);
    fillPath(context, palette.outline);
  }
  context.restore();
}
