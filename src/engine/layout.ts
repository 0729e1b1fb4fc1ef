import { memoizeByIdentity } from "../common/memoize.js";
import { t } from "../text/localizable-text.js";
import { Board, getJumpKind, type JumpKind, SIZES, validateJump } from "./board.js";
import { Refusal } from "./refusal.js";
import type { MoveResult } from "./rules.js";

export const MAX_NOTE_LENGTH = 300;

/** A snake (`to < from`) or a ladder (`to > from`) as plain data. */
export type Jump = readonly [from: number, to: number];

/** A board as it is stored, drawn and edited. */
export interface Layout {
  readonly size: number;
  /** Sorted by `from`, which is unique. */
  readonly jumps: readonly Jump[];
  /** Keyed by square. A jump's note is stored under its `from` square. */
  readonly notes: Readonly<Record<number, string>>;
  /** In ascending order; `undefined` if there are none. */
  readonly stops?: readonly number[];
}

export function toLayout(jumps: readonly Jump[], size: number = SIZES.default, notes: Layout["notes"] = {}): Layout {
  return { size, jumps: jumps.toSorted(([a], [b]) => a - b), notes };
}

export function withStops({ size, jumps, notes }: Layout, stops: readonly number[]): Layout {
  return { size, jumps, notes, ...(stops.length > 0 && { stops: [...new Set(stops)].sort((a, b) => a - b) }) };
}

export function isStop({ stops }: Layout, square: number): boolean {
  return stops?.includes(square) ?? false;
}

/** Whether a stop shortened the move. */
export function isStoppedMove(
  layout: Layout,
  { from, value, landed }: { from: number; value: number; landed: number },
): boolean {
  return landed > from && landed < from + value && isStop(layout, landed);
}

export function findJumpFrom({ jumps }: Layout, square: number): Jump | undefined {
  return jumps.find((jump) => jump[0] === square);
}

export function filterJumpsByKind({ jumps }: Layout, kind: JumpKind): Jump[] {
  return jumps.filter(([from, to]) => getJumpKind(from, to) === kind);
}

export function getSquaresWithNotes({ notes }: Layout): number[] {
  return Object.keys(notes).map(Number);
}

/** A task is a note on a square with no jump. */
export function getTask(layout: Layout, square: number): string | undefined {
  const note = layout.notes[square];
  return note && !findJumpFrom(layout, square) ? note : undefined;
}

export function getTaskSquares(layout: Layout): number[] {
  return getSquaresWithNotes(layout).filter((square) => !getCachedBoard(layout).apply(square).via);
}

/** Returns the tasks that a board marks: none if most squares have one, since the marks would then be only clutter. */
export const getMarkedTaskSquares = memoizeByIdentity((layout: Layout): number[] => {
  const squares = getTaskSquares(layout);
  return squares.length > (layout.size - layout.jumps.length) / 2 ? [] : squares;
});

/** A move that returns to `from` through a jump is not stationary. */
export function isStationaryMove(from: number, { landed, to }: Pick<MoveResult, "landed" | "to">): boolean {
  return landed === from && to === from;
}

export function resizeLayout(layout: Layout, size: number): Layout {
  const jump = layout.jumps.findLast(([from, to]) => validateJump(getJumpKind(from, to), from, to, size));
  if (jump) {
    throw new Refusal(
      t`The jump from ${jump[0]} to ${jump[1]} does not fit on ${size} squares. Take it off, or pick a larger size.`,
    );
  }
  const square = getSquaresWithNotes(layout).findLast((noteSquare) => noteSquare > size);
  if (square)
    throw new Refusal(t`The note on ${square} does not fit on ${size} squares. Take it off, or pick a larger size.`);
  const stop = layout.stops?.findLast((stopSquare) => stopSquare > size);
  if (stop)
    throw new Refusal(t`The stop on ${stop} does not fit on ${size} squares. Take it off, or pick a larger size.`);
  return { ...layout, size };
}

/** Returns a copy of `layout` with `note` on `square`. An empty or `undefined` note removes the existing one. */
export function withNote(layout: Layout, square: number, note: string | undefined): Layout {
  const { [square]: _, ...otherNotes } = layout.notes;
  return { ...layout, notes: note ? { ...otherNotes, [square]: note } : otherNotes };
}

export function toBoard({ size, jumps, stops = [] }: Omit<Layout, "notes">): Board {
  const board = new Board(size);
  for (const [from, to] of jumps) {
    if (getJumpKind(from, to) === "snake") board.addSnake(from, to);
    else board.addLadder(from, to);
  }
  for (const square of stops) board.addStop(square);
  return board;
}

/** The returned `Board` is shared between callers and must not be mutated. */
export const getCachedBoard: (layout: Layout) => Board = memoizeByIdentity(toBoard);

/** Returns a cache key that depends on everything but `notes`. */
export const getLayoutKey = memoizeByIdentity(({ size, jumps, stops = [] }: Layout) =>
  String.fromCharCode(size, ...jumps.flat(), 0, ...stops),
);
