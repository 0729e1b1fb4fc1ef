import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { COMMANDS } from "../../commands/index.js";
import { TerminalSession } from "../../src/adapters/terminal/session.js";
import { formatBoardCsv } from "../../src/boards/formats/export.js";
import { getMeanTurnRange } from "../../src/boards/generate.js";
import { DEFAULT_RULES } from "../../src/engine/rules.js";
import { runGame } from "../../src/index.js";
import { Dispatcher } from "../../src/interactions/dispatcher.js";
import { createKeyv } from "../../src/storage/database/database.js";
import { Store } from "../../src/storage/database/store.js";
import { MAIN_PATH } from "../../test/fake-discord/bot.js";
import { getMedian, measureElapsedMs, printResult } from "./harness.js";
import {
  createInvalidBoardText,
  createLargestLayout,
  createMatchBoard,
  createProofImage,
  createRaceCsv,
} from "./inputs.js";

export async function benchmarkCli(): Promise<void> {
  const createInstructions = (count: number): string[] => [
    "new 10000",
    "snake 99 1",
    ...Array<string>(count).fill("roll 7"),
  ];
  runGame(createInstructions(100_000));
  const [shortInput, longInput] = [createInstructions(100_000), createInstructions(1_000_000)];
  const durations = [
    await measureElapsedMs(() => runGame(shortInput)),
    await measureElapsedMs(() => runGame(longInput)),
  ];
  printResult(
    "runGame, 10,000 players, 1,000,000 rolls",
    `${durations[1]!.toFixed(0)} ms, ${(durations[1]! / durations[0]!).toFixed(1)} x the time of 100,000`,
  );

  const directory = mkdtempSync(join(tmpdir(), "snl-"));
  const csvPath = join(directory, "board.csv");
  writeFileSync(csvPath, formatBoardCsv(createLargestLayout(1), DEFAULT_RULES));
  const timeNodeProcess = (args: string[], input: string): Promise<number> =>
    measureElapsedMs(() => execFileSync(process.execPath, args, { input, maxBuffer: 2 ** 28 }));
  const runs: [string, string[], string][] = [
    ["node, doing nothing", ["-e", ""], ""],
    ["snl replay, one roll", [MAIN_PATH, "replay", "-"], "new 1\nroll 1"],
    ["snl replay, 1,000,000 rolls", [MAIN_PATH, "replay", "-"], longInput.join("\n")],
    ["snl analyze, one jump", [MAIN_PATH, "analyze", "-"], "3 22"],
    ["snl analyze, 199 jumps, 50 players", [MAIN_PATH, "analyze", csvPath, "--players", "50"], ""],
    ["snl analyze, the same with --picture", [MAIN_PATH, "analyze", csvPath, "--picture", `${csvPath}.jpg`], ""],
    ["snl play, one roll", [MAIN_PATH, "play"], "new\nroll"],
    ["snl play, 50 seats, 1,000 rolls", [MAIN_PATH, "play"], `new 50\n${"roll 1\n".repeat(1000)}`],
    [
      "snl play, a race of 500, a roll each",
      [MAIN_PATH, "play"],
      `race open\njoin\nStart\n${Array.from({ length: 499 }, (_, index) => `as P${index}\nroll\n`).join("")}`,
    ],
  ];
  for (const [label, args, input] of runs) {
    printResult(
      label,
      `${getMedian([await timeNodeProcess(args, input), await timeNodeProcess(args, input), await timeNodeProcess(args, input)]).toFixed(0)} ms`,
    );
  }
  rmSync(directory, { recursive: true });
}

/** Input lines and, for a timed step, a substring of the expected output, so that an error reply is never timed. */
type Step = string | [lines: string, expectedOutput: string];

/** Times each command, button and modal of `snl play`, from input to rendered output. */
export async function benchmarkTerminalSession(): Promise<void> {
  const directory = mkdtempSync(join(tmpdir(), "snl-"));
  const rows = new Map<string, number[][]>();
  const tempDirectories = new Set([directory]);
  for (const [column, isLarge] of [false, true].entries()) {
    for (let runIndex = 0; runIndex < 5; runIndex++) {
      // Every roll is 2, so that no match ends before its last step.
      const dispatcher = new Dispatcher(COMMANDS, new Store({ keyv: createKeyv() }), console, () => 2);
      const session = new TerminalSession(dispatcher, COMMANDS);
      for (const step of [...createTurnSteps(directory, isLarge, runIndex), ...createRaceSteps(directory, isLarge)]) {
        const [lines, expectedOutput] = typeof step === "string" ? [step] : step;
        let output = "";
        const ms = await measureElapsedMs(async () => {
          for (const line of lines.split("\n")) output += await session.handleLine(line);
        });
        for (const [, path] of output.matchAll(/^Saved (\S*snl-.*)/gm)) tempDirectories.add(dirname(path!));
        if (expectedOutput === undefined) continue;
        if (!output.includes(expectedOutput))
          throw new Error(`Expected the output of "${lines}" to include "${expectedOutput}", got: ${output}`);
        const label = `${/^[a-z ]+(?![a-z:])/i.exec(lines)![0].trim()} -> ${expectedOutput}`;
        if (!rows.has(label)) rows.set(label, [[], []]);
        rows.get(label)![column]!.push(ms);
      }
    }
  }
  printResult("median ms", "smallest largest");
  for (const [label, columns] of rows)
    printResult(label, columns.map((ms) => getMedian(ms).toFixed(1).padStart(7)).join(" "));
  for (const path of tempDirectories) rmSync(path, { recursive: true });
}

function writeInputFile(directory: string, name: string, data: string | Buffer): string {
  writeFileSync(join(directory, name), data);
  return join(directory, name);
}

function createTurnSteps(directory: string, isLarge: boolean, runIndex: number): Step[] {
  const { csv, square } = createMatchBoard(isLarge, runIndex);
  const joinSteps = Array.from({ length: isLarge ? 50 : 3 }, (_, seat) => [`as P${seat}`, "join"]);
  return [
    ["help", "roll"],
    ["board", "[New game]"],
    ["New game", "New game"],
    ["snake 99 2", "[Keep classic]"],
    ["Keep classic", "99→2"],
    ["new hosted:true dice:typed\nConfirm", "[Join]"],
    ["Setup\nrandom\n\n\n\n", "[Join]"],
    ["settings pace:live", "live"],
    [isLarge ? `generate size:200 turns:${getMeanTurnRange(200).min}` : "generate size:30", "Generated"],
    ["import text:3-22", "1 ladder"],
    ["import\n3 23\n4 9\n", "2 ladders"],
    [`import file:${writeInputFile(directory, "bad.txt", createInvalidBoardText(isLarge))}`, "such as"],
    [`import file:${writeInputFile(directory, "board.csv", csv)}`, "turns"],
    [`note 7 ${"🐉".repeat(isLarge ? 300 : 1)}`, "🐉"],
    [`remove ${square}`, "Took off"],
    [`ladder ${square} 100`, "Average"],
    [isLarge ? "rules sides:20 again:true" : "rules sides:7", "Rules changed"],
    ["export", "Saved"],
    ["boards save name:mine", "Saved"],
    ["boards default name:mine", "now plays"],
    ["boards list", "has 1 board"],
    ["boards show name:mine", "Saved"],
    "boards delete name:mine",
    ["Confirm", "Deleted"],
    ...joinSteps.flat().slice(0, -1),
    ["join", "is in"],
    "as Guest",
    ["Start", "The game is on"],
    "as P0",
    "roll 2",
    ["undo", "took back"],
    ["roll", "Player 1"],
    ["odds", "turns"],
    ["board", "[Roll]"],
    ["Picture", "Saved"],
    "as P1",
    ["leave", "left"],
    "as Guest",
    ["kick player:P2", "removed"],
    ["leaderboard", "on the leaderboard"],
    ["end\nConfirm", "ended"],
    ["Recap", "Saved"],
    ["Rematch", "Rematch"],
    ["rules pick:true", "best play"],
    ["odds", "better die"],
    "as P0",
    ["forget\nConfirm", "Done"],
    "as Guest",
    "end\nConfirm",
  ];
}

function createRaceSteps(directory: string, isLarge: boolean): Step[] {
  const userSwitches = Array.from({ length: isLarge ? 500 : 2 }, (_, seat) => `as P${seat}`);
  return [
    ["race open board:empty every:1 rerolls:1 skips:1 feed:staff", "opened a race"],
    ["race team role:Red", "added the team"],
    "race team role:Red remove:true",
    `import file:${writeInputFile(directory, "race.csv", createRaceCsv(isLarge))}`,
    ...userSwitches.map((userSwitch) => `${userSwitch}\njoin`),
    "as Guest",
    ["Start", "started the race"],
    ...userSwitches.slice(1).map((userSwitch) => `${userSwitch}\nroll\nrace done`),
    "as P0",
    ["roll", "[Done]"],
    ["Reroll\nConfirm", "used a reroll"],
    ["Skip\nConfirm", "used a skip"],
    ["Tasks", "🐍"],
    "as Guest\nrace undo seat:2\nas P0",
    [`Done\nI did\n${writeInputFile(directory, "proof.png", createProofImage(isLarge))}`, "claims"],
    ["race done text:Done", "adds to"],
    "as Guest",
    ["Reject\nNo", "rejected"],
    ["race queue", "waiting"],
    ["Approve", "approved"],
    ["race undo seat:3", "took back"],
    ["race move seat:2 square:9", "moved"],
    ["race set days:9", "changed"],
    ["race pause", "paused"],
    ["race resume", "resumed"],
    ["race log", "Saved"],
    ["odds", "tasks"],
    ["board", "The race"],
  ];
}
