// Tests of claims, reviews and large files over a slow or failing connection to Discord.
import { randomBytes } from "node:crypto";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { getResultLines, waitUntil } from "../fake-discord/bot.js";
import { createTextChannel, createUser, MODERATOR } from "../fake-discord/interactions.js";
import { startBot } from "../support/processes.js";
import { PNG } from "../support/races.js";

const moderator = { user: createUser(999, "Mod", MODERATOR) };
const [firstPlayer, secondPlayer] = [{ user: createUser(1) }, { user: createUser(2) }];

/** Starts a race in which both players have the last square's task pending. */
async function startRaceOnLastSquare(options = {}) {
  const bot = await startBot();
  await bot.sendCommand("race open", { board: "empty", ...options }, moderator);
  const lobby = await bot.sendCommand("import", { text: "size 20, finish: pass" }, moderator);
  await bot.sendCommand("note", { square: 20, text: "Bow" }, moderator);
  for (const player of [firstPlayer, secondPlayer]) await bot.sendCommand("join", {}, player);
  await bot.pressButton(lobby, "Start", moderator.user);
  for (const [index, player] of [firstPlayer, secondPlayer].entries()) {
    await bot.sendCommand("race move", { seat: index + 1, square: 19 }, moderator);
    await bot.sendCommand("roll", {}, player);
  }
  return bot;
}

/** Submits a claim whose image downloads only once `finishDownload` is called. */
async function submitSlowClaim({ discord }, player) {
  const { promise, resolve: finishDownload } = Promise.withResolvers();
  const proof = discord.upload(
    PNG,
    (response) => void promise.then((status = 200) => response.writeHead(status).end(PNG)),
  );
  return { interaction: await discord.sendSlashCommand("race done", { proof }, player), finishDownload };
}

test.each([
  [200, ["Player 1 wins!"], []],
  [404, [], ["Player 2 wins!"]],
])(
  "under tasks:trust, a claim waits for an earlier claim whose download ends with status %i",
  async (status, firstResults, secondResults) => {
    const bot = await startRaceOnLastSquare({ tasks: "trust" });
    const { interaction, finishDownload } = await submitSlowClaim(bot, firstPlayer);
    const laterClaim = await bot.discord.sendSlashCommand("race done", { text: "Done" }, secondPlayer);
    expect(laterClaim.message).toMatchObject({ isEphemeral: true, text: expect.stringContaining("still uploading") });
    finishDownload(status);
    await waitUntil(() => laterClaim.followUps[0]);
    expect([interaction.followUps.flatMap(getResultLines), laterClaim.followUps.flatMap(getResultLines)]).toEqual([
      firstResults,
      secondResults,
    ]);
  },
);

test("under tasks:review, a later claim cannot be approved while an earlier claim's proof is downloading", async () => {
  const bot = await startRaceOnLastSquare();
  const { interaction, finishDownload } = await submitSlowClaim(bot, firstPlayer);
  const laterClaim = await bot.sendCommand("race done", { text: "Done" }, secondPlayer);
  const review = bot.pressButton(laterClaim, "Approve", moderator.user);
  await bot.sendCommand("help");
  finishDownload();
  expect((await review).text).toContain("Player 1 claimed the last square earlier");
  expect(getResultLines(await bot.pressButton(interaction.followUps[0], "Approve", moderator.user))).toEqual([
    "Player 1 wins!",
  ]);
});

test("a claim and a review are announced although the responses to their deferrals are lost", async () => {
  const bot = await startRaceOnLastSquare();
  const { discord } = bot;
  discord.faults.push({ path: /callback$/, status: "reset", isAccepted: true });
  expect((await bot.sendCommand("race done", { proof: discord.upload(PNG) }, firstPlayer)).files).toHaveLength(1);
  const queue = await bot.sendCommand("race queue", {}, moderator);
  discord.faults.push({ path: /callback$/, status: "reset", isAccepted: true });
  expect(getResultLines(await bot.pressButton(queue, "Approve", moderator.user))).toEqual(["Player 1 wins!"]);
  expect(discord.violations.splice(0)).toEqual(Array(2).fill(expect.stringContaining("40060")));
});

test("a stalled proof upload blocks no other guild's images, and SIGTERM rolls back its claim and reports it", async () => {
  const bot = await startRaceOnLastSquare();
  const { discord } = bot;
  discord.faults.push({ path: /webhooks/, method: "POST", status: 500, delay: new Promise(() => {}) });
  const interaction = await discord.sendSlashCommand(
    "race done",
    { proof: discord.upload(Buffer.concat([PNG], 5 * 2 ** 20)) },
    firstPlayer,
  );
  await waitUntil(() => discord.faults.length === 0);
  const otherGuildContext = { channel: createTextChannel(2, "200000000000000002") };
  for (const name of ["new", "board"])
    expect((await bot.sendCommand(name, { style: "picture" }, otherGuildContext)).files).toHaveLength(1);

  expect(await bot.kill("SIGTERM")).toBe(0);
  expect([interaction.message.text, bot.output]).toEqual([
    expect.stringContaining("Your image is fine"),
    expect.stringContaining("could not be delivered"),
  ]);
  await bot.launch();
  expect((await bot.sendCommand("race queue", {}, moderator)).text).toContain("No claim");
});

test("a long race log is sent after a deferral, in files that each fit the upload limit", async () => {
  const bot = await startRaceOnLastSquare();
  for (let index = 0; index < 1500; index++)
    await bot.sendCommand("note", { square: 3, text: randomBytes(225).toString("base64") }, moderator);
  bot.discord.maxFileBytes = 200_000;
  const interaction = await bot.discord.sendSlashCommand("race log", {}, moderator);
  await waitUntil(() => interaction.message.files.length > 0);
  const { files } = interaction.message;
  expect([interaction.callback.type, files.length > 1, files.every(({ data }) => data.length <= 200_000)]).toEqual([
    5,
    true,
    true,
  ]);
  expect(
    files.flatMap(({ data }) =>
      gunzipSync(data)
        .toString()
        .match(/changed a note/g),
    ),
  ).toHaveLength(1501);
});
