// A pseudo-locale: English, with private-use marker characters around all text that passed through a catalog.
import { expect } from "vitest";
import { ENGLISH } from "../../src/text/language.js";

const addMarkers = (text) => `\ue000${text}\ue001`;

export const PSEUDO_LANGUAGE = {
  ...ENGLISH,
  translate: (template) =>
    template.replace(/\{\d+\}|\{([^{}]*)\}|[^{}]+/g, (token, forms) =>
      forms ? `{${forms.split("|").map(addMarkers).join("|")}}` : token.startsWith("{") ? token : addMarkers(token),
    ),
  formatList: (parts, type) => parts.join(addMarkers(type === "conjunction" ? " and " : " or ")),
  formatNumber: (value, style) => addMarkers(ENGLISH.formatNumber(value, style)),
};

/** Matches text that is never translated: result lines, commands, option values, and the tests' own names and notes. */
const UNTRANSLATED_PATTERN = new RegExp(
  [
    /^(-# )?Player \d+ (-> \d+( \(\w+\))?|wins!)$/,
    /`[^`\n]+`|<t:\d+:R>|\b(WIN|END)\b|v\d+|\d v \d|\de\d/,
    /\b(emoji|ascii|picture|live|slow|classic|quick|random|empty|last|ours|theirs|finish|sides|again|enter|bump|pick)\b/,
    /\b(Asha|Ben|Cleo|Dev|Mod|Owner|Referee|Red|Blue|Sing|Dance|Bow|Hop|Did it)\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gim",
);

/** Asserts that all translatable text in `reply` is marked, and returns `reply` without the markers. */
export function stripPseudoMarks(reply, key = "") {
  if (Array.isArray(reply)) return reply.map((item) => stripPseudoMarks(item));
  if (reply?.constructor === Object)
    return Object.fromEntries(Object.entries(reply).map(([name, value]) => [name, stripPseudoMarks(value, name)]));
  if (typeof reply !== "string" || !["text", "label", "title", "hint", "description"].includes(key)) return reply;
  expect(reply.replace(/\ue000[^\ue001]*(\ue001|…$)/g, " ").replace(UNTRANSLATED_PATTERN, ""), reply).not.toMatch(
    /[a-z]/i,
  );
  return reply.replace(/[\ue000\ue001]/g, "");
}
