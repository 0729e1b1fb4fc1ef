import type { JumpKind } from "../../engine/board.js";
import type { Rules } from "../../engine/rules.js";
import { type LocalizableText, markdown, t } from "../../text/localizable-text.js";
import { sanitizeText, truncateText } from "../../text/user-text.js";
import type { ColumnChoices } from "./columns.js";

export const MAX_LINES = 1000;
export const MAX_COLUMN_NAME_LENGTH = 60;

export type Setting = keyof Rules | "size";

/** An unvalidated row as written in the source: a jump if `to` is defined, or else a note. */
export interface Row {
  line: number;
  from: string;
  to?: string;
  kind?: JumpKind;
  note?: string;
  stop?: string;
  /** It may add nothing, since the user has named the columns. */
  isOptional?: boolean;
}

/** The output of every format parser. Only `buildImportedBoard` converts it to a board. */
export type ParsedItem =
  | Row
  | { line: number; setting: Setting; value: string }
  | { line: number; skipped: string }
  | { line: number; error: LocalizableText; isDuplicate?: true }
  | { line: number; question: LocalizableText; guess: ColumnChoices };

export const isRow = (item: ParsedItem): item is Row => "from" in item;
export const isJump = (item: ParsedItem): item is Row => isRow(item) && item.to !== undefined;
export const isError = (item: ParsedItem): boolean => "error" in item || "question" in item;
export const isSquare = (text: string): boolean => Number.isInteger(parseSquare(text));

/** Parses spreadsheet number formats, `tile7` and `Square 7`. Three decimals could be thousands, and give `NaN`. */
export function parseSquare(text: string): number {
  const normalized = text
    .normalize("NFKC")
    .trim()
    .replace(",", ".")
    .replace(/^(square|tile|cell|space)[\s_#-]*/i, "");
  return /^-?\d+(\.\d{1,2})?(e\+?\d+)?$/i.test(normalized) ? Number(normalized) : Number.NaN;
}

export function formatQuotedExcerpt(text: string): LocalizableText {
  return markdown`“${truncateText(sanitizeText(text), 30)}”`;
}

export function createInvalidJumpError(line: number, text: string): ParsedItem {
  return {
    line,
    error: t`${formatQuotedExcerpt(text)} is not a jump. Write one like 16 -> 6, or start the line with # and a space.`,
  };
}

export function formatMissingEndpointError(endpoint: string): LocalizableText {
  return t`${formatQuotedExcerpt(endpoint)} is one end only. Give both, such as 16 -> 6.`;
}

export const PARALLEL_LISTS_MESSAGE = t`That has the jumps' starts in one list and their ends in another. Write each jump as a pair, such as 16 -> 6.`;
export const NO_HEADER_MESSAGE = t`Those columns need a header. Add a first row that names them, such as square, task, goes to.`;
