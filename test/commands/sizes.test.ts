import { describe, expect, test } from "vitest";
import { formatBoardCsv } from "../../src/boards/formats/export.js";
import { generateBoard } from "../../src/boards/generate.js";
import { toBoard, toLayout } from "../../src/engine/layout.js";
import { Board, DEFAULT_RULES, Game } from "../../src/index.js";
import { stripMarkdown } from "../../src/text/user-text.js";
import { addNoteToAllSquares, createFullLayout, createSeededRandom, pickInteger } from "../support/boards.js";
import { SIZE_STEP } from "../support/depth.js";
import { runCli } from "../support/processes.js";
import { ASHA, BEN, createMember, MOD, openMatch, TestChannel } from "../support/test-channel.js";

const decodeRules = (bits) => ({
  finish: ["exact", "bounce", "pass"][bits % 3],
  again: Boolean(bits & 1),
  enter: Boolean(bits & 2),
  bump: Boolean(bits & 4),
});
const readBoard = async (channel) => (await channel.readMatch()).board;

describe("sizes", () => {
  test("in the library, every size plays to completion under every rule combination", () => {
    const random = createSeededRandom(1);
    for (let size = 10; size <= 200; size++) {
      const board = toBoard(generateBoard(size, undefined, random));
      for (let bits = 0; bits < 24; bits++) {
        const game = new Game(board, 2, decodeRules(bits));
        let move;
        while (!game.winner) move = game.roll(pickInteger(random, 1, 6));
        expect([move.to, move.line]).toEqual([size, `Player ${game.winner.id} wins!`]);
      }
    }
    for (const size of [9, 201, 30.5]) expect(() => new Board(size)).toThrow(/10 to 200/);
  });

  // `TestChannel.sendRequest` checks every reply against the message limits.
  test.each(["emoji", "ascii"])(
    "in %s, sizes from 10 to 200 play to completion, and the moved token is always visible",
    async (style) => {
      for (let size = style === "emoji" ? 10 : 11; size <= 200; size += size < 20 ? 2 : 2 * SIZE_STEP) {
        const channel = await openMatch([ASHA], { size, style });
        await channel.runCommand(ASHA, "rules", { ...decodeRules(size >> 1), sides: size < 20 ? 6 : 20 });
        let reply;
        do {
          reply = await channel.runCommand(ASHA, "roll");
          if (!reply.results[0].endsWith(" 0"))
            expect(reply.text.split("\n").filter((line) => /🔴.*`|\[1\](?! Asha)/u.test(line))).toHaveLength(1);
        } while (!reply.labels.includes("Rematch"));
        expect(await channel.readPositions()).toEqual([size]);
      }
    },
  );

  test("the terminal plays a small board", () => {
    expect(runCli(["play"], "new size:20 board:empty\nroll 6\nroll 6\nroll 6\nroll 2").text).toContain(
      "Player 1 wins!",
    );
  });

  test("new generates a board of the given size, and generate keeps that size by default", async () => {
    const channel = new TestChannel();
    expect((await channel.runCommand(ASHA, "new", { size: 30 })).text).toContain("30 squares");
    expect(await readBoard(channel)).toMatchObject({ origin: "generated", layout: { size: 30 } });
    await channel.expectUserError(
      () => channel.sendCommand(ASHA, "generate", { turns: 60 }),
      /On 30 squares.*11 to 24/,
    );
    await channel.runCommand(ASHA, "generate");
    expect((await readBoard(channel)).layout.size).toBe(30);
    await channel.runCommand(ASHA, "generate", { size: 64, turns: 40 });
    expect((await readBoard(channel)).layout.size).toBe(64);
  });

  test("a resized copy that evicts a manually edited board attaches the evicted board", async () => {
    const channel = await openMatch([ASHA]);
    for (const text of ["9 31", "4 14"]) await channel.runCommand(ASHA, "import", { text });
    await channel.rollDice(ASHA, 1);
    expect((await channel.runCommand(ASHA, "new", { board: "last", size: 120 })).files[0].data.toString()).toContain(
      "9,31",
    );
  });

  test("a resize that would put a jump or a note out of range is rejected", async () => {
    const channel = await openMatch([ASHA]);
    await channel.expectUserError(
      () => channel.sendCommand(ASHA, "new", { board: "classic", size: 90 }),
      /from 98 to 78 does not fit on 90/,
    );
    await channel.runCommand(ASHA, "snake", { head: 30, tail: 4 });
    await channel.runCommand(ASHA, "note", { square: 45, text: "Sing" });
    await channel.expectUserError(
      () => channel.sendCommand(ASHA, "import", { text: "size: 40" }),
      /note on 45 does not fit/,
    );
    await channel.expectUserError(
      () => channel.sendCommand(ASHA, "new", { board: "last", size: 30 }),
      /from 30 to 4 does not fit/,
    );
    await channel.runCommand(ASHA, "import", { text: "size: 45" });
    expect((await readBoard(channel)).layout).toEqual(toLayout([[30, 4]], 45, { 45: "Sing" }));
  });
});

describe("board files", () => {
  test("an export reproduces the layout and the rules in another guild, whatever its current rules", async () => {
    const channel = await openMatch([ASHA], { board: "random", size: 53 });
    await channel.runCommand(ASHA, "rules", { finish: "bounce", sides: 8 });
    await channel.runCommand(ASHA, "note", { square: 53, text: "=Финиш" });
    const otherChannel = await openMatch([BEN], { size: 20 }, channel.createSibling("2", "elsewhere"));
    await otherChannel.runCommand(BEN, "rules", { again: true, bump: true });
    await otherChannel.runCommand(BEN, "import", { file: (await channel.sendCommand(ASHA, "export")).files[0].data });
    const [{ layout, rules }, copy] = [await readBoard(channel), await readBoard(otherChannel)];
    expect([copy.layout, copy.rules]).toEqual([layout, rules]);
  });

  test("a file without a size or rules keeps the current ones, and the reply lists what was imported and skipped", async () => {
    const channel = await openMatch([ASHA], { size: 30 });
    await channel.runCommand(ASHA, "rules", { again: true });
    const { text } = await channel.runCommand(ASHA, "import", {
      file: Buffer.from("Fair\nfrom,to,note,prize\n4,14,,mug\n9,,Sing,"),
    });
    expect(text).toContain("30 squares, 1 ladder, 0 snakes and 1 note.\n-# Skipped: “Fair” and “prize”");
    expect((await readBoard(channel)).rules.again).toBe(true);
  });

  test("the import modal keeps the size of a board whose first squares all have notes", async () => {
    const channel = await openMatch([ASHA]);
    const layout = { ...addNoteToAllSquares(toLayout([], 25), "x"), size: 100 };
    await channel.runCommand(ASHA, "import", { text: formatBoardCsv(layout, DEFAULT_RULES) });
    const modal = await channel.sendCommand(ASHA, "import");
    await channel.submitModal(ASHA, modal, modal.value);
    expect((await readBoard(channel)).layout).toEqual(layout);
  });
});

describe("notes", () => {
  test("a task is shown when a move ends on it, including after a jump, but not after a stationary move", async () => {
    const channel = await openMatch([ASHA], { size: 20 });
    await channel.runCommand(ASHA, "ladder", { bottom: 2, top: 18, note: "Up" });
    expect((await channel.runCommand(ASHA, "note", { square: 18, text: "Sing" })).text).toMatch(/📝.*`/u);
    expect((await channel.rollDice(ASHA, 2)).text).toContain("(ladder)\n> “Up”\n> 📝 “Sing”");
    expect((await channel.rollDice(ASHA, 6)).text).not.toContain("Sing");
  });

  test("the host or a moderator can edit a note during play, by square or by jump, without resetting the turn timer", async () => {
    const channel = await openMatch([ASHA, BEN]);
    await channel.runCommand(ASHA, "snake", { head: 4, tail: 2, note: "Old" });
    await channel.rollDice(ASHA, 1);
    await channel.waitForTurnTimeout(ASHA);
    await channel.expectUserError(() => channel.sendCommand(BEN, "note", { square: 5, text: "x" }), /Only the host/);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "note", { square: 101, text: "x" }), /off the board/);
    await channel.expectUserError(
      () => channel.sendCommand(ASHA, "note", { square: 5, text: "x".repeat(301) }),
      /1 to 300/,
    );
    await channel.runCommand(MOD, "snake", { head: 4, tail: 2, note: "New" });
    expect((await channel.rollDice(ASHA, 4)).text).toMatch(/away.*“New”/s);
    await channel.runCommand(ASHA, "note", { square: 4, remove: true });
    expect(await channel.readLayout()).toEqual([[4, 2]]);
  });

  test("a custom emoji is preserved, and a link is kept intact in a code span", async () => {
    const channel = await openMatch([ASHA]);
    const text = "<:gg:400000000000000009> https://a.example/x_y?z=*1* <@1>";
    expect((await channel.runCommand(ASHA, "note", { square: 1, text })).text).toContain(
      "“<:gg:400000000000000009> `https://a.example/x_y?z=*1*` \\<\u200b@\u200b1>”",
    );
  });

  test.each(["emoji", "ascii"].flatMap((style) => ["*`", "🐍", "名"].map((unit) => [style, unit])))(
    "on a dense 200-square board in %s, a task of 300 %s is never truncated",
    async (style, unit) => {
      const note = [...unit.repeat(300)].slice(0, 300).join("");
      const users = Array.from({ length: 8 }, (_, index) => createMember(index + 1, "*".repeat(32)));
      const channel = await openMatch(users, { style, computers: 7 });
      const { jumps } = createFullLayout(createSeededRandom(1), undefined, 200);
      const layout = addNoteToAllSquares(
        toLayout(
          jumps.filter(([from, to]) => from % 2 && to < 190),
          200,
        ),
        note,
      );
      await channel.runCommand(users[0], "import", { file: Buffer.from(formatBoardCsv(layout, DEFAULT_RULES)) });
      for (let turn = 0; turn < 24; turn++) {
        const { text } = await channel.runCommand(users[turn % 8], "roll");
        const { to } = (await channel.readMatch()).state.latestRequest.rolls[0];
        if (!layout.jumps.some(([from]) => from === to)) expect(stripMarkdown(text)).toContain(`“${note}”`);
        expect(text).not.toContain("rest is in the file");
      }
      expect((await channel.runCommand(users[0], "board")).text).not.toContain("rest is in the file");
    },
  );
});

test.each([10, 13, 19])("a board of %i squares is drawn as a picture, with a stop", async (size) => {
  const channel = await openMatch([ASHA, BEN], { size, board: "empty", style: "picture" });
  await channel.runCommand(ASHA, "note", { square: 2, stop: true });
  expect(await channel.rollDice(ASHA, 6)).toMatchObject({ results: ["Player 1 -> 2"], files: [{ name: "board.jpg" }] });
});

describe("stops", () => {
  test("end a move that would count past them, but not a jump or a bounce", () => {
    const board = new Board(20);
    for (const square of [17, 5]) board.addStop(square);
    board.addLadder(6, 19);
    const game = new Game(board, 1, { finish: "bounce" });
    expect([6, 1, 6, 6, 6].map((value) => game.roll(value).to)).toEqual([5, 19, 15, 17, 17]);
  });

  test("cannot share a square with a jump's start", () => {
    const board = new Board();
    board.addStop(5);
    board.addSnake(9, 5);
    expect(() => board.addLadder(5, 20)).toThrow(/both a stop/);
    expect(() => board.addStop(9)).toThrow(/both a stop/);
  });

  test.each([
    ["emoji", "🛑"],
    ["ascii", " 3!"],
  ])("are shown in %s, survive other edits, and are frozen by the first roll", async (style, mark) => {
    const channel = await openMatch([ASHA], { style });
    await channel.runCommand(ASHA, "note", { square: 3, stop: true, text: "Bow" });
    await channel.runCommand(ASHA, "note", { square: 8, stop: true });
    await channel.runCommand(ASHA, "note", { square: 8, stop: false });
    await channel.expectUserError(() => channel.sendCommand(ASHA, "ladder", { bottom: 3, top: 9 }), /both a stop/);
    expect((await channel.runCommand(ASHA, "ladder", { bottom: 4, top: 9 })).text).toContain(mark);
    expect((await readBoard(channel)).layout).toMatchObject({ stops: [3], notes: { 3: "Bow" } });
    expect((await channel.rollDice(ASHA, 6)).text).toMatch(/rolled 6: 0(→|->)3, a stop/);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "note", { square: 9, stop: true }), /froze/);
  });
});

test("tasks are not marked where most squares have one", async () => {
  const channel = await openMatch([ASHA]);
  const importTasks = (count) =>
    channel.runCommand(ASHA, "import", {
      text: `size 20\n${Array.from({ length: count }, (_, index) => `task ${index + 1} Hop`).join("\n")}`,
    });
  expect((await importTasks(10)).text).toContain("📝");
  expect((await importTasks(11)).text).not.toContain("📝");
});
