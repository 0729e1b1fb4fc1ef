import { Refusal } from "../../engine/refusal.js";
import { formatUserMention, type LocalizableText, t } from "../../text/localizable-text.js";
import type { Actor } from "./schemas.js";
import { type BaseMatch, type ChannelState, isHostOrModerator } from "./state.js";

/** The numbers that a custom id carries, by the names that its command declares in `customIdFields`. */
export type CustomIdArguments = Readonly<Record<string, number | undefined>>;

/** A refusal whose reply has a button that runs `commandName`. */
export class ActionableError extends Refusal {
  readonly button: { label: LocalizableText; commandName: string; customIdArguments: CustomIdArguments };

  constructor(
    reason: LocalizableText,
    label: LocalizableText,
    commandName: string,
    customIdArguments: CustomIdArguments = {},
  ) {
    super(reason);
    this.button = { label, commandName, customIdArguments };
  }
}

export function requireMatch<M extends BaseMatch>({ match }: ChannelState<M>): M {
  if (match) return match;
  throw new ActionableError(t`There is no game here yet. Start one with \`/snl new\`.`, t`New game`, "begin");
}

/** A button carries the `matchId` of the match that it was made for, and acts on no other. */
export function requireMatchById<M extends BaseMatch>(channel: ChannelState<M>, matchId?: number): M {
  const match = requireMatch(channel);
  if (matchId === undefined || matchId === match.id) return match;
  throw new Refusal(t`That button is from an earlier game. Use \`/snl board\` to see the present one.`);
}

export function requireHostOrModerator(match: BaseMatch, actor: Actor): void {
  if (isHostOrModerator(match, actor)) return;
  if (!match.host) return requireModerator(actor);
  throw new Refusal(
    t`Only the host, ${formatUserMention(match.host.id)}, or a moderator can do that. Ask them, or use \`/snl new\` in a thread.`,
  );
}

export function requireModerator(actor: Actor): void {
  if (!actor.isModerator) throw new Refusal(t`Only a moderator can do that. Ask someone who has Manage Messages.`);
}
