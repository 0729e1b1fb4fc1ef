import { MINUTE_MS } from "../../common/time.js";
import { Refusal } from "../../engine/refusal.js";
import { joinSentences, type LocalizableText, t } from "../../text/localizable-text.js";
import type { CustomIdArguments } from "./guards.js";
import type { Actor } from "./schemas.js";
import type { BaseMatch } from "./state.js";

const CONFIRMATION_LIFETIME_MS = 5 * MINUTE_MS;

/** A refusal whose reply has a Confirm button, which runs the same command again with `customIdArguments`. */
export class ConfirmationRequiredError extends Refusal {
  readonly customIdArguments: CustomIdArguments;

  constructor(question: LocalizableText, customIdArguments: CustomIdArguments, isRepeated: boolean) {
    super(isRepeated ? joinSentences(t`Things have changed since I asked.`, question) : question);
    this.customIdArguments = customIdArguments;
  }
}

/** Throws `question` unless `confirmation` equals `version`, which identifies the data that would be affected. */
export function requireConfirmation(
  question: LocalizableText,
  version: number,
  confirmation: number | undefined,
): void {
  if (confirmation !== version)
    throw new ConfirmationRequiredError(question, { confirmation: version }, confirmation !== undefined);
}

/** For irreversible changes: an expired confirmation could affect data that `version` does not cover. */
export function requireRecentConfirmation(
  question: LocalizableText,
  version: number,
  { now }: Actor,
  { confirmation, askedAt = 0 }: CustomIdArguments,
): void {
  if (confirmation === version && now - askedAt <= CONFIRMATION_LIFETIME_MS) return;
  throw new ConfirmationRequiredError(question, { confirmation: version, askedAt: now }, confirmation !== undefined);
}

/** For a match whose revision changes too often to confirm: the confirmation is the time of the question. */
export function requireTimedConfirmation(
  match: BaseMatch,
  question: LocalizableText,
  { now }: Actor,
  askedAt?: number,
): void {
  if (askedAt !== undefined && askedAt >= match.id && now - askedAt <= CONFIRMATION_LIFETIME_MS) return;
  throw new ConfirmationRequiredError(question, { confirmation: Math.max(now, match.id) }, askedAt !== undefined);
}

export function requireRevisionConfirmation(match: BaseMatch, question: LocalizableText, confirmation?: number): void {
  if (confirmation !== undefined && confirmation < match.id) {
    throw new Refusal(t`That button is from an earlier game. Type the command again if you still want it.`);
  }
  requireConfirmation(question, match.revision, confirmation);
}
