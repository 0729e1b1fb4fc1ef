/** A value interpolated into a template. A plain string is user input, and is escaped when it is rendered. */
export type TemplateValue = LocalizableText | string | number;

/** Text that is not yet localized. It is serializable, so it can be sent to another process. */
export type LocalizableText =
  | { kind: "sentence" | "untranslated"; template: string; values: readonly TemplateValue[] }
  | { kind: "raw"; markdown: string }
  | { kind: "joined"; separator: string; parts: readonly TemplateValue[] }
  | { kind: "list"; type: "conjunction" | "disjunction"; parts: readonly TemplateValue[] }
  | { kind: "number"; style: "ordinal" | "decimal" | "precise" | "grouped"; value: number }
  | { kind: "note"; text: string }
  | { kind: "padded"; width: number; value: TemplateValue }
  | { kind: "withoutEmoji"; text: LocalizableText };

const templateCache = new WeakMap<TemplateStringsArray, string>();

function getTemplate(strings: TemplateStringsArray): string {
  return templateCache.getOrInsertComputed(strings, () =>
    strings.reduce((template, literal, index) => `${template}{${index - 1}}${literal}`),
  );
}

/**
 * Tags a complete sentence or label in English markdown. The template is also its translation key. `{turn|turns}`
 * selects the plural form for the last number before it.
 */
export function t(strings: TemplateStringsArray, ...values: TemplateValue[]): LocalizableText {
  return { kind: "sentence", template: getTemplate(strings), values };
}

/** Like `t`, for markdown and punctuation that need no translation. */
export function markdown(strings: TemplateStringsArray, ...values: TemplateValue[]): LocalizableText {
  return { kind: "untranslated", template: getTemplate(strings), values };
}

/** `markdown` is rendered unescaped, so it must never contain user input. */
export function createRawMarkdown(markdown: string): LocalizableText {
  return { kind: "raw", markdown };
}

export function formatInlineCode(name: string): LocalizableText {
  return createRawMarkdown(`\`${name}\``);
}

export function joinText(parts: readonly TemplateValue[], separator: string): LocalizableText {
  return { kind: "joined", separator, parts };
}

export function joinLines(parts: readonly TemplateValue[]): LocalizableText {
  return joinText(parts, "\n");
}

/** Joins `parts` with spaces, on one line. */
export function joinSentences(...parts: LocalizableText[]): LocalizableText {
  return joinText(parts, " ");
}

/** Joins `groups` of lines with a blank line between them. Empty groups are omitted. */
export function joinParagraphs(...groups: (readonly LocalizableText[])[]): LocalizableText {
  return joinText(groups.filter((group) => group.length > 0).map(joinLines), "\n\n");
}

export function formatSubtext(text: LocalizableText): LocalizableText {
  return markdown`-# ${text}`;
}

export function formatConjunction(parts: readonly TemplateValue[]): LocalizableText {
  return { kind: "list", type: "conjunction", parts };
}

export function formatDisjunction(parts: readonly TemplateValue[]): LocalizableText {
  return { kind: "list", type: "disjunction", parts };
}

export function formatOrdinal(value: number): LocalizableText {
  return { kind: "number", style: "ordinal", value };
}

export function formatDecimal(value: number, digits: 1 | 2 = 1): LocalizableText {
  return { kind: "number", style: digits === 1 ? "decimal" : "precise", value };
}

/** Formats `value` with no fraction digits and with thousands separators. */
export function formatInteger(value: number): LocalizableText {
  return { kind: "number", style: "grouped", value };
}

/** Marks `text` as a user's note, in which guild emoji are rendered and URLs remain copyable. */
export function formatUserNote(text: string): LocalizableText {
  return { kind: "note", text };
}

/** Pads `value` for a column in a code block. A negative `width` aligns it to the right. */
export function padText(value: TemplateValue, width: number): LocalizableText {
  return { kind: "padded", width, value };
}

/** Strips emoji from the user input in `text`, for a message that would exceed the emoji limit. */
export function omitEmoji(text: LocalizableText): LocalizableText {
  return { kind: "withoutEmoji", text };
}

export function formatUserMention(userId: string): LocalizableText {
  return createRawMarkdown(`<@${userId}>`);
}

export function formatRoleMention(roleId: string): LocalizableText {
  return createRawMarkdown(`<@&${roleId}>`);
}

export function formatChannelMention(channelId: string): LocalizableText {
  return createRawMarkdown(`<#${channelId}>`);
}

/** Discord renders this as "in 2 minutes" and updates it on the client, so the bot needs no timer. */
export function formatRelativeTime(timestampMs: number): LocalizableText {
  return createRawMarkdown(`<t:${Math.ceil(timestampMs / 1000)}:R>`);
}
