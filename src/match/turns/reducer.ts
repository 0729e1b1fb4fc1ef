import { START } from "../../engine/board.js";
import { getNextTurnIndex } from "../../engine/game.js";
import type { CoreEvent, EventOf } from "../core/events.js";
import {
  createBaseMatch,
  createSeat,
  reduceCoreEvent,
  updateSeat,
  updateStatistics,
  updateUserName,
} from "../core/reducer.js";
import { getSeatUser, type Roll } from "../core/schemas.js";
import { type BaseMatch, findSeatByUserId, getActiveUsers, getSeat, isOver, isUnplayed } from "../core/state.js";
import type { TurnEvent } from "./events.js";
import { getCurrentSeat, isTurnMatch, NO_ROLLS, type TurnMatch, type TurnSeat, type TurnState } from "./state.js";
import { MISSED_TURNS_UNTIL_AUTOMATIC } from "./timeouts.js";
import { createUndoPoint, extendUndoPoint, undoRoll } from "./undo.js";

const MAX_STORED_ROLLS = 10;
/** A match counts for the users who roll before any seat has begun a later turn than this. */
const LAST_RANKED_ENTRY_TURN = 4;

export function createTurnMatch(event: EventOf<TurnEvent, "turnsOpened">, previous?: BaseMatch): TurnMatch {
  const { timestamp, boardChange, options, host, holders, rematch } = event;
  const original = rematch && isTurnMatch(previous) ? previous : undefined;
  // A host who leaves must not block the match, but one who is editing its board is not timed.
  const isTimed = rematch || !(boardChange.board.isEdited || options.isHosted);
  return {
    ...createBaseMatch(timestamp, boardChange.board, previous),
    mode: "turns",
    stage: options.isHosted && !rematch ? "lobby" : "setup",
    options,
    host,
    seats: holders.map((holder, index) =>
      rematch?.vacantSeatIds.includes(index + 1)
        ? { ...createSeat(index + 1, holder), isInactive: true }
        : { ...createSeat(index + 1, holder), winCount: original?.seats[index]?.winCount },
    ),
    kickedUserHashes: original?.kickedUserHashes ?? [],
    state: {
      turnIndex: (rematch?.firstSeatId ?? 1) - 1,
      turnStartedAt: isTimed ? timestamp : undefined,
      round: 1,
      isRoundOver: false,
      latestRequest: NO_ROLLS,
    },
  };
}

export function reduceTurnMatch(previous: TurnMatch, event: TurnEvent): TurnMatch {
  const match = updateUserName(previous, event.actor);
  const { timestamp } = event;
  switch (event.kind) {
    case "turnsOpened":
      return createTurnMatch(event, previous);
    case "turnRolled":
      return applyRoll(match, event);
    case "diceThrown":
      return updateState(updateSeat({ ...match, stage: "playing" }, event.seatId, { pendingDice: [event.dice] }), {
        turnStartedAt: timestamp,
      });
    case "rollUndone":
      return undoRoll(match, timestamp);
    case "reminderSent":
      return updateState(match, { reminderSentAt: timestamp });
    case "recapPosted":
      return updateState(match, { isRecapPosted: true });
    case "hostChanged":
      return { ...match, host: event.host };
    case "seated":
      return applySeating(reduceCoreEvent(match, event), match, event);
    case "left":
      return applyDeparture(reduceCoreEvent(match, event), timestamp);
    case "kicked":
      return recordKick(applyDeparture(reduceCoreEvent(match, event), timestamp), event);
    case "started":
      return updateState(reduceCoreEvent(match, event), { turnStartedAt: timestamp });
    case "boardEdited":
      return applyEdit(reduceCoreEvent(match, event), event);
    case "optionsUpdated":
      return reduceCoreEvent(
        { ...match, options: { ...match.options, pace: event.pace ?? match.options.pace } },
        event,
      );
    case "userErased":
      return updateState(reduceCoreEvent(match, event), { undoPoint: undefined });
    case "kickUndone":
    case "boardSaved":
    case "ended":
      return reduceCoreEvent(match, event);
    default:
      return event satisfies never;
  }
}

function updateState(match: TurnMatch, changes: Partial<TurnState>): TurnMatch {
  return { ...match, state: { ...match.state, ...changes } };
}

/** Returns the index of the next active seat after `turnIndex`. */
function findNextTurnIndex({ seats }: TurnMatch, turnIndex: number): number {
  return getNextTurnIndex(
    seats.map(({ isInactive }) => ({ out: isInactive })),
    turnIndex,
  );
}

function applyRoll(
  match: TurnMatch,
  { timestamp, actor, roll, isContinuation }: EventOf<TurnEvent, "turnRolled">,
): TurnMatch {
  const { latestRequest, round, isRoundOver, turnIndex: previousIndex } = match.state;
  const isWin = roll.to === match.board.layout.size;
  const turnIndex = isWin || roll.again ? previousIndex : findNextTurnIndex(match, previousIndex);
  const startsTurn = !isContinuation || latestRequest.rolls.at(-1)?.player !== roll.player;
  const rolls = isContinuation ? [...latestRequest.rolls, roll] : [roll];
  const excessCount = Math.max(0, rolls.length - MAX_STORED_ROLLS);
  return {
    ...match,
    stage: isWin ? "won" : "playing",
    statistics: updateStatistics(match.statistics, roll),
    seats: match.seats.map((seat) => {
      if (seat.id === roll.player) return moveSeat(match, seat, roll, startsTurn);
      return roll.bumped.includes(seat.id)
        ? { ...seat, position: START, lastMove: { from: roll.to, landed: roll.to } }
        : seat;
    }),
    state: {
      turnIndex,
      turnStartedAt: timestamp,
      round: round + Number(isRoundOver),
      isRoundOver: !roll.again && turnIndex <= previousIndex,
      isEmptiedByKick: match.state.isEmptiedByKick,
      latestRequest: {
        userId: actor.id,
        rolls: rolls.toSpliced(1, excessCount),
        omittedRollCount: excessCount + (isContinuation ? latestRequest.omittedRollCount : 0),
      },
      undoPoint: isContinuation
        ? extendUndoPoint(match.state.undoPoint, roll)
        : roll.source === "typed"
          ? createUndoPoint(match)
          : undefined,
    },
  };
}

function moveSeat({ seats, options, board }: TurnMatch, seat: TurnSeat, roll: Roll, startsTurn: boolean): TurnSeat {
  const { from, landed, to, again, source } = roll;
  const isOwnRoll = getSeatUser(seat) !== undefined && (source === "bot" || source === "typed");
  const isEarly = seats.every(({ id, turnCount = 0 }) => turnCount + Number(id === seat.id) <= LAST_RANKED_ENTRY_TURN);
  // A slow match waits a second time, but only for a user who has rolled in it.
  const isLastMiss = options.pace === "live" || seat.turnCount === undefined;
  const missedTurnCount = isLastMiss ? MISSED_TURNS_UNTIL_AUTOMATIC : (seat.missedTurnCount ?? 0) + Number(startsTurn);
  // Every field is listed, so that all moved seats share one hidden class.
  return {
    id: seat.id,
    holder: seat.holder,
    position: to,
    isInactive: seat.isInactive,
    isRanked: seat.isRanked ?? ((isOwnRoll && isEarly) || undefined),
    hasKickedRival: seat.hasKickedRival,
    pendingDice: seat.pendingDice?.[1] && seat.pendingDice.slice(1),
    grade: updateGrade(seat.grade, roll),
    lastMove: { from, landed },
    turnCount: (seat.turnCount ?? 0) + (again ? 0 : 1),
    missedTurnCount: source === "absent" ? missedTurnCount : source === "automatic" ? seat.missedTurnCount : undefined,
    winCount: to === board.layout.size ? (seat.winCount ?? 0) + 1 : seat.winCount,
  };
}

function updateGrade(grade: TurnSeat["grade"], roll: Roll): TurnSeat["grade"] {
  if (roll.lostTurns === undefined) return grade;
  const costliestRoll = grade && grade.costliestRoll.lostTurns! >= roll.lostTurns ? grade.costliestRoll : roll;
  return { lostTurns: (grade?.lostTurns ?? 0) + roll.lostTurns, costliestRoll };
}

function applyEdit(match: TurnMatch, { timestamp, actor }: CoreEvent): TurnMatch {
  if (!isUnplayed(match)) return match;
  if (match.options.isHosted) return restartTurnTimer(match, timestamp);
  const first = getCurrentSeat(match);
  const delaysNobodyElse = !first || (getSeatUser(first)?.id ?? actor.id) === actor.id;
  return updateState(match, { turnStartedAt: match.board.isEdited && delaysNobodyElse ? undefined : timestamp });
}

function applyDeparture(match: TurnMatch, now: number): TurnMatch {
  const { state } = match;
  const turnIndex =
    getCurrentSeat(match) || isOver(match) ? state.turnIndex : findNextTurnIndex(match, state.turnIndex);
  // The user who left may be the one who stopped the timer to edit the board.
  const turnStartedAt =
    state.turnStartedAt ?? (turnIndex !== state.turnIndex && match.stage === "setup" ? now : undefined);
  return passTurn(updateState(match, { turnStartedAt, undoPoint: undefined }), turnIndex, now);
}

/** Records whether the kick could decide the match, which then does not count for the leaderboard. */
function recordKick(match: TurnMatch, { actor, seatId }: EventOf<TurnEvent, "kicked" | "left">): TurnMatch {
  if (seatId === undefined || match.stage !== "playing") return match;
  const kicker = findSeatByUserId(match, actor.id);
  const isBehind = kicker && kicker.position < getSeat(match, seatId).position;
  const marked = isBehind ? updateSeat(match, kicker.id, { hasKickedRival: true }) : match;
  return getActiveUsers(match).length < 2 ? updateState(marked, { isEmptiedByKick: true }) : marked;
}

function applySeating(seated: TurnMatch, before: TurnMatch, event: EventOf<TurnEvent, "seated">): TurnMatch {
  const { seatId, timestamp } = event;
  const index = seatId - 1;
  const previous = before.seats[index];
  const { latestRequest, undoPoint, round, isRoundOver } = seated.state;
  // An open seat that has moved is unranked after round 1; otherwise taking the leading one would gain a win.
  const isInherited = previous?.holder.kind === "open" && previous.position !== START && round > 1;
  let match = updateSeat(seated, seatId, { missedTurnCount: undefined, ...(isInherited && { isRanked: false }) });
  if (isOver(match)) return match;
  if (previous?.isInactive && getSeatUser(previous)?.id !== getSeatUser(event)?.id) {
    match = updateSeat(match, seatId, { pendingDice: previous.pendingDice });
    const rolls = latestRequest.rolls.filter(({ player }) => player !== seatId);
    match = updateState(match, { latestRequest: { ...latestRequest, rolls }, undoPoint: undefined });
  } else if (undoPoint?.seats[index]) {
    const seats = undoPoint.seats.with(index, { ...undoPoint.seats[index], missedTurnCount: undefined });
    match = updateState(match, { undoPoint: { ...undoPoint, seats } });
  }
  // A seat that is added between two rounds plays at once, as the last of the round that has just ended.
  if (!previous && isRoundOver) match = updateState(match, { turnIndex: index, isRoundOver: false });
  if (isUnplayed(match) && !getCurrentSeat(match)) {
    match = passTurn(
      match,
      match.seats.findIndex((seat) => !seat.isInactive),
      timestamp,
    );
  }
  // A user who was alone delayed nobody.
  const isSecondUser = getActiveUsers(before).length === 1 && getActiveUsers(match).length === 2;
  return match.state.turnIndex === index || isSecondUser ? restartTurnTimer(match, timestamp) : match;
}

function passTurn(match: TurnMatch, turnIndex: number, now: number): TurnMatch {
  const { state } = match;
  if (turnIndex === state.turnIndex) return match;
  const isRoundOver = state.isRoundOver || (!isUnplayed(match) && turnIndex < state.turnIndex);
  return restartTurnTimer(updateState(match, { turnIndex, isRoundOver }), now);
}

/** A stopped timer stays stopped. */
function restartTurnTimer(match: TurnMatch, now: number): TurnMatch {
  return match.state.turnStartedAt === undefined ? match : updateState(match, { turnStartedAt: now });
}
