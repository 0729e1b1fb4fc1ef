import {
  formatStopConflict,
  getJumpKind,
  SIZES,
  START,
  validateJump,
  validateSize,
  validateSquare,
} from "../engine/board.js";
import { type Jump, type Layout, MAX_NOTE_LENGTH, toLayout, withStops } from "../engine/layout.js";
import { Refusal } from "../engine/refusal.js";
import { type Rules, SIDES } from "../engine/rules.js";
import { formatInlineCode, joinLines, type LocalizableText, t } from "../text/localizable-text.js";
import { countCodePoints, sanitizeText } from "../text/user-text.js";
import type { ColumnChoices } from "./formats/columns.js";
import {
  formatMissingEndpointError,
  formatQuotedExcerpt,
  isRow,
  type ParsedItem,
  parseSquare,
  type Row,
  type Setting,
} from "./formats/parsed-item.js";
import type { ParseOptions } from "./parse.js";

export interface ImportResult {
  layout: Layout;
  /** Only the rules that the file specifies. */
  rules: Partial<Rules>;
  /** The titles, columns and keys that were ignored. */
  skipped: string[];
}

type Settings = Partial<Rules & { size: number }>;

const FINISH_WORDS = { exact: /^(exact|stay|true)$/, bounce: /^(bounce|bounce back|reflect)$/, pass: /^(pass|win)$/ };

/** The only conversion from parsed `items` to a board. It is atomic: on any error, throws a `Refusal` listing all. */
export function buildImportedBoard(
  items: readonly ParsedItem[],
  { currentLayout = toLayout([]), isCommandLine }: ParseOptions,
): ImportResult {
  const unclear = items.find((item) => "question" in item);
  if (unclear) throw new Refusal(joinLines([unclear.question, formatColumnCommand(unclear.guess, isCommandLine)]));
  const errors = items.flatMap((item) => ("error" in item ? [item] : []));
  const settings: Settings = {};
  for (const { line, setting, value } of items.filter((item) => "setting" in item)) {
    const [parsed, previous] = [parseSetting(setting, value.trim().toLowerCase()), settings[setting]];
    if (typeof parsed === "object") errors.push({ line, error: parsed });
    else if ((previous ?? parsed) === parsed) Object.assign(settings, { [setting]: parsed });
    else errors.push({ line, error: t`${formatInlineCode(setting)} is given twice. Keep one.` });
  }

  const isStart = ({ from, to }: Row): boolean => parseSquare(from) === START && to === undefined;
  const rows = items.filter(isRow).filter((row) => !isStart(row));
  const inferredSize = inferBoardSize(rows);
  const { size = inferredSize ?? currentLayout.size, ...rules } = settings;
  const sizeError = validateSize(size);
  if (sizeError) throw new Refusal(sizeError);
  const jumps = new Map<number, number>();
  const notes: Record<number, string> = {};
  const stops: number[] = [];
  // A row with an error hides the size, and must not make the empty rows errors too.
  const listsAllSquares = inferredSize !== undefined || (errors.length > 0 && rows.length >= SIZES.min);
  for (const row of rows) {
    const { from, to, note, isStop, error } = parseRow(row, size, listsAllSquares);
    const conflict =
      to && (jumps.get(from) ?? to) !== to
        ? t`${from} already has a jump, to ${jumps.get(from)!}. Keep one of them.`
        : note && (notes[from] ?? note) !== note && t`${from} already has a note. Keep one of them.`;
    if (error || conflict) errors.push({ line: row.line, error: error ?? (conflict as LocalizableText) });
    else {
      if (to) jumps.set(from, to);
      if (note) notes[from] = note;
      if (isStop) stops.push(from);
      if (jumps.has(from) && stops.includes(from)) errors.push({ line: row.line, error: formatStopConflict(from) });
    }
  }

  if (errors.length > 0) throw new Refusal(formatErrorList(errors));
  const skipped = new Set(
    items.flatMap((item) =>
      "skipped" in item ? sanitizeText(item.skipped) : isRow(item) && isStart(item) ? `0 ${item.note ?? ""}` : [],
    ),
  );
  return { layout: withStops(toLayout([...jumps] as Jump[], size, notes), stops), rules, skipped: [...skipped] };
}

function formatColumnCommand(guess: ColumnChoices, isCommandLine = false): LocalizableText {
  const entries = Object.entries<string | undefined>({ ...guess }).filter(([, name]) => name);
  const flags = entries.map(([option, name]) => `--${option}-column '${name!.replaceAll("'", "'\\''")}'`);
  const command = isCommandLine ? flags.join(" ") : `/snl import ${entries.map((entry) => entry.join(":")).join(" ")}`;
  return t`Check my guess, and give the file again with: ${formatInlineCode(command)}`;
}

function formatErrorList(errors: { line: number; error: LocalizableText }[]): LocalizableText {
  const sorted = errors.sort((a, b) => a.line - b.line).map(({ line, error }) => t`Line ${line}: ${error}`);
  const distinct = [...new Map(sorted.map((error) => [JSON.stringify(error), error])).values()];
  return joinLines([
    t`That board has ${distinct.length} {problem|problems}. Fix what is listed and try again.`,
    ...distinct,
  ]);
}

/** Returns the parsed `value`, or an error message if it is invalid for `setting`. */
function parseSetting(setting: Setting, value: string): Settings[Setting] | LocalizableText {
  if (setting === "size") {
    const size = value.split(/[x×]/).reduce((product, side) => product * parseSquare(side), 1);
    return Number.isNaN(size) ? t`${formatQuotedExcerpt(value)} is not a size. Give the number of squares.` : size;
  }
  if (setting === "sides") {
    const sides = parseSquare(value.replace(/^d/, ""));
    const isValid = Number.isInteger(sides) && sides >= SIDES.min && sides <= SIDES.max;
    return isValid ? sides : t`Give ${formatInlineCode(setting)} as a whole number from ${SIDES.min} to ${SIDES.max}.`;
  }
  if (setting === "finish") {
    const finish = Object.entries(FINISH_WORDS).find(([, pattern]) => pattern.test(value))?.[0];
    return (finish as Rules["finish"] | undefined) ?? t`Give \`finish\` as exact, bounce or pass.`;
  }
  return parseBoolean(value) ?? t`Give ${formatInlineCode(setting)} as true or false.`;
}

function parseBoolean(value: string): boolean | undefined {
  return (
    /^(true|yes|y|on|1|x|[✓✔✅]\ufe0f?|stop|must.hit)$/iu.test(value) ||
    (/^(false|no|n|off|0|-|)$/i.test(value) ? false : undefined)
  );
}

/** Returns N if `rows` cover every square from 1 to N and could be a complete board, or else `undefined`. */
function inferBoardSize(rows: readonly Row[]): number | undefined {
  const squares = new Set(rows.map(({ from }) => parseSquare(from)));
  const { size } = squares;
  const isInRange = ({ from, to = from }: Row): boolean =>
    parseSquare(from) >= 1 &&
    (parseSquare(from) === size
      ? [size, 0].includes(parseSquare(to))
      : parseSquare(from) < size && parseSquare(to) <= size);
  return size >= SIZES.min && rows.every(isInRange) ? size : undefined;
}

/** If `listsAllSquares`, a row whose `to` is its own square or 0 has no jump, and its note is optional. */
function parseRow(
  row: Row,
  size: number,
  listsAllSquares: boolean,
): { from: number; to?: number; note: string; isStop?: boolean; error?: LocalizableText } {
  const [from, end, note] = [parseSquare(row.from), parseSquare(row.to ?? row.from), sanitizeText(row.note ?? "")];
  const to =
    row.to === undefined || ((listsAllSquares || row.isOptional) && !row.kind && [from, 0].includes(end))
      ? undefined
      : end;
  const isStop = parseBoolean(row.stop?.trim() ?? "");
  const validateRow = (): LocalizableText | undefined => {
    const invalidSquare = Number.isInteger(from) ? !Number.isInteger(end) && row.to : row.from;
    if (typeof invalidSquare === "string")
      return t`${formatQuotedExcerpt(invalidSquare)} is not a square. Use a whole number.`;
    if (isStop === undefined) return t`Give ${formatInlineCode("stop")} as true or false.`;
    if (to === undefined && !note && !row.stop && !listsAllSquares && !row.isOptional)
      return formatMissingEndpointError(row.from);
    if (countCodePoints(note) > MAX_NOTE_LENGTH)
      return t`The note is too long. Cut it to ${MAX_NOTE_LENGTH} characters.`;
    return to === undefined
      ? validateSquare(from, size)
      : validateJump(row.kind ?? getJumpKind(from, to), from, to, size);
  };
  return { from, to, note, isStop, error: validateRow() };
}
