import { START } from "../../engine/board.js";
import { Refusal } from "../../engine/refusal.js";
import type { Rules } from "../../engine/rules.js";
import { t } from "../../text/localizable-text.js";
import { createEvent } from "../core/events.js";
import { type Actor, createUserHolder, type Seat } from "../core/schemas.js";
import { findSeatByUserId, isKicked } from "../core/state.js";
import type { TurnEvent } from "./events.js";
import { getCurrentSeat, type TurnMatch } from "./state.js";
import { isAutomatic } from "./timeouts.js";

export const MAX_SEATS = 50;
export const MAX_COMPUTERS = 7;
/** With 20 tokens bumping each other, a match can take half a million rolls. */
const MAX_SEATS_UNDER_BUMP = 8;

function getSeatLimit(rules: Rules): number {
  return rules.bump ? MAX_SEATS_UNDER_BUMP : MAX_SEATS;
}

export function checkSeatCount(seatCount: number, rules: Rules): void {
  const limit = getSeatLimit(rules);
  if (seatCount <= limit) return;
  throw new Refusal(
    rules.bump
      ? t`A game with \`bump\` has at most ${limit} seats, not ${seatCount}. Use \`/snl new\` with fewer.`
      : t`A game has at most ${limit} seats, not ${seatCount}. Use \`/snl new\` with fewer.`,
  );
}

export function isOpen({ holder, isInactive }: Seat): boolean {
  return holder.kind === "open" && !isInactive;
}

/** Whether the seat can be reassigned: no user can return to it, or it has no progress to return to. */
export function isVacant({ isInactive, holder, position }: Seat): boolean {
  return isInactive && (holder.kind !== "user" || position === START);
}

export function countOccupiedSeats(match: TurnMatch): number {
  return match.seats.filter((seat) => !isVacant(seat)).length;
}

/** Seats a new user, or reactivates the seat of one who left or became automatic. */
export function planTurnJoin(match: TurnMatch, actor: Actor): TurnEvent[] {
  if (isKicked(match, actor.id)) {
    throw new Refusal(t`You were removed from this game. Wait for a new one, or use \`/snl new\` in a thread.`);
  }
  const own = findSeatByUserId(match, actor.id);
  if (own && !own.isInactive && !isAutomatic(own)) {
    throw new Refusal(
      match.stage === "lobby"
        ? t`You are already in, as Player ${own.id}. Wait for the host to start the game.`
        : t`You are already in, as Player ${own.id}. Use \`/snl roll\` on your turn.`,
    );
  }

  const current = getCurrentSeat(match);
  // Otherwise a user could get other dice by being forgotten and joining again.
  const erased = match.seats.find(({ holder, pendingDice }) => holder.kind === "erased" && pendingDice);
  const seat = own ?? erased ?? (current && isOpen(current) ? current : match.seats.find(isOpen));
  const limit = getSeatLimit(match.board.rules);
  if ((!seat || isVacant(seat)) && countOccupiedSeats(match) >= limit) {
    throw new Refusal(t`All ${limit} seats are taken. Start another game in a thread with \`/snl new\`.`);
  }
  const seatId = seat?.id ?? (match.seats.length < limit ? match.seats.length + 1 : match.seats.find(isVacant)!.id);
  return [createEvent(actor, { kind: "seated", seatId, holder: createUserHolder(actor) })];
}
