import { computeMeanTurns } from "../analysis/chain.js";
import { getJumpKind, type JumpKind } from "../engine/board.js";
import { Grid } from "../engine/grid.js";
import { type Jump, type Layout, toLayout } from "../engine/layout.js";
import { Refusal } from "../engine/refusal.js";
import { DEFAULT_RULES } from "../engine/rules.js";
import { t } from "../text/localizable-text.js";

/** Returns the range of mean game lengths, in turns, that `generateBoard` accepts for `size`, and the default. */
export function getMeanTurnRange(size: number): { min: number; max: number; default: number } {
  // Few jumps fit on a tiny board, so its length cannot differ much from that of an empty one.
  if (size < 20)
    return {
      min: Math.max(8, Math.ceil(3.5 + 0.3 * size)),
      max: Math.min(size - 2, 12),
      default: Math.round(5 + 0.28 * size),
    };
  return { min: Math.ceil(7 + (13 * size) / 100), max: Math.floor(0.8 * size), default: Math.round(5 + 0.25 * size) };
}

const TOLERANCE = 0.04;
const MAX_CROSSINGS = 2;
/** The minimum distance, in squares, at which two jumps that do not cross are visually distinct. */
const CLEARANCE = 0.7;

/** Its multiples modulo 1 form a low-discrepancy sequence, which distributes jumps evenly over the rows. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Returns a number in [0, 1), like `Math.random`. */
export type Random = () => number;

interface GeneratorParameters {
  grid: Grid;
  random: Random;
  /** Ranges from 0 for the shortest games to 1 for the longest. */
  difficulty: number;
}

/** Replaces random jumps one at a time until the mean length under `DEFAULT_RULES` is within `TOLERANCE` of `turns`. */
export function generateBoard(
  size: number,
  turns = getMeanTurnRange(size).default,
  random: Random = Math.random,
): Layout {
  const { min, max } = getMeanTurnRange(size);
  if (turns < min || turns > max) throw new Refusal(t`On ${size} squares, give \`turns\` from ${min} to ${max}.`);
  const grid = new Grid(size);
  const params = { grid, random, difficulty: max > min ? Math.log(turns / min) / Math.log(max / min) : 0.5 };
  const getRelativeError = (jumps: Jump[]): number =>
    Math.abs(computeMeanTurns({ size, jumps }, DEFAULT_RULES) / turns - 1);
  for (;;) {
    const initialJumps = createInitialJumps(params);
    if (!initialJumps) continue;
    let jumps = initialJumps;
    let error = getRelativeError(jumps);
    // A candidate with a large `error` rarely converges, so it gets fewer attempts.
    for (let attempt = 0; error > TOLERANCE && attempt < 8 / error; attempt++) {
      const index = Math.floor(random() * jumps.length);
      const [from, to] = jumps[index]!;
      const others = jumps.toSpliced(index, 1);
      const jump = findValidJump(getJumpKind(from, to), grid.getCell(from).row, others, params);
      const nextError = jump ? getRelativeError([...others, jump]) : error;
      if (jump && nextError < error) [jumps, error] = [[...others, jump], nextError];
    }
    if (error <= TOLERANCE) return toLayout(jumps, size);
  }
}

/** Returns the weight of `kind` at this `difficulty`, from 0 to 1. */
function getJumpWeight(kind: JumpKind, { difficulty }: GeneratorParameters): number {
  return kind === "snake" ? difficulty : 1 - difficulty;
}

/** Returns `undefined` if too few of the jumps fit. */
function createInitialJumps(params: GeneratorParameters): Jump[] | undefined {
  const { size, rows } = params.grid;
  const plan = (["ladder", "snake"] as const)
    .flatMap((kind) => {
      const jumpCount = Math.max(1, Math.round(Math.min(9, 6 + 7 * getJumpWeight(kind, params)) * (size / 100) ** 0.8));
      const phase = params.random();
      return Array.from({ length: jumpCount }, (_, index) => {
        const row = Math.floor(((phase + index * GOLDEN_RATIO) % 1) * (rows - 1)) + (kind === "snake" ? 1 : 0);
        return { kind, row, order: params.random() };
      });
    })
    .sort((a, b) => a.order - b.order);
  const jumps: Jump[] = [];
  for (const { kind, row } of plan) {
    const jump = findValidJump(kind, row, jumps, params);
    if (jump) jumps.push(jump);
  }
  const hasBothKinds = new Set(jumps.map(([from, to]) => getJumpKind(from, to))).size === 2;
  const isSpread = new Set(jumps.map(([from]) => params.grid.getCell(from).row)).size >= Math.floor(0.8 * rows);
  const hasEnoughJumps = jumps.length >= plan.length - Math.ceil(size / 100);
  return hasBothKinds && isSpread && hasEnoughJumps ? jumps : undefined;
}

function findValidJump(kind: JumpKind, row: number, others: Jump[], params: GeneratorParameters): Jump | undefined {
  const { grid, random } = params;
  const crossingBudget = MAX_CROSSINGS - countCrossings(grid, others);
  const spanLimit = Math.ceil((grid.rows * (3 + 4 * getJumpWeight(kind, params) ** 2)) / 10);
  const maxSpan = Math.min(kind === "ladder" ? grid.rows - 1 - row : row, spanLimit);
  // Choosing the span before the position avoids a bias against long jumps, which fit less often.
  const targetSpan = 1 + Math.floor(random() ** (1.5 - getJumpWeight(kind, params)) * maxSpan);
  for (let attempt = 0; attempt < 30; attempt++) {
    const span = Math.max(1, targetSpan - Math.floor(attempt / 10));
    const column = Math.floor(random() * grid.columns);
    const endColumn = column + Math.round((random() * 2 - 1) * Math.min(span + 1, 3));
    if (endColumn < 0 || endColumn >= grid.columns) continue;
    const jump: Jump = [
      grid.getSquare(row, column),
      grid.getSquare(kind === "ladder" ? row + span : row - span, endColumn),
    ];
    if (Math.max(...jump) >= grid.size || jump.includes(1) || Math.abs(jump[0] - jump[1]) < 0.7 * grid.columns)
      continue;
    if (others.some((other) => isTooClose(grid, jump, other))) continue;
    const crossed = others.filter((other) => isCrossing(grid, jump, other));
    // Crossing jumps of the same kind are hard to read, especially snakes.
    if (crossed.length <= crossingBudget && crossed.every(([from, to]) => getJumpKind(from, to) !== kind)) return jump;
  }
  return undefined;
}

export function countCrossings(grid: Grid, jumps: readonly Jump[]): number {
  return jumps.flatMap((jump, index) => jumps.slice(0, index).filter((other) => isCrossing(grid, jump, other))).length;
}

/** In squares: the `distance` along a jump (0 to `length`) and the perpendicular `offset` from it. */
type Projection = { distance: number; offset: number; length: number };

function computeProjection(grid: Grid, [from, to]: Jump, square: number): Projection {
  const [start, end, point] = [grid.getCell(from), grid.getCell(to), grid.getCell(square)];
  const [dx, dy] = [end.column - start.column, end.row - start.row];
  const [px, py] = [point.column - start.column, point.row - start.row];
  const length = Math.sqrt(dx * dx + dy * dy);
  return { distance: (px * dx + py * dy) / length, offset: (px * dy - py * dx) / length, length };
}

function isCrossing(grid: Grid, a: Jump, b: Jump): boolean {
  const isStraddling = (segment: Jump, [from, to]: Jump): boolean =>
    computeProjection(grid, segment, from).offset * computeProjection(grid, segment, to).offset < 0;
  return isStraddling(a, b) && isStraddling(b, a);
}

/** Whether the starts are adjacent, or an endpoint is within `CLEARANCE` of the other jump, as in chained jumps. */
function isTooClose(grid: Grid, a: Jump, b: Jump): boolean {
  const isTouching = (segment: Jump, square: number): boolean => {
    const { distance, offset, length } = computeProjection(grid, segment, square);
    return Math.abs(offset) < CLEARANCE && distance > -CLEARANCE && distance < length + CLEARANCE;
  };
  return Math.abs(a[0] - b[0]) < 2 || b.some((end) => isTouching(a, end)) || a.some((end) => isTouching(b, end));
}
