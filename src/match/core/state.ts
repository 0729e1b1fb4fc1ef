import { z } from "zod";
import { boardConfigSchema } from "../../boards/board-config.js";
import { hashToInteger } from "../../common/hash.js";
import {
  type Actor,
  baseOptionsSchema,
  boardSchema,
  DICE,
  flagSchema,
  getSeatUser,
  type Infer,
  nonNegativeIntSchema,
  type Seat,
  seatIdSchema,
  seatSchema,
  type User,
  userSchema,
} from "./schemas.js";

const jumpRecordSchema = z.tuple([seatIdSchema, nonNegativeIntSchema, nonNegativeIntSchema]);
/** A jump that was taken: the seat's id, the start and the end. */
export type JumpRecord = Infer<typeof jumpRecordSchema>;

export const statisticsSchema = z.object({
  rollCount: nonNegativeIntSchema,
  turnCount: nonNegativeIntSchema,
  firstSeatId: seatIdSchema.optional(),
  firstRollSource: z.enum(DICE).optional(),
  hasManualRoll: flagSchema,
  longestLadder: jumpRecordSchema.optional(),
  longestSnake: jumpRecordSchema.optional(),
});
export type MatchStatistics = Infer<typeof statisticsSchema>;

/** The fields that every game mode has. */
export const baseMatchSchema = z.object({
  mode: z.enum(["turns", "race"]),
  /** The revision at which the match opened. */
  id: nonNegativeIntSchema,
  /** Increases with every update of the channel, across matches too. */
  revision: nonNegativeIntSchema,
  lastActivityAt: nonNegativeIntSchema,
  /** `lobby` waits for Start. `setup` waits for the first roll. The board is editable in both. */
  stage: z.enum(["lobby", "setup", "playing", "won", "ended"]),
  board: boardSchema,
  options: baseOptionsSchema,
  host: userSchema.optional(),
  seats: z.array(seatSchema),
  /** Hashes, so that a kick outlasts `/snl forget` without storing the user's id. */
  kickedUserHashes: z.array(nonNegativeIntSchema),
  statistics: statisticsSchema,
});
export type BaseMatch = Infer<typeof baseMatchSchema>;

/** Custom boards that were replaced, the latest first. */
export const boardHistorySchema = z.array(boardConfigSchema.extend({ isGenerated: flagSchema }));

export interface ChannelState<TMatch extends BaseMatch = BaseMatch> {
  readonly match?: TMatch;
  readonly boardHistory: Infer<typeof boardHistorySchema>;
}

export function hasValidSeats({ seats, board }: BaseMatch): boolean {
  return seats.every(({ id, position }, index) => id === index + 1 && position <= board.layout.size);
}

export function isOver({ stage }: BaseMatch): boolean {
  return stage === "won" || stage === "ended";
}

export function isUnplayed({ stage }: BaseMatch): boolean {
  return stage === "lobby" || stage === "setup";
}

export function getSeat<TSeat>({ seats }: { seats: readonly TSeat[] }, seatId: number): TSeat {
  return seats[seatId - 1]!;
}

/** Also finds the seat of a user who has left. */
export function findSeatByUserId<TSeat extends Seat>(
  match: { seats: readonly TSeat[] },
  userId: string,
): TSeat | undefined {
  return match.seats.find((seat) => getSeatUser(seat)?.id === userId);
}

export function findActiveSeatByUserId<TSeat extends Seat>(
  match: { seats: readonly TSeat[] },
  userId: string,
): TSeat | undefined {
  const seat = findSeatByUserId(match, userId);
  return seat?.isInactive ? undefined : seat;
}

export function getActiveUsers({ seats }: BaseMatch): User[] {
  return seats.flatMap((seat) => (!seat.isInactive && getSeatUser(seat)) || []);
}

export function isHostOrModerator(match: BaseMatch, actor: Actor): boolean {
  return actor.isModerator || match.host?.id === actor.id;
}

export function isKicked({ kickedUserHashes }: BaseMatch, userId: string): boolean {
  return kickedUserHashes.length > 0 && kickedUserHashes.includes(hashToInteger(userId));
}

/** Returns a revision that the channel has never had, even if its record expired in between. */
export function getNextRevision(match: BaseMatch | undefined, now: number): number {
  return Math.max(now, (match?.revision ?? 0) + 1);
}
