import { setTimeout as sleep } from "node:timers/promises";
import Keyv, { type KeyvStorageAdapter } from "keyv";

/** Gateway shards `first` to `last` of `count`. */
export interface ShardRange {
  first: number;
  last: number;
  count: number;
}

export function getShardIds({ first, last }: ShardRange): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** A writer lock that can expire while the process runs. */
export interface Lease {
  /** Incremented when the lease is lost or reacquired. Data read in one epoch must not be written in another. */
  readonly epoch: number;
  /** Reacquires the lease if it has expired, or throws. */
  confirm(): Promise<void>;
  /** Rejects once another process has acquired the lease. */
  readonly lost: Promise<never>;
}

export function createLeaseExpiredError(expectedEpoch?: number, currentEpoch?: number): Error {
  return new Error(`Writer lease expired: expected epoch ${expectedEpoch}, current epoch ${currentEpoch}`);
}

/** A keyv instance, and the operations that each database backend implements differently. */
export interface Database {
  keyv: Keyv;
  /** The file path, or the URL without credentials. */
  location: string;
  /** Makes this process the only writer for the guilds of `shards` (by default, all), or throws a `Refusal`. */
  acquireWriterLock(shards?: ShardRange): Promise<void>;
  lease?: Lease;
  /** Runs `operation` atomically, on one snapshot. No other query may run concurrently. */
  runTransaction<T>(operation: () => Promise<T>): Promise<T>;
  /** Runs one statement, which both backends must support. Its placeholders are `$1`, `$2` and so on, in order. */
  query<Row>(sql: string, ...parameters: unknown[]): Promise<Row[]>;
  /** Removes all residue of previously deleted rows from the database files. */
  purgeDeletedData?(): Promise<void>;
  close(): Promise<void>;
}

export const PAGE_SIZE = 1000;
/** How long to yield to other requests: enough to store and respond to a roll. */
export const YIELD_DELAY_MS = 10;
/** Reading a longer value blocks the event loop, as does parsing it, so the parser yields between the two. */
const LARGE_VALUE_LENGTH = 2 ** 20;

export interface Envelope {
  value: unknown;
  /** In epoch milliseconds. keyv does not act on it. */
  expires?: number;
}

/**
 * Never attach an `error` listener to the returned keyv: with one, a failed read is reported as a miss. The default
 * parser would also report text without keyv's envelope as a miss; `parseEnvelope` returns that text as the value.
 */
export function createKeyv(store?: KeyvStorageAdapter): Keyv {
  const parse = <T>(text: string): T | Promise<T> =>
    text.length > LARGE_VALUE_LENGTH
      ? sleep(YIELD_DELAY_MS).then(() => parseEnvelope(text) as T)
      : (parseEnvelope(text) as T);
  return new Keyv({ store, checkExpired: false, serialization: { stringify: JSON.stringify, parse } });
}

export function parseEnvelope(text: string): Envelope {
  try {
    const envelope = JSON.parse(text) as Envelope;
    if (envelope.value !== undefined) return envelope;
  } catch {}
  return { value: text };
}

/**
 * Yields the raw rows whose keys start with `prefix`, `pageSize` at a time. The SQLite adapter's iterator would skip
 * those that have expired by the host's clock.
 */
export async function* readRows(
  database: Database,
  prefix: string,
  pageSize: number,
): AsyncGenerator<{ key: string; value: string }[]> {
  const sql = `SELECT key, value FROM keyv WHERE key > $1 AND key LIKE $2 AND COALESCE(namespace, '') = '' ORDER BY key LIMIT ${pageSize}`;
  // Without its colon, the prefix sorts before its keys in every collation.
  for (let lastKey = prefix.replace(/:$/, ""); ;) {
    const rows = await database.query<{ key: string; value: string }>(sql, lastKey, `${prefix}%`);
    if (rows.length === 0) return;
    yield rows;
    lastKey = rows.at(-1)!.key;
  }
}

export async function runInTransaction<T>(
  query: (sql: string) => Promise<unknown>,
  beginStatement: string,
  operation: () => Promise<T>,
): Promise<T> {
  await query(beginStatement);
  try {
    const result = await operation();
    await query("COMMIT");
    return result;
  } catch (error) {
    // If the connection is too broken to run ROLLBACK, the transaction has already been rolled back.
    await query("ROLLBACK").catch(() => {});
    throw error;
  }
}
