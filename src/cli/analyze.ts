import { writeFile } from "node:fs/promises";
import { readInput } from "../adapters/terminal/files.js";
import { stripControlCharacters } from "../adapters/terminal/sanitize.js";
import { analyzeBoard } from "../analysis/odds.js";
import { BoardParserClient, checkFileSize } from "../boards/parser-client.js";
import { checkPlayable } from "../boards/reachability.js";
import { SIZES } from "../engine/board.js";
import { type Layout, resizeLayout, toLayout } from "../engine/layout.js";
import { Refusal } from "../engine/refusal.js";
import { DEFAULT_RULES, FINISHES, type Rules, SIDES } from "../engine/rules.js";
import { createChoiceOption, createIntegerOption, type Option } from "../interactions/options.js";
import { MAX_SEATS } from "../match/turns/seats.js";
import { joinParagraphs, markdown } from "../text/localizable-text.js";
import { renderPlainText } from "../text/render.js";
import { formatBoardSummary, formatJumpList, formatSkippedItems } from "../views/core/board-summary.js";
import { MessageFormatter } from "../views/core/message-formatter.js";
import { describeAnalysis } from "../views/core/odds.js";
import { parseArguments } from "./arguments.js";

export async function runSubcommand(args: string[]): Promise<void> {
  const { values, positionals } = parseArguments(args, ["FILE"], {
    players: { type: "string", default: "2" },
    size: { type: "string" },
    finish: { type: "string" },
    sides: { type: "string" },
    again: { type: "boolean" },
    enter: { type: "boolean" },
    pick: { type: "boolean" },
    "square-column": { type: "string" },
    "task-column": { type: "string" },
    "to-column": { type: "string" },
    "stop-column": { type: "string" },
    json: { type: "boolean" },
    picture: { type: "string" },
  });
  const parseFlag = <T>(name: "players" | "size" | "finish" | "sides", option: Option<T>): T | undefined =>
    values[name] === undefined ? undefined : option.parse(values[name], `--${name}`);
  const playerCount = parseFlag("players", createIntegerOption(markdown``, { min: 1, max: MAX_SEATS }))!;
  const size = parseFlag("size", createIntegerOption(markdown``, SIZES));
  const sides = parseFlag("sides", createIntegerOption(markdown``, SIDES));
  const finish = parseFlag("finish", createChoiceOption(markdown``, FINISHES));

  const fileBytes = await readInput(positionals[0]!, checkFileSize);
  const columnEntries = (["square", "task", "to", "stop"] as const).map((option) => [
    option,
    values[`${option}-column`],
  ]);
  const columns = Object.fromEntries(columnEntries.filter(([, name]) => name));
  const imported = await new BoardParserClient().parse(fileBytes, "", {
    currentLayout: toLayout([], size),
    columns,
    isCommandLine: true,
  });
  const layout = resizeLayout(imported.layout, size ?? imported.layout.size);
  const ruleOverrides = Object.entries({
    finish,
    sides,
    again: values.again,
    enter: values.enter,
    pick: values.pick,
  }).filter(([, rule]) => rule);
  const rules: Rules = { ...DEFAULT_RULES, ...imported.rules, ...Object.fromEntries(ruleOverrides) };
  checkPlayable(layout, rules);
  if (values.picture !== undefined) await saveBoardImage(layout, values.picture);

  const analysis = analyzeBoard(layout, rules, playerCount);
  const { meanTurns, shortestTurns, meanTasks, detail } = analysis;
  for (const line of formatSkippedItems(imported.skipped)) console.error(stripControlCharacters(renderPlainText(line)));
  if (values.json) {
    const { jumps, notes, stops = [] } = layout;
    const [medianTurns = null, winChances = null] = [detail?.medianTurns, detail?.winChances];
    return console.log(
      JSON.stringify({
        size: layout.size,
        jumps,
        notes,
        stops,
        meanTurns,
        medianTurns,
        shortestTurns,
        meanTasks,
        winChances,
      }),
    );
  }
  console.log(
    renderPlainText(
      joinParagraphs(
        [formatBoardSummary(layout, true), ...formatJumpList(layout, new MessageFormatter("ascii"))],
        [describeAnalysis(analysis, { layout, rules }, playerCount)],
      ),
    ),
  );
  if (detail && playerCount > 1) {
    console.log(
      `\nChance of winning, by seat: ${detail.winChances.map((probability) => `${(100 * probability).toFixed(1)}%`).join(", ")}`,
    );
  }
}

async function saveBoardImage(layout: Layout, path: string): Promise<void> {
  const format = /\.(png|webp|jpe?g)$/i.exec(path)?.[1]?.toLowerCase();
  if (!format) throw new Refusal("Give --picture a file name that ends in .jpg, .png or .webp.");
  const { drawFrame } = await import("../images/frame.js");
  const image = await drawFrame({ layout }, format === "png" || format === "webp" ? format : "jpeg");
  await writeFile(path, image).catch((error: Error) => {
    throw new Refusal(`Cannot write the picture: ${error.message}. Check the path.`);
  });
}
