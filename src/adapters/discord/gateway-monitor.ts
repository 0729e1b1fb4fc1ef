import { setTimeout as sleep } from "node:timers/promises";
import { type Client, Events, type ResponseLike, SimpleIdentifyThrottler, type WebSocketOptions } from "discord.js";
import { HOUR_MS, MINUTE_MS } from "../../common/time.js";
import type { Logger } from "../../interactions/dispatcher.js";
import type { DiscordClock } from "./clock.js";

const LOGIN_WARNING_MS = 5000;

/** Discord resets a token after 1,000 logins in a day. At `maxDelayMs`, a shard logs in 96 times a day. */
const LOGIN_BACKOFF = { initialDelayMs: 5000, maxDelayMs: 15 * MINUTE_MS, resetAfterMs: HOUR_MS };

/** Creates one shard's backoff function: no delay at first, then doubling until `resetAfterMs` pass with no login. */
export function createLoginBackoff(): (now: number) => number {
  let lastLogin = { timestamp: Number.NEGATIVE_INFINITY, intervalMs: 0 };
  return (now) => {
    const elapsedMs = now - lastLogin.timestamp;
    const intervalMs = elapsedMs > LOGIN_BACKOFF.resetAfterMs ? 0 : lastLogin.intervalMs;
    const delayMs = Math.max(0, intervalMs - elapsedMs);
    const nextIntervalMs = Math.min(LOGIN_BACKOFF.maxDelayMs, 2 * intervalMs || LOGIN_BACKOFF.initialDelayMs);
    lastLogin = { timestamp: now + delayMs, intervalMs: nextIntervalMs };
    return delayMs;
  };
}

export function createIdentifyThrottler(log: Logger): WebSocketOptions["buildIdentifyThrottler"] {
  return async (manager) => {
    const { session_start_limit: limit } = await manager.fetchGatewayInformation();
    const throttler = new SimpleIdentifyThrottler(limit.max_concurrency);
    const backoffByShard = new Map<number, (now: number) => number>();
    /** Retained if the connection closes during the delay, so that only completed logins increase the backoff. */
    const loginTimeByShard = new Map<number, number>();
    return {
      async waitForIdentify(shard, signal) {
        const now = performance.now();
        const getDelayMs = backoffByShard.getOrInsertComputed(shard, createLoginBackoff);
        const loginTime = loginTimeByShard.getOrInsertComputed(shard, () => now + getDelayMs(now));
        const waitMs = Math.ceil(loginTime - now);
        if (waitMs > 0) {
          log.warn({ shard, waitMs }, "Gateway session ended again; backing off before the next login");
          await sleep(waitMs, undefined, { signal });
        }
        await throttler.waitForIdentify(shard, signal);
        loginTimeByShard.delete(shard);
      },
    };
  };
}

/** Logs the connection failures that discord.js retries silently. */
export class GatewayMonitor {
  readonly #client: Client;
  readonly #log: Logger;
  readonly #clock: DiscordClock;
  /** The number of failed connection attempts, by the id of each disconnected shard. */
  readonly #failedAttempts = new Map<number, number>();

  constructor(client: Client, log: Logger, clock: DiscordClock) {
    [this.#client, this.#log, this.#clock] = [client, log, clock];
    client.on(Events.Error, (err) => log.error({ err }, "Discord client error"));
    client.on(Events.ShardError, ({ message }, shard) => log.warn({ shard }, `Gateway error: ${message}`));
    client.on(Events.ShardReconnecting, (shard) => {
      const attemptCount = (this.#failedAttempts.get(shard) ?? 0) + 1;
      this.#failedAttempts.set(shard, attemptCount);
      // discord.js retries twice a second, so log only when `attemptCount` is a power of two.
      if (Number.isInteger(Math.log2(attemptCount)))
        log.warn({ shard, tries: attemptCount }, "No connection to Discord's gateway; retrying");
    });
    const onConnected = (shard: number): void => {
      if (this.#failedAttempts.delete(shard)) log.info({ shard }, "Connected to Discord's gateway");
    };
    client.on(Events.ShardResume, onConnected).on(Events.ShardReady, onConnected);
  }

  /** Until a shard has resumed, its events are replays of those that it missed while disconnected. */
  isCatchingUp(shard: number): boolean {
    return this.#failedAttempts.has(shard);
  }

  async monitorLogin(login: Promise<unknown>): Promise<void> {
    const onResponse = (_: unknown, { status, headers }: ResponseLike): void => {
      const seconds = Number(headers.get("retry-after"));
      if (status === 429) this.#log.warn({ seconds }, "HTTP 429: Discord asked the bot to wait before logging in");
      this.#clock.recordDateHeader(headers.get("date"));
    };
    // Listen only during login: while there is a listener, every response is cloned.
    this.#client.rest.on("response", onResponse);
    const loggedIn = login.then(() => true).finally(() => this.#client.rest.off("response", onResponse));
    for (let ms = LOGIN_WARNING_MS; !(await Promise.race([loggedIn, sleep(ms, false, { ref: false })])); ms *= 2) {
      this.#log.warn({}, "Gateway login is still pending");
    }
  }

  /** Prevents a deliberate disconnect from being logged as a failure. */
  stop(): void {
    this.#client.removeAllListeners(Events.ShardReconnecting);
  }
}
