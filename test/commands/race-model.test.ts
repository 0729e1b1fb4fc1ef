import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computeRaceStandings, getSeatsWithPendingClaims } from "../../src/match/race/queries.js";
import { RUN_MULTIPLIER } from "../support/depth.js";
import { BLUE, PNG, RED, startRace, toRoleOption, withRoles } from "../support/races.js";
import {
  ASHA,
  BEN,
  CLEO,
  createMember,
  createPseudoLocaleChannel,
  DAY_MS,
  DEV,
  HOUR_MS,
  MOD,
  OWNER,
  SECOND_MS,
  TestChannel,
} from "../support/test-channel.js";

const USERS = [
  withRoles(ASHA, RED),
  withRoles(BEN, RED),
  withRoles(CLEO, BLUE),
  withRoles(DEV, RED, BLUE),
  withRoles(MOD, BLUE),
];
const REFEREE = { ...createMember(97, "Referee"), isModerator: true };

const createPartialRecord = (fields) => fc.record(fields, { requiredKeys: [] });
const seat = fc.integer({ min: 1, max: 3 });
const user = fc.constantFrom(...USERS);
const moderator = fc.constantFrom(REFEREE, REFEREE, REFEREE, USERS[4], USERS[0]);
const createCommandStep = (weight, user, name, options = fc.constant({})) => ({
  weight,
  arbitrary: fc.record({ user, command: fc.constant(name), options }),
});

const step = fc.oneof(
  createCommandStep(20, user, "roll"),
  createCommandStep(
    12,
    user,
    "race done",
    createPartialRecord({ text: fc.constant("Did it"), proof: fc.constantFrom(PNG, Buffer.from("no")) }),
  ),
  createCommandStep(3, moderator, "race done", fc.record({ seat })),
  createCommandStep(4, moderator, "race queue"),
  createCommandStep(4, moderator, "race move", fc.record({ seat, square: fc.integer({ min: 0, max: 20 }) })),
  createCommandStep(4, moderator, "race undo", fc.record({ seat })),
  createCommandStep(
    1,
    moderator,
    "race set",
    createPartialRecord({ every: fc.constantFrom(0, 1), tasks: fc.constantFrom("off", "trust", "review") }),
  ),
  createCommandStep(
    1,
    moderator,
    "race team",
    fc.record({ role: fc.constantFrom(...[RED, BLUE].map(toRoleOption)), remove: fc.boolean() }),
  ),
  createCommandStep(
    1,
    moderator,
    "note",
    fc
      .tuple(fc.constantFrom(3, 4, 20), fc.constantFrom({ text: "Hop" }, { remove: true }))
      .map(([square, edit]) => ({ square, ...edit })),
  ),
  createCommandStep(1, moderator, "race pause"),
  createCommandStep(3, moderator, "race resume"),
  ...["join", "leave", "board", "odds", "forget"].map((name) => createCommandStep(1, user, name)),
  {
    weight: 20,
    arbitrary: fc.record({
      user: fc.oneof(user, moderator),
      messageOffset: fc.oneof(fc.constant(0), fc.nat(20)),
      buttonIndex: fc.nat(3),
    }),
  },
  { weight: 12, arbitrary: fc.record({ delayMs: fc.constantFrom(5 * SECOND_MS, 5 * SECOND_MS, HOUR_MS) }) },
);

async function cloneChannel(channel) {
  const copy = new TestChannel();
  for await (const [key, text] of channel.environment.keyv.store.iterator())
    await copy.environment.keyv.store.set(key, text);
  Object.assign(copy.environment, { now: channel.environment.now, requestCount: channel.environment.requestCount });
  return copy;
}

const getSeatState = (match, id) => [match.seats[id - 1].position, match.state.seatProgress[id - 1]];

/** Asserts that undo exactly reverts a roll, move or review, and changes no other seat. */
async function expectUndoable(channel, before, after) {
  const changedSeats = after.seats.filter(
    ({ id }) => after.state.seatProgress[id - 1].lastEventIndex >= before.state.eventCount,
  );
  expect(changedSeats.length).toBeLessThanOrEqual(1);
  for (const { id } of changedSeats.filter(({ id }) => before.seats[id - 1])) {
    const copy = await cloneChannel(channel);
    await copy.runCommand(OWNER, "race undo", { seat: id });
    const undone = await copy.readMatch();
    for (const other of before.seats) expect(getSeatState(undone, other.id)).toEqual(getSeatState(before, other.id));
  }
}

function expectFinishesInOrder(before, after) {
  const listFinishers = (match, other) =>
    computeRaceStandings(match).flatMap(({ seat, hasFinished }) =>
      hasFinished && other.state.seatProgress[seat.id - 1]?.finish && !other.seats[seat.id - 1].isInactive
        ? seat.id
        : [],
    );
  expect(listFinishers(after, before)).toEqual(listFinishers(before, after));
}

function expectFeedShowsOpenClaims({ environment }, match) {
  const posts = environment.posts.filter(
    ({ channelId, buttons }) => channelId === match.state.feed.channelId && buttons?.length > 0,
  );
  const shownIndexes = posts.map(({ buttons }) => Number.parseInt(buttons[0].customId.split(".")[1], 36));
  const openIndexes = getSeatsWithPendingClaims(match).map(
    ({ id }) => match.state.seatProgress[id - 1].claim.eventIndex,
  );
  expect(new Set(shownIndexes)).toEqual(new Set(openIndexes));
}

async function expectEverySeatCanRoll(channel, match) {
  if (match.stage !== "playing") return;
  const copy = await cloneChannel(channel);
  await copy.sendCommand(OWNER, "race resume");
  for (const { seat, hasFinished } of computeRaceStandings(match)) {
    if (hasFinished) continue;
    await copy.runCommand(OWNER, "race move", { seat: seat.id, square: 1 });
    copy.advanceClock(DAY_MS);
    const player = [...USERS, REFEREE].find(
      ({ id, roles }) => id === seat.holder.id || roles?.join() === seat.holder.id,
    );
    expect((await copy.rollDice(player, 1)).results).toEqual([`Player ${seat.id} -> 2`]);
  }
}

test.each([
  ["teams under tasks:review", [RED, BLUE], {}],
  [
    "teams with rerolls, skips, a feed and a cooldown",
    [RED, BLUE],
    { rerolls: 2, skips: 1, every: 1, feed: "900000000000000001" },
  ],
  ["users with rerolls, skips and a feed", USERS.slice(0, 3), { rerolls: 1, skips: 2, feed: "900000000000000001" }],
  ["teams under tasks:trust, with a cooldown", [RED, BLUE], { tasks: "trust", every: 1 }],
  ["users under tasks:review", USERS.slice(0, 3), {}],
  ["users with only a cooldown", USERS.slice(0, 3), { tasks: "off", every: 1 }],
])("any request sequence preserves the invariants of a race of %s", async (_, entrants, options) => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 80, maxLength: 120 }), async (steps) => {
    const channel = await startRace(entrants, options, undefined, createPseudoLocaleChannel());
    const interactiveMessages = [channel.startMessage];
    for (const { user, command, options, messageOffset, buttonIndex, delayMs } of steps) {
      if (delayMs) channel.advanceClock(delayMs);
      if (!user) continue;
      const [storeBefore, before] = [await channel.environment.dumpStore(), await channel.readMatch()];
      const message = interactiveMessages.at(-1 - ((messageOffset ?? 0) % interactiveMessages.length));
      const labels = message.labels?.filter((label) => label !== "Picture");
      const reply = await (command
        ? channel.sendCommand(user, command, options)
        : message.mode === "modal"
          ? channel.submitModal(user, message)
          : channel.pressButton(user, message, labels[buttonIndex % labels.length]));
      if (reply.mode === "modal" || reply.labels.some((label) => label !== "Picture")) interactiveMessages.push(reply);
      expect(channel.environment.logEntries).toEqual([]);
      const isErasure = reply.text?.startsWith("Done.");
      if ((reply.isEphemeral || reply.mode === "modal") && !isErasure && command !== "race queue")
        expect(await channel.environment.dumpStore()).toBe(storeBefore);

      const after = await channel.readMatch();
      const rolls = after.statistics.rollCount - before.statistics.rollCount;
      expect(rolls).toBeLessThanOrEqual(1);
      const usedCounts = after.state.seatProgress.flatMap(({ rerollCount = 0, skipCount = 0 }) => [
        rerollCount - (after.state.settings.rerollLimit ?? 0),
        skipCount - (after.state.settings.skipLimit ?? 0),
      ]);
      expect(Math.max(0, ...usedCounts), "no allowance is overdrawn").toBe(0);
      expectFinishesInOrder(before, after);
      // After an erasure, the feed catches up at the race's next change.
      if (after.state.feed && !reply.isEphemeral && reply.mode !== "modal" && !["board", "odds"].includes(command))
        expectFeedShowsOpenClaims(channel, after);
      if (reply.text?.includes("used a reroll")) {
        const seatIndex = Number(/\d+/.exec(reply.results[0])) - 1;
        const [previous, current] = [before, after].map(({ state }) => state.seatProgress[seatIndex]);
        expect([current.cooldownStartedAt, current.lastRoll.from, current.rerollCount]).toEqual([
          previous.cooldownStartedAt,
          previous.lastRoll.from,
          (previous.rerollCount ?? 0) + 1,
        ]);
      } else if (rolls > 0) {
        const previousProgress = before.state.seatProgress[Number(/\d+/.exec(reply.results[0])) - 1] ?? {};
        const getPeriodIndex = (time) => Math.floor((time - after.state.startedAt) / HOUR_MS);
        expect([
          previousProgress.pendingTaskEventIndex,
          previousProgress.finish,
          before.state.isPaused || undefined,
        ]).toEqual([undefined, undefined, undefined]);
        if (after.state.settings.cooldownHours > 0 && previousProgress.cooldownStartedAt)
          expect(getPeriodIndex(previousProgress.cooldownStartedAt)).toBeLessThan(
            getPeriodIndex(channel.environment.now),
          );
      }
      for (const [index, { finish, pendingTaskEventIndex }] of after.state.seatProgress.entries()) {
        expect(finish !== undefined).toBe(after.seats[index].position === 20 && pendingTaskEventIndex === undefined);
      }
      if (after.seats.length >= before.seats.length && !reply.text?.includes("is in, as"))
        await expectUndoable(channel, before, after);
    }
    await expectEverySeatCanRoll(channel, await channel.readMatch());
    await channel.environment.expectSameWithCache();
  });
  await fc.assert(property, { numRuns: 4 * RUN_MULTIPLIER, endOnFailure: true });
});
