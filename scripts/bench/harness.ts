import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { COMMANDS } from "../../commands/index.js";
import { buildCommandDefinition } from "../../src/adapters/discord/definition.js";
import { BotProcess, MAIN_PATH, NODE_FLAGS } from "../../test/fake-discord/bot.js";
import type { CommandNode } from "../../test/fake-discord/contract.js";
import { FakeDiscord, type Message } from "../../test/fake-discord/discord.js";
import {
  type Channel,
  createTextChannel,
  createUser,
  MANAGER,
  type OptionValue,
  type User,
} from "../../test/fake-discord/interactions.js";
import { ALL_TILE_NAMES } from "../../test/support/tiles.js";
import type { ResourceUsage } from "./probe.js";

const PROBE_URL = new URL("probe.js", import.meta.url).href;

export type BotType = "snl" | "plain" | "bare";

/** A bot process under measurement, with its own fake Discord server. */
export class Harness {
  readonly bot: BotProcess;

  private constructor(bot: BotProcess) {
    this.bot = bot;
  }

  static async start(botType: BotType = "snl", env: NodeJS.ProcessEnv = {}): Promise<Harness> {
    const discord = await FakeDiscord.start();
    discord.isBenchmarkMode = true;
    discord.command = buildCommandDefinition(COMMANDS) as CommandNode;
    const args =
      botType === "snl"
        ? [...NODE_FLAGS, MAIN_PATH, "start"]
        : [new URL(`${botType}-bot.js`, import.meta.url).pathname];
    for (const name of ALL_TILE_NAMES) discord.addEmoji(name);
    return new Harness(
      await new BotProcess(discord, { SNL_EMOJI_TILES: "on", ...env }, ["--import", PROBE_URL, ...args]).launch(),
    );
  }

  async getUsage(request: "report" | "watch" = "report"): Promise<ResourceUsage> {
    this.bot.child.send(request);
    return (await once(this.bot.child, "message"))[0] as ResourceUsage;
  }

  async measureCpuMs(operation: () => Promise<unknown>): Promise<number> {
    const before = await this.getUsage();
    await operation();
    return (await this.getUsage()).cpuMs - before.cpuMs;
  }

  async stop(): Promise<void> {
    await this.bot.dispose();
    await this.bot.discord.stop();
  }
}

/** Four users who take turns in one channel, and start a rematch when one wins. */
export class SimulatedMatch {
  readonly #bot: BotProcess;
  readonly #channel: Channel;
  readonly #users: User[];
  #nextUser: User;
  #dieValue = 0;
  #lastRoll: Promise<unknown> = Promise.resolve();

  constructor({ bot }: Harness, channelIndex: number, locale?: string) {
    this.#bot = bot;
    // Ten channels per guild.
    this.#channel = {
      ...createTextChannel(channelIndex, String(200000000000000000n + BigInt(Math.floor(channelIndex / 10)))),
      guild_locale: locale,
    };
    this.#users = [0, 1, 2, 3].map((seat) => createUser(4 * channelIndex + seat));
    this.#nextUser = this.#users[0]!;
  }

  /** With the option `pick`, each turn picks the lower die. */
  async open({ pick, ...options }: Record<string, OptionValue>): Promise<this> {
    const [host, ...otherUsers] = this.#users;
    const context = { user: host, channel: this.#channel };
    await this.#bot.sendCommand("new", options, context);
    if (pick) await this.#bot.sendCommand("rules", { pick }, context);
    for (const user of otherUsers) await this.#bot.sendCommand("join", {}, { ...context, user });
    return this;
  }

  /** Rolls are serialized: each waits for the reply to the previous one, as users would. */
  roll(): Promise<Message> {
    const reply = this.#lastRoll.then(() => this.#sendRoll());
    this.#lastRoll = reply;
    return reply;
  }

  async #sendRoll(): Promise<Message> {
    const values = this.#dieValue ? { n: this.#dieValue } : undefined;
    let reply = await this.#bot.sendCommand("roll", values, { user: this.#nextUser, channel: this.#channel });
    if (reply.isEphemeral) throw new Error(`Roll rejected: ${reply.text}`);
    const rematchLabel = Object.keys(reply.buttons).find((label) => reply.buttons[label]!.startsWith("rematch"));
    if (rematchLabel) reply = await this.#bot.pressButton(reply, rematchLabel, this.#nextUser);
    this.#dieValue = Number.parseInt(Object.keys(reply.buttons)[0] ?? "", 10);
    const nextMention = reply.text.slice(reply.text.lastIndexOf("<@") + 2);
    this.#nextUser = this.#users.find(({ id }) => nextMention.startsWith(id)) ?? this.#nextUser;
    return reply;
  }
}

/** A race whose participants each roll once an hour. */
export class SimulatedRace {
  readonly #bot: BotProcess;
  readonly #channel: Channel;
  readonly #users: User[];

  constructor({ bot }: Harness, channelIndex: number, seatCount: number) {
    this.#bot = bot;
    this.#channel = createTextChannel(channelIndex, String(200000000000000000n + BigInt(channelIndex)));
    this.#users = Array.from({ length: seatCount }, (_, seat) =>
      createUser(1000 * channelIndex + seat, `A name of thirty-two letters ${seat}`),
    );
  }

  async open(csv: string): Promise<this> {
    const context = { user: createUser(1, "host", MANAGER), channel: this.#channel };
    await this.#bot.sendCommand("race open", { every: 1, tasks: "off" }, context);
    const lobby = await this.#bot.sendCommand("import", { file: this.#bot.discord.upload(csv) }, context);
    for (const user of this.#users) await this.#bot.pressButton(lobby, "Join", user);
    await this.#bot.pressButton(lobby, "Start", context.user);
    return this;
  }

  async rollAll(): Promise<void> {
    this.#bot.discord.advance(3_600_000);
    for (const user of this.#users) {
      const { isEphemeral, text } = await this.#bot.sendCommand("roll", {}, { user, channel: this.#channel });
      if (isEphemeral && !/finished|over/.test(text)) throw new Error(`Roll rejected: ${text}`);
    }
  }
}

/** `time` is a `performance.now()` value. One that has passed sets no timer. */
export async function sleepUntil(time: number): Promise<void> {
  const delayMs = time - performance.now();
  if (delayMs > 0) await sleep(delayMs);
}

/** Rolls in `match` until `load` settles, and resolves to the longest reply time. `afterRoll` is not timed. */
export async function measureMaxLatencyMs(
  match: SimulatedMatch,
  load: Promise<unknown>,
  afterRoll?: () => Promise<void>,
): Promise<number> {
  let [isComplete, maxLatencyMs] = [false, 0];
  const completion = load.finally(() => (isComplete = true));
  for (; !isComplete; await sleep(5)) {
    maxLatencyMs = Math.max(maxLatencyMs, await measureElapsedMs(() => match.roll()));
    await afterRoll?.();
  }
  await completion;
  return maxLatencyMs;
}

/** Starts `operation` at a fixed rate without awaiting earlier calls, and times each from its scheduled start. */
export async function runAtFixedRate<T>(
  ratePerSecond: number,
  seconds: number,
  operation: (index: number) => Promise<T>,
): Promise<{ ms: number; result: T }[]> {
  const samples: Promise<{ ms: number; result: T }>[] = [];
  const start = performance.now();
  for (let index = 0; index < ratePerSecond * seconds; index++) {
    const scheduledAt = start + (1000 * index) / ratePerSecond;
    await sleepUntil(scheduledAt);
    samples.push(operation(index).then((result) => ({ ms: performance.now() - scheduledAt, result })));
  }
  return Promise.all(samples);
}

export async function openMatches(
  harness: Harness,
  firstIndex: number,
  count: number,
  options: Record<string, OptionValue>,
  locale?: string,
): Promise<SimulatedMatch[]> {
  const matches: SimulatedMatch[] = [];
  await runConcurrently(count, 16, async (index) => {
    matches[index] = await new SimulatedMatch(harness, firstIndex + index, locale).open(options);
  });
  return matches;
}

/** Calls `operation` with 0 to `count - 1`, in `concurrency` workers that each take every `concurrency`-th index. */
export async function runConcurrently(
  count: number,
  concurrency: number,
  operation: (index: number) => Promise<unknown>,
): Promise<void> {
  await Promise.all(
    Array.from({ length: concurrency }, async (_, workerIndex) => {
      for (let index = workerIndex; index < count; index += concurrency) await operation(index);
    }),
  );
}

/** Returns CPU ms per roll. `matches.length` must be a multiple of `concurrency`, so that no workers share a match. */
export async function measureCpuPerRoll(
  harness: Harness,
  matches: SimulatedMatch[],
  rollCount: number,
  concurrency: number,
): Promise<number> {
  return (
    (await harness.measureCpuMs(() =>
      runConcurrently(rollCount, concurrency, (index) => matches[index % matches.length]!.roll()),
    )) / rollCount
  );
}

export function getQuantile(values: readonly number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(fraction * values.length))]!;
}

export const getMedian = (values: readonly number[]): number => getQuantile(values, 0.5);

/**
 * Interleaves `measurements`, so that a change in the machine's speed affects all equally. Returns means: a median
 * would exclude the rounds that include a garbage collection or a checkpoint.
 */
export async function measureInterleaved<K extends string>(
  roundCount: number,
  measurements: Record<K, () => Promise<number>>,
): Promise<Record<K, number>> {
  const entries = Object.entries(measurements) as [K, () => Promise<number>][];
  const means = Object.fromEntries(entries.map(([name]) => [name, 0])) as Record<K, number>;
  // The first two rounds are warm-up.
  for (let round = -2; round < roundCount; round++) {
    for (const [name, measure] of entries) {
      const value = await measure();
      if (round >= 0) means[name] += value / roundCount;
    }
  }
  return means;
}

export async function measureElapsedMs(operation: () => unknown): Promise<number> {
  const start = performance.now();
  await operation();
  return performance.now() - start;
}

export function printResult(label: string, value: string): void {
  console.log(`  ${label.padEnd(58)} ${value}`);
}

/** Whether a reply in the picture style fell back to an emoji board. */
export function hasEmojiBoard({ text }: Message): boolean {
  return /▫|<:\w+:/.test(text);
}
