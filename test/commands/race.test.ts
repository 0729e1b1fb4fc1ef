import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { formatBoardCsv } from "../../src/boards/formats/export.js";
import { generateBoard } from "../../src/boards/generate.js";
import { DEFAULT_RULES } from "../../src/index.js";
import { stripMarkdown } from "../../src/text/user-text.js";
import { addNoteToAllSquares, createSeededRandom } from "../support/boards.js";
import { runCli } from "../support/processes.js";
import {
  BLUE,
  createTeam,
  PNG,
  RED,
  rollAfterDelay,
  startRace,
  TASK_BOARD,
  toRoleOption,
  withRoles,
} from "../support/races.js";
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
  TestChannel,
} from "../support/test-channel.js";

const PLAIN_BOARD = "size: 20\n6 -> 17";
const readRaceLog = async (channel) =>
  parse((await channel.sendCommand(MOD, "race log")).files[0].data, { bom: true, columns: true });

describe("opening a race", () => {
  test("requires a moderator, uses the channel's edited board, and creates no seats", async () => {
    const channel = await openMatch([MOD]);
    await channel.runCommand(MOD, "import", { text: TASK_BOARD });
    await channel.expectUserError(() => channel.sendCommand(ASHA, "race open"), /Only a moderator/);
    const lobby = await channel.sendCommand(MOD, "race open");
    expect(lobby.text).toMatch(/add me and the reviewers.*A moderator approves each task/s);
    expect(await channel.readMatch()).toMatchObject({ seats: [], board: { layout: { size: 20 } } });
    await channel.expectUserError(() => channel.pressButton(MOD, lobby, "Start"), /Nobody has joined/);
    expect((await channel.pressButton(ASHA, lobby, "Join")).mode).toBe("update");
    await channel.expectUserError(() => channel.pressButton(ASHA, lobby, "Start"), /Only a moderator/);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll"), /not started/);
    await channel.expectUserError(
      () => channel.sendCommand(MOD, "rules", { bump: true }),
      /cannot be played with `bump`/,
    );
  });

  test("requires a cooldown or a task, and defaults to a 24-hour cooldown without tasks", async () => {
    const channel = new TestChannel();
    expect((await channel.runCommand(MOD, "race open")).text).toContain("One roll every 24 hours");
    await channel.runCommand(ASHA, "join");
    const lobby = await channel.runCommand(MOD, "race set", { every: 0 });
    await channel.expectUserError(() => channel.pressButton(MOD, lobby, "Start"), /no wait and no task/);
  });

  test("only a moderator can replace or end a race, however long it is idle, and it is unranked", async () => {
    const channel = await startRace([ASHA, BEN], {}, PLAIN_BOARD);
    channel.advanceClock(100 * DAY_MS);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "new"), /only a moderator/);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "end"), /Only a moderator/);
    await channel.expectUserError(() => channel.sendCommand(MOD, "new"), /Replace the race/);
    for (const value of [6, 3]) {
      channel.advanceClock(DAY_MS);
      for (const user of [ASHA, BEN]) await channel.rollDice(user, value);
    }
    expect((await channel.readMatch()).stage).toBe("won");
    expect((await channel.sendCommand(ASHA, "leaderboard")).text).toContain("Nobody");
  });
});

describe("cooldowns", () => {
  test("periods are counted from Start, and unused rolls do not accumulate", async () => {
    const channel = await startRace([ASHA], {}, PLAIN_BOARD);
    const start = channel.environment.now;
    channel.advanceClock(23 * HOUR_MS);
    await channel.rollDice(ASHA, 1);
    await channel.expectUserError(
      () => channel.sendCommand(ASHA, "roll"),
      new RegExp(`<t:${(start + DAY_MS) / 1000}:R>`),
    );
    channel.advanceClock(HOUR_MS);
    await channel.rollDice(ASHA, 1);
    channel.advanceClock(5 * DAY_MS);
    await channel.rollDice(ASHA, 1);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll"), /this period's roll/);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll", { n: 1 }), /I throw the dice/);
  });

  test("again skips the cooldown but not a task, and does not consume the next period", async () => {
    const channel = new TestChannel();
    await channel.runCommand(MOD, "race open", { every: 24, tasks: "trust" });
    const lobby = await channel.runCommand(MOD, "import", { text: "size 30\nagain: yes\ntask 6 Sing" });
    await channel.runCommand(ASHA, "join");
    await channel.pressButton(MOD, lobby, "Start");
    await channel.rollDice(ASHA, 6);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll"), /Sing/);
    channel.advanceClock(DAY_MS);
    await channel.runCommand(ASHA, "race done");
    for (const _ of [1, 2]) await rollAfterDelay(channel, ASHA, 1);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll"), /this period's roll/);
    expect(await channel.readPositions()).toEqual([8]);
  });

  test.each(["leave", "forget"])("rejoining after %s does not reset the cooldown", async (command) => {
    const channel = await startRace([ASHA, BEN], {}, PLAIN_BOARD);
    await channel.rollDice(ASHA, 2);
    await channel.runCommand(ASHA, command);
    expect((await channel.sendCommand(ASHA, "roll")).results).toEqual([]);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll"), /this period's roll/);
  });

  test("a pause blocks rolls and claims, and after the deadline only reviews are accepted", async () => {
    const channel = await startRace([ASHA, BEN], { days: 2 });
    for (const user of [ASHA, BEN]) await channel.rollDice(user, 3);
    const claim = await channel.runCommand(ASHA, "race done");
    expect((await channel.runCommand(MOD, "race pause")).text).toContain("**Mod** paused");
    for (const name of ["roll", "race done"])
      await channel.expectUserError(() => channel.sendCommand(BEN, name), /paused/);
    await channel.runCommand(MOD, "race resume");
    channel.advanceClock(2 * DAY_MS);
    for (const name of ["roll", "race done", "join"])
      await channel.expectUserError(() => channel.sendCommand(BEN, name), /time is up/);
    expect((await channel.pressButton(MOD, claim, "Approve")).ping).toBe(ASHA.id);
  });
});

describe("tasks", () => {
  test("a task blocks its seat until a claim is approved, and a rejection includes its reason", async () => {
    const channel = await startRace();
    const rolled = await channel.rollDice(ASHA, 3);
    expect(rolled.text).toMatch(/Player 1 -> 3\n> 📝 “Sing”\n.*\*\*Done\*\*/);
    await channel.expectUserError(() => channel.pressButton(ASHA, rolled, "Roll"), /Sing/);
    await channel.expectUserError(() => channel.pressButton(BEN, rolled, "Done"), /no task/);
    const claim = await channel.submitModal(ASHA, await channel.pressButton(ASHA, rolled, "Done"), {
      text: "Sang",
      proof: PNG,
    });
    expect(claim).toMatchObject({ labels: ["Approve", "Reject"], files: [{ name: "proof.png" }] });
    await channel.expectUserError(() => channel.pressButton(BEN, claim, "Approve"), /Only a moderator/);

    const review = await channel.submitModal(MOD, await channel.pressButton(MOD, claim, "Reject"), "Too quiet");
    expect(review).toMatchObject({ mode: "public", ping: ASHA.id, text: expect.stringContaining("Too quiet") });
    await channel.pressButton(MOD, await channel.runCommand(ASHA, "race done"), "Approve");
    expect((await rollAfterDelay(channel, ASHA, 1)).results).toEqual(["Player 1 -> 4"]);
  });

  test("a replacement claim keeps its queue position, and a stale button or modal is rejected", async () => {
    const channel = await startRace();
    const rolled = await channel.rollDice(ASHA, 3);
    await channel.rollDice(BEN, 3);
    const modal = await channel.pressButton(ASHA, rolled, "Done");
    const staleClaim = await channel.runCommand(ASHA, "race done");
    await channel.runCommand(BEN, "race done");
    await channel.runCommand(ASHA, "race done", { text: "Loudly" });
    await channel.expectUserError(() => channel.pressButton(MOD, staleClaim, "Approve"), /decided or replaced/);

    const queue = await channel.sendCommand(MOD, "race queue");
    expect(queue.text).toMatch(/2 claims.*Asha.*<#1>.*Loudly.*Ben/s);
    const { edit } = await channel.pressButton(MOD, queue, "Approve");
    await channel.pressButton(MOD, edit, "Approve");
    await rollAfterDelay(channel, ASHA, 2);
    await channel.expectUserError(() => channel.submitModal(ASHA, modal), /moved on/);
  });

  test("concurrent approvals produce one review", async () => {
    const channel = await startRace();
    await channel.rollDice(ASHA, 3);
    const claim = await channel.runCommand(ASHA, "race done");
    const replies = await Promise.all([MOD, OWNER].map((user) => channel.pressButton(user, claim, "Approve")));
    expect(replies.map(({ isEphemeral }) => isEphemeral)).toEqual([false, true]);
  });

  test("a moderator cannot move, undo, approve or clear their own seat", async () => {
    const channel = await startRace([RED, BLUE]);
    const playingModerator = withRoles(MOD, RED);
    await channel.rollDice(playingModerator, 3);
    const claim = await channel.runCommand(playingModerator, "race done");
    await channel.expectUserError(
      () => channel.pressButton(playingModerator, claim, "Approve"),
      /You play for that seat/,
    );
    await channel.expectUserError(() => channel.pressButton(MOD, claim, "Approve"), /You play for that seat/);
    for (const name of ["race move", "race undo", "race done"]) {
      await channel.expectUserError(
        () => channel.sendCommand(playingModerator, name, { seat: 1, square: 9 }),
        /You play for that seat/,
      );
    }
    expect((await channel.runCommand(OWNER, "race done", { seat: 1 })).text).toMatch(
      /Owner\*\* approved the task.*\*\*Roll\*\*/s,
    );
  });

  test("claims for the last square are reviewed oldest first, and only first place wins", async () => {
    const channel = await startRace();
    const claims = [];
    for (const user of [ASHA, BEN]) {
      await rollAfterDelay(channel, user, 6);
      expect((await rollAfterDelay(channel, user, 3)).results[0]).toMatch(/-> 20$/);
    }
    for (const user of [BEN, ASHA]) claims.push(await channel.runCommand(user, "race done"));
    await channel.expectUserError(
      () => channel.pressButton(MOD, claims[1], "Approve"),
      /Player 2 claimed the last square earlier/,
    );
    expect((await channel.pressButton(MOD, claims[0], "Approve")).results).toEqual(["Player 2 wins!"]);
    expect(await channel.pressButton(MOD, claims[1], "Approve")).toMatchObject({
      results: [],
      text: expect.stringMatching(/1st.*Ben.*2nd.*Asha.*over/s),
    });

    await channel.runCommand(MOD, "race undo", { seat: 2 });
    expect((await channel.sendCommand(ASHA, "board")).text).toMatch(/Finished in \*\*1st/);
    expect((await channel.pressButton(MOD, claims[0], "Approve")).results).toEqual(["Player 2 wins!"]);
  });

  test.each([
    ["race set", { tasks: "off", every: 1 }],
    ["note", { square: 20, remove: true }],
  ])("%s clears a pending task that no longer exists", async (name, options) => {
    const channel = await startRace();
    for (const value of [6, 3]) await rollAfterDelay(channel, ASHA, value);
    await channel.runCommand(MOD, name, options);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll"), /You have finished/);
  });

  test("changing to tasks:trust accepts the pending claims", async () => {
    const channel = await startRace();
    await channel.rollDice(ASHA, 3);
    await channel.runCommand(ASHA, "race done");
    await channel.expectUserError(() => channel.sendCommand(MOD, "end"), /still has 1 claim/);
    await channel.runCommand(MOD, "race set", { tasks: "trust" });
    expect((await rollAfterDelay(channel, ASHA, 1)).results).toEqual(["Player 1 -> 4"]);
  });

  test("a player cannot bypass a task by editing it, by changing the race settings, or by erasure", async () => {
    const channel = await startRace([MOD, ASHA]);
    for (const user of [MOD, ASHA]) await channel.rollDice(user, 3);
    await channel.runCommand(MOD, "race done");
    await channel.expectUserError(
      () => channel.sendCommand(MOD, "note", { square: 3, remove: true }),
      /You play for that seat/,
    );
    await channel.expectUserError(
      () => channel.sendCommand(MOD, "race set", { tasks: "trust" }),
      /You play for that seat/,
    );
    await channel.runCommand(ASHA, "forget");
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll"), /removed/);
  });

  test("an announced first place is not lost to a player who left, and the standings are final after the end", async () => {
    const channel = await startRace([ASHA, BEN, CLEO]);
    for (const user of [ASHA, BEN]) for (const value of [6, 3]) await rollAfterDelay(channel, user, value);
    const earlierClaim = await channel.runCommand(ASHA, "race done");
    await channel.runCommand(ASHA, "leave");
    await channel.pressButton(MOD, await channel.runCommand(BEN, "race done"), "Approve");
    await channel.expectUserError(() => channel.sendCommand(BEN, "leave"), /You have finished/);
    await channel.runCommand(ASHA, "join");
    await channel.expectUserError(() => channel.pressButton(MOD, earlierClaim, "Approve"), /decided or replaced/);

    const confirmation = await channel.sendCommand(MOD, "end");
    await channel.rollDice(CLEO, 1);
    await channel.pressButton(MOD, confirmation, "Confirm");
    await channel.runCommand(MOD, "note", { square: 20, remove: true });
    expect((await channel.sendCommand(CLEO, "board")).text).toMatch(/2nd .*Asha \(1\) · on \*\*20/);
  });

  test("the queue offers a claim that the moderator is allowed to review", async () => {
    const channel = await startRace([MOD, ASHA, BEN]);
    for (const user of [MOD, ASHA]) for (const value of [6, 3]) await rollAfterDelay(channel, user, value);
    await channel.rollDice(BEN, 3);
    for (const user of [MOD, ASHA, BEN]) await channel.runCommand(user, "race done");
    expect((await channel.pressButton(MOD, await channel.sendCommand(MOD, "race queue"), "Approve")).ping).toBe(BEN.id);
  });

  test("a move takes no jump and assigns the square's task, and undo reverts one event at a time", async () => {
    const channel = await startRace([ASHA], { tasks: "trust" });
    const states = [];
    const readSeatState = async () => [await channel.readPositions(), (await channel.readMatch()).state.seatProgress];
    for (const step of [
      () => rollAfterDelay(channel, ASHA, 3),
      () => channel.runCommand(ASHA, "race done"),
      ...Array(14).fill(() => channel.runCommand(MOD, "race move", { seat: 1, square: 6 })),
      () => channel.runCommand(MOD, "race move", { seat: 1, square: 5 }),
    ]) {
      states.push(await readSeatState());
      await step();
    }
    await channel.expectUserError(() => channel.sendCommand(ASHA, "roll"), /Dance/);
    await channel.expectUserError(() => channel.sendCommand(MOD, "race move", { seat: 1, square: 20 }), /0 to 19/);
    for (const state of states.toReversed()) {
      await channel.runCommand(MOD, "race undo", { seat: 1 });
      expect(await readSeatState()).toEqual(state);
    }
    await channel.expectUserError(() => channel.sendCommand(MOD, "race undo", { seat: 1 }), /no roll, move or verdict/);
  });
});

describe("the review queue", () => {
  async function createRaceOnLastSquare(entrants = [ASHA, BEN], players = entrants) {
    const channel = await startRace(entrants);
    for (const user of players) for (const value of [6, 3]) await rollAfterDelay(channel, user, value);
    return channel;
  }
  const approveNextClaim = async (channel) =>
    (await channel.pressButton(MOD, await channel.sendCommand(MOD, "race queue"), "Approve")).results;

  test("is ordered by interaction time, not by write order, and an undone review keeps its position", async () => {
    const channel = await createRaceOnLastSquare([ASHA, BEN, CLEO]);
    for (const [user, ms] of [
      [CLEO, 900],
      [ASHA, -900],
      [BEN, 300],
    ]) {
      channel.advanceClock(ms);
      await channel.runCommand(user, "race done");
    }
    expect(await approveNextClaim(channel)).toEqual(["Player 1 wins!"]);
    for (const _ of [BEN, CLEO]) await approveNextClaim(channel);
    await channel.runCommand(MOD, "race undo", { seat: 1 });
    await approveNextClaim(channel);
    expect((await channel.sendCommand(MOD, "board")).text).toMatch(/1st .*Asha.*\n.*2nd .*Ben.*\n.*3rd .*Cleo/);
  });

  test("keeps a last-square claim's position when a teammate submits a modal within ten minutes", async () => {
    const [red, teammate, blue] = [withRoles(ASHA, RED), withRoles(CLEO, RED), withRoles(BEN, BLUE)];
    const channel = await createRaceOnLastSquare([RED, BLUE], [red, blue]);
    const modal = await channel.pressButton(teammate, await channel.sendCommand(red, "board"), "Done");
    for (const user of [red, blue]) await channel.runCommand(user, "race done");
    channel.advanceClock(10 * MINUTE_MS);
    expect((await channel.submitModal(teammate, modal, { proof: PNG })).text).toContain("keeps its place");
    expect(await approveNextClaim(channel)).toEqual(["Player 1 wins!"]);
  });

  test("requires confirmation for a replacement claim after ten minutes, and moves it to the back", async () => {
    const channel = await createRaceOnLastSquare();
    for (const user of [ASHA, BEN]) await channel.runCommand(user, "race done");
    channel.advanceClock(6 * MINUTE_MS);
    await channel.runCommand(ASHA, "race done");
    channel.advanceClock(5 * MINUTE_MS);
    const confirmation = await channel.expectUserError(
      () => channel.sendCommand(ASHA, "race done", { proof: PNG }),
      /back of the queue/,
    );
    expect(
      (await channel.submitModal(ASHA, await channel.pressButton(ASHA, confirmation, "Confirm"), { proof: PNG })).text,
    ).toContain("at the back");
    expect(await approveNextClaim(channel)).toEqual(["Player 2 wins!"]);
  });

  test("rolls back no later roll when a claim's proof cannot be posted", async () => {
    const channel = await startRace([ASHA], { tasks: "trust" });
    await channel.rollDice(ASHA, 3);
    const claim = await channel.runCommand(ASHA, "race done", { proof: PNG });
    await rollAfterDelay(channel, ASHA, 1);
    await channel.expectUserError(
      async () => ({ ...(await claim.onDeliveryFailure(true)), isEphemeral: true }),
      /moved on/,
    );
    expect(await channel.readPositions()).toEqual([4]);
  });
});

test("note without text shows the task, and remove deletes it and quotes it in the reply and the race log", async () => {
  const channel = await startRace();
  await channel.rollDice(ASHA, 3);
  for (const user of [MOD, BEN])
    await channel.expectUserError(() => channel.sendCommand(user, "note", { square: 3 }), /“Sing”/);
  await channel.expectUserError(
    () => channel.sendCommand(MOD, "note", { square: 3, text: "Hum", remove: true }),
    /not both/,
  );
  await channel.expectUserError(
    () => channel.sendCommand(BEN, "note", { square: 3, remove: true }),
    /Only a moderator/,
  );
  expect((await channel.runCommand(MOD, "note", { square: 3, remove: true })).text).toContain("“Sing”");
  expect((await readRaceLog(channel)).at(-1)).toMatchObject({ event: "removed a note", to: "3", text: "Sing" });
});

test("a token cannot be moved to a square from which the finish is unreachable", async () => {
  const channel = await startRace(
    [ASHA],
    {},
    "size 30\n1-25, 2-25, 3-25, 4-25, 5-25, 6-25, 11-10, 12-10, 13-10, 14-10, 15-10, 16-10",
  );
  await channel.expectUserError(
    () => channel.sendCommand(MOD, "race move", { seat: 1, square: 10 }),
    /no way from square 10/,
  );
});

test("a race rejects the pace option", async () => {
  const channel = await startRace();
  await channel.expectUserError(() => channel.sendCommand(MOD, "rules", { pace: "live" }), /no `pace`/);
});

test.each(["end", "new"])(
  "opening a race requires confirmation to delete the previous race log, after %s",
  async (name) => {
    const channel = await startRace();
    await channel.runCommand(MOD, name);
    await channel.expectUserError(() => channel.sendCommand(MOD, "race open"), /deletes the log.*`\/snl race log`/);
  },
);

test("the race log distinguishes approvals from rejections, and escapes formulas after a semicolon", async () => {
  const channel = await startRace();
  await channel.rollDice(ASHA, 3);
  await channel.submitModal(
    MOD,
    await channel.pressButton(MOD, await channel.runCommand(ASHA, "race done", { text: "done;=1+1;" }), "Reject"),
  );
  await channel.pressButton(MOD, await channel.runCommand(ASHA, "race done"), "Approve");
  expect((await readRaceLog(channel)).slice(-4).map(({ event, text }) => [event, text])).toEqual([
    ["claimed", "done;'=1+1;"],
    ["rejected", ""],
    ["claimed", ""],
    ["approved", ""],
  ]);
});

test("a kick reports the dropped claim, and undoing it restores the seat and its task", async () => {
  const channel = await startRace([ASHA]);
  await channel.rollDice(ASHA, 3);
  await channel.runCommand(ASHA, "race done");
  expect((await channel.runCommand(MOD, "kick", { player: ASHA.id })).text).toContain("waiting claim on 3 was dropped");
  await channel.runCommand(MOD, "kick", { player: ASHA.id, undo: true });
  await channel.expectUserError(() => channel.sendCommand(ASHA, "roll"), /Do the task on 3/);
});

describe("teams", () => {
  test("a team's seat can be reassigned to another role, renamed, and removed by its number", async () => {
    const channel = await startRace([RED, BLUE]);
    const green = createTeam(3, "Green");
    await channel.rollDice(withRoles(ASHA, RED), 3);
    await channel.expectUserError(() => channel.sendCommand(MOD, "race team", { seat: 1 }), /Give `role`/);
    await channel.expectUserError(() => channel.sendCommand(MOD, "race team", { seat: 3, remove: true }), /not a team/);
    await channel.expectUserError(
      () => channel.sendCommand(MOD, "race team", { seat: 1, role: toRoleOption(BLUE) }),
      /already in, as Player 2/,
    );
    await channel.expectUserError(
      () => channel.sendCommand(withRoles(MOD, green), "race team", { seat: 1, role: toRoleOption(green) }),
      /You play for/,
    );
    await channel.runCommand(MOD, "race team", { seat: 1, role: toRoleOption(green) });
    await channel.expectUserError(() => channel.sendCommand(withRoles(ASHA, RED), "roll"), /no team's role/);
    await channel.runCommand(MOD, "race team", { role: toRoleOption({ ...green, name: "Lime" }) });
    expect((await channel.runCommand(withRoles(ASHA, green), "race done")).text).toMatch(/task on 3 for .*Lime/);
    expect((await channel.runCommand(MOD, "race team", { seat: 1, remove: true })).text).toMatch(
      /Lime.*waiting claim on 3 was dropped/s,
    );
  });

  test("adding the first team clears individual seats after confirmation, and @everyone is rejected", async () => {
    const channel = new TestChannel();
    await channel.runCommand(MOD, "race open");
    await channel.runCommand(ASHA, "join");
    await channel.expectUserError(
      () => channel.sendCommand(MOD, "race team", { role: "server @everyone" }),
      /Everyone has/,
    );
    const role = toRoleOption({ ...RED, name: `${"🐍".repeat(99)}|` });
    await channel.pressButton(
      MOD,
      await channel.expectUserError(() => channel.sendCommand(MOD, "race team", { role }), /Clear the 1 single seat/),
      "Confirm",
    );
    expect((await channel.readMatch()).seats).toMatchObject([{ holder: { kind: "team", id: RED.id } }]);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "join"), /for teams/);
  });

  test("removing the only team before the start allows individual players again", async () => {
    const channel = new TestChannel();
    const lobby = await channel.runCommand(MOD, "race open");
    for (const remove of [false, true]) await channel.runCommand(MOD, "race team", { role: toRoleOption(RED), remove });
    await channel.runCommand(ASHA, "join");
    await channel.pressButton(MOD, lobby, "Start");
    for (const user of [ASHA, BEN]) expect((await channel.rollDice(user, 2)).results).toHaveLength(1);
  });

  test("concurrent requests from teammates produce one roll", async () => {
    const channel = await startRace([RED, BLUE]);
    channel.environment.scriptedRolls.push(1, 1, 1);
    const redMembers = [ASHA, BEN].map((user) => withRoles(user, RED));
    await Promise.all([
      ...redMembers.map((user) => channel.pressButton(user, channel.startMessage, "Roll")),
      channel.sendCommand(redMembers[1], "roll"),
    ]);
    expect(await channel.readPositions()).toEqual([1, 0]);
  });

  test("users with two team roles, kicked users and removed teams cannot roll", async () => {
    const channel = await startRace([RED, BLUE]);
    await channel.expectUserError(
      () => channel.sendCommand(withRoles(ASHA, RED, BLUE), "roll"),
      /\*\*Red\*\* and \*\*Blue\*\*/,
    );
    await channel.runCommand(MOD, "kick", { player: BEN.id });
    await channel.expectUserError(() => channel.sendCommand(withRoles(BEN, RED), "roll"), /removed/);
    await channel.rollDice(withRoles(CLEO, RED), 2);
    await channel.runCommand(MOD, "race team", { role: toRoleOption(RED), remove: true });
    await channel.expectUserError(() => channel.sendCommand(withRoles(CLEO, RED), "roll"), /no team's role/);
    await channel.runCommand(MOD, "race team", { role: toRoleOption(RED) });
    expect(await channel.readPositions()).toEqual([2, 0]);
  });
});

test("a thread uses its parent's race, unless it has an unfinished match of its own", async () => {
  const channel = new TestChannel();
  const threadWithMatch = await openMatch([DEV], {}, channel.createThread("busy"));
  const lobby = await channel.runCommand(MOD, "race open");
  const emptyThread = channel.createThread("quiet");
  await emptyThread.runCommand(ASHA, "join");
  await channel.pressButton(MOD, lobby, "Start");
  await emptyThread.rollDice(ASHA, 2);
  await threadWithMatch.rollDice(DEV, 5);
  expect([await channel.readPositions(), await threadWithMatch.readPositions(), await emptyThread.readMatch()]).toEqual(
    [[2], [5], undefined],
  );
  await emptyThread.expectUserError(() => emptyThread.sendCommand(MOD, "new"), /part of the race/);
  await channel.runCommand(MOD, "end");
  await emptyThread.runCommand(ASHA, "new");
  expect((await channel.readMatch()).mode).toBe("race");
});

test("the race log records each actor, escapes formulas, honors erasure, and is kept until the next race", async () => {
  const channel = await startRace([{ ...ASHA, name: "=cmd()" }, BEN]);
  await channel.rollDice(BEN, 3);
  for (let claim = 0; claim < 20; claim++) await channel.runCommand(BEN, "race done", { text: "my secret" });
  await channel.rollDice(ASHA, 6);
  await channel.expectUserError(() => channel.sendCommand(ASHA, "race log"), /Only a moderator/);
  expect((await readRaceLog(channel)).at(-1)).toMatchObject({
    "time (UTC)": "2030-01-01 00:00:00",
    event: "rolled",
    name: "'=cmd()",
    roll: "6",
    to: "17",
  });

  for (const _ of [1, 2]) await channel.runCommand(MOD, "new");
  await channel.runCommand(BEN, "forget");
  expect(await channel.environment.dumpStore()).not.toMatch(new RegExp(`${BEN.id}|Ben|secret`));
  expect(await readRaceLog(channel)).toHaveLength(27);
  await channel.runCommand(MOD, "race open");
  expect(await readRaceLog(channel)).toHaveLength(1);
  expect(await channel.environment.dumpStore()).not.toContain("log:1");
});

test("odds reports the expected rolls and tasks, and the day of the first finish", async () => {
  const channel = new TestChannel();
  await channel.runCommand(MOD, "race open", { board: "classic", every: 12 });
  for (let number = 1; number <= 6; number++) await channel.runCommand(createMember(number), "join");
  await channel.runCommand(MOD, "note", { square: 100, text: "Bow" });
  expect((await channel.sendCommand(ASHA, "odds")).text).toMatch(
    /\*\*39\.2\*\* rolls and \*\*1\.0\*\* tasks.*6 seats.*day 8\*\*.*day 12\*\*.*100\*\* “Bow”/s,
  );
});

test("a seat is suggested by name", async () => {
  const channel = await startRace();
  expect(await channel.environment.dispatcher.suggest(channel.createRequest(MOD), "race move", "seat", "be")).toEqual([
    { label: "Player 2: Ben, on 0", value: 2 },
  ]);
});

test.each(["emoji", "ascii"])("500 seats with long names and long tasks fit in %s", async (style) => {
  const users = Array.from({ length: 500 }, (_, index) =>
    createMember(100 + index, (index % 2 ? "*" : "🐍").repeat(32)),
  );
  const task = "*`".repeat(150);
  const board = formatBoardCsv(addNoteToAllSquares(generateBoard(200, 55, createSeededRandom(1)), task), DEFAULT_RULES);
  const channel = await startRace(users, { style }, board);
  await channel.expectUserError(() => channel.sendCommand(ASHA, "join"), /All 500 seats/);
  for (const user of users.slice(-25)) {
    const replies = [
      await channel.runCommand(user, "roll"),
      await channel.runCommand(user, "race done", { text: task }),
      await channel.runCommand(user, "board"),
    ];
    for (const { text } of [...replies, await channel.sendCommand(MOD, "race queue")]) {
      expect(stripMarkdown(text)).toContain(task);
      expect(text).not.toContain("rest is in the file");
    }
  }
  expect((await channel.runCommand(MOD, "end")).files[0].data.toString().split("\n")).toHaveLength(500);
});

test("settings set the guild's defaults and its moderator role", async () => {
  const channel = new TestChannel();
  await channel.expectUserError(() => channel.sendCommand(MOD, "settings", { style: "ascii" }), /Manage Server/);
  await channel.expectUserError(() => channel.sendCommand(withRoles(ASHA, RED), "race open"), /Only a moderator/);
  await channel.runCommand(OWNER, "settings", { style: "ascii", pace: "slow", staff: toRoleOption(RED) });
  expect((await channel.sendCommand(BEN, "settings")).text).toMatch(new RegExp(`ascii.*slow.*<@&${RED.id}>`, "s"));
  await channel.runCommand(BEN, "new", { pace: "live" });
  expect((await channel.readMatch()).options).toMatchObject({ style: "ascii", pace: "live" });
  await channel.runCommand(withRoles(ASHA, RED), "race open");
  await channel.runCommand(OWNER, "settings", { reset: true });
  await channel.expectUserError(() => channel.sendCommand(withRoles(ASHA, RED), "race pause"), /Only a moderator/);
});

test("the terminal runs a race of teams", () => {
  const script = [
    "race open",
    "import text:task 1 Sing",
    "race team Red",
    "Start",
    "race move red 1",
    "as Ben @Red",
    "Done",
    "I sang",
    "",
    "as Guest",
    "Approve",
  ];
  const { text } = runCli(["play"], script.join("\n"));
  expect(text).toMatch(/Ben claims the task on 1 for .*Red.*I sang.*Guest approved/s);
});

test.each([false, true])(
  "opening a race requires confirmation to discard edited rules, with hasCache %s",
  async (hasCache) => {
    const channel = new TestChannel();
    channel.environment.restart({ hasCache });
    await channel.runCommand(MOD, "new");
    await channel.runCommand(MOD, "rules", { again: true });
    await channel.expectUserError(
      () => channel.sendCommand(MOD, "race open", { board: "classic" }),
      /Replace the game/,
    );
    expect((await channel.sendCommand(MOD, "race open")).text).toContain("6 rolls again");
  },
);

test("opening a race requires confirmation to replace a match that a user has joined", async () => {
  const channel = new TestChannel();
  await channel.runCommand(ASHA, "new", { players: 1 });
  await channel.runCommand(BEN, "join");
  await channel.expectUserError(
    () => channel.sendCommand(MOD, "race open"),
    /Replace the game in this channel, with 1 player/,
  );
});
