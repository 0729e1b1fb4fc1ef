// The smallest and largest request inputs, shared by the Discord and terminal benchmarks.
import { formatBoardCsv } from "../../src/boards/formats/export.js";
import { type Layout, toLayout } from "../../src/engine/layout.js";
import { DEFAULT_RULES } from "../../src/engine/rules.js";
import { addNoteToAllSquares, createFullLayout, createSeededRandom } from "../../test/support/boards.js";

export const createLargestLayout = (seed: number): Layout =>
  addNoteToAllSquares(createFullLayout(createSeededRandom(seed), undefined, 200), "🐍".repeat(300));

export const createInvalidBoardText = (isLarge: boolean): string =>
  isLarge ? `${"1 2 ".repeat(60)}3\n`.repeat(999) : "5";

export const createRaceCsv = (isLarge: boolean): string =>
  formatBoardCsv(addNoteToAllSquares(toLayout([], isLarge ? 200 : 20), "🐍".repeat(isLarge ? 300 : 1)), DEFAULT_RULES);

export const createProofImage = (isLarge: boolean): Buffer =>
  Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex")], isLarge ? 8 * 2 ** 20 : 64);

/** Returns a CSV to import and the start square of one of its jumps. The small board cannot be won in a few rolls. */
export function createMatchBoard(isLarge: boolean, runIndex: number): { csv: string; square: number } {
  const layout = isLarge ? createLargestLayout(100 + runIndex) : toLayout([[50, 60]]);
  return { csv: formatBoardCsv(layout, DEFAULT_RULES), square: layout.jumps[isLarge ? 50 : 0]![0] };
}
