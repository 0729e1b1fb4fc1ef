import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { getResultLines, waitUntil } from "../fake-discord/bot.js";
import { createRole, createTextChannel, createThread, createUser, MODERATOR } from "../fake-discord/interactions.js";
import { createWorkbook } from "../support/board-files.js";
import { RUN_MULTIPLIER, scaleCount } from "../support/depth.js";
import { startBot } from "../support/processes.js";
import { PNG, TASK_BOARD } from "../support/races.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../support/test-channel.js";

const moderator = { user: createUser(999, "Mod", MODERATOR), channel: createTextChannel(1) };

test("a two-week team race runs from a spreadsheet import to the final standings", async () => {
  const bot = await startBot();
  const { discord } = bot;
  const sendAsModerator = (name, options) => bot.sendCommand(name, options, moderator);
  const rows = Array.from({ length: 30 }, (_, index) => [
    index + 1,
    `Task numbr ${index + 1}`,
    { 4: 12, 17: 9 }[index + 1] ?? "",
  ]);
  await sendAsModerator("race open", { days: 14 });
  let lobby = await sendAsModerator("import", {
    file: discord.upload(createWorkbook({ Board: [["Tile", "Task", "Goes to"], ...rows] })),
  });
  const teams = [1, 2, 3, 4, 5, 6].map((number) => ({
    number,
    channel: createThread(10 + number, moderator.channel),
    members: Array.from({ length: 8 }, (_, index) => ({
      ...createUser(10 * number + index),
      roles: [createRole(number).id],
    })),
  }));
  for (const { number } of teams)
    lobby = await sendAsModerator("race team", { role: createRole(number, `Team ${number}`) });
  await bot.pressButton(lobby, "Start", moderator.user);

  const winners = [];
  for (let day = 0; day < 14; day++, discord.advance(DAY_MS - HOUR_MS)) {
    if (day === 2) await bot.restart();
    if (day === 3) {
      await sendAsModerator("race pause");
      expect((await bot.sendCommand("roll", {}, { ...teams[0], user: teams[0].members[0] })).text).toContain("paused");
      await sendAsModerator("race resume");
      for (let square = 1; square <= 30; square++)
        await sendAsModerator("note", { square, text: `Task number ${square}` });
    }
    for (const { number, channel, members } of teams) {
      discord.advance(10 * MINUTE_MS);
      // Team 6 stops after day 0, and on day 4 a moderator moves team 1 to the second-to-last square.
      if (number === 6 && day > 0) continue;
      if (number === 1 && day === 4)
        await sendAsModerator("race move", { seat: 1, square: 29 }).then(() =>
          sendAsModerator("race done", { seat: 1 }),
        );
      const user = members[day % 8];
      let rolled = await bot.sendCommand("roll", {}, { user, channel });
      while (number === 1 && rolled.text.includes("too far"))
        rolled = await bot.sendCommand("roll", {}, { user, channel });
      if (!rolled.text.includes("**Done**")) continue;
      expect(rolled.text).toContain(day < 3 ? "Task numbr" : "Task number");

      const proof = discord.upload(PNG);
      let claim = await (day % 2
        ? bot.sendCommand("race done", { proof }, { user, channel })
        : bot.pressAndSubmitModal(rolled, "Done", user, { proof }));
      expect(claim).toMatchObject({ channel, files: [{ name: "proof.png", data: PNG }] });
      if (day === 1 && number === 2) {
        expect(await bot.pressAndSubmitModal(claim, "Reject", moderator.user, "Blurry")).toMatchObject({
          pinged: [user.id],
        });
        claim = await bot.sendCommand("race done", {}, { user, channel });
        await bot.pressButton(claim, "Approve", moderator.user);
        expect((await sendAsModerator("race undo", { seat: 2 })).text).toContain("waiting for a moderator");
        await bot.restart();
      }
      const review = await bot.pressButton(
        day % 3 ? claim : await sendAsModerator("race queue"),
        "Approve",
        moderator.user,
      );
      expect(review.pinged).toEqual([user.id]);
      winners.push(...getResultLines(review));
    }
  }

  expect(winners).toEqual(["Player 1 wins!"]);
  expect((await bot.sendCommand("roll", {}, { ...teams[5], user: teams[5].members[0] })).text).toContain("time is up");
  const finalStandings = await bot.pressButton(await sendAsModerator("end"), "Confirm", moderator.user);
  expect(finalStandings.text).toMatch(/🥇 1st .*Team 1 \(1\) · finished\n.*2nd/u);
  const log = parse((await sendAsModerator("race log")).files[0].data, { bom: true, columns: true });
  expect(new Set(log.map(({ event }) => event))).toEqual(
    new Set([
      "opened",
      "finished",
      "changed the board",
      "joined",
      "started",
      "rolled",
      "claimed with proof",
      "approved",
      "rejected",
      "claimed",
      "undone",
      "paused",
      "resumed",
      "changed a note",
      "moved",
      "done",
      "ended",
    ]),
  );
});

test("a daily race of 200 users handles late joins, departures and a shared first place", async () => {
  const bot = await startBot();
  const users = Array.from({ length: 200 }, (_, index) => createUser(index + 1));
  const lobby = await bot.sendCommand("race open", { days: 30 }, moderator);
  // A roll of 1 on the first day finishes, so first place is almost certainly shared.
  await bot.sendCommand("import", { text: "1-100, 8-31, 28-84, 47-26, 87-24" }, moderator);
  await Promise.all(users.slice(0, 180).map((user) => bot.pressButton(lobby, "Join", user)));
  await bot.pressButton(lobby, "Start", moderator.user);

  let activeUsers = users.slice(0, 180);
  let winners = 0;
  for (let day = 0; day < Math.min(30, 10 * RUN_MULTIPLIER); day++, bot.discord.advance(DAY_MS)) {
    if (day === 5) activeUsers.push(...users.slice(180));
    if (day === 9) for (const user of activeUsers.splice(0, 10)) await bot.sendCommand("leave", {}, { user });
    const replies = [];
    for (let index = 0; index < activeUsers.length; index += 20)
      replies.push(
        ...(await Promise.all(
          activeUsers.slice(index, index + 20).map((user) => bot.sendCommand("roll", {}, { user })),
        )),
      );
    expect(replies.filter((reply) => getResultLines(reply).length !== 1)).toEqual([]);
    const winCount = replies.filter(({ text }) => text.includes("wins!")).length;
    expect(winCount > 1).toBe(day === 0);
    winners += winCount;
    activeUsers = activeUsers.filter((_, index) => !replies[index].text.includes("Finished"));
    expect((await bot.sendCommand("roll", {}, { user: activeUsers[0] })).text).toContain("this period's roll");
  }
  const { files } = await bot.pressButton(await bot.sendCommand("end", {}, moderator), "Confirm", moderator.user);
  const ranks = files[0].data
    .toString()
    .split("\n")
    .map((line) => Number.parseInt(line, 10));
  expect([ranks.length, ranks.lastIndexOf(1) + 1, ranks[winners]]).toEqual([190, winners, winners + 1]);
}, 120_000);

async function startRaceWithPendingTasks(bot, users) {
  await bot.sendCommand("race open", {}, moderator);
  const lobby = await bot.sendCommand("import", { file: bot.discord.upload(TASK_BOARD) }, moderator);
  for (const user of users) await bot.pressButton(lobby, "Join", user);
  await bot.pressButton(lobby, "Start", moderator.user);
  for (const seat of users.keys()) await bot.sendCommand("race move", { seat: seat + 1, square: 3 }, moderator);
}

test("an invalid proof gets an ephemeral error, and preserves the earlier claim", async () => {
  const bot = await startBot();
  const { discord } = bot;
  await startRaceWithPendingTasks(bot, [createUser(1)]);
  const earlierClaim = await bot.sendCommand("race done", { text: "First" });
  for (const [proof, error] of [
    [{ ...discord.upload(PNG), size: 10 * 2 ** 20 + 1 }, "over 10 MiB"],
    [{ ...discord.upload(Buffer.concat([PNG], 10 * 2 ** 20 + 1)), size: 9 }, "over 10 MiB"],
    [discord.upload("<svg/>"), "not an image"],
    [discord.upload(PNG, (response) => response.writeHead(404).end()), "could not download"],
  ]) {
    expect(await bot.sendCommand("race done", { proof })).toMatchObject({
      isEphemeral: true,
      text: expect.stringContaining(error),
    });
  }
  discord.faults.push({ path: /webhooks/, method: "POST", status: 413, code: 40005 });
  expect((await bot.sendCommand("race done", { proof: discord.upload(PNG) })).text).toContain("claim was not made");
  expect((await bot.pressButton(earlierClaim, "Approve", moderator.user)).text).toContain("approved");
});

test.runIf(process.platform === "linux")(
  `${scaleCount(50)} concurrent 8 MiB proofs use under 512 MiB, and do not block other channels`,
  async () => {
    const bot = await startBot();
    const users = Array.from({ length: scaleCount(50) }, (_, index) => createUser(index + 1));
    await startRaceWithPendingTasks(bot, users);
    const largeImage = Buffer.concat([PNG], 8 * 2 ** 20);
    bot.discord.isBenchmarkMode = true;
    let answeredCount = 0;
    const claims = users.map((user) =>
      bot.discord.sendSlashCommand("race done", { proof: bot.discord.upload(largeImage) }, { user }),
    );
    const interactions = await Promise.all(claims);
    await waitUntil(async () => {
      answeredCount += Number(!(await bot.sendCommand("new", {}, { channel: createTextChannel(2) })).isEphemeral);
      return interactions.every(({ followUps }) => followUps[0]?.buttons.Approve);
    }, 50_000);
    expect(answeredCount).toBeGreaterThan(1);
    expect(Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${bot.child.pid}/status`, "utf8"))[1]) / 1024).toBeLessThan(
      512,
    );
  },
);
