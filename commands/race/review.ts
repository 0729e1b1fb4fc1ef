import { MAX_NOTE_LENGTH } from "../../src/engine/layout.js";
import { type CommandContext, defineCommand } from "../../src/interactions/command.js";
import { createStringOption } from "../../src/interactions/options.js";
import type { MessageTemplate, TextRenderer } from "../../src/interactions/reply.js";
import { findEvent } from "../../src/match/core/events.js";
import { requireModerator } from "../../src/match/core/guards.js";
import { isOver } from "../../src/match/core/state.js";
import { findNextSeatToReview, planClaimReview, requireReviewableSeat } from "../../src/match/race/claims.js";
import { requireRace } from "../../src/match/race/guards.js";
import { getSeatProgress } from "../../src/match/race/queries.js";
import type { RaceMatch } from "../../src/match/race/state.js";
import { readChannel, updateChannel } from "../../src/storage/repositories/channel.js";
import { readEntry } from "../../src/storage/repositories/event-log.js";
import { t } from "../../src/text/localizable-text.js";
import { getSeatName } from "../../src/views/core/tokens.js";
import { renderUpdate } from "../../src/views/mode.js";
import { type ClaimEntry, renderClaimCard } from "../../src/views/race/claim-card.js";
import { renderVerdictLine } from "../../src/views/race/event-messages.js";
import { renderQueue } from "../../src/views/race/queue.js";
import { copyToRaceChannel, editClaimMessage, withAnnouncements } from "./announcements.js";

async function readQueue({ actor, unitOfWork }: CommandContext, header?: TextRenderer): Promise<MessageTemplate> {
  const channel = await readChannel(unitOfWork);
  const match = requireRace(channel);
  const seat = findNextSeatToReview(match, actor);
  const entry = seat && (await readEntry(unitOfWork.store, channel, getSeatProgress(match, seat).claim!.eventIndex));
  return renderQueue(match, unitOfWork.scope.guildId, seat, entry, header);
}

/** Posts `message` in the first of `channelIds` that accepts it, or else in the request's. Resolves to that channel. */
async function postInFirstChannel(
  { messenger, unitOfWork }: CommandContext,
  channelIds: readonly string[],
  message: MessageTemplate,
): Promise<string> {
  for (const channelId of new Set(channelIds)) {
    if (channelId === unitOfWork.scope.channelId) break;
    if (await messenger.post(channelId, message).catch(() => undefined)) return channelId;
  }
  await messenger.followUp(message);
  return unitOfWork.scope.channelId;
}

/** The reply rewrites the message that was pressed. An edit notifies nobody, so the verdict is also a new message. */
async function reviewClaim(
  context: CommandContext<"matchId" | "claimIndex">,
  isApproved: boolean,
  text?: string,
): Promise<MessageTemplate> {
  const { actor, unitOfWork, source, customIdArguments } = context;
  const { matchId, claimIndex = 0 } = customIdArguments;
  const channel = await readChannel(unitOfWork);
  requireReviewableSeat(requireRace(channel, matchId), actor, claimIndex, isApproved);
  const entry = (await readEntry(unitOfWork.store, channel, claimIndex)) as ClaimEntry;
  const update = await updateChannel(unitOfWork, (current) =>
    planClaimReview(requireRace(current, matchId), actor, claimIndex, isApproved, text),
  );
  const [match, closing] = [update.match as RaceMatch, findEvent(update.events, "claimReviewed")!];
  const claim = closing.previousState.progress.claim!;
  const isOnClaim = !source?.isEphemeral && claim.channelId === unitOfWork.scope.channelId;
  const card = renderClaimCard(match, entry, claimIndex, {
    guildId: unitOfWork.scope.guildId,
    closing,
    origin: isOnClaim ? undefined : claim,
  });
  const queue = source?.isEphemeral
    ? await readQueue(context, renderVerdictLine(match, closing)).catch(() => undefined)
    : undefined;

  const afterDelivery = async (): Promise<void> => {
    const announcement = renderUpdate(update, context);
    const channelId = await postInFirstChannel(context, [claim.channelId, update.channelId], announcement);
    if (isOver(match) && channelId !== update.channelId) await copyToRaceChannel(announcement, update, context);
    if (!isOnClaim) await editClaimMessage(update, context, claim, closing);
  };
  return withAnnouncements(
    { ...(queue ?? card), mode: source?.isEphemeral ? "ephemeral" : "update", keepsAttachments: true, afterDelivery },
    update,
    context,
  );
}

export const raceQueueCommand = defineCommand({
  name: "race queue",
  description: t`Review the claims that are waiting, the oldest first`,
  options: {},
  availability: "guildOnly",
  worksInFeed: true,
  preconditions: [requireModerator],
  async run(_, context) {
    const { id: channelId, match } = await readChannel(context.unitOfWork);
    const queue = await readQueue(context);
    return withAnnouncements(queue, { channelId, before: match, events: [], match: match! }, context);
  },
});

export const approveCommand = defineCommand({
  name: "approve",
  description: t`Approve`,
  options: {},
  isComponentOnly: true,
  worksInFeed: true,
  preconditions: [requireModerator],
  customIdFields: ["matchId", "claimIndex"],
  run: (_, context) => reviewClaim(context, true),
});

export const rejectCommand = defineCommand({
  name: "reject",
  description: t`Reject`,
  options: { text: createStringOption(t`Why`, MAX_NOTE_LENGTH) },
  isComponentOnly: true,
  worksInFeed: true,
  preconditions: [requireModerator],
  customIdFields: ["matchId", "claimIndex"],
  async run({ text }, context) {
    const { actor, unitOfWork, interactionType, customIdArguments } = context;
    if (interactionType === "modal") return reviewClaim(context, false, text);
    const match = requireRace(await readChannel(unitOfWork), customIdArguments.matchId);
    const seat = requireReviewableSeat(match, actor, customIdArguments.claimIndex, false);
    const hint = t`Everyone will see this. You can leave it empty.`;
    return {
      mode: "modal",
      customId: { commandName: "reject", customIdArguments },
      title: t`Reject the claim of ${getSeatName(seat)}`,
      fields: [{ kind: "text", option: "text", label: t`Why`, hint, maxLength: MAX_NOTE_LENGTH }],
    };
  },
});
