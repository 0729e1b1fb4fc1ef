import { decodeText, splitLines } from "../common/decode.js";
import { type Layout, resizeLayout, toLayout } from "../engine/layout.js";
import { Refusal } from "../engine/refusal.js";
import { type LocalizableText, t } from "../text/localizable-text.js";
import { buildImportedBoard, type ImportResult } from "./build-board.js";
import type { ColumnChoices } from "./formats/columns.js";
import { parseCsv } from "./formats/csv.js";
import { parseJson } from "./formats/json.js";
import { isError, isRow, MAX_LINES, NO_HEADER_MESSAGE, PARALLEL_LISTS_MESSAGE } from "./formats/parsed-item.js";
import { parsePlainText } from "./formats/text-parser.js";

/** Unparsable text that matches one of these patterns gets a single error message instead of one per line. */
const UNSUPPORTED_FORMATS: [RegExp, LocalizableText][] = [
  [/^\s*(\d+[,;\t][^\n]*[,;\t][^\n]*\n){3}/, NO_HEADER_MESSAGE],
  [
    /^\s*\d+\s*\n\s*\d+\D+\d/,
    t`The first line is a lone number. Write a size like size: 20, and leave out a count of jumps.`,
  ],
  [
    /^\s*(const|let|var|def|import) \w|\w ?= ?[[{(]/m,
    t`That looks like source code, which I do not read. Give just its jumps, as JSON or as lines like 16 -> 6.`,
  ],
  [
    /\w:\s+(- \w+:|\s\w+:)/,
    t`That looks like YAML, which I do not read. Give the board as JSON, as a sheet or as lines like 16 -> 6.`,
  ],
];
const ZIP_SIGNATURE = Buffer.from("PK\x03\x04");
const PARALLEL_LISTS = /(heads|tails|starts|ends|bottoms|tops)\b\W{0,4}\d+, ?\d/i;
const SQUARE_GRID = /^(?:[ \t,;|]*(?:\d+[ \t,;|]+){3,}\d+[ \t,;|]*\r?\n){4}/m;

export interface ParseOptions {
  /** Supplies what the file omits, such as the size. */
  currentLayout?: Layout;
  columns?: ColumnChoices;
  /** A question about columns ends with flags for `snl analyze`, and not with options for `/snl import`. */
  isCommandLine?: boolean;
}

export async function parseFile(file: string | Uint8Array, options: ParseOptions = {}): Promise<ImportResult> {
  if (typeof file === "string") return parseBoard(file, options);
  if (!ZIP_SIGNATURE.equals(file.subarray(0, 4))) return parseBoard(decodeText(file), options);
  const { parseWorkbook } = await import("./formats/workbook.js");
  return buildImportedBoard(await parseWorkbook(file, options.columns ?? {}), options);
}

/** Parses `source` as JSON, CSV or plain text. */
export function parseBoard(source: string, options: ParseOptions = {}): ImportResult {
  const { currentLayout = toLayout([]), columns = {} } = options;
  // A board copied from a chat message is wrapped in a code fence.
  const text = source.replace(/^\ufeff/, "").replace(/^(\s*)```(?:[a-z]+(?=\s))?(.*)```\s*$/s, "$1$2");
  if (text.includes("\0")) throw new Refusal(t`That is not a text file. Save the board as .xlsx, CSV (UTF-8) or JSON.`);
  const lines = splitLines(text);
  const jsonItems = parseJson(text, columns);
  if (!jsonItems && splitLines(text.trimEnd()).length > MAX_LINES)
    throw new Refusal(t`A board takes at most ${MAX_LINES} lines. Keep just the jumps.`);
  const tableItems = jsonItems ?? parseCsv(text, columns, Object.keys(columns).length > 0);
  const textItems = tableItems ? [] : parsePlainText(lines);
  const isUnreadable = !tableItems && (textItems.some(isError) || !textItems.some(isRow));
  if (!tableItems) checkTextFormat(text, isUnreadable);
  const sheetItems = tableItems ?? (isUnreadable ? parseCsv(text, columns, true) : undefined);
  const items = sheetItems ?? textItems;
  if (items.some((item) => isRow(item) && item.note?.includes("\ufffd"))) {
    throw new Refusal(t`That file is in an older encoding, so its notes cannot be read. Save it as CSV UTF-8.`);
  }
  if (!sheetItems && items.filter(isError).length > 5 && !items.some(isRow))
    throw new Refusal(
      t`I see no board in that. Give lines like 16 -> 6, JSON, or a sheet with the header from, to, note.`,
    );

  const imported = buildImportedBoard(items, options);
  // A header with no rows is the only representation of an empty board.
  if ((sheetItems && !jsonItems) || items.some(isRow)) return imported;
  if (items.some((item) => "setting" in item))
    return { ...imported, layout: resizeLayout(currentLayout, imported.layout.size) };
  throw new Refusal(t`There are no snakes or ladders in that. Write them like 16 -> 6, 4 -> 14.`);
}

function checkTextFormat(text: string, isUnreadable: boolean): void {
  if (PARALLEL_LISTS.test(text)) throw new Refusal(PARALLEL_LISTS_MESSAGE);
  if (/^\P{L}*$/u.test(text) && SQUARE_GRID.test(text))
    throw new Refusal(t`That looks like a grid of squares. Give a line for each jump, such as 16 -> 6.`);
  const format = isUnreadable && UNSUPPORTED_FORMATS.find(([pattern]) => pattern.test(text));
  if (format) throw new Refusal(format[1]);
}
