import { getTask } from "../../engine/layout.js";
import type { Button, MessageTemplate } from "../../interactions/reply.js";
import { getSeat } from "../../match/core/state.js";
import type { RaceEntry } from "../../match/race/events.js";
import { getClaimMessages } from "../../match/race/queries.js";
import type { MessageLocation, RaceMatch } from "../../match/race/state.js";
import {
  createRawMarkdown,
  formatChannelMention,
  formatOrdinal,
  formatRoleMention,
  formatSubtext,
  joinLines,
  joinSentences,
  joinText,
  type LocalizableText,
  markdown,
  t,
} from "../../text/localizable-text.js";
import { formatNote } from "../core/board-summary.js";
import { createMatchButton } from "../core/buttons.js";
import { createTextRenderer, type MessageFormatter } from "../core/message-formatter.js";
import { TASK_EMOJI } from "../core/tokens.js";
import { formatSeatTitle } from "./match-view.js";

export type ClaimEntry = Extract<RaceEntry, { kind: "claimed" }>;

export interface ClaimCardOptions {
  guildId: string;
  /** The event that decided or replaced the claim; `undefined` while it waits. */
  closing?: RaceEntry;
  /** For a copy in the feed: where the claim was made. */
  origin?: MessageLocation;
  /** For a copy in the feed: its copy of the claim that this one adds to, whose own message may be in a private thread. */
  earlierCopy?: MessageLocation;
  /** Mentioned if the claim waits. */
  staffRoleId?: string;
}

/** A channel's mention, if the message's id is unknown. */
export function formatMessageLink(guildId: string, { channelId, messageId }: MessageLocation): LocalizableText {
  return messageId ? createRawMarkdown(getMessageUrl(guildId, channelId, messageId)) : formatChannelMention(channelId);
}

export function getMessageUrl(guildId: string, channelId: string, messageId: string): string {
  return `https://discord.com/channels/${guildId}/${channelId}/${messageId}`;
}

export function createReviewButtons(match: RaceMatch, claimIndex: number): Button[] {
  return [
    createMatchButton(match, t`Approve`, "approve", true, { claimIndex }),
    { ...createMatchButton(match, t`Reject`, "reject", false, { claimIndex }), buttonStyle: "danger" },
  ];
}

export function formatComment(text: string | undefined, formatter: MessageFormatter): LocalizableText[] {
  return text ? [formatNote(formatter.shortenUserText(text), formatter.formatEmoji("💬"))] : [];
}

/** Who claims which task, and what they wrote. */
export function formatClaim(
  match: RaceMatch,
  claim: ClaimEntry,
  formatter: MessageFormatter,
  emoji: string,
): LocalizableText[] {
  const { actor, previousState, text, seatId, isByModerator } = claim;
  const seat = getSeat(match, seatId);
  const [title, square] = [formatSeatTitle(seat, formatter), previousState.position];
  const heading = isByModerator
    ? t`**${actor.name}** approved the task on ${square} for ${title}.`
    : seat.holder.kind === "team"
      ? t`**${actor.name}** claims the task on ${square} for ${title}.`
      : t`${title} claims the task on ${square}.`;
  const task = claim.task ?? getTask(match.board.layout, square);
  const taskLines = task ? [formatNote(formatter.shortenUserText(task), formatter.formatEmoji(TASK_EMOJI))] : [];
  return [markdown`${formatter.formatEmoji(emoji)}${heading}`, ...taskLines, ...formatComment(text, formatter)];
}

function formatClosing(closing: RaceEntry, formatter: MessageFormatter): LocalizableText[] {
  if (closing.kind === "claimReviewed") {
    const { name } = closing.actor;
    return [
      closing.isApproved ? t`**Approved** by ${name}.` : t`**Rejected** by ${name}.`,
      ...formatComment(closing.text, formatter),
    ];
  }
  if (closing.kind === "claimed" && closing.isApproved) return [];
  return [
    formatSubtext(
      closing.kind === "claimed"
        ? t`A newer message adds to this claim, and has its buttons.`
        : t`This claim is no longer waiting here.`,
    ),
  ];
}

/** A claim's own message, or its copy in the feed. Only a waiting claim has buttons. */
export function renderClaimCard(
  match: RaceMatch,
  claim: ClaimEntry,
  claimIndex: number,
  options: ClaimCardOptions,
): MessageTemplate {
  const { guildId, closing, origin, earlierCopy, staffRoleId } = options;
  const earlier = claim.previousState.progress.claim;
  const isApproved = closing && "isApproved" in closing && closing.isApproved;
  const emoji = !closing ? "📨" : isApproved ? "✅" : closing.kind === "claimReviewed" ? "❌" : "📁";
  const formatText = (formatter: MessageFormatter): LocalizableText => {
    const links = (earlierCopy ? [earlierCopy] : getClaimMessages(earlier)).map((location) =>
      formatMessageLink(guildId, location),
    );
    const status = claim.isRequeued
      ? t`It is now at the back of the queue.`
      : earlier
        ? t`It keeps its place in the queue.`
        : t`A moderator will approve or reject it.`;
    return joinLines([
      ...formatClaim(match, claim, formatter, emoji),
      ...(origin ? [formatSubtext(t`Claimed in ${formatMessageLink(guildId, origin)}`)] : []),
      ...(earlier ? [formatSubtext(t`This adds to an earlier claim: ${joinText(links, " ")}`)] : []),
      ...(closing
        ? formatClosing(closing, formatter)
        : [formatSubtext(joinSentences(status, ...(staffRoleId ? [formatRoleMention(staffRoleId)] : [])))]),
    ]);
  };
  return {
    text: createTextRenderer(match.options.style, formatText),
    mode: "public",
    buttons: closing ? [] : createReviewButtons(match, claimIndex),
    mentionedRoleIds: staffRoleId && !closing ? [staffRoleId] : undefined,
  };
}

export function renderFinish(match: RaceMatch, { seatId, rank }: { seatId: number; rank: number }): MessageTemplate {
  const formatText = (formatter: MessageFormatter): LocalizableText =>
    markdown`${formatter.formatEmoji("🏁")}${t`${formatSeatTitle(getSeat(match, seatId), formatter)} finished in **${formatOrdinal(rank)}** place!`}`;
  return { text: createTextRenderer(match.options.style, formatText), mode: "public" };
}
