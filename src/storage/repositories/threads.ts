import { Refusal } from "../../engine/refusal.js";
import { isOver } from "../../match/core/state.js";
import { type Match, withMode } from "../../match/mode.js";
import { formatChannelMention, t } from "../../text/localizable-text.js";
import { ignoreUnreadableRecord } from "../database/store.js";
import { CHANNEL } from "../record-types.js";
import type { UnitOfWork } from "../unit-of-work.js";
import { findFeedRace } from "./feeds.js";

/** Resolves to the match of the thread's parent channel, if its mode spans threads. */
async function readParentMatch({ store, scope: { parentId } }: UnitOfWork): Promise<Match | undefined> {
  const { match } = (parentId && (await store.read(CHANNEL, parentId).catch(ignoreUnreadableRecord))) || {};
  return match && withMode(match, (mode) => mode.spansThreads) ? match : undefined;
}

/** Resolves to the id of the channel whose match is played here. A thread's own match comes before its parent's. */
export async function resolveMatchChannelId(unitOfWork: UnitOfWork): Promise<string> {
  const { channelId, parentId } = unitOfWork.scope;
  if (unitOfWork.redirectedChannelId) return unitOfWork.redirectedChannelId;
  const parentMatch = await readParentMatch(unitOfWork);
  if (!parentMatch) return channelId;
  const { match: own } = await unitOfWork.store.read(CHANNEL, channelId);
  return own && (!isOver(own) || isOver(parentMatch)) ? channelId : parentId!;
}

/** A match opens in the request's own channel, unless that is a thread or the feed of a match in progress. */
export async function resolveNewMatchChannelId(unitOfWork: UnitOfWork): Promise<string> {
  const { channelId } = unitOfWork.scope;
  const race = await findFeedRace(unitOfWork, channelId);
  if (race && race.channelId !== channelId && !isOver(race.match))
    throw new Refusal(
      t`This channel is the feed of the race in ${formatChannelMention(race.channelId)}. Open a game in another channel.`,
    );
  const parentMatch = await readParentMatch(unitOfWork);
  if (!parentMatch || isOver(parentMatch)) return channelId;
  throw new Refusal(t`This thread is part of the race in its channel. Open a game in another channel.`);
}
