import { describe, expect, test } from "vitest";
import { createSeededRandom, pickInteger } from "../support/boards.js";
import { ASHA, BEN, CLEO, createPseudoLocaleChannel, DEV, MINUTE_MS, MOD, openMatch } from "../support/test-channel.js";

async function openPickMatch(users, options = {}, rules = {}) {
  const channel = await openMatch(users, { board: "classic", ...options }, createPseudoLocaleChannel());
  await channel.runCommand(users[0], "rules", { pick: true, ...rules });
  return channel;
}

function pressWithDice(channel, user, message, label, ...nextDice) {
  channel.environment.scriptedRolls.push(...nextDice);
  return channel.pressButton(user, message, label);
}

function pickWithDice(channel, user, n, ...nextDice) {
  channel.environment.scriptedRolls.push(...nextDice);
  return channel.sendCommand(user, "roll", { n });
}

describe("a turn", () => {
  test("the first Roll freezes the rules and shows the dice, and a pick shows the next player's", async () => {
    const channel = await openPickMatch([ASHA, BEN]);
    const first = await channel.rollDice(ASHA, 5, 4);
    expect(first.labels).toEqual(["4 → 🪜 14", "5 → 5", "Join", "Picture"]);
    expect(first.text).toContain("move **4** or **5** from 0?");
    expect(first.text).toContain("Chances assume best play");
    await channel.expectUserError(() => channel.sendCommand(ASHA, "rules", { sides: 8 }), /froze/);

    const second = await pressWithDice(channel, ASHA, first, "4 → 🪜 14", 2, 2);
    expect(second.results).toEqual(["Player 1 -> 14 (ladder)"]);
    expect(second.text).toContain("picked 4, not 5");
    expect(second.text).not.toMatch(/Careful|to climb/);
    expect(second.labels).toEqual(["2 → 2", "Join", "Picture"]);
  });

  test("`n` picks a die, and a bare roll moves only if there is one outcome", async () => {
    const channel = await openPickMatch([ASHA]);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll", { n: 3 }), /I throw the dice/);
    await channel.rollDice(ASHA, 2, 3);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll", { n: 6 }), /show 2 and 3, not 6/);
    expect(await channel.sendCommand(ASHA, "roll")).toMatchObject({ mode: "public", results: [] });
    expect((await pickWithDice(channel, ASHA, 3, 2, 2)).text).not.toContain("typed");
    expect((await channel.sendCommand(ASHA, "roll")).results).toEqual(["Player 1 -> 5"]);
  });

  test("only the picked die counts for `enter` and `again`", async () => {
    const channel = await openPickMatch([ASHA, BEN], {}, { enter: true, again: true });
    const first = await channel.rollDice(ASHA, 6, 2);
    expect(first.labels.slice(0, 2)).toEqual(["2 → stay on 0", "6 → 6, roll again"]);
    const second = await pickWithDice(channel, ASHA, 2, 1, 3);
    expect(second.ping).toBe(BEN.id);
    expect(second.labels[0]).toBe("1/3 → stay on 0");
  });

  test("a press that takes a seat picks no die, and the host picks for an open seat", async () => {
    const channel = await openPickMatch([ASHA], { players: 3 });
    await channel.rollDice(ASHA, 2, 3);
    const second = await pickWithDice(channel, ASHA, 2, 5, 6);
    const seated = await channel.pressButton(BEN, second, "6 → 6");
    expect(seated.labels.slice(0, 2)).toEqual(["5 → 5", "6 → 6"]);
    expect(await channel.readPositions()).toEqual([2, 0, 0]);
    await channel.pressButton(ASHA, await pressWithDice(channel, BEN, seated, "5 → 5", 2, 3), "3 → 3");
    expect(await channel.readPositions()).toEqual([2, 5, 3]);
  });

  test("a double click on the first Roll moves nobody, even with one outcome", async () => {
    const channel = await openPickMatch([ASHA]);
    const opening = await channel.sendCommand(ASHA, "board");
    await pressWithDice(channel, ASHA, opening, "Roll", 2, 2);
    expect((await channel.pressButton(ASHA, opening, "Roll")).labels[0]).toBe("2 → 2");
    expect(await channel.readPositions()).toEqual([0]);
  });

  test("an outdated button seats a newcomer, and does not move a computer that is next", async () => {
    const channel = await openPickMatch([ASHA], { computers: 1 });
    await channel.runCommand(BEN, "join");
    const first = await channel.rollDice(ASHA, 2, 3);
    await channel.runCommand(ASHA, "leave");
    expect((await channel.pressButton(CLEO, first, "2 → 2")).text).toContain("is in");
    expect(await channel.readPositions()).toEqual([0, 0, 0, 0]);
  });

  test("a forgotten player's turn passes on with dice, and their own dice wait for them", async () => {
    const channel = await openPickMatch([ASHA, BEN]);
    await channel.rollDice(ASHA, 2, 3);
    await channel.runCommand(ASHA, "forget");
    expect((await channel.sendCommand(BEN, "board")).labels[0]).toMatch(/^\d/);
    await channel.runCommand(ASHA, "join");
    expect((await channel.readMatch()).seats[0]).toMatchObject({ holder: { id: ASHA.id }, pendingDice: [[2, 3]] });
  });

  test("with typed dice, an outdated Roll does not throw the bot's", async () => {
    const channel = await openPickMatch([ASHA, BEN], { dice: "typed" });
    const opening = await channel.sendCommand(ASHA, "board");
    await pickWithDice(channel, ASHA, 2);
    expect((await channel.pressButton(BEN, opening, "Roll")).labels[0]).toBe("Roll");
  });

  test("a vacated seat keeps its dice for whoever takes it", async () => {
    const channel = await openPickMatch([ASHA, BEN], { computers: 6 }, { bump: true });
    await channel.rollDice(ASHA, 2, 3);
    await channel.runCommand(ASHA, "leave");
    await channel.runCommand(CLEO, "join");
    expect((await channel.readMatch()).seats[0]).toMatchObject({ holder: { id: CLEO.id }, pendingDice: [[2, 3]] });
  });

  test("a button of another seat's die moves nobody, even with the same values", async () => {
    const channel = await openPickMatch([ASHA, BEN, CLEO]);
    const first = await channel.rollDice(ASHA, 2, 3);
    channel.environment.scriptedRolls.push(2, 3);
    expect((await channel.runCommand(ASHA, "leave")).labels[0]).toBe("2 → 2");
    await channel.pressButton(BEN, first, "3 → 3");
    expect(await channel.readPositions()).toEqual([0, 0, 0]);
  });
});

describe("the choice on 22 between 24 and 27", () => {
  /** Moves `users` and any computer to 22: by 4 and a ladder to 14, and then by 6 and 2. */
  async function advanceTo22(users, options, rules) {
    const channel = await openPickMatch(users, options, rules);
    const seatCount = users.length + (options?.computers ?? 0);
    const doubles = [4, 6, 2].flatMap((value) => Array(2 * seatCount).fill(value));
    await channel.rollDice(users[0], ...doubles, ...Array(seatCount).fill([5, 2]).flat());
    for (let round = 0; round < 3; round++) for (const user of users) await channel.sendCommand(user, "roll");
    expect(await channel.readPositions()).toEqual(Array(seatCount).fill(22));
    return channel;
  }

  test("a computer takes 24, and the ending grades only the person", async () => {
    const channel = await advanceTo22([ASHA], { computers: 1 });
    const reply = await pickWithDice(channel, ASHA, 5);
    expect(reply.results).toEqual(["Player 1 -> 27", "Player 2 -> 24"]);
    expect(reply.text).not.toMatch(/given away|better/);
    const { text } = await channel.runCommand(ASHA, "end");
    expect(text).toMatch(/Turns given away by picks: Asha 0\.7\n/);
    expect(text).toContain("Costliest pick: Asha took 22→27, and 22→24 was 0.7 turns better.");
  });

  test("a person's losses add up, and the costliest is named", async () => {
    const channel = await advanceTo22([ASHA]);
    await pickWithDice(channel, ASHA, 5, 1, 2);
    await pickWithDice(channel, ASHA, 2, 1, 1);
    await pickWithDice(channel, ASHA, 1);
    const { text } = await channel.runCommand(ASHA, "end");
    const [total, costliest] = [/picks: Asha (\S+)/, /27→29, and 27→84 was (\S+)/].map((pattern) =>
      Number(pattern.exec(text)[1]),
    );
    expect(total - costliest).toBeCloseTo(0.7, 0);
  });

  test("an absent player takes 27 with the dice on show, and is not graded", async () => {
    const channel = await advanceTo22([ASHA, BEN]);
    await channel.waitForTurnTimeout(BEN);
    expect((await channel.sendCommand(BEN, "roll")).results).toEqual(["Player 1 -> 27"]);
    await pickWithDice(channel, BEN, 2);
    const { text } = await channel.runCommand(ASHA, "end");
    expect(text).toMatch(/picks: Ben 0\.0\n/);
    expect(text).not.toContain("Costliest");
  });

  test.each([
    [{}, { bump: true }],
    [{ dice: "typed" }, {}],
  ])("nobody is graded with %j and %j", async (options, rules) => {
    const channel = await openPickMatch([ASHA], options, rules);
    await channel.rollDice(ASHA, 1, 2);
    await pickWithDice(channel, ASHA, 2);
    expect((await channel.runCommand(ASHA, "end")).text).not.toContain("given away");
  });
});

test("an undo returns a computer's dice to it, and keeps the rules frozen", async () => {
  const channel = await openPickMatch([ASHA], { computers: 1, dice: "typed" }, { again: true });
  const first = await pickWithDice(channel, ASHA, 3, 6, 6, 2, 2);
  expect(first.results).toEqual(["Player 1 -> 3", "Player 2 -> 6", "Player 2 -> 8"]);
  expect(first.labels[0]).toBe("Roll");
  await channel.runCommand(ASHA, "undo");
  await channel.expectUserError(() => channel.sendCommand(ASHA, "rules", { sides: 4 }), /froze/);
  expect((await pickWithDice(channel, ASHA, 5, 1, 1)).results.slice(1)).toEqual(first.results.slice(1));
});

test("a file can set it, and a task that starts with its name does not", async () => {
  const channel = await openMatch([ASHA]);
  await channel.runCommand(ASHA, "import", { text: "Pick 1 apple\n4 -> 14" });
  expect((await channel.readMatch()).board.rules.pick).toBe(false);
  await channel.runCommand(ASHA, "import", { text: "pick: yes\n4 -> 14" });
  expect((await channel.readMatch()).board.rules.pick).toBe(true);
});

test("a race refuses it", async () => {
  const channel = await openPickMatch([MOD]);
  await channel.expectUserError(() => channel.sendCommand(MOD, "race open", { every: 1 }), /played with `pick`/);
});

test("Setup turns rules on and off", async () => {
  const channel = await openPickMatch([ASHA]);
  const submitSetup = async (values) => {
    const modal = await channel.pressButton(ASHA, await channel.sendCommand(ASHA, "board"), "Setup");
    await channel.submitModal(ASHA, modal, values);
    return (await channel.readMatch()).board.rules;
  };
  expect(await submitSetup({ board: "quick" })).toMatchObject({ pick: true });
  expect(await submitSetup({ rules: "again,bump" })).toMatchObject({ pick: false, again: true, bump: true });
  expect(await submitSetup({ board: "classic", rules: "none" })).toMatchObject({ again: false, bump: false });

  await channel.runCommand(ASHA, "rules", { enter: true });
  await channel.runCommand(MOD, "boards save", { name: "ours" });
  await channel.runCommand(ASHA, "rules", { enter: false });
  expect(await submitSetup({ board: "ours", rules: "pick" })).toMatchObject({ enter: true, pick: true });
});

test("the leaderboard's minimum length is measured without it", async () => {
  const channel = await openPickMatch([ASHA, BEN], { board: "empty" });
  const { text } = await channel.runCommand(ASHA, "import", { text: "size: 24\n2 -> 3" });
  expect(text).toMatch(/→ [67]\.\d turns/);
  let reply = await channel.rollDice(ASHA, ...Array(16).fill(6));
  for (let turn = 0; turn < 7; turn++) reply = await channel.sendCommand(turn % 2 ? BEN : ASHA, "roll");
  expect(reply.text).toContain("It counts for the");
});

// Each pair of dice that the bot throws must end in exactly one place: played by a roll that stands, or still pending.
test.each([1, 2, 3, 4, 5, 6, 7, 8])("no sequence of requests throws a turn's dice twice (seed %i)", async (seed) => {
  const random = createSeededRandom(seed);
  const pickItem = (items) => items[pickInteger(random, 0, items.length - 1)];
  const options = { board: "empty", computers: seed % 3, dice: seed % 2 ? "typed" : undefined };
  const channel = await openPickMatch([ASHA, BEN], options, { again: seed > 4, bump: seed % 4 === 0 });
  const { environment } = channel;
  let thrownCount = 0;
  const nextRandom = environment.random;
  environment.random = () => {
    thrownCount++;
    return nextRandom();
  };
  const messages = [await channel.sendCommand(ASHA, "board")];
  const getDieLabels = ({ labels }) => labels.filter((label) => /^\d/.test(label));
  let typedCount = 0;
  let outdatedCount = 0;

  for (let step = 0; step < 250; step++) {
    const before = await channel.readMatch();
    if (/won|ended/.test(before.stage)) break;
    const current = before.seats[before.state.turnIndex];
    const users = [ASHA, BEN, CLEO, DEV];
    const user = (random() < 0.5 && users.find(({ id }) => id === current.holder.id)) || pickItem(users);
    const message = random() < 0.6 ? messages.at(-1) : pickItem(messages);
    const pressRoll = () => channel.pressButton(user, message, pickItem(getDieLabels(message)) ?? "Roll");
    const sendRequest = pickItem([
      pressRoll,
      pressRoll,
      pressRoll,
      () => channel.sendCommand(user, "roll"),
      () => channel.sendCommand(user, "roll", { n: pickInteger(random, 1, 6) }),
      () => channel.sendCommand(user, "undo"),
      () => channel.sendCommand(user, pickItem(["join", "board", user === ASHA ? "join" : "leave"])),
      () => channel.sendCommand(MOD, "rules", pickItem([{ sides: 5 }, { style: "ascii" }, { pace: "slow" }])),
      () => channel.advanceClock(2 * MINUTE_MS),
      () => environment.restart({ hasCache: random() < 0.5 }),
    ]);
    const reply = await sendRequest();
    if (reply?.buttons?.[0]?.customId.startsWith("roll|"))
      messages.push({ ...reply, match: await channel.readMatch() });

    const after = await channel.readMatch();
    const rolledCount = after.statistics.rollCount - before.statistics.rollCount;
    if (reply?.text?.includes("took back")) typedCount--;
    else if (rolledCount > 0 && after.state.latestRequest.rolls[0].source === "typed") typedCount++;
    const pendingCount = after.seats.flatMap(({ pendingDice = [] }) => pendingDice).length;
    expect(thrownCount / 2).toBe(after.statistics.rollCount - typedCount + pendingCount);

    for (const { id, pendingDice } of before.seats.filter((seat) => seat.pendingDice)) {
      const roll = rolledCount > 0 && after.state.latestRequest.rolls.find(({ player }) => player === id);
      if (roll) expect(new Set([roll.value, roll.otherValue])).toEqual(new Set(pendingDice[0]));
      else expect(after.seats[id - 1].pendingDice.slice(-pendingDice.length)).toEqual(pendingDice);
    }
    if (sendRequest === pressRoll && (message.match?.statistics.rollCount ?? 0) !== before.statistics.rollCount) {
      outdatedCount++;
      expect(after.statistics).toEqual(before.statistics);
    }
  }
  expect(thrownCount).toBeGreaterThan(10);
  expect(outdatedCount).toBeGreaterThan(3);
});
