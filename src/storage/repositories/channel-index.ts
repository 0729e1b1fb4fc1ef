import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { KeyvEntry } from "keyv";
import { getRecordKey } from "../database/record.js";
import type { Store } from "../database/store.js";
import { CHANNEL, CHANNEL_INDEX } from "../record-types.js";
import type { UnitOfWork } from "../unit-of-work.js";

/** A guild's index is pruned of expired channels each time it grows by this many. */
const PRUNE_INTERVAL = 100;
const CHANNELS_PER_BATCH = 200;

/** Resolves to the `ids` whose channel records have not expired. */
export async function filterExistingChannels({ keyv }: Store, ids: readonly string[]): Promise<string[]> {
  const existence: boolean[] = [];
  for (let start = 0; start < ids.length; start += CHANNELS_PER_BATCH) {
    existence.push(
      ...(await keyv.hasMany(ids.slice(start, start + CHANNELS_PER_BATCH).map((id) => getRecordKey(CHANNEL, id)))),
    );
    await yieldToEventLoop();
  }
  return ids.filter((_, index) => existence[index]);
}

/** Resolves to the writes that add the request's channel to its guild's index. Requires the guild's lock. */
export async function addChannelToIndex({ store, scope: { guildId, channelId } }: UnitOfWork): Promise<KeyvEntry[]> {
  const record = await store.load(CHANNEL_INDEX, guildId, true);
  let channels = record.value.channels.filter((id) => id !== channelId);
  if (channels.length % PRUNE_INTERVAL === PRUNE_INTERVAL - 1) channels = await filterExistingChannels(store, channels);
  return record.replace({ channels: [...channels, channelId] });
}
