import { z } from "zod";
import { flagSchema, type Infer, nonNegativeIntSchema, seatIdSchema, type User, userSchema } from "../core/schemas.js";
import { type BaseMatch, baseMatchSchema, hasValidSeats } from "../core/state.js";

export const TASK_MODES = ["off", "trust", "review"] as const;

/** Until Start, a setting that is undefined follows the board. */
export const raceSettingsSchema = z.object({
  /** A seat may roll once in each period of this length; 0 for no limit. */
  cooldownHours: nonNegativeIntSchema.optional(),
  taskMode: z.enum(TASK_MODES).optional(),
  /** From Start to the deadline; 0 for no deadline. */
  durationDays: nonNegativeIntSchema.optional(),
  /** For each seat, over the whole race. */
  rerollLimit: nonNegativeIntSchema.optional(),
  skipLimit: nonNegativeIntSchema.optional(),
});
export type RaceSettings = Infer<typeof raceSettingsSchema>;

/** A position in the race's log, from 0. */
const eventIndexSchema = nonNegativeIntSchema;

/** `messageId` is undefined until the message has been posted. */
const messageLocationSchema = z.object({ channelId: z.string(), messageId: z.string().optional() });
export type MessageLocation = Infer<typeof messageLocationSchema>;

const claimSchema = messageLocationSchema.extend({
  eventIndex: eventIndexSchema,
  queuedAt: nonNegativeIntSchema,
  /** Its position in the queue, and that of the finish that it earns. */
  sortKey: z.number(),
  actor: userSchema,
  /** The latest of the messages that this one adds to. */
  earlierMessages: z.array(messageLocationSchema).optional(),
});
export type Claim = Infer<typeof claimSchema>;

const seatProgressSchema = z.object({
  /** That of the seat's latest roll, move or verdict, which undo reverts. */
  lastEventIndex: eventIndexSchema.optional(),
  /** Only a team's has an `actor`. */
  lastRoll: z
    .object({
      eventIndex: eventIndexSchema,
      timestamp: nonNegativeIntSchema,
      from: nonNegativeIntSchema.optional(),
      actor: userSchema.optional(),
    })
    .optional(),
  /** The seat has used the roll of the period that contains this time. */
  cooldownStartedAt: nonNegativeIntSchema.optional(),
  hasExtraRoll: flagSchema,
  rerollCount: nonNegativeIntSchema.optional(),
  skipCount: nonNegativeIntSchema.optional(),
  /** When the seat last gained or cleared a task, or had a claim rejected. */
  statusChangedAt: nonNegativeIntSchema.optional(),
  /** The latest verdict on its present task. */
  rejection: z.object({ actor: userSchema, text: z.string().optional() }).optional(),
  /** That of the event that brought the seat to the task that it has yet to complete. */
  pendingTaskEventIndex: eventIndexSchema.optional(),
  claim: claimSchema.optional(),
  /** Finishers are ranked by `sortKey`, and equal keys share a rank. */
  finish: z.object({ sortKey: z.number(), timestamp: nonNegativeIntSchema }).optional(),
});
export type SeatProgress = Infer<typeof seatProgressSchema>;

/** A seat's state before an event, which is all that undoing the event needs. */
export const seatSnapshotSchema = z.object({ position: nonNegativeIntSchema, progress: seatProgressSchema });
export type SeatSnapshot = Infer<typeof seatSnapshotSchema>;

/** A message that the feed has or should have, about the claim or finish that is event `eventIndex`. */
export const feedPostSchema = messageLocationSchema.extend({
  seatId: seatIdSchema,
  eventIndex: eventIndexSchema,
  isFinish: flagSchema,
  /** The claim's own message is still being posted, so its proofs have no URLs yet. */
  postingSince: nonNegativeIntSchema.optional(),
  originMessageId: z.string().optional(),
  /** The event since which it has had no buttons, and the value of that which its message shows. */
  closedBy: eventIndexSchema.optional(),
  shownClosedBy: eventIndexSchema.optional(),
});
export type FeedPost = Infer<typeof feedPostSchema>;

const raceStateSchema = z.object({
  settings: raceSettingsSchema,
  startedAt: nonNegativeIntSchema.optional(),
  isPaused: flagSchema,
  /** `failureCount` is that of consecutive failures. */
  feed: z.object({ channelId: z.string(), failureCount: nonNegativeIntSchema }).optional(),
  feedPosts: z.array(feedPostSchema).optional(),
  /** The length of the log, and so the index of the next event. */
  eventCount: nonNegativeIntSchema,
  /** Parallel to `seats`. */
  seatProgress: z.array(seatProgressSchema),
  /** The hash of each erased user's id, with their `cooldownStartedAt`, so that rejoining gains no roll. */
  erasedUserCooldowns: z.array(z.tuple([nonNegativeIntSchema, nonNegativeIntSchema])),
});
export type RaceState = Infer<typeof raceStateSchema>;

export const raceMatchSchema = baseMatchSchema
  .extend({ mode: z.literal("race"), state: raceStateSchema })
  .refine((match) => hasValidSeats(match) && match.state.seatProgress.length === match.seats.length);
export type RaceMatch = Infer<typeof raceMatchSchema>;

export function isRace(match: BaseMatch | undefined): match is RaceMatch {
  return match?.mode === "race";
}

export function redactProgress(progress: SeatProgress, redact: (user: User) => User): SeatProgress {
  const { lastRoll, claim, rejection } = progress;
  const reviewer = rejection && redact(rejection.actor);
  return {
    ...progress,
    lastRoll: lastRoll?.actor ? { ...lastRoll, actor: redact(lastRoll.actor) } : lastRoll,
    rejection: reviewer && { actor: reviewer, text: reviewer.id ? rejection.text : undefined },
    claim: claim && { ...claim, actor: redact(claim.actor) },
  };
}
