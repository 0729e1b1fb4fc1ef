import { setTimeout as sleep } from "node:timers/promises";
import { DAY_MS } from "../../common/time.js";
import { type Match, withMode } from "../../match/mode.js";
import { type Database, parseEnvelope, readRows, YIELD_DELAY_MS } from "../database/database.js";
import { getCorruptBackupKey, isNewerVersion, migrateRecord } from "../database/record.js";
import { ignoreUnreadableRecord, type Store } from "../database/store.js";
import { CHANNEL, LOG_PAGE } from "../record-types.js";
import { getEventLogs } from "./event-log.js";

const RETENTION_MS = 180 * DAY_MS;
/** Few enough that parsing them delays no request. */
const ROWS_PER_BATCH = 50;

function getExpiry(match: Match): number {
  const deadline = withMode(match, (mode, own) => mode.getDeadline?.(own));
  return Math.max(match.lastActivityAt, deadline ?? 0) + RETENTION_MS;
}

/**
 * Deletes the channels and corrupt-record backups that had expired by `now`, and then the log pages that no channel
 * references. `now` must come from Discord: no record has a TTL, since those follow the host's clock.
 */
export async function deleteExpiredRecords(
  database: Database,
  store: Store,
  now: number,
  onDeleted: (key: string) => void,
): Promise<void> {
  for (const prefix of [`${CHANNEL.prefix}:`, getCorruptBackupKey("")]) {
    for await (const rows of readRows(database, prefix, ROWS_PER_BATCH)) {
      for (const { key, value: text } of rows) {
        const { value, expires } = parseEnvelope(text);
        const isChannel = prefix !== getCorruptBackupKey("");
        const channel = isChannel ? migrateRecord(CHANNEL, value) : undefined;
        if (isChannel && (isNewerVersion(CHANNEL, value) || (channel && !channel.match))) continue;
        const expiry = channel?.match ? getExpiry(channel.match) : expires;
        // Each statement matches the text that was read, so that it cannot undo a concurrent write.
        if (expiry === undefined) {
          // An unreadable value has no time of its own, so its retention starts now.
          const stamped = JSON.stringify({ value, expires: now + RETENTION_MS });
          await database.query("UPDATE keyv SET value = $1 WHERE key = $2 AND value = $3", stamped, key, text);
        } else if (expiry <= now) {
          const deleted = await database.query(
            "DELETE FROM keyv WHERE key = $1 AND value = $2 RETURNING key",
            key,
            text,
          );
          if (deleted.length > 0) onDeleted(key);
          await sleep(1);
        }
      }
      await sleep(YIELD_DELAY_MS);
    }
  }
  await deleteOrphanedLogPages(database, store);
}

/** A page is written with its channel, so one that the channel no longer references is never read again. */
async function deleteOrphanedLogPages(database: Database, store: Store): Promise<void> {
  for await (const rows of readRows(database, `${LOG_PAGE.prefix}:`, 4 * ROWS_PER_BATCH)) {
    const keysByChannel = Map.groupBy(
      rows.map(({ key }) => key),
      (key) => key.split(":")[1]!,
    );
    for (const [channelId, keys] of keysByChannel) {
      // An unreadable channel may still reference any page.
      const channel = await store.read(CHANNEL, channelId).catch(ignoreUnreadableRecord);
      const matchIds = channel && getEventLogs(channel).map(({ matchId }) => matchId);
      if (matchIds) await store.delete(keys.filter((key) => !matchIds.includes(Number(key.split(":")[2]))));
    }
    await sleep(YIELD_DELAY_MS);
  }
}
