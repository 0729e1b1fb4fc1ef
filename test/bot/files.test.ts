// Tests of the files that the bot and `snl copy` write.
import { chmodSync, copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join, win32 } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { parseStoreUrl } from "../../src/storage/database/store-url.js";
import { getResultLines, MAIN_PATH, waitUntil } from "../fake-discord/bot.js";
import { createTextChannel } from "../fake-discord/interactions.js";
import { createBot, createTempDirectory, runCli, startBot, startFakeDiscord } from "../support/processes.js";
import { openTestDatabase, POSTGRES, SQLITE, STORES } from "../support/stores.js";
import { DAY_MS } from "../support/test-channel.js";

async function startBotWithMatch() {
  const bot = await startBot();
  await bot.sendCommand("new", { board: "empty" });
  await bot.sendCommand("roll", { n: 4 });
  return bot;
}

async function expectSelfContained(bot, file) {
  const isolatedPath = join(createTempDirectory(), "alone.sqlite");
  copyFileSync(file, isolatedPath);
  bot.env = { SNL_STORE: `sqlite://${isolatedPath}` };
  await bot.restart();
  expect(getResultLines(await bot.sendCommand("roll", { n: 1 }))).toEqual(["Player 1 -> 5"]);
}

test("a backup is a single self-contained file", async () => {
  const [bot, directory] = [await startBotWithMatch(), createTempDirectory()];
  expect(runCli(["copy", `sqlite://${bot.storePath}`, "sqlite://backup.sqlite"], "", directory).status).toBe(0);
  expect(readdirSync(directory)).toEqual(["backup.sqlite"]);
  await expectSelfContained(bot, join(directory, "backup.sqlite"));
});

test.each([[["SIGTERM"]], [["SIGINT", "SIGINT"]]])(
  "after %j the store is a single self-contained file",
  async (signals) => {
    const bot = await startBotWithMatch();
    const unlock = await SQLITE.faults.locked(`sqlite://${bot.storePath}`);
    const pendingReply = bot.sendCommand("join", {}, { user: { id: "400000000000000077", username: "late" } });
    await bot.sendCommand("help");
    for (const signal of signals) {
      bot.child.kill(signal);
      await sleep(100);
    }
    await unlock();
    await pendingReply;
    expect(await bot.waitForExit()).toBe(0);
    expect(readdirSync(dirname(bot.storePath)).sort()).toEqual(["snl.sqlite", "snl.sqlite.lock"]);
    expect(readFileSync(bot.storePath).includes('"late"')).toBe(true);
  },
);

for (const store of STORES) {
  test.skipIf(!store.isAvailable)(
    `a killed copy into ${store.name} leaves no store that the bot will start on`,
    async () => {
      const [source, target] = [await SQLITE.createUrl(), await store.createUrl()];
      const { keyv } = await openTestDatabase(source);
      await keyv.setMany(Array.from({ length: 40_000 }, (_, index) => ({ key: `k${index}`, value: "x".repeat(200) })));
      const discord = await startFakeDiscord();
      const copyProcess = createBot(discord, {}, [MAIN_PATH, "copy", source, target]);
      const file = target.replace("sqlite://", "");
      const targetDatabase = store === POSTGRES && (await openTestDatabase(target));
      copyProcess.spawn();
      await waitUntil(() =>
        targetDatabase
          ? targetDatabase.keyv.has("copying")
          : readdirSync(dirname(file)).some((name) => name.endsWith("-wal")),
      );
      expect(await copyProcess.kill()).toBe(null);

      if (targetDatabase) {
        const bot = createBot(discord, { SNL_STORE: target });
        bot.spawn();
        expect([await bot.waitForExit(), bot.output]).toEqual([1, expect.stringContaining("did not finish")]);
      } else expect(existsSync(file)).toBe(false);
      expect(runCli(["copy", source, target]).text).toContain("Copied 40000 records");
      await createBot(discord, { SNL_STORE: target }).launch();
    },
  );

  test.skipIf(!store.isAvailable)(`games on ${store.name} expire by Discord's clock, not by the host's`, async () => {
    const url = await store.createUrl();
    const bot = await startBot({ SNL_STORE: url });
    const [idle, active] = [{ channel: createTextChannel(1) }, { channel: createTextChannel(2) }];
    bot.discord.advance(-2 * 365 * DAY_MS);
    await bot.sendCommand("new", {}, idle);
    bot.discord.advance(365 * DAY_MS);
    await bot.sendCommand("new", {}, active);
    await bot.kill();
    // Sets `expires` as format 2 stored it. The host's clock is now a year ahead of Discord's.
    await (await openTestDatabase(url)).query(
      "UPDATE keyv SET expires = $1 WHERE key LIKE 'channel:%'",
      bot.discord.now + 180 * DAY_MS,
    );

    await bot.launch();
    expect((await bot.sendCommand("board", {}, active)).isEphemeral).toBe(false);
    await waitUntil(() => bot.output.includes(`"key":"channel:${idle.channel.id}","msg":"Expired record deleted`));
    await bot.restart();
    expect([
      (await bot.sendCommand("board", {}, idle)).text,
      (await bot.sendCommand("board", {}, active)).isEphemeral,
    ]).toEqual([expect.stringContaining("no game"), false]);
  });
}

test.skipIf(process.platform === "win32")(
  "only the owner can read a new store, an existing store or a backup",
  async () => {
    const bot = await startBotWithMatch();
    const directory = dirname(bot.storePath);
    const listFiles = () => readdirSync(directory).map((name) => join(directory, name));
    const listNonPrivatePaths = () => [directory, ...listFiles()].filter((path) => statSync(path).mode & 0o077);
    runCli(["copy", `sqlite://${bot.storePath}`, "sqlite://backup.sqlite"], "", directory);
    expect(listFiles()).toEqual(expect.arrayContaining([`${bot.storePath}-wal`, join(directory, "backup.sqlite")]));
    expect(listNonPrivatePaths()).toEqual([]);

    for (const path of listFiles().filter((file) => !file.includes("backup"))) chmodSync(path, 0o644);
    await bot.restart();
    expect(listNonPrivatePaths()).toEqual([]);
  },
);

test("with the lock file deleted, a second bot is still rejected, and the first can restart", async () => {
  const bot = await startBotWithMatch();
  rmSync(`${bot.storePath}.lock`);
  for (const _ of ["without a lock file", "with the one that the first attempt made"]) {
    const secondBot = createBot(bot.discord, { SNL_STORE: `sqlite://${bot.storePath}` });
    secondBot.spawn();
    expect([await secondBot.waitForExit(), secondBot.output]).toEqual([
      1,
      expect.stringContaining("Another snl is already"),
    ]);
  }
  await bot.sendCommand("roll", { n: 1 });
  await bot.restart();
  expect(getResultLines(await bot.sendCommand("roll", { n: 1 }))).toEqual(["Player 1 -> 6"]);
});

test.runIf(process.platform === "linux")("a copy that fails on a full disk leaves no file", async () => {
  const [source, directory] = [await SQLITE.createUrl(), createTempDirectory()];
  const { keyv } = await openTestDatabase(source);
  await keyv.setMany(Array.from({ length: 2000 }, (_, index) => ({ key: `k${index}`, value: "x".repeat(500) })));
  const copyProcess = createBot(await startFakeDiscord(), {}, [
    MAIN_PATH,
    "copy",
    source,
    `sqlite://${directory}/backup.sqlite`,
  ]);
  copyProcess.spawn(["prlimit", "--fsize=200000", process.execPath]);
  expect([await copyProcess.waitForExit(), copyProcess.output, readdirSync(directory)]).toEqual([
    1,
    expect.stringContaining("copy failed"),
    [],
  ]);
});

test("every commit is flushed through the drive's cache, including on macOS", async () => {
  const database = await openTestDatabase(await SQLITE.createUrl());
  expect({
    ...(await database.query("PRAGMA fullfsync"))[0],
    ...(await database.query("PRAGMA synchronous"))[0],
  }).toEqual({ fullfsync: 1, synchronous: 2 });
});

test.each(["sqlite:///D:/games/snl.sqlite", "sqlite://D:/games/snl.sqlite", "sqlite://D:\\games\\snl.sqlite"])(
  "on Windows, %s is on drive D",
  (url) => expect(parseStoreUrl(url, "URL", win32).location).toBe("D:\\games\\snl.sqlite"),
);
