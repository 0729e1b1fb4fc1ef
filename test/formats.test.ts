import { parse } from "csv-parse/sync";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { serializeLayoutForHash } from "../src/boards/board-config.js";
import { formatBoardCsv } from "../src/boards/formats/export.js";
import { parseBoard, parseFile } from "../src/boards/parse.js";
import { toBoard, toLayout, withStops } from "../src/engine/layout.js";
import { DEFAULT_RULES, Refusal } from "../src/index.js";
import { sanitizeText } from "../src/text/user-text.js";
import {
  BOARD_WITH_FIVE_ERRORS,
  createWorkbook,
  FORMATS_WITH_NOTES,
  JUMPS,
  JUMPS_WITH_NOTES,
  MULTILINE_FORMATS,
  PLAIN_FORMATS,
} from "./support/board-files.js";
import { createLayout } from "./support/boards.js";
import { RUN_MULTIPLIER } from "./support/depth.js";

const parseJumps = (text) => serializeLayoutForHash(parseBoard(text).layout);

describe("parsing", () => {
  test.each(Object.entries({ ...PLAIN_FORMATS, ...MULTILINE_FORMATS }))("accepts %s", (_, text) => {
    expect(parseJumps(text)).toEqual(JUMPS);
    expect(parseJumps(text.replaceAll("\n", "\r\n"))).toEqual(JUMPS);
  });

  test.each(Object.entries(FORMATS_WITH_NOTES))("accepts %s, with its notes", (_, text) => {
    expect(parseJumps(text)).toEqual(JUMPS_WITH_NOTES);
  });

  test.each([
    ["16 -> 6 Slipped on 2 bananas", [[16, 6, "Slipped on 2 bananas"]]],
    ["16 6 Snake eyes", [[16, 6, "Snake eyes"]]],
    ['16,6,"Lost 3-1, again"', [[16, 6, "Lost 3-1, again"]]],
    ['[[16, 6, "Ouch"]]', [[16, 6, "Ouch"]]],
    [
      'from,to,note\n16,6,"Ouch"\n4 -> 14 Typed in',
      [
        [4, 14, "Typed in"],
        [16, 6, "Ouch"],
      ],
    ],
    ["16 6\n16 6", [[16, 6]]],
    ["```json\n[[16, 6]]\n```\n", [[16, 6]]],
    ['// ours\n[{\n"from": 16,\n"to": 6}]', [[16, 6]]],
    ["#;from;to\n# ours\n1;9.8E+01;７8,0", [[98, 78]]],
    [
      "4 14 Up to the top\n16 6 (snake)\n9 31 Up",
      [
        [4, 14, "Up to the top"],
        [9, 31, "Up"],
        [16, 6],
      ],
    ],
    [
      "snakes:\n  - {head: 16, tail: 6, note: Oops}\nladders:\n  - {bottom: 4, top: 14}",
      [
        [4, 14],
        [16, 6, "Oops"],
      ],
    ],
    ["| From | To |\n| :--- | --- |\n| 4 | 14 |", [[4, 14]]],
    ["Ends at,Starts at,Name,Reason\n14,4,x,Up", [[4, 14, "Up"]]],
    [
      "type,top,bottom\nsnake,16,6\nladder,14,4",
      [
        [4, 14],
        [16, 6],
      ],
    ],
    ["note,from,to\n# 1 fan,16,6", [[16, 6, "# 1 fan"]]],
    [
      "Ladder 1: 4 to 14\nSnake #1 16-6",
      [
        [4, 14],
        [16, 6],
      ],
    ],
    [
      "Snake Pit\n4 -> 14 😱\nsnake １６ -> ６",
      [
        [4, 14, "😱"],
        [16, 6],
      ],
    ],
    [
      '{"name": "a", "description": "b", "ladder": "4-14", "snakes": {"16": 6}}',
      [
        [4, 14],
        [16, 6],
      ],
    ],
    [`${"/".repeat(80)}\n[[4, 14]]`, [[4, 14]]],
    ["16 6 #blessed", [[16, 6, "#blessed"]]],
    ["from,to,note\n", []],
  ])("accepts %j", (text, jumps) => {
    expect(parseJumps(text)).toEqual(jumps);
  });
});

test.each([
  ["lines", "4 14\n".repeat(1000)],
  ["a sheet", `from,to\r\n${"4,14\r\n".repeat(999)}`],
])("the final newline of %s does not count as line 1,001", (_, text) => {
  expect(parseBoard(text).layout.jumps).toEqual([[4, 14]]);
  expect(() => parseBoard(`${text}4,14`)).toThrow(/at most 1000/);
});

const flattenLines = (text) => text.replaceAll("\n", " ").trim();
const formatSquareRows = (size, formatRow) =>
  Array.from({ length: size }, (_, index) => formatRow(index + 1)).join("\n");

describe.each([
  ["as a file", (text) => text],
  ["on one line", flattenLines],
])("input %s", (_, transformInput) => {
  const EXPECTED_JUMPS = [
    [6, 21],
    [29, 3],
  ];
  test.each([
    ['{"boardSize": 40, "jumps": [[6, 21], [29, 3]]}', { layout: { size: 40 } }],
    ['{"rows": 5, "cols": 6, "jumps": [[6, 21], [29, 3]]}', { layout: { size: 30 }, skipped: [] }],
    ["Size = 64\nsides: 8\n6 -> 21\n29 -> 3", { layout: { size: 64 }, rules: { sides: 8 } }],
    ["36 squares\n6-21\n29-3", { layout: { size: 36 } }],
    ["size;53\nfrom;to\n6;21\n29;3", { layout: { size: 53 } }],
    [
      '{"title": "Fair", "lastTile": 35, "rules": {"finish": "bounce", "again": true}, "tasks": {"9": "Sing"}, "jumps": {"6": 21, "29": 3}}',
      { layout: { size: 35, notes: { 9: "Sing" } }, rules: { finish: "bounce", again: true }, skipped: ["title"] },
    ],
    [
      '{"tiles": [{"tile": 6, "goto": 21}, {"tile": 7, "challenge": "Hop"}, {"tile": 29, "goto": 3}]}',
      { layout: { notes: { 7: "Hop" } } },
    ],
    ['{"jumps": [[6, 21], [29, 3]], "teams": [{"id": 1, "name": "Red"}]}', { skipped: ["teams"] }],
    ['{"snakes": [{"snake no": "2", "from": 29, "to": 3}], "ladders": [[6, 21]]}', { skipped: ["snake no"] }],
    ["1\n29 3\n1\n6 21\n2\nAnn\nBo", { skipped: ["1", "Ann", "Bo"] }],
    [
      "Square,Prompt,Notes,Goes to\n0,START,,\n4,Draw,check this,N/A\n6,,,21\n29,,,3",
      { layout: { notes: { 4: "Draw" } }, skipped: ["0 START", "Notes"] },
    ],
    ["1 snake and 1 ladder\n6 -> 21\n29 -> 3", { skipped: ["1 snake", "and 1 ladder"] }],
    ["3-6 teams\nstart,end\n6,21\n29,3", { skipped: ["3-6 teams"] }],
    ['6 -> 21 2nd wind\n29 -> 3 "Gate # 9"', { layout: { notes: { 6: "2nd wind", 29: "Gate # 9" } } }],
    ["6 -> 21 10 squats\n29 -> 3 Gate # 9", { layout: { notes: { 6: "10 squats", 29: "Gate # 9" } } }],
    [
      "Square,Challenge,Points,Leads to\n2,Run 5 km,3,\n6,Read part 2,1,21\n29,,0,3",
      { layout: { size: 100, notes: { 2: "Run 5 km", 6: "Read part 2" } }, skipped: ["Points"] },
    ],
    [
      `no,text,to\n${formatSquareRows(32, (index) => `${index},Day ${index},${{ 6: 21, 29: 3 }[index] ?? ""}`)}`,
      { layout: { size: 32, notes: { 32: "Day 32" } } },
    ],
    [
      `cell,to\n${formatSquareRows(30, (index) => `${index},${{ 6: 21, 29: 3 }[index] ?? index}`)}`,
      { layout: { size: 30 } },
    ],
  ])("accepts %s", (text, expected) => {
    const imported = parseBoard(transformInput(text));
    expect(imported).toMatchObject(expected);
    expect(imported.layout.jumps).toEqual(EXPECTED_JUMPS);
  });

  test.each([
    ["1 1\n6 21\n29 3", /a jump, or a heading/],
    ["3-6 teams\n6-21\n29-3", /a jump, or a heading|note or a jump/],
    ["10/31 spooky\n6 -> 21\n29 -> 3", /a jump, or a heading|note or a jump/],
    ['{"ladder_bottoms": [6, 8], "ladder_tops": [21, 30]}', /^That has the jumps' starts in one list[^\n]*$/],
    ["starts: 6, 29\nends: 21, 3", /^That has the jumps' starts in one list[^\n]*$/],
    ["let pits = new Map()\npits.set(29, 3)", /^That looks like source code[^\n]*$/],
    ["ladders:\n  - low: 6\n    high: 21\n", /^That looks like YAML[^\n]*$/],
    ['{"size": 9, "jumps": [[2, 8]]}', /10 to 200 squares, not 9/],
    ["size: 30\n6 -> 21\n44 -> 3", /44 is off the board/],
    ["size: 30\nsize: 40\n6 -> 21", /given twice/],
    ['{"finish": "sometimes", "jumps": [[6, 21]]}', /exact, bounce or pass/],
    [`tile,task\n${formatSquareRows(201, (index) => `${index},x`)}`, /not 201/],
    ["tile,task,to\n6,Up,21\nfour,Sing,", /not a square/],
    ["tile,task,type,to\n6,Up,ladder,\n7,x,,", /one end only/],
  ])("rejects %s", (text, message) => {
    expect(() => parseBoard(transformInput(text))).toThrow(message);
  });
});

test("a grid, and text that contains no board, are each rejected with a single-line message", () => {
  expect(() => parseBoard("0 0 9 0\n0 3 0 0\n0 0 0 0\n7 0 0 0\n")).toThrow(/^That looks like a grid[^\n]*$/);
  expect(() => parseBoard(formatSquareRows(30, (index) => `${index} is a fine number`))).toThrow(
    /^I see no board[^\n]*$/,
  );
});

describe("a workbook", () => {
  const board = [["Autumn"], [], ["Tile", "Task", "Goes to"], [2, "Søren's song"], [6, 1984, 21]];

  test("is parsed from the only sheet that has a header", async () => {
    expect(await parseFile(createWorkbook({ Prizes: [["Mug"]], Board: board }))).toEqual({
      layout: toLayout([[6, 21]], 100, { 2: "Søren's song", 6: "1984" }),
      rules: {},
      skipped: ["Autumn", "Prizes"],
    });
  });

  test.each([
    ["two boards", createWorkbook({ A: board, B: board }), /boards on “A” and “B”/],
    ["no header", createWorkbook({ A: [[6, 21]] }), /need a header/],
    [
      "oversized uncompressed content",
      createWorkbook({ A: board }, { "xl/media/a.xml": new Uint8Array(9 * 2 ** 20) }),
      /over 8 MiB/,
    ],
    ["truncated data", createWorkbook({ A: board }).subarray(0, 300), /cannot open/],
  ])("with %s is rejected", async (_, file, message) => {
    await expect(parseFile(file)).rejects.toThrow(message);
  });
});

describe("validation", () => {
  test("all errors are reported together, with their line numbers", () => {
    expect(() => parseBoard(BOARD_WITH_FIVE_ERRORS)).toThrow(
      /5 problems.*\nLine 2: 33 already .*\nLine 3: .*start on 100.*\nLine 4: 170 is off .*\nLine 5: A snake goes down.*\nLine 6: .*one end only/,
    );
  });

  test.each([
    ["", /no snakes or ladders/],
    ["hello", /no snakes or ladders/],
    ["4 14 9", /“9” is one end only/],
    ["6 <- 16", /which way/],
    ["Snakes: 98, 87, 62, 16", /not clear/],
    ["16 -> 6 24/7", /not clear/],
    ["4 -> 14 at 9:30", /note or a jump/],
    ["4-14 Promotion; snake 16 6", /note or a jump/],
    ["ladder at 4, up 10", /not a jump/],
    ["From square 4 climb up to square 14\n47 -> 26", /Line 1: .*not a jump/],
    ["Square 16: go back\n47 -> 26", /Line 1: .*not a jump/],
    ["snake from sixteen to six\n47 -> 26", /Line 1: .*not a jump/],
    ["square,length\n4,10", /Which column.*to:none/s],
    ["16 -> 6\n47 ->\nfrom,to\n4,14", /Line 2: .*one end only/],
    ['{"snakes": {"16": 6, "49a": 11}}', /49a.* not a square/],
    ['{"snakes": {"16": 6}, "ladders": {"a": 4, "b": 14}}', /which end/],
    ["from,to\n#REF!,14\n9,31", /Line 2: .*error #REF!/],
    ["#REF!,14\n9,31", /Line 1: .*not a jump/],
    ["sixteen -> 6\n9,31", /Line 1: .*not a jump/],
    ["٤ ١٤\n9,31", /Line 1: .*not a square/],
    ["from,to\n1.000,14", /not a square/],
    ['[{"from": 4, "to": 14},\n{"from": NaN, "to": 31}]', /Line 2: The JSON breaks off at “NaN/],
    ["16 6, 12, 47 26, 30", /not clear/],
    ["4-14-9-31", /not clear/],
    ["16,-6", /-6 is off the board/],
    ["4.5 14", /not a square/],
    ["snek 16 6\n4 14", /Line 1: .*not a jump/],
    ["4 14\nsixteen six", /Line 2: .*not a jump/],
    ["4-14 then 9-31", /note or a jump/],
    ["Snakes:\n16-6\n4-14", /Line 3: A snake goes down/],
    ["[[4, 14], [9, 3", /brackets do not match/],
    ["[4, 14, 9, 31]", /list of two squares/],
    ['{"16": 6, "16": 9}', /already has a jump/],
    ['{"snakes": [[16, 6]],\n"laders": [[4, 14]]}', /Line 2: .*laders/],
    ['{"snakes": [[16, 6]], "dice": [1, 6]}', /dice/],
    ['{"ladders": [{"head": 4, "tail": 14}]}', /both a snake and a ladder/],
    ['[{"from": 4, "upto": 14}]', /square:from task:none to:upto/],
    ['[{"from": 4, "to": 14}, {"x": 9, "y": 31}]', /no square/],
    ["from,to\n4,14\n9,\n", /Line 3: .*one end only/],
    ["from,to,note\n4,14,one, two\n", /Line 2: .*more cells/],
    ['from,to,note\n4,14,"open\n9,31,x\n', /double quote/],
    ["from,to,note\n4,14,Caf\ufffd\n", /CSV UTF-8/],
    [`4 14 ${"x".repeat(301)}`, /too long/],
    ["PK\u0003\u0004\0\0", /not a text file/],
    ["[".repeat(60_000), /at most/],
    [`${"\n".repeat(60_000)}4 14`, /at most/],
  ])("rejects invalid input %#", (text, message) => {
    expect(() => parseBoard(text)).toThrow(message);
  });

  test("any input produces a valid board or a Refusal", async () => {
    const tokens = [
      "1",
      "16",
      "99",
      "100",
      "0",
      "-",
      "->",
      " ",
      "\n",
      ",",
      ";",
      ":",
      '"',
      "{",
      "}",
      "[",
      "]",
      "snake",
      "ladders",
      "from",
      "to",
      "note",
      "#",
      ".",
      "\t",
      "é",
    ];
    const spliced = fc
      .tuple(
        fc.constantFrom(...Object.values({ ...PLAIN_FORMATS, ...MULTILINE_FORMATS, ...FORMATS_WITH_NOTES })),
        fc.nat(200),
        fc.nat(8),
        fc.constantFrom(...tokens),
      )
      .map(([text, index, deleteCount, token]) => text.slice(0, index) + token + text.slice(index + deleteCount));
    const inputs = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.json(),
      fc.string({ unit: fc.constantFrom(...tokens), size: "medium" }),
      spliced,
    );
    await fc.assert(
      fc.property(inputs, (text) => {
        let layout;
        try {
          ({ layout } = parseBoard(text));
        } catch (error) {
          expect(error).toBeInstanceOf(Refusal);
          return;
        }
        expect(() => toBoard(layout)).not.toThrow();
        expect(new Set(layout.jumps.map(([from]) => from)).size).toBe(layout.jumps.length);
      }),
      { numRuns: 1000 * RUN_MULTIPLIER ** 2 },
    );
  });
});

describe("export", () => {
  const specialTokens = fc.constantFrom(
    "=",
    "'",
    "+",
    "-",
    "@",
    '"',
    ",",
    ";",
    " ",
    "from",
    "to",
    "4",
    "#",
    "[",
    "é",
    "🐍",
    "\\",
    "|",
    "\t",
    ";=",
    ";'-",
  );
  const notes = fc.oneof(fc.string({ unit: specialTokens }), fc.string({ unit: "binary" })).map(sanitizeText);
  const rules = fc.record({
    finish: fc.constantFrom("exact", "bounce", "pass"),
    sides: fc.integer({ min: 2, max: 20 }),
    again: fc.boolean(),
    enter: fc.boolean(),
    bump: fc.boolean(),
  });
  const layouts = fc.integer({ min: 10, max: 200 }).chain((size) => {
    const square = fc.integer({ min: 1, max: size });
    return fc
      .uniqueArray(fc.tuple(square, fc.option(square, { freq: 2 }), notes, fc.boolean()), {
        selector: ([from]) => from,
      })
      .map((rows) =>
        withStops(
          toLayout(
            rows.flatMap(([from, to]) => (to && from !== to && from < size ? [[from, to]] : [])),
            size,
            Object.fromEntries(rows.flatMap(([from, , note]) => (note ? [[from, note]] : []))),
          ),
          rows.flatMap(([from, to, , isStop]) => (isStop && !to && from % 3 === 0 ? from : [])),
        ),
      );
  });

  test("round-trips through import, over any current board, including when flattened to one line", async () => {
    await fc.assert(
      fc.property(layouts, rules, layouts, (layout, rules, currentLayout) => {
        const sheet = formatBoardCsv(layout, rules);
        for (const text of [sheet, flattenLines(sheet)])
          expect(parseBoard(text, { currentLayout })).toEqual({ layout, rules, skipped: [] });
      }),
      { numRuns: 1000 },
    );
  });

  test.each(["007", "1/2", "50%", "TRUE", "3 May", "1e5", "#N/A", "'quoted"])("keeps the note %s as text", (note) => {
    expect(formatBoardCsv(createLayout([[4, 14, note]]))).toContain(`"'${note}"`);
  });

  test("is rejected on import if the row with its size is missing", () => {
    const [header, , ...rows] = formatBoardCsv(
      toLayout(
        [
          [4, 14],
          [16, 6],
        ],
        30,
      ),
      DEFAULT_RULES,
    ).split("\n");
    expect(() => parseBoard([header, ...rows].join("\n"))).toThrow(/size column is empty/);
  });

  test("contains no cell that a spreadsheet would evaluate as a formula", async () => {
    await fc.assert(
      fc.property(layouts, (layout) => {
        for (const cell of parse(formatBoardCsv(layout)).flat()) expect(cell).not.toMatch(/^[=+\-@\t\r]/);
        expect(formatBoardCsv(layout), "with a semicolon as the list separator").not.toMatch(/;["\s]*[=+\-@]/);
      }),
    );
    expect(formatBoardCsv(createLayout([[4, 14, "=1+1"]]))).toBe(`from,to,note\n4,14,"'=1+1"\n`);
  });
});

test("an export with thousands of brackets in its notes round-trips", () => {
  const layout = createLayout(Array.from({ length: 50 }, (_, index) => [index + 1, 100, "[".repeat(100)]));
  expect(parseBoard(formatBoardCsv(layout)).layout).toEqual(layout);
});
