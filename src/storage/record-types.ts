import { z } from "zod";
import { type BoardConfig, boardConfigSchema } from "../boards/board-config.js";
import { type DeepReadonly, type Infer, nonNegativeIntSchema, PACES, STYLES } from "../match/core/schemas.js";
import { boardHistorySchema } from "../match/core/state.js";
import { eventLogEntrySchema, matchSchema } from "../match/mode.js";
import { type LocalizableText, t } from "../text/localizable-text.js";
import type { RecordType } from "./database/record.js";
import { getMigrations } from "./migrations/index.js";

/** The format of every record. A change to any stored schema increments it, and adds a file to `migrations`. */
const VERSION = 3;

function defineRecordType<T>(
  prefix: string,
  schema: z.ZodType<T>,
  defaultValue: NoInfer<T>,
  unreadableMessage: LocalizableText,
): RecordType<DeepReadonly<T>> {
  const migrations = getMigrations(prefix);
  return { prefix, version: VERSION, schema, migrations, defaultValue, unreadableMessage };
}

/** A match's events: `pageCount` full pages, each under its own key, and then `tail`. */
const logSchema = z.object({
  matchId: nonNegativeIntSchema,
  pageCount: nonNegativeIntSchema,
  tail: z.array(eventLogEntrySchema),
});
export type EventLog = Infer<typeof logSchema>;

const channelType = defineRecordType(
  "channel",
  z.object({
    match: matchSchema.optional(),
    boardHistory: boardHistorySchema,
    log: logSchema.optional(),
    /** That of an earlier match whose mode has `retainsLog`. */
    retainedLog: logSchema.optional(),
    /** For detecting an interaction that is delivered again after a restart. */
    recentRequestIds: z.array(z.string()),
  }),
  { boardHistory: [], recentRequestIds: [] },
  t`This channel's saved game cannot be read. A moderator's \`/snl new\` keeps it aside and starts afresh.`,
);
export type ChannelRecord = typeof channelType.defaultValue;

function estimateBoardBytes({ layout }: BoardConfig): number {
  return 100 * layout.jumps.length + Object.values(layout.notes).reduce((sum, note) => sum + 50 + 2 * note.length, 0);
}

export const CHANNEL: RecordType<ChannelRecord> = {
  ...channelType,
  estimateBytes: ({ match, boardHistory }) =>
    boardHistory.reduce((sum, board) => sum + estimateBoardBytes(board), 4000) +
    (match ? 600 * match.seats.length + estimateBoardBytes(match.board) : 0),
};

export const LOG_PAGE = defineRecordType(
  "log",
  z.object({ entries: z.array(eventLogEntrySchema) }),
  { entries: [] },
  t`Part of this game's history cannot be read. Ask whoever runs the bot to restore it from a backup.`,
);

/** `revision` changes with every save, so that a confirmation applies only to the version that it was asked for. */
const savedBoardSchema = boardConfigSchema.extend({ name: z.string(), revision: nonNegativeIntSchema });
export type SavedBoard = Infer<typeof savedBoardSchema>;

const UNREADABLE_BOARDS_MESSAGE = t`This server's saved boards cannot be read. \`/snl new board:classic\` still works, and a moderator's \`/snl boards save\` keeps them aside and starts a new list.`;

/** Only a migration leaves `unmigratedBoards`, which have no keys of their own yet. */
export const SAVED_BOARD_DEFAULTS = defineRecordType(
  "boards",
  z.object({ defaultName: z.string().optional(), unmigratedBoards: z.array(savedBoardSchema).optional() }),
  {},
  UNREADABLE_BOARDS_MESSAGE,
);

export const SAVED_BOARD_INDEX = defineRecordType(
  "shelf",
  z.object({
    boards: z.array(z.object({ name: z.string(), size: nonNegativeIntSchema, jumpCount: nonNegativeIntSchema })),
  }),
  { boards: [] },
  UNREADABLE_BOARDS_MESSAGE,
);

export const SAVED_BOARD = defineRecordType(
  "board",
  z.object({ board: savedBoardSchema.optional() }),
  {},
  t`That saved board cannot be read. A moderator's \`/snl boards save\` under its name keeps it aside and replaces it.`,
);

const settingsType = defineRecordType(
  "settings",
  z.object({ style: z.enum(STYLES), pace: z.enum(PACES), moderatorRoleId: z.string(), language: z.string() }).partial(),
  {},
  t`This server's settings cannot be read. Changing any of them keeps the old ones aside and starts afresh.`,
);
export const SETTINGS = { ...settingsType, isCached: true };
export type GuildSettings = typeof SETTINGS.defaultValue;

const feedsType = defineRecordType(
  "feeds",
  z.object({ raceChannelIds: z.record(z.string(), z.string()) }),
  { raceChannelIds: {} },
  t`This server's list of games cannot be read. Ask whoever runs the bot to restore it from a backup.`,
);
/** By the id of each channel that has been a feed, the id of its race's channel. */
export const FEEDS = { ...feedsType, isCached: true };

const UNREADABLE_SCORES_MESSAGE = t`This server's leaderboard cannot be read. The next game that counts keeps it aside and starts a new one.`;
const scoresSchema = z.array(z.tuple([z.string(), z.string(), nonNegativeIntSchema, nonNegativeIntSchema]));

/** `leaders` has the best scores of every partition, in order of rank. Only a migration leaves `unpartitionedScores`. */
export const LEADERBOARD = defineRecordType(
  "scores",
  z.object({ leaders: scoresSchema, unpartitionedScores: scoresSchema.optional() }),
  { leaders: [] },
  UNREADABLE_SCORES_MESSAGE,
);

export const LEADERBOARD_PARTITION = defineRecordType(
  "part",
  z.object({ scores: scoresSchema }),
  { scores: [] },
  UNREADABLE_SCORES_MESSAGE,
);

/** A partition's histogram, in order of rank: triples of wins, games and the number of users who have exactly those. */
export const LEADERBOARD_RANKS = defineRecordType(
  "ranks",
  z.object({ counts: z.array(nonNegativeIntSchema) }),
  { counts: [] },
  UNREADABLE_SCORES_MESSAGE,
);

/** keyv cannot list keys by prefix, so each guild lists its channels that have a record. */
export const CHANNEL_INDEX = defineRecordType(
  "channels",
  z.object({ channels: z.array(z.string()) }),
  { channels: [] },
  t`This server's list of games cannot be read. Ask whoever runs the bot to restore it from a backup.`,
);
