import { createScanner, type Node, type ParseError, parseTree } from "jsonc-parser";
import { splitLines } from "../../common/decode.js";
import { type JumpKind, SIZES } from "../../engine/board.js";
import { Refusal } from "../../engine/refusal.js";
import { t } from "../../text/localizable-text.js";
import { type ColumnChoices, findMissingColumn, isKnownHeader } from "./columns.js";
import { isEndpoint, parseJumpKind, parseLabel, parseSettingName, tokenizeLabel } from "./labels.js";
import { parseLine } from "./line-parser.js";
import {
  formatQuotedExcerpt,
  isError,
  isJump,
  isRow,
  isSquare,
  PARALLEL_LISTS_MESSAGE,
  type ParsedItem,
} from "./parsed-item.js";
import { toColumnNames } from "./sheet.js";
import { parseTable, type Table } from "./table.js";
import { parseLines } from "./text-parser.js";

/** These limits exceed what any valid board needs. */
const LIMITS = { depth: 12, values: 10_000 };
const SETTINGS_KEY = /^(rules|settings|config|options|board)$/i;

const isContainer = (node: Node): boolean => node.type === "array" || node.type === "object";
const getNodeText = (node: Node): string => String(node.value ?? "");
const isNumber = (text: string): boolean => /^\s*-?[\d.]+\s*$/.test(text);

/** Whether `text` starts with a bracket. Throws a `Refusal` if it exceeds `LIMITS`, because the parser is recursive. */
function isJson(text: string): boolean {
  const scanner = createScanner(text, true);
  scanner.scan();
  if (!/[[{]/.test(text[scanner.getTokenOffset()] ?? "")) return false;
  for (let [depth, valueCount] = [0, 0]; scanner.getTokenOffset() < text.length; scanner.scan()) {
    const character = text[scanner.getTokenOffset()]!;
    depth += Number("[{".includes(character)) - Number("]}".includes(character));
    valueCount += Number("[{,".includes(character));
    if (depth > LIMITS.depth || valueCount > LIMITS.values) {
      throw new Refusal(
        t`JSON may have at most ${LIMITS.values} values, ${LIMITS.depth} brackets deep. Keep just the board.`,
      );
    }
  }
  return true;
}

/** Parses pairs, maps and objects at any depth. Returns `undefined` if `source` does not start with a bracket. */
export function parseJson(source: string, choices: ColumnChoices): ParsedItem[] | undefined {
  const lines = splitLines(source);
  const text = lines.join("\n");
  if (!isJson(text)) return undefined;
  const lineNumbers = new Uint16Array(text.length + 1).fill(1, 0, 1);
  for (let i = 0; i < text.length; i++) lineNumbers[i + 1] = lineNumbers[i]! + Number(text[i] === "\n");

  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (root && errors.length === 0) return new JsonTreeParser(lineNumbers, choices).parseRoot(root);
  // A dictionary or list literal from another language can still be parsed as pairs of numbers.
  const textItems = parseLines(lines, false);
  if (!text.includes('"') || !textItems.some(isError)) return textItems;
  const offset = errors[0]?.offset ?? 0;
  const error = t`The JSON breaks off at ${formatQuotedExcerpt(text.slice(offset, offset + 20))}. Mend it there.`;
  return [{ line: lineNumbers[offset]!, error }];
}

/** The content of a value, as implied by its parent key. */
interface ParentKeyContext {
  kind?: JumpKind;
  holdsNotes?: boolean;
}

/** Joins nested keys with dots, and a list of strings into one text. */
function flattenRecord(node: Node, path = ""): [name: string, value: string][] {
  const children = node.children ?? [];
  if (node.type === "object")
    return children.flatMap(({ children: [key, value] = [] }) =>
      flattenRecord(value!, `${path && `${path}.`}${getNodeText(key!)}`),
    );
  if (children.some(isContainer))
    return children.flatMap((child, index) => flattenRecord(child, `${path}.${index + 1}`));
  return [[path || "task", node.type === "array" ? children.map(getNodeText).join(" ") : getNodeText(node)]];
}

class JsonTreeParser {
  readonly #lineNumbers: Uint16Array;
  readonly #choices: ColumnChoices;
  readonly #tables: Table[] = [];

  constructor(lineNumbers: Uint16Array, choices: ColumnChoices) {
    this.#lineNumbers = lineNumbers;
    this.#choices = choices;
  }

  parseRoot(root: Node): ParsedItem[] {
    const items = this.#parseNode(root, {});
    const [largest] = this.#tables.sort((a, b) => b.rows.length - a.rows.length);
    return largest && this.#tables.every(({ names }) => findMissingColumn(names, this.#choices))
      ? parseTable(largest, this.#choices)
      : items;
  }

  #parseNode(node: Node, context: ParentKeyContext): ParsedItem[] {
    const line = this.#lineNumbers[node.offset]!;
    if (node.type === "object") return this.#parseObject(node, context);
    if (node.type !== "array") return parseLine(line, getNodeText(node), context.kind).items;

    const elements = node.children ?? [];
    if (elements.length === 0 || elements.some(isContainer) || !isNumber(getNodeText(elements[0]!))) {
      const isRecord = ({ type }: Node): boolean =>
        type === "object" || (type === "string" && context.holdsNotes === true);
      const others = elements.flatMap((element) => (isRecord(element) ? [] : this.#parseNode(element, context)));
      return [
        ...others,
        ...this.#parseRecords(
          elements.filter(isRecord).map((element) => [element]),
          context,
        ),
      ];
    }
    const [from = "", to, note, ...extra] = elements.map(getNodeText);
    if (context.holdsNotes && to && !isNumber(to) && note === undefined) return [{ line, from, note: to }];
    if (to !== undefined && extra.length === 0 && elements[2]?.type !== "number")
      return [{ line, from, to, note, ...context }];
    return [{ line, error: t`A jump is a list of two squares, such as \`[16, 6]\`.` }];
  }

  /** The user's choices apply only to a table that has all the columns that they name. */
  #parseRecords(records: [value: Node, key?: string][], { kind }: ParentKeyContext): ParsedItem[] {
    if (records.length === 0) return [];
    const entries = records.map(
      ([node, key]) => new Map([...(key ? [["key", key] as const] : []), ...flattenRecord(node)]),
    );
    const keys = [...new Set(entries.flatMap((entry) => [...entry.keys()]))];
    const rows = entries.map((entry, index) => ({
      line: this.#lineNumbers[records[index]![0].offset]!,
      cells: keys.map((key) => entry.get(key) ?? ""),
    }));
    const table = { names: toColumnNames(keys), rows };
    this.#tables.push(table);
    const defaults =
      records.every(([, key]) => key && isSquare(key)) && !keys.includes("from") ? { square: "key" } : {};
    return parseTable(
      table,
      { ...defaults, ...(!findMissingColumn(table.names, this.#choices) && this.#choices) },
      kind,
    );
  }

  #parseObject(node: Node, context: ParentKeyContext): ParsedItem[] {
    const entries = (node.children ?? []).map(({ children: [key, value] = [] }) => ({
      key: getNodeText(key!),
      value: value!,
      line: this.#lineNumbers[key!.offset]!,
    }));
    const scalarKeys = entries.flatMap(({ key, value }) => (isContainer(value) ? [] : key));
    if (scalarKeys.some((key) => isEndpoint(parseLabel(key).role)) && isKnownHeader(scalarKeys))
      return this.#parseRecords([[node]], context);
    const isMap =
      entries.length > 2 &&
      entries.every(({ key, value }) => value.type === "object" && !classifyKey(key, value) && !SETTINGS_KEY.test(key));
    const holdsNotes =
      context.holdsNotes || (!context.kind && entries.every(({ value }) => !isNumber(getNodeText(value))));
    const [rowCount, columnCount] = [/^rows$/i, /^col(umn)?s$/i].map((pattern) =>
      entries.find(({ key }) => pattern.test(key)),
    );
    const items: ParsedItem[] = [];
    const records: [Node, string][] = [];
    const unknownKeys: { line: number; key: string; nested: ParsedItem[] }[] = [];
    for (const entry of entries) {
      const { key, value, line } = entry;
      const [keyContext, setting, isSquareKey] = [
        classifyKey(key, value),
        parseSettingName(key),
        /^\W*\d/.test(key) || isSquare(key),
      ];
      const text = flattenRecord(value)[0]?.[1] ?? "";
      if (value.type === "object" && (isSquareKey || isMap)) records.push([value, key]);
      else if (isSquareKey)
        items.push(
          (holdsNotes && !/^[\d ]+$/.test(text)) || context.holdsNotes
            ? { line, from: key, note: text }
            : { line, from: key, to: text, kind: context.kind },
        );
      else if (value.type === "array" && parseLabel(key).role === "stop")
        items.push(
          ...text
            .split(" ")
            .filter(Boolean)
            .map((from) => ({ line, from, stop: "yes" })),
        );
      else if (value.type === "array" && isEndpoint(parseLabel(key).role)) throw new Refusal(PARALLEL_LISTS_MESSAGE);
      else if (keyContext) items.push(...this.#parseNode(value, { ...context, ...keyContext }));
      else if (isContainer(value)) unknownKeys.push({ line, key, nested: this.#parseNode(value, context) });
      else if (rowCount && columnCount && [rowCount, columnCount].includes(entry))
        items.push({ line, setting: "size", value: `${rowCount.value.value}x${columnCount.value.value}` });
      else if (context.kind && isNumber(text))
        items.push({ line, error: t`I cannot tell which end is which. Name them "from" and "to".` });
      else items.push(setting ? { line, setting, value: text } : { line, skipped: key });
    }
    items.push(...this.#parseRecords(records, context));

    // An unknown key may wrap the board. Beside other rows, it could be a misspelling or a second board.
    const hasRows = items.some((item) => isRow(item) || isError(item));
    const boards = unknownKeys.filter(
      ({ nested }) =>
        nested.some((item) => (isJump(item) && !item.from.includes(".")) || (!hasRows && "question" in item)) ||
        nested.filter(isRow).length >= SIZES.min,
    );
    return items.concat(
      ...unknownKeys.map((unknown): ParsedItem[] => {
        const { line, key, nested } = unknown;
        if (!boards.includes(unknown)) return SETTINGS_KEY.test(key) ? nested : [{ line, skipped: key }];
        if (boards.length === 1 && !hasRows) return nested;
        return [
          {
            line,
            error: t`Is ${formatQuotedExcerpt(key)} part of the board? Name it "jumps" or "tasks", or take it out.`,
          },
        ];
      }),
    );
  }
}

function classifyKey(key: string, value: Node): ParentKeyContext | undefined {
  const words = tokenizeLabel(key);
  if (/^(squares|tiles|cells)$/i.test(key)) return isContainer(value) ? {} : undefined;
  if (/^(notes|tasks)$/i.test(key)) return isContainer(value) ? { holdsNotes: true } : undefined;
  if (!(isContainer(value) || (value.type === "string" && words.length === 1))) return undefined;
  const kind = parseLabel(key).role ? undefined : parseJumpKind(key);
  return kind ? { kind } : words[0] === "jumps" ? {} : undefined;
}
