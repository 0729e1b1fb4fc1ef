// An in-process harness: the real commands, engine and keyv, with a scripted die and a fake clock.
import { expect } from "vitest";
import { COMMANDS } from "../../commands/index.js";
import { encodeReply } from "../../src/adapters/discord/encode.js";
import { serializeLayoutForHash } from "../../src/boards/board-config.js";
import { Dispatcher } from "../../src/interactions/dispatcher.js";
import { MissingPermissionsError } from "../../src/interactions/messenger.js";
import { createKeyv } from "../../src/storage/database/database.js";
import { RecordCache } from "../../src/storage/database/record-cache.js";
import { Store } from "../../src/storage/database/store.js";
import { getResultLines } from "../fake-discord/bot.js";
import { callback } from "../fake-discord/contract.js";
import { createUser } from "../fake-discord/interactions.js";
import { createSeededRandom, pickInteger } from "./boards.js";
import { PSEUDO_LANGUAGE, stripPseudoMarks } from "./pseudo-locale.js";

export const [SECOND_MS, MINUTE_MS, HOUR_MS, DAY_MS] = [1000, 60_000, 3_600_000, 86_400_000];

export const createMember = (number, name = `user${number}`) => ({
  id: createUser(number).id,
  name,
  isModerator: false,
  isManager: false,
});
export const [ASHA, BEN, CLEO, DEV] = ["Asha", "Ben", "Cleo", "Dev"].map((name, index) =>
  createMember(index + 1, name),
);
export const MOD = { ...createMember(98, "Mod"), isModerator: true };
export const OWNER = { ...createMember(99, "Owner"), isModerator: true, isManager: true };

const segmenter = new Intl.Segmenter();
const EMOJI = /\p{Emoji_Presentation}|\ufe0f/gu;
const countEmoji = (text) => [...segmenter.segment(text)].filter(({ segment }) => segment.match(EMOJI)).length;

/** The state that the test channels of one bot share: the store, the dispatcher, the clock and the die. */
export class TestEnvironment {
  now = Date.UTC(2030, 0, 1);
  /** The next die values. When this is empty, values come from a seeded random generator. */
  scriptedRolls = [];
  logEntries = [];
  requestCount = 0;
  /** Every request so far, with its reply. */
  transcript = [];
  /** The messages that were posted besides replies, as they now are. */
  posts = [];
  hiddenChannelIds = new Set();

  constructor(database = { keyv: createKeyv() }, getLanguage) {
    this.getLanguage = getLanguage;
    this.database = database;
    this.keyv = database.keyv;
    this.random = createSeededRandom(1);
    this.restart();
  }

  /** Recreates the dispatcher. Without `hasCache`, every request reads and validates its records from the database. */
  restart({ hasCache = false } = {}) {
    const recordLogEntry = (details, message) => this.logEntries.push({ ...details, message });
    const rollDie = (sides) => this.scriptedRolls.shift() ?? pickInteger(this.random, 1, sides);
    this.dispatcher = new Dispatcher(
      COMMANDS,
      new Store(this.database, new RecordCache(hasCache ? undefined : 1)),
      { info: recordLogEntry, warn: recordLogEntry, error: recordLogEntry },
      rollDie,
      this.getLanguage,
    );
  }

  createMessenger(requestChannelId) {
    const post = async (channelId, message) => {
      callback.parse(JSON.parse(JSON.stringify(encodeReply(message).body)));
      return String(this.posts.push({ ...message, channelId, postedAt: this.now }));
    };
    const checkAccess = (channelId) => {
      if (this.hiddenChannelIds.has(channelId)) throw new MissingPermissionsError(["View Channel"]);
    };
    return {
      followUp: (message) => post(requestChannelId, { ...message, isFollowUp: true }),
      async post(channelId, message) {
        checkAccess(channelId);
        return post(channelId, message);
      },
      edit: async (channelId, messageId, { text, buttons }) => {
        checkAccess(channelId);
        return Boolean(this.posts[messageId - 1] && Object.assign(this.posts[messageId - 1], { text, buttons }));
      },
    };
  }

  /** Replays `transcript` with the record cache enabled, and expects the same results. Requires unscripted rolls. */
  async expectSameWithCache() {
    const cachedEnvironment = new TestEnvironment(undefined, this.getLanguage);
    cachedEnvironment.restart({ hasCache: true });
    const pickVisibleFields = ({ text, mode, buttons, mentionedUserIds, fields }) => ({
      text,
      mode,
      buttons,
      mentionedUserIds,
      fields,
    });
    for (const { request, input, rawReply } of this.transcript) {
      const messenger = cachedEnvironment.createMessenger(request.channelId);
      const reply = await cachedEnvironment.dispatcher.handleInteraction({ ...request, messenger }, input);
      await reply.afterDelivery?.({});
      expect(pickVisibleFields(reply)).toEqual(pickVisibleFields(rawReply));
    }
    expect(await cachedEnvironment.keyv.get("channel:1")).toStrictEqual(await this.keyv.get("channel:1"));
  }

  /** Returns every stored key and value as text, sorted by key. */
  async dumpStore() {
    const rows = [];
    for await (const [key, text] of this.keyv.store.iterator()) rows.push(`${key} ${text}`);
    return rows.toSorted((a, b) => a.localeCompare(b)).join("\n");
  }
}

export class TestChannel {
  constructor(environment = new TestEnvironment(), channelId = "1", guildId = "server") {
    Object.assign(this, { environment, channelId, guildId });
  }

  createSibling(channelId, guildId = this.guildId) {
    return new TestChannel(this.environment, channelId, guildId);
  }

  createThread(channelId) {
    return Object.assign(this.createSibling(channelId), { parentId: this.channelId });
  }

  advanceClock(ms) {
    this.environment.now += ms;
  }

  createRequest(user, id = `request${++this.environment.requestCount}`) {
    const { channelId, guildId, parentId, guildLocale, tileSet } = this;
    return {
      id,
      channelId,
      guildId,
      parentId,
      guildLocale,
      tileSet,
      messenger: this.environment.createMessenger(channelId),
      actor: { ...user, now: this.environment.now },
    };
  }

  /** Dispatches `input` as `user`, and checks the reply against Discord's limits and the project's own. */
  async sendRequest(user, input, { id, source } = {}) {
    const request = this.createRequest(user, id);
    const rawReply = await this.environment.dispatcher.handleInteraction(request, input);
    this.environment.transcript.push({ request, input, rawReply });
    const postCount = this.environment.posts.length;
    if (!this.holdsDelivery) await rawReply.afterDelivery?.({});
    const reply = this.#checkReply(rawReply, input, source);
    // The reply to a verdict is an edit. Its announcement is returned, with that edit as `edit`.
    const announcement = /^(approve|reject)\|/.test(input.customId) && this.environment.posts[postCount];
    return announcement ? { ...this.#checkReply(announcement, input), edit: reply } : reply;
  }

  #checkReply(rawReply, input, source) {
    const reply = this.environment.getLanguage ? stripPseudoMarks(rawReply) : rawReply;
    callback.parse(JSON.parse(JSON.stringify(encodeReply(reply).body)));
    if (reply.mode === "modal") return { ...reply, value: reply.fields[0].value, source: input.source };

    // Segmentation is slow, so it is skipped when the emoji code point count, an upper bound, is within the limit.
    if (!reply.tiled && reply.text.match(EMOJI)?.length > 150)
      expect(countEmoji(reply.text.replace(/\\`|`[^`\n]+`/g, ""))).toBeLessThanOrEqual(150);
    const results = getResultLines(reply);
    expect(results.length).toBeLessThanOrEqual(10);
    expect(reply.text.split("```")[1] ?? "").not.toMatch(/[^\n]{33}/);
    // A reply must include every button that its text tells the user to press. A feed has no player's buttons.
    const referencedLabels =
      reply.text.match(/(?<=[Pp]ress(?:es)? (?:\*\*)?)(?:Roll|Join|Start|Done|Rematch|Picture|Recap|Setup)\b/g) ?? [];
    expect(reply.buttons?.map(({ label }) => label) ?? [], reply.text).toEqual(
      expect.arrayContaining(this.isFeed ? [] : referencedLabels),
    );
    const editedMessage = reply.mode === "update" ? source : undefined;
    return {
      ...reply,
      prompt: source?.isEphemeral ? reply.prompt : undefined,
      results,
      ping: reply.mentionedUserIds?.[0],
      labels: reply.buttons?.map(({ label }) => label) ?? [],
      isEphemeral: editedMessage?.isEphemeral ?? reply.mode === "ephemeral",
      postedAt: editedMessage?.postedAt ?? this.environment.now,
    };
  }

  sendCommand(user, name, options = {}, id) {
    return this.sendRequest(user, { kind: "command", name, options }, { id });
  }

  pressButton(user, message, label) {
    const { customId } = message.buttons.find((button) => button.label === label);
    const source = {
      ageMs: this.environment.now - message.postedAt,
      isEphemeral: message.isEphemeral,
      isComponentsV2: Boolean(message.tiled),
    };
    return this.sendRequest(user, { kind: "button", customId, source }, { source: message });
  }

  /** Submits a modal. `values` is keyed by option name; a string is shorthand for the `text` option. */
  submitModal(user, { customId, source }, values = {}) {
    return this.sendRequest(user, {
      kind: "modal",
      customId,
      source,
      options: typeof values === "string" ? { text: values } : values,
    });
  }

  /** Sends a command, and presses Confirm if the reply has that button; otherwise expects the command to succeed. */
  async runCommand(user, name, options) {
    const reply = await this.sendCommand(user, name, options);
    if (reply.labels.includes("Confirm")) return this.pressButton(user, reply, "Confirm");
    if (!/^(boards|settings)/.test(name)) expect(reply.isEphemeral, reply.text).toBe(false);
    return reply;
  }

  /** Sends one roll command, with `values` as the next die values. */
  rollDice(user, ...values) {
    this.environment.scriptedRolls.push(...values);
    return this.sendCommand(user, "roll");
  }

  /** Triggers the reminder in a live match, then advances the clock until the current seat can be rolled for. */
  async waitForTurnTimeout(user) {
    this.advanceClock(90 * SECOND_MS);
    expect((await this.sendCommand(user, "roll")).text).toContain("is waiting for your roll");
    this.advanceClock(30 * SECOND_MS);
  }

  /** Expects `sendRequest` to get an ephemeral reply that matches `pattern`, and to leave the store unchanged. */
  async expectUserError(sendRequest, pattern) {
    const before = await this.environment.dumpStore();
    const reply = await sendRequest();
    expect(reply.text).toMatch(pattern);
    expect(reply.isEphemeral).toBe(true);
    expect(await this.environment.dumpStore()).toBe(before);
    return reply;
  }

  async readMatch() {
    return (await this.environment.keyv.get(`channel:${this.channelId}`))?.match;
  }

  /** Returns the board's jumps as `[from, to]`, or as `[from, to, note]` where there is a note. */
  async readLayout() {
    return serializeLayoutForHash((await this.readMatch()).board.layout);
  }

  async readPositions() {
    return (await this.readMatch()).seats.map(({ position }) => position);
  }
}

/** Creates a channel that also fails the test if a reply contains untranslatable text. */
export function createPseudoLocaleChannel() {
  return new TestChannel(new TestEnvironment(undefined, () => PSEUDO_LANGUAGE));
}

/** Opens a match, by default on the empty board, with `host` and then `guests` seated in order. */
export async function openMatch([host, ...guests], options = {}, channel = new TestChannel()) {
  await channel.runCommand(host, "new", { board: "empty", ...options });
  for (const guest of guests) await channel.runCommand(guest, "join");
  return channel;
}

/** Opens a match and plays one round of bot rolls. If `finish` is true, the first player then rolls and wins. */
export async function playToWin(channel, players, { finish = true } = {}) {
  await openMatch(players, {}, channel);
  await channel.runCommand(players[0], "ladder", { bottom: 2, top: 100 });
  for (const player of players) await channel.rollDice(player, 1);
  return finish ? channel.rollDice(players[0], 1) : undefined;
}
