import { Refusal } from "../../engine/refusal.js";
import { formatUserMention, t } from "../../text/localizable-text.js";
import { type CoreEvent, createEvent } from "./events.js";
import { requireHostOrModerator } from "./guards.js";
import type { Actor, Seat } from "./schemas.js";
import { type BaseMatch, findSeatByUserId, isKicked } from "./state.js";

export function planStart(match: BaseMatch, actor: Actor): CoreEvent[] {
  if (match.stage !== "lobby") throw new Refusal(t`The game has already started. Use \`/snl board\` to see it.`);
  requireHostOrModerator(match, actor);
  if (match.seats.every(({ holder, isInactive }) => isInactive || holder.kind === "computer")) {
    throw new Refusal(t`Nobody has joined yet. Start once someone has.`);
  }
  return [createEvent(actor, { kind: "started" })];
}

/** Returns the seat, if any, of the user to kick. Unless `isSeatOptional`, they must have had one. */
export function requireKickableSeat(
  match: BaseMatch,
  actor: Actor,
  userId: string,
  isSeatOptional = false,
): Seat | undefined {
  requireHostOrModerator(match, actor);
  if (userId === actor.id) throw new Refusal(t`To take yourself out, use \`/snl leave\`.`);
  const seat = findSeatByUserId(match, userId);
  if ((seat || isSeatOptional) && !isKicked(match, userId)) return seat;
  throw new Refusal(t`${formatUserMention(userId)} is not in this game. Use \`/snl board\` to see who is.`);
}

/** Lifts the ban, and seats the user again if their seat is still theirs. */
export function planKickUndo(match: BaseMatch, actor: Actor, userId: string): CoreEvent[] {
  requireHostOrModerator(match, actor);
  if (userId === actor.id || !isKicked(match, userId)) {
    throw new Refusal(t`You can undo only someone else's kick, and ${formatUserMention(userId)} has none to undo.`);
  }
  const seat = findSeatByUserId(match, userId);
  return [
    createEvent(actor, { kind: "kickUndone", user: { id: userId, name: "" } }),
    ...(seat ? [createEvent(actor, { kind: "seated", seatId: seat.id, holder: seat.holder })] : []),
  ];
}
