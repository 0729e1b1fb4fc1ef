import { ENGLISH, type Language } from "./language.js";
import type { LocalizableText, TemplateValue } from "./localizable-text.js";
import { escapeMarkdown, escapeNote, stripEmoji, stripMarkdown } from "./user-text.js";

/** A literal, the index of a value, or the plural forms of a word, starting with the singular. */
type TemplateToken = string | number | string[];

/** Needs no eviction: templates come only from the source code and the catalogs. */
const tokenCache = new Map<string, TemplateToken[]>();

function tokenizeTemplate(template: string): TemplateToken[] {
  return tokenCache.getOrInsertComputed(template, () =>
    template
      .split(/\{(\d+|[^{}]*\|[^{}]*)\}/)
      .map((token, index) => {
        if (index % 2 === 0) return token;
        return token.includes("|") ? token.split("|") : Number(token);
      })
      .filter((token) => token !== ""),
  );
}

/** Renders `value` as markdown. User input is escaped here and nowhere else. */
export function renderMarkdown(value: TemplateValue, language: Language = ENGLISH, keepEmoji = true): string {
  if (typeof value === "number") return String(value);
  if (typeof value === "string") return escapeMarkdown(keepEmoji ? value : stripEmoji(value));
  switch (value.kind) {
    case "sentence":
    case "untranslated": {
      const template = value.kind === "sentence" ? language.translate(value.template) : value.template;
      let [text, count] = ["", 0];
      for (const token of tokenizeTemplate(template)) {
        if (typeof token === "string") text += token;
        else if (typeof token !== "number") text += token[language.getPluralIndex(count)] ?? token.at(-1)!;
        else {
          const part = value.values[token] ?? "";
          if (typeof part === "number") count = part;
          text += renderMarkdown(part, language, keepEmoji);
        }
      }
      return text;
    }
    case "raw":
      return value.markdown;
    case "joined": {
      // Concatenates, because `join` would copy a line once for each nesting level.
      let text: string | undefined;
      for (const part of value.parts)
        text = (text === undefined ? "" : text + value.separator) + renderMarkdown(part, language, keepEmoji);
      return text ?? "";
    }
    case "list": {
      const parts: string[] = [];
      for (const part of value.parts) parts.push(renderMarkdown(part, language, keepEmoji));
      return language.formatList(parts, value.type);
    }
    case "number":
      return language.formatNumber(value.value, value.style);
    case "note":
      return escapeNote(value.text, !keepEmoji);
    case "padded":
      return renderMarkdown(value.value, language, keepEmoji).padEnd(value.width).padStart(-value.width);
    case "withoutEmoji":
      return renderMarkdown(value.text, language, false);
  }
}

/** Renders `text` for output that does not support markdown: a label, a file or a terminal. */
export function renderPlainText(text: LocalizableText, language: Language = ENGLISH): string {
  return stripMarkdown(renderMarkdown(text, language));
}
