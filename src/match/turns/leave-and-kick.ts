import { Refusal } from "../../engine/refusal.js";
import { t } from "../../text/localizable-text.js";
import { requireRevisionConfirmation } from "../core/confirmation.js";
import { createEvent } from "../core/events.js";
import { planKickUndo, requireKickableSeat } from "../core/plans.js";
import { type Actor, getSeatUser, toUser, type User } from "../core/schemas.js";
import { findActiveSeatByUserId, findSeatByUserId, getActiveUsers, isOver, isUnplayed } from "../core/state.js";
import { createTurnEvent, type TurnEvent } from "./events.js";
import { checkSeatCount, countOccupiedSeats, isVacant } from "./seats.js";
import type { TurnMatch } from "./state.js";

function isParticipant(match: TurnMatch, userId: string): boolean {
  return findActiveSeatByUserId(match, userId) !== undefined || match.host?.id === userId;
}

function findNextHost(match: TurnMatch, leavingUserId: string): User | undefined {
  const user = getActiveUsers(match).find(({ id }) => id !== leavingUserId);
  return user && toUser(user);
}

/** Also after the end, so that the user is left out of a rematch. */
export function planTurnLeave(match: TurnMatch, actor: Actor, confirmation?: number): TurnEvent[] {
  if (!isParticipant(match, actor.id))
    throw new Refusal(t`You are not in this game. Use \`/snl join\` if you want to be.`);
  if ((match.options.isHosted && match.host?.id === actor.id && !isOver(match)) || confirmation !== undefined) {
    const host = findNextHost(match, actor.id);
    const question = host ? t`Leave, and make **${host.name}** the host of this event?` : t`Leave, and end this event?`;
    requireRevisionConfirmation(match, question, confirmation);
  }
  return planDeparture(match, actor, "left", actor);
}

export function planTurnKick(match: TurnMatch, actor: Actor, userId: string): TurnEvent[] {
  return planDeparture(match, actor, "kicked", getSeatUser(requireKickableSeat(match, actor, userId)!)!);
}

/** Also after the end, for a rematch. */
export function planTurnKickUndo(match: TurnMatch, actor: Actor, userId: string): TurnEvent[] {
  const events = planKickUndo(match, actor, userId);
  const seat = findSeatByUserId(match, userId);
  if (seat && isVacant(seat)) checkSeatCount(countOccupiedSeats(match) + 1, match.board.rules);
  return events;
}

export function planTurnUserErasure(match: TurnMatch, user: Actor): TurnEvent[] {
  const events = isParticipant(match, user.id) ? planDeparture(match, user, "left", user) : [];
  return isOver(match) ? events.filter(({ kind }) => kind === "hostChanged") : events;
}

function planDeparture(match: TurnMatch, actor: Actor, kind: "left" | "kicked", user: User): TurnEvent[] {
  const host = findNextHost(match, user.id);
  const isHost = match.host?.id === user.id;
  // Until the first roll, a host without a seat can keep waiting for players.
  const hasNoPlayers = !host && !isOver(match) && (isHost || !match.host || !isUnplayed(match));
  return [
    createEvent(actor, { kind, user: toUser(user), seatId: findActiveSeatByUserId(match, user.id)?.id }),
    ...(isHost ? [createTurnEvent(actor, { kind: "hostChanged", host })] : []),
    ...(hasNoPlayers ? [createEvent(actor, { kind: "ended", hasNoPlayers })] : []),
  ];
}
