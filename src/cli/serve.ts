import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { GatewayCloseCodes } from "discord.js";
import type { Logger } from "pino";
import { COMMANDS } from "../../commands/index.js";
import { Bot } from "../adapters/discord/bot.js";
import { buildInviteUrl, registerCommand } from "../adapters/discord/register.js";
import { HOUR_MS } from "../common/time.js";
import { Refusal } from "../engine/refusal.js";
import { Dispatcher } from "../interactions/dispatcher.js";
import type { Database } from "../storage/database/database.js";
import { openForWriting } from "../storage/database/open.js";
import { Store } from "../storage/database/store.js";
import { deleteExpiredRecords } from "../storage/repositories/expiry.js";
import type { BotConfig } from "./config.js";
import { createInvalidTokenError, isInvalidTokenError, throwStartupError } from "./discord-errors.js";
import { createLogger } from "./logger.js";

/** Less than Docker's 10 s grace period between SIGTERM and SIGKILL. */
const SHUTDOWN_TIMEOUT_MS = 8000;

export async function serveUntilStopped(config: BotConfig): Promise<void> {
  const log = createLogger(config);
  const { kind, location } = config.store;
  const isNewStore = kind === "sqlite" && !existsSync(location);
  const database = await openForWriting(config.store, config.shards);
  if (isNewStore) console.log("Created a new, empty store.");
  const store = new Store(database);
  const dispatcher = new Dispatcher(COMMANDS, store, log);
  const bot = new Bot({ ...config, dispatcher, log });
  void runExpiryCleanup(bot, database, store, log);

  // discord.js throws from its socket handlers on a malformed event. Continuing is safe: all match state is stored.
  process.on("uncaughtException", (err) => log.error({ err }, "Uncaught exception"));
  // `on`, not `once`: npm forwards Ctrl-C, so a second signal follows the first.
  const signalReceived = new Promise((resolve) => process.on("SIGTERM", resolve).on("SIGINT", resolve));
  try {
    await Promise.race([
      runBot(bot, config, log),
      signalReceived,
      waitForParentExit(),
      ...(database.lease ? [database.lease.lost] : []),
    ]);
  } finally {
    const shutDown = async (): Promise<void> => {
      await bot.stop();
      await dispatcher.waitUntilIdle();
      await store.waitUntilIdle();
      await database.close();
      log.info({}, "Stopped, and closed the store");
    };
    await Promise.race([shutDown(), sleep(SHUTDOWN_TIMEOUT_MS)]);
  }
}

/** Runs as soon as `clock` has Discord's time, since the process may be short-lived, and then every hour. */
async function runExpiryCleanup({ clock }: Bot, database: Database, store: Store, log: Logger): Promise<never> {
  while (clock.now === undefined) await sleep(500, undefined, { ref: false });
  for (; ; await sleep(HOUR_MS, undefined, { ref: false })) {
    await deleteExpiredRecords(database, store, clock.now, (key) => log.info({ key }, "Expired record deleted")).catch(
      (err: unknown) => log.warn({ err }, "Expiry cleanup failed"),
    );
  }
}

/** `npm start` forwards a signal to its shell, which on Debian and Ubuntu exits without forwarding it here. */
function waitForParentExit(): Promise<void> {
  const parentPid = process.ppid;
  return new Promise((resolve) => {
    if (process.env.npm_lifecycle_event === "start")
      setInterval(() => process.ppid !== parentPid && resolve(), 250).unref();
  });
}

/** Never resolves. Rejects when login fails, or when Discord rejects the token or disconnects permanently. */
async function runBot(bot: Bot, config: BotConfig, log: Logger): Promise<never> {
  await bot.login(config.token).catch(throwStartupError);
  const { user, application } = bot.client;
  console.log(`Logged in as ${user?.username}. Games are stored in ${config.store.location}`);
  console.log(`Invite the bot: ${buildInviteUrl(application!.id)}`);

  bot.tiles?.start(application!.id);
  const registration = registerWithRetry(bot, config, log);
  const closeCode = await Promise.race([bot.fatalDisconnect, registration.then(() => bot.fatalDisconnect)]);
  if (closeCode === GatewayCloseCodes.AuthenticationFailed) throw createInvalidTokenError();
  throw new Refusal(
    `Discord closed the connection for good (${GatewayCloseCodes[closeCode]}). Check SNL_SHARDS, and start again.`,
  );
}

/** Retries with exponential backoff, since matches can still be played while registration fails. */
async function registerWithRetry(bot: Bot, { guildId }: BotConfig, log: Logger): Promise<void> {
  const { client } = bot;
  for (let waitMs = 1000; ; waitMs = Math.min(2 * waitMs, 600_000)) {
    try {
      bot.commandId = await registerCommand(client.rest, COMMANDS, {
        applicationId: client.application!.id,
        guildId,
        writeLine: console.log,
      });
      return;
    } catch (err) {
      if (isInvalidTokenError(err)) throw createInvalidTokenError();
      log.warn({ err, waitMs }, "Could not register /snl; retrying");
      await sleep(waitMs);
    }
  }
}
