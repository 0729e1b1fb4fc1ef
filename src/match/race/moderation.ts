import { checkPlayable } from "../../boards/reachability.js";
import { Refusal } from "../../engine/refusal.js";
import { joinSentences, t } from "../../text/localizable-text.js";
import { requireTimedConfirmation } from "../core/confirmation.js";
import { createEvent } from "../core/events.js";
import { requireHostOrModerator } from "../core/guards.js";
import { requireKickableSeat } from "../core/plans.js";
import { type Actor, getSeatUser, toUser } from "../core/schemas.js";
import { createRaceEvent, type RaceEntry, type RaceEvent } from "./events.js";
import {
  requireCooldownOrTasks,
  requireNotSeatMember,
  requireOwnTaskUnchanged,
  requireSeatById,
  requireStarted,
} from "./guards.js";
import { createUndoFields, getSeatProgress, getSeatsWithPendingClaims, hasTeams } from "./queries.js";
import { reduceRace } from "./reducer.js";
import type { RaceMatch, RaceSettings } from "./state.js";

export function planRaceSettingsUpdate(match: RaceMatch, actor: Actor, settings: RaceSettings): RaceEvent[] {
  if (Object.keys(settings).length === 0) return [];
  const event = createRaceEvent(actor, { kind: "settingsUpdated", settings });
  if (match.stage !== "lobby") requireCooldownOrTasks(reduceRace(match, event));
  requireOwnTaskUnchanged(match, actor, event);
  return [event];
}

export function planPause(match: RaceMatch, actor: Actor, isPaused: boolean): RaceEvent[] {
  requireStarted(match);
  if (isPaused !== Boolean(match.state.isPaused))
    return [createRaceEvent(actor, { kind: isPaused ? "paused" : "resumed" })];
  throw new Refusal(
    isPaused ? t`The race is paused already. Use \`/snl race resume\` to go on.` : t`The race is not paused.`,
  );
}

export function planMove(match: RaceMatch, actor: Actor, seatId: number, to: number): RaceEvent[] {
  const seat = requireSeatById(match, seatId);
  const { layout, rules } = match.board;
  requireNotSeatMember(actor, seat);
  requireStarted(match);
  if (to < 0 || to >= layout.size)
    throw new Refusal(t`Give \`square\` from 0 to ${layout.size - 1}. The last one has to be reached by a roll.`);
  checkPlayable(layout, rules, to);
  return [createRaceEvent(actor, { kind: "moved", ...createUndoFields(match, seat), to })];
}

export function getUndoableEventIndex(match: RaceMatch, actor: Actor, seatId: number): number {
  const seat = requireSeatById(match, seatId);
  requireNotSeatMember(actor, seat);
  const { lastEventIndex } = getSeatProgress(match, seat);
  if (lastEventIndex !== undefined) return lastEventIndex;
  throw new Refusal(t`Player ${seatId} has no roll, move or verdict to take back.`);
}

/** `entry` is the log's event `eventIndex`, which the caller read before it took the channel's lock. */
export function planUndo(
  match: RaceMatch,
  actor: Actor,
  seatId: number,
  eventIndex: number,
  entry?: RaceEntry,
): RaceEvent[] {
  const isCurrent = getUndoableEventIndex(match, actor, seatId) === eventIndex;
  if (!isCurrent || !entry || !("previousState" in entry) || entry.kind === "undone") {
    throw new Refusal(t`That seat has just changed. Look at \`/snl race log\`, and try again if you still want to.`);
  }
  return [
    createRaceEvent(actor, { kind: "undone", undoneEventKind: entry.kind, seatId, previousState: entry.previousState }),
  ];
}

/** In a race of teams, this bans the user and leaves their team's seat as it is. */
export function planRaceKick(match: RaceMatch, actor: Actor, userId: string): RaceEvent[] {
  const seat = requireKickableSeat(match, actor, userId, hasTeams(match));
  const user = seat ? toUser(getSeatUser(seat)!) : { id: userId, name: "" };
  return [createEvent(actor, { kind: "kicked", user, seatId: seat?.id })];
}

export function planRaceEnd(match: RaceMatch, actor: Actor, confirmation?: number): RaceEvent[] {
  requireHostOrModerator(match, actor);
  const claimCount = getSeatsWithPendingClaims(match).length;
  const warning = claimCount > 0 ? [t`\`/snl race queue\` still has ${claimCount} {claim|claims} to decide.`] : [];
  requireTimedConfirmation(
    match,
    joinSentences(...warning, t`End this race, and rank everyone by their square?`),
    actor,
    confirmation,
  );
  return [createEvent(actor, { kind: "ended" })];
}
