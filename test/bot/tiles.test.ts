import { REST } from "@discordjs/rest";
import { expect, test, vi } from "vitest";
import { EmojiTiles } from "../../src/adapters/discord/emoji-tiles.js";
import { CLASSIC } from "../../src/boards/built-in.js";
import { getTileNames } from "../../src/images/tile-names.js";
import { getResultLines, waitUntil } from "../fake-discord/bot.js";
import { APP_ID, createUser } from "../fake-discord/interactions.js";
import { createBot, startFakeDiscord } from "../support/processes.js";

const CLASSIC_TILES = getTileNames(CLASSIC);
const DEFAULT_SETTINGS = { SNL_EMOJI_TILES: "" };
const countRequests = (discord, method) =>
  discord.requests.filter((route) => route.startsWith(`${method} /applications/${APP_ID}/emojis`)).length;

/** Starts a `FakeDiscord` that has all but the first `missingCount` tiles of the classic board. */
async function startDiscordWithTiles(missingCount) {
  const discord = await startFakeDiscord();
  for (const name of CLASSIC_TILES.slice(missingCount)) discord.addEmoji(name);
  return discord;
}

function startTiles(discord, clock = { now: 0 }) {
  const log = { warn: vi.fn() };
  const tiles = new EmojiTiles(new REST({ api: discord.api }).setToken(discord.token), log, () => clock.now);
  tiles.start(APP_ID);
  return Object.assign(tiles, { log });
}

async function waitForTiles(bot) {
  let message;
  await waitUntil(async () => (message = await bot.sendCommand("board")).isComponentsV2);
  return message;
}

test("the bot uploads its tiles once, and those of a custom board without delaying a reply", async () => {
  const discord = await startFakeDiscord();
  const bot = await createBot(discord, DEFAULT_SETTINGS).launch();
  await bot.sendCommand("new", { pace: "slow" });
  expect((await waitForTiles(bot)).text).toMatch(/<:snl1n99:\d+><:snl1s78:\d+>/);
  await bot.restart();
  await waitForTiles(bot);
  expect(countRequests(discord, "POST")).toBe(CLASSIC_TILES.length);

  const upload = Promise.withResolvers();
  discord.faults.push({ path: /emojis/, method: "POST", status: 500, delay: upload.promise });
  expect(await bot.sendCommand("snake", { head: 30, tail: 3 })).toMatchObject({
    isComponentsV2: false,
    text: expect.stringContaining("🐍"),
  });
  await bot.sendCommand("join", {}, { user: createUser(2) });
  upload.resolve();
  const rolled = await bot.pressButton(await waitForTiles(bot), "Roll");
  expect(rolled).toMatchObject({ isComponentsV2: true, pinged: [createUser(2).id] });
});

test("a reply with tiles that Discord rejects is sent in Unicode, and logged once", async () => {
  const discord = await startDiscordWithTiles(0);
  const bot = await createBot(discord, DEFAULT_SETTINGS).launch();
  await bot.sendCommand("new");
  for (const _ of [1, 2]) {
    const message = await waitForTiles(bot);
    discord.faults.push({ path: /callback/, status: 400, code: 50035 });
    const reply = await bot.pressButton(message, "Roll");
    expect([getResultLines(reply).length, reply.isComponentsV2, reply.text.includes("🪜")]).toEqual([1, false, true]);
  }
  expect(bot.output.match(/rejected a reply with tiles/g)).toHaveLength(1);
});

test("SNL_EMOJI_TILES=off makes no emoji request", async () => {
  const bot = await createBot(await startDiscordWithTiles(0), { SNL_EMOJI_TILES: "off" }).launch();
  await bot.sendCommand("new");
  expect([(await bot.sendCommand("roll")).isComponentsV2, countRequests(bot.discord, "GET")]).toEqual([false, 0]);
});

test("two processes that start together end with one set, despite a rate limit", async () => {
  const discord = await startDiscordWithTiles(8);
  discord.faults.push({ path: /emojis/, method: "POST", status: 429 });
  const processes = [startTiles(discord), startTiles(discord)];
  await Promise.all(processes.map((tiles) => tiles.waitUntilIdle()));
  expect(discord.emoji.map(({ name }) => name).sort()).toEqual(CLASSIC_TILES.toSorted());
  expect(processes.map((tiles) => tiles.getEmoji().size)).toEqual([CLASSIC_TILES.length, CLASSIC_TILES.length]);
});

test("refused uploads are logged once, and retried after a growing delay", async () => {
  const [discord, clock] = [await startDiscordWithTiles(1), { now: 0 }];
  discord.faults.push(...Array(2).fill({ path: /emojis/, method: "POST", status: 403, code: 50013 }));
  const tiles = startTiles(discord, clock);
  const uploadCounts = [];
  for (const seconds of [0, 59, 60, 179, 180]) {
    clock.now = 1000 * seconds;
    tiles.requestTiles(CLASSIC_TILES);
    await tiles.waitUntilIdle();
    uploadCounts.push(countRequests(discord, "POST"));
  }
  expect([uploadCounts, tiles.getEmoji().size, tiles.log.warn.mock.calls.length]).toEqual([
    [1, 1, 2, 2, 3],
    CLASSIC_TILES.length,
    1,
  ]);
});

test("when all 2,000 emoji are used, only tiles of older versions are deleted", async () => {
  const discord = await startDiscordWithTiles(3);
  for (const name of ["snl0n1", "snl0s2", "snl2n1", "snl0_logo"]) discord.addEmoji(name);
  while (discord.emoji.length < 2000) discord.addEmoji(`other${discord.emoji.length}`);
  const tiles = startTiles(discord);
  await tiles.waitUntilIdle();
  expect([countRequests(discord, "DELETE"), tiles.getEmoji().size]).toEqual([2, CLASSIC_TILES.length - 1]);
  expect(discord.emoji.map(({ name }) => name)).toEqual(expect.arrayContaining(["snl2n1", "snl0_logo"]));
});

test("a deleted tile is dropped within a minute, and uploaded again when it is needed", async () => {
  const [discord, clock] = [await startDiscordWithTiles(0), { now: 0 }];
  const tiles = startTiles(discord, clock);
  await tiles.waitUntilIdle();
  const { name } = discord.emoji.pop();
  clock.now = 60_000;
  const previous = tiles.getEmoji();
  await tiles.waitUntilIdle();
  expect([tiles.getEmoji() === previous, tiles.getEmoji().has(name)]).toEqual([false, false]);
  tiles.requestTiles([name]);
  await tiles.waitUntilIdle();
  expect(tiles.getEmoji().get(name)).toBe(`<:${name}:${discord.emoji.at(-1).id}>`);
});
