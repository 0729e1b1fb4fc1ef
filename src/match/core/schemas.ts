import { z } from "zod";
import { boardConfigSchema } from "../../boards/board-config.js";

/** Stored values are immutable: the reducers return copies. */
export type DeepReadonly<T> = { readonly [K in keyof T]: DeepReadonly<T[K]> };
export type Infer<S extends z.ZodType> = DeepReadonly<z.infer<S>>;

export const MAX_NAME_LENGTH = 32;
export const STYLES = ["emoji", "ascii", "picture"] as const;
export const DICE = ["bot", "typed"] as const;
export const PACES = ["live", "slow"] as const;
export type Style = (typeof STYLES)[number];

export const nonNegativeIntSchema = z.int().min(0);
export const seatIdSchema = z.int().min(1);
export const flagSchema = z.boolean().optional();

export const userSchema = z.object({ id: z.string(), name: z.string() });
export type User = Infer<typeof userSchema>;

/** The user who makes a request, and its time. Nothing under `src/match` reads a clock. */
export interface Actor extends User {
  isModerator: boolean;
  locale?: string;
  /** In a DM between users, where nobody is a moderator. */
  isPrivateChannel?: boolean;
  /** The ids of the user's roles in this guild. */
  roles?: readonly string[];
  now: number;
}

export const holderSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["open", "computer", "erased"]) }),
  userSchema.extend({ kind: z.literal("user") }),
  /** `id` and `name` are those of a role. */
  userSchema.extend({ kind: z.literal("team") }),
]);
export type SeatHolder = Infer<typeof holderSchema>;

export const seatSchema = z.object({
  id: seatIdSchema,
  holder: holderSchema,
  position: nonNegativeIntSchema,
  /** Its holder has left or was removed. It keeps its square. */
  isInactive: z.boolean(),
});
export type Seat = Infer<typeof seatSchema>;

export const boardSchema = boardConfigSchema.extend({
  /** `implicitDefault` is the classic board, until a new jump replaces it with a blank one. */
  origin: z.enum(["implicitDefault", "named", "generated", "custom"]),
  name: z.string().optional(),
  /** The board or its rules were edited for this match. */
  isEdited: flagSchema,
  /** A moderator made it by hand and has not saved it. */
  isProtected: flagSchema,
  /** It has just replaced a custom board, to which `board:last` refers until this one is edited or played. */
  isProvisional: flagSchema,
});
export type MatchBoard = Infer<typeof boardSchema>;

/** `locale` is that of the user who opened the match. */
export const baseOptionsSchema = z.object({ style: z.enum(STYLES), locale: z.string().optional() });

export const rollSchema = z.object({
  player: seatIdSchema,
  value: nonNegativeIntSchema,
  from: nonNegativeIntSchema,
  landed: nonNegativeIntSchema,
  to: nonNegativeIntSchema,
  again: z.boolean(),
  bumped: z.array(seatIdSchema),
  /** The bot threw at the player's request, the player typed it, another user rolled for them, or the seat is automatic. */
  source: z.enum(["bot", "typed", "absent", "automatic"]),
  /** Under `pick`: the die that was not picked, unless the value was typed. */
  otherValue: nonNegativeIntSchema.optional(),
  /** For a graded choice: the expected turns that it cost, compared with the better die. */
  lostTurns: z.number().min(0).optional(),
});
export type Roll = Infer<typeof rollSchema>;

/** Returns a uniformly random integer from 1 to `sides`. */
export type Die = (sides: number) => number;

export function toUser({ id, name }: User): User {
  return { id, name };
}

export function createUserHolder({ id, name }: User): SeatHolder {
  return { kind: "user", id, name };
}

export function getSeatUser({ holder }: Pick<Seat, "holder">): User | undefined {
  return holder.kind === "user" ? holder : undefined;
}
