import { z } from "zod";
import type { BoardConfig } from "../../boards/board-config.js";
import {
  type Actor,
  flagSchema,
  holderSchema,
  type Infer,
  type MatchBoard,
  nonNegativeIntSchema,
  PACES,
  STYLES,
  seatIdSchema,
  toUser,
  userSchema,
} from "./schemas.js";
import type { ChannelState } from "./state.js";

const metadataSchema = z.object({ timestamp: nonNegativeIntSchema, actor: userSchema });
export type EventMetadata = Infer<typeof metadataSchema>;

/** Returns the schema of the log entries of `kinds`. A field that holds a user must be listed in `redactEntry`. */
export function defineEntry<const K extends readonly string[], S extends z.ZodRawShape>(kinds: K, fields: S) {
  return metadataSchema.extend({ kind: z.literal(kinds) }).extend(fields);
}

export const CORE_ENTRY_SCHEMAS = [
  /** With `square`, only that square's note has changed. */
  defineEntry(["boardEdited"], {
    square: nonNegativeIntSchema.optional(),
    note: z.string().optional(),
    removedNote: z.string().optional(),
  }),
  defineEntry(["seated"], { seatId: seatIdSchema, holder: holderSchema }),
  defineEntry(["left", "kicked"], { user: userSchema, seatId: seatIdSchema.optional() }),
  defineEntry(["kickUndone"], { user: userSchema }),
  defineEntry(["optionsUpdated"], { style: z.enum(STYLES), pace: z.enum(PACES).optional() }),
  defineEntry(["ended"], { hasNoPlayers: flagSchema }),
  /** The user who is erased is the event's `actor`. */
  defineEntry(["started", "boardSaved", "userErased"], {}),
] as const;

/** A new board, with the channel's resulting board history. It is too large for the log, so only events carry it. */
export interface BoardChange {
  board: MatchBoard;
  boardHistory: ChannelState["boardHistory"];
  /** A hand-made board that was evicted from the history. */
  evicted?: BoardConfig;
}

/** The events that correspond to the log entries of `TSchemas`. */
export type EventOfSchemas<TSchemas extends readonly z.ZodType[]> = WithBoardChange<Infer<TSchemas[number]>>;
type WithBoardChange<E> = E extends { kind: "boardEdited" | `${string}Opened` } ? E & { boardChange: BoardChange } : E;
type EventPayload<E> = E extends EventMetadata ? Omit<E, keyof EventMetadata> : never;

export type CoreEvent = EventOfSchemas<typeof CORE_ENTRY_SCHEMAS>;
export type EventOf<E extends { kind: string }, K extends E["kind"]> = E & { kind: K };

export function createEvent<E extends EventMetadata = CoreEvent>(
  actor: Actor,
  payload: NoInfer<EventPayload<E>>,
): NoInfer<E> {
  return { timestamp: actor.now, actor: toUser(actor), ...payload } as unknown as E;
}

export function findEvent<E extends { kind: string }, K extends E["kind"]>(
  events: readonly E[],
  kind: K,
): EventOf<E, K> | undefined {
  return events.find((event): event is EventOf<E, K> => event.kind === kind);
}
