import { withTimeout } from "../../src/common/time.js";
import { Refusal } from "../../src/engine/refusal.js";
import type { CommandContext } from "../../src/interactions/command.js";
import { MissingPermissionsError } from "../../src/interactions/messenger.js";
import type { ChannelOption } from "../../src/interactions/options.js";
import type { MatchEvent } from "../../src/match/mode.js";
import { createRaceEvent } from "../../src/match/race/events.js";
import { CHANNEL, type ChannelRecord } from "../../src/storage/record-types.js";
import { type MatchUpdate, updateChannel } from "../../src/storage/repositories/channel.js";
import { checkFeedAvailable, registerFeed } from "../../src/storage/repositories/feeds.js";
import { resolveMatchChannelId, resolveNewMatchChannelId } from "../../src/storage/repositories/threads.js";
import { formatChannelMention, formatConjunction, t } from "../../src/text/localizable-text.js";

/** Leaves time to store the change and reply. */
const FIRST_POST_TIMEOUT_MS = 1200;

/**
 * Runs `plan` and makes `feed`, if given, the race's feed. The plan is tried first, so that the feed gets its first
 * message only if nothing but that message can still fail.
 */
export async function updateRaceWithFeed(
  context: CommandContext,
  feed: ChannelOption | undefined,
  plan: (channel: ChannelRecord) => MatchEvent[],
  options?: Parameters<typeof updateChannel>[2],
): Promise<MatchUpdate> {
  const { actor, unitOfWork, messenger } = context;
  if (!feed) return updateChannel(unitOfWork, plan, options);
  const mention = formatChannelMention(feed.id);
  if (!feed.canUserPost)
    throw new Refusal(t`You cannot see and post in ${mention}. Pick a channel of this server in which you can.`);
  return unitOfWork.store.withLock("feedSetup", unitOfWork.scope.guildId, async () => {
    const channelId = await (options?.opensMatch ? resolveNewMatchChannelId : resolveMatchChannelId)(unitOfWork);
    plan((await unitOfWork.store.load(CHANNEL, channelId, options?.resetIfCorrupt)).value);
    await checkFeedAvailable(unitOfWork, feed, channelId);
    const text = t`This channel is now the feed of the race in ${formatChannelMention(channelId)}. Its claims and finishes will appear here.`;
    const firstPost =
      feed.missingBotPermissions.length > 0
        ? Promise.reject(new MissingPermissionsError(feed.missingBotPermissions))
        : messenger.post(feed.id, { text, mode: "public" });
    const messageId = await withTimeout(FIRST_POST_TIMEOUT_MS, firstPost).catch((error: unknown) => {
      if (!(error instanceof MissingPermissionsError)) return undefined;
      throw new Refusal(
        t`I cannot post in ${mention}. Give me ${formatConjunction(error.permissions)} there, and try again.`,
      );
    });
    if (!messageId)
      throw new Refusal(
        t`Discord did not confirm my message in ${mention}, so nothing has changed. Try again in a moment.`,
      );
    await registerFeed(unitOfWork, feed.id, channelId);
    return updateChannel(
      unitOfWork,
      (channel) => [...plan(channel), createRaceEvent(actor, { kind: "feedChanged", channelId: feed.id })],
      options,
    );
  });
}
