import { type Board, START } from "./board.js";
import { Refusal } from "./refusal.js";

export const FINISHES = ["exact", "bounce", "pass"] as const;
export const SIDES = { min: 2, max: 20 };

export interface Rules {
  /** A roll past the last square does not move (`exact`), counts back (`bounce`) or wins (`pass`). */
  finish: (typeof FINISHES)[number];
  sides: number;
  /** Rolling the die's maximum value grants another roll. */
  again: boolean;
  /** Leaving `START` requires the die's maximum value. */
  enter: boolean;
  /** Ending a move on an occupied square sends the other tokens to `START`. */
  bump: boolean;
  /** Two dice are thrown, and the player moves by one of them. A move is computed from that die alone. */
  pick: boolean;
}

/** The rules that are either on or off. */
export const TOGGLE_RULES = ["pick", "again", "enter", "bump"] as const satisfies (keyof Rules)[];

export const DEFAULT_RULES: Readonly<Rules> = {
  finish: "exact",
  sides: 6,
  again: false,
  enter: false,
  bump: false,
  pick: false,
};

/** Validates `rules` at runtime, for callers without type checking. */
export function checkRules(rules: Rules): void {
  const { finish, sides } = rules;
  const unknownRule = Object.keys(rules).find((name) => !Object.hasOwn(DEFAULT_RULES, name));
  if (unknownRule)
    throw new Refusal(`There is no rule "${unknownRule}". Use finish, sides, again, enter, bump or pick.`);
  if (!FINISHES.includes(finish)) throw new Refusal('Give the rule finish as "exact", "bounce" or "pass".');
  if (!Number.isInteger(sides) || sides < SIDES.min)
    throw new Refusal("Give the rule sides as a whole number from 2 up.");
  if (TOGGLE_RULES.some((name) => typeof rules[name] !== "boolean")) {
    throw new Refusal("Give the rules again, enter, bump and pick as true or false.");
  }
}

export interface MoveResult {
  /** The square that the roll reached, before any jump. */
  landed: number;
  to: number;
  /** The same player rolls next. */
  again: boolean;
}

/** Computes the move of one token at `from` for the die `value`. Shared by gameplay and analysis. */
export function computeMove(board: Board, rules: Rules, from: number, value: number): MoveResult {
  const { size } = board;
  const isMaxRoll = value === rules.sides;
  const target = board.findStopBetween(from, from + value) ?? from + value;
  const isBlocked = (rules.enter && from === START && !isMaxRoll) || (rules.finish === "exact" && target > size);
  const overshootSquare = rules.finish === "bounce" ? Math.max(1, 2 * size - target) : size;
  const landed = isBlocked ? from : target > size ? overshootSquare : target;
  const to = isBlocked ? from : board.apply(landed).square;
  return { landed, to, again: rules.again && isMaxRoll && to !== size };
}
