import { CsvError, parse } from "csv-parse/sync";
import { splitLines } from "../../common/decode.js";
import { Refusal } from "../../engine/refusal.js";
import { t } from "../../text/localizable-text.js";
import { type ColumnChoices, isKnownHeader } from "./columns.js";
import { isEndpoint, parseLabel, parseSettingName } from "./labels.js";
import { MAX_LINES, type ParsedItem } from "./parsed-item.js";
import { findHeaderIndex, parseSheet } from "./sheet.js";
import { MAX_COLUMNS, type TableRow } from "./table.js";

const DELIMITERS = [",", ";", "\t", "|"];

/** Returns `undefined` if `text` has no header. Unless `acceptsUnknown`, that must have known or chosen names. */
export function parseCsv(text: string, choices: ColumnChoices, acceptsUnknown = false): ParsedItem[] | undefined {
  // The most frequent delimiter goes first, since a single name is a header under any of them.
  for (const delimiter of DELIMITERS.toSorted((a, b) => text.split(b).length - text.split(a).length)) {
    const lines = /[\r\n]/.test(text.trim()) ? splitLines(text.trimEnd()) : restoreRows(text.trim(), delimiter);
    const splitCells = (line: string): string[] => line.replaceAll('"', "").split(delimiter, MAX_COLUMNS);
    const headerIndex = findHeaderIndex(lines.map(splitCells), choices, acceptsUnknown);
    if (headerIndex < 0) continue;
    if (lines.length > MAX_LINES) throw new Refusal(t`A sheet may have at most ${MAX_LINES} rows.`);

    // Lines above the header are exempt from CSV quoting rules.
    const preamble = lines.slice(0, headerIndex);
    const rows = preamble.map((line, index): TableRow => ({ line: index + 1, cells: line.split(delimiter) }));
    try {
      parse(lines.fill("", 0, headerIndex).join("\n"), {
        delimiter: lines[headerIndex]!.includes(delimiter) ? delimiter : "\0",
        trim: true,
        relax_quotes: true,
        relax_column_count: true,
        skip_empty_lines: true,
        on_record: (cells: string[], { lines }) => void rows.push({ line: lines, cells }),
      });
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      return [{ line: Number(error.lines), error: t`A double quote is out of place. Close it, or double it.` }];
    }
    return parseSheet(rows, headerIndex, choices);
  }
  return undefined;
}

/** Discord's text input replaces line breaks with spaces. Restores them using the header's column count. */
function restoreRows(text: string, delimiter: string): string[] {
  const cells = text
    .replace(/"[^"]*"|[^"]+/g, (part) => (part.startsWith('"') ? part : part.replaceAll(delimiter, "\0")))
    .split("\0");
  const isLabel = (cell: string): boolean => (parseLabel(cell).role ?? parseSettingName(cell)) !== undefined;
  const getLastWord = (cell: string): string => cell.slice(cell.lastIndexOf(" ") + 1);
  const breakAtLastSpace = (index: number): void => {
    cells[index] = cells[index]!.replace(/ (?=[^ "]*$)/, "\n");
  };

  for (let firstIndex = 0; firstIndex < Math.min(cells.length, 5 * MAX_COLUMNS); firstIndex++) {
    const label = isLabel(cells[firstIndex]!) ? cells[firstIndex]! : getLastWord(cells[firstIndex]!);
    const lastIndex = cells.findIndex((cell, index) => index > firstIndex && / \d*$/.test(cell));
    const header = [label, ...cells.slice(firstIndex + 1, lastIndex), cells[lastIndex]?.replace(/ \d*$/, "") ?? ""];
    if (lastIndex < 0 || !isLabel(label) || !isKnownHeader(header)) continue;

    if (label !== cells[firstIndex] || label.startsWith(" "))
      cells[firstIndex] = `${cells[firstIndex]!.slice(0, -label.trimStart().length)}\n${label.trimStart()}`;
    for (let index = lastIndex, column = header.length - 1; index < cells.length - 1; index++, column++) {
      // A row may omit its trailing empty cells.
      const isShortRow = isEndpoint(parseLabel(header[column]!).role) && /^\d+ \d+$/.test(cells[index]!);
      if (column < header.length - 1 && !isShortRow) continue;
      breakAtLastSpace(index);
      column = 0;
    }
    return cells.join(delimiter).split("\n");
  }
  return [text];
}
