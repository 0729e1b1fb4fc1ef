import type { LocalizableText } from "./localizable-text.js";

type NumberStyle = Extract<LocalizableText, { kind: "number" }>["style"];

/** A file in `src/text/locales`. */
export interface Catalog {
  /** Ordinal templates by `Intl` plural category, with `{0}` as the placeholder for the number. */
  ordinals: Partial<Record<Intl.LDMLPluralRule, string>>;
  pluralZero?: boolean;
  /** Translations, keyed by the English template that `t` produces. */
  lines: Record<string, string>;
}

export interface Language {
  /** Returns the translation of `template`, or `template` itself (English) if the catalog has none. */
  translate(template: string): string;
  /** Returns the index of the form in `{one|other}` for `count`. An index past the last form selects the last. */
  getPluralIndex(count: number): number;
  formatList(parts: readonly string[], type: Intl.ListFormatType): string;
  formatNumber(value: number, style: NumberStyle): string;
}

const PLURAL_CATEGORIES: Intl.LDMLPluralRule[] = ["zero", "one", "two", "few", "many", "other"];

/** `Intl` objects are slow to construct, so each one is created on first use. */
export function toLanguage(locale: string, { ordinals, pluralZero, lines }: Catalog): Language {
  const translations = new Map(Object.entries(lines));
  const listFormats: Partial<Record<Intl.ListFormatType, Intl.ListFormat>> = {};
  const numberFormats: Partial<Record<NumberStyle, Intl.NumberFormat>> = {};
  const pluralRules: Partial<Record<Intl.PluralRuleType, Intl.PluralRules>> = {};
  const getPluralRules = (type: Intl.PluralRuleType): Intl.PluralRules =>
    (pluralRules[type] ??= new Intl.PluralRules(locale, { type }));
  let categories: Intl.LDMLPluralRule[] | undefined;
  return {
    translate: (template) => translations.get(template) ?? template,
    getPluralIndex(count) {
      const rules = getPluralRules("cardinal");
      categories ??= PLURAL_CATEGORIES.filter((name) => rules.resolvedOptions().pluralCategories.includes(name));
      // CLDR classifies 0 as singular in Brazilian Portuguese, but common usage is plural: "0 escadas".
      if (count === 0 && pluralZero) return categories.length - 1;
      return categories.indexOf(rules.select(count));
    },
    formatList: (parts, type) => (listFormats[type] ??= new Intl.ListFormat(locale, { type })).format(parts),
    formatNumber(value, style) {
      if (style === "ordinal") {
        const template = ordinals[getPluralRules("ordinal").select(value)] ?? ordinals.other ?? "{0}";
        return template.replace("{0}", String(value));
      }
      const digits = { grouped: 0, decimal: 1, precise: 2 }[style];
      const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
      numberFormats[style] ??= new Intl.NumberFormat(locale, options);
      return numberFormats[style].format(value);
    },
  };
}

export const ENGLISH = toLanguage("en-GB", {
  ordinals: { one: "{0}st", two: "{0}nd", few: "{0}rd", other: "{0}th" },
  lines: {},
});
