import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { hashToInteger } from "../../common/hash.js";
import { rollFairDie } from "../../common/random.js";
import type { Score } from "../../match/core/game-mode.js";
import { getNextRevision } from "../../match/core/state.js";
import { type EventLogEntry, planConsequences, reduceChannel } from "../../match/mode.js";
import { planUserErasure, redactEntry, redactMatch } from "../../match/redaction.js";
import {
  getCorruptBackupKey,
  getRecordKey,
  isNewerVersion,
  migrateRecord,
  type RecordType,
} from "../database/record.js";
import { ignoreUnreadableRecord, type Store } from "../database/store.js";
import {
  CHANNEL,
  CHANNEL_INDEX,
  type ChannelRecord,
  type EventLog,
  FEEDS,
  LEADERBOARD,
  LEADERBOARD_PARTITION,
  LEADERBOARD_RANKS,
  LOG_PAGE,
  SAVED_BOARD,
  SAVED_BOARD_DEFAULTS,
  SAVED_BOARD_INDEX,
  SETTINGS,
} from "../record-types.js";
import { filterExistingChannels } from "./channel-index.js";
import { getEventLogs, getPageIds } from "./event-log.js";
import { getPartitionId, getPartitionIds, updateScores } from "./leaderboard.js";
import { getSavedBoardId } from "./saved-boards.js";

const RECORDS_PER_BATCH = 50;

function isSameJson(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export interface ErasureResult {
  /** The records that were changed or deleted. */
  recordCount: number;
  /** False if a record was from a newer version, or was lost from its index. */
  isComplete: boolean;
}

async function forEachInBatches(ids: readonly string[], operation: (id: string) => Promise<void>): Promise<void> {
  for (let start = 0; start < ids.length; start += RECORDS_PER_BATCH) {
    await Promise.all(ids.slice(start, start + RECORDS_PER_BATCH).map(operation));
    await yieldToEventLoop();
  }
}

/** Deletes a guild's data about one user or, without `userId`, all its data. */
export class Erasure {
  readonly #store: Store;
  readonly #guildId: string;
  readonly #userId?: string;
  #isComplete = true;
  #recordCount = 0;

  constructor(store: Store, guildId: string, userId?: string) {
    this.#store = store;
    this.#guildId = guildId;
    this.#userId = userId;
  }

  /** Identifies the channels and boards that the guild would lose, so that a confirmation cannot delete newer ones. */
  async computeScopeHash(): Promise<number> {
    if (this.#userId) return 0;
    const keys = [CHANNEL_INDEX, SAVED_BOARD_DEFAULTS, SAVED_BOARD_INDEX].map((recordType) =>
      getRecordKey(recordType, this.#guildId),
    );
    return hashToInteger(await this.#store.keyv.getMany(keys));
  }

  /** `now` is Discord's time, if it is known. A guild's erasures are serialized, as they edit pages without a lock. */
  run(now = 0): Promise<ErasureResult> {
    return this.#store.withLock("erasure", this.#guildId, () => this.#erase(now));
  }

  async #erase(now: number): Promise<ErasureResult> {
    const [store, guildId, userId] = [this.#store, this.#guildId, this.#userId];
    const { channels } = await this.#readIndex(CHANNEL_INDEX);
    await forEachInBatches(channels, (id) => this.#clearChannel(id, now));
    // Scores go last, so that a match that ends meanwhile cannot restore the user.
    await store.withLock("guild", guildId, async () => {
      await this.#clearScores();
      if (userId) return;
      const boardIds = (await this.#readIndex(SAVED_BOARD_INDEX)).boards.map(({ name }) =>
        getSavedBoardId(guildId, name),
      );
      await forEachInBatches(boardIds, (id) => this.#clear(SAVED_BOARD, id));
      await Promise.all([
        this.#clear(SAVED_BOARD_INDEX, guildId),
        this.#clear(SAVED_BOARD_DEFAULTS, guildId),
        this.#clear(SETTINGS, guildId),
        this.#clear(FEEDS, guildId),
      ]);
      // A match that was opened meanwhile is kept, and so is the index.
      const { value } = await store.load(CHANNEL_INDEX, guildId, true);
      if ((await filterExistingChannels(store, value.channels)).length === 0) await this.#clear(CHANNEL_INDEX, guildId);
    });
    await store.purgeDeletedData();
    return { recordCount: this.#recordCount, isComplete: this.#isComplete };
  }

  /** Pages go first, so that the channel still references them if this is interrupted. */
  async #clearChannel(channelId: string, now: number): Promise<void> {
    const clearedPageCounts = new Map<number, number>();
    const clearNewPages = async (): Promise<void> => {
      const record =
        migrateRecord(CHANNEL, await this.#store.keyv.get(getRecordKey(CHANNEL, channelId))) ?? CHANNEL.defaultValue;
      for (const log of getEventLogs(record)) {
        await forEachInBatches(getPageIds(channelId, log).slice(clearedPageCounts.get(log.matchId)), (id) =>
          this.#clear(LOG_PAGE, id, ({ entries }) => ({ entries: this.#redactEntries(entries) })),
        );
        clearedPageCounts.set(log.matchId, log.pageCount);
      }
    };
    // A full page is immutable, so the channel stays unlocked while a long log is cleared.
    await clearNewPages();
    await this.#store.withLock("channel", channelId, async () => {
      await clearNewPages();
      await this.#clear(CHANNEL, channelId, (record) => this.#removeUser(record, now));
    });
  }

  #redactEntries(entries: readonly EventLogEntry[]): EventLogEntry[] {
    return entries.map((entry) => redactEntry(entry, this.#userId!));
  }

  #removeUser(record: ChannelRecord, now: number): ChannelRecord {
    const redactLog = (log?: EventLog): EventLog | undefined => log && { ...log, tail: this.#redactEntries(log.tail) };
    const redactChannel = (channel: ChannelRecord): ChannelRecord => ({
      ...channel,
      match: channel.match && redactMatch(channel.match, this.#userId!),
      log: redactLog(channel.log),
      retainedLog: redactLog(channel.retainedLog),
    });
    const { match, log } = record;
    if (!match || isSameJson(record, redactChannel(record))) return record;
    const user = { id: this.#userId!, name: "", isModerator: false, now: Math.max(now, match.lastActivityAt) };
    const erasure = planUserErasure(match, user);
    const events = [
      ...erasure,
      ...planConsequences(match, erasure.reduce(reduceChannel, record).match!, erasure[0]!, rollFairDie),
    ];
    const after = { ...events.reduce(reduceChannel, record).match!, revision: getNextRevision(match, now) };
    // The tail may exceed a page. The channel's next update splits it.
    return redactChannel({ ...record, match: after, log: log && { ...log, tail: [...log.tail, ...events] } });
  }

  async #clearScores(): Promise<void> {
    const [store, guildId, userId] = [this.#store, this.#guildId, this.#userId];
    const omitUser = (scores: readonly Score[]): Score[] => scores.filter(([id]) => id !== userId);
    // This keeps the ranks correct. If a record is unreadable, the calls below still remove the user from the others.
    const writes = userId ? await updateScores(store, guildId, [], userId).catch(ignoreUnreadableRecord) : undefined;
    if (writes?.length) {
      await store.write(writes);
      this.#recordCount++;
    }
    if (!userId) await forEachInBatches(getPartitionIds(guildId), (id) => this.#clear(LEADERBOARD_RANKS, id));
    await this.#clear(LEADERBOARD, guildId, (head) => ({ ...head, leaders: omitUser(head.leaders) }));
    await forEachInBatches(userId ? [getPartitionId(guildId, userId)] : getPartitionIds(guildId), (id) =>
      this.#clear(LEADERBOARD_PARTITION, id, ({ scores }) => ({ scores: omitUser(scores) })),
    );
  }

  /** Whether the user's id starts any string in `stored`. Only for an unreadable record does that decide anything. */
  #mayContainUser(stored: unknown): boolean {
    return (
      stored !== undefined &&
      (!this.#userId || new RegExp(`"${RegExp.escape(this.#userId)}\\b`).test(JSON.stringify(stored)))
    );
  }

  /** `removeUser` edits a readable record. A corrupt one cannot be edited, so it is deleted. */
  async #clear<T extends object>(recordType: RecordType<T>, id: string, removeUser?: (value: T) => T): Promise<void> {
    const { keyv } = this.#store;
    const key = getRecordKey(recordType, id);
    const [stored, backup] = await keyv.getMany<unknown>([key, getCorruptBackupKey(key)]);
    if (this.#mayContainUser(backup)) await keyv.delete(getCorruptBackupKey(key));
    if (!this.#mayContainUser(stored)) return;
    if (isNewerVersion(recordType, stored)) {
      this.#isComplete = false;
      return;
    }
    const value = this.#userId ? migrateRecord(recordType, stored) : undefined;
    const edited = value && removeUser?.(value);
    if (edited && isSameJson(value, edited)) return;
    this.#recordCount++;
    if (!edited) return this.#store.delete([key]);
    await this.#store.write((await this.#store.load(recordType, id, true)).replace(edited));
  }

  /** Reads an index. If it is or was corrupt, the erasure is incomplete. */
  async #readIndex<T extends object>(recordType: RecordType<T>): Promise<T> {
    const key = getRecordKey(recordType, this.#guildId);
    const { value, isNew } = await this.#store.load(recordType, this.#guildId, true);
    const [exists, wasReplaced] = await this.#store.keyv.hasMany([key, getCorruptBackupKey(key)]);
    if ((isNew && exists) || wasReplaced) this.#isComplete = false;
    return value;
  }
}
