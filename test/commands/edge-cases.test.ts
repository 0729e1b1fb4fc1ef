import { expect, test } from "vitest";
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

/** Opens a match of Asha and Ben in which Ben has missed a turn, so that his seat is automatic. */
async function openMatchWithAutomaticSeat(channel = new TestChannel()) {
  await openMatch([ASHA, BEN], {}, channel);
  await channel.rollDice(ASHA, 1);
  await channel.waitForTurnTimeout(ASHA);
  await channel.rollDice(ASHA, 2);
  return channel;
}

test("a player who has left is not bumped", async () => {
  const channel = await openMatch([ASHA, BEN]);
  await channel.runCommand(ASHA, "rules", { bump: true });
  await channel.rollDice(ASHA, 3);
  await channel.runCommand(ASHA, "leave");
  await channel.rollDice(BEN, 3);
  expect(await channel.readPositions()).toEqual([3, 3]);
});

test("an edit before the first roll restarts the turn timer", async () => {
  const channel = new TestChannel();
  await channel.pressButton(ASHA, await playToWin(channel, [ASHA, BEN]), "Rematch");
  channel.advanceClock(80 * SECOND_MS);
  await channel.runCommand(ASHA, "snake", { head: 9, tail: 3 });
  channel.advanceClock(15 * SECOND_MS);
  await channel.sendCommand(ASHA, "roll");
  expect(await channel.readPositions()).toEqual([0, 0]);
});

test("a round ends when its last player leaves, so a new player rolls immediately", async () => {
  const channel = await openMatch([ASHA, BEN]);
  await channel.rollDice(ASHA, 1);
  await channel.runCommand(BEN, "leave");
  expect((await channel.rollDice(CLEO, 2)).results).toEqual(["Player 3 -> 2"]);
});

test("Join returns an automatic seat to its player", async () => {
  const channel = await openMatchWithAutomaticSeat();
  await channel.runCommand(BEN, "join");
  expect((await channel.rollDice(ASHA, 1)).results).toHaveLength(1);
});

test("a rematch excludes players whose seats became automatic", async () => {
  const channel = await openMatchWithAutomaticSeat();
  await channel.pressButton(ASHA, await channel.runCommand(ASHA, "end"), "Rematch");
  expect(
    (await channel.readMatch()).seats.filter(({ isInactive }) => !isInactive).map(({ holder }) => holder.name),
  ).toEqual(["Asha"]);
});

test("the player who rolled first does not roll first in the rematch", async () => {
  const channel = await openMatch([ASHA, BEN, CLEO]);
  await channel.runCommand(ASHA, "leave");
  await channel.rollDice(BEN, 1);
  expect((await channel.pressButton(BEN, await channel.runCommand(BEN, "end"), "Rematch")).text).toContain(
    `<@${CLEO.id}>, your roll`,
  );
});

test("extra rolls are part of one turn", async () => {
  const channel = await openMatch([ASHA], { size: 20 });
  await channel.runCommand(ASHA, "rules", { again: true });
  for (const value of [6, 6, 3]) await channel.rollDice(ASHA, value);
  expect((await channel.rollDice(ASHA, 5)).text).toContain("in 2 turns");
});

test("in a large match, the standings include the player who moved and the next player", async () => {
  const users = Array.from({ length: 9 }, (_, index) => createMember(index + 1));
  const channel = await openMatch(users);
  for (const user of users.slice(0, 5)) await channel.rollDice(user, 5);
  expect((await channel.rollDice(users[5], 1)).text).toMatch(/user6 · .*\n.*user7 · /);
});

test("a probability is never rounded to 0% or 100%", () => {
  expect([0.004, 0.5, 0.996].map(formatPercent)).toEqual(["<1%", "50%", ">99%"]);
});

test("a button edits its message for one minute, and then posts a new message", async () => {
  const channel = await openMatch([ASHA]);
  const message = await channel.sendCommand(ASHA, "board");
  expect((await channel.pressButton(BEN, message, "Join")).mode).toBe("update");
  channel.advanceClock(MINUTE_MS);
  expect((await channel.pressButton(DEV, message, "Join")).mode).toBe("public");
});

test("an edit to a won match does not score it again", async () => {
  const channel = new TestChannel();
  await playToWin(channel, [ASHA, BEN]);
  await channel.runCommand(ASHA, "note", { square: 5, text: "For next time" });
  expect((await channel.sendCommand(ASHA, "leaderboard")).text).toContain("1 win in 1 game");
});

test("a board stays the default when it is saved again in different case", async () => {
  const channel = await openMatch([MOD]);
  await channel.runCommand(MOD, "boards save", { name: "ours" });
  await channel.runCommand(MOD, "boards default", { name: "ours" });
  await channel.runCommand(MOD, "boards save", { name: "OURS" });
  expect((await channel.sendCommand(MOD, "boards list")).text).toMatch(/OURS.*default/);
});

test("a second corrupt record is appended to the backup of the first", async () => {
  const channel = new TestChannel();
  for (const corruptText of ["{", "["]) {
    await channel.environment.keyv.store.set("channel:1", corruptText);
    await channel.runCommand(MOD, "new");
  }
  expect(await channel.environment.keyv.get("aside:channel:1")).toEqual(["{", "["]);
});
