import { z } from "zod";
import {
  type CORE_ENTRY_SCHEMAS,
  type CoreEvent,
  createEvent,
  defineEntry,
  type EventOfSchemas,
} from "../core/events.js";
import {
  baseOptionsSchema,
  flagSchema,
  holderSchema,
  type Infer,
  nonNegativeIntSchema,
  rollSchema,
  seatIdSchema,
} from "../core/schemas.js";
import { feedPostSchema, raceSettingsSchema, seatSnapshotSchema } from "./state.js";

/** `task` is the text of the task that the event concerns, which may be edited later. */
const UNDOABLE_FIELDS = { seatId: seatIdSchema, previousState: seatSnapshotSchema, task: z.string().optional() };

export const RACE_ENTRY_SCHEMAS = [
  defineEntry(["raceOpened"], { options: baseOptionsSchema, settings: raceSettingsSchema }),
  defineEntry(["settingsUpdated"], { settings: raceSettingsSchema }),
  defineEntry(["paused", "resumed", "seatsCleared"], {}),
  /** A team's seat passes to another role, or takes its role's new name. */
  defineEntry(["seatReassigned"], { seatId: seatIdSchema, holder: holderSchema }),
  defineEntry(["raceRolled"], { ...UNDOABLE_FIELDS, roll: rollSchema, isReroll: flagSchema }),
  defineEntry(["taskSkipped"], UNDOABLE_FIELDS),
  defineEntry(["moved"], { ...UNDOABLE_FIELDS, to: nonNegativeIntSchema }),
  defineEntry(["claimed"], {
    ...UNDOABLE_FIELDS,
    channelId: z.string(),
    text: z.string().optional(),
    hasProof: flagSchema,
    /** It needed no review. */
    isApproved: flagSchema,
    /** It gives up the queue position of the claim that it replaces. */
    isRequeued: flagSchema,
    isByModerator: flagSchema,
  }),
  defineEntry(["claimReviewed"], { ...UNDOABLE_FIELDS, isApproved: z.boolean(), text: z.string().optional() }),
  /** It restores `previousState`, which is that of the event that it reverts. */
  defineEntry(["undone"], {
    ...UNDOABLE_FIELDS,
    undoneEventKind: z.enum(["raceRolled", "moved", "claimed", "claimReviewed", "taskSkipped"]),
  }),
  defineEntry(["seatFinished"], { seatId: seatIdSchema, rank: nonNegativeIntSchema }),
  defineEntry(["claimPosted"], {
    seatId: seatIdSchema,
    claimIndex: nonNegativeIntSchema,
    channelId: z.string(),
    messageId: z.string().optional(),
  }),
  /** Without `channelId`, the feed is removed. */
  defineEntry(["feedChanged"], { channelId: z.string().optional() }),
  /** A post was sent or edited or, without `post`, that failed. */
  defineEntry(["feedUpdated"], {
    post: feedPostSchema.pick({ channelId: true, messageId: true, eventIndex: true, closedBy: true }).optional(),
  }),
] as const;

export type RaceEntry = Infer<(typeof CORE_ENTRY_SCHEMAS | typeof RACE_ENTRY_SCHEMAS)[number]>;
export type RaceEvent = CoreEvent | EventOfSchemas<typeof RACE_ENTRY_SCHEMAS>;

export const createRaceEvent = createEvent<RaceEvent>;

/** For an event that no user caused. */
export function createBotEvent(now: number, payload: Parameters<typeof createRaceEvent>[1]): RaceEvent {
  return createRaceEvent({ id: "", name: "", isModerator: false, now }, payload);
}
