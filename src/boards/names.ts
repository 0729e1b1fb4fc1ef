import { sanitizeText } from "../text/user-text.js";

export const MAX_BOARD_NAME_LENGTH = 32;

/** Returns the same key for names that differ only in case or in Unicode normalization. */
export function normalizeName(name: string): string {
  return sanitizeText(name).normalize("NFKC").toLowerCase().toUpperCase().toLowerCase();
}
