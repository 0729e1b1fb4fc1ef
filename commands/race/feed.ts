import { LRUCache } from "lru-cache";
import { HOUR_MS } from "../../src/common/time.js";
import type { CommandContext } from "../../src/interactions/command.js";
import { createBotEvent, type RaceEntry, type RaceEvent } from "../../src/match/race/events.js";
import { getOutdatedPosts } from "../../src/match/race/feed.js";
import { requireRace } from "../../src/match/race/guards.js";
import { type FeedPost, isRace, type RaceMatch } from "../../src/match/race/state.js";
import type { ChannelRecord } from "../../src/storage/record-types.js";
import { type MatchUpdate, readChannelById, updateChannel } from "../../src/storage/repositories/channel.js";
import { readEntry } from "../../src/storage/repositories/event-log.js";
import { UnitOfWork } from "../../src/storage/unit-of-work.js";
import { type ClaimEntry, renderClaimCard, renderFinish } from "../../src/views/race/claim-card.js";

/** The URLs of claims' proofs, by channel id, match id and event index, until the feed has them. They expire, so none is stored. */
const proofUrls = new LRUCache<string, string[]>({ max: 1000, ttl: HOUR_MS });

export function cacheProofUrls({ channelId, match }: MatchUpdate, claimIndex: number, urls: string[]): void {
  proofUrls.set(`${channelId}:${match.id}:${claimIndex}`, urls);
}

/** Runs `plan` on the race of `update`, after the reply has been sent. */
export async function updateRaceInBackground(
  { unitOfWork }: CommandContext,
  { channelId, match }: MatchUpdate,
  plan: (match: RaceMatch) => RaceEvent[],
): Promise<MatchUpdate> {
  const background = new UnitOfWork(
    unitOfWork.store,
    { id: "", channelId, guildId: unitOfWork.scope.guildId },
    unitOfWork.now,
    unitOfWork.die,
  );
  return updateChannel(background, (channel) => plan(requireRace(channel, match.id)));
}

/** Sends the outdated posts in order, until one fails. The race's next change, or `/snl race queue`, tries again. */
export async function updateFeed(update: MatchUpdate, context: CommandContext): Promise<void> {
  const { actor, unitOfWork } = context;
  const { store } = unitOfWork;
  const { channelId } = update;
  await store.withLock("feed", channelId, async () => {
    for (;;) {
      const channel = await readChannelById(store, channelId);
      const { match } = channel;
      if (!isRace(match) || match.id !== update.match.id) return;
      // A failure while this request waited for the lock would only be repeated.
      if ((match.state.feed?.failureCount ?? 0) > ((update.match as RaceMatch).state.feed?.failureCount ?? 0)) return;
      const [post] = getOutdatedPosts(match, actor.now);
      if (!post) return;
      const isRetired = post.channelId !== match.state.feed?.channelId;
      const messageId = await sendPost(match, channel, post, context).catch(() =>
        isRetired ? post.messageId : undefined,
      );
      const sent = messageId
        ? { channelId: post.channelId, eventIndex: post.eventIndex, closedBy: post.closedBy, messageId }
        : undefined;
      await updateRaceInBackground(context, update, () => [
        createBotEvent(actor.now, { kind: "feedUpdated", post: sent }),
      ]);
      if (!sent) return;
    }
  });
}

/** Resolves to the id of the post's message. */
async function sendPost(
  match: RaceMatch,
  channel: ChannelRecord & { id: string },
  post: FeedPost,
  { unitOfWork, messenger, settings }: CommandContext,
): Promise<string> {
  const { store, scope } = unitOfWork;
  const readRaceEntry = async (eventIndex: number): Promise<RaceEntry> =>
    (await readEntry(store, channel, eventIndex)) as RaceEntry;
  const entry = await readRaceEntry(post.eventIndex);
  if (entry.kind === "seatFinished") return messenger.post(post.channelId, renderFinish(match, entry));

  const claim = entry as ClaimEntry;
  const closing = post.closedBy === undefined ? undefined : await readRaceEntry(post.closedBy);
  const origin =
    claim.channelId === post.channelId ? undefined : { channelId: claim.channelId, messageId: post.originMessageId };
  const card = renderClaimCard(match, claim, post.eventIndex, {
    guildId: scope.guildId,
    closing,
    origin,
    earlierCopy: match.state.feedPosts?.find(
      ({ eventIndex, channelId, messageId }) =>
        eventIndex === claim.previousState.progress.claim?.eventIndex && channelId === post.channelId && messageId,
    ),
    staffRoleId: settings.moderatorRoleId,
  });
  // A deleted copy is posted again only if its claim is waiting.
  if (post.messageId && ((await messenger.edit(post.channelId, post.messageId, card)) || closing))
    return post.messageId;
  return messenger.post(post.channelId, {
    ...card,
    imageUrls: proofUrls.get(`${channel.id}:${match.id}:${post.eventIndex}`),
  });
}
