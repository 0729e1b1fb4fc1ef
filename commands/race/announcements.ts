import type { CommandContext } from "../../src/interactions/command.js";
import type { MessageTemplate } from "../../src/interactions/reply.js";
import { findEvent } from "../../src/match/core/events.js";
import { isOver } from "../../src/match/core/state.js";
import type { RaceEntry } from "../../src/match/race/events.js";
import { type Claim, isRace, type RaceMatch } from "../../src/match/race/state.js";
import { type MatchUpdate, readChannelById } from "../../src/storage/repositories/channel.js";
import { readEntry } from "../../src/storage/repositories/event-log.js";
import { renderUpdate } from "../../src/views/mode.js";
import { type ClaimEntry, renderClaimCard } from "../../src/views/race/claim-card.js";
import { updateFeed } from "./feed.js";

// The messages that a change to a race needs besides its reply. Each is sent after the reply, which never waits for it.

/** Posts a copy of `message` where the race is played, without any image. A failure is ignored. */
export async function copyToRaceChannel(
  message: MessageTemplate,
  { channelId }: MatchUpdate,
  { messenger }: CommandContext,
): Promise<void> {
  const { text, buttons } = message.picture?.fallback?.() ?? message;
  await messenger.post(channelId, { text, buttons, mode: "public" }).catch(() => {});
}

/** Returns what the race's channel is told of a change that was made in the feed, or that ended the race elsewhere. */
function getAnnouncement(
  message: MessageTemplate,
  update: MatchUpdate,
  context: CommandContext,
): MessageTemplate | undefined {
  const { scope, redirectedChannelId } = context.unitOfWork;
  const isElsewhere = message.mode === "public" && scope.channelId !== update.channelId;
  if (!isElsewhere || !(redirectedChannelId || isOver(update.match))) return undefined;
  const claim = findEvent(update.events, "claimed");
  if (!claim) return message;
  // A claim's text is only for those who can see where it was made.
  return claim.isApproved ? renderUpdate({ ...update, events: [{ ...claim, text: undefined }] }, context) : undefined;
}

/** Once `message` has been sent, tells the race's channel if necessary, and updates the race's feed. */
export function withAnnouncements(
  message: MessageTemplate,
  update: MatchUpdate,
  context: CommandContext,
): MessageTemplate {
  if (!isRace(update.match)) return message;
  const announcement = getAnnouncement(message, update, context);
  const hasPosts = Boolean(update.match.state.feedPosts?.length);
  if (!announcement && !hasPosts) return message;
  const { afterDelivery, onDeliveryFailure } = message;
  let isRolledBack = false;
  return {
    ...message,
    onDeliveryFailure:
      onDeliveryFailure &&
      ((isRejected) => {
        isRolledBack = true;
        return onDeliveryFailure(isRejected);
      }),
    async afterDelivery(delivery) {
      await afterDelivery?.(delivery);
      if (announcement && !isRolledBack) await copyToRaceChannel(announcement, update, context);
      if (hasPosts) await updateFeed(update, context);
    },
  };
}

/** Edits the message of `claim` to show `closing`, or that it is waiting again. A failure is ignored. */
export async function editClaimMessage(
  { match, channelId }: MatchUpdate,
  { unitOfWork: { store, scope }, messenger }: CommandContext,
  claim: Claim | undefined,
  closing?: RaceEntry,
): Promise<void> {
  if (!claim?.messageId) return;
  try {
    const entry = (await readEntry(store, await readChannelById(store, channelId), claim.eventIndex)) as ClaimEntry;
    const card = renderClaimCard(match as RaceMatch, entry, claim.eventIndex, { guildId: scope.guildId, closing });
    await messenger.edit(claim.channelId, claim.messageId, card);
  } catch {
    // The message is only out of date: its buttons check the stored claim.
  }
}
