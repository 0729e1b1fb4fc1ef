import { MAX_NOTE_LENGTH } from "../../src/engine/layout.js";
import { applyIfGiven, type CommandContext, defineCommand } from "../../src/interactions/command.js";
import { checkTotalImageSize, createImageOption } from "../../src/interactions/file-options.js";
import { createStringOption } from "../../src/interactions/options.js";
import { createEphemeralReply, type Delivery, type MessageTemplate, type Modal } from "../../src/interactions/reply.js";
import { findEvent } from "../../src/match/core/events.js";
import { requireModerator } from "../../src/match/core/guards.js";
import type { Seat } from "../../src/match/core/schemas.js";
import {
  planClaim,
  planClaimRollback,
  requireClaimableSeat,
  requireRequeueConfirmed,
} from "../../src/match/race/claims.js";
import { createBotEvent } from "../../src/match/race/events.js";
import { requireRace } from "../../src/match/race/guards.js";
import { getPendingTask, getSeatProgress } from "../../src/match/race/queries.js";
import type { RaceMatch } from "../../src/match/race/state.js";
import { type MatchUpdate, readChannel, updateChannel } from "../../src/storage/repositories/channel.js";
import { formatChannelMention, joinLines, t } from "../../src/text/localizable-text.js";
import { formatNote } from "../../src/views/core/board-summary.js";
import { MessageFormatter } from "../../src/views/core/message-formatter.js";
import { TASK_EMOJI } from "../../src/views/core/tokens.js";
import { renderUpdate } from "../../src/views/mode.js";
import { formatRejection } from "../../src/views/race/match-view.js";
import { editClaimMessage, withAnnouncements } from "./announcements.js";
import { cacheProofUrls, updateRaceInBackground } from "./feed.js";
import { seatOption, suggestSeats } from "./options.js";

const furtherProofOption = createImageOption(t`Another image`);

export const raceDoneCommand = defineCommand({
  name: "race done",
  description: t`Claim your task`,
  options: {
    proof: createImageOption(t`An image that shows it`),
    text: createStringOption(t`What you did`, MAX_NOTE_LENGTH),
    seat: { ...seatOption, description: t`For moderators: clear this player's task` },
    proof2: furtherProofOption,
    proof3: furtherProofOption,
    proof4: furtherProofOption,
  },
  suggest: { seat: suggestSeats },
  availability: "guildOnly",
  worksInFeed: true,
  isPlayerButton: true,
  preconditions: [applyIfGiven(["seat"], requireModerator)],
  customIdFields: ["matchId", "taskEventIndex", "requeueConfirmation"],
  async run({ text, seat, ...images }, context) {
    const { actor, unitOfWork, interactionType } = context;
    const { matchId, taskEventIndex, requeueConfirmation } = context.customIdArguments;
    if (interactionType === "button") {
      const match = requireRace(await readChannel(unitOfWork), matchId);
      const own = requireClaimableSeat(match, actor);
      requireRequeueConfirmed(match, own, actor, requeueConfirmation);
      return createClaimModal(match, own, requeueConfirmation);
    }
    const proofs = Object.values(images).filter((proof) => proof !== undefined);
    checkTotalImageSize(proofs.reduce((sum, { data }) => sum + (data as Uint8Array).length, 0));
    const { channelId } = unitOfWork.scope;
    const request = {
      channelId,
      text,
      hasProof: proofs.length > 0 || undefined,
      seatId: seat,
      taskEventIndex,
      requeueConfirmation,
    };
    const update = await updateChannel(unitOfWork, (channel) =>
      planClaim(requireRace(channel, matchId), actor, request),
    );
    return withAnnouncements(
      { ...renderUpdate(update, context, { proofs }), ...trackDelivery(update, context) },
      update,
      context,
    );
  },
});

/** Records where the claim was posted, or rolls it back if its proofs could not be. */
function trackDelivery(
  update: MatchUpdate,
  context: CommandContext,
): Pick<MessageTemplate, "afterDelivery" | "onDeliveryFailure"> {
  const claim = findEvent(update.events, "claimed")!;
  const claimIndex = (update.before as RaceMatch).state.eventCount;
  let isRolledBack = false;
  const afterDelivery = async ({ messageId, imageUrls = [] }: Delivery): Promise<void> => {
    if (isRolledBack) return;
    cacheProofUrls(update, claimIndex, imageUrls);
    const { seatId, channelId } = claim;
    await updateRaceInBackground(context, update, () => [
      createBotEvent(context.actor.now, { kind: "claimPosted", seatId, claimIndex, channelId, messageId }),
    ]);
    await editClaimMessage(update, context, claim.previousState.progress.claim, claim);
  };
  const onDeliveryFailure = async (isRejected: boolean): Promise<MessageTemplate> => {
    const { events } = await updateRaceInBackground(context, update, (match) =>
      planClaimRollback(match, claim, claimIndex),
    );
    isRolledBack = events.length > 0;
    if (!isRolledBack)
      return createEphemeralReply(
        t`I could not post that image, but your seat has moved on since. See \`/snl board\`.`,
      );
    return createEphemeralReply(
      isRejected
        ? t`Discord would not take that image, so the claim was not made. Try again, or with another image.`
        : t`My upload to Discord was cut off, so the claim was not made. Your image is fine: try again in a moment.`,
    );
  };
  return { afterDelivery, onDeliveryFailure: claim.hasProof ? onDeliveryFailure : undefined };
}

function createClaimModal(match: RaceMatch, seat: Seat, requeueConfirmation?: number): Modal {
  const { pendingTaskEventIndex: taskEventIndex, claim } = getSeatProgress(match, seat);
  const { feed } = match.state;
  const formatter = new MessageFormatter("emoji");
  return {
    mode: "modal",
    customId: {
      commandName: "race done",
      customIdArguments: { matchId: match.id, taskEventIndex, requeueConfirmation },
    },
    title: t`Claim the task on ${seat.position}`,
    text: joinLines([
      formatNote(getPendingTask(match, seat) ?? "", formatter.formatEmoji(TASK_EMOJI)),
      ...(claim ? [t`This adds to your waiting claim.`] : formatRejection(match, seat, formatter)),
      ...(feed ? [t`Your claim and its images will also be shown in ${formatChannelMention(feed.channelId)}.`] : []),
    ]),
    fields: [
      { kind: "text", option: "text", label: t`What you did`, maxLength: MAX_NOTE_LENGTH },
      { kind: "file", option: "proof", label: t`Proof`, hint: t`Up to four images`, maxCount: 4 },
    ],
  };
}
