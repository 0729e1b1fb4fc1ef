import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../../engine/refusal.js";
import { t } from "../../text/localizable-text.js";
import { requireTimedConfirmation } from "../core/confirmation.js";
import { createEvent } from "../core/events.js";
import { type Actor, type Seat, toUser, type User } from "../core/schemas.js";
import { allocateSeatId } from "./actions.js";
import { createRaceEvent, type RaceEvent } from "./events.js";
import { requireNotSeatMember } from "./guards.js";
import type { RaceMatch } from "./state.js";

function findTeamSeat({ seats }: RaceMatch, role: User | undefined): Seat | undefined {
  return seats.find(({ holder }) => holder.kind === "team" && holder.id === role?.id);
}

function requireTeamSeat({ seats }: RaceMatch, seatId: number): Seat {
  const seat = seats[seatId - 1];
  if (seat?.holder.kind === "team") return seat;
  throw new Refusal(t`Player ${seatId} is not a team in this race. Use \`/snl board\` to see the teams.`);
}

function requireNoOtherSeat(match: RaceMatch, role: User | undefined, seat?: Seat): void {
  const other = findTeamSeat(match, role);
  if (other && other !== seat) throw new Refusal(t`**${role!.name}** is already in, as Player ${other.id}.`);
}

/** Removes the team of `seatId`, if given, and otherwise that of `role`. */
export function planTeamRemoval(match: RaceMatch, actor: Actor, role?: User, seatId?: number): RaceEvent[] {
  const seat = seatId === undefined ? findTeamSeat(match, role) : requireTeamSeat(match, seatId);
  const team = (seat?.holder ?? role) as User;
  if (!seat || seat.isInactive)
    throw new Refusal(t`**${team.name}** is not a team in this race. Use \`/snl board\` to see the teams.`);
  requireNoOtherSeat(match, role, seat);
  return [createEvent(actor, { kind: "left", user: toUser(team), seatId: seat.id })];
}

/** Gives a team's seat, with all its progress, to `role`. */
export function planTeamReassignment(match: RaceMatch, actor: Actor, role: User, seatId: number): RaceEvent[] {
  const seat = requireTeamSeat(match, seatId);
  const holder = { kind: "team", ...role } as const;
  const isUnchanged = !seat.isInactive && isDeepStrictEqual(seat.holder, holder);
  requireNoOtherSeat(match, role, isUnchanged ? undefined : seat);
  if (findTeamSeat(match, role) !== seat) requireNotSeatMember(actor, { ...seat, holder });
  return [createRaceEvent(actor, { kind: "seatReassigned", seatId, holder })];
}

/** For a role that is already seated, this updates its name. */
export function planTeamAddition(match: RaceMatch, actor: Actor, role: User, confirmation?: number): RaceEvent[] {
  const seat = findTeamSeat(match, role);
  if (seat && !seat.isInactive) return planTeamReassignment(match, actor, role, seat.id);
  const planSeating = (seatId: number): RaceEvent =>
    createEvent(actor, { kind: "seated", seatId, holder: { kind: "team", ...role } });
  if (match.seats.every(({ holder }) => holder.kind === "team"))
    return [planSeating(seat?.id ?? allocateSeatId(match))];

  if (match.statistics.rollCount > 0)
    throw new Refusal(t`Single players are already racing here. For teams, use \`/snl race open\` again.`);
  const seatCount = match.seats.filter(({ isInactive }) => !isInactive).length;
  const question = t`A race has teams or single players. Clear the ${seatCount} single {seat|seats}?`;
  if (seatCount > 0) requireTimedConfirmation(match, question, actor, confirmation);
  return [createRaceEvent(actor, { kind: "seatsCleared" }), planSeating(1)];
}
