import { setTimeout as sleep, setImmediate as waitForImmediate } from "node:timers/promises";
import { KeyedLimiter } from "../../common/keyed-limiter.js";
import { Refusal } from "../../engine/refusal.js";
import { type LocalizableText, t } from "../../text/localizable-text.js";
import { createLeaseExpiredError, type Database, YIELD_DELAY_MS } from "./database.js";
import {
  createWrite,
  getCorruptBackupKey,
  getRecordKey,
  isNewerVersion,
  migrateRecord,
  type RecordType,
  type WriteOperation,
} from "./record.js";
import { RecordCache } from "./record-cache.js";

/** SQLite's adapter writes up to 249 entries in one statement; past that, `setMany` is not atomic. */
export const BATCH_SIZE = 249;

const BATCH_DELAY_MS = 1;
const SLOW_READ_MS = 25;

/** Thrown for a record that is corrupt or has a newer version. */
export class UnreadableRecordError extends Refusal {
  readonly key: string;

  constructor(reason: LocalizableText, key: string) {
    super(reason);
    this.key = key;
  }
}

/** A rejection handler that resolves to `undefined` for an `UnreadableRecordError`, and rethrows any other. */
export function ignoreUnreadableRecord(error: unknown): undefined {
  if (!(error instanceof UnreadableRecordError)) throw error;
}

export interface LoadedRecord<T> {
  value: T;
  isNew: boolean;
  /** Returns the writes that replace the record with `value`, and back up the old record if it is corrupt. */
  replace(value: T): WriteOperation[];
}

/** Stores schema-validated records in keyv, with a lock per key. */
export class Store {
  readonly #database: Pick<Database, "keyv" | "lease" | "purgeDeletedData">;
  readonly #locks = new KeyedLimiter();
  readonly #cache: RecordCache;
  #writeBatch?: { entries: WriteOperation[]; completion: Promise<void> };
  /** The number of `write` calls since the last flush. */
  #writeCount = 0;
  /** Whether the last flush combined several `write` calls. */
  #isUnderLoad = false;
  #pendingDeletion?: { keys: string[]; completion: Promise<void> };

  constructor(database: Pick<Database, "keyv" | "lease" | "purgeDeletedData">, cache = new RecordCache()) {
    this.#database = database;
    this.#cache = cache;
  }

  get keyv(): Database["keyv"] {
    return this.#database.keyv;
  }

  /** Runs `operation` once earlier ones with this `scope` and `id` settle. Lock a channel before its guild. */
  withLock<T>(
    scope: "channel" | "guild" | "expensive" | "odds" | "erasure" | "cleanup" | "feed" | "feedSetup",
    id: string,
    operation: () => Promise<T>,
  ): Promise<T> {
    const { lease } = this.#database;
    const key = `${scope}:${id}`;
    const onExpired = (cause: unknown): Promise<never> =>
      Promise.reject(new Error(`Writer lease expired: cannot reacquire it to lock ${key}`, { cause }));
    return this.#locks.run(key, lease ? () => lease.confirm().then(() => operation(), onExpired) : operation);
  }

  /** Resolves once no operation holds or awaits a lock. */
  async waitUntilIdle(): Promise<void> {
    while (!this.#locks.isIdle) await sleep(10);
  }

  /** A corrupt record throws, or with `resetIfCorrupt` loads as `defaultValue`. A newer version always throws. */
  async load<T extends object>(
    recordType: RecordType<T>,
    id: string,
    resetIfCorrupt = false,
  ): Promise<LoadedRecord<T>> {
    const key = getRecordKey(recordType, id);
    const epoch = this.#database.lease?.epoch;
    const cached = this.#cache.getLastWritten(key, epoch) as T | undefined;
    const stored = cached ?? (await this.#fetchStoredValue(key));
    if (isNewerVersion(recordType, stored)) {
      throw new UnreadableRecordError(
        t`A newer version of snl saved this, so I have left it alone. Ask whoever runs the bot to upgrade.`,
        key,
      );
    }

    const validated = cached ?? migrateRecord(recordType, stored);
    const backupWrites: WriteOperation[] = [];
    if (!validated && stored !== undefined) {
      if (!resetIfCorrupt) throw new UnreadableRecordError(recordType.unreadableMessage, key);
      const previousBackups = await this.keyv.get<unknown[]>(getCorruptBackupKey(key));
      backupWrites.push({ key: getCorruptBackupKey(key), value: [previousBackups ?? [], [stored]].flat() });
    }
    return {
      value: validated ?? recordType.defaultValue,
      isNew: !validated,
      replace: (value) => [Object.assign(createWrite(recordType, id, value), { epoch }), ...backupWrites],
    };
  }

  read<T extends object>(recordType: RecordType<T>, id: string): Promise<T> {
    const loadValue = async (): Promise<T> => (await this.load(recordType, id)).value;
    return recordType.isCached ? this.#cache.read(getRecordKey(recordType, id), loadValue) : loadValue();
  }

  /** Stores `entries` atomically. Writes made in one event loop iteration share a flush to disk. */
  write(entries: WriteOperation[]): Promise<void> {
    const currentEpoch = this.#database.lease?.epoch;
    const staleEntry = entries.find(({ epoch }) => epoch !== undefined && epoch !== currentEpoch);
    if (staleEntry) return Promise.reject(createLeaseExpiredError(staleEntry.epoch, currentEpoch));
    if (!this.#writeBatch || this.#writeBatch.entries.length + entries.length > BATCH_SIZE)
      this.#writeBatch = this.#createWriteBatch();
    this.#writeCount++;
    this.#writeBatch.entries.push(...entries);
    return this.#writeBatch.completion;
  }

  /** Deletes `keys` in batches of `BATCH_SIZE`, yielding to other requests between batches. */
  async delete(keys: readonly string[]): Promise<void> {
    for (let start = 0; start < keys.length; start += BATCH_SIZE) {
      if (start > 0) await sleep(YIELD_DELAY_MS);
      await this.#deleteBatch(keys.slice(start, start + BATCH_SIZE));
    }
  }

  /** Deletions made in one event loop iteration share a flush. */
  #deleteBatch(keys: string[]): Promise<void> {
    if (!this.#pendingDeletion) {
      const batchKeys: string[] = [];
      const completion = waitForImmediate().then(async () => {
        this.#pendingDeletion = undefined;
        try {
          await this.keyv.store.deleteMany(batchKeys);
        } finally {
          for (const key of batchKeys) this.#cache.invalidate(key);
        }
      });
      this.#pendingDeletion = { keys: batchKeys, completion };
    }
    for (const key of keys) this.#pendingDeletion.keys.push(key);
    return this.#pendingDeletion.completion;
  }

  async purgeDeletedData(): Promise<void> {
    await this.#database.purgeDeletedData?.();
  }

  async #fetchStoredValue(key: string): Promise<unknown> {
    const start = performance.now();
    const stored = await this.keyv.get<unknown>(key);
    // A record that is slow to read is also slow to validate, so yield to other requests first.
    if (performance.now() - start > SLOW_READ_MS) await sleep(YIELD_DELAY_MS);
    return stored;
  }

  #createWriteBatch(): { entries: WriteOperation[]; completion: Promise<void> } {
    const entries: WriteOperation[] = [];
    // A flush costs as much as several requests, so under load wait `BATCH_DELAY_MS` for more writes.
    const completion = (this.#isUnderLoad ? sleep(BATCH_DELAY_MS) : waitForImmediate()).then(() => {
      if (this.#writeBatch?.entries === entries) this.#writeBatch = undefined;
      [this.#isUnderLoad, this.#writeCount] = [this.#writeCount > 1, 0];
      return this.#flushEntries(entries);
    });
    return { entries, completion };
  }

  async #flushEntries(entries: WriteOperation[]): Promise<void> {
    const epoch = this.#database.lease?.epoch;
    // Invalidate before and after: a write is visible before it is acknowledged, and a failed one may have committed.
    const invalidateEntries = (): void => entries.forEach(({ key }) => this.#cache.invalidate(key));
    invalidateEntries();
    if ((await this.keyv.setMany(entries).finally(invalidateEntries)).includes(false))
      throw new Error(`keyv.setMany failed for a batch of ${entries.length} entries`);
    for (const entry of entries) this.#cache.set(entry, epoch);
  }
}
