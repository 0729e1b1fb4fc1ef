import { BUILT_IN_BOARDS, CLASSIC, FIXED_BOARDS } from "../boards/built-in.js";
import { generateBoard } from "../boards/generate.js";
import { MAX_BOARD_NAME_LENGTH, normalizeName } from "../boards/names.js";
import { SIZES } from "../engine/board.js";
import { DEFAULT_RULES } from "../engine/rules.js";
import type { MatchBoard } from "../match/core/schemas.js";
import { readBoard, readDefaultBoardName } from "../storage/repositories/saved-boards.js";
import type { UnitOfWork } from "../storage/unit-of-work.js";
import { getLanguage, TRANSLATED_LOCALES } from "../text/locales.js";
import { type LocalizableText, markdown, t } from "../text/localizable-text.js";
import { renderPlainText } from "../text/render.js";
import type { Suggestion } from "./command.js";
import { createStringOption, type Option } from "./options.js";
import { filterSuggestions, suggestSavedBoards } from "./suggestions.js";

const BUILT_IN = Object.entries(BUILT_IN_BOARDS).map(([value, description]) => ({
  value,
  label: markdown`${value}: ${description}`,
}));
const boardName = createStringOption(t`classic, quick, random, empty, last, or a saved board`, MAX_BOARD_NAME_LENGTH);

const hasLabel = (label: LocalizableText, raw: unknown): boolean =>
  String(raw).includes(": ") &&
  ["en", ...TRANSLATED_LOCALES].some((locale) => renderPlainText(label, getLanguage(locale)) === raw);

/** Discord's clients sometimes submit a suggestion's label in place of its value. */
export const boardOption: Option<string> = {
  ...boardName,
  parse: (raw, name) => BUILT_IN.find(({ label }) => hasLabel(label, raw))?.value ?? boardName.parse(raw, name),
};

export async function suggestBoards(query: string, unitOfWork: UnitOfWork): Promise<Suggestion[]> {
  return [...filterSuggestions(BUILT_IN, query), ...(await suggestSavedBoards(query, unitOfWork))];
}

/**
 * An undefined `name` means the guild's default. Resolves to `undefined` for `last`, which needs the channel's lock.
 */
export async function resolveBoardOption(
  name: string | undefined,
  unitOfWork: UnitOfWork,
  size?: number,
): Promise<MatchBoard | undefined> {
  const key = normalizeName(name ?? (size ? "random" : ""));
  const rules = DEFAULT_RULES;
  if (key === "last") return undefined;
  if (key === "random")
    return {
      layout: await unitOfWork.runExpensiveTask(() => generateBoard(size ?? SIZES.default)),
      rules,
      origin: "generated",
    };
  const fixedLayout = FIXED_BOARDS.get(key);
  if (fixedLayout) return { layout: fixedLayout, rules, origin: "named", name: key };

  const savedName = name ?? (await readDefaultBoardName(unitOfWork));
  if (savedName === undefined) return { layout: CLASSIC, rules, origin: "implicitDefault", name: "classic" };
  const saved = await readBoard(unitOfWork, savedName);
  return { layout: saved.layout, rules: saved.rules, origin: "named", name: saved.name };
}
