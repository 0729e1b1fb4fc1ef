import { joinLines, joinSentences, type LocalizableText, markdown, t } from "../../text/localizable-text.js";
import { sanitizeText, truncateText } from "../../text/user-text.js";
import { normalizeName } from "../names.js";
import { type ColumnRole, ENDPOINT_ROLES, isEndpoint, parseLabel } from "./labels.js";
import { formatQuotedExcerpt, isSquare, type ParsedItem } from "./parsed-item.js";
import type { Table } from "./table.js";

/** The user's names for the columns. Any may be `none`, and `square` may be `row`. */
export interface ColumnChoices {
  square?: string;
  task?: string;
  to?: string;
  stop?: string;
}

export interface Column {
  name: string;
  role?: ColumnRole;
  rank?: number;
  /** The column is a task's text, so other text columns are private to the organizer. */
  isTask?: boolean;
}

/** The roles that each choice replaces. The first is the one that it assigns. */
const CHOICE_ROLES: Record<keyof ColumnChoices, ColumnRole[]> = {
  square: ["square", "from", "head", "bottom"],
  task: ["note"],
  to: ["to", "tail", "top", "kind"],
  stop: ["stop"],
};

export const isNamed = (name: string, choice?: string): boolean =>
  choice !== undefined && normalizeName(name) === normalizeName(choice);

export function findMissingColumn(names: readonly string[], choices: ColumnChoices): string | undefined {
  return Object.values<string | undefined>({ ...choices }).find(
    (choice) => choice && ![...names, "none", "row"].some((name) => isNamed(name, choice)),
  );
}

export function resolveColumns(names: readonly string[], choices: ColumnChoices = {}): Column[] {
  const options = (Object.keys(CHOICE_ROLES) as (keyof ColumnChoices)[]).filter((option) => choices[option]);
  const columns = names.map((name): Column => {
    const option = options.find((each) => isNamed(name, choices[each]));
    if (option) return { name, role: CHOICE_ROLES[option][0] };
    const column = { name, ...parseLabel(name), isTask: /task|challenge|prompt|activity/i.test(name) };
    return options.some((each) => CHOICE_ROLES[each].includes(column.role!)) ? { name } : column;
  });
  if (choices.to || columns.some(({ role }) => ["to", "tail", "top"].includes(role!))) return columns;
  // Without another destination column, "Ladder", "Snake" and "Finish" hold destinations.
  return columns.map((column) =>
    !column.role && /^(snakes?|ladders?|finish)$/i.test(column.name) ? { ...column, role: "to" } : column,
  );
}

/** Whether `cells` are the names of columns that hold jumps or tasks. */
export function isKnownHeader(cells: readonly string[]): boolean {
  const roles = new Set(resolveColumns(cells.filter(({ length }) => length <= 40)).map(({ role }) => role));
  const hasPair = ENDPOINT_ROLES.some(({ from, to }) => roles.has(from) && roles.has(to));
  return (
    !cells.some(isSquare) &&
    (hasPair || (roles.has("square") && (roles.has("to") || roles.has("note") || roles.has("stop"))))
  );
}

/** Lists the columns with a sample of each, and guesses the choices that would import `table`. */
export function createColumnQuestion(
  { names, rows }: Table,
  columns: Column[],
  choices: ColumnChoices,
  reason: LocalizableText,
): ParsedItem {
  const candidates = columns.map((column, index) => {
    const values = rows.flatMap(({ cells }) => cells[index] || []);
    return { ...column, values, squareCount: values.filter((value) => isSquare(value) && value !== "0").length };
  });
  const takeName = (
    option: keyof ColumnChoices,
    getScore: (column: (typeof candidates)[number]) => number | boolean,
  ): string | undefined => {
    const scores = candidates.map(
      (column) =>
        Number(getScore(column)) && Number(getScore(column)) * (CHOICE_ROLES[option].includes(column.role!) ? 1e6 : 1),
    );
    const chosenIndex = candidates.findIndex(({ name }) => isNamed(name, choices[option]));
    const index =
      chosenIndex >= 0 ? chosenIndex : scores.findIndex((score) => score > 0 && score === Math.max(...scores));
    return index < 0 ? undefined : candidates.splice(index, 1)[0]!.name;
  };
  const square =
    takeName(
      "square",
      ({ values, squareCount }) => squareCount > 0.8 * rows.length && new Set(values).size === values.length,
    ) ?? "row";
  const stop = takeName("stop", ({ name }) => /stop|must|requir|mandat|checkpoint/i.test(name));
  const to =
    takeName(
      "to",
      ({ name, role, squareCount }) =>
        !/point|score|length|distance|step/i.test(name) &&
        squareCount > 0 &&
        (role === "to" || squareCount < rows.length / 2 || names.length === 2),
    ) ?? "none";
  const task =
    takeName(
      "task",
      ({ values, squareCount }) =>
        squareCount < values.length / 2 &&
        !values.every((value) => /^(snake|ladder|normal)$/i.test(value)) &&
        new Set(values).values().reduce((sum, { length }) => sum + length, 0),
    ) ?? "none";
  // One name cannot stand for several known columns, such as "Ladder" and "Snake".
  const endpointCount = columns.filter(
    ({ role }, index) => isEndpoint(role) && rows.some(({ cells }) => isSquare(cells[index] ?? "")),
  ).length;
  const guess = endpointCount > 1 && !findMissingColumn(names, choices) ? { task, stop } : { square, task, to, stop };
  const samples = names.map(
    (name, index) =>
      markdown`${formatQuotedExcerpt(name)}: ${truncateText(sanitizeText(rows.find(({ cells }) => cells[index])?.cells[index] ?? ""), 20)}`,
  );
  return {
    line: rows[0]?.line ?? 1,
    question: joinLines([joinSentences(reason, t`The columns, with a sample of each:`), ...samples]),
    guess,
  };
}
