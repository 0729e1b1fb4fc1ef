import type { JumpKind } from "../../engine/board.js";
import { type LocalizableText, t } from "../../text/localizable-text.js";
import {
  type Column,
  type ColumnChoices,
  createColumnQuestion,
  findMissingColumn,
  isNamed,
  resolveColumns,
} from "./columns.js";
import { unescapeCell } from "./export.js";
import { type ColumnRole, ENDPOINT_ROLES, isEndpoint, parseJumpKind } from "./labels.js";
import {
  formatMissingEndpointError,
  formatQuotedExcerpt,
  isJump,
  isRow,
  isSquare,
  type ParsedItem,
  parseSquare,
} from "./parsed-item.js";

export const MAX_COLUMNS = 30;

export interface TableRow {
  line: number;
  cells: string[];
}

/** What a sheet, a workbook and a JSON list or map of objects all become. */
export interface Table {
  names: string[];
  rows: TableRow[];
}

const SPREADSHEET_ERROR = /^#(REF!|N\/A|VALUE!|DIV\/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!)$|^Err:\d+$/;

/** `listKind` is the jump kind of the enclosing list. If the columns are unclear, the only item is a question. */
export function parseTable(table: Table, choices: ColumnChoices = {}, listKind?: JumpKind): ParsedItem[] {
  const columns = resolveColumns(table.names, choices);
  const ask = (reason: LocalizableText): ParsedItem[] => [createColumnQuestion(table, columns, choices, reason)];
  const missingName = findMissingColumn(table.names, choices);
  if (missingName) return ask(t`There is no column ${formatQuotedExcerpt(missingName)}.`);
  const usesRowNumbers = isNamed("row", choices.square) && !columns.some(({ role }) => role === "square");
  const hasStart = columns.some(({ role }) => ENDPOINT_ROLES.some(({ from }) => from === role));
  if (!hasStart && !usesRowNumbers && !columns.some(({ role }) => role === "square"))
    return ask(t`Which column has the squares?`);

  // The `square` column is the jump's start, unless another column has a start role.
  const resolved = columns.map(
    (column): Column => (column.role === "square" && !hasStart ? { ...column, role: "from" } : column),
  );
  const firstSquare = resolved
    .filter((_, index) => columns[index]!.role === "square")
    .sort((a, b) => a.rank! - b.rank!)[0];
  const active = resolved.map((column, index) =>
    columns[index]!.role === "square" && column !== firstSquare ? { name: column.name } : column,
  );
  const rows = table.rows.map(({ line, cells }, index) =>
    usesRowNumbers
      ? parseCells(line, [{ name: "", role: "from" }, ...active], [`${index + 1}`, ...cells], listKind)
      : parseCells(line, active, cells, listKind),
  );

  const items = rows.flat();
  const hasSquareNumbers = active.some(
    ({ role }, index) => !role && table.rows.some(({ cells }) => isSquare(cells[index] ?? "")),
  );
  const addsNothing = (row: ParsedItem[]): boolean =>
    row.some((item) => isRow(item) && !item.to && !item.note && !item.stop) && row.some((item) => "skipped" in item);
  if (!choices.to && (items.some((item) => "isDuplicate" in item) || (hasSquareNumbers && !items.some(isJump))))
    return ask(t`Which column, if any, says where a snake or ladder leads?`);
  if (!choices.task && rows.some(addsNothing)) return ask(t`Which column, if any, has the tasks?`);
  return choices.task || choices.to ? items.map((item) => (isRow(item) ? { ...item, isOptional: true } : item)) : items;
}

export function parseCells(
  line: number,
  columns: readonly Column[],
  values: readonly string[],
  listKind?: JumpKind,
): ParsedItem[] {
  const cells = columns
    .map((column, index) => ({ ...column, value: values[index] ?? "" }))
    .filter(({ role, value }) => value.trim() !== "" && !(/^(-|n\/a|none)$/i.test(value) && isEndpoint(role)))
    .sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
  const errorCell = cells.find(({ role, value }) => role && SPREADSHEET_ERROR.test(value));
  if (errorCell)
    return [
      { line, error: t`${formatQuotedExcerpt(errorCell.name)} has the error ${errorCell.value}. Fix that cell.` },
    ];
  const [firstCell, secondCell] = cells;
  // A heading, or the row of the start, which is not on the board.
  const isHeading =
    !secondCell &&
    firstCell?.role !== "note" &&
    !/^[\p{Nd}#]/u.test(firstCell?.value ?? "") &&
    !isSquare(firstCell?.value ?? "");
  const isStart =
    cells.some(({ role, value }) => role === "from" && parseSquare(value) === 0) &&
    !cells.some(({ role, value }) => role === "to" && value !== "0");
  if (isHeading || isStart) return firstCell ? [{ line, skipped: values.join(" ") }] : [];

  const unused = new Set(cells);
  const takeCell = (role: ColumnRole, needsTask = false): (typeof cells)[number] | undefined => {
    const match = cells.find((cell) => cell.role === role && (cell.isTask || !needsTask));
    unused.delete(match!);
    return match;
  };
  const duplicate = cells.find((cell) => isEndpoint(cell.role) && takeCell(cell.role!) !== cell);
  if (duplicate)
    return [{ line, isDuplicate: true, error: t`${formatQuotedExcerpt(duplicate.name)} is given twice. Keep one.` }];
  const items = ENDPOINT_ROLES.flatMap((pair): ParsedItem[] => {
    const [from, to] = [takeCell(pair.from), takeCell(pair.to)];
    if (!from && !to) return [];
    const labelKinds = [from?.name, to?.name, takeCell("kind")?.value].map((label) => parseJumpKind(label ?? ""));
    const [kind, conflictingKind] = new Set([listKind, pair.kind, ...labelKinds].filter(Boolean));
    if (conflictingKind) return [{ line, error: t`This is called both a snake and a ladder. Keep one name.` }];
    if (!from || (!to && (kind || pair.from !== "from")))
      return [{ line, error: formatMissingEndpointError((from ?? to)!.value) }];
    const note = takeCell("note", !to && columns.some(({ role, isTask }) => role === "note" && isTask))?.value;
    const row = {
      line,
      from: from.value,
      to: to?.value,
      kind,
      note: note && unescapeCell(note),
      stop: takeCell("stop")?.value,
    };
    if (!to || pair.from !== "bottom") return [row];
    return [kind === "snake" ? { ...row, from: to.value, to: from.value } : { ...row, kind: "ladder" }];
  });
  if (items.length === 0) return [{ line, error: t`This row has no square.` }];
  return [...items, ...unused.values().map(({ name }) => ({ line, skipped: name }))];
}
