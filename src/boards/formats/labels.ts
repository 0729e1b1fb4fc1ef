import type { JumpKind } from "../../engine/board.js";
import { DEFAULT_RULES } from "../../engine/rules.js";
import type { Setting } from "./parsed-item.js";

/** If a row has several columns with one role, the keyword listed first takes precedence. */
const ROLE_KEYWORDS = {
  from: "from start source src origin begin",
  to: "to end destination dest target goto",
  head: "head mouth",
  tail: "tail",
  bottom: "bottom foot base",
  top: "top",
  kind: "kind type",
  stop: "stop must hit",
  square: "square tile cell space field position pos number no id",
  note: "note task challenge prompt activity comment message text description label reason event name",
};
export type ColumnRole = keyof typeof ROLE_KEYWORDS;

const ROLES_BY_KEYWORD = new Map(
  Object.entries(ROLE_KEYWORDS).flatMap(([role, words]) =>
    words.split(" ").map((word, rank) => [word, { role: role as ColumnRole, rank }] as const),
  ),
);
const IGNORED_WORDS = /^(jumps?|at|on|up|down|go|goes|leads|moves?)$/;

const SETTING_PATTERNS: [Setting, RegExp][] = [
  ["size", /^(board )?size$|^goal$|^((total|max|num|number of) )?(squares|tiles|cells)$/],
  ["size", /^(final|last|winning|max|goal) (square|tile|cell)$|^(square|tile|cell) count$/],
  ["finish", /^(overshoot|exact finish)$/],
  ["sides", /^((die|dice) )?(sides|faces)$/],
  ["again", /^roll again$/],
  ...(Object.keys(DEFAULT_RULES) as Setting[]).map((rule): [Setting, RegExp] => [rule, new RegExp(`^${rule}$`, "i")]),
];

/** The pairs of column roles that identify a jump's start and end. */
export const ENDPOINT_ROLES: readonly { from: ColumnRole; to: ColumnRole; kind?: JumpKind }[] = [
  { from: "from", to: "to" },
  { from: "head", to: "tail", kind: "snake" },
  { from: "bottom", to: "top" },
];

/** Splits a key, heading or label into words: `snakeHead`, `Snake head` and `SNAKE_HEAD` give the same result. */
export function tokenizeLabel(label: string): string[] {
  const spaced = label.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return spaced.match(/\p{L}+|🐍|🪜/gu) ?? [];
}

function parseKindKeyword(word: string): JumpKind | undefined {
  if (/^(s|snakes?|chutes?|🐍)$/u.test(word)) return "snake";
  return /^(l|ladders?|🪜)$/u.test(word) ? "ladder" : undefined;
}

/** Returns the jump kind that `label` names, or `undefined` if it names neither or both. */
export function parseJumpKind(label: string): JumpKind | undefined {
  const kinds = new Set(tokenizeLabel(label).flatMap((word) => parseKindKeyword(word) ?? []));
  return kinds.size === 1 ? [...kinds][0] : undefined;
}

export function parseSettingName(label: string): Setting | undefined {
  const words = tokenizeLabel(label).join(" ");
  return SETTING_PATTERNS.find(([, pattern]) => pattern.test(words))?.[0];
}

export function parseLabel(label: string): { role?: ColumnRole; rank?: number } {
  if (parseSettingName(label) || /\d/.test(label)) return {};
  const words = tokenizeLabel(label === "#" ? "id" : label).filter(
    (word) => !parseKindKeyword(word) && !IGNORED_WORDS.test(word),
  );
  const matches = words.map((word) => ROLES_BY_KEYWORD.get(word) ?? ROLES_BY_KEYWORD.get(word.replace(/s$/, "")));
  // "Start square" has the role `from`, and "Task description" has `note`. "Snake id" has no role.
  const specific = matches.filter((match) => match?.role !== "square");
  if (specific.length === 0) return (!parseJumpKind(label) && matches[0]) || {};
  return (specific.every((match) => match?.role === specific[0]?.role) && specific[0]) || {};
}

export function isEndpoint(role: ColumnRole | undefined): boolean {
  return ENDPOINT_ROLES.some(({ from, to }) => role === from || role === to);
}
