import { describe, expect, test } from "vitest";
import { parseFile } from "../src/boards/parse.js";
import { createWorkbook } from "./support/board-files.js";
import { runCli } from "./support/processes.js";
import { ASHA, openMatch } from "./support/test-channel.js";

const DESTINATIONS = { 2: 9, 11: 5 };
const JUMPS = [
  [2, 9],
  [11, 5],
];
const SQUARES = Array.from({ length: 12 }, (_, index) => index + 1);
const createRows = (header, createRow) => [
  header,
  ...SQUARES.map((square) => createRow(square, DESTINATIONS[square] ?? "")),
];
const toCsv = (rows) => rows.map((row) => row.join()).join("\n");

/** Imports `file`, answering a question about its columns with the suggested command. */
async function importWithGuess(file) {
  const { message = "" } = await parseFile(file).catch((error) => error);
  const options = message.split("/snl import ")[1]?.split(/ (?=(?:task|to|stop):)/) ?? [];
  const { layout } = await parseFile(file, { columns: Object.fromEntries(options.map((option) => option.split(":"))) });
  return { ...layout, taskCount: Object.keys(layout.notes).length, wasAsked: options.length > 0 };
}

describe.each([
  ["a sheet", toCsv],
  ["a workbook", (rows) => createWorkbook({ Board: [["Spring event"], ...rows] })],
  [
    "JSON",
    ([header, ...rows]) =>
      JSON.stringify({
        board: rows.map((row) =>
          Object.fromEntries(header.map((name, index) => [name, row[index] === "" ? null : row[index]])),
        ),
      }),
  ],
])("in %s", (_, createFile) => {
  test.each([
    [
      "a column for each kind",
      ["square", "task", "ladder", "snake"],
      (n, to) => [n, `Do ${n}`, to > n ? to : "", to && to < n ? to : ""],
      { jumps: JUMPS, taskCount: 12, wasAsked: false },
    ],
    [
      "squares written as words",
      ["tile", "task"],
      (n) => [n % 2 ? `tile${n}` : `Square ${n}`, "Hop"],
      { taskCount: 12, wasAsked: false },
    ],
    [
      "a must-hit column",
      ["square", "task", "Must hit"],
      (n) => [n, "Hop", n % 5 ? "" : "x"],
      { stops: [5, 10], wasAsked: false },
    ],
    [
      "unknown names",
      ["Nr", "Aufgabe", "Ziel", "Required"],
      (n, to) => [n, `Lies Seite ${n}`, to, n === 7 ? "yes" : "no"],
      { jumps: JUMPS, taskCount: 12, stops: [7], wasAsked: true },
    ],
    [
      "an unknown task column",
      ["square", "riddle", "goes to"],
      (n, to) => [n, to ? "" : `Riddle ${n}`, to],
      { jumps: JUMPS, taskCount: 10, wasAsked: true },
    ],
    [
      "an unknown destination column",
      ["square", "task", "warp"],
      (n, to) => [n, "Hop", to],
      { jumps: JUMPS, taskCount: 12, wasAsked: true },
    ],
    [
      "two possible destination columns",
      ["tile", "target", "task", "end tile"],
      (n, to) => [n, "Boss", "Hop", to],
      { jumps: JUMPS, taskCount: 12, wasAsked: true },
    ],
    [
      "a column of points",
      ["square", "task", "points"],
      (n) => [n, "Hop", n % 4 ? "" : 3],
      { jumps: [], wasAsked: true },
    ],
    ["only tasks", ["task"], (n) => [`Hop ${n} times`], { taskCount: 12, wasAsked: true }],
  ])("a table with %s imports with at most one further command", async (_, header, createRow, expected) => {
    expect(await importWithGuess(createFile(createRows(header, createRow)))).toMatchObject({ size: 12, ...expected });
  });

  test.each([
    [
      "an error as a destination",
      (n, to) => [n, "Hop", n === 11 ? "#REF!" : to],
      /1 problem.*\nLine \d+: “to” has the error #REF!/,
    ],
    [
      "an error as a task",
      (n, to) => [n, n === 4 ? "#VALUE!" : "Hop", to],
      /1 problem.*\nLine \d+: “task” has the error #VALUE!/,
    ],
    ["a missing square", (n, to) => [n === 6 ? "" : n, "Hop", to], /1 problem.*\nLine \d+: This row has no square/],
  ])("%s is refused with its row", async (_, createRow, message) => {
    await expect(parseFile(createFile(createRows(["square", "task", "to"], createRow)))).rejects.toThrow(message);
  });

  test("a column that does not exist is reported with those that do", async () => {
    const file = createFile(createRows(["square", "task"], (n) => [n, "Hop"]));
    await expect(parseFile(file, { columns: { task: "quest" } })).rejects.toThrow(/no column “quest”[^]*“task”: Hop/);
  });
});

test("JSON's nested keys are joined with dots, a map's keys are squares, and a list of strings is one text", async () => {
  const entries = SQUARES.map((n) => [
    `tile${n}`,
    { text: ["Hop", "twice"], ...(DESTINATIONS[n] && { effect: { landing: DESTINATIONS[n] } }) },
  ]);
  const file = JSON.stringify(Object.fromEntries(entries));
  await expect(parseFile(file)).rejects.toThrow("square:key task:text to:effect.landing");
  expect(await importWithGuess(file)).toMatchObject({ size: 12, jumps: JUMPS, notes: { 12: "Hop twice" } });
});

test("a numbered list is tasks, and its row 0 is skipped by name", async () => {
  const list = ["0. Start", ...SQUARES.map((n) => (n === 3 ? "3. 10 push-ups" : `${n}. Read "part" ${n}`))].join("\n");
  expect(await parseFile(list)).toMatchObject({
    layout: { size: 12, jumps: [], notes: { 3: "10 push-ups", 4: 'Read "part" 4' } },
    skipped: ["0 Start"],
  });
});

test.each([
  ["20\n3 11\n14 4", /^The first line is a lone number/],
  ["1,0,0\n2,1,9\n3,0,0\n4,0,0\n", /^Those columns need a header/],
  ["square,stop,to\n4,yes,14", /cannot be both a stop/],
  ["square,task,stop\n4,Hop,maybe", /true or false/],
])("%j is refused with its cause", async (text, message) => {
  await expect(parseFile(text)).rejects.toThrow(message);
});

test("the question ends with a command for the interface that asked it", async () => {
  const text = toCsv(createRows(["Feld Nr", "Was"], (n) => [n, "Hop"]));
  const channel = await openMatch([ASHA]);
  await channel.expectUserError(
    () => channel.sendCommand(ASHA, "import", { text }),
    /`\/snl import square:Feld Nr task:Was to:none`/,
  );
  expect(
    (await channel.runCommand(ASHA, "import", { text, square: "feld nr", task: "Was", to: "none" })).text,
  ).toContain("12 notes");
  expect(runCli(["analyze", "-"], text).stderr).toContain(
    "--square-column 'Feld Nr' --task-column 'Was' --to-column 'none'",
  );
  const { text: json } = runCli(
    ["analyze", "-", "--json", "--square-column", "row", "--task-column", "Was", "--to-column", "none"],
    text,
  );
  expect(JSON.parse(json)).toMatchObject({ size: 12, stops: [] });
});
