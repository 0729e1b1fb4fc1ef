import type { JumpKind } from "../../engine/board.js";
import { t } from "../../text/localizable-text.js";
import { type ColumnRole, isEndpoint, parseJumpKind, parseLabel } from "./labels.js";
import { createInvalidJumpError, formatMissingEndpointError, type ParsedItem } from "./parsed-item.js";
import { parseCells } from "./table.js";

/** Matches a word, including an ordinal such as "1st", or a number with an optional sign. */
const TOKEN = /\d+(?:st|nd|rd|th)\b|(?:(?<![^\s,;:=([{])[-+−])?\p{Nd}+(?:\.\d+)?|(?:up|down) to\b|[\p{L}_]+|🐍|🪜/giu;
/** `STOP_WORDS` are ignored anywhere. `JUMP_STOP_WORDS` are ignored inside a jump, and start a note after one. */
const STOP_WORDS = /^(and|snl|jumps?|board|const|let|var)$/i;
const JUMP_STOP_WORDS = /^(at|on|goes|square|tile)$/i;
const TWO_NUMBERS = /\d(?:[^\p{L}\d]{1,5}| to )\d/u;
/** Matches the text after a jump if its only number starts a note, as in "10 push-ups". */
const NUMERIC_NOTE = /^\s+\d+ (?!snake|ladder)\p{L}\D*$/iu;

/** Exceeds the endpoint count of any valid board. */
const MAX_ENDPOINTS = 400;

/** The precedence of the separator between two numbers. A lower value binds them more tightly. */
const PRECEDENCE = { connector: 0, tightComma: 1, space: 2, comma: 3, delimiter: 4 };

interface JumpEndpoint {
  square: string;
  role?: ColumnRole;
  kind?: JumpKind;
  /** The text since the previous endpoint, excluding words. */
  separator: string;
}

export interface ParsedLine {
  items: ParsedItem[];
  /** The unparsed text, starting at the first unrecognized word. */
  rest: string;
  /** The jump kind of the section heading, such as "Snakes:", that is in effect after the line. */
  section?: JumpKind;
}

/** Parses `text` as any number of jumps, with or without labels, or as one jump and its note. */
export function parseLine(line: number, text: string, section?: JumpKind): ParsedLine {
  const { endpoints, ...scanned } = parseEndpoints(text, section);
  // Excludes the closing brace from the note in "{from: 16, to: 6, note: Oops}".
  const rest = text.slice(0, text.length - scanned.rest.length).includes("{")
    ? scanned.rest.replace(/\},?\s*$/, "")
    : scanned.rest;
  return { items: toJumps(line, endpoints, rest), rest, section: scanned.section };
}

type ScanResult = Omit<ParsedLine, "items"> & { endpoints: JumpEndpoint[] };

function parseEndpoints(text: string, initialSection?: JumpKind): ScanResult {
  const endpoints: JumpEndpoint[] = [];
  let section = initialSection;
  let pending: Omit<JumpEndpoint, "square"> = { separator: "" };
  let [tokenEnd, numberEnd] = [0, 0];
  const stopScan = (): ScanResult => ({ endpoints, rest: text.slice(numberEnd), section: initialSection });

  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    pending.separator += text.slice(tokenEnd, index);
    tokenEnd = index + token.length;
    const isAfterJump = endpoints.length === 2 && numberEnd === index - pending.separator.length;
    if (endpoints.length > MAX_ENDPOINTS || (isAfterJump && /^\s+"$/.test(pending.separator))) return stopScan();
    if (/\p{Nd}$/u.test(token)) {
      if (isAfterJump && endpoints[1]!.separator.includes(">") && NUMERIC_NOTE.test(text.slice(numberEnd)))
        return stopScan();
      endpoints.push({ square: token, ...pending, kind: pending.kind ?? section });
      [pending, numberEnd] = [{ separator: "" }, tokenEnd];
      continue;
    }
    const [kind, role] = [parseJumpKind(token), parseLabel(token).role];
    const isInsideJump = endpoints.length % 2 === 1 || endpoints.length === 0 || pending.kind || pending.role;
    const isStopWord = role === "kind" || STOP_WORDS.test(token) || (isInsideJump && JUMP_STOP_WORDS.test(token));
    if (!(isEndpoint(role) || (kind && !role) || isStopWord)) return stopScan();
    if (isEndpoint(role)) pending.role = role;
    if (kind) pending.kind = kind;
    if (kind && /.s$/i.test(token)) section = kind;
    if (kind || /^and$/i.test(token)) pending.separator += ";";
  }

  const rest = endpoints.length === 2 ? text.slice(numberEnd) : "";
  // "16 6 (snake)" ends in a label, and "4 14 Top" in a note.
  if (rest && pending.kind && rest.match(TOKEN)?.length === 1) endpoints[0]!.kind ??= pending.kind;
  else if (/[\p{L}\p{Extended_Pictographic}]|^\s+"/u.test(rest)) return stopScan();
  return { endpoints, rest: "", section };
}

/** Returns the unescaped content of double-quoted `text`, or `undefined` if it is not double-quoted. */
export function unquoteString(text: string): string | undefined {
  return /^"((?:[^"]|"")*)"$/.exec(text)?.[1]?.replaceAll('""', '"');
}

function toJumps(line: number, endpoints: JumpEndpoint[], rest: string): ParsedItem[] {
  if (rest && endpoints.length !== 2) return [createInvalidJumpError(line, rest)];
  const note = rest.replace(/^[\s,;:|)\]–—-]*(?:note\s*:\s*)?|(?<![\s,;|])[\s,;|]+$/gi, "");
  const unquoted = unquoteString(note);
  if (unquoted === undefined && TWO_NUMBERS.test(note)) {
    return [{ line, error: t`Is the rest a note or a jump? Put a note in double quotes, and a jump on its own line.` }];
  }
  const pairs = Array.from({ length: Math.ceil(endpoints.length / 2) }, (_, pair) =>
    parsePair(line, endpoints, 2 * pair, unquoted ?? note),
  );
  if (pairs.every((pair) => pair !== undefined)) return pairs.flat();
  const error = t`It is not clear which squares go together, or which way. Write them like 16 -> 6, 4 -> 14.`;
  return [{ line, error }];
}

/** Parses the jump with the endpoints at `index` and `index + 1`. Returns `undefined` if they are ambiguous. */
function parsePair(line: number, endpoints: JumpEndpoint[], index: number, note: string): ParsedItem[] | undefined {
  const [first, second, following] = [endpoints[index]!, endpoints[index + 1], endpoints[index + 2]];
  if (!second) return [{ line, error: formatMissingEndpointError(first.square) }];
  if (first.role && second.role) {
    const columns = [first.role, second.role, "note" as const].map((role) => ({ name: role, role }));
    return parseCells(line, columns, [first.square, second.square, note], first.kind);
  }
  if ((first.role ?? "from") !== "from" || (second.role ?? "to") !== "to") return undefined;
  if (/[<←‹⬅]/u.test(second.separator) || (endpoints.length > 2 && second.separator.includes("/"))) return undefined;

  // A jump's endpoints must bind more tightly to each other than to their neighbors. Only spaces may tie.
  const inner = getPrecedence(second);
  const outers = [index > 0 ? first : undefined, following].filter((end) => end !== undefined).map(getPrecedence);
  if (outers.some((outer) => outer < inner || (outer === inner && inner !== PRECEDENCE.space))) return undefined;
  return [{ line, from: first.square, to: second.square, kind: first.kind, note }];
}

function getPrecedence({ separator, role }: JumpEndpoint): number {
  if (role === "to") return PRECEDENCE.connector;
  if (/[;()[\]{}]/.test(separator)) return PRECEDENCE.delimiter;
  if (separator.includes(",")) return /,\s/.test(separator) ? PRECEDENCE.comma : PRECEDENCE.tightComma;
  return /[-–—>:=\p{Sm}\p{So}]/u.test(separator) ? PRECEDENCE.connector : PRECEDENCE.space;
}
