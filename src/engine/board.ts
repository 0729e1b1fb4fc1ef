import { type LocalizableText, t } from "../text/localizable-text.js";
import { Refusal } from "./refusal.js";

/** The position of a token before its first move. It is not a square on the board. */
export const START = 0;
export const SIZES = { min: 10, max: 200, default: 100 };

export type JumpKind = "snake" | "ladder";

export interface Landing {
  square: number;
  via?: JumpKind;
}

export function getJumpKind(from: number, to: number): JumpKind {
  return to < from ? "snake" : "ladder";
}

export function validateSize(size: number): LocalizableText | undefined {
  if (Number.isInteger(size) && size >= SIZES.min && size <= SIZES.max) return undefined;
  return t`A board has ${SIZES.min} to ${SIZES.max} squares, not ${size}.`;
}

export function validateSquare(square: number, size: number): LocalizableText | undefined {
  if (Number.isInteger(square) && square >= 1 && square <= size) return undefined;
  return t`${square} is off the board. Use squares from 1 to ${size}.`;
}

/** Returns the error message if a jump of `kind` from `from` to `to` is invalid, or else `undefined`. */
export function validateJump(kind: JumpKind, from: number, to: number, size: number): LocalizableText | undefined {
  const squareError = validateSquare(from, size) ?? validateSquare(to, size);
  if (squareError) return squareError;
  if (from === to) return t`A jump from ${from} to ${to} goes nowhere. Pick two different squares.`;
  if (getJumpKind(from, to) !== kind) {
    return kind === "snake"
      ? t`A snake goes down, and ${from} to ${to} does not. Swap its ends.`
      : t`A ladder goes up, and ${from} to ${to} does not. Swap its ends.`;
  }
  return from === size ? t`Nothing can start on ${size}, the winning square. Pick a lower one.` : undefined;
}

export function formatStopConflict(square: number): LocalizableText {
  return t`Square ${square} cannot be both a stop and the start of a snake or ladder. Keep one of them.`;
}

/** Holds the positions of the snakes, ladders and stops. */
export class Board {
  readonly #size: number;
  readonly #snakes = new Map<number, number>();
  readonly #ladders = new Map<number, number>();
  /** In ascending order. */
  #stops: number[] = [];
  #isFrozen = false;

  constructor(size: number = SIZES.default) {
    const error = validateSize(size);
    if (error) throw new Refusal(error);
    this.#size = size;
  }

  /** The number of squares, which is also the winning square. */
  get size(): number {
    return this.#size;
  }

  addSnake(head: number, tail: number): void {
    this.#checkJump("snake", head, tail);
    this.#snakes.set(head, tail);
  }

  addLadder(bottom: number, top: number): void {
    this.#checkJump("ladder", bottom, top);
    this.#ladders.set(bottom, top);
  }

  /** A move that would count past `square` ends on it. A jump may cross it, but none may start on it. */
  addStop(square: number): void {
    if (this.#isFrozen) throw new Refusal("The first roll froze the board. Add stops before it.");
    const error = validateSquare(square, this.#size) ?? (this.apply(square).via && formatStopConflict(square));
    if (error) throw new Refusal(error);
    this.#stops = [...this.#stops, square].sort((a, b) => a - b);
  }

  /** Returns the first stop after `from` and before `to`. */
  findStopBetween(from: number, to: number): number | undefined {
    for (const stop of this.#stops) if (stop > from) return stop < to ? stop : undefined;
    return undefined;
  }

  /** Returns the destination of a token that lands on `square`. At most one jump applies, a snake before a ladder. */
  apply(square: number): Landing {
    const tail = this.#snakes.get(square);
    if (tail !== undefined) return { square: tail, via: "snake" };
    const top = this.#ladders.get(square);
    if (top !== undefined) return { square: top, via: "ladder" };
    return { square };
  }

  freeze(): void {
    this.#isFrozen = true;
  }

  #checkJump(kind: JumpKind, from: number, to: number): void {
    if (this.#isFrozen) throw new Refusal("The first roll froze the board. Add snakes and ladders before it.");
    const error = validateJump(kind, from, to, this.#size) ?? (this.#stops.includes(from) && formatStopConflict(from));
    if (error) throw new Refusal(error);
  }
}
