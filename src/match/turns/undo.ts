import { Refusal } from "../../engine/refusal.js";
import { t } from "../../text/localizable-text.js";
import { requireHostOrModerator } from "../core/guards.js";
import type { Actor, Roll } from "../core/schemas.js";
import { createTurnEvent, type TurnEvent } from "./events.js";
import { NO_ROLLS, type TurnMatch, type TurnSeat, type TurnState, undoPointSchema } from "./state.js";

type UndoPoint = TurnState["undoPoint"];

/** Undoes a typed roll, and any automatic rolls that followed it. */
export function planRollUndo(match: TurnMatch, actor: Actor): TurnEvent[] {
  if (!match.state.undoPoint || match.stage === "ended")
    throw new Refusal(t`Only the latest roll can be taken back, and only if its value was typed.`);
  if (match.state.latestRequest.userId !== actor.id) requireHostOrModerator(match, actor);
  return [createTurnEvent(actor, { kind: "rollUndone" })];
}

export function createUndoPoint({ seats, statistics, state }: TurnMatch): UndoPoint {
  // The schema copies only the fields that it lists.
  return undoPointSchema.parse({ ...state, statistics, seats });
}

/** Records the dice of `roll`, an automatic one that followed the typed roll. */
export function extendUndoPoint(undoPoint: UndoPoint, { player, value, otherValue }: Roll): UndoPoint {
  if (!undoPoint || !otherValue) return undoPoint;
  return { ...undoPoint, playedDice: [...(undoPoint.playedDice ?? []), { seatId: player, dice: [value, otherValue] }] };
}

export function undoRoll(match: TurnMatch, now: number): TurnMatch {
  const { seats: records, statistics, playedDice = [], ...roundState } = match.state.undoPoint!;
  const seats = match.seats.map((seat, index): TurnSeat => {
    const { id, holder, isInactive, hasKickedRival } = seat;
    const returnedDice = playedDice.flatMap(({ seatId, dice }) => (seatId === id ? [dice] : []));
    const pendingDice = returnedDice.length > 0 ? [...returnedDice, ...(seat.pendingDice ?? [])] : seat.pendingDice;
    return records[index] ? { id, holder, isInactive, hasKickedRival, pendingDice, ...records[index] } : seat;
  });
  // Dice that have been thrown keep the board and the rules frozen.
  const isFrozen = statistics.rollCount > 0 || seats.some(({ pendingDice }) => pendingDice);
  return {
    ...match,
    stage: isFrozen ? "playing" : "setup",
    seats,
    statistics,
    state: { ...roundState, turnStartedAt: now, isEmptiedByKick: match.state.isEmptiedByKick, latestRequest: NO_ROLLS },
  };
}
