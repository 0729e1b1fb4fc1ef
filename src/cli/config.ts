import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parse } from "dotenv";
import { z } from "zod";
import { decodeText } from "../common/decode.js";
import { Refusal } from "../engine/refusal.js";
import type { ShardRange } from "../storage/database/database.js";
import { parseStoreUrl, type StoreAddress } from "../storage/database/store-url.js";

const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"] as const;
const MAX_SHARD_COUNT = 65_535;
const SHARDS_FORMAT_ERROR = "must look like 0-3/8, for shards 0 to 3 of 8, or like 5/8";

export const TOKEN_INSTRUCTIONS = `To get a token:
  1. Open https://discord.com/developers/applications and pick your application, or choose New Application.
  2. Under Bot, choose Reset Token and copy it.
  3. Put the line DISCORD_TOKEN=your-token in the file ${resolve(".env")}
To play right now without one: snl play (in a clone, npm run play)`;

const environmentSchema = z.object({
  DISCORD_TOKEN: z
    .string()
    .transform((token) => token.replace(/^Bot\s+/i, ""))
    .optional(),
  DISCORD_GUILD_ID: z
    .string()
    .regex(/^\d{17,20}$/, "must be a server's id, of 17 to 20 digits")
    .optional(),
  DISCORD_API_URL: z
    .url({ protocol: /^https?$/, error: "must be an http or https URL, such as http://localhost:8080/api" })
    .transform((url) => url.replace(/\/+$/, ""))
    .optional(),
  SNL_STORE: z.string().default("sqlite://data/snl.sqlite"),
  SNL_SHARDS: z
    .string()
    .transform((text): ShardRange => {
      const [, first, last = first, count] = /^(\d+)(?:-(\d+))?\/(\d+)$/.exec(text.replaceAll(" ", "")) ?? [];
      return { first: Number(first), last: Number(last), count: Number(count) };
    })
    .refine(({ first, last, count }) => first <= last && last < count && count <= MAX_SHARD_COUNT, SHARDS_FORMAT_ERROR)
    .optional(),
  SNL_EMOJI_TILES: z.stringbool("must be on or off").default(true),
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(", ")}`))
    .default("info"),
});

export interface BotConfig {
  token: string;
  guildId?: string;
  apiUrl?: string;
  store: StoreAddress;
  shards?: ShardRange;
  usesEmojiTiles: boolean;
  logLevel: (typeof LOG_LEVELS)[number];
}

/** `docker run --env-file` preserves the quotes that dotenv and systemd strip. */
function unquoteValue(value: string | undefined): string | undefined {
  return value
    ?.trim()
    .replace(/^(["'`])(.*)\1$/s, "$2")
    .trim();
}

/** Reads each variable from the environment, or else `.env` in the working directory. A blank value is unset. */
function readEnvironment(): z.infer<typeof environmentSchema> {
  const fileValues = existsSync(".env") ? parse(decodeText(readFileSync(".env"))) : {};
  const entries = Object.keys(environmentSchema.shape).map((name) => [
    name,
    unquoteValue(process.env[name]) || fileValues[name]?.trim() || undefined,
  ]);
  const { data, error } = environmentSchema.safeParse(Object.fromEntries(entries));
  if (error) throw new Refusal(error.issues.map(({ path, message }) => `${path.join()} ${message}.`).join("\n"));
  return data;
}

export function readStoreAddress(): StoreAddress {
  return parseStoreUrl(readEnvironment().SNL_STORE, "SNL_STORE");
}

export function readConfig(): BotConfig {
  const data = readEnvironment();
  const store = parseStoreUrl(data.SNL_STORE, "SNL_STORE");
  if (!data.DISCORD_TOKEN) throw new Refusal(`DISCORD_TOKEN is not set.\n${TOKEN_INSTRUCTIONS}`);
  if (!/^[!-~]+$/.test(data.DISCORD_TOKEN)) {
    throw new Refusal(`DISCORD_TOKEN has a space or a stray character in it.\n${TOKEN_INSTRUCTIONS}`);
  }
  return {
    token: data.DISCORD_TOKEN,
    guildId: data.DISCORD_GUILD_ID,
    apiUrl: data.DISCORD_API_URL,
    store,
    shards: data.SNL_SHARDS,
    usesEmojiTiles: data.SNL_EMOJI_TILES,
    logLevel: data.LOG_LEVEL,
  };
}
