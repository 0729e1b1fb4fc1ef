import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { DiscordClock } from "../src/adapters/discord/clock.js";
import { createLoginBackoff } from "../src/adapters/discord/gateway-monitor.js";
import { waitUntil } from "./fake-discord/bot.js";
import { ASHA, DAY_MS, HOUR_MS, MINUTE_MS, OWNER, openMatch, SECOND_MS, TestChannel } from "./support/test-channel.js";

describe("an interaction's age", () => {
  /** Returns each arrival's age in seconds. `receivedAt` is local monotonic time, and `time` is Discord's timestamp. */
  function measureAges(...arrivals) {
    let monotonicTime = 0;
    const clock = new DiscordClock(() => monotonicTime);
    clock.recordDateHeader(new Date(HOUR_MS).toUTCString());
    return arrivals.map(([receivedAt, time, isReplayed = false]) => {
      monotonicTime = receivedAt;
      return Math.round(clock.measureAge(time, isReplayed) / SECOND_MS);
    });
  }

  test("is measured relative to the lowest-latency interaction, for any clock offset", () => {
    expect(
      measureAges([0, DAY_MS], [61_000, DAY_MS + 1000], [61_001, DAY_MS + 59_000], [62_000, DAY_MS + 62_000]),
    ).toEqual([0, 60, 2, 0]);
  });

  test("is nonzero for the first interaction only if it is replayed", () => {
    expect([measureAges([MINUTE_MS, HOUR_MS]), measureAges([MINUTE_MS, HOUR_MS, true])]).toEqual([[0], [60]]);
  });

  test("stays high through a backlog, and resets once timestamps advance at the local clock's rate", () => {
    expect(measureAges([0, 0], [90_000, 1000], [90_001, 30_000], [90_002, 60_000])).toEqual([0, 89, 60, 30]);
    expect(measureAges([0, MINUTE_MS], [1000, 1000], [2000, 2000], [5000, 5000], [5001, 5001])).toEqual([
      0, 60, 60, 0, 0,
    ]);
  });

  test("is unaffected by local clock drift over an idle week", () => {
    expect(measureAges([0, 0], [7 * DAY_MS * 1.00005, 7 * DAY_MS])).toEqual([0, 0]);
  });
});

test("login backoff uses about a tenth of the daily login limit under constant disconnects, and resets after a stable hour", () => {
  const getBackoffDelay = createLoginBackoff();
  let [now, loginCount] = [0, 0];
  for (; now < DAY_MS; loginCount++) now += getBackoffDelay(now) + 500;
  expect(loginCount).toBeLessThan(110);
  expect([getBackoffDelay(now + 2 * HOUR_MS), getBackoffDelay(now + 2 * HOUR_MS + SECOND_MS)]).toEqual([
    0,
    4 * SECOND_MS,
  ]);
});

describe("a request that arrives near its response deadline", () => {
  async function dispatchWithSlowStore(channel, user, input, slowMethod) {
    const { store } = channel.environment.keyv;
    const originalMethod = store[slowMethod].bind(store);
    store[slowMethod] = (...args) => sleep(300).then(() => originalMethod(...args));
    const followUps = [];
    const request = {
      ...channel.createRequest(user),
      ageMs: 2800,
      messenger: { followUp: (message) => void followUps.push(message) },
    };
    const reply = await channel.environment.dispatcher.handleInteraction(request, input);
    store[slowMethod] = originalMethod;
    return { reply, followUps };
  }
  const ROLL_INPUT = { kind: "command", name: "roll", options: { n: 3 } };

  test("is answered before the deadline, and a write that completes later is announced in a follow-up", async () => {
    const channel = await openMatch([ASHA]);
    const { reply, followUps } = await dispatchWithSlowStore(channel, ASHA, ROLL_INPUT, "setMany");
    expect(reply).toMatchObject({ mode: "ephemeral", text: expect.stringContaining("may not have been saved") });
    await channel.environment.dispatcher.waitUntilIdle();
    expect(followUps).toMatchObject([{ mode: "public", text: expect.stringContaining("Player 1 -> 3") }]);
  });

  test("is aborted if its write has not started", async () => {
    const channel = await openMatch([ASHA]);
    const { followUps } = await dispatchWithSlowStore(channel, ASHA, ROLL_INPUT, "get");
    expect((await channel.sendCommand(ASHA, "roll", { n: 1 })).results).toEqual(["Player 1 -> 1"]);
    expect(followUps).toEqual([]);
  });

  test("continues a guild erasure, and reports completion in a follow-up", async () => {
    const channel = await openMatch([ASHA]);
    const [{ customId }] = (await channel.sendCommand(OWNER, "forget", { everything: true })).buttons;
    const buttonInput = { kind: "button", customId, source: { ageMs: 0, isEphemeral: true } };
    const { reply, followUps } = await dispatchWithSlowStore(channel, OWNER, buttonInput, "deleteMany");
    expect(reply.text).toContain("will tell you");
    await waitUntil(() => followUps.length > 0);
    expect([followUps[0].text, await channel.environment.dumpStore()]).toEqual([
      expect.stringContaining("data is gone"),
      "",
    ]);
  });
});

test("a burst of commands from one guild is processed in order, and does not block another guild", async () => {
  const channel = new TestChannel();
  const answered = [];
  const sendAndRecord = (targetChannel, name) =>
    targetChannel.sendCommand(ASHA, "help").then(() => answered.push(name));
  const burst = [...Array(40).keys()];
  await Promise.all([
    ...burst.map((index) => sendAndRecord(channel, index)),
    sendAndRecord(channel.createSibling("2", "other"), "other"),
  ]);
  expect(answered.indexOf("other")).toBeLessThan(5);
  expect(answered.filter((name) => name !== "other")).toEqual(burst);
});

test("a burst of autocomplete requests from one guild does not block another guild", async () => {
  const channel = new TestChannel();
  const answered = [];
  const sendAndRecord = (targetChannel, name) =>
    channel.environment.dispatcher
      .suggest(targetChannel.createRequest(ASHA), "new", "board", "")
      .then(() => answered.push(name));
  await Promise.all([
    ...Array.from({ length: 40 }, () => sendAndRecord(channel, "own")),
    sendAndRecord(channel.createSibling("2", "other"), "other"),
  ]);
  expect(answered.indexOf("other")).toBeLessThan(5);
});
