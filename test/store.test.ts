import { describe, expect, test, vi } from "vitest";
import { Store } from "../src/storage/database/store.js";
import { deleteExpiredRecords } from "../src/storage/repositories/expiry.js";
import { startRace } from "./support/races.js";
import { openTestDatabase, STORES } from "./support/stores.js";
import {
  ASHA,
  BEN,
  CLEO,
  DAY_MS,
  MOD,
  openMatch,
  playToWin,
  TestChannel,
  TestEnvironment,
} from "./support/test-channel.js";

for (const store of STORES) {
  describe.skipIf(!store.isAvailable)(store.name, () => {
    const createChannel = async () =>
      new TestChannel(new TestEnvironment(await openTestDatabase(await store.createUrl())));

    test("a match persists across a restart, with arbitrary text in a user name", async () => {
      const channel = await openMatch([{ ...ASHA, name: ":base64:'\"\\ 名🐍" }, BEN], {}, await createChannel());
      await channel.rollDice((await channel.readMatch()).host, 3);
      const before = await channel.sendCommand(BEN, "board");
      channel.environment.restart();
      expect(await channel.sendCommand(BEN, "board")).toMatchObject({ text: before.text, buttons: before.buttons });
      expect((await channel.readMatch()).host.name).toBe(":base64:'\"\\ 名🐍");
    });

    test("a cached match is not read again, unless a write of it has failed", async () => {
      const channel = await createChannel();
      channel.environment.restart({ hasCache: true });
      await openMatch([ASHA], {}, channel);
      const { store } = channel.environment.keyv;
      const [get, setMany] = [vi.spyOn(store, "get"), store.setMany.bind(store)];
      await channel.rollDice(ASHA, 1);
      expect(get).not.toHaveBeenCalled();

      const rejectWrite = () => Promise.reject(new Error("lost"));
      vi.spyOn(store, "setMany")
        .mockImplementationOnce(rejectWrite)
        .mockImplementationOnce((entries) => setMany(entries).then(rejectWrite));
      for (const value of [2, 4]) expect((await channel.rollDice(ASHA, value)).text).toContain("went wrong");
      expect((await channel.rollDice(ASHA, 1)).results).toEqual(["Player 1 -> 6"]);
    });

    test("the cache is never staler than the database, even before a write is acknowledged", async () => {
      const channel = await createChannel();
      channel.environment.restart({ hasCache: true });
      await openMatch([ASHA], {}, channel);
      const { store } = channel.environment.keyv;
      const setMany = store.setMany.bind(store);
      let concurrentReply;
      vi.spyOn(store, "setMany").mockImplementationOnce(async (entries) => {
        const results = await setMany(entries);
        concurrentReply = await channel.sendCommand(BEN, "board");
        return results;
      });
      await channel.rollDice(ASHA, 3);
      expect(concurrentReply.text).toContain("· **3**");
    });

    test("a user is erased from a corrupt record, although the cache holds a valid copy", async () => {
      const channel = await createChannel();
      channel.environment.restart({ hasCache: true });
      await openMatch([ASHA, BEN], {}, channel);
      const { store } = channel.environment.keyv;
      await store.set("channel:1", (await store.get("channel:1")).replace('"turnIndex":0', '"turnIndex":5'));
      await channel.runCommand(BEN, "forget");
      expect(await channel.environment.dumpStore()).not.toContain(BEN.id);
      expect((await channel.sendCommand(ASHA, "board")).text).toContain("no game");
    });

    test("a request delivered twice is applied once", async () => {
      const channel = await openMatch([ASHA], {}, await createChannel());
      await Promise.all([
        channel.sendCommand(ASHA, "roll", { n: 2 }, "twice"),
        channel.sendCommand(ASHA, "roll", { n: 2 }, "twice"),
      ]);
      expect(await channel.readPositions()).toEqual([2]);
    });

    test("concurrent wins in one guild's channels are each counted exactly once", async () => {
      const firstChannel = await createChannel();
      const channels = Array.from({ length: 300 }, (_, index) => firstChannel.createSibling(`${index}`));
      for (const channel of channels) await playToWin(channel, [ASHA, BEN], { finish: false });
      for (let start = 0; start < channels.length; start += 30) {
        await Promise.all(channels.slice(start, start + 30).map((channel) => channel.rollDice(ASHA, 1)));
      }
      expect((await firstChannel.sendCommand(BEN, "leaderboard")).text).toContain("**Asha** · 300 wins in 300 games");
      expect((await firstChannel.environment.keyv.get("channels:server")).channels).toHaveLength(300);
    });

    test.each([
      ["truncated", (text) => text.slice(0, 90)],
      ["empty", () => ""],
      ["without keyv's envelope", (text) => JSON.stringify(JSON.parse(text).value)],
      ["null", () => '{"value":null}'],
      ["with a token off the board", (text) => text.replace('"position":0', '"position":101')],
      ["with a turn index out of range", (text) => text.replace('"turnIndex":0', '"turnIndex":5')],
      ["with a jump from 100", (text) => text.replace('"jumps":[]', '"jumps":[[100,5]]')],
    ])(
      "a corrupt record (%s) is reported, and backed up when a moderator starts a new match",
      async (_, corruptRecord) => {
        const channel = await openMatch([ASHA], {}, await createChannel());
        const { keyv } = channel.environment;
        const corruptText = corruptRecord(await keyv.store.get("channel:1"));
        await keyv.store.set("channel:1", corruptText);
        const parsedValue = await keyv.get("channel:1");
        for (const name of ["roll", "board", "new"])
          await channel.expectUserError(() => channel.sendCommand(ASHA, name), /cannot be read.*moderator/);
        expect(channel.environment.logEntries[0]).toMatchObject({ key: "channel:1" });

        await channel.runCommand(MOD, "new");
        expect(await keyv.get("aside:channel:1")).toEqual([parsedValue]);
        await channel.runCommand(MOD, "roll");
      },
    );

    test("a record from a newer version is not modified", async () => {
      const channel = await createChannel();
      await channel.environment.keyv.set("channel:1", { version: 99, table: "of the future" });
      for (const name of ["roll", "new"])
        await channel.expectUserError(() => channel.sendCommand(MOD, name), /newer version/);
    });

    test("a corrupt leaderboard or saved boards record does not block a match", async () => {
      const channel = await createChannel();
      for (const key of ["scores:server", "boards:server"]) await channel.environment.keyv.store.set(key, "{");
      await channel.expectUserError(() => channel.sendCommand(CLEO, "leaderboard"), /cannot be read/);
      await channel.expectUserError(() => channel.sendCommand(CLEO, "new"), /board:classic/);
      await playToWin(channel, [ASHA, BEN]);
      await channel.runCommand(MOD, "boards save", { name: "anew" });
      expect((await channel.sendCommand(CLEO, "leaderboard")).text).toContain("1 win");
      expect(await channel.environment.keyv.getMany(["aside:scores:server", "aside:boards:server"])).toEqual([
        ["{"],
        ["{"],
      ]);
    });

    async function expireAfter({ environment }, ms) {
      await deleteExpiredRecords(environment.database, new Store(environment.database), environment.now + ms, () => {});
    }

    test("a channel expires after 180 idle days; saved boards and the leaderboard do not", async () => {
      const channel = await createChannel();
      await playToWin(channel, [ASHA, BEN]);
      await channel.runCommand(MOD, "boards save", { name: "ours" });
      await expireAfter(channel, 179 * DAY_MS);
      expect((await channel.sendCommand(ASHA, "board")).isEphemeral).toBe(false);
      await expireAfter(channel, 181 * DAY_MS);
      expect((await channel.sendCommand(ASHA, "board")).text).toContain("no game");
      expect((await channel.sendCommand(ASHA, "boards list")).text).toContain("ours");
      expect((await channel.sendCommand(ASHA, "leaderboard")).text).toContain("1 win");
    });

    test("a paused race is kept until 180 days after its deadline", async () => {
      const channel = await startRace([ASHA], { days: 365 }, undefined, await createChannel());
      await channel.runCommand(MOD, "race pause");
      await expireAfter(channel, 544 * DAY_MS);
      expect(await channel.readMatch()).toBeDefined();
      await expireAfter(channel, 545 * DAY_MS);
      expect(await channel.readMatch()).toBeUndefined();
    });

    test("a corrupt record and a backup expire 180 days after detection, and a newer version's record never expires", async () => {
      const channel = await createChannel();
      for (const id of [1, 2]) await channel.environment.keyv.store.set(`channel:${id}`, "{torn");
      await channel.environment.keyv.set("channel:3", { version: 99 });
      await channel.runCommand(MOD, "new");
      const readValues = () => channel.environment.keyv.getMany(["aside:channel:1", "channel:2", "channel:3"]);
      for (const days of [0, 179]) await expireAfter(channel, days * DAY_MS);
      expect(await readValues()).toEqual([["{torn"], "{torn", { version: 99 }]);
      await expireAfter(channel, 180 * DAY_MS);
      expect(await readValues()).toEqual([undefined, undefined, { version: 99 }]);
    });

    test("writes that span several batches are each stored atomically", async () => {
      const { database, keyv } = (await createChannel()).environment;
      const setMany = vi.spyOn(keyv.store, "setMany");
      const records = new Store(database);
      const createWrites = (group) =>
        Array.from({ length: 100 }, (_, index) => ({ key: `${group}:${index}`, value: 1 }));
      await Promise.all(["a", "b", "c"].map((group) => records.write(createWrites(group))));
      // The SQLite adapter splits a call of over 249 entries into several statements.
      expect(setMany.mock.calls.map(([entries]) => entries.length)).toEqual([200, 100]);
    });
  });
}
