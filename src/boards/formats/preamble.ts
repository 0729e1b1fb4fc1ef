import { getJumpKind, type JumpKind } from "../../engine/board.js";
import { TOGGLE_RULES } from "../../engine/rules.js";
import { t } from "../../text/localizable-text.js";
import { parseSettingName } from "./labels.js";
import { formatQuotedExcerpt, isJump, type ParsedItem, type Row } from "./parsed-item.js";

// Parses the text that precedes the jumps. It often contains numbers, which must not be parsed as jumps.

const SETTING =
  /^[\s,;]*(?:\/snl rules )?(\p{L}[\p{L}_ ]{0,20}?)(?: ?[:=,;\t] ?| (?=\d))(\d+ ?[x×] ?\d+|\w+)(?: squares)?(?=[\s,;]|$)/iu;
/** As in the task "Pick 10 apples". */
const TOGGLE_RULE_AS_VERB = new RegExp(`^\\W*(?:${TOGGLE_RULES.join("|")}) \\d+ \\p{L}`, "iu");
const BOARD_SIZE = /^[\s,;]*(\d+(?: ?[x×] ?\d+)?)[ -](?:squares?|tiles?|cells?|grid|board)\b/i;
const JUMP_COUNT = /^[\s,;]*(?:and |& )?(?:\d+ (?:snakes|ladders)|1 (?:snake|ladder)(?! ?\d+\s*$))\b:?/i;

/** Parses the settings and jump counts at the start of `lineText`, and returns the remainder as `text`. */
export function parseLeadingSettings(line: number, lineText: string): { items: ParsedItem[]; text: string } {
  const items: ParsedItem[] = [];
  for (let text = lineText; ;) {
    const [settingMatch, sizeMatch, countMatch] = [SETTING.exec(text), BOARD_SIZE.exec(text), JUMP_COUNT.exec(text)];
    const setting = settingMatch && !TOGGLE_RULE_AS_VERB.test(text) && parseSettingName(settingMatch[1]!);
    if (setting) items.push({ line, setting, value: settingMatch[2]! });
    else if (sizeMatch) items.push({ line, setting: "size", value: sizeMatch[1]! });
    else if (countMatch) items.push({ line, skipped: countMatch[0].replace(/^[\s,;]*/, "") });
    else return { items, text };
    text = text.slice(((setting && settingMatch) || sizeMatch || countMatch)![0].length);
  }
}

/** A title may contain a date and one number, as in "Season 2", but no text that could be part of a jump. */
export function isTitle(text: string): boolean {
  const withoutDates = text.replace(/\b\d{1,4}([-/.])\d{1,2}\1\d{1,4}\b|\b\d{1,2}:\d\d\b|\d{4,}/g, "");
  const numberCount = withoutDates.match(/\p{Nd}+/gu)?.length ?? 0;
  if (/^\W*\d/.test(withoutDates) || /\bfrom\b/i.test(text) || numberCount > 1) return false;
  return numberCount === 0 || !/(?:[,;\t→>]|\b(?:to|at|on|square|snake|ladder)) ?\p{Nd}/iu.test(withoutDates);
}

/** Parses a snake list and a ladder list in either order, then an optional name list, each prefixed with its count. */
export function parseCountPrefixedLists(text: string): ParsedItem[] | undefined {
  const words = text
    .split("\n")
    .flatMap((lineText, index) => lineText.split(/\s+/).flatMap((word) => (word ? [{ word, line: index + 1 }] : [])));
  const isOnOwnLine = (line: number): boolean =>
    !text.trim().includes("\n") || words.every((word) => word.line !== line);
  const takeList = (stride: number): typeof words | undefined => {
    const count = words.shift();
    if (!count || !/^\d+$/.test(count.word) || !isOnOwnLine(count.line)) return undefined;
    return words.length >= stride * Number(count.word) ? words.splice(0, stride * Number(count.word)) : undefined;
  };
  const lists = [takeList(2), takeList(2)];
  const names = words.length > 0 ? takeList(1) : [];
  if (!names || words.length > 0 || names.some(({ word }) => /^\d/.test(word))) return undefined;
  if (lists.some((list) => !list || list.some(({ word }) => !/^\d+$/.test(word)))) return undefined;

  const rows = lists.map((list) =>
    list!.flatMap(({ word, line }, index): Row[] =>
      index % 2 ? [] : [{ line, from: word, to: list![index + 1]!.word }],
    ),
  );
  const getRowKind = ({ from, to }: Row): JumpKind => getJumpKind(Number(from), Number(to));
  const [firstKinds, secondKinds] = rows.map((list) => [...new Set(list.map(getRowKind))]);
  if (firstKinds!.length > 1 || secondKinds!.length > 1 || firstKinds![0] === secondKinds![0]) return undefined;
  const skipped = [...rows.map(({ length }) => String(length)), ...names.map(({ word }) => word)];
  return [...skipped.map((word) => ({ line: 1, skipped: word })), ...rows.flat()];
}

/** Returns an error if the first jump, whose source is `text`, could also be a title or a pair of counts. */
export function checkAmbiguousFirstJump(
  text: string,
  items: readonly ParsedItem[],
  laterLines: readonly string[],
): ParsedItem[] {
  const [first, ...others] = items.filter(isJump);
  const getSeparator = (line: string): string | undefined => /\d(\D{1,5})\d/.exec(line)?.[1]!.trim();
  if (!first || first.kind || !/^\s*\d+\s*[-–/,.: ]\s*\d+(?!\d|\s*")/.test(text)) return [];

  const snakeCount = others.filter(({ from, to }) => Number(to) < Number(from)).length;
  const counts = [`${snakeCount} ${others.length - snakeCount}`, `${others.length - snakeCount} ${snakeCount}`];
  const mayBeCounts =
    /^,?$/.test(getSeparator(text)!) && others.length > 0 && counts.includes(`${first.from} ${first.to}`);
  const laterSeparators = laterLines.map(getSeparator).filter((separator) => separator !== undefined);
  const hasUniqueSeparator = laterSeparators.length > 0 && !laterSeparators.includes(getSeparator(text)!);
  const mayBeTitle = first.note && (hasUniqueSeparator || /^(players?|people|teams?|min|years)/i.test(first.note));
  if (!mayBeCounts && !mayBeTitle) return [];
  const error = t`Is ${formatQuotedExcerpt(text)} a jump, or a heading? Write it as ${first.from} -> ${first.to!}, or start the line with # and a space.`;
  return [{ line: first.line, error }];
}
