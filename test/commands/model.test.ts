import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { COMMANDS } from "../../commands/index.js";
import { FINISHES } from "../../src/engine/rules.js";
import { getSeatUser } from "../../src/match/core/schemas.js";
import { getActiveUsers } from "../../src/match/core/state.js";
import { createSeededRandom } from "../support/boards.js";
import { RUN_MULTIPLIER } from "../support/depth.js";
import {
  ASHA,
  BEN,
  CLEO,
  createPseudoLocaleChannel,
  DAY_MS,
  DEV,
  HOUR_MS,
  MINUTE_MS,
  OWNER,
  SECOND_MS,
  TestChannel,
} from "../support/test-channel.js";

const USERS = [ASHA, BEN, CLEO, DEV, OWNER];
const SHORT_BOARD = "2-60, 5-90, 8-95, 12-100, 62-97, 93-4, 99-70";

const createPartialRecord = (fields) => fc.record(fields, { requiredKeys: [] });
const square = fc.integer({ min: -1, max: 101 });
const name = fc.constantFrom("ours", "OURS", "theirs", "last", "empty", "quick");
const noOptions = fc.constant({});

const OPTIONS = {
  new: createPartialRecord({
    players: fc.integer({ min: 1, max: 3 }),
    board: name,
    style: fc.constantFrom("emoji", "ascii"),
    dice: fc.constantFrom("bot", "typed"),
    pace: fc.constantFrom("live", "slow"),
    computers: fc.integer({ min: 0, max: 7 }),
    hosted: fc.boolean(),
  }),
  roll: createPartialRecord({ n: fc.integer({ min: 0, max: 7 }) }),
  snake: fc.record({ head: square, tail: square }),
  ladder: fc.record({ bottom: square, top: square }),
  remove: fc.record({ square: fc.constantFrom(2, 4, 16, 93) }),
  kick: fc.record({ player: fc.constantFrom(...USERS.map(({ id }) => id)), undo: fc.boolean() }),
  rules: createPartialRecord({ sides: fc.integer({ min: 2, max: 20 }), again: fc.boolean(), bump: fc.boolean() }),
  import: createPartialRecord({ text: fc.constantFrom(SHORT_BOARD, "1 2 3") }),
  forget: createPartialRecord({ everything: fc.boolean() }),
  ...Object.fromEntries(["save", "delete", "default", "show"].map((verb) => [`boards ${verb}`, fc.record({ name })])),
};

const user = fc.constantFrom(...USERS);
const anyCommand = fc.oneof(
  ...COMMANDS.filter(({ name, isComponentOnly }) => !isComponentOnly && !name.startsWith("race")).map(({ name }) =>
    fc.record({ user, command: fc.constant(name), options: OPTIONS[name] ?? noOptions }),
  ),
);
const step = fc.oneof(
  { weight: 8, arbitrary: anyCommand },
  { weight: 6, arbitrary: fc.record({ user, command: fc.constant("roll"), options: noOptions }) },
  {
    weight: 8,
    arbitrary: fc.record({
      user,
      messageOffset: fc.oneof(fc.constant(0), fc.nat(30)),
      buttonIndex: fc.constantFrom(0, 0, 0, 0, 1, 1, 2),
    }),
  },
  {
    weight: 3,
    arbitrary: fc.record({
      delayMs: fc.constantFrom(SECOND_MS, 91 * SECOND_MS, 91 * SECOND_MS, 21 * MINUTE_MS, 13 * HOUR_MS, 8 * DAY_MS),
    }),
  },
  { weight: 1, arbitrary: fc.constant({ restart: true }) },
);

const RULE_COMBINATIONS = FINISHES.flatMap((finish) =>
  [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => ({
    finish,
    again: Boolean(bits & 1),
    enter: Boolean(bits & 2),
    bump: Boolean(bits & 4),
  })),
);

/** Asserts the invariants between consecutive stored states of a match, for any request. */
function expectValidTransition(before, after, reply) {
  if (!before || before.id !== after?.id) return;
  expect(after.statistics.rollCount).toBeGreaterThanOrEqual(before.statistics.rollCount);
  for (const [index, seat] of before.seats.entries()) {
    const isVacated = seat.isInactive && seat.position === 0 && before.seats.length >= 8;
    if (getSeatUser(seat) && getSeatUser(after.seats[index]) && !isVacated)
      expect(getSeatUser(after.seats[index]).id, "numbers never shift").toBe(getSeatUser(seat).id);
    const isErased = seat.isInactive && !getSeatUser(seat);
    if (after.statistics.rollCount === before.statistics.rollCount && !isErased)
      expect(after.seats[index].position, "only rolls move tokens").toBe(seat.position);
  }
  const userIds = after.seats.flatMap((seat) => getSeatUser(seat)?.id ?? []);
  expect(new Set(userIds).size, "one seat each").toBe(userIds.length);
  if (before.statistics.rollCount > 0)
    expect([after.board.layout, after.board.rules], "the first roll freezes").toEqual([
      before.board.layout,
      before.board.rules,
    ]);
  if (after.statistics.rollCount > before.statistics.rollCount)
    expect(reply.results).toHaveLength(Math.min(10, after.statistics.rollCount - before.statistics.rollCount));
}

/** Asserts that each active user of a started match can cause a roll, by waiting and sending the roll command. */
async function expectMatchCanProgress(channel, match) {
  if (!["setup", "playing"].includes(match?.stage) || match.state.turnStartedAt === undefined) return;
  const stored = await channel.environment.keyv.store.get("channel:1");
  for (const activeUser of getActiveUsers(match)) {
    const copy = new TestChannel();
    await copy.environment.keyv.store.set("channel:1", stored);
    copy.environment.requestCount = channel.environment.requestCount;
    copy.environment.now = channel.environment.now + 12 * HOUR_MS;
    const user = USERS.find(({ id }) => id === activeUser.id);
    // The first command may only reclaim an automatic seat, and the second may only send a reminder.
    for (const _ of [1, 2, 3]) {
      await copy.environment.dispatcher.handleInteraction(copy.createRequest(user), {
        kind: "command",
        name: "roll",
        options: {},
      });
      copy.advanceClock(12 * HOUR_MS);
    }
    expect((await copy.readMatch()).statistics.rollCount).toBeGreaterThan(match.statistics.rollCount);
  }
}

test.each(RULE_COMBINATIONS)("any request sequence preserves the match invariants under %j", async (rules) => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 60, maxLength: 90 }), async (steps) => {
    vi.spyOn(Math, "random").mockImplementation(createSeededRandom(1));
    const channel = createPseudoLocaleChannel();
    await channel.runCommand(ASHA, "new");
    await channel.runCommand(ASHA, "import", { text: SHORT_BOARD });
    const interactiveMessages = [await channel.runCommand(ASHA, "rules", rules)];

    for (const { user, command, options, messageOffset, buttonIndex, delayMs, restart } of steps) {
      if (delayMs) channel.advanceClock(delayMs);
      if (restart) channel.environment.restart();
      if (!user) continue;

      const [storeBefore, before] = [await channel.environment.dumpStore(), await channel.readMatch()];
      const message = interactiveMessages.at(-1 - ((messageOffset ?? 0) % interactiveMessages.length));
      const reply = command
        ? await channel.sendCommand(user, command, options)
        : message.mode === "modal"
          ? await channel.submitModal(user, message, {
              text: SHORT_BOARD,
              board: "quick",
              computers: String(messageOffset % 3),
            })
          : await channel.pressButton(user, message, message.labels[buttonIndex % message.labels.length]);
      if (reply.mode === "modal" || reply.labels.length > 0) interactiveMessages.push(reply);

      expect(channel.environment.logEntries).toEqual([]);
      const isEphemeralWrite = /^(Saved|Deleted|Done|`\/snl new` now plays)/.test(reply.text);
      if ((reply.isEphemeral || reply.mode === "modal") && !isEphemeralWrite)
        expect(await channel.environment.dumpStore()).toBe(storeBefore);
      const after = await channel.readMatch();
      expectValidTransition(before, after, reply);
      if (after?.revision !== before?.revision) await expectMatchCanProgress(channel, after);
    }
    vi.spyOn(Math, "random").mockImplementation(createSeededRandom(1));
    await channel.environment.expectSameWithCache();
  });
  // Each rule combination has its own seed, so that the request sequences differ.
  await fc.assert(property, {
    numRuns: RUN_MULTIPLIER ** 2,
    endOnFailure: true,
    seed: fc.readConfigureGlobal().seed * 100 + RULE_COMBINATIONS.indexOf(rules),
  });
});
