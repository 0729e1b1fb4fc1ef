import { describe, expect, test } from "vitest";
import {
  ASHA,
  BEN,
  CLEO,
  createMember,
  DAY_MS,
  DEV,
  HOUR_MS,
  MINUTE_MS,
  MOD,
  OWNER,
  openMatch,
  playToWin,
  SECOND_MS,
  TestChannel,
} from "../support/test-channel.js";

describe("the Roll button", () => {
  test("a stale button still rolls on the user's turn, and otherwise refreshes its message", async () => {
    const channel = await openMatch([ASHA, BEN, CLEO]);
    const staleMessage = await channel.sendCommand(ASHA, "board");
    await channel.rollDice(ASHA, 3);
    expect(await channel.pressButton(CLEO, staleMessage, "Roll")).toMatchObject({
      mode: "update",
      results: ["Player 1 -> 3"],
    });
    expect((await channel.readMatch()).statistics.rollCount).toBe(1);
    channel.environment.scriptedRolls.push(5);
    expect((await channel.pressButton(BEN, staleMessage, "Roll")).results).toEqual(["Player 2 -> 5"]);
  });

  test("a stale button shows the win if the winning reply was lost", async () => {
    const channel = new TestChannel();
    await playToWin(channel, [ASHA, BEN], { finish: false });
    const staleMessage = await channel.sendCommand(ASHA, "board");
    await channel.rollDice(ASHA, 1);
    expect(await channel.pressButton(BEN, staleMessage, "Roll")).toMatchObject({
      results: ["Player 1 wins!"],
      labels: ["Rematch", "Recap", "Picture"],
    });
  });
});

describe("joining and leaving", () => {
  test("leaving passes the turn and the host role; rejoining restores the position and the turn order", async () => {
    const channel = await openMatch([ASHA, BEN, CLEO]);
    for (const user of [ASHA, BEN, CLEO]) await channel.rollDice(user, 4);
    expect(await channel.runCommand(ASHA, "leave")).toMatchObject({
      ping: BEN.id,
      text: expect.stringContaining("**Ben** is the host now"),
    });
    await channel.rollDice(BEN, 1);
    await channel.runCommand(ASHA, "join");
    await channel.rollDice(CLEO, 1);
    expect((await channel.rollDice(ASHA, 1)).results).toEqual(["Player 1 -> 5"]);
  });

  test("the match ends when the last user leaves, even if computers remain", async () => {
    const channel = await openMatch([ASHA], { computers: 2 });
    await channel.sendCommand(ASHA, "roll");
    expect((await channel.runCommand(ASHA, "leave")).labels).not.toContain("Roll");
    expect((await channel.readMatch()).stage).toBe("ended");
  });

  test("a kick persists through rematches, and ends with a new match", async () => {
    const channel = await openMatch([ASHA, BEN, CLEO]);
    await channel.runCommand(ASHA, "kick", { player: BEN.id });
    await channel.expectUserError(() => channel.sendCommand(BEN, "roll"), /removed/);
    await channel.pressButton(CLEO, await channel.runCommand(ASHA, "end"), "Rematch");
    await channel.expectUserError(() => channel.sendCommand(BEN, "join"), /removed/);
    await channel.runCommand(ASHA, "new");
    await channel.runCommand(BEN, "join");
  });
});

test("undoing a kick restores the seat and its leaderboard eligibility", async () => {
  const channel = new TestChannel();
  await playToWin(channel, [ASHA, BEN, CLEO], { finish: false });
  await channel.expectUserError(
    () => channel.sendCommand(ASHA, "kick", { player: BEN.id, undo: true }),
    /none to undo/,
  );
  await channel.runCommand(ASHA, "kick", { player: BEN.id });
  await channel.expectUserError(
    () => channel.sendCommand(CLEO, "kick", { player: BEN.id, undo: true }),
    /Only the host/,
  );
  expect((await channel.runCommand(ASHA, "kick", { player: BEN.id, undo: true })).text).toMatch(
    /back in.*\*\*Ben\*\* is in, as Player 2/s,
  );
  await channel.rollDice(ASHA, 2);
  expect((await channel.rollDice(BEN, 1)).results).toEqual(["Player 2 wins!"]);
  expect((await channel.sendCommand(BEN, "leaderboard")).text).toContain("**Ben** · 1 win");
});

describe("turn and idle timeouts", () => {
  test.each([BEN, MOD])("a host who waited for $name is not marked absent by that user's first roll", async (guest) => {
    const channel = await openMatch([ASHA]);
    channel.advanceClock(2 * MINUTE_MS);
    expect((await channel.rollDice(guest)).results).toEqual([]);
    await channel.expectUserError(() => channel.sendCommand(guest, "roll"), /turn/);
    channel.advanceClock(20 * SECOND_MS);
    await channel.runCommand(guest, "roll");
    channel.advanceClock(69 * SECOND_MS);
    await channel.expectUserError(() => channel.sendCommand(guest, "roll"), /you can roll for them/);
    expect((await channel.rollDice(ASHA, 3)).results).toEqual(["Player 1 -> 3"]);
  });

  test("in a live match a player can be rolled for 30 seconds after a reminder, and one missed turn makes the seat automatic", async () => {
    const channel = await openMatch([ASHA, BEN]);
    for (const user of [ASHA, BEN, ASHA]) await channel.rollDice(user, 1);
    channel.advanceClock(10 * MINUTE_MS);
    expect(await channel.sendCommand(ASHA, "roll")).toMatchObject({ mentionedUserIds: [BEN.id], results: [] });
    channel.advanceClock(29 * SECOND_MS);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll"), /you can roll for them/);
    channel.advanceClock(SECOND_MS);
    expect((await channel.rollDice(ASHA, 1)).text).toContain("now rolls automatically");
  });

  test("an automatic seat is not mentioned when its turn is next", async () => {
    const channel = await openMatch([ASHA, BEN, CLEO]);
    await channel.rollDice(ASHA, 1);
    await channel.waitForTurnTimeout(ASHA);
    await channel.rollDice(ASHA, 1);
    await channel.rollDice(CLEO, 1);
    expect(await channel.runCommand(ASHA, "leave")).toMatchObject({
      ping: undefined,
      text: expect.stringContaining("Ben is next"),
    });
  });

  test("a slow match has a 12-hour turn timeout, and no user can type a value for another", async () => {
    const channel = await openMatch([ASHA, BEN], { pace: "slow", dice: "typed" });
    expect((await channel.rollDice(ASHA, 1)).text).toContain(
      `<t:${(channel.environment.now + 12 * HOUR_MS) / 1000}:R>`,
    );
    channel.advanceClock(12 * HOUR_MS - SECOND_MS);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll"), /you can roll for them/);
    channel.advanceClock(SECOND_MS);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll", { n: 1 }), /without `n`/);
    expect((await channel.rollDice(ASHA, 2)).text).toContain(`<@${BEN.id}> is away, so I rolled 2`);
  });

  test("a moderator can roll for an absent player without being seated", async () => {
    const channel = await openMatch([ASHA, BEN]);
    await channel.rollDice(ASHA, 1);
    await channel.waitForTurnTimeout(MOD);
    expect((await channel.rollDice(MOD, 2)).results).toEqual(["Player 2 -> 2"]);
    expect(await channel.readPositions()).toEqual([1, 2]);
  });

  test("an absent player's whole turn is played, and counts as one missed turn", async () => {
    const channel = await openMatch([ASHA, BEN], { pace: "slow" });
    await channel.runCommand(ASHA, "rules", { again: true });
    for (const user of [ASHA, BEN, ASHA]) await channel.rollDice(user, 1);
    channel.advanceClock(12 * HOUR_MS);
    expect((await channel.rollDice(ASHA, 6, 6, 1)).results).toEqual([
      "Player 2 -> 7",
      "Player 2 -> 13",
      "Player 2 -> 14",
    ]);
    expect((await channel.rollDice(ASHA, 1)).results).toHaveLength(1);
  });

  test("a match of only automatic seats plays one round per reply", async () => {
    const channel = await openMatch([ASHA, BEN], { computers: 1 });
    await channel.sendCommand(ASHA, "roll");
    for (let missCount = 0; missCount < 2; missCount++) {
      await channel.waitForTurnTimeout(MOD);
      await channel.runCommand(MOD, "roll");
    }
    expect((await channel.runCommand(MOD, "roll")).results).toHaveLength(3);
  });

  test("the first player of a rematch can be rolled for", async () => {
    const channel = new TestChannel();
    await channel.pressButton(ASHA, await playToWin(channel, [ASHA, BEN]), "Rematch");
    await channel.waitForTurnTimeout(ASHA);
    expect((await channel.rollDice(ASHA, 4)).text).toContain(`<@${BEN.id}> is away`);
  });

  test.each([
    ["a live match", [ASHA, BEN], {}, ["roll"], 20 * MINUTE_MS],
    ["a slow match of two", [ASHA, BEN], { pace: "slow" }, ["roll"], 7 * DAY_MS],
    ["a slow match of one", [ASHA], { pace: "slow" }, ["roll"], 20 * MINUTE_MS],
    ["a member's hosted match with no players", [ASHA], { hosted: true }, [], 20 * MINUTE_MS],
    ["a member's manually edited board", [ASHA], {}, ["snake"], 20 * MINUTE_MS],
    ["a moderator's generated board", [MOD], {}, ["generate"], 20 * MINUTE_MS],
    ["a moderator's manually edited board", [MOD], {}, ["snake"], 7 * DAY_MS],
    ["a moderator's saved board", [MOD], {}, ["snake", "boards save"], 20 * MINUTE_MS],
    ["a moderator's board, edited since it was saved", [MOD], {}, ["snake", "boards save", "note"], 7 * DAY_MS],
  ])("a non-player can replace %s after its idle timeout", async (_, users, options, commands, idleTimeoutMs) => {
    const channel = await openMatch(users, options);
    for (const name of commands)
      await channel.runCommand(users[0], name, { head: 9, tail: 2, name: "ours", square: 5, text: "Sing" });
    const { layout, origin } = (await channel.readMatch()).board;
    channel.advanceClock(idleTimeoutMs - SECOND_MS);
    await channel.expectUserError(() => channel.sendCommand(DEV, "new"), /already going/);
    channel.advanceClock(SECOND_MS);
    await channel.pressButton(
      DEV,
      await channel.expectUserError(() => channel.sendCommand(DEV, "new"), /Replace/),
      "Confirm",
    );
    expect((await channel.readMatch()).host.name).toBe("Dev");
    if (origin === "named") return;
    await channel.runCommand(DEV, "new", { board: "last" });
    expect((await channel.readMatch()).board.layout).toEqual(layout);
  });
});

test("seven computers each get their result line in the same reply", async () => {
  const channel = await openMatch([ASHA], { computers: 7 });
  const { results, ping } = await channel.rollDice(ASHA, 1, 2, 3, 4, 5, 6, 1, 2);
  expect(results).toEqual([1, 2, 3, 4, 5, 6, 1, 2].map((square, index) => `Player ${index + 1} -> ${square}`));
  expect(ping).toBeUndefined();
});

test("beyond ten result lines, a reply reports the number of omitted rolls", async () => {
  const channel = await openMatch([ASHA], { computers: 1 });
  await channel.runCommand(ASHA, "rules", { again: true });
  const { results, text } = await channel.rollDice(ASHA, 1, ...Array(11).fill(6), 2);
  expect([results[0], results[1], results[9]]).toEqual(["Player 1 -> 1", "Player 2 -> 24", "Player 2 -> 68"]);
  expect(text).toContain("3 rolls later");
});

test("in a slow match, a Join that takes the turn posts a new message", async () => {
  const channel = await openMatch([ASHA], { pace: "slow" });
  const message = await channel.rollDice(ASHA, 1);
  expect((await channel.pressButton(BEN, message, "Join")).mode).toBe("public");
  expect((await channel.pressButton(CLEO, message, "Join")).mode).toBe("update");
});

test("in a hosted match the host has no seat, the bot rolls the dice, and play waits for Start", async () => {
  const channel = new TestChannel();
  const lobby = await channel.runCommand(ASHA, "new", { hosted: true });
  await channel.expectUserError(() => channel.pressButton(ASHA, lobby, "Start"), /Nobody has joined/);
  await channel.pressButton(BEN, lobby, "Join");
  await channel.runCommand(BEN, "leave");
  await channel.pressButton(CLEO, lobby, "Join");
  await channel.expectUserError(() => channel.sendCommand(CLEO, "roll"), /not started/);
  await channel.expectUserError(() => channel.pressButton(CLEO, lobby, "Start"), /Only the host/);
  await channel.pressButton(MOD, lobby, "Start");
  await channel.expectUserError(() => channel.sendCommand(ASHA, "roll"), /turn/);
  await channel.expectUserError(() => channel.sendCommand(CLEO, "roll", { n: 6 }), /I throw the dice/);
  expect((await channel.rollDice(CLEO, 2)).results).toEqual(["Player 2 -> 2"]);
});

describe("a hosted match", () => {
  test.each([
    ["its host is a moderator and it has no players", [MOD]],
    ["it has players", [ASHA, BEN, CLEO]],
  ])("cannot be replaced by a member for 7 days, when %s", async (_, users) => {
    const channel = await openMatch(users, { hosted: true });
    channel.advanceClock(7 * DAY_MS - SECOND_MS);
    for (const user of [DEV, BEN])
      await channel.expectUserError(() => channel.sendCommand(user, "new"), /already going/);
    channel.advanceClock(SECOND_MS);
    await channel.expectUserError(() => channel.sendCommand(DEV, "new"), /Replace/);
  });

  test("transfers the host role to a player only after the host confirms", async () => {
    const channel = await openMatch([ASHA, BEN], { hosted: true });
    const confirmation = await channel.expectUserError(
      () => channel.sendCommand(ASHA, "leave"),
      /make \*\*Ben\*\* the host/,
    );
    expect((await channel.pressButton(ASHA, confirmation, "Confirm")).text).toContain("**Ben** is the host now");
  });
});

describe("a vacated seat", () => {
  const transientUsers = Array.from({ length: 9 }, (_, index) => createMember(10 + index));

  test.each(["before", "after"])("that never moved is reusable, with bump set %s the departures", async (when) => {
    const channel = await openMatch([ASHA]);
    if (when === "before") await channel.runCommand(ASHA, "rules", { bump: true });
    for (const user of transientUsers)
      await channel.runCommand(user, "join").then(() => channel.runCommand(user, "leave"));
    await channel.runCommand(ASHA, "rules", { bump: true });
    for (const user of [BEN, ...transientUsers.slice(3)]) await channel.runCommand(user, "join");
    for (const user of [CLEO, ...transientUsers.slice(0, 3)])
      await channel.expectUserError(() => channel.sendCommand(user, "join"), /All 8 seats/);
  });

  test("inherits none of its previous user's statistics", async () => {
    const channel = await openMatch([ASHA, BEN], { computers: 6 });
    await channel.runCommand(ASHA, "import", { text: "2-90" });
    await channel.runCommand(ASHA, "rules", { bump: true });
    await channel.rollDice(ASHA, 1, 3, 3, 3, 3, 3, 3);
    await channel.rollDice(BEN, 2);
    await channel.runCommand(BEN, "forget");
    await channel.runCommand(CLEO, "join");
    expect((await channel.sendCommand(ASHA, "board")).text).not.toContain("Last roll");
    expect((await channel.runCommand(ASHA, "end")).text).not.toContain("climb");
  });
});

test("bump allows at most eight seats, and hides the win probabilities", async () => {
  const nineSeatChannel = await openMatch([ASHA], { players: 9 });
  await nineSeatChannel.expectUserError(
    () => nineSeatChannel.sendCommand(ASHA, "rules", { bump: true }),
    /at most 8 seats/,
  );
  const channel = await openMatch([ASHA, BEN], { computers: 6 });
  await channel.runCommand(ASHA, "rules", { bump: true });
  await channel.expectUserError(() => channel.sendCommand(CLEO, "join"), /All 8 seats/);
  const { text } = await channel.rollDice(ASHA, 1, 1, 2, 3, 4, 5, 6);
  expect(text).toContain("sends **Asha** back to 0");
  expect(text).not.toContain("%");
  expect((await channel.sendCommand(ASHA, "odds")).text).toContain("not counting bumps");
  expect((await channel.sendCommand(CLEO, "rules")).text).toContain("sends them to 0");
});

test("the final message summarizes the match, and a rematch keeps the board, the rules and the active players", async () => {
  const channel = await openMatch([ASHA, BEN, CLEO]);
  await channel.runCommand(ASHA, "import", { text: "1-50, 2-30, 33-4, 51-100" });
  await channel.runCommand(ASHA, "rules", { finish: "pass" });
  for (const [user, value] of [
    [ASHA, 2],
    [BEN, 1],
    [CLEO, 3],
    [ASHA, 3],
  ])
    await channel.rollDice(user, value);
  await channel.runCommand(CLEO, "leave");
  const finalMessage = await channel.rollDice(BEN, 1);
  expect(finalMessage.text).toMatch(/1st .*Ben · \*\*100\*\*\n2nd .*Asha · \*\*4\*\*/);
  expect(finalMessage.text).toMatch(/^## 🏆 Ben wins in 2 turns.*climb 1→50: Ben\n.*fall 33→4: Asha/s);

  await channel.expectUserError(() => channel.pressButton(DEV, finalMessage, "Rematch"), /Only this game's players/);
  expect((await channel.pressButton(ASHA, finalMessage, "Rematch")).ping).toBe(BEN.id);
  expect(await channel.readMatch()).toMatchObject({
    board: { layout: { jumps: { length: 4 } }, rules: { finish: "pass" } },
    seats: [
      { holder: { name: "Asha" }, position: 0 },
      { holder: { name: "Ben" }, position: 0 },
    ],
  });
  await channel.expectUserError(() => channel.pressButton(BEN, finalMessage, "Rematch"), /earlier game/);
});

describe("the leaderboard", () => {
  const readScores = async (channel) =>
    (await channel.environment.keyv.get("scores:server"))?.leaders.map(([, ...rest]) => rest);

  test("counts players who rolled, even if they have left, and shows the caller's own row", async () => {
    const channel = new TestChannel();
    await playToWin(channel, [ASHA, BEN, CLEO], { finish: false });
    await channel.runCommand(CLEO, "leave");
    await channel.rollDice(ASHA, 3);
    await channel.runCommand(DEV, "join");
    await channel.rollDice(BEN, 1);
    expect(await readScores(channel)).toEqual([
      ["Ben", 1, 1],
      ["Asha", 0, 1],
      ["Cleo", 0, 1],
    ]);
    expect((await channel.sendCommand(CLEO, "leaderboard")).text).toMatch(/You: 2nd \*\*Cleo\*\* · 0 wins in 1 game/);
    expect((await channel.createSibling("2", "elsewhere").sendCommand(CLEO, "leaderboard")).text).toContain("Nobody");
  });

  test.each([
    [3, "wins", ["Ben", "Asha", "Cleo"]],
    [3, "loses", ["Asha", "Ben", "Cleo"]],
  ])("counts users who join after the host's roll %i, when one of them %s", async (rollCount, outcome, names) => {
    const channel = await openMatch([ASHA]);
    await channel.runCommand(ASHA, "ladder", { bottom: 5, top: 100 });
    for (let roll = 0; roll < rollCount; roll++) await channel.rollDice(ASHA, 1);
    for (const user of [BEN, CLEO]) await channel.runCommand(user, "join");
    for (const user of [BEN, CLEO]) await channel.rollDice(user, 1);
    let ending = await channel.rollDice(ASHA, outcome === "wins" ? 1 : 2);
    if (outcome === "wins") ending = await channel.rollDice(BEN, 4);
    expect(ending.text).toContain("It counts for the `/snl leaderboard`.");
    expect(await readScores(channel)).toEqual(names.map((name, index) => [name, Number(index === 0), 1]));
  });

  test.each([
    [4, /It counts for the `\/snl leaderboard`\./, ["Cleo", "Asha", "Ben"]],
    [5, /but not for Cleo, who joined in too late/, ["Asha", "Ben"]],
  ])("applies the late-join limit to a winner who first rolls after %i rounds", async (roundCount, ending, names) => {
    const channel = await openMatch([ASHA, BEN]);
    await channel.runCommand(ASHA, "ladder", { bottom: 6, top: 100 });
    for (let round = 0; round < roundCount; round++) for (const user of [ASHA, BEN]) await channel.rollDice(user, 1);
    expect((await channel.rollDice(CLEO, 6)).text).toMatch(ending);
    expect((await readScores(channel)).map(([name]) => name)).toEqual(names);
  });

  test("never counts typed dice, solo matches or matches against computers", async () => {
    const channel = new TestChannel();
    await playToWin(channel, [ASHA]);
    await openMatch([ASHA, BEN], { dice: "typed" }, channel);
    await channel.runCommand(ASHA, "ladder", { bottom: 2, top: 100 });
    await channel.sendCommand(ASHA, "roll", { n: 1 });
    expect((await channel.rollDice(BEN, 2)).results).toEqual(["Player 2 wins!"]);
    await openMatch([ASHA], { computers: 1 }, channel);
    await channel.runCommand(ASHA, "ladder", { bottom: 2, top: 100 });
    expect((await channel.rollDice(ASHA, 2)).results).toEqual(["Player 1 wins!"]);
    expect(await readScores(channel)).toBeUndefined();
  });

  test("stays within the message limits with 10,000 users", async () => {
    const channel = new TestChannel();
    const scoreRows = Array.from({ length: 10_000 }, (_, index) => [
      index === 9999 ? ASHA.id : `${index}`,
      "🐍".repeat(32),
      10_000 - index,
      10_000,
    ]);
    await channel.environment.keyv.set("scores:server", { version: 1, scores: scoreRows });
    for (const _ of ["as one record", "in parts"])
      expect((await channel.sendCommand(ASHA, "leaderboard")).text).toContain("You: 10000th");
  });
});

describe("forget", () => {
  async function createPopulatedGuild() {
    const channel = new TestChannel();
    await playToWin(channel, [BEN, ASHA]);
    const hostedChannel = await openMatch([BEN, ASHA, CLEO], {}, channel.createSibling("2"));
    await hostedChannel.rollDice(BEN, 1);
    const kickChannel = await openMatch([ASHA, BEN], {}, channel.createSibling("3"));
    await kickChannel.runCommand(ASHA, "kick", { player: BEN.id });
    const corruptChannel = await openMatch([BEN], {}, channel.createSibling("4"));
    await channel.environment.keyv.store.set("channel:4", `{"torn": "${BEN.id} Ben`);
    await corruptChannel.runCommand(MOD, "new");
    await channel.runCommand(MOD, "boards save", { name: "ours" });
    return { channel, hostedChannel };
  }

  test("erases the caller's id and name from all of the guild's records, and its matches continue", async () => {
    const { channel, hostedChannel } = await createPopulatedGuild();
    const confirmation = await channel.expectUserError(() => channel.sendCommand(BEN, "forget"), /cannot be undone/);
    await channel.pressButton(BEN, confirmation, "Confirm");
    expect(await channel.environment.dumpStore()).not.toMatch(new RegExp(`${BEN.id}|Ben`));
    expect((await hostedChannel.rollDice(ASHA, 2)).results).toEqual(["Player 2 -> 2"]);
    expect((await channel.sendCommand(ASHA, "board")).text).toContain("Player 1 wins in");
    expect((await channel.sendCommand(ASHA, "leaderboard")).text).toContain("Asha");
  });

  test("changes nothing where the id appears only in another user's name or note", async () => {
    const channel = await openMatch([{ ...ASHA, name: BEN.id }]);
    await channel.runCommand({ ...ASHA, name: BEN.id }, "note", { square: 5, text: BEN.id });
    const scores = Array.from({ length: 5006 }, (_, index) => [
      createMember(100 + index).id,
      index ? "other" : BEN.id,
      5006 - index,
      6000,
    ]);
    await channel.environment.keyv.set("scores:server", { version: 1, scores });
    await channel.sendCommand(ASHA, "leaderboard");
    const before = await channel.environment.dumpStore();
    await channel.runCommand(BEN, "forget");
    expect(await channel.environment.dumpStore()).toBe(before);
    expect((await channel.sendCommand(createMember(5105), "leaderboard")).text).toContain("You: 5006th");
  });

  test("does not undo a kick, and does not consume a seat", async () => {
    const channel = await openMatch([ASHA, BEN], { computers: 5 });
    await channel.runCommand(ASHA, "rules", { bump: true });
    await channel.runCommand(ASHA, "kick", { player: BEN.id });
    await channel.runCommand(BEN, "forget");
    await channel.expectUserError(() => channel.sendCommand(BEN, "join"), /removed/);
    for (const _ of [1, 2, 3]) await channel.runCommand(CLEO, "join").then(() => channel.runCommand(CLEO, "forget"));
    expect((await channel.readMatch()).seats).toHaveLength(8);
  });

  test.each([
    ["a newer version's record", "channel:2", { version: 99, host: BEN.id }],
    ["a corrupt channel index", "channels:server", "torn"],
  ])("erases the other records despite %s, and reports the exception", async (_, key, value) => {
    const { channel } = await createPopulatedGuild();
    await channel.environment.keyv.set(key, value);
    expect((await channel.runCommand(BEN, "forget")).text).toContain("except for some records");
    expect(JSON.stringify(await channel.environment.keyv.get("scores:server"))).not.toContain(BEN.id);
    expect(await channel.environment.keyv.get(key)).toEqual(value);
  });

  test("everything requires Manage Server and a current confirmation, and does not affect other guilds", async () => {
    const { channel } = await createPopulatedGuild();
    await openMatch([BEN], {}, channel.createSibling("9", "elsewhere"));
    await channel.expectUserError(() => channel.sendCommand(MOD, "forget", { everything: true }), /Manage Server/);
    const confirmation = await channel.sendCommand(OWNER, "forget", { everything: true });
    await channel.expectUserError(() => channel.pressButton(MOD, confirmation, "Confirm"), /Manage Server/);
    await openMatch([CLEO], {}, channel.createSibling("5"));
    await channel.pressButton(
      OWNER,
      await channel.expectUserError(() => channel.pressButton(OWNER, confirmation, "Confirm"), /Delete every/),
      "Confirm",
    );
    expect((await channel.environment.dumpStore()).match(/^\S+/gm)).toEqual(["channel:9", "channels:elsewhere"]);
  });
});
