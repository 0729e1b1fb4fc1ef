import { LRUCache } from "lru-cache";
import { MINUTE_MS } from "../../common/time.js";
import type { WriteOperation } from "./record.js";

/** `maxBytes` holds about 500 four-player matches. */
const WRITE_CACHE_LIMITS = { maxBytes: 4 * 2 ** 20, ttlMs: 10 * MINUTE_MS };

/** By default, `LRUCache` sets a timer each millisecond, which costs more than the clock reads that it saves. */
const NO_TIMER_OPTIONS = { ttlResolution: 0 };

/** Caches reads and writes. A write is valid for one epoch: a guild's shard can move to another process and back. */
export class RecordCache {
  readonly #reads = new LRUCache<string, Promise<object>>({ max: 10_000, ttl: MINUTE_MS, ...NO_TIMER_OPTIONS });
  readonly #writes: LRUCache<string, { value: unknown; epoch?: number }>;

  constructor(maxWriteBytes = WRITE_CACHE_LIMITS.maxBytes) {
    this.#writes = new LRUCache({ maxSize: maxWriteBytes, ttl: WRITE_CACHE_LIMITS.ttlMs, ...NO_TIMER_OPTIONS });
  }

  /** Returns the result of `fetch`, cached for up to a minute. It may be stale, so never base a write on it. */
  read<T extends object>(key: string, fetch: () => Promise<T>): Promise<T> {
    const cached = this.#reads.get(key);
    if (cached) return cached as Promise<T>;
    const pendingRead = fetch();
    this.#reads.set(key, pendingRead);
    pendingRead.catch(() => this.#reads.delete(key));
    return pendingRead;
  }

  /** Caches a write that the database has accepted from this process, its only writer during `epoch`. */
  set({ key, value, byteCount }: WriteOperation, epoch: number | undefined): void {
    if (byteCount) this.#writes.set(key, { value, epoch }, { size: byteCount });
  }

  getLastWritten(key: string, epoch: number | undefined): unknown {
    const entry = this.#writes.get(key);
    return entry?.epoch === epoch ? entry?.value : undefined;
  }

  invalidate(key: string): void {
    this.#reads.delete(key);
    this.#writes.delete(key);
  }
}
