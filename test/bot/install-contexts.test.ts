import { expect, test } from "vitest";
import { getResultLines } from "../fake-discord/bot.js";
import { createTextChannel, createUser, MANAGER } from "../fake-discord/interactions.js";
import { createBot, startBot, startFakeDiscord } from "../support/processes.js";

const [ASHA, BEN, CLEO] = [createUser(1, "Asha"), createUser(2, "Ben"), createUser(3, "Cleo")];

async function startUserInstallableBot() {
  const discord = await startFakeDiscord();
  discord.allowsUserInstalls = true;
  return createBot(discord).launch();
}

test("the user-install contexts and link are present only if user installs are enabled", async () => {
  const [enabled, disabled] = [await startUserInstallableBot(), await startBot()];
  expect([enabled, disabled].map(({ discord }) => discord.command.contexts)).toEqual([
    [0, 1, 2],
    [0, 1],
  ]);
  expect([enabled, disabled].map(({ output }) => output.includes("integration_type=1"))).toEqual([true, false]);
});

test.each([
  ["their own DM", 1, [ASHA, BEN]],
  ["a group DM", 3, [ASHA, BEN, CLEO]],
])("users play in %s from new to Rematch, all but the installer with buttons only", async (_, type, users) => {
  const bot = await startUserInstallableBot();
  const installerContext = { user: ASHA, channel: { id: "300000000000000009", type, installedBy: ASHA } };
  let message = await bot.sendCommand("new", { size: 30 }, installerContext);
  for (const guest of users.slice(1)) message = await bot.pressButton(message, "Join", guest);
  message = await bot.pressButton(await bot.pressButton(message, "Leave", BEN), "Join", BEN);
  while (!message.buttons.Rematch)
    message = await bot.pressButton(
      message,
      "Roll",
      users.find(({ id }) => message.text.includes(id)),
    );
  const rematch = await bot.pressButton(message, "Rematch", BEN);
  expect(getResultLines(await bot.pressButton(rematch, "Roll", BEN))).toHaveLength(1);
  expect((await bot.pressButton(message, "Leave", BEN)).text).toContain("earlier game");

  for (const [name, options, expectedError] of [
    ["forget", { everything: true }, "Manage Server"],
    ["leaderboard", { reset: true }, "Only a moderator"],
    ["race open", {}, "for servers"],
    ["settings", {}, "for servers"],
    ["boards save", { name: "ours" }, "for servers"],
  ]) {
    expect(await bot.sendCommand(name, options, installerContext)).toMatchObject({
      isEphemeral: true,
      text: expect.stringContaining(expectedError),
    });
  }
  await bot.pressButton(await bot.sendCommand("forget", {}, installerContext), "Confirm", ASHA);
  expect((await bot.sendCommand("leaderboard", {}, installerContext)).text).toMatch(/^(?!.*Asha).*Ben/s);
  // Asha has no seat now, and Ben is the host.
  const replacePrompt = await bot.sendCommand("new", {}, installerContext);
  expect((await bot.pressButton(await bot.sendCommand("end", {}, installerContext), "Confirm", ASHA)).text).toContain(
    "ended the game",
  );
  expect(replacePrompt.buttons).toHaveProperty("Confirm");
});

test("in a guild without the bot, new replies with the install link and creates no match", async () => {
  const bot = await startUserInstallableBot();
  const user = createUser(1, "Asha", MANAGER);
  const reply = await bot.sendCommand("new", {}, { user, channel: { ...createTextChannel(1), installedBy: user } });
  expect(reply).toMatchObject({ isEphemeral: true, text: expect.stringContaining("scope=bot+applications.commands") });
  expect((await bot.sendCommand("board")).text).toContain("no game");
});

test("replies use the locales that Discord sends, and link the commands that they name", async () => {
  const bot = await startBot();
  const context = { user: { ...ASHA, locale: "fr" }, channel: { ...createTextChannel(1), guild_locale: "de" } };
  const help = (await bot.sendCommand("help", {}, context)).text;
  expect(help).toMatch(/échelle.*<\/snl new:600000000000000001>.*`\/snl new computers:1`/is);
  expect((await bot.sendCommand("new", {}, context)).buttons).toHaveProperty("Würfeln");
});
