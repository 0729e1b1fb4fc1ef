import { z } from "zod";
import { type CoreEvent, createEvent, defineEntry, type EventOfSchemas } from "../core/events.js";
import { flagSchema, holderSchema, rollSchema, seatIdSchema, userSchema } from "../core/schemas.js";
import { dicePairSchema, turnOptionsSchema } from "./state.js";

export const TURN_ENTRY_SCHEMAS = [
  defineEntry(["turnsOpened"], {
    options: turnOptionsSchema,
    host: userSchema.optional(),
    holders: z.array(holderSchema),
    /** The vacant seats are those whose holders have not returned. */
    rematch: z.object({ firstSeatId: seatIdSchema, vacantSeatIds: z.array(seatIdSchema) }).optional(),
  }),
  /** `isContinuation` marks a roll that follows another in the same request. */
  defineEntry(["turnRolled"], { roll: rollSchema, isContinuation: flagSchema }),
  defineEntry(["diceThrown"], { seatId: seatIdSchema, dice: dicePairSchema }),
  defineEntry(["hostChanged"], { host: userSchema.optional() }),
  defineEntry(["reminderSent", "rollUndone", "recapPosted"], {}),
] as const;

export type TurnEvent = CoreEvent | EventOfSchemas<typeof TURN_ENTRY_SCHEMAS>;

export const createTurnEvent = createEvent<TurnEvent>;
