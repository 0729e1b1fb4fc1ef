import { describe, expect, test, vi } from "vitest";
import { Store } from "../src/storage/database/store.js";
import { CHANNEL } from "../src/storage/record-types.js";
import { readLog } from "../src/storage/repositories/event-log.js";
import { deleteExpiredRecords } from "../src/storage/repositories/expiry.js";
import { waitUntil } from "./fake-discord/bot.js";
import { openTestDatabase, STORES } from "./support/stores.js";
import { ASHA, BEN, MOD, OWNER, openMatch, TestChannel, TestEnvironment } from "./support/test-channel.js";

async function createLongMatch(channel = new TestChannel(), rollCount = 40) {
  await openMatch([ASHA, BEN], {}, channel);
  for (let roll = 0; roll < rollCount; roll++) await channel.rollDice(roll % 2 ? BEN : ASHA, 1);
  return channel;
}

async function readEventLog({ environment, channelId }) {
  const store = new Store(environment);
  const entries = [];
  for await (const batch of readLog(store, channelId, (await store.read(CHANNEL, channelId)).log))
    entries.push(...batch);
  return entries;
}

const listLogPages = async (environment) => (await environment.dumpStore()).match(/^log:\w+/gm) ?? [];

/** Returns the number of bytes that `request` reads from and writes to the store. */
async function measureStoreTraffic({ environment }, request) {
  const spies = ["get", "setMany"].map((method) => vi.spyOn(environment.keyv.store, method));
  await request();
  const [reads, writes] = [spies[0].mock.settledResults.map(({ value }) => value), spies[1].mock.calls];
  vi.restoreAllMocks();
  return JSON.stringify([reads, writes]).length;
}

test("the event log records every event in order, with its actor and timestamp", async () => {
  const channel = await createLongMatch();
  channel.advanceClock(5000);
  await channel.runCommand(BEN, "leave");
  const log = await readEventLog(channel);
  expect(log.map(({ kind }) => kind)).toEqual(["turnsOpened", "seated", ...Array(40).fill("turnRolled"), "left"]);
  expect(log.flatMap(({ roll }) => (roll?.player === 2 ? roll.to : []))).toEqual([...Array(21).keys()].slice(1));
  expect(log.at(-1)).toMatchObject({ timestamp: channel.environment.now, actor: { id: BEN.id, name: "Ben" } });
});

test("a log page and its match are written atomically", async () => {
  const channel = await createLongMatch(new TestChannel(), 5);
  const setMany = vi.spyOn(channel.environment.keyv.store, "setMany");
  await channel.rollDice(BEN, 1);
  expect(setMany.mock.calls.map(([entries]) => entries.map(({ key }) => key.split(":")[0]))).toEqual([
    ["channel", "log"],
  ]);
});

test("store traffic per roll does not grow with match length", async () => {
  const [early, late] = [await createLongMatch(new TestChannel(), 12), await createLongMatch(new TestChannel(), 180)];
  const measureRollTraffic = (channel) => measureStoreTraffic(channel, () => channel.rollDice(ASHA, 1));
  expect((await measureRollTraffic(late)) / (await measureRollTraffic(early))).toBeLessThan(1.05);
});

test.each([
  ["new", {}],
  ["new", { board: "b0" }],
  ["boards show", { name: "b0" }],
])("store traffic for %s %j is the same with 1 and 100 saved boards", async (name, options) => {
  const byteCounts = [];
  for (const boardCount of [1, 100]) {
    const channel = await openMatch([MOD], { board: "classic" });
    for (let board = 0; board < boardCount; board++)
      await channel.runCommand(MOD, "boards save", { name: `b${board}` });
    await channel.runCommand(MOD, "boards default", { name: "b0" });
    byteCounts.push(await measureStoreTraffic(channel, () => channel.sendCommand(MOD, name, options)));
  }
  expect(byteCounts[1] / byteCounts[0]).toBeLessThan(1.05);
});

test("the event log is deleted with its match", async () => {
  const channel = await createLongMatch();
  expect(await listLogPages(channel.environment)).toHaveLength(5);
  await channel.runCommand(ASHA, "new");
  expect(await listLogPages(channel.environment)).toEqual([]);
  expect((await readEventLog(channel)).map(({ kind }) => kind)).toEqual(["turnsOpened"]);
});

test("erasure redacts every log page, and keeps the rolls", async () => {
  const channel = await createLongMatch();
  await channel.runCommand(BEN, "forget");
  expect(await channel.environment.dumpStore()).not.toMatch(new RegExp(`${BEN.id}|Ben`));
  expect((await readEventLog(channel)).filter(({ kind }) => kind === "turnRolled")).toHaveLength(40);
  await channel.runCommand(OWNER, "forget", { everything: true });
  expect(await channel.environment.dumpStore()).toBe("");
});

/** Creates a match whose event log has `pageCount` copies of its first page. */
async function createLongLog(pageCount) {
  const channel = await createLongMatch(new TestChannel(), 6);
  const { keyv } = channel.environment;
  const record = await keyv.get("channel:1");
  const value = await keyv.get(`log:1:${record.log.matchId}:0`);
  await keyv.setMany(
    Array.from({ length: pageCount }, (_, page) => ({ key: `log:1:${record.log.matchId}:${page}`, value })),
  );
  await keyv.set("channel:1", { ...record, log: { ...record.log, pageCount } });
  return channel;
}

test("a match continues during an erasure from its long event log, and pages written concurrently are redacted too", async () => {
  const channel = await createLongLog(2000);
  let isErased = false;
  const erasure = channel.runCommand(BEN, "forget").then(() => (isErased = true));
  await waitUntil(async () => !(await channel.environment.dumpStore()).match(/^log:1:\d+:0 .*/m)[0].includes("Ben"));
  for (let roll = 0; roll < 8; roll++)
    expect((await channel.rollDice(roll % 2 ? BEN : ASHA, 1)).results).toHaveLength(1);
  expect(isErased).toBe(false);
  await erasure;
  await channel.environment.dispatcher.waitUntilIdle();
  expect(await channel.environment.dumpStore()).not.toContain(BEN.id);
});

test("a long event log is deleted in small batches, after the replacement match is announced", async () => {
  const channel = await createLongLog(2000);
  const deleteMany = vi.spyOn(channel.environment.keyv.store, "deleteMany");
  await channel.runCommand(ASHA, "new");
  expect(deleteMany.mock.calls.length).toBeLessThan(3);
  await waitUntil(async () => (await listLogPages(channel.environment)).length === 0);
  expect(Math.max(...deleteMany.mock.calls.map(([keys]) => keys.length))).toBeLessThan(250);
});

for (const store of STORES) {
  describe.skipIf(!store.isAvailable)(store.name, () => {
    test("expiry cleanup deletes the log pages of an expired channel, and no others", async () => {
      const database = await openTestDatabase(await store.createUrl());
      const environment = new TestEnvironment(database);
      for (const channelId of ["live", "expired", "damaged"])
        await createLongMatch(new TestChannel(environment, channelId), 12);
      await environment.keyv.setMany(
        Array.from({ length: 450 }, (_, page) => ({ key: `log:live:1:${page}`, value: 1 })),
      );
      await environment.keyv.delete("channel:expired");
      await environment.keyv.store.set("channel:damaged", "{");
      await deleteExpiredRecords(database, new Store(database), environment.now, () => {});
      expect(await listLogPages(environment)).toEqual(["log:damaged", "log:live"]);
    });
  });
}
