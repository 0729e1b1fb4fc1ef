import type { Button } from "../../interactions/reply.js";
import type { CustomIdArguments } from "../../match/core/guards.js";
import type { BaseMatch } from "../../match/core/state.js";
import type { LocalizableText } from "../../text/localizable-text.js";

/** Returns a button that runs `commandName` on `match`, and on no later match. */
export function createMatchButton(
  match: BaseMatch,
  label: LocalizableText,
  commandName: string,
  isPrimary = false,
  customIdArguments?: CustomIdArguments,
): Button {
  const customId = { commandName, customIdArguments: { matchId: match.id, ...customIdArguments } };
  return { label, customId, buttonStyle: isPrimary ? "primary" : undefined };
}
