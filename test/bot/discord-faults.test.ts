import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, expect, test } from "vitest";
import { getResultLines, waitUntil } from "../fake-discord/bot.js";
import { createTextChannel } from "../fake-discord/interactions.js";
import { createBot, startBot, startFakeDiscord } from "../support/processes.js";

let bot;
let discord;
const rollOne = async () => getResultLines(await bot.sendCommand("roll", { n: 1 }));

beforeEach(async () => {
  bot = await startBot({ LOG_LEVEL: "trace" });
  discord = bot.discord;
  await bot.sendCommand("new", { board: "empty" });
});

afterEach(() => {
  expect(bot.isAlive).toBe(true);
  expect(bot.output).not.toContain(discord.token);
  expect(bot.output).not.toContain("interaction-token");
});

test("a 429, a 5xx or a connection reset is retried, and the roll is applied once", async () => {
  for (const [index, status] of [429, 500, 522, "reset"].entries()) {
    discord.faults.push({ path: /callback$/, status }, { path: /callback$/, status });
    expect([status, await rollOne(), discord.faults]).toEqual([status, [`Player 1 -> ${index + 1}`], []]);
  }
});

test("when retries are exhausted, the HTTP status is logged", async () => {
  discord.faults.push(...Array(4).fill({ path: /callback$/, status: 503, retryAfter: 0.01 }));
  const unansweredReply = rollOne().catch(() => "unanswered");
  await waitUntil(() => bot.output.includes('"status":503'));
  discord.failUnanswered();
  expect([await unansweredReply, await rollOne()]).toEqual(["unanswered", ["Player 1 -> 2"]]);
});

test("a retry that would exceed the interaction's deadline is skipped, and Discord's error code is logged", async () => {
  discord.faults.push({ path: /callback$/, status: 429, code: 20028, retryAfter: 3600 });
  const unansweredReply = rollOne().catch(() => "unanswered");
  await waitUntil(() => bot.output.includes("unanswered"));
  discord.failUnanswered();
  expect([await unansweredReply, bot.output]).toEqual([
    "unanswered",
    expect.stringContaining('"code":20028,"status":429,"retryAfterMs":3600000'),
  ]);
  // Shutdown waits for any pending retry, which FakeDiscord would record as a violation.
  await bot.kill("SIGTERM");
  await bot.launch();
});

test("the HTTP connection is reused for rolls that are seconds apart", async () => {
  await rollOne();
  const { connectionCount } = discord;
  await sleep(4500);
  await rollOne();
  expect(discord.connectionCount).toBe(connectionCount);
});

test("a retried image upload is complete, and an image that would queue behind it falls back to emoji", async () => {
  const { promise: delay, resolve: release } = Promise.withResolvers();
  discord.faults.push({ path: /callback$/, status: 502, delay });
  const delayedReply = bot.sendCommand("board", { style: "picture" });
  await waitUntil(() => discord.faults.length === 0);
  expect(await bot.sendCommand("board", { style: "picture" })).toMatchObject({
    files: [],
    text: expect.stringContaining("▫️"),
  });
  release();
  const [{ data }] = (await delayedReply).files;
  expect([discord.faults, data.subarray(0, 2).toString("hex"), data.subarray(-2).toString("hex")]).toEqual([
    [],
    "ffd8",
    "ffd9",
  ]);
});

test("a 500 for a reply that Discord accepted causes no duplicate roll and no logged failure", async () => {
  discord.faults.push({ path: /callback$/, status: 500, isAccepted: true });
  expect(await rollOne()).toEqual(["Player 1 -> 1"]);
  await waitUntil(() => discord.violations.length > 0);
  expect(discord.violations.splice(0)).toHaveLength(1);
  expect(await rollOne()).toEqual(["Player 1 -> 2"]);
  expect(bot.output).not.toContain("unanswered");
});

test("a roll persists after Discord rejects its reply, and the next button press shows it", async () => {
  const apiErrors = Object.entries({ 10062: 404, 40060: 400, 10008: 404, 50027: 401 });
  for (const [index, [code, status]] of apiErrors.entries()) {
    const message = await bot.sendCommand("new", { board: "empty" }, { channel: createTextChannel(10 + index) });
    discord.faults.push({ path: /callback$/, status, code: Number(code) });
    const unansweredReply = bot.pressButton(message, "Roll").catch(() => "unanswered");
    await waitUntil(() => bot.output.includes(`"code":${code}`));
    discord.failUnanswered();
    expect(await unansweredReply).toBe("unanswered");
    expect((await bot.pressButton(message, "Roll")).text, code).toMatch(/: 0→([1-6])\n-# Player 1 -> \1\n/);
  }
});

test("play resumes when the gateway disconnects, requests a reconnect or invalidates the session", async () => {
  const { gateway } = discord;
  const disruptions = [
    () => gateway.closeConnections(),
    () => gateway.closeConnections(4000),
    () => gateway.sendRawFrame('{"op":7}'),
    () => gateway.sendRawFrame('{"op":9,"d":false}'),
  ];
  for (const [index, disruptGateway] of disruptions.entries()) {
    const connectionCount = gateway.identifyCount + gateway.resumeCount;
    disruptGateway();
    await waitUntil(() => gateway.identifyCount + gateway.resumeCount > connectionCount);
    expect(await rollOne()).toEqual([`Player 1 -> ${index + 1}`]);
  }
  expect(bot.output.match(/No connection to Discord's gateway/g)).toHaveLength(disruptions.length);
  expect(bot.output).toContain("Connected to Discord's gateway");
  expect(bot.output).toMatch(/"waitMs":\d+.*before the next login/);
});

test("an interaction that a gateway resume delivers a minute late is dropped", async () => {
  discord.gateway.closeConnections();
  discord.advance(-60_000);
  const lateReply = bot.sendCommand("roll", { n: 5 }).catch(() => "unanswered");
  discord.advance(60_000);
  await waitUntil(() => bot.output.includes("too late"));
  discord.failUnanswered();
  expect([await lateReply, await rollOne()]).toEqual(["unanswered", ["Player 1 -> 1"]]);
});

test.each([-600_000, 600_000])("a host clock skew of %i ms does not affect play", async (skewMs) => {
  discord.advance(skewMs);
  await bot.restart();
  expect([await rollOne(), await rollOne()]).toEqual([["Player 1 -> 1"], ["Player 1 -> 2"]]);
});

test("another command's buttons and modals are ignored", async () => {
  const message = await bot.sendCommand("board");
  const interactions = [
    ...["", "roll", "poll|1"].map((custom_id) =>
      discord.sendInteraction(3, { component_type: 2, custom_id }, {}, message),
    ),
    discord.sendInteraction(5, { custom_id: "survey", components: [] }, {}),
  ].map((interaction) => interaction.catch(() => "unanswered"));
  const { payload } = await discord.clickButton(message, "Picture");
  discord.gateway.dispatch("INTERACTION_CREATE", {
    ...payload,
    id: String(BigInt(payload.id) + 1000n),
    data: { component_type: 2, custom_id: message.buttons.Roll },
    message: { ...payload.message, interaction: { name: "dice" } },
  });
  expect(await rollOne()).toEqual(["Player 1 -> 1"]);
  discord.failUnanswered();
  expect(await Promise.all(interactions)).toEqual(Array(4).fill("unanswered"));
});

test("a replayed event is applied once, including across a restart", async () => {
  const interaction = await discord.sendSlashCommand("roll", { n: 1 });
  discord.deliverInteraction(interaction);
  expect(await rollOne()).toEqual(["Player 1 -> 2"]);
  await bot.restart();
  discord.deliverInteraction(interaction);
  await waitUntil(() => discord.violations.length > 0);
  expect(discord.violations.splice(0)).toEqual([expect.stringContaining("40060")]);
  expect(await rollOne()).toEqual(["Player 1 -> 3"]);
});

test("malformed events do not crash the bot", async () => {
  const { payload } = await discord.sendSlashCommand("help");
  const malformedPayloads = Object.keys(payload).flatMap((key, index) =>
    [undefined, null, 7, {}].map((value, variant) => ({
      ...payload,
      id: String(BigInt(payload.id) + BigInt(1000 + 4 * index + variant)),
      [key]: value,
    })),
  );
  for (const data of [null, 5, "text", [], {}, ...malformedPayloads])
    discord.gateway.dispatch("INTERACTION_CREATE", data);
  for (const type of ["GUILD_CREATE", "CHANNEL_DELETE", "NOT_YET_INVENTED"]) discord.gateway.dispatch(type, null);
  for (const frame of ["not json", "null", '{"op":0}', '{"op":9}', '{"op":99}']) discord.gateway.sendRawFrame(frame);
  for (const custom_id of ["roll|", "roll|!", "new|1|x|y|z"]) {
    const { message } = await discord.sendInteraction(
      3,
      { component_type: 2, custom_id },
      {},
      await bot.sendCommand("board"),
    );
    expect(message.isEphemeral).toBe(true);
  }
  expect(await rollOne()).toEqual(["Player 1 -> 1"]);
  // The bot can answer some malformed events, although FakeDiscord has no pending interaction for them.
  expect(discord.violations.splice(0).filter((violation) => !/^(10062|40060|0) /.test(violation))).toEqual([]);
});

test("without SNL_SHARDS, the bot runs as many shards as Discord recommends", async () => {
  const shardedDiscord = await startFakeDiscord();
  shardedDiscord.recommendedShardCount = 3;
  const shardedBot = await createBot(shardedDiscord).launch();
  for (const shard of [0n, 1n, 2n]) {
    const channel = createTextChannel(Number(shard), String((3n ** 23n + shard) << 22n));
    expect((await shardedBot.sendCommand("new", {}, { channel })).isEphemeral).toBe(false);
  }
  expect(shardedDiscord.gateway.identifyCount).toBe(3);
});
