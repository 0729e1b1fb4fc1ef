import { DAY_MS, HOUR_MS } from "../../common/time.js";
import { getTask, getTaskSquares } from "../../engine/layout.js";
import type { Actor, Seat } from "../core/schemas.js";
import type { Claim, MessageLocation, RaceMatch, RaceSettings, SeatProgress, SeatSnapshot } from "./state.js";

export function resolveRaceSettings({
  state: { settings },
  board,
}: RaceMatch): RaceSettings & Required<Pick<RaceSettings, "taskMode" | "cooldownHours" | "durationDays">> {
  const hasTasks = (): boolean => getTaskSquares(board.layout).length > 0;
  const { taskMode = hasTasks() ? "review" : "off", durationDays = 0 } = settings;
  return {
    ...settings,
    taskMode,
    cooldownHours: settings.cooldownHours ?? (taskMode !== "off" && hasTasks() ? 0 : 24),
    durationDays,
  };
}

export function hasTasksEnabled(match: RaceMatch): boolean {
  return resolveRaceSettings(match).taskMode !== "off" && getTaskSquares(match.board.layout).length > 0;
}

export function getSeatProgress({ state }: RaceMatch, { id }: Pick<Seat, "id">): SeatProgress {
  return state.seatProgress[id - 1]!;
}

/** Returns the fields that make an event on `seat` undoable. */
export function createUndoFields(match: RaceMatch, seat: Seat): { seatId: number; previousState: SeatSnapshot } {
  return { seatId: seat.id, previousState: { position: seat.position, progress: getSeatProgress(match, seat) } };
}

export function getPendingTask(match: RaceMatch, seat: Seat): string | undefined {
  return getSeatProgress(match, seat).pendingTaskEventIndex === undefined
    ? undefined
    : getTask(match.board.layout, seat.position);
}

/** Periods count from 0 at Start, so that a daily roll does not drift later. */
export function getPeriodIndex(match: RaceMatch, time: number): number {
  return Math.floor((time - (match.state.startedAt ?? time)) / (resolveRaceSettings(match).cooldownHours * HOUR_MS));
}

/** Returns the start of the seat's next period; `undefined` if it need not wait for that. */
export function getCooldownEnd(match: RaceMatch, seat: Seat, now: number): number | undefined {
  const { cooldownStartedAt, hasExtraRoll } = getSeatProgress(match, seat);
  const { cooldownHours } = resolveRaceSettings(match);
  if (cooldownHours === 0 || hasExtraRoll || cooldownStartedAt === undefined) return undefined;
  const end = match.state.startedAt! + (getPeriodIndex(match, cooldownStartedAt) + 1) * cooldownHours * HOUR_MS;
  return now < end ? end : undefined;
}

export function getRaceDeadline({ state: { startedAt, settings } }: RaceMatch): number | undefined {
  return startedAt !== undefined && settings.durationDays ? startedAt + settings.durationDays * DAY_MS : undefined;
}

export function isPastDeadline(match: RaceMatch, now: number): boolean {
  return now >= (getRaceDeadline(match) ?? Number.POSITIVE_INFINITY);
}

export function hasTeams({ seats, statistics }: RaceMatch): boolean {
  return (
    seats.every(({ holder }) => holder.kind === "team") &&
    seats.some((seat) => !seat.isInactive || statistics.rollCount > 0)
  );
}

export function isSeatMember({ id, roles = [] }: Actor, { holder }: Seat): boolean {
  return holder.kind === "team" ? roles.includes(holder.id) : holder.kind === "user" && holder.id === id;
}

export function getActorSeats(match: RaceMatch, actor: Actor): Seat[] {
  return match.seats.filter((seat) => !seat.isInactive && isSeatMember(actor, seat));
}

const MAX_LINKED_MESSAGES = 5;

/** Returns the latest of the messages that make up `claim`, oldest first. */
export function getClaimMessages(claim: Claim | undefined): MessageLocation[] {
  if (!claim) return [];
  return [...(claim.earlierMessages ?? []), { channelId: claim.channelId, messageId: claim.messageId }].slice(
    -MAX_LINKED_MESSAGES,
  );
}

/** Returns them in the order of the queue. */
export function getSeatsWithPendingClaims(match: RaceMatch): Seat[] {
  const getClaim = (seat: Seat): Claim | undefined => getSeatProgress(match, seat).claim;
  return match.seats
    .filter((seat) => !seat.isInactive && getClaim(seat))
    .sort((a, b) => getClaim(a)!.sortKey - getClaim(b)!.sortKey);
}

/** Whether `after` gives a seat its finish, although `uploader` submitted a claim for the last square earlier. */
export function isFinishPremature(before: RaceMatch, after: RaceMatch, uploader: Actor): boolean {
  const [own] = getActorSeats(before, uploader);
  if (own?.position !== before.board.layout.size || getSeatProgress(before, own).finish) return false;
  return before.state.seatProgress.some(({ finish, claim }, index) => {
    const isFinishing = index + 1 !== own.id && !finish && after.state.seatProgress[index]?.finish;
    return isFinishing && uploader.now <= (claim?.queuedAt ?? after.lastActivityAt);
  });
}

export interface RaceStanding {
  seat: Seat;
  rank: number;
  hasFinished: boolean;
}

/** Returns the active seats: finishers in order, and then the rest by position. */
export function computeRaceStandings(match: RaceMatch): RaceStanding[] {
  const getScore = (seat: Seat): number => {
    const { finish } = getSeatProgress(match, seat);
    return finish ? -finish.sortKey : Number.MIN_SAFE_INTEGER + seat.position;
  };
  const sorted = match.seats.filter(({ isInactive }) => !isInactive).sort((a, b) => getScore(b) - getScore(a));
  let rank = 1;
  return sorted.map((seat, index) => {
    if (getScore(seat) !== getScore(sorted[rank - 1]!)) rank = index + 1;
    return { seat, rank, hasFinished: getSeatProgress(match, seat).finish !== undefined };
  });
}
