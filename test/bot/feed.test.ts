import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { waitUntil } from "../fake-discord/bot.js";
import { createTextChannel, createThread, createUser, MEMBER, MODERATOR } from "../fake-discord/interactions.js";
import { createSharedBotGetter, startBot } from "../support/processes.js";
import { PNG } from "../support/races.js";

const getBot = createSharedBotGetter();
const [RACE, FEED] = [createTextChannel(1), createTextChannel(2)];
const moderator = { user: createUser(9, "Mod", MODERATOR), channel: RACE };
const player = { user: createUser(1), channel: createThread(3, RACE) };

async function startRaceOnTask(feed = FEED) {
  const bot = await startBot();
  await bot.sendCommand("race open", { board: "empty", feed }, moderator);
  const lobby = await bot.sendCommand("note", { square: 3, text: "Sing" }, moderator);
  await bot.sendCommand("join", {}, player);
  await bot.pressButton(lobby, "Start", moderator.user);
  await bot.sendCommand("race move", { seat: 1, square: 3 }, moderator);
  return bot;
}

async function waitForCopy({ discord }, feed = FEED) {
  await waitUntil(() => discord.readChannel(feed).at(-1).buttons.Approve);
  return discord.readChannel(feed).at(-1);
}

test.each([
  ["the user cannot post in", { ...FEED, permissions: "1024" }, /You cannot see and post/],
  ["is in another guild", { ...FEED, guild_id: "200000000000000002" }, /You cannot see and post/],
  ["lacks Embed Links for the bot", { ...FEED, app_permissions: String(MEMBER) }, /Give me Embed Links there/],
  ["is hidden from the bot", FEED, /Give me View Channel there/],
])("a feed that %s is refused", async (_, feed, message) => {
  const bot = await getBot();
  if (feed === FEED) bot.discord.hiddenChannelIds.add(FEED.id);
  expect((await bot.sendCommand("race open", { feed }, moderator)).text).toMatch(message);
  expect([bot.discord.readChannel(FEED), (await bot.sendCommand("board")).text]).toEqual([
    [],
    expect.stringContaining("no game"),
  ]);
});

test("a claim's images are uploaded once, and its verdict in the feed updates both messages, across a restart", async () => {
  const bot = await startRaceOnTask();
  const { discord } = bot;
  const claim = await bot.pressAndSubmitModal(await bot.sendCommand("board", {}, player), "Done", player.user, {
    proof: [1, 2, 3, 4].map(() => discord.upload(PNG)),
  });
  expect(claim.files.map(({ name }) => name)).toEqual(["proof.png", "proof2.png", "proof3.png", "proof4.png"]);
  const copy = await waitForCopy(bot);
  const link = `https://discord.com/channels/${RACE.guild_id}/${player.channel.id}/${claim.id}`;
  expect([copy.files, copy.imageUrls.length, copy.text]).toEqual([[], 4, expect.stringContaining(link)]);
  expect((await bot.sendCommand("race queue", {}, { ...moderator, channel: FEED })).text).toContain(link);

  await bot.restart();
  expect(await bot.pressButton(copy, "Approve", moderator.user)).toMatchObject({
    channel: { id: player.channel.id },
    pinged: [player.user.id],
  });
  await waitUntil(() => !discord.messages.get(claim.id).buttons.Approve);
  expect(discord.messages.get(claim.id)).toMatchObject({
    files: { length: 4 },
    text: expect.stringContaining("**Approved**"),
  });
  expect(discord.messages.get(copy.id)).toMatchObject({ buttons: {}, imageUrls: copy.imageUrls });
  const rows = parse((await bot.sendCommand("race log", {}, moderator)).files[0].data, { bom: true, columns: true });
  expect(rows.slice(-2).map((row) => row.link)).toEqual([link, link]);
});

test("a stalled or rate-limited feed delays no reply, and a verdict on the claim itself keeps its proof", async () => {
  const bot = await startRaceOnTask();
  const stall = Promise.withResolvers();
  bot.discord.faults.push({ path: /^\/channels/, status: 429, delay: stall.promise });
  const claim = await bot.sendCommand("race done", { proof: bot.discord.upload(PNG) }, player);
  await bot.pressButton(claim, "Approve", moderator.user);
  expect(bot.discord.messages.get(claim.id)).toMatchObject({
    files: [{ name: "proof.png" }],
    text: expect.stringContaining("**Approved**"),
  });
  stall.resolve();
  await waitUntil(() => bot.discord.readChannel(FEED).at(-1).text.includes("**Approved**"));
  expect(bot.discord.readChannel(FEED)).toHaveLength(2);
});

test("the race's own channel gathers the claims of its threads, and does not repeat its own", async () => {
  const bot = await startRaceOnTask(RACE);
  await bot.sendCommand("race done", {}, { ...player, channel: RACE });
  await bot.sendCommand("race done", { text: "More" }, player);
  const listClaims = () => bot.discord.readChannel(RACE).filter(({ text }) => text.includes("claims the task"));
  await waitUntil(() => listClaims().at(-1).text.includes("More"));
  expect(listClaims().map(({ buttons }) => "Approve" in buttons)).toEqual([false, true]);
});

test.each([
  [[11], /over 10 MiB/],
  [[9, 9, 7], /24 MiB in all/],
])("images of %j MiB are refused before any is downloaded", async (sizes, message) => {
  const bot = await startRaceOnTask();
  const proofs = sizes.map((size, index) => [
    `proof${index ? index + 1 : ""}`,
    { ...bot.discord.upload(PNG), size: size * 2 ** 20 },
  ]);
  expect((await bot.sendCommand("race done", Object.fromEntries(proofs), player)).text).toMatch(message);
  expect(bot.discord.requests.filter((route) => route.includes("/attachments/"))).toEqual([]);
});
