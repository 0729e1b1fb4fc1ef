import type { JumpKind } from "../../engine/board.js";
import { t } from "../../text/localizable-text.js";
import { parseJumpKind } from "./labels.js";
import { parseLine, unquoteString } from "./line-parser.js";
import { createInvalidJumpError, isError, isJump, isRow, type ParsedItem } from "./parsed-item.js";
import { checkAmbiguousFirstJump, isTitle, parseCountPrefixedLists, parseLeadingSettings } from "./preamble.js";

/** The space distinguishes a comment from a spreadsheet's `#REF!`. "Room # 4" is excluded by the number after it. */
export const COMMENT = /^\s*(?:#{1,6}(?:\s|$)|\/\/).*|\s(?:#{1,6}(?:\s(?!\d)|$)|\/\/)[^"]*$/;
const NUMBERED_ITEM = /^\s*(\d+)[.)]\s+(\S.*)/;
const LIST_MARKER = /^\s*(?:\d+[.)]|[-*•])\s+/;
/** Matches the item number, such as the 1 in "Ladder 1: 4 to 14". */
const ITEM_NUMBER = /^(\s*(?:snake|ladder)) ?(?:#\d+:?|\d+:)(?= ?\d+ ?(?:->|[-–→]|to) ?\d+\s*$)/i;
const NOTE = /^\s*(?:(?:\/snl )?(?:note|task) (?:square:)?(\d+):? (?:text:)?(\S.*)|(\d+):? (".*")\s*)$/i;

/** Parses `lines` of free-form, manually typed jumps. */
export function parsePlainText(lines: readonly string[]): ParsedItem[] {
  // One item that starts with a word and is no jump makes a numbered list one of tasks.
  const isTask = (text = ""): boolean =>
    /^\p{L}/u.test(text) && !parseLine(0, text).items.some(isJump) && !parseJumpKind(text);
  const isTaskList = lines.length > 1 && lines.some((text) => isTask(NUMBERED_ITEM.exec(text)?.[2]));
  const toTaskLine = (text: string): string =>
    /\d ?(->|→)|(snake|ladder)\b.*\d/i.test(text)
      ? text
      : text.replace(
          NUMBERED_ITEM,
          (_, square: string, task: string) => `task ${square} "${task.trim().replaceAll('"', '""')}"`,
        );
  const items =
    parseCountPrefixedLists(lines.join("\n")) ?? parseLines(isTaskList ? lines.map(toTaskLine) : lines, true);
  if (lines.filter((line) => line.trim()).length > 1 || !items.some(isError)) return items;
  // Discord's text input replaces line breaks with spaces. If notes prevent parsing, split before each arrow jump.
  const restored = parseLines(
    lines
      .join("")
      .replace(/("[^"]*")| (?=\d+ ?(?:->|→) ?\d)/g, (_, quoted?: string) => quoted ?? "\n")
      .split("\n"),
    true,
  );
  return restored.some(isError) ? items : restored.map((item) => ({ ...item, line: 1 }));
}

/** Every number outside a note or comment is used or reported. `allowsTitle` permits other text above the jumps. */
export function parseLines(lines: readonly string[], allowsTitle: boolean): ParsedItem[] {
  const items: ParsedItem[] = [];
  let section: JumpKind | undefined;
  let [title, bracketDepth] = ["", 0];
  let firstJumpLine: { text: string; line: number } | undefined;
  for (const [index, rawLine] of lines.entries()) {
    const line = index + 1;
    const stripped = rawLine.replace(COMMENT, "").replace(LIST_MARKER, "").replace(ITEM_NUMBER, "$1 ");
    const { text, items: settings } = parseLeadingSettings(line, stripped);
    items.push(...settings);
    const [, square, note] = NOTE.exec(text)?.filter(Boolean) ?? [];
    if (square && note) {
      items.push({ line, from: square, note: unquoteString(note) ?? note });
      continue;
    }

    const parsed = parseLine(line, text, section);
    const hasNumber = /\p{Nd}/u.test(text);
    if (!hasNumber && (!parsed.rest || (parseJumpKind(text) && text.trimEnd().endsWith(":")))) {
      // A section heading such as "Snakes:", or only punctuation.
      if (/[\p{L}🐍🪜]/u.test(text)) section = parseJumpKind(text);
    } else if (allowsTitle && !firstJumpLine && parsed.rest && isTitle(text)) {
      title = text;
      items.push({ line, skipped: text });
      continue;
    } else {
      if (!firstJumpLine && isHeaderOf(title, text)) {
        items.push({ line: index, error: t`I cannot tell what these columns are. Name the ends from and to.` });
      }
      firstJumpLine ??= { text, line };
      items.push(...(hasNumber ? parsed.items : [createInvalidJumpError(line, text)]));
      section = parsed.section;
    }
    const outsideNote = text.replace(parsed.rest, "");
    bracketDepth += outsideNote.split(/[[{]/).length - outsideNote.split(/[\]}]/).length;
  }

  if (bracketDepth !== 0 && !items.some(isError)) {
    const line = 1 + lines.findLastIndex((text) => text.trim() !== "");
    items.push({ line, error: t`The brackets do not match, so part of the board may be missing.` });
  }
  if (allowsTitle && firstJumpLine && items.find(isRow)?.line === firstJumpLine.line) {
    items.push(...checkAmbiguousFirstJump(firstJumpLine.text, items, lines.slice(firstJumpLine.line)));
  }
  return items;
}

/** Whether `title` is an unrecognized header for `row`, whose columns could be in either order or hold a length. */
function isHeaderOf(title: string, row: string): boolean {
  const delimiter = /^[\s|"]*\d+[ "]*([,;\t|])/.exec(row)?.[1];
  return delimiter !== undefined && title.split(delimiter).filter((cell) => cell.trim()).length > 1;
}
