import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { CLASSIC } from "../src/boards/built-in.js";
import { formatBoardCsv } from "../src/boards/formats/export.js";
import { getResultLines } from "./fake-discord/bot.js";
import { BOARD_WITH_FIVE_ERRORS, FORMATS_WITH_NOTES, JUMPS } from "./support/board-files.js";
import { SIZE_STEP } from "./support/depth.js";
import { createTempDirectory, ENCODINGS, runCli } from "./support/processes.js";

const runPlay = (...lines) => runCli(["play"], lines.join("\n"));

describe("play", () => {
  test.each([[""], ["as Ben\n"]])("runs the introductory example, with %j before the second roll", (userSwitch) => {
    const script = `/snl new players:2\n/snl snake head:14 tail:7\n/snl ladder bottom:3 top:22\n/snl roll n:3\n${userSwitch}/snl roll n:4\n`;
    expect(getResultLines(runCli(["play"], script))).toEqual(["Player 1 -> 22 (ladder)", "Player 2 -> 4"]);
  });

  test("option names are optional, an empty line rolls, and a button is pressed by its label", () => {
    const { text, status } = runPlay(
      "new hosted:true dice:typed",
      "ladder 3 100 Up **we** go",
      "as Ben",
      "Join",
      "as Cleo",
      "[join]",
      "as guest",
      "start",
      "as Ben",
      "roll 3",
      "Rematch",
      "as Guest",
      "remove 3",
      "as Cleo",
      "",
      "as Guest",
      "end",
      "as Ben",
      "confirm",
      "as Guest",
      "Confirm",
      "",
    );
    expect(status).toBe(0);
    expect(text).toMatch(
      /Player 1 wins!\n> “Up \*\*we\*\* go”.*Rematch on.*Cleo rolled.*End this game.*no command or button "confirm".*Guest ended/s,
    );
    expect(text).not.toMatch(/<@|<t:|-#/);
  });

  test("a number picks that die under pick, and is not a roll otherwise", () => {
    const numbers = ["1", "2", "3", "4", "5", "6"];
    expect(runPlay("new", "rules pick:true", "roll", ...numbers).text).toMatch(/^Player 1 -> /m);
    expect(getResultLines(runPlay("new", ...numbers))).toEqual([]);
  });

  test("the first user to act is the moderator, and players are kicked by name", () => {
    const { text } = runPlay("as Asha", "new", "as Ben Ali", "join", "snake 9 2", "as asha", "kick @ben ali");
    expect(text).toMatch(/Only the host, Asha,.*Ben Ali was removed/s);
  });

  test("a board is imported from a modal or a file, and exported to a file", () => {
    const directory = createTempDirectory();
    writeFileSync(join(directory, "my board.csv"), FORMATS_WITH_NOTES["a sheet"]);
    const { text } = runCli(
      ["play"],
      "new\nimport\n4 14\n16 6\n\nimport file:missing\nimport file:my board.csv\nexport\n",
      directory,
    );
    expect(text).toMatch(/1 ladder.*1 snake.*Cannot read missing.*3 ladders, 2 snakes/s);
    expect(readFileSync(/^Saved (.*)/m.exec(text)[1], "utf8")).toContain("Crème brûlée");
  });

  test.each([
    ["roll four", /whole number/],
    ["roll 1 2", /Write it like this/],
    ["roll m:4", /Write it like this/],
    ["snake 9", /Give tail too/],
    ["new style:fancy", /emoji, ascii or picture/],
    ["boards", /boards save/],
    ["dance", /no command or button/],
  ])("the invalid input %s gets an explanatory message", (line, expectedMessage) => {
    expect(runPlay("new", line).text).toMatch(expectedMessage);
  });

  test("writes no files unless --store is given", () => {
    const directory = createTempDirectory();
    runCli(["play"], "new\nroll 2\n", directory);
    expect(readdirSync(directory)).toEqual([]);
    const playWithStore = (input) =>
      getResultLines(runCli(["play", "--store", "sqlite://mine.sqlite"], input, directory));
    expect([...playWithStore("new board:empty\nroll 2\n"), ...playWithStore("roll 3\n")]).toEqual([
      "Player 1 -> 2",
      "Player 1 -> 5",
    ]);
  });
});

describe("replay", () => {
  test.each(Object.entries(ENCODINGS))("reads %s, from a file or standard input", (_, encode) => {
    const bytes = encode("new 2\nladder 3 22\n\nroll 3\nroll 4\n");
    const path = join(createTempDirectory(), "game.txt");
    writeFileSync(path, bytes);
    const expected = { status: 0, text: "Player 1 -> 22 (ladder)\nPlayer 2 -> 4\n", stderr: "" };
    expect([runCli(["replay", path]), runCli(["replay", "-"], bytes)]).toEqual([expected, expected]);
  });

  test("prints every result line of a long game", () => {
    expect(getResultLines(runCli(["replay", "-"], `new 1\n${"roll 101\n".repeat(50_000)}`))).toHaveLength(50_000);
  });
});

describe("analyze", () => {
  test("prints JSON with --json", () => {
    const json = JSON.parse(runCli(["analyze", "-", "--json", "--players", "2"], formatBoardCsv(CLASSIC)).text);
    const winChances = [expect.closeTo(0.5079115939, 9), expect.closeTo(0.4920884061, 9)];
    expect(json).toEqual({
      size: 100,
      jumps: CLASSIC.jumps,
      notes: {},
      stops: [],
      meanTasks: 0,
      meanTurns: expect.closeTo(39.225122308, 8),
      medianTurns: 32,
      shortestTurns: 7,
      winChances,
    });
    expect(
      JSON.parse(runCli(["analyze", "-", "--json"], ENCODINGS["UTF-16"](FORMATS_WITH_NOTES["a sheet"])).text).jumps,
    ).toEqual(JUMPS);
  });

  test.each([
    ["--finish=bounce", "43.3"],
    ["--sides=15", "25.8"],
    ["--again", "32.8"],
    ["--enter", "45.1"],
  ])("accepts %s", (flag, mean) => {
    expect(runCli(["analyze", "-", flag], formatBoardCsv(CLASSIC)).text).toContain(`mean ${mean}`);
  });

  test.each([
    ["board.png", "png"],
    ["board.JPG", "jpeg"],
  ])("renders %s", async (name, format) => {
    const path = join(createTempDirectory(), name);
    runCli(["analyze", "-", "--picture", path], "4 14");
    expect(await sharp(path).metadata()).toMatchObject({ format, width: 800 });
  });
});

test.each([
  [["replay", "-"], "new 1\nroll x", /^Line 2 /],
  [["replay", "missing.txt"], "", /Cannot read missing.txt/],
  [["replay"], "", /FILE is missing/],
  [["analyze", "-"], BOARD_WITH_FIVE_ERRORS, /5 problems/],
  [["analyze", "-"], " ".repeat(263_000), /over 256 KiB/],
  [["analyze", "-", "--sides=2"], "9 1, 10 1", /no way from square 8/],
  [["analyze", "-", "--players=0"], "4 14", /--players as a whole number from 1 to 50/],
  [["analyze", "-", "--bump"], "4 14", /Unknown option '--bump'/],
  [["analyze", "-", "--picture=out.gif"], "4 14", /\.png/],
  [["dance"], "", /no command "dance"/],
])("%j fails with a message and a non-zero exit code", (args, input, message) => {
  const { status, text, stderr } = runCli(args, input);
  expect([status, text]).toEqual([1, ""]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\s{4}at /);
});

describe("sensitive input in the wrong argument", () => {
  const TOKEN = `${"hunter2".repeat(4)}.abcdef.${"hunter2".repeat(5)}`;
  const secrets = [
    "postgres://me:hunter2@127.0.0.1/snl",
    "postgres://me:12/hun ter2 hunter2@127.0.0.1/snl",
    "postgres://127.0.0.1/snl?password=hunter2",
    TOKEN,
  ];
  const argumentPrefixes = [
    "",
    "play",
    "start",
    "replay",
    "analyze",
    "analyze - --players",
    "analyze - --picture",
    "forget",
  ];

  test.each(secrets)("%s is not echoed", (secret) => {
    // At the default depth, each secret is tried with a different third of the prefixes.
    const prefixes = argumentPrefixes.filter((_, index) => (index + secrets.indexOf(secret)) % SIZE_STEP === 0);
    const runs = prefixes.map((prefix) => runCli([...prefix.split(" ").filter(Boolean), secret], "4 14"));
    runs.push(runCli(["play", `--${secret}`]), runCli(["copy", `sqlite://${secret}`, "sqlite://b", secret]));
    for (const { status, text, stderr } of runs)
      expect([status, text + stderr]).toEqual([1, expect.not.stringContaining("hunter")]);
  });

  test.each(["replay", "analyze"])("a .env file that is passed to %s is not echoed", (subcommand) => {
    const { status, stderr } = runCli([subcommand, "-"], `DISCORD_TOKEN=${TOKEN}\nSNL_STORE=${secrets[0]}\n4 14`);
    expect([status, stderr]).toEqual([1, expect.not.stringContaining("hunter")]);
  });

  test("no escape sequence is written to the terminal", () => {
    const code = "\u001b]0;title\u0007\u009b2J";
    const runs = [
      runCli(["analyze", code]),
      runCli(["replay", "-"], code),
      runCli(["copy", `sqlite://${code}`, "sqlite://b"]),
      runPlay(code, `import file:${code}`),
    ];
    for (const { text, stderr } of runs) expect(text + stderr).toMatch(/^[\P{Control}\n]*title[\P{Control}\n]*$/u);
  });
});
