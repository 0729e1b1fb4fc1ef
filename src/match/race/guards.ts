import { Refusal } from "../../engine/refusal.js";
import type { Rules } from "../../engine/rules.js";
import { formatConjunction, formatInlineCode, markdown, t } from "../../text/localizable-text.js";
import { requireMatchById } from "../core/guards.js";
import type { Actor, Seat } from "../core/schemas.js";
import { type ChannelState, isKicked, isOver } from "../core/state.js";
import type { RaceEvent } from "./events.js";
import {
  getActorSeats,
  getSeatProgress,
  hasTasksEnabled,
  hasTeams,
  isPastDeadline,
  isSeatMember,
  resolveRaceSettings,
} from "./queries.js";
import { reduceRace } from "./reducer.js";
import { isRace, type RaceMatch } from "./state.js";

export const NO_RACE_MESSAGE = t`There is no race here. A moderator can open one with \`/snl race open\`.`;

export function requireRace(channel: ChannelState, matchId?: number): RaceMatch {
  const match = channel.match && requireMatchById(channel, matchId);
  if (isRace(match)) return match;
  throw new Refusal(NO_RACE_MESSAGE);
}

/** With `allowsWon`, a race in which every seat has finished passes, since a moderator can still correct it. */
export function requireRaceNotOver(match: RaceMatch, allowsWon = false): void {
  if (!isOver(match) || (allowsWon && match.stage === "won")) return;
  throw new Refusal(t`That race is over. Use \`/snl board\` to see how it ended.`);
}

export function requireSeatById({ seats }: RaceMatch, seatId: number): Seat {
  const seat = seats[seatId - 1];
  if (seat && !seat.isInactive) return seat;
  throw new Refusal(t`There is no Player ${seatId} in this race. Type a name under \`seat\` to find one.`);
}

export function checkRaceRules(rules: Rules): void {
  const name = (["bump", "pick"] as const).find((rule) => rules[rule]);
  if (!name) return;
  const [rule, command] = [formatInlineCode(name), formatInlineCode(`/snl rules ${name}:false`)];
  throw new Refusal(t`A race cannot be played with ${rule}. Turn it off with ${command}.`);
}

/** A moderator must not clear their own seat's task by changing a note or the settings. */
export function requireOwnTaskUnchanged(match: RaceMatch, actor: Actor, event: RaceEvent): void {
  const after = reduceRace(match, event);
  for (const seat of getActorSeats(match, actor)) {
    if (getSeatProgress(match, seat).pendingTaskEventIndex !== getSeatProgress(after, seat).pendingTaskEventIndex)
      requireNotSeatMember(actor, seat);
  }
}

export function hasConflictOfInterest(actor: Actor, seat: Seat, claimantId?: string): boolean {
  return isSeatMember(actor, seat) || claimantId === actor.id;
}

export function requireNotSeatMember(actor: Actor, seat: Seat, claimantId?: string): void {
  if (!hasConflictOfInterest(actor, seat, claimantId)) return;
  throw new Refusal(t`You play for that seat, so another moderator has to do this.`);
}

export function requireCooldownOrTasks(match: RaceMatch): void {
  if (resolveRaceSettings(match).cooldownHours > 0 || hasTasksEnabled(match)) return;
  throw new Refusal(
    t`With no wait and no task, the fastest finger would win. Use \`/snl race set every:24\`, or add tasks with \`/snl note\`.`,
  );
}

export function requireStarted(match: RaceMatch): void {
  if (match.stage === "lobby") throw new Refusal(t`The race has not started. Wait for a moderator to start it.`);
}

/** The precondition of rolls and claims. */
export function requireRunning(match: RaceMatch, now: number): void {
  requireRaceNotOver(match);
  requireStarted(match);
  if (match.state.isPaused) throw new Refusal(t`The race is paused. Wait for a moderator to resume it.`);
  requireBeforeDeadline(match, now);
}

export function requireBeforeDeadline(match: RaceMatch, now: number): void {
  if (isPastDeadline(match, now)) throw new Refusal(t`The race's time is up. Use \`/snl board\` to see how it stands.`);
}

export function requireNotKicked(match: RaceMatch, actor: Actor): void {
  if (isKicked(match, actor.id)) throw new Refusal(t`You were removed from this race. Wait for the next one.`);
}

/** Throws unless `actor` plays for exactly one seat. */
export function requireActorSeat(match: RaceMatch, actor: Actor): Seat {
  requireNotKicked(match, actor);
  const seats = getActorSeats(match, actor);
  if (seats.length === 1) return seats[0]!;
  if (seats.length > 1) {
    const teams = formatConjunction(seats.map(({ holder }) => markdown`**${"name" in holder ? holder.name : ""}**`));
    throw new Refusal(t`You have the roles of ${teams}. Ask a moderator to leave you just one.`);
  }
  throw new Refusal(
    hasTeams(match)
      ? t`This race is for teams, and you have no team's role. Ask a moderator for one.`
      : t`You are not in this race. Use \`/snl join\` if you want to be.`,
  );
}
