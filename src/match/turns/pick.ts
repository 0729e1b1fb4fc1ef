import { compareByDistance, compareByTurns, computeTurnDifference } from "../../analysis/best-play.js";
import { getCachedRemainingTurns } from "../../analysis/odds.js";
import { getCachedBoard } from "../../engine/layout.js";
import { Refusal } from "../../engine/refusal.js";
import { computeMove, type MoveResult } from "../../engine/rules.js";
import { t } from "../../text/localizable-text.js";
import type { EventMetadata } from "../core/events.js";
import { type Die, getSeatUser, type MatchBoard, type Roll } from "../core/schemas.js";
import type { TurnEvent } from "./events.js";
import { type DicePair, getCurrentSeat, type TurnMatch, type TurnSeat } from "./state.js";
import { isAutomatic } from "./timeouts.js";

// The rule `pick`. A seat's dice are stored from the moment that anyone can see them until they are played.

export type DieChoice = Pick<Roll, "value" | "otherValue" | "lostTurns">;

/** A move that the dice offer, with the distinct values that make it. */
export interface DieOutcome extends MoveResult {
  values: number[];
}

export function throwDicePair({ rules: { sides } }: MatchBoard, die: Die): DicePair {
  return [die(sides), die(sides)];
}

/** Returns the two outcomes of `dice` in ascending order of value, or one if they are equal. */
export function getOutcomes({ layout, rules }: MatchBoard, from: number, [first, second]: DicePair): DieOutcome[] {
  const board = getCachedBoard(layout);
  const [low, high] = [Math.min(first, second), Math.max(first, second)];
  const [lowMove, highMove] = [computeMove(board, rules, from, low), computeMove(board, rules, from, high)];
  if (compareByDistance(lowMove, highMove) === 0) return [{ ...lowMove, values: low === high ? [low] : [low, high] }];
  return [
    { ...lowMove, values: [low] },
    { ...highMove, values: [high] },
  ];
}

/** Returns the dice that the current seat must pick from now. An automatic seat shows none. */
export function getVisibleDice(match: TurnMatch): DicePair | undefined {
  const seat = getCurrentSeat(match);
  return seat?.pendingDice && match.stage === "playing" && !isAutomatic(seat) ? seat.pendingDice[0] : undefined;
}

function createChoice([first, second]: DicePair, value: number): DieChoice {
  return { value, otherValue: value === first ? second : first };
}

/** A computer plays best. Any other seat takes the further square. */
export function chooseForSeat(board: MatchBoard, { position, holder }: TurnSeat, dice: DicePair): DieChoice {
  const [best] = getOutcomes(board, position, dice).sort((a, b) =>
    holder.kind === "computer" ? compareByTurns(getCachedRemainingTurns(board), a, b) : compareByDistance(a, b),
  );
  return createChoice(dice, best!.values[0]!);
}

/** Returns the choice of `value` from `dice`. It is graded if the seat's user had two outcomes to choose from. */
export function chooseValue({ board, options }: TurnMatch, seat: TurnSeat, dice: DicePair, value: number): DieChoice {
  if (!dice.includes(value)) {
    throw new Refusal(t`Your dice show ${dice[0]} and ${dice[1]}, not ${value}. Give \`n\` as one of them.`);
  }
  const choice = createChoice(dice, value);
  const outcomes = getOutcomes(board, seat.position, dice);
  if (outcomes.length === 1 || board.rules.bump || options.dice === "typed" || !getSeatUser(seat)) return choice;
  const [picked, other] = outcomes[0]!.values[0] === value ? outcomes : outcomes.reverse();
  return { ...choice, lostTurns: Math.max(0, computeTurnDifference(getCachedRemainingTurns(board), picked!, other!)) };
}

export function planDiceThrow({ board }: TurnMatch, seat: TurnSeat, metadata: EventMetadata, die: Die): TurnEvent {
  return { ...metadata, kind: "diceThrown", seatId: seat.id, dice: throwDicePair(board, die) };
}

/** Throws the dice for a turn that has begun, whatever began it. With `dice:typed`, people throw their own. */
export function planTurnStart(match: TurnMatch, metadata: EventMetadata, die: Die): TurnEvent[] {
  if (!match.board.rules.pick || match.stage !== "playing" || match.options.dice === "typed") return [];
  const seat = getCurrentSeat(match);
  return seat && !seat.pendingDice && !isAutomatic(seat) ? [planDiceThrow(match, seat, metadata, die)] : [];
}
