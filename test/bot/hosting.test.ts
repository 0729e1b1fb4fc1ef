import { describe, expect, test } from "vitest";
import { copyDatabase } from "../../src/storage/database/copy.js";
import { getResultLines, MAIN_PATH, waitUntil } from "../fake-discord/bot.js";
import { createTextChannel, createUser, MODERATOR } from "../fake-discord/interactions.js";
import { createBot, runCli, startBot, startFakeDiscord } from "../support/processes.js";
import { openTestDatabase, POSTGRES, SQLITE } from "../support/stores.js";
import { ASHA, BEN, MOD, playToWin, TestChannel, TestEnvironment } from "../support/test-channel.js";

describe.skipIf(!POSTGRES.isAvailable)("shards", () => {
  test("two bots share one database; overlapping shards are rejected, and a killed bot restarts immediately", async () => {
    const [discord, SNL_STORE] = [await startFakeDiscord(), await POSTGRES.createUrl()];
    const bots = await Promise.all(
      ["0-1/4", "2-3/4"].map((SNL_SHARDS) => createBot(discord, { SNL_STORE, SNL_SHARDS }).launch()),
    );
    const contexts = [0n, 1n, 2n, 3n].map((shard) => ({
      channel: createTextChannel(Number(shard), String((2n ** 36n + shard) << 22n)),
    }));
    const sendToAllShards = (name, options) =>
      Promise.all(contexts.map((context) => bots[0].sendCommand(name, options, context)));
    await sendToAllShards("new", { board: "empty" });
    for (let roll = 0; roll < 10; roll++) await sendToAllShards("roll", { n: 1 });

    for (const SNL_SHARDS of ["1-2/4", "3/4", "0/2", ""]) {
      const overlappingBot = createBot(discord, { SNL_STORE, SNL_SHARDS });
      overlappingBot.spawn();
      expect(await overlappingBot.waitForExit()).toBe(1);
      expect(overlappingBot.output).toMatch(/Another snl .* overlap/);
    }
    await bots[1].restart();
    expect((await sendToAllShards("roll", { n: 1 })).flatMap(getResultLines)).toEqual(Array(4).fill("Player 1 -> 11"));
  });
});

for (const [from, to] of [
  [SQLITE, SQLITE],
  [SQLITE, POSTGRES],
  [POSTGRES, SQLITE],
]) {
  test.skipIf(!from.isAvailable || !to.isAvailable)(
    `a copy from live ${from.name} to ${to.name} preserves every record`,
    async () => {
      const [source, target] = [await from.createUrl(), await to.createUrl()];
      const bot = await startBot({ SNL_STORE: source });
      const channel = new TestChannel(
        new TestEnvironment(await openTestDatabase(source)),
        "1",
        createTextChannel(1).guild_id,
      );
      await playToWin(channel, [ASHA, BEN]);
      await channel.runCommand(MOD, "boards save", { name: "ours" });
      await channel.environment.keyv.store.set("channel:2", "{torn");
      await channel.environment.keyv.setMany(
        Array.from({ length: 2500 }, (_, index) => ({ key: `channel:filler${index}`, value: { version: 99 } })),
      );
      await bot.sendCommand("new", { board: "empty" });
      await bot.sendCommand("roll", { n: 4 });
      // Expiry cleanup sets `expires` on the corrupt record once; that write must precede the copy.
      await waitUntil(async () => (await channel.environment.keyv.getRaw("channel:2")).expires);

      // The channel that is in use during the copy must already exist, or the record count would depend on timing.
      const activeContext = { channel: createTextChannel(2), user: createUser(9, "Mod", MODERATOR) };
      await bot.sendCommand("new", {}, activeContext);

      const copyProcess = createBot(bot.discord, {}, [MAIN_PATH, "copy", source, target]);
      copyProcess.spawn();
      while (copyProcess.isAlive) expect((await bot.sendCommand("new", {}, activeContext)).isEphemeral).toBe(false);
      expect([await copyProcess.waitForExit(), copyProcess.output]).toEqual([
        0,
        expect.stringContaining("Copied 2513 records"),
      ]);

      const dumpInactiveRecords = async (url) =>
        (await new TestEnvironment(await openTestDatabase(url)).dumpStore())
          .split("\n")
          .filter((row) => !row.startsWith(`channel:${activeContext.channel.id}`));
      expect(await dumpInactiveRecords(target)).toEqual(await dumpInactiveRecords(source));
      expect(runCli(["copy", source, target])).toMatchObject({
        status: 1,
        stderr: expect.stringContaining("already holds data"),
      });

      bot.env = { SNL_STORE: target };
      await bot.restart();
      expect(getResultLines(await bot.sendCommand("roll", { n: 1 }))).toEqual(["Player 1 -> 5"]);
      expect((await bot.sendCommand("boards list")).text).toContain("ours");
      expect((await bot.sendCommand("leaderboard")).text).toContain("**Asha** · 1 win");
    },
  );
}

test("a copy from a nonexistent store fails", async () => {
  const [source, target] = [await SQLITE.createUrl(), await SQLITE.createUrl()];
  expect(runCli(["copy", source, target])).toMatchObject({ status: 1, stderr: expect.stringContaining("no store at") });
});

test.skipIf(!POSTGRES.isAvailable)(
  "a copy whose connection drops midway fails, and leaves the target empty",
  async () => {
    const target = await POSTGRES.createUrl();
    const [from, to, otherConnection] = [
      await openTestDatabase(await SQLITE.createUrl()),
      await openTestDatabase(target),
      await openTestDatabase(target),
    ];
    await from.keyv.setMany(Array.from({ length: 2500 }, (_, index) => ({ key: `channel:${index}`, value: index })));
    const query = from.query.bind(from);
    from.query = async (sql, ...parameters) => {
      if (parameters[0]) {
        await otherConnection.query(
          "SELECT pg_terminate_backend(pid), pg_sleep(0.2) FROM pg_stat_activity WHERE state = 'idle in transaction'",
        );
      }
      return query(sql, ...parameters);
    };
    await expect(copyDatabase(from, to)).rejects.toThrow(/connection/i);
    expect(await new TestEnvironment(otherConnection).dumpStore()).toBe("");
  },
);
