import { z } from "zod";
import {
  baseOptionsSchema,
  DICE,
  flagSchema,
  type Infer,
  nonNegativeIntSchema,
  PACES,
  rollSchema,
  seatIdSchema,
  seatSchema,
} from "../core/schemas.js";
import { type BaseMatch, baseMatchSchema, hasValidSeats, statisticsSchema } from "../core/state.js";

const seatRecordSchema = z.object({
  position: nonNegativeIntSchema,
  /** Consecutive turns for which another user had to roll. */
  missedTurnCount: nonNegativeIntSchema.optional(),
  /** Its user rolled early enough for the match to count for them. Once `false`, it stays so. */
  isRanked: flagSchema,
  /** It ended on `position`. */
  lastMove: z.object({ from: nonNegativeIntSchema, landed: nonNegativeIntSchema }).optional(),
  turnCount: nonNegativeIntSchema.optional(),
  /** In this match and those of which it is a rematch. */
  winCount: nonNegativeIntSchema.optional(),
});

export const dicePairSchema = z.tuple([z.int().min(1), z.int().min(1)]);
export type DicePair = Infer<typeof dicePairSchema>;

const turnSeatSchema = seatSchema.extend({
  ...seatRecordSchema.shape,
  /** Its user kicked a player who was ahead of them. */
  hasKickedRival: flagSchema,
  /** Under `pick`: dice that were thrown and not yet played, in order. There are several only after an undo. */
  pendingDice: z.array(dicePairSchema).optional(),
  /** Set by its first graded choice: the expected turns that all of them cost, and the one that cost most. */
  grade: z.object({ lostTurns: z.number().min(0), costliestRoll: rollSchema }).optional(),
});
export type TurnSeat = Infer<typeof turnSeatSchema>;

export const turnOptionsSchema = baseOptionsSchema.extend({
  pace: z.enum(PACES),
  dice: z.enum(DICE).optional(),
  isHosted: z.boolean(),
  /** A moderator opened it as a hosted game. */
  isProtected: flagSchema,
  /** It is in a DM between users, some of whom may have only its buttons. */
  isPrivateChannel: flagSchema,
});
export type TurnOptions = Infer<typeof turnOptionsSchema>;

const roundSchema = z.object({
  /** The index in `seats` of the seat that rolls next, or has won. */
  turnIndex: nonNegativeIntSchema,
  round: nonNegativeIntSchema,
  /** The turn order has just wrapped, so the next roll starts a new round. */
  isRoundOver: z.boolean(),
});

export const undoPointSchema = roundSchema.extend({
  statistics: statisticsSchema,
  seats: z.array(seatRecordSchema),
  /** The pairs of dice that automatic seats have played since. An undo returns them to their seats. */
  playedDice: z.array(z.object({ seatId: seatIdSchema, dice: dicePairSchema })).optional(),
});

const turnStateSchema = roundSchema.extend({
  /** Undefined while the turn timer is stopped, as the host may be editing the board. */
  turnStartedAt: nonNegativeIntSchema.optional(),
  reminderSentAt: nonNegativeIntSchema.optional(),
  /** A kick left fewer than two users. */
  isEmptiedByKick: flagSchema,
  isRecapPosted: flagSchema,
  /** Its rolls, so that a lost reply can be rendered again. Any omitted ones came after the first. */
  latestRequest: z.object({
    userId: z.string().optional(),
    rolls: z.array(rollSchema),
    omittedRollCount: nonNegativeIntSchema,
  }),
  /** The match before the latest roll, if its value was typed. */
  undoPoint: undoPointSchema.optional(),
});
export type TurnState = Infer<typeof turnStateSchema>;

export const turnMatchSchema = baseMatchSchema
  .extend({
    mode: z.literal("turns"),
    options: turnOptionsSchema,
    seats: z.array(turnSeatSchema),
    state: turnStateSchema,
  })
  .refine(hasValidSeats)
  .refine(
    ({ seats, board, stage, state: { turnIndex, latestRequest } }) =>
      turnIndex < Math.max(1, seats.length) &&
      latestRequest.rolls.every(({ player }) => player <= seats.length) &&
      seats.every(
        ({ position }, index) => (position === board.layout.size) === (stage === "won" && index === turnIndex),
      ),
  );
export type TurnMatch = Infer<typeof turnMatchSchema>;

export function isTurnMatch(match: BaseMatch | undefined): match is TurnMatch {
  return match?.mode === "turns";
}

export function getCurrentSeat({ seats, state }: TurnMatch): TurnSeat | undefined {
  const seat = seats[state.turnIndex];
  return seat?.isInactive ? undefined : seat;
}

/** Returns the active seats, starting with the one that rolls next. */
export function getTurnOrder({ seats, state }: TurnMatch): TurnSeat[] {
  return seats.map((_, offset) => seats[(state.turnIndex + offset) % seats.length]!).filter((seat) => !seat.isInactive);
}

export const NO_ROLLS: TurnState["latestRequest"] = { rolls: [], omittedRollCount: 0 };
