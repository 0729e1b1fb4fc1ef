import { expect, test } from "vitest";
import { toLanguage } from "../src/text/language.js";
import {
  formatConjunction,
  formatDecimal,
  formatDisjunction,
  formatInteger,
  formatOrdinal,
  markdown,
  omitEmoji,
  t,
} from "../src/text/localizable-text.js";
import { renderMarkdown, renderPlainText } from "../src/text/render.js";

test("user text is escaped once at any nesting depth, and is never parsed as a template", () => {
  const text = t`**${markdown`${"*{0}{a|b}*"}`}** wins!`;
  expect(renderMarkdown(text)).toBe("**\\*{0}{a\\|b}\\*** wins!");
  expect(renderPlainText(text)).toBe("*{0}{a|b}* wins!");
});

test("a plural form agrees with the nearest preceding number", () => {
  expect([0, 1, 2].map((wins) => renderMarkdown(t`${wins} {win|wins} for ${"1"} in ${wins + 1} {game|games}`))).toEqual(
    ["0 wins for 1 in 1 game", "1 win for 1 in 2 games", "2 wins for 1 in 3 games"],
  );
});

test("lists, ordinals and numbers are formatted in English by default", () => {
  expect(renderMarkdown(formatConjunction([1, 2, 3, 11, 22, 113].map(formatOrdinal)))).toBe(
    "1st, 2nd, 3rd, 11th, 22nd and 113th",
  );
  expect(renderMarkdown(formatDisjunction([formatDecimal(39.225), formatInteger(12_345.6)]))).toBe("39.2 or 12,346");
});

test("only t templates are translated, and a missing translation falls back to English", () => {
  const german = toLanguage("de", { ordinals: {}, lines: { "{0} wins!": "{0} gewinnt!" } });
  const text = markdown`${t`${"Asha"} wins!`} ${t`Well done.`}`;
  expect(renderMarkdown(structuredClone(text), german)).toBe("Asha gewinnt! Well done.");
});

test("plurals, ordinals, lists and numbers follow the locale", () => {
  const line = "{0} {roll|rolls}";
  const french = toLanguage("fr", {
    ordinals: { one: "{0}er", other: "{0}e" },
    lines: { [line]: "{0} {lancer|lancers}" },
  });
  const polish = toLanguage("pl", { ordinals: {}, lines: { [line]: "{0} {rzut|rzuty|rzutów}" } });
  const formatRollCounts = (language) =>
    [0, 1, 2, 5].map((count) => renderMarkdown(t`${count} {roll|rolls}`, language)).join();
  expect([formatRollCounts(french), formatRollCounts(polish)]).toEqual([
    "0 lancer,1 lancer,2 lancers,5 lancers",
    "0 rzutów,1 rzut,2 rzuty,5 rzutów",
  ]);
  expect(renderMarkdown(formatConjunction([formatOrdinal(1), formatOrdinal(2), formatDecimal(39.2)]), french)).toBe(
    "1er, 2e et 39,2",
  );
});

test("omitEmoji removes emoji from interpolated user text only", () => {
  expect(renderMarkdown(omitEmoji(markdown`🏆 ${"A🐍b"}`))).toBe("🏆 Ab");
});
