import { hashToInteger } from "../../common/hash.js";
import { getTask, isStationaryMove } from "../../engine/layout.js";
import type { EventOf } from "../core/events.js";
import {
  banUser,
  createBaseMatch,
  reduceCoreEvent,
  updateSeat,
  updateStatistics,
  updateUserName,
} from "../core/reducer.js";
import { getSeatUser } from "../core/schemas.js";
import { type BaseMatch, findSeatByUserId, getSeat } from "../core/state.js";
import type { RaceEvent } from "./events.js";
import { reduceFeed } from "./feed.js";
import { getClaimMessages, getPeriodIndex, getSeatProgress, hasTasksEnabled, resolveRaceSettings } from "./queries.js";
import type { Claim, RaceMatch, RaceState, SeatProgress, SeatSnapshot } from "./state.js";

/** More than there are seats, all of which may finish in one event. */
const SORT_KEYS_PER_EVENT = 1000;

export function createRace(event: EventOf<RaceEvent, "raceOpened">, previous?: BaseMatch): RaceMatch {
  const { timestamp, boardChange, options, settings } = event;
  const state = { settings, eventCount: 1, seatProgress: [], erasedUserCooldowns: [] };
  return {
    ...createBaseMatch(timestamp, boardChange.board, previous),
    mode: "race",
    stage: "lobby",
    options,
    seats: [],
    state,
  };
}

export function reduceRace(previous: RaceMatch, event: RaceEvent): RaceMatch {
  if (event.kind === "raceOpened") return createRace(event, previous);
  const applied = applyEvent(updateUserName(previous, event.actor), event);
  const { eventCount } = previous.state;
  const match = reduceFeed(updateState(applied, { eventCount: eventCount + 1 }), event, eventCount);
  if (match.stage !== "playing" && match.stage !== "won") return match;
  const active = match.seats.filter(({ isInactive }) => !isInactive);
  const isWon = active.length > 0 && active.every((seat) => getSeatProgress(match, seat).finish);
  return { ...match, stage: isWon ? "won" : "playing" };
}

function applyEvent(match: RaceMatch, event: Exclude<RaceEvent, { kind: "raceOpened" }>): RaceMatch {
  const { state } = match;
  const { timestamp, actor } = event;
  switch (event.kind) {
    case "started":
      return updateState(
        { ...match, stage: "playing" },
        { startedAt: timestamp, settings: resolveRaceSettings(match) },
      );
    case "settingsUpdated": {
      const updated = updateState(match, { settings: { ...state.settings, ...event.settings } });
      return clearObsoleteTasks(updated, timestamp, event.settings.taskMode === "trust");
    }
    case "boardEdited":
      return match.stage === "ended"
        ? reduceCoreEvent(match, event)
        : clearObsoleteTasks(reduceCoreEvent(match, event), timestamp);
    case "left":
    case "kicked":
      // The claim is dropped; otherwise one for the last square could return ahead of an announced winner.
      return reduceCoreEvent(event.seatId ? updateProgress(match, event.seatId, { claim: undefined }) : match, event);
    case "paused":
    case "resumed":
      return updateState(match, { isPaused: event.kind === "paused" });
    case "seatsCleared":
      return updateState({ ...match, seats: [] }, { seatProgress: [] });
    case "seatReassigned":
      return updateSeat(match, event.seatId, { holder: event.holder, isInactive: false });
    case "seated":
      return reduceCoreEvent(initializeProgress(match, event), event);
    case "userErased":
      return reduceCoreEvent(retainObligations(match, actor.id), event);
    case "raceRolled":
      return applyRoll(match, event);
    case "moved": {
      const progress = { ...event.previousState.progress, lastEventIndex: state.eventCount };
      return assignTask(restoreSeat(match, event.seatId, { position: event.to, progress }), event.seatId, timestamp);
    }
    case "claimed": {
      if (event.isApproved) return applyVerdict(match, event.seatId, true, timestamp);
      const claim = {
        eventIndex: state.eventCount,
        ...getQueuePosition(match, event),
        actor,
        channelId: event.channelId,
        earlierMessages: event.previousState.progress.claim && getClaimMessages(event.previousState.progress.claim),
      };
      return updateProgress(match, event.seatId, { claim });
    }
    case "claimReviewed":
      return applyVerdict(
        event.isApproved ? match : updateProgress(match, event.seatId, { rejection: { actor, text: event.text } }),
        event.seatId,
        event.isApproved,
        timestamp,
      );
    case "taskSkipped": {
      const skipCount = (event.previousState.progress.skipCount ?? 0) + 1;
      return applyVerdict(updateProgress(match, event.seatId, { skipCount }), event.seatId, true, timestamp);
    }
    case "claimPosted": {
      const { claim } = state.seatProgress[event.seatId - 1] ?? {};
      return claim?.eventIndex === event.claimIndex
        ? updateProgress(match, event.seatId, { claim: { ...claim, messageId: event.messageId } })
        : match;
    }
    case "feedChanged":
      return updateState(match, {
        feed: event.channelId ? { channelId: event.channelId, failureCount: 0 } : undefined,
      });
    case "feedUpdated":
      return updateState(match, {
        feed: state.feed && { ...state.feed, failureCount: event.post ? 0 : state.feed.failureCount + 1 },
      });
    case "seatFinished":
      return match;
    case "undone":
      return clearObsoleteTasks(restoreSeat(match, event.seatId, event.previousState), timestamp);
    case "kickUndone":
    case "optionsUpdated":
    case "boardSaved":
    case "ended":
      return reduceCoreEvent(match, event);
    default:
      return event satisfies never;
  }
}

function updateState(match: RaceMatch, changes: Partial<RaceState>): RaceMatch {
  return { ...match, state: { ...match.state, ...changes } };
}

function updateProgress(match: RaceMatch, seatId: number, changes: SeatProgress): RaceMatch {
  const { seatProgress } = match.state;
  return updateState(match, {
    seatProgress: seatProgress.with(seatId - 1, { ...seatProgress[seatId - 1], ...changes }),
  });
}

function restoreSeat(match: RaceMatch, seatId: number, { position, progress }: SeatSnapshot): RaceMatch {
  return updateState(updateSeat(match, seatId, { position }), {
    seatProgress: match.state.seatProgress.with(seatId - 1, progress),
  });
}

/** A seat whose holder returns keeps its progress. */
function initializeProgress(match: RaceMatch, event: EventOf<RaceEvent, "seated">): RaceMatch {
  const { seats, state } = match;
  if ((seats[event.seatId - 1]?.holder.kind ?? "erased") !== "erased") return match;
  const userHash = hashToInteger(getSeatUser(event)?.id ?? "");
  const cooldownStartedAt = state.erasedUserCooldowns.findLast(([hash]) => hash === userHash)?.[1];
  return updateState(match, { seatProgress: state.seatProgress.toSpliced(event.seatId - 1, 1, { cooldownStartedAt }) });
}

/** Being erased and rejoining must not skip a task or a cooldown. */
function retainObligations(match: RaceMatch, userId: string): RaceMatch {
  const seat = findSeatByUserId(match, userId);
  const { cooldownStartedAt, pendingTaskEventIndex } = seat ? getSeatProgress(match, seat) : {};
  if (pendingTaskEventIndex !== undefined) return banUser(match, userId);
  if (!cooldownStartedAt) return match;
  return updateState(match, {
    erasedUserCooldowns: [...match.state.erasedUserCooldowns, [hashToInteger(userId), cooldownStartedAt]],
  });
}

/** Claims are ordered by the time of their interactions. One whose proof was slow to download is stored after later ones. */
function getQueuePosition(
  { state }: RaceMatch,
  event: EventOf<RaceEvent, "claimed">,
): Pick<Claim, "queuedAt" | "sortKey"> {
  const { timestamp: queuedAt, previousState, isRequeued } = event;
  const replaced = previousState.progress.claim;
  if (replaced && !isRequeued && replaced.queuedAt <= queuedAt)
    return { queuedAt: replaced.queuedAt, sortKey: replaced.sortKey };
  const claims = state.seatProgress.flatMap(({ claim }) => claim ?? []);
  const nextKey = Math.min(...claims.flatMap((claim) => (claim.queuedAt > queuedAt ? claim.sortKey : [])));
  if (nextKey === Number.POSITIVE_INFINITY) return { queuedAt, sortKey: SORT_KEYS_PER_EVENT * state.eventCount };
  const previousKey = Math.max(nextKey - 1, ...claims.flatMap(({ sortKey }) => (sortKey < nextKey ? sortKey : [])));
  return { queuedAt, sortKey: (previousKey + nextKey) / 2 };
}

function applyRoll(
  match: RaceMatch,
  { timestamp, actor, roll, seatId, isReroll }: EventOf<RaceEvent, "raceRolled">,
): RaceMatch {
  const seat = getSeat(match, seatId);
  const { hasExtraRoll, cooldownStartedAt, rerollCount = 0 } = getSeatProgress(match, seat);
  const eventIndex = match.state.eventCount;
  const moved = updateSeat({ ...match, statistics: updateStatistics(match.statistics, roll) }, seatId, {
    position: roll.to,
  });
  const next = updateProgress(moved, seatId, {
    lastEventIndex: eventIndex,
    lastRoll: { eventIndex, timestamp, from: roll.from, actor: seat.holder.kind === "team" ? actor : undefined },
    // An extra roll belongs to the period that earned it, and a reroll to that of the roll that it replaces.
    cooldownStartedAt: hasExtraRoll || isReroll ? cooldownStartedAt : timestamp,
    hasExtraRoll: roll.again || undefined,
    ...(isReroll && { rerollCount: rerollCount + 1 }),
  });
  return isStationaryMove(roll.from, roll) ? clearTask(next, seatId, timestamp) : assignTask(next, seatId, timestamp);
}

/** For a seat that has just arrived on its square, which may have no task. */
function assignTask(match: RaceMatch, seatId: number, now: number): RaceMatch {
  const hasTask =
    resolveRaceSettings(match).taskMode !== "off" && getTask(match.board.layout, getSeat(match, seatId).position);
  const next = updateProgress(match, seatId, {
    pendingTaskEventIndex: match.state.eventCount,
    claim: undefined,
    finish: undefined,
    rejection: undefined,
    statusChangedAt: now,
  });
  return hasTask ? next : clearTask(next, seatId, now);
}

function applyVerdict(match: RaceMatch, seatId: number, isApproved: boolean, now: number): RaceMatch {
  const next = updateProgress(match, seatId, { lastEventIndex: match.state.eventCount });
  return isApproved
    ? clearTask(next, seatId, now)
    : updateProgress(next, seatId, { claim: undefined, statusChangedAt: now });
}

/** On the last square, this also finishes the seat. */
function clearTask(match: RaceMatch, seatId: number, now: number): RaceMatch {
  const cleared = updateProgress(match, seatId, {
    pendingTaskEventIndex: undefined,
    claim: undefined,
    rejection: undefined,
    statusChangedAt: now,
  });
  if (getSeat(match, seatId).position !== match.board.layout.size) return cleared;
  const { seatProgress, eventCount } = match.state;
  const [latest] = seatProgress.flatMap(({ finish }) => finish ?? []).sort((a, b) => b.sortKey - a.sortKey);
  // Without tasks, finishers in one period share a rank; otherwise their time zones would decide it.
  const isTimedOnly = resolveRaceSettings(match).cooldownHours > 0 && !hasTasksEnabled(match);
  const isTie = latest && isTimedOnly && getPeriodIndex(match, latest.timestamp) === getPeriodIndex(match, now);
  // A claim ranks by its own key, so it keeps its rank if its verdict is undone and given again.
  const ownKey =
    seatProgress[seatId - 1]!.claim?.sortKey ?? Math.max(SORT_KEYS_PER_EVENT * eventCount, (latest?.sortKey ?? 0) + 1);
  return updateProgress(cleared, seatId, { finish: { sortKey: isTie ? latest.sortKey : ownKey, timestamp: now } });
}

/** Clears the tasks that no longer exist and, if `approvesClaims`, those with a claim: in order of claim, then of arrival. */
function clearObsoleteTasks(match: RaceMatch, now: number, approvesClaims = false): RaceMatch {
  const isOff = resolveRaceSettings(match).taskMode === "off";
  const obsolete = match.seats.flatMap((seat) => {
    const { claim, pendingTaskEventIndex } = getSeatProgress(match, seat);
    if (pendingTaskEventIndex === undefined) return [];
    if (!isOff && !(approvesClaims && claim) && getTask(match.board.layout, seat.position)) return [];
    return {
      seatId: seat.id,
      sortKey: claim?.sortKey ?? SORT_KEYS_PER_EVENT * (match.state.eventCount + pendingTaskEventIndex),
    };
  });
  return obsolete
    .sort((a, b) => a.sortKey - b.sortKey)
    .reduce((next, { seatId }) => clearTask(next, seatId, now), match);
}
