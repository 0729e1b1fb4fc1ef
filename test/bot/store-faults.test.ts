import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { getResultLines, waitUntil } from "../fake-discord/bot.js";
import { createTextChannel, createUser, GUILD_ID } from "../fake-discord/interactions.js";
import { POSTGRES_PASSWORD } from "../fake-discord/postgres.js";
import { createSeededRandom, pickInteger } from "../support/boards.js";
import { createBot, startBot } from "../support/processes.js";
import { openTestDatabase, STORES } from "../support/stores.js";

const KILL_COUNT = Number(process.env.SNL_TEST_KILLS ?? 2);

for (const store of STORES) {
  describe.skipIf(!store.isAvailable)(store.name, () => {
    test.each(Object.entries(store.faults))(
      "while the store is %s every request is answered before its deadline, and play resumes afterward",
      async (_, injectFault) => {
        const url = await store.createUrl();
        const bot = await startBot({ SNL_STORE: url });
        const contexts = Array.from({ length: 20 }, (_, index) => ({ channel: createTextChannel(index) }));
        const rollOne = (context) => bot.sendCommand("roll", { n: 1 }, context);
        for (const context of contexts)
          await bot.sendCommand("new", { board: "empty" }, context).then(() => rollOne(context));

        const clearFault = await injectFault(url, bot);
        try {
          // FakeDiscord rejects any interaction that is not answered within three seconds.
          const replies = await Promise.all([...contexts, ...Array(20).fill(contexts[0])].map(rollOne));
          for (const reply of replies)
            expect(reply).toMatchObject({
              isEphemeral: true,
              text: expect.stringContaining("may not have been saved"),
            });
          await Promise.all([
            bot.sendCommand("board", {}, contexts[1]),
            bot.discord.sendSlashCommand("new", { board: "" }, contexts[1], "board"),
          ]);
          expect((await bot.sendCommand("help")).text).toContain("first to 100");
        } finally {
          await clearFault();
        }

        for (const context of contexts) {
          // A write in progress may have committed. Operations that had not started were aborted.
          const [line] = getResultLines(await rollOne(context));
          expect(line).toMatch(/^Player 1 -> [23]$/);
          expect(getResultLines(await rollOne(context))).toEqual([`Player 1 -> ${Number(line.at(-1)) + 1}`]);
        }
        expect(bot.output).not.toContain(POSTGRES_PASSWORD);

        const secondBot = createBot(bot.discord, { SNL_STORE: url });
        secondBot.spawn();
        expect(await secondBot.waitForExit()).toBe(1);
        expect(secondBot.output).toContain("Another snl is already");
      },
    );

    test("SIGTERM completes in-flight requests", async () => {
      const url = await store.createUrl();
      const bot = await startBot({ SNL_STORE: url });
      await bot.sendCommand("new", { board: "empty" });
      const unlock = await store.faults.locked(url);
      const reply = bot.sendCommand("roll", { n: 5 });
      await bot.sendCommand("help");
      const exit = bot.kill("SIGTERM");
      await sleep(200);
      await unlock();
      expect(getResultLines(await reply)).toEqual(["Player 1 -> 5"]);
      expect(await exit).toBe(0);
    });

    test("SIGKILL during the migration of a leaderboard loses no score", async () => {
      const url = await store.createUrl();
      const { keyv } = await openTestDatabase(url);
      const scores = Array.from({ length: 30_000 }, (_, index) => [
        createUser(index).id,
        `u${index}`,
        30_000 - index,
        30_000,
      ]);
      const partitionKeys = Array.from({ length: 100 }, (_, index) => `part:${GUILD_ID}:${index}`);
      const bot = await startBot({ SNL_STORE: url });
      // It repeats if the migration ends before the signal arrives.
      do {
        await keyv.deleteMany(partitionKeys);
        await keyv.set(`scores:${GUILD_ID}`, { version: 2, scores });
        const reply = bot.sendCommand("leaderboard").catch(() => {});
        await waitUntil(async () => (await keyv.hasMany(partitionKeys)).includes(true));
        await bot.kill();
        bot.discord.failUnanswered();
        await reply;
        await bot.launch();
      } while ((await keyv.get(`scores:${GUILD_ID}`)).version !== 2);

      expect((await bot.sendCommand("leaderboard", {}, { user: createUser(776) })).text).toContain(
        "You: 777th **u776**",
      );
      const stored = (await keyv.getMany(partitionKeys)).flatMap((partition) => partition.scores);
      expect(stored.sort((a, b) => b[2] - a[2])).toEqual(scores);
    });

    test(`${KILL_COUNT} kills under load lose no roll, duplicate none, and count each result once`, {
      timeout: 30_000 + KILL_COUNT * 8000,
    }, async () => {
      const url = await store.createUrl();
      const bot = await startBot({ SNL_STORE: url });
      const { keyv } = await openTestDatabase(url);
      const random = createSeededRandom(1);
      const users = [createUser(1), createUser(2)];
      const games = Array.from({ length: 8 }, (_, index) => ({ channel: createTextChannel(index), wins: new Set() }));
      for (const { channel } of games) {
        await bot.sendCommand("new", {}, { channel });
        await bot.sendCommand("import", { text: "size 20, 19-18" }, { channel });
        await bot.sendCommand("join", {}, { channel, user: users[1] });
      }

      /** Records in `game` what `message` showed the players: the match id, its roll count, and whether it was won. */
      function recordShownState(game, message) {
        const [id, rolls] = (message.buttons.Roll ?? message.buttons.Rematch)
          .split("|")[1]
          .split(".")
          .map((digits) => Number.parseInt(digits, 36));
        if (message.buttons.Rematch) game.wins.add(id);
        Object.assign(game, { message, id, rolls: rolls ?? game.rolls + 1 });
      }
      async function playUntilKilled(game) {
        const stored = (await keyv.get(`channel:${game.channel.id}`)).match;
        recordShownState(game, await bot.sendCommand("board", {}, game));
        game.rolls = stored.statistics.rollCount;
        game.isPlaying = true;
        for (;;) {
          const { message } = game;
          const next = users.find(({ id }) => message.text.includes(id));
          recordShownState(game, await bot.pressButton(message, next ? "Roll" : "Rematch", next));
        }
      }

      for (let kill = 0; kill < KILL_COUNT; kill++) {
        const playing = Promise.allSettled(games.map(playUntilKilled));
        // At least one result must have been counted, or the assertions on the scores check nothing.
        await waitUntil(() => games.every((game) => game.isPlaying) && games.some(({ wins }) => wins.size > 0));
        await sleep(pickInteger(random, 20, 200));
        await bot.kill();
        await sleep(20);
        bot.discord.failUnanswered();
        for (const { reason } of await playing) expect(reason.message).toBe("The application did not respond");
        await bot.launch();

        for (const game of games) {
          const {
            id,
            statistics: { rollCount: rolls },
            stage,
          } = (await keyv.get(`channel:${game.channel.id}`)).match;
          // One request was in flight, and may or may not have been stored.
          if (id === game.id) expect([game.rolls, game.rolls + 1]).toContain(rolls);
          else expect([id > game.id, game.wins.has(game.id), rolls]).toEqual([true, true, 0]);
          if (stage === "won") game.wins.add(id);
          game.isPlaying = false;
        }
        const winCount = games.reduce((sum, { wins }) => sum + wins.size, 0);
        const { leaders: scores = [] } = (await keyv.get(`scores:${GUILD_ID}`)) ?? {};
        expect(scores.reduce((sum, [, , wins]) => sum + wins, 0)).toBe(winCount);
        for (const [, , , gameCount] of scores) expect(gameCount).toBe(winCount);
      }
    });
  });
}
