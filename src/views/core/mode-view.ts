import type { CommandContext } from "../../interactions/command.js";
import type { Attachment, MessageTemplate } from "../../interactions/reply.js";
import type { Roll, Style } from "../../match/core/schemas.js";
import type { Match } from "../../match/mode.js";
import type { MatchUpdate } from "../../storage/repositories/channel.js";
import type { LocalizableText } from "../../text/localizable-text.js";

export interface UpdateOptions {
  isRollRequest?: boolean;
  invitedUserId?: string;
  proofs?: Attachment[];
}

/** All rendering that depends on the game mode. */
export interface ModeView<M extends Match> {
  /** Announces an update: its events, and the match after them. */
  renderUpdate: (update: MatchUpdate<M>, context: CommandContext, options: UpdateOptions) => MessageTemplate;
  /** For `/snl board`. */
  renderMatch: (match: M, context: CommandContext, style?: Style) => MessageTemplate;
  /** An unplayed match, under the lines that announce an edit. */
  renderSetup: (match: M, eventLines: LocalizableText[]) => MessageTemplate;
  describeOdds: (match: M, now: number) => LocalizableText | Promise<LocalizableText>;
  /** The moves that its picture traces. */
  getLatestRolls: (match: M) => readonly Roll[];
  needsForecast: (match: M) => boolean;
  /** How to restore the board that an edit has replaced. */
  boardRestoreHint?: LocalizableText;
}
