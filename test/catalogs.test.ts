import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { COMMANDS } from "../commands/index.js";
import { buildCommandDefinition } from "../src/adapters/discord/definition.js";
import { TRANSLATED_LOCALES } from "../src/text/locales.js";
import { globalCommand } from "./fake-discord/contract.js";
import { extractTemplates } from "./support/templates.js";

const SOURCE_TEMPLATES = extractTemplates();

/** Returns the tokens that a translation must preserve: placeholders, code spans and bold markers. */
const extractFixedTokens = (line) => (line.match(/\{\d+\}|`[^`]*`|\*\*/g) ?? []).sort();

describe.each(TRANSLATED_LOCALES)("the %s catalog", (locale) => {
  const { lines } = JSON.parse(readFileSync(`src/text/locales/${locale}.json`, "utf8"));

  test("translates every source template", () => {
    expect([...SOURCE_TEMPLATES.keys()].filter((line) => !(line in lines))).toEqual([]);
  });

  test("has no entry without a source template", () => {
    expect(Object.keys(lines).filter((line) => !SOURCE_TEMPLATES.has(line))).toEqual([]);
  });

  test("preserves every placeholder, and has no unmatched brace", () => {
    const isValidTranslation = ([english, line]) =>
      extractFixedTokens(line).join() === extractFixedTokens(english).join() &&
      !/[{}]/.test(line.replace(/\{(\d+|[^{}]*\|[^{}]*)\}/g, ""));
    expect(Object.entries(lines).filter((pair) => !isValidTranslation(pair))).toEqual([]);
  });

  test("has no truncated command description", () => {
    const collectDescriptions = (node) => [
      node.description_localizations[locale],
      ...(node.options ?? []).flatMap(collectDescriptions),
    ];
    expect(collectDescriptions(buildCommandDefinition(COMMANDS)).filter((line) => line.endsWith("…"))).toEqual([]);
  });
});

test("the command definition is within Discord's limits, using the longest translation of each field", () => {
  expect(globalCommand.safeParse(JSON.parse(JSON.stringify(buildCommandDefinition(COMMANDS)))).error).toBeUndefined();
});
