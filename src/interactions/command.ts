import { Refusal } from "../engine/refusal.js";
import type { Actor, Die } from "../match/core/schemas.js";
import type { GuildSettings } from "../storage/record-types.js";
import type { UnitOfWork } from "../storage/unit-of-work.js";
import type { LocalizableText } from "../text/localizable-text.js";
import type { Messenger } from "./messenger.js";
import type { Options, OptionValues } from "./options.js";
import type { Reply } from "./reply.js";

export interface CommandActor extends Actor {
  /** Has Manage Server or Administrator. */
  isManager: boolean;
}

/** The message whose button was pressed. */
export interface SourceMessage {
  ageMs: number;
  isEphemeral: boolean;
  isComponentsV2?: boolean;
  attachmentIds?: string[];
}

export interface CommandContext<TField extends string = never> {
  actor: CommandActor;
  unitOfWork: UnitOfWork;
  settings: GuildSettings;
  die: Die;
  messenger: Messenger;
  interactionType: "command" | "button" | "modal";
  /** Empty for a slash command. */
  customIdArguments: { readonly [K in TField]?: number };
  source?: SourceMessage;
  /** The size of the largest file that a reply may have. */
  maxFileBytes?: number;
}

export interface Suggestion<TText = LocalizableText> {
  label: TText;
  value: string | number;
}

/** Throws a `Refusal` unless `actor` may run the command. A check that depends on the match belongs in its plan. */
export type Precondition = (actor: CommandActor, values: Record<string, unknown>) => void;

export interface Command<O extends Options = Options, TField extends string = string> {
  /** As typed after `/snl`; two words for a command in a group. */
  name: string;
  description: LocalizableText;
  options: O;
  /** By default it runs in a DM, and in a guild that has installed the bot. This also applies to its autocomplete. */
  availability?: "guildOnly" | "everywhere";
  preconditions?: readonly Precondition[];
  /** The names of the numbers in its custom ids. Posted messages encode them by position, so only append to this. */
  customIdFields?: readonly TField[];
  /** In a race's feed, a moderator's use of it acts on that race. */
  worksInFeed?: boolean;
  /** Although it works in a feed, its button is for players, so a reply there omits it. */
  isPlayerButton?: boolean;
  /** It has a button, but no slash command. */
  isComponentOnly?: boolean;
  /** The reply if its write outlasts the response deadline. Its result is then sent as a follow-up. */
  pendingMessage?: LocalizableText;
  /** Autocomplete, by option. `query` is what has been typed so far. */
  suggest?: { [K in keyof O]?: (query: string, unitOfWork: UnitOfWork) => Promise<Suggestion[]> };
  run(values: OptionValues<O>, context: CommandContext<NoInfer<TField>>): Reply | Promise<Reply>;
}

export function defineCommand<const O extends Options, const TField extends string = never>(
  definition: Command<O, TField>,
): Command {
  return definition as unknown as Command;
}

/** Applies `precondition` only if one of the options `names` is given, and is not `false`. */
export function applyIfGiven(names: readonly string[], precondition: Precondition): Precondition {
  return (actor, values) => {
    if (names.some((name) => (values[name] ?? false) !== false)) precondition(actor, values);
  };
}

export function createManagerPrecondition(reason: LocalizableText): Precondition {
  return ({ isManager }) => {
    if (!isManager) throw new Refusal(reason);
  };
}
