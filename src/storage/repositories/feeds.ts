import { Refusal } from "../../engine/refusal.js";
import { isOver } from "../../match/core/state.js";
import { isRace, type RaceMatch } from "../../match/race/state.js";
import { formatChannelMention, t } from "../../text/localizable-text.js";
import { ignoreUnreadableRecord } from "../database/store.js";
import { CHANNEL, FEEDS } from "../record-types.js";
import type { UnitOfWork } from "../unit-of-work.js";

/** Resolves to the race whose feed is `feedChannelId`, with the id of its channel. */
export async function findFeedRace(
  { store, scope }: UnitOfWork,
  feedChannelId: string,
): Promise<{ channelId: string; match: RaceMatch } | undefined> {
  const channelId = (await store.read(FEEDS, scope.guildId).catch(ignoreUnreadableRecord))?.raceChannelIds[
    feedChannelId
  ];
  const { match } = (channelId && (await store.read(CHANNEL, channelId).catch(ignoreUnreadableRecord))) || {};
  return isRace(match) && match.state.feed?.channelId === feedChannelId ? { channelId: channelId!, match } : undefined;
}

/** In a feed that has no match of its own in progress, makes `unitOfWork` act on the feed's race. */
export async function redirectFromFeed(unitOfWork: UnitOfWork): Promise<void> {
  const { channelId, parentId } = unitOfWork.scope;
  const race = await findFeedRace(unitOfWork, channelId);
  if (!race || race.channelId === channelId || race.channelId === parentId) return;
  const { match: own } = await unitOfWork.store.read(CHANNEL, channelId);
  if (!own || (isOver(own) && own.lastActivityAt < race.match.lastActivityAt))
    unitOfWork.redirectedChannelId = race.channelId;
}

/** Throws if `feed` serves another race, or has or shares another match in progress. */
export async function checkFeedAvailable(
  unitOfWork: UnitOfWork,
  feed: { id: string; parentId?: string },
  raceChannelId: string,
): Promise<void> {
  const other = await findFeedRace(unitOfWork, feed.id);
  if (other && other.channelId !== raceChannelId && !isOver(other.match))
    throw new Refusal(t`${formatChannelMention(feed.id)} is the feed of another race. Pick another channel.`);
  for (const id of [feed.id, feed.parentId]) {
    const { match } = id && id !== raceChannelId ? await unitOfWork.store.read(CHANNEL, id) : {};
    if (match && !isOver(match) && (id === feed.id || isRace(match)))
      throw new Refusal(t`${formatChannelMention(feed.id)} has a game in progress. End that, or pick another channel.`);
  }
}

/** The entry counts only while the race names that feed, so it is stored first, and never has to be removed. */
export function registerFeed(unitOfWork: UnitOfWork, feedChannelId: string, raceChannelId: string): Promise<void> {
  return unitOfWork.withGuildLock(async () => {
    const record = await unitOfWork.store.load(FEEDS, unitOfWork.scope.guildId, true);
    await unitOfWork.store.write(
      record.replace({ raceChannelIds: { ...record.value.raceChannelIds, [feedChannelId]: raceChannelId } }),
    );
  });
}
