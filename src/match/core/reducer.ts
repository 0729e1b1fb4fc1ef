import { hashToInteger } from "../../common/hash.js";
import { START } from "../../engine/board.js";
import type { CoreEvent } from "./events.js";
import {
  createUserHolder,
  getSeatUser,
  type MatchBoard,
  type Roll,
  type Seat,
  type SeatHolder,
  type User,
} from "./schemas.js";
import {
  type BaseMatch,
  findSeatByUserId,
  getNextRevision,
  getSeat,
  type JumpRecord,
  type MatchStatistics,
} from "./state.js";

export function createBaseMatch(
  timestamp: number,
  board: MatchBoard,
  previous?: BaseMatch,
): Omit<BaseMatch, "mode" | "stage" | "options" | "seats"> {
  const id = getNextRevision(previous, timestamp);
  return {
    id,
    revision: id,
    lastActivityAt: timestamp,
    board,
    kickedUserHashes: [],
    statistics: { rollCount: 0, turnCount: 0 },
  };
}

export function createSeat(id: number, holder: SeatHolder): Seat {
  return { id, holder, position: START, isInactive: false };
}

/** Returns `match` unchanged if `seatId` is undefined. */
export function updateSeat<M extends BaseMatch>(
  match: M,
  seatId: number | undefined,
  changes: Partial<Seat> | Partial<M["seats"][number]>,
): M {
  if (seatId === undefined) return match;
  return { ...match, seats: match.seats.with(seatId - 1, { ...getSeat(match, seatId), ...changes }) };
}

/** Copies the current name of `user` into their seat and the host. */
export function updateUserName<M extends BaseMatch>(match: M, user: User): M {
  const seat = user.name ? findSeatByUserId(match, user.id) : undefined;
  const host = user.name && match.host?.id === user.id ? user : match.host;
  const isCurrent = (!seat || getSeatUser(seat)?.name === user.name) && host?.name === match.host?.name;
  return isCurrent ? match : updateSeat({ ...match, host }, seat?.id, { holder: createUserHolder(user) });
}

/** Applies the effects of `event` that are the same in every game mode. */
export function reduceCoreEvent<M extends BaseMatch>(match: M, event: CoreEvent): M {
  switch (event.kind) {
    case "boardEdited":
      return { ...match, board: event.boardChange.board };
    case "boardSaved":
      return { ...match, board: { ...match.board, isProtected: undefined } };
    case "seated":
      return assignSeat(match, event.seatId, event.holder);
    case "left":
      return updateSeat(match, event.seatId, { isInactive: true });
    case "kicked":
      return updateSeat(banUser(match, event.user.id), event.seatId, { isInactive: true });
    case "kickUndone":
      return {
        ...match,
        kickedUserHashes: match.kickedUserHashes.filter((hash) => hash !== hashToInteger(event.user.id)),
      };
    case "optionsUpdated":
      return { ...match, options: { ...match.options, style: event.style } };
    case "started":
      return { ...match, stage: "setup" };
    case "ended":
      return { ...match, stage: "ended" };
    case "userErased":
      return updateSeat(match, findSeatByUserId(match, event.actor.id)?.id, {
        holder: { kind: "erased" },
        isInactive: true,
      });
    default:
      return event satisfies never;
  }
}

export function banUser<M extends BaseMatch>(match: M, userId: string): M {
  return { ...match, kickedUserHashes: [...match.kickedUserHashes, hashToInteger(userId)] };
}

function assignSeat<M extends BaseMatch>(match: M, seatId: number, holder: SeatHolder): M {
  const { seats, statistics } = match;
  const seat = seats[seatId - 1];
  if (!seat) return { ...match, seats: [...seats, createSeat(seatId, holder)] };
  // In a replayed log, an erased user who returns has an `erased` holder.
  const isReturning =
    holder.kind === "erased" || ("id" in seat.holder && "id" in holder && seat.holder.id === holder.id);
  if (!seat.isInactive || isReturning) return updateSeat(match, seatId, { holder, isInactive: false });
  // A seat that another user vacated starts from nothing.
  const omitOwn = (jump: JumpRecord | undefined): JumpRecord | undefined => (jump?.[0] === seatId ? undefined : jump);
  return {
    ...match,
    seats: seats.with(seatId - 1, createSeat(seatId, holder)),
    statistics: {
      ...statistics,
      longestLadder: omitOwn(statistics.longestLadder),
      longestSnake: omitOwn(statistics.longestSnake),
    },
  };
}

export function updateStatistics(
  statistics: MatchStatistics,
  { player, landed, to, again, source }: Roll,
): MatchStatistics {
  const { longestLadder, longestSnake } = statistics;
  const jump: JumpRecord = [player, landed, to];
  const getRise = (record: JumpRecord | undefined): number => (record ? record[2] - record[1] : 0);
  return {
    rollCount: statistics.rollCount + 1,
    turnCount: statistics.turnCount + (again ? 0 : 1),
    firstSeatId: statistics.firstSeatId ?? player,
    firstRollSource:
      statistics.firstRollSource ?? (source === "automatic" ? undefined : source === "typed" ? "typed" : "bot"),
    hasManualRoll: source === "typed" || statistics.hasManualRoll,
    longestLadder: getRise(jump) > getRise(longestLadder) ? jump : longestLadder,
    longestSnake: getRise(jump) < getRise(longestSnake) ? jump : longestSnake,
  };
}
