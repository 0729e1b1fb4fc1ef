import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { serializeLayoutForHash } from "../../src/boards/board-config.js";
import { createFullLayout, createSeededRandom } from "../support/boards.js";
import { RUN_MULTIPLIER } from "../support/depth.js";
import { ASHA, BEN, MOD, openMatch } from "../support/test-channel.js";

const BLOCKING_SNAKES = "51-2, 52-2, 53-2, 54-2, 55-2, 56-2";

describe("edits", () => {
  test("each edit reports the change in mean game length, and a note is shown when its jump is taken", async () => {
    const channel = await openMatch([ASHA], { board: "classic" });
    expect((await channel.runCommand(ASHA, "remove", { square: 28 })).text).toMatch(
      /ladder from 28 to 84.*\n.*39\.2 → 4\d\.\d turns/,
    );
    await channel.runCommand(ASHA, "ladder", { bottom: 2, top: 20, note: "  Free\ncoffee " });
    expect((await channel.rollDice(ASHA, 2)).text).toContain("Player 1 -> 20 (ladder)\n> “Free coffee”");
  });

  test("an edit that makes the board unwinnable is rejected", async () => {
    const channel = await openMatch([ASHA]);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "import", { text: BLOCKING_SNAKES }), /no way/);
    await channel.runCommand(ASHA, "import", { text: `${BLOCKING_SNAKES}, 40-60` });
    await channel.expectUserError(() => channel.sendCommand(ASHA, "remove", { square: 40 }), /no way/);
    expect((await channel.sendCommand(ASHA, "odds")).text).toContain("40→60 is the only way on");

    await channel.runCommand(ASHA, "rules", { sides: 8 });
    await channel.runCommand(ASHA, "remove", { square: 40 });
    await channel.expectUserError(() => channel.sendCommand(ASHA, "rules", { sides: 6 }), /no way/);
    await channel.runCommand(MOD, "boards save", { name: "wall" });
    await channel.runCommand(ASHA, "new", { board: "wall" });
    expect((await channel.readMatch()).board.rules.sides).toBe(8);
  });
});

describe("the import modal", () => {
  test("is prefilled with the board, and stays valid after a join but not after another edit", async () => {
    const channel = await openMatch([ASHA]);
    await channel.runCommand(ASHA, "import", { text: "4-14, 16-6" });
    const modal = await channel.sendCommand(ASHA, "import");
    expect(modal.value).toBe("4 -> 14\n16 -> 6\n");
    await channel.runCommand(BEN, "join");
    await channel.expectUserError(() => channel.submitModal(BEN, modal, "5 25"), /Only the host/);
    await channel.submitModal(ASHA, modal, `${modal.value}5 25`);
    expect(await channel.readLayout()).toEqual([
      [4, 14],
      [5, 25],
      [16, 6],
    ]);
    await channel.expectUserError(() => channel.submitModal(ASHA, modal, "7 70"), /changed since/);
  });

  test("returns the submitted text as a file when it is rejected", async () => {
    const channel = await openMatch([ASHA]);
    const modal = await channel.sendCommand(ASHA, "import");
    const { files } = await channel.expectUserError(() => channel.submitModal(ASHA, modal, "4 14\n12"), /Line 2/);
    expect(files[0].data.toString()).toBe("4 14\n12");
  });

  test("is not opened for a board that would be truncated", async () => {
    const channel = await openMatch([ASHA]);
    const layout = serializeLayoutForHash(createFullLayout(createSeededRandom(1), "x".repeat(100)));
    await channel.runCommand(ASHA, "import", { text: JSON.stringify(layout) });
    await channel.expectUserError(() => channel.sendCommand(ASHA, "import"), /too long for a form.*export/);
    const { files } = await channel.sendCommand(BEN, "export");
    await channel.runCommand(ASHA, "generate");
    await channel.runCommand(ASHA, "import", { file: files[0].data });
    expect(await channel.readLayout()).toEqual(layout);
  });
});

test("hundreds of import errors are all reported, with the overflow in a file", async () => {
  const channel = await openMatch([ASHA]);
  const { files } = await channel.expectUserError(
    () => channel.sendCommand(ASHA, "import", { text: "5 500\n".repeat(300) }),
    /300 problems/,
  );
  expect(files[0].data.toString()).toContain("Line 300: 500 is off the board");
});

describe("board:last", () => {
  const CUSTOM_LAYOUT = [[4, 14, "mine"]];

  test.each([
    ["new", [["new"]]],
    ["new, twice", [["new"], ["new", { board: "quick" }]]],
    ["import", [["import", { text: "9 31" }]]],
    ["generate, three times", [["generate"], ["generate"], ["generate"]]],
    ["new with a random board", [["new", { board: "random" }]]],
    [
      "the same import, twice",
      [
        ["import", { text: "9 31" }],
        ["import", { text: "9 31" }],
      ],
    ],
    ["generate, then import", [["generate"], ["import", { text: "9 31" }]]],
    ["new, then generate, twice", [["new"], ["generate"], ["generate"]]],
    ["a game on a generated board", [["generate"], ["roll"], ["new"]]],
    ["nothing", []],
    ["a game played on it", [["roll"], ["end"]]],
  ])("restores a custom board after %s", async (_, steps) => {
    const channel = await openMatch([ASHA]);
    await channel.runCommand(ASHA, "ladder", { bottom: 4, top: 14, note: "mine" });
    for (const [name, options] of steps) await channel.runCommand(ASHA, name, options);
    await channel.runCommand(ASHA, "new", { board: "last" });
    expect(await channel.readLayout()).toEqual(CUSTOM_LAYOUT);
  });

  test("for any command sequence, a manually edited board is restorable or was attached, and generate evicts none", async () => {
    const steps = fc.constantFrom("new", "last", "random", "quick", "generate", "import", "edit", "roll", "end");
    const property = fc.asyncProperty(fc.array(steps, { minLength: 12, maxLength: 20 }), async (names) => {
      const channel = await openMatch([ASHA]);
      const exportBoard = async () => (await channel.sendCommand(ASHA, "export")).files[0].data.toString();
      const sendAndConfirm = async (name, options) => {
        const reply = await channel.sendCommand(ASHA, name, options);
        return reply.labels.includes("Confirm") ? channel.pressButton(ASHA, reply, "Confirm") : reply;
      };
      const restorableBoards = new Set();
      for (const [index, name] of names.entries()) {
        const before = await exportBoard();
        const { isEphemeral, files = [] } =
          (await {
            import: () => sendAndConfirm("import", { text: `${index + 2} 50` }),
            edit: () => sendAndConfirm("ladder", { bottom: 60 + index, top: 100 }),
          }[name]?.()) ??
          (await (["last", "random", "quick"].includes(name)
            ? sendAndConfirm("new", { board: name })
            : sendAndConfirm(name)));
        const isManualEdit = ["import", "edit"].includes(name);
        if (isManualEdit && !isEphemeral) restorableBoards.add(await exportBoard());
        if (name === "edit" && !isEphemeral) restorableBoards.delete(before);
        if (!isManualEdit) expect(files).toEqual([]);
        for (const { data } of files) expect(restorableBoards.delete(data.toString())).toBe(true);
      }
      await sendAndConfirm("new");
      for (const _ of [1, 2])
        await sendAndConfirm("new", { board: "last" }).then(async () => restorableBoards.delete(await exportBoard()));
      expect([...restorableBoards]).toEqual([]);
    });
    await fc.assert(property, { numRuns: 20 * RUN_MULTIPLIER });
  });

  test("keeps the board that it replaces, and reports when there is no custom board", async () => {
    const channel = await openMatch([ASHA]);
    await channel.expectUserError(() => channel.sendCommand(ASHA, "new", { board: "last" }), /no custom board/);
    await channel.runCommand(ASHA, "import", { text: "4 14" });
    await channel.runCommand(ASHA, "import", { text: "9 31" });
    await channel.runCommand(ASHA, "new", { board: "last" });
    await channel.runCommand(ASHA, "new", { board: "last" });
    expect(await channel.readLayout()).toEqual([[9, 31]]);
  });
});

describe("saved boards", () => {
  async function openMatchWithSavedBoard(name = "Straße") {
    const channel = await openMatch([MOD]);
    await channel.runCommand(MOD, "import", { text: "4 14" });
    await channel.runCommand(MOD, "boards save", { name });
    return channel;
  }

  test("names are case-insensitive, and cannot be a built-in name, blank or too long", async () => {
    const channel = await openMatchWithSavedBoard();
    expect((await channel.sendCommand(BEN, "boards show", { name: "STRASSE" })).text).toContain("4→14");
    await channel.expectUserError(() => channel.sendCommand(MOD, "boards save", { name: "Quick" }), /built-in/);
    await channel.expectUserError(() => channel.sendCommand(MOD, "boards save", { name: "名".repeat(33) }), /1 to 32/);
    await channel.expectUserError(() => channel.sendCommand(MOD, "boards save", { name: " " }), /1 to 32/);
    await channel.runCommand(MOD, "boards save", { name: "__proto__" });
    expect((await channel.sendCommand(BEN, "boards list")).text).toContain("2 boards");
  });

  test("overwriting and deleting require a confirmation of the current revision", async () => {
    const channel = await openMatchWithSavedBoard("ours");
    const deleteConfirmation = await channel.expectUserError(
      () => channel.sendCommand(MOD, "boards delete", { name: "ours" }),
      /Delete/,
    );
    const staleConfirmation = await channel.expectUserError(
      () => channel.sendCommand(MOD, "boards save", { name: "OURS" }),
      /Overwrite/,
    );
    await channel.runCommand(MOD, "import", { text: "9 31" });
    await channel.pressButton(
      MOD,
      await channel.expectUserError(() => channel.pressButton(MOD, staleConfirmation, "Confirm"), /changed since/),
      "Confirm",
    );
    const renewedConfirmation = await channel.expectUserError(
      () => channel.pressButton(MOD, deleteConfirmation, "Confirm"),
      /changed since/,
    );
    expect((await channel.pressButton(MOD, renewedConfirmation, "Confirm")).files[0].data.toString()).toContain("9,31");
    await channel.expectUserError(() => channel.sendCommand(BEN, "new", { board: "ours" }), /no saved board/);
  });

  test("deleting another board keeps the default", async () => {
    const channel = await openMatch([MOD]);
    for (const name of ["ours", "other"]) await channel.runCommand(MOD, "boards save", { name });
    await channel.runCommand(MOD, "boards default", { name: "ours" });
    await channel.runCommand(MOD, "boards delete", { name: "other" });
    expect((await channel.runCommand(MOD, "new")).text).toContain("the **ours** board");
  });

  test("new without options uses a copy of the default board, until that is cleared or deleted", async () => {
    const channel = await openMatchWithSavedBoard("ours");
    const openDefaultBoard = async () => (await channel.runCommand(MOD, "new")) && channel.readLayout();
    await channel.runCommand(MOD, "boards default", { name: "ours" });
    await openDefaultBoard();
    await channel.runCommand(MOD, "snake", { head: 9, tail: 2 });
    expect(await channel.readLayout()).toEqual([
      [4, 14],
      [9, 2],
    ]);
    expect(await openDefaultBoard()).toEqual([[4, 14]]);
    await channel.expectUserError(() => channel.sendCommand(MOD, "boards default"), /plays \*\*ours/i);
    await channel.runCommand(MOD, "boards default", { name: "classic" });
    expect(await openDefaultBoard()).toHaveLength(19);
    await channel.runCommand(MOD, "boards default", { name: "ours" });
    await channel.runCommand(MOD, "boards delete", { name: "ours" });
    expect(await openDefaultBoard()).toHaveLength(19);
  });

  test("a guild stores up to 100 boards, lists them all and suggests those that match", async () => {
    const channel = await openMatch([MOD]);
    for (let index = 0; index < 100; index++)
      await channel.runCommand(MOD, "boards save", { name: `${"🐍".repeat(28)} ${index}` });
    await channel.expectUserError(() => channel.sendCommand(MOD, "boards save", { name: "one more" }), /100 boards/);
    expect((await channel.sendCommand(BEN, "boards list")).files[0].data.toString().split("\n")).toHaveLength(100);

    const getSuggestions = async (query) =>
      (await channel.environment.dispatcher.suggest(channel.createRequest(BEN), "new", "board", query)).map(
        ({ value }) => value,
      );
    expect((await getSuggestions("")).slice(0, 5)).toEqual(["classic", "quick", "random", "empty", "last"]);
    expect(await getSuggestions("")).toHaveLength(25);
    expect(await getSuggestions("42")).toEqual([`${"🐍".repeat(28)} 42`]);
  });
});

test("a suggestion's label is accepted in place of its value", async () => {
  const channel = await openMatch([ASHA]);
  await channel.runCommand(ASHA, "generate");
  for (const { label } of await channel.environment.dispatcher.suggest(
    channel.createRequest(ASHA),
    "new",
    "board",
    "",
  )) {
    expect((await channel.runCommand(ASHA, "new", { board: label })).text).toContain("New game");
  }
});

test("odds reports game lengths, a histogram, the roll count for the current players and the most significant jumps", async () => {
  const { text } = await (await openMatch([ASHA, BEN], { board: "classic" })).sendCommand(BEN, "odds");
  expect(text).toContain("Shortest **7**, median **32**, mean **39.2**");
  expect(text).toContain("2 players, expect **52.2** rolls");
  expect(text).toMatch(/21-30 +2\d% █{15}/);
  expect(text).toMatch(/most\*\*\n.*(saves|adds) \d+\.\d turns/);
});

test("odds reports only the mean and minimum length for a very long game", async () => {
  const channel = await openMatch([ASHA, BEN]);
  const blockingSnakes = [10, 30, 50, 70, 90].flatMap((base) => [1, 2, 3, 4, 5].map((offset) => [base + offset, 1]));
  await channel.runCommand(ASHA, "import", { text: JSON.stringify(blockingSnakes) });
  const { text } = await channel.sendCommand(ASHA, "odds");
  expect(text).toMatch(/Shortest \*\*\d+\*\*, mean \*\*[\d,]{6,}\*\*/);
  expect(text).not.toMatch(/median|█/);
  expect((await channel.rollDice(ASHA, 1)).text).not.toContain("%");
});

test("the Picture button shows the board ephemerally, with alt text", async () => {
  const channel = await openMatch([ASHA], { board: "classic" });
  const { isEphemeral, files } = await channel.pressButton(BEN, await channel.rollDice(ASHA, 1), "Picture");
  expect(isEphemeral).toBe(true);
  expect(files).toMatchObject([
    { description: "A Snakes and Ladders board with 9 ladders and 10 snakes. Player 1 is on 38." },
  ]);
});

test("a roll falls back to the emoji board when its image would miss the deadline", async () => {
  const channel = await openMatch([ASHA], { style: "picture" });
  const realNow = performance.now.bind(performance);
  // Simulates a store write that consumes the request's entire time budget.
  channel.environment.keyv.onHook(
    "after:setMany",
    () => void vi.spyOn(performance, "now").mockImplementation(() => realNow() + 2000),
  );
  const reply = await channel.rollDice(ASHA, 3).finally(() => vi.restoreAllMocks());
  expect(reply).toMatchObject({ results: ["Player 1 -> 3"], files: [], text: expect.stringContaining("🏁") });
});
