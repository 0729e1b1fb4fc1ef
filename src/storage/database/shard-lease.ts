import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Pool, PoolClient } from "pg";
import { Refusal } from "../../engine/refusal.js";
import { getShardIds, type Lease, type ShardRange } from "./database.js";

/** A shard's advisory lock has two keys: `LOCK_CLASS` plus the shard count, and the shard id. */
const LOCK_CLASS = 0x53_4e_00_00;
/** With `#sessionLockId` as the second key, the lock by which a process identifies its own server session. */
const SESSION_LOCK_CLASS = LOCK_CLASS - 1;
const ADVISORY_LOCKS_SQL = `pg_locks WHERE locktype = 'advisory' AND objsubid = 2
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;
const OWN_SESSION_SQL = `${ADVISORY_LOCKS_SQL} AND classid::bigint = ${SESSION_LOCK_CLASS} AND objid::bigint = $1`;

const POLL_INTERVAL_MS = 1000;
/** The server takes a short time to detect that a killed process has disconnected. */
const RETRY_DELAY_MS = 500;

/**
 * Holds PostgreSQL advisory locks on a shard range. Every write uses the connection that holds the locks, so the server
 * cannot accept a write from a process that has lost them.
 */
export class ShardLease implements Lease {
  epoch = 0;
  readonly #lostResolvers = Promise.withResolvers<never>();
  readonly lost = this.#lostResolvers.promise;
  readonly #pool: Pool;
  readonly #shards: ShardRange;
  readonly #sessionLockId = randomInt(2 ** 31);
  #client?: PoolClient;
  #pendingAcquisition?: Promise<void>;
  #lastWrite: Promise<unknown> = Promise.resolve();
  #isReleased = false;

  constructor(pool: Pool, shards: ShardRange) {
    this.#pool = pool;
    this.#shards = shards;
    this.lost.catch(() => {});
    void this.#monitorSession();
  }

  async confirm(): Promise<void> {
    if (this.#client) return;
    this.#pendingAcquisition ??= this.#acquireOrThrow().finally(() => {
      this.#pendingAcquisition = undefined;
    });
    await this.#pendingAcquisition;
  }

  /** Writes run serially, each on the connection that held the locks when `write` was called. */
  async write(sql: string, parameters?: unknown[]): Promise<unknown[]> {
    const client = this.#client;
    if (!client) throw new Error(`Writer lease expired: no connection holds its locks in epoch ${this.epoch}`);
    const result = this.#lastWrite.then(() => client.query(sql, parameters));
    this.#lastWrite = result.catch(() => {});
    return (await result).rows;
  }

  async release(): Promise<void> {
    this.#isReleased = true;
    await this.#pendingAcquisition?.catch(() => {});
    this.#releaseClient(this.#client);
  }

  /** Polls on another connection, since one that the server has dropped may still appear open to the client. */
  async #monitorSession(): Promise<void> {
    for (;;) {
      await sleep(POLL_INTERVAL_MS, undefined, { ref: false });
      if (this.#isReleased) return;
      const client = this.#client;
      try {
        const session = client && (await this.#pool.query(`SELECT 1 FROM ${OWN_SESSION_SQL}`, [this.#sessionLockId]));
        if (session?.rows.length === 0) this.#releaseClient(client);
        if (!this.#isReleased) await this.confirm();
      } catch {
        // The next write encounters the same error and reports it.
      }
    }
  }

  #releaseClient(client: PoolClient | undefined): void {
    if (!client || client !== this.#client) return;
    this.#client = undefined;
    this.epoch++;
    client.release(true);
  }

  async #acquireOrThrow(): Promise<void> {
    if ((await this.#tryAcquire()) || (await sleep(RETRY_DELAY_MS).then(() => this.#tryAcquire()))) return;
    const { first, last, count } = this.#shards;
    const conflictError = new Refusal(
      `Another snl is already running on this database, with shards that overlap ${first}-${last}/${count}. ` +
        "Stop it, or give each bot its own range of the same total in SNL_SHARDS.",
    );
    this.#lostResolvers.reject(conflictError);
    throw conflictError;
  }

  async #tryAcquire(): Promise<boolean> {
    const client = await this.#pool.connect();
    client.on("error", () => this.#releaseClient(client));
    try {
      if (!(await this.#tryLockShards(client))) return false;
      this.#client = client;
      this.epoch++;
      return true;
    } finally {
      if (client !== this.#client) client.release(true);
    }
  }

  async #tryLockShards(client: PoolClient): Promise<boolean> {
    const lockClass = LOCK_CLASS + this.#shards.count;
    // Keepalives let the server release the locks of an unreachable host.
    await client.query("SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3");
    // This process's previous session may still exist. Its session lock is released once its last write has ended.
    await client.query(`SELECT pg_terminate_backend(pid) FROM ${OWN_SESSION_SQL} AND pid <> pg_backend_pid()`, [
      this.#sessionLockId,
    ]);
    await client.query("SELECT pg_advisory_lock($1, $2)", [SESSION_LOCK_CLASS, this.#sessionLockId]);
    const shardLocks = await client.query<{ ok: boolean }>(
      "SELECT bool_and(pg_try_advisory_lock($1, shard)) AS ok FROM unnest($2::int[]) AS shard",
      [lockClass, getShardIds(this.#shards)],
    );
    const otherShardCountLocks = await client.query(
      `SELECT 1 FROM ${ADVISORY_LOCKS_SQL} AND classid::bigint BETWEEN $1 AND $1 + 65535 AND classid::bigint <> $2`,
      [LOCK_CLASS, lockClass],
    );
    return shardLocks.rows[0]?.ok === true && otherShardCountLocks.rows.length === 0;
  }
}
