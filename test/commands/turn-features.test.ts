import { describe, expect, test } from "vitest";
import { replayEventLog } from "../../src/match/turns/replay.js";
import { Store } from "../../src/storage/database/store.js";
import { CHANNEL } from "../../src/storage/record-types.js";
import { readLog } from "../../src/storage/repositories/event-log.js";
import { addScores, compareScores } from "../../src/storage/repositories/leaderboard.js";
import { formatPercent } from "../../src/views/turns/standings.js";
import {
  ASHA,
  BEN,
  CLEO,
  createMember,
  DEV,
  MINUTE_MS,
  MOD,
  openMatch,
  playToWin,
  SECOND_MS,
  TestChannel,
} from "../support/test-channel.js";

const readSeatNames = async (channel) =>
  (await channel.readMatch()).seats
    .filter(({ isInactive }) => !isInactive)
    .map(({ holder }) => holder.name ?? holder.kind);
const findNextUser = ({ text }, users) => users.find(({ id }) => new RegExp(`<@${id}>, (your|roll)`).test(text));

describe("the roll message", () => {
  test("highlights a long snake, a lead change, and a near miss, and is short otherwise", async () => {
    const channel = await openMatch([ASHA, BEN]);
    await channel.runCommand(ASHA, "import", { text: "1-84, 2-50, 87-24" });
    await channel.rollDice(ASHA, 1);
    await channel.rollDice(BEN, 2);
    expect((await channel.rollDice(ASHA, 2)).text).toContain("Just missed the snake on 87");
    const ordinaryRoll = await channel.rollDice(BEN, 1);
    expect(ordinaryRoll.text).toMatch(/^🔷 \*\*Ben\*\* rolled 1: 50→51\n-# Player 2 -> 51\n/);
    expect(ordinaryRoll.text).toMatch(/Asha · \*\*86\*\* · \d+% to win.*-# Careful: 1 lands on the snake 87→24/s);
    expect((await channel.rollDice(ASHA, 1)).text).toMatch(/87 🐍 24 😱\n.*\n👑 \*\*Ben\*\* takes the lead/);
  });

  test("reports a large change in the chance of winning, if the lead stays", async () => {
    const channel = await openMatch([ASHA, BEN]);
    await channel.runCommand(ASHA, "import", { text: "8-90" });
    await channel.rollDice(ASHA, 6);
    await channel.rollDice(BEN, 1);
    expect((await channel.rollDice(ASHA, 2)).text).toMatch(/Asha is now \d+% to win, up from \d+%/);
  });

  test("gives each computer's move a named line, and then only the chances", async () => {
    const channel = await openMatch([ASHA], { computers: 3 });
    const { text } = await channel.rollDice(ASHA, 1, 2, 3, 4);
    expect(text).toContain("⭐ **Computer 3** rolled 3: 0→3\n-# Player 3 -> 3\n");
    expect(text).toMatch(/\n💜 \d+% {2}⭐ \d+% {2}🔷 \d+% {2}🔴 \d+% to win\n/);
  });

  test("the opening gives the length for those who are seated", async () => {
    const channel = new TestChannel();
    expect((await channel.runCommand(ASHA, "new")).text).toContain(
      "about 39 rolls with 1 player. Friends can press **Join**",
    );
    expect((await channel.runCommand(BEN, "join")).text).toContain("about 52 rolls with 2 players.");
  });

  test("Picture offers only the host a switch to that style, for that match only", async () => {
    const channel = await openMatch([ASHA, BEN]);
    const message = await channel.rollDice(ASHA, 1);
    expect((await channel.pressButton(BEN, message, "Picture")).labels).toEqual([]);
    const offer = await channel.pressButton(ASHA, message, "Picture");
    expect(await channel.pressButton(ASHA, offer, "Use pictures")).toMatchObject({
      mode: "public",
      files: [{ name: "board.jpg" }],
    });
    await channel.runCommand(ASHA, "new");
    await channel.expectUserError(() => channel.pressButton(ASHA, offer, "Use pictures"), /earlier game/);
  });

  test("a user's name change is applied, and a right-to-left name is wrapped in bidi isolates", async () => {
    const channel = await openMatch([ASHA, BEN]);
    await channel.rollDice({ ...ASHA, name: "דני" }, 1);
    expect((await channel.rollDice(BEN, 1)).text).toContain("🔴 \u2068דני\u2069 · **1**");
  });
});

describe("match setup", () => {
  test("Setup changes the board, style, pace and computers, and keeps every user's seat", async () => {
    const channel = new TestChannel();
    const openingMessage = await channel.runCommand(ASHA, "new", { computers: 3 });
    await channel.pressButton(BEN, openingMessage, "Join");
    await channel.expectUserError(() => channel.pressButton(BEN, openingMessage, "Setup"), /Only the host/);
    const modal = await channel.pressButton(ASHA, openingMessage, "Setup");
    channel.environment.restart();
    await channel.submitModal(ASHA, modal, { board: "quick", style: "ascii", pace: "slow", computers: "1" });
    expect(await channel.readMatch()).toMatchObject({
      board: { name: "quick" },
      options: { style: "ascii", pace: "slow" },
    });
    expect(await readSeatNames(channel)).toEqual(["Asha", "computer", "Ben"]);
    await channel.submitModal(ASHA, modal, { board: "-", computers: "4" });
    expect(await readSeatNames(channel)).toEqual(["Asha", "computer", "computer", "computer", "Ben", "computer"]);

    await channel.runCommand(ASHA, "new");
    await channel.expectUserError(() => channel.submitModal(ASHA, modal, { board: "empty" }), /earlier game/);
  });

  test("the host's new before the first roll keeps the players, and display options can change during play", async () => {
    const channel = await openMatch([ASHA, BEN, CLEO]);
    expect((await channel.sendCommand(ASHA, "new", { size: 30 })).isEphemeral).toBe(false);
    expect(await readSeatNames(channel)).toEqual(["Asha", "Ben", "Cleo"]);
    await channel.rollDice(ASHA, 1);
    await channel.expectUserError(() => channel.sendCommand(BEN, "rules", { style: "ascii" }), /Only the host/);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "rules", { style: "ascii", again: true }), /froze/);
    expect((await channel.runCommand(ASHA, "rules", { style: "ascii" })).text).toContain("```");
  });

  test("invite mentions one user, including after a confirmation", async () => {
    const channel = await openMatch([ASHA]);
    await channel.rollDice(ASHA, 1);
    expect((await channel.runCommand(ASHA, "new", { invite: BEN.id })).mentionedUserIds).toEqual([BEN.id]);
  });

  test("a user cannot invite themselves", async () => {
    const channel = new TestChannel();
    await channel.expectUserError(
      () => channel.sendCommand(ASHA, "new", { invite: ASHA.id }),
      /cannot invite yourself/,
    );
  });

  test("the New game button opens a match only if the channel still has none", async () => {
    const channel = new TestChannel();
    const [first, second] = [await channel.sendCommand(ASHA, "roll"), await channel.sendCommand(BEN, "board")];
    channel.environment.restart();
    expect((await channel.pressButton(ASHA, first, "New game")).text).toContain("New game");
    await channel.expectUserError(() => channel.pressButton(BEN, second, "New game"), /a game here by now/);
  });

  test("Keep classic adds the first jump to the classic board, only while it is the only jump", async () => {
    const channel = new TestChannel();
    await channel.runCommand(ASHA, "new");
    const edit = await channel.runCommand(ASHA, "snake", { head: 16, tail: 2, note: "Mine" });
    channel.environment.restart();
    await channel.expectUserError(() => channel.pressButton(BEN, edit, "Keep classic"), /Only the host/);
    await channel.pressButton(ASHA, edit, "Keep classic");
    expect(await channel.readLayout()).toMatchObject({ length: 19, 3: [16, 2, "Mine"] });
    await channel.expectUserError(() => channel.pressButton(ASHA, edit, "Keep classic"), /has changed/);
    await channel.runCommand(ASHA, "new");
    await channel.expectUserError(() => channel.pressButton(ASHA, edit, "Keep classic"), /earlier game/);
  });
});

describe("match progress", () => {
  test("a reminder is sent once per turn, and rolling for a player mentions them in a new message", async () => {
    const channel = await openMatch([ASHA, BEN, CLEO]);
    const message = await channel.rollDice(ASHA, 1);
    channel.advanceClock(19 * SECOND_MS);
    await channel.expectUserError(() => channel.pressButton(CLEO, message, "Roll"), /turn/);
    channel.advanceClock(SECOND_MS);
    expect(await channel.pressButton(CLEO, message, "Roll")).toMatchObject({
      mode: "public",
      mentionedUserIds: [BEN.id],
      results: [],
    });
    await channel.expectUserError(() => channel.pressButton(ASHA, message, "Roll"), /turn/);
    channel.advanceClock(70 * SECOND_MS);
    const newMessage = await channel.sendCommand(CLEO, "board");
    expect(await channel.pressButton(ASHA, newMessage, "Roll")).toMatchObject({
      mode: "public",
      mentionedUserIds: [CLEO.id, BEN.id],
    });
    channel.advanceClock(20 * SECOND_MS);
    expect((await channel.sendCommand(ASHA, "roll")).mentionedUserIds).toEqual([CLEO.id]);
  });

  test("an absent host times out once, but a host who has edited the board has no turn timeout", async () => {
    const channel = await openMatch([ASHA, BEN]);
    await channel.waitForTurnTimeout(BEN);
    expect((await channel.rollDice(BEN, 1)).mentionedUserIds).toEqual([ASHA.id]);
    expect((await channel.rollDice(BEN, 2, 3)).results).toEqual(["Player 2 -> 2", "Player 1 -> 4"]);

    const editedChannel = await openMatch([ASHA, BEN]);
    await editedChannel.runCommand(ASHA, "snake", { head: 9, tail: 2 });
    editedChannel.advanceClock(10 * MINUTE_MS);
    await editedChannel.expectUserError(() => editedChannel.sendCommand(BEN, "roll"), /first roll never comes/);
  });

  test("in a rematch, each absent player costs one turn timeout, and a player who left costs none", async () => {
    const channel = new TestChannel();
    const finalMessage = await playToWin(channel, [ASHA, BEN, CLEO, DEV]);
    expect((await channel.runCommand(DEV, "leave")).text).toContain("left");
    expect((await channel.pressButton(ASHA, finalMessage, "Rematch")).mentionedUserIds).toEqual([BEN.id, CLEO.id]);
    for (const _ of [BEN, CLEO]) {
      await channel.waitForTurnTimeout(ASHA);
      await channel.rollDice(ASHA, 3);
    }
    expect((await channel.rollDice(ASHA, 3, 3, 3)).results).toHaveLength(3);
  });

  test("a rematch keeps the tokens, rolls immediately for a computer that goes first, and counts the wins", async () => {
    const channel = await openMatch([ASHA], { computers: 1 });
    await channel.runCommand(ASHA, "ladder", { bottom: 2, top: 100 });
    const finalMessage = await channel.rollDice(ASHA, 2);
    channel.environment.scriptedRolls.push(1);
    expect((await channel.pressButton(ASHA, finalMessage, "Rematch")).results).toEqual(["Player 2 -> 1"]);
    expect((await channel.rollDice(ASHA, 2)).text).toMatch(/🔴 \*\*Asha.*Wins so far: Asha 2, Computer 2 0/s);
  });

  test("a rematch that a computer starts still accepts typed rolls, and its winner stays first after leaving", async () => {
    const channel = await openMatch([ASHA, BEN], { computers: 1 });
    await channel.runCommand(ASHA, "ladder", { bottom: 2, top: 100 });
    channel.environment.scriptedRolls.push(1);
    await channel.pressButton(ASHA, await channel.runCommand(ASHA, "roll", { n: 2 }), "Rematch");
    await channel.runCommand(BEN, "roll", { n: 2 });
    await channel.runCommand(BEN, "leave");
    expect((await channel.sendCommand(ASHA, "board")).text).toMatch(/1st .*Ben/);
  });

  test("undo cannot restore an erased winner", async () => {
    const channel = await openMatch([BEN, ASHA]);
    await channel.runCommand(BEN, "ladder", { bottom: 2, top: 100 });
    await channel.runCommand(BEN, "roll", { n: 2 });
    await channel.runCommand(BEN, "forget");
    await channel.expectUserError(() => channel.sendCommand(ASHA, "undo"), /Only the latest roll/);
  });

  test("the turn timer starts when a host whose edit had stopped it leaves", async () => {
    const channel = await openMatch([ASHA, BEN, CLEO]);
    await channel.runCommand(ASHA, "snake", { head: 9, tail: 2 });
    await channel.runCommand(ASHA, "leave");
    await channel.waitForTurnTimeout(CLEO);
    expect((await channel.rollDice(CLEO, 1)).results).toEqual(["Player 2 -> 1"]);
  });

  test("a fast match played with buttons posts at most one message a minute", async () => {
    const users = [ASHA, BEN, CLEO, DEV];
    const channel = await openMatch(users, { board: "classic" });
    let message = await channel.sendCommand(ASHA, "board");
    let [seconds, postedCount] = [0, 0];
    for (; !message.labels.includes("Rematch"); seconds += 4) {
      channel.advanceClock(4 * SECOND_MS);
      message = await channel.pressButton(findNextUser(message, users), message, "Roll");
      postedCount += Number(message.mode === "public");
    }
    expect(postedCount).toBe(Math.floor(seconds / 60));
  });

  test("players are mentioned when a slow match is ended, or when a non-player replaces any match", async () => {
    const slowChannel = await openMatch([ASHA, BEN, CLEO], { pace: "slow" });
    expect((await slowChannel.runCommand(ASHA, "end")).mentionedUserIds).toEqual([BEN.id, CLEO.id]);
    const liveChannel = await openMatch([ASHA, BEN]);
    liveChannel.advanceClock(20 * MINUTE_MS);
    expect((await liveChannel.runCommand(DEV, "new")).mentionedUserIds).toEqual([ASHA.id, BEN.id]);
  });

  test("undo reverts a typed roll and the rolls that followed it, for the user who typed it or the host", async () => {
    const channel = await openMatch([ASHA, BEN, CLEO], { dice: "typed", computers: 1 });
    await channel.runCommand(ASHA, "ladder", { bottom: 6, top: 100 });
    channel.environment.scriptedRolls.push(1);
    await channel.runCommand(ASHA, "roll", { n: 3 });
    await channel.expectUserError(() => channel.sendCommand(BEN, "undo"), /Only the host/);
    await channel.runCommand(ASHA, "undo");
    expect(await channel.readPositions()).toEqual([0, 0, 0, 0]);
    await channel.rollDice(ASHA, 1, 1);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "undo"), /only if its value was typed/);

    const before = await channel.readMatch();
    await channel.runCommand(BEN, "roll", { n: 6 });
    await channel.runCommand(BEN, "undo");
    expect(await channel.readMatch()).toMatchObject({
      stage: "playing",
      seats: before.seats,
      statistics: before.statistics,
      state: { turnIndex: 2 },
    });
    await channel.expectUserError(() => channel.sendCommand(BEN, "undo"), /Only the latest roll/);
  });
});

describe("the leaderboard", () => {
  const SIX_LADDERS = "1-100, 2-100, 3-100, 4-100, 5-100, 6-100";
  test.each([
    ["two users", [ASHA, BEN], async () => {}, /It counts/],
    ["one user", [ASHA], async () => {}, /takes two people/],
    [
      "a kick that leaves one user",
      [ASHA, BEN],
      (channel) => channel.runCommand(ASHA, "kick", { player: BEN.id }),
      /a kick left fewer/,
    ],
    [
      "a kicked leader",
      [ASHA, BEN, CLEO],
      (channel) => channel.runCommand(ASHA, "kick", { player: BEN.id }),
      /kicked someone who was ahead/,
    ],
  ])(
    "with %s, the final message reports correctly whether the match is ranked",
    async (_, users, performAction, expectedMessage) => {
      const channel = await openMatch(users);
      await channel.runCommand(ASHA, "ladder", { bottom: 2, top: 100 });
      for (const user of users) await channel.rollDice(user, user === ASHA ? 1 : 5);
      await performAction(channel);
      const { text } = await channel.rollDice(ASHA, 1);
      expect(text).toMatch(expectedMessage);
      expect((await channel.sendCommand(ASHA, "leaderboard")).text.includes("1 win")).toBe(text.includes("It counts"));
    },
  );

  test("does not count a win gained by leaving to kick the leader, or by taking the leading open seat", async () => {
    const channel = await openMatch([MOD, BEN, CLEO, ASHA]);
    await channel.runCommand(MOD, "ladder", { bottom: 2, top: 100 });
    for (const user of [MOD, BEN, CLEO, ASHA]) await channel.rollDice(user, user === BEN ? 5 : 1);
    await channel.runCommand(MOD, "leave");
    await channel.runCommand(MOD, "kick", { player: BEN.id });
    await channel.runCommand(MOD, "join");
    for (const user of [CLEO, ASHA]) await channel.rollDice(user, 3);
    expect((await channel.rollDice(MOD, 1)).text).toContain("kicked someone who was ahead");

    await openMatch([ASHA, BEN], { players: 2, hosted: true }, channel);
    await channel.pressButton(ASHA, await channel.runCommand(ASHA, "ladder", { bottom: 3, top: 100 }), "Start");
    for (const user of [BEN, ASHA, BEN, ASHA, BEN]) await channel.rollDice(user, user === BEN ? 4 : 1);
    await channel.runCommand(ASHA, "join");
    expect((await channel.rollDice(ASHA, 1)).results).toEqual(["Player 2 wins!"]);
    expect((await channel.sendCommand(ASHA, "leaderboard")).text).toContain("Nobody");
  });

  test("does not count a win on a board that averages under 8 turns", async () => {
    const channel = await openMatch([ASHA, BEN]);
    await channel.runCommand(ASHA, "import", { text: SIX_LADDERS });
    expect((await channel.runCommand(ASHA, "roll")).text).toContain("averages under 8 turns");
    expect((await channel.sendCommand(ASHA, "leaderboard")).text).toContain("Nobody");
  });

  test("counts the win of a user who joins in the third round, and a moderator can start a new season", async () => {
    const channel = await openMatch([ASHA, BEN]);
    await channel.runCommand(ASHA, "ladder", { bottom: 2, top: 100 });
    for (const user of [ASHA, BEN, ASHA, BEN]) await channel.rollDice(user, 3);
    await channel.rollDice(CLEO, 2);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "leaderboard", { reset: true }), /Only a moderator/);
    const confirmation = await channel.expectUserError(
      () => channel.sendCommand(MOD, "leaderboard", { reset: true }),
      /new season/,
    );
    expect((await channel.pressButton(MOD, confirmation, "Confirm")).text).toContain("1st **Cleo** · 1 win");
    expect((await channel.sendCommand(ASHA, "leaderboard")).text).toContain("Nobody");
  });

  test("when partitioned, ranks like a single list through wins and an erasure, and is cleared by a reset", async () => {
    const channel = new TestChannel();
    let scores = Array.from({ length: 1200 }, (_, index) => [
      createMember(index + 1).id,
      `user${index + 1}`,
      index % 7,
      6 + (index % 5),
    ]).sort(compareScores);
    await channel.environment.keyv.set("scores:server", { version: 1, scores });
    for (let game = 0; game < 9; game++) {
      const [winner, loser] = [createMember(5), createMember(7 + 35 * game)];
      await playToWin(channel, [winner, loser]);
      scores = addScores(scores, [
        [winner.id, winner.name, 1, 1],
        [loser.id, loser.name, 0, 1],
      ]).sort(compareScores);
    }
    await channel.runCommand(createMember(21), "forget");
    scores = scores.filter(([, name]) => name !== "user21");
    expect(await channel.environment.dumpStore()).not.toContain('"user21"');
    for (const number of [5, 7, 42, 1200]) {
      const ownScore = scores.find(([id]) => id === createMember(number).id);
      const { text } = await channel.sendCommand(createMember(number), "leaderboard");
      expect(text).toMatch(
        new RegExp(`You: ${1 + scores.findIndex((other) => compareScores(other, ownScore) === 0)}\\D`),
      );
      expect(text.match(/\d+ wins? in \d+/g).slice(0, 10)).toEqual(
        scores.slice(0, 10).map(([, , wins, games]) => `${wins} wins in ${games}`),
      );
    }
    await channel.runCommand(MOD, "leaderboard", { reset: true });
    expect(await channel.environment.dumpStore()).not.toContain("user1200");
  });
});

describe("the recap", () => {
  test("has the win probabilities that were shown during the match, despite joins, departures and undo", async () => {
    const users = [ASHA, BEN, CLEO];
    const channel = await openMatch([ASHA, BEN], { board: "quick", dice: "typed" });
    const shownProbabilities = [];
    let message = await channel.runCommand(ASHA, "roll", { n: 1 });
    message = await channel.runCommand(ASHA, "undo");
    for (let roll = 0; !message.labels.includes("Recap"); roll++) {
      if (roll === 3) message = await channel.runCommand(CLEO, "join");
      if (roll === 7) message = await channel.runCommand(BEN, "leave");
      message = await channel.runCommand(findNextUser(message, users), "roll");
      shownProbabilities.push(message.text.match(/(?<= · )[<>]?\d+%/gm)?.sort());
    }
    await channel.runCommand(BEN, "forget");
    const store = new Store(channel.environment);
    const { match, log } = await store.read(CHANNEL, "1");
    const snapshots = await replayEventLog(match, readLog(store, "1", log));
    expect(
      snapshots.slice(1, -1).map(({ probabilities }) => [...probabilities.values()].map(formatPercent).sort()),
    ).toEqual(shownProbabilities.slice(0, -1));

    channel.environment.restart();
    const recap = await channel.pressButton(DEV, message, "Recap");
    expect(recap).toMatchObject({
      text: expect.stringMatching(/chance of winning.*turning point/s),
      files: [{ name: "recap.jpg" }],
      isEphemeral: false,
    });
    expect((await channel.pressButton(ASHA, message, "Recap")).isEphemeral).toBe(true);
    await channel.runCommand(ASHA, "new");
    await channel.expectUserError(() => channel.pressButton(DEV, message, "Recap"), /earlier game/);
  });

  test("plots positions when win probabilities are unavailable", async () => {
    const channel = new TestChannel();
    expect(await channel.pressButton(ASHA, await playToWin(channel, [ASHA]), "Recap")).toMatchObject({
      text: expect.stringContaining("square, roll by roll"),
      files: [{ name: "recap.jpg" }],
    });
  });
});
