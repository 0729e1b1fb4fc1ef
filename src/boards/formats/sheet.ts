import { t } from "../../text/localizable-text.js";
import { sanitizeText } from "../../text/user-text.js";
import { type ColumnChoices, findMissingColumn, isKnownHeader, resolveColumns } from "./columns.js";
import { parseSettingName } from "./labels.js";
import { isJump, isSquare, MAX_COLUMN_NAME_LENGTH, type ParsedItem } from "./parsed-item.js";
import { MAX_COLUMNS, parseTable, type TableRow } from "./table.js";
import { COMMENT, parseLines } from "./text-parser.js";

/** Whether `cells` could name columns. A single one must be a known or chosen name, or any title would pass. */
function isPossibleHeader(cells: readonly string[], choices: ColumnChoices): boolean {
  const names = cells.filter((cell) => cell.trim());
  const isSingleName = names.length === 1 && resolveColumns(names, choices)[0]!.role === "note";
  return (isSingleName || names.length > 1) && !names.some((name) => /^\W*\d/.test(name) || isSquare(name));
}

/** Returns the index of the header: the first that has the chosen columns, or known ones, or else the widest. */
export function findHeaderIndex(
  rows: readonly (readonly string[])[],
  choices: ColumnChoices,
  acceptsUnknown: boolean,
): number {
  const hasChoices = (cells: readonly string[]): boolean =>
    Boolean(findMissingColumn([], choices)) && !findMissingColumn(toColumnNames(cells), choices);
  const index = [hasChoices, isKnownHeader]
    .map((test) => rows.findIndex((cells) => test(cells.slice(0, MAX_COLUMNS))))
    .find((each) => each >= 0);
  if (index !== undefined || !acceptsUnknown) return index ?? -1;
  const widths = rows
    .slice(0, -1)
    .slice(0, 10)
    .map((cells) => (isPossibleHeader(cells, choices) ? cells.filter(Boolean).length : 0));
  return widths.findIndex((width) => width > 0 && width === Math.max(...widths));
}

/** A name must survive being shown in inline code and typed back. */
export function toColumnNames(cells: readonly string[]): string[] {
  return cells
    .slice(0, MAX_COLUMNS)
    .map(
      (cell, index) =>
        sanitizeText(cell).replaceAll("`", "'").slice(0, MAX_COLUMN_NAME_LENGTH).trim() || `#${index + 1}`,
    );
}

/** Parses the `rows` of a CSV file or workbook. A further known header starts another table. */
export function parseSheet(rows: readonly TableRow[], headerIndex: number, choices: ColumnChoices): ParsedItem[] {
  const tables: [header: TableRow, ...rows: TableRow[]][] = [];
  for (const row of rows.slice(headerIndex)) {
    if (tables.length === 0 || (!choices.square && isKnownHeader(row.cells.slice(0, MAX_COLUMNS)))) tables.push([row]);
    else tables.at(-1)!.push(row);
  }
  return [
    ...rows.slice(0, headerIndex).flatMap(parsePreambleRow),
    ...tables.flatMap(([header, ...body]) => parseSection(header, body, choices)),
  ];
}

function parseRowAsText({ line, cells }: TableRow, allowsTitle: boolean): ParsedItem[] {
  return parseLines([cells.join(",").replace(/,+$/, "")], allowsTitle).map((item) => ({ ...item, line }));
}

/** Parses a `row` above the header, which may hold settings, unambiguous jumps or a title. */
function parsePreambleRow(row: TableRow): ParsedItem[] {
  const text = row.cells.join(" ").trim();
  const items = parseRowAsText(row, true);
  const isPlainJump = (item: ParsedItem): boolean => isJump(item) && (!item.note || item.kind !== undefined);
  const hasBoardData = /\d ?(->|→)/.test(text) || items.some((item) => isPlainJump(item) || "setting" in item);
  return hasBoardData || items.length === 0 ? items : [{ line: row.line, skipped: text }];
}

function parseSection(header: TableRow, body: readonly TableRow[], choices: ColumnChoices): ParsedItem[] {
  const columns = resolveColumns(toColumnNames(header.cells), choices);
  const settings = columns.map(({ name, role }) => (role ? undefined : parseSettingName(name)));
  const omitSettings = (cells: string[]): string[] =>
    cells.filter((_, index) => index < columns.length && !settings[index]);
  const items: ParsedItem[] = [];
  const rows: TableRow[] = [];
  for (const { line, cells } of body) {
    const isComment = columns[0]!.role !== "note" && cells[0]?.search(COMMENT) === 0;
    // A markdown table has a separator row of dashes.
    if (isComment || cells.every((cell) => /^[-:]*$/.test(cell))) continue;
    if (columns.length > 1 && cells.length === 1 && !isSquare(cells[0]!))
      items.push(...parseRowAsText({ line, cells }, false));
    else if (cells.slice(header.cells.length).some((cell) => /[^\s,;]/.test(cell)))
      items.push({ line, error: t`This row has more cells than the header. Put its note in double quotes.` });
    else rows.push({ line, cells: omitSettings(cells) });
    items.push(
      ...settings.flatMap((setting, index) => (setting && cells[index] ? { line, setting, value: cells[index] } : [])),
    );
  }
  // An export stores its settings in one row, and deleting that row must not silently change the game.
  if (
    columns.some(({ name }) => name === "size") &&
    !items.some((item) => "setting" in item && item.setting === "size")
  )
    items.push({ line: header.line, error: t`The size column is empty. Fill in one cell of it, or take it out.` });
  return [...items, ...parseTable({ names: omitSettings(columns.map(({ name }) => name)), rows }, choices)];
}
