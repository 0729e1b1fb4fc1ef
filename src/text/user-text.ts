const ZERO_WIDTH_SPACE = "\u200b";
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** Fast path: most names and labels match (spaces are allowed), and need none of the slower patterns. */
const isAlphanumeric = (text: string): boolean => /^[a-z\d ]*$/i.test(text);

/** Collapses user input to one line, and removes characters that reorder or hide adjacent text. */
export function sanitizeText(text: string): string {
  return text
    .replace(/[\p{Bidi_Control}\p{Surrogate}\u200b\ufffd]/gu, "")
    .replace(/[\p{Control}\s]+/gu, " ")
    .trim();
}

/** Returns the length of `text` in code points, so that length limits are equal for every script. */
export function countCodePoints(text: string): number {
  return [...text].length;
}

export function truncateText(text: string, maxLength: number): string {
  if (text.length <= maxLength || countCodePoints(text) <= maxLength) return text;
  return `${[...text].slice(0, maxLength - 1).join("")}…`;
}

/**
 * Escapes sanitized `text` so that it renders literally: no formatting, mention, link or emoji code. Heading, quote and
 * list syntax is not escaped, so never put the result at the start of a line.
 */
export function escapeMarkdown(text: string): string {
  if (isAlphanumeric(text)) return text;
  const escaped = text
    .replace(/[\\*_~`|<[\]]/g, "\\$&")
    .replace(/[@<`]|:(?=\S)|\.(?=[a-z]+\/)/gi, `$&${ZERO_WIDTH_SPACE}`);
  // A bidi isolate prevents right-to-left text from reordering the adjacent numbers.
  return RIGHT_TO_LEFT.test(text) ? `\u2068${escaped}\u2069` : escaped;
}

const GUILD_EMOJI = /<a?:\w{2,32}:\d{17,20}>/g;
const LINK = /(?:https?:\/\/|\b[a-z\d-]+\.[a-z]{2,}\/)[^\s`<]+/;
const GUILD_EMOJI_OR_LINK = new RegExp(`(${GUILD_EMOJI.source}|${LINK.source})`, "i");
const MAX_NOTE_EMOJI = 20;

/** Like `escapeMarkdown`, but preserves guild emoji, and wraps each URL in inline code so that it is not linked. */
export function escapeNote(text: string, limitsEmoji: boolean): string {
  // In inline code, emoji are plain characters, which a client renders without limit.
  if (limitsEmoji && countEmoji(text) > MAX_NOTE_EMOJI) return `\`${text.replaceAll("`", "'")}\``;
  const escapePart = (part: string, index: number): string =>
    index % 2 === 0 ? escapeMarkdown(part) : part.startsWith("<") ? part : `\`${part}\``;
  return text.split(GUILD_EMOJI_OR_LINK).map(escapePart).join("");
}

/** Converts the bot's own `markdown` to plain text, for a terminal or a text file. */
export function stripMarkdown(markdown: string): string {
  if (isAlphanumeric(markdown)) return markdown;
  const markdownSyntax = /\\([\\*_~`|<[\]])|^```\n?|`([^`\n]+)`|<a?(:\w+:)\d+>|^(?:-#|#+) |\*\*/gm;
  return markdown
    .replace(
      /<t:(\d{1,11}):R>/g,
      (_, seconds) => `${new Date(1000 * seconds).toISOString().slice(0, 16).replace("T", " ")} UTC`,
    )
    .replace(markdownSyntax, "$1$2$3")
    .replace(/[\u200b\u2068\u2069]/g, "");
}

/** Matches each component of an emoji sequence, so a count of matches is an upper bound. */
const EMOJI = /\p{Extended_Pictographic}|\p{Regional_Indicator}|\p{Emoji_Modifier}|\u20e3/gu;

/** Skips the slow `countEmoji` for most messages: an emoji starts with `<` or a non-ASCII code unit. */
export function hasMoreEmojiThan(limit: number, markdown: string): boolean {
  let upperBound = 0;
  for (let index = 0; index < markdown.length; index++) {
    const codeUnit = markdown.charCodeAt(index);
    if (codeUnit === 0x3c || (codeUnit >= 0xa9 && codeUnit < 0xdc00)) upperBound++;
  }
  return upperBound > limit && countEmoji(markdown) > limit;
}

/** Counts the emoji that a client renders as images, which excludes those in inline code. */
export function countEmoji(markdown: string): number {
  const text = markdown.replace(/\\`|`[^`\n]+`/g, "");
  return (text.match(EMOJI)?.length ?? 0) + (text.match(GUILD_EMOJI)?.length ?? 0);
}

export function stripEmoji(text: string): string {
  return text.replace(EMOJI, "").replace(/\u200d|\ufe0f/g, "");
}
