import { normalizeName } from "../boards/names.js";
import { listBoards } from "../storage/repositories/saved-boards.js";
import type { UnitOfWork } from "../storage/unit-of-work.js";
import { markdown } from "../text/localizable-text.js";
import type { Suggestion } from "./command.js";

export function filterSuggestions(suggestions: Suggestion[], query: string): Suggestion[] {
  const key = normalizeName(query);
  return suggestions.filter(
    ({ value }) => normalizeName(String(value)).includes(key) || query.startsWith(`${value}: `),
  );
}

export async function suggestSavedBoards(query: string, unitOfWork: UnitOfWork): Promise<Suggestion[]> {
  const { boards } = await listBoards(unitOfWork);
  return filterSuggestions(
    boards.map(({ name }) => ({ label: markdown`${name}`, value: name })),
    query,
  );
}
