import type { MessageTemplate, TextRenderer } from "../../interactions/reply.js";
import type { Seat } from "../../match/core/schemas.js";
import type { EventLogEntry } from "../../match/mode.js";
import {
  getClaimMessages,
  getPendingTask,
  getSeatProgress,
  getSeatsWithPendingClaims,
} from "../../match/race/queries.js";
import type { RaceMatch } from "../../match/race/state.js";
import {
  formatChannelMention,
  formatRelativeTime,
  formatSubtext,
  joinParagraphs,
  joinText,
  type LocalizableText,
  t,
} from "../../text/localizable-text.js";
import { formatNote } from "../core/board-summary.js";
import { MessageFormatter } from "../core/message-formatter.js";
import { TASK_EMOJI } from "../core/tokens.js";
import { createReviewButtons, formatComment, formatMessageLink } from "./claim-card.js";
import { formatSeatTitle } from "./match-view.js";

const MAX_LISTED = 6;

/** `entry` is the log entry of the claim of `seat`, which the buttons review. */
export function renderQueue(
  match: RaceMatch,
  guildId: string,
  seat: Seat | undefined,
  entry: EventLogEntry | undefined,
  header?: TextRenderer,
): MessageTemplate {
  const { feed } = match.state;
  const warning = feed?.failureCount
    ? [
        t`I cannot update the feed in ${formatChannelMention(feed.channelId)}. Check that it exists and that I can post there. Every claim is still in this queue.`,
      ]
    : [];
  const others = getSeatsWithPendingClaims(match).filter((other) => other !== seat);
  const formatQueue = (first: Seat, formatter: MessageFormatter): LocalizableText[][] => {
    const formatClaimLine = (each: Seat): LocalizableText => {
      const claim = getSeatProgress(match, each).claim!;
      const links = (each === first ? getClaimMessages(claim) : [claim]).map((location) =>
        formatMessageLink(guildId, location),
      );
      return t`${formatSeatTitle(each, formatter)} on ${each.position}, claimed in ${joinText(links, " ")} ${formatRelativeTime(claim.queuedAt)}`;
    };
    const listed = others.slice(0, formatter.limitsBoardRows ? 0 : MAX_LISTED);
    const claim = entry?.kind === "claimed" ? entry : undefined;
    const mayHaveProof = claim?.hasProof || claim?.previousState.progress.claim;
    return [
      [t`**${others.length + 1} {claim is|claims are} waiting.**`],
      [
        formatClaimLine(first),
        formatNote(getPendingTask(match, first) ?? "", formatter.formatEmoji(TASK_EMOJI)),
        ...formatComment(claim?.text, formatter),
        formatSubtext(mayHaveProof ? t`Its proof is where it was claimed.` : t`It came with no proof.`),
      ],
      [
        ...listed.map(formatClaimLine),
        ...(others.length > listed.length ? [formatSubtext(t`and ${others.length - listed.length} more`)] : []),
      ],
    ];
  };
  return {
    text: (options) =>
      joinParagraphs(
        header ? [header(options)] : [],
        warning,
        ...(seat ? formatQueue(seat, new MessageFormatter(match.options.style, options)) : [[t`No claim is waiting.`]]),
      ),
    mode: "ephemeral",
    buttons: seat && createReviewButtons(match, getSeatProgress(match, seat).claim!.eventIndex),
  };
}
