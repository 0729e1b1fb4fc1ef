import { SIZES } from "../engine/board.js";
import { Grid } from "../engine/grid.js";
import type { Jump } from "../engine/layout.js";

/** Lengths in this module are in points. `Geometry.scale` converts them to pixels. */
export const CELL = { width: 78, height: 72 };
export const MARGIN = 10;
/** The corner of a square that is reserved for its number. */
export const NUMBER_BOX = { width: 32, height: 25 };

const START_AREA = { gap: 7, height: 56, labelWidth: 82 };
/** The image's longer side, unless the scale would fall below `MIN_SCALE` and make the squares unreadable. */
const TARGET_SIZE_PX = 800;
const MIN_SCALE = 0.8;
const ARC_OFFSETS = { min: 22, step: 22, max: 44, edge: 18 };

export interface Point {
  x: number;
  y: number;
}

/** The coordinates of the elements in the image of a board of a given `size`. */
export class Geometry {
  readonly grid: Grid;
  readonly width: number;
  /** The area under the board for tokens on square 0. */
  readonly startArea: Point & { width: number; height: number; labelWidth: number };
  readonly scale: number;
  readonly pixels: { width: number; height: number };

  readonly #jumps: readonly Jump[];

  constructor(size: number, jumps: readonly Jump[] = []) {
    this.#jumps = jumps;
    this.grid = new Grid(size);
    this.width = this.grid.columns * CELL.width + 2 * MARGIN;
    const y = MARGIN + this.grid.rows * CELL.height + START_AREA.gap;
    this.startArea = { ...START_AREA, x: MARGIN, y, width: this.width - 2 * MARGIN };
    const height = y + START_AREA.height + START_AREA.gap;
    this.scale = Math.max(MIN_SCALE, TARGET_SIZE_PX / Math.max(this.width, height));
    this.pixels = { width: Math.round(this.width * this.scale), height: Math.round(height * this.scale) };
  }

  getCorner(square: number): Point {
    const { row, column } = this.grid.getCell(square);
    return { x: MARGIN + column * CELL.width, y: MARGIN + (this.grid.rows - 1 - row) * CELL.height };
  }

  /** Returns the point for jump endpoints and a single token on `square`: off center, to avoid the number. */
  getAnchor(square: number): Point {
    const { x, y } = this.getCorner(square);
    return { x: x + 48, y: y + 44 };
  }

  /** Returns the centerline of the jump from `from` to `to`, sampled every few points. A snake's is sinusoidal. */
  getCenterline(from: number, to: number): Point[] {
    const [start, end] = [this.getAnchor(from), this.getAnchor(to)];
    const length = getDistance(start, end);
    const arcOffset = this.#getArcOffset(from, to);
    const bendCount = Math.max(2, Math.round(length / 68));
    const amplitude = to > from ? 0 : Math.min(arcOffset ? 6 : 19, 4 + length / 13) * (from % 2 === 0 ? 1 : -1);
    const stepCount = Math.ceil(length / 4);
    return Array.from({ length: stepCount + 1 }, (_, index) => {
      const fraction = index / stepCount;
      const easing = Math.min(1, 0.35 + (fraction * length) / 60);
      const wave = amplitude * easing * Math.sin(fraction * bendCount * Math.PI);
      const offset = wave + arcOffset * (1 - Math.abs(2 * fraction - 1) ** 3);
      return offsetPerpendicular(interpolatePoint(start, end, fraction), start, end, offset);
    });
  }

  /** Jumps that overlap along one row or column curve to alternate sides, longer ones with a larger offset. */
  #getArcOffset(from: number, to: number): number {
    const { grid } = this;
    const [start, end] = [grid.getCell(from), grid.getCell(to)];
    const [fixedAxis, axis] = start.row === end.row ? (["row", "column"] as const) : (["column", "row"] as const);
    const getSpan = (jump: Jump): number[] => jump.map((square) => grid.getCell(square)[axis]).sort((a, b) => a - b);
    const [low = 0, high = 0] = getSpan([from, to]);
    if (start[fixedAxis] !== end[fixedAxis] || high - low === 1) return 0;

    const isCollinear = (square: number): boolean => grid.getCell(square)[fixedAxis] === start[fixedAxis];
    const overlapping = this.#jumps
      .filter((jump) => jump[0] !== from && jump.every(isCollinear))
      .map((jump) => [...getSpan(jump), jump[0]] as [number, number, number])
      .filter(([otherLow, otherHigh]) => otherLow < high && otherHigh > low);
    if (overlapping.length === 0) return 0;
    const rank = overlapping.filter(([a, b, other]) => b - a > 1 && (b - a - (high - low) || other - from) < 0).length;
    const arcOffset = Math.min(ARC_OFFSETS.max, ARC_OFFSETS.min + ARC_OFFSETS.step * Math.floor(rank / 2));
    // Only the border lies to the right of the last column.
    const isAtEdge = fixedAxis === "column" && start.column === grid.columns - 1 && rank % 2 === 0;
    return (isAtEdge ? ARC_OFFSETS.edge : arcOffset) * (rank % 2 === 0 ? 1 : -1) * Math.sign(end[axis] - start[axis]);
  }
}

export function getRgbByteLength({ pixels }: Geometry): number {
  return 3 * pixels.width * pixels.height;
}

/** Fits a board of any size. Multi-megabyte buffers are reused, because garbage collection frees them late. */
export const MAX_RGB_BYTES = Math.max(
  ...Array.from({ length: SIZES.max }, (_, index) => getRgbByteLength(new Geometry(index + 1))),
);

export function getDistance(a: Point, b: Point): number {
  return Math.hypot(b.x - a.x, b.y - a.y);
}

export function interpolatePoint(a: Point, b: Point, fraction: number): Point {
  return { x: a.x + (b.x - a.x) * fraction, y: a.y + (b.y - a.y) * fraction };
}

/** Returns `point` moved by `offset`, perpendicular to the line from `a` to `b`. */
export function offsetPerpendicular(point: Point, a: Point, b: Point, offset: number): Point {
  const scale = offset / getDistance(a, b);
  return { x: point.x - (b.y - a.y) * scale, y: point.y + (b.x - a.x) * scale };
}
