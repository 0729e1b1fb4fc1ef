import { stringify } from "csv-stringify/sync";
import { getSquaresWithNotes, isStop, type Layout } from "../../engine/layout.js";
import type { Rules } from "../../engine/rules.js";

const FORMULA = /^'*[=+\-@＝＋－＠]/;
/** Matches text that a spreadsheet would coerce to a number, date, boolean or error. */
const COERCED_VALUE =
  /^'*(?:true$|false$|#|(?=.*\d)(?:\P{L}|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b|[ap]m\b|[et](?=[\d+-]))+$)/iu;

/**
 * A leading apostrophe makes a spreadsheet treat `text` as text. One also follows each semicolon that could start a
 * formula: where that is the list separator, the cell's quotes are not at the start of a field, and are ignored.
 */
function escapeCell(text: string): string {
  const escaped = text.replace(/;(?=['"\s]*[=+\-@＝＋－＠])/g, ";'");
  return FORMULA.test(text) || COERCED_VALUE.test(text) || text.startsWith("'") ? `'${escaped}` : escaped;
}

export function unescapeCell(cell: string): string {
  const text = cell.replace(/;'(?=['"\s]*[=+\-@＝＋－＠])/g, ";");
  return text.startsWith("'") && escapeCell(text.slice(1)).startsWith("'") ? text.slice(1) : text;
}

export function formatCsvRows(rows: readonly (readonly (string | number | Date | undefined)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "string" ? escapeCell(cell) || null : cell)));
  return stringify(cells, {
    quoted_string: true,
    cast: { date: (date) => date.toISOString().slice(0, 19).replace("T", " ") },
  });
}

/** Formats one CSV row per jump, task and stop. If `rules` is given, they and the size are extra columns of the first row. */
export function formatBoardCsv(layout: Layout, rules?: Rules): string {
  const jumps = new Map(layout.jumps);
  const squares = [...new Set([...jumps.keys(), ...getSquaresWithNotes(layout), ...(layout.stops ?? [])])].sort(
    (a, b) => a - b,
  );
  const names = ["from", "to", "note", ...(layout.stops ? ["stop"] : [])];
  const [firstRow = names.map(() => undefined), ...otherRows] = squares.map((square) =>
    [square, jumps.get(square), layout.notes[square], isStop(layout, square) ? "yes" : undefined].slice(
      0,
      names.length,
    ),
  );
  const settings = rules ? { size: layout.size, ...rules } : {};
  const values = Object.values<string | number | boolean>(settings).map((value) =>
    typeof value === "boolean" ? (value ? "yes" : "no") : value,
  );
  const rows = [[...firstRow, ...values], ...otherRows.map((row) => [...row, ...values.map(() => undefined)])];
  return `${[...names, ...Object.keys(settings)].join()}\n${formatCsvRows(rows)}`;
}
