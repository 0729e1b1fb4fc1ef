import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { waitUntil } from "../fake-discord/bot.js";
import { createTextChannel, createUser, GUILD_ID, MANAGER } from "../fake-discord/interactions.js";
import { scaleCount } from "../support/depth.js";
import { runCli, startBot } from "../support/processes.js";
import { openTestDatabase, STORES } from "../support/stores.js";
import {
  ASHA,
  BEN,
  MINUTE_MS,
  OWNER,
  openMatch,
  playToWin,
  TestChannel,
  TestEnvironment,
} from "../support/test-channel.js";

const manager = { user: createUser(999, "manager", MANAGER) };

test("an erased guild leaves no user name in the store's files", async () => {
  const bot = await startBot();
  const createOtherGuildContext = (number) => ({ channel: createTextChannel(100 + number, "200000000000000002") });
  for (let number = 0; number < 120; number++) {
    const context = { user: createUser(number, `Secret${number}`), channel: createTextChannel(number % 40) };
    await bot.sendCommand(number < 40 ? "new" : "join", {}, context);
    await Promise.all([
      bot.sendCommand("roll", {}, context),
      bot.sendCommand("new", {}, createOtherGuildContext(number)),
    ]);
  }
  expect(
    (await bot.pressButton(await bot.sendCommand("forget", { everything: true }, manager), "Confirm", manager.user))
      .text,
  ).toContain("gone");
  await bot.kill("SIGTERM");
  const directory = dirname(bot.storePath);
  for (const name of readdirSync(directory))
    expect(readFileSync(join(directory, name)).includes("Secret"), name).toBe(false);
  await bot.launch();
  expect((await bot.sendCommand("board", {}, createOtherGuildContext(7))).isEphemeral).toBe(false);
});

test("an erasure confirmation expires after five minutes", async () => {
  const channel = await openMatch([ASHA]);
  const confirmation = await channel.sendCommand(OWNER, "forget", { everything: true });
  channel.advanceClock(6 * MINUTE_MS);
  await channel.expectUserError(() => channel.pressButton(OWNER, confirmation, "Confirm"), /Delete every/);
});

for (const store of STORES) {
  test.skipIf(!store.isAvailable)(
    `${scaleCount(25_000)} channels on ${store.name} are erased, and the reply confirms it`,
    async () => {
      const url = await store.createUrl();
      const database = await openTestDatabase(url);
      const { keyv } = database;
      await openMatch([ASHA], {}, new TestChannel(new TestEnvironment(database), "0", GUILD_ID));
      const [value, channelIndex] = await keyv.getMany(["channel:0", `channels:${GUILD_ID}`]);
      const channels = Array.from({ length: scaleCount(25_000) }, (_, index) => String(index));
      await database.runTransaction(() => keyv.setMany(channels.map((id) => ({ key: `channel:${id}`, value }))));
      await keyv.set(`channels:${GUILD_ID}`, { ...channelIndex, channels });

      const bot = await startBot({ SNL_STORE: url });
      const interaction = await bot.discord.clickButton(
        await bot.sendCommand("forget", { everything: true }, manager),
        "Confirm",
        manager.user,
      );
      expect(interaction.message.text).not.toContain("may not");
      await waitUntil(
        () => [interaction.message, ...interaction.followUps].some(({ text }) => text.includes("data is gone")),
        50_000,
      );
      expect(await new TestEnvironment(database).dumpStore()).toBe("");
    },
  );

  test.skipIf(!store.isAvailable)(`the forget subcommand erases a user, then a guild, on ${store.name}`, async () => {
    const url = await store.createUrl();
    const channel = new TestChannel(new TestEnvironment(await openTestDatabase(url)), "1", GUILD_ID);
    await playToWin(channel, [ASHA, BEN]);
    await openMatch([BEN], {}, channel.createSibling("2", "elsewhere"));
    const runForget = (...ids) => runCli(["forget", ...ids, "--store", url]);

    expect(runForget("My server")).toMatchObject({ status: 1, stderr: expect.stringContaining("17 to 20 digits") });
    expect(runForget(GUILD_ID, ASHA.id).text).toContain("2 records");
    expect(await channel.environment.dumpStore()).not.toContain("Asha");
    expect((await channel.sendCommand(BEN, "leaderboard")).text).toContain("Ben");
    expect(runForget(GUILD_ID).status).toBe(0);
    expect((await channel.environment.dumpStore()).match(/^\S+/gm)).toEqual(["channel:2", "channels:elsewhere"]);
    expect(runForget(GUILD_ID).text).toContain("Nothing is stored");
  });
}
