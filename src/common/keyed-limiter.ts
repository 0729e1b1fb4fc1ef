type Release = () => void;

interface Queue {
  key: string;
  activeCount: number;
  waiters: ((release: Release) => void)[];
}

/**
 * Limits concurrency for each key and in total. A key's tasks start in order, and keys take turns at the total, so
 * a backlog under one key delays another key by at most one task. With the default limits it is a keyed mutex.
 */
export class KeyedLimiter {
  readonly #maxPerKey: number;
  readonly #maxTotal: number;
  readonly #queues = new Map<string, Queue>();
  /** The queues that wait only for `maxTotal`, in the order in which they are served. */
  readonly #readyQueues = new Set<Queue>();
  #activeCount = 0;

  constructor({ maxPerKey = 1, maxTotal = Number.POSITIVE_INFINITY } = {}) {
    this.#maxPerKey = maxPerKey;
    this.#maxTotal = maxTotal;
  }

  get isIdle(): boolean {
    return this.#activeCount === 0;
  }

  /** Resolves to a function that must be called exactly once, to free the slot. */
  acquire(key: string): Promise<Release> {
    const queue = this.#queues.getOrInsertComputed(key, () => ({ key, activeCount: 0, waiters: [] }));
    return new Promise((resolve) => {
      queue.waiters.push(resolve);
      this.#schedule(queue);
    });
  }

  async run<T>(key: string, task: () => T | Promise<T>): Promise<T> {
    const release = await this.acquire(key);
    try {
      return await task();
    } finally {
      release();
    }
  }

  /** The number of waiting tasks that would start before one that is added under `key` now. */
  countAhead(key: string): number {
    const roundCount = (this.#queues.get(key)?.waiters.length ?? 0) + 1;
    return this.#queues.values().reduce((sum, { waiters }) => sum + Math.min(waiters.length, roundCount), 0);
  }

  #schedule(changedQueue: Queue): void {
    this.#updateQueue(changedQueue);
    for (const queue of this.#readyQueues) {
      if (this.#activeCount >= this.#maxTotal) return;
      this.#readyQueues.delete(queue);
      this.#adjustActiveCount(queue, 1);
      queue.waiters.shift()!(() => {
        this.#adjustActiveCount(queue, -1);
        this.#schedule(queue);
      });
      this.#updateQueue(queue);
    }
  }

  #adjustActiveCount(queue: Queue, delta: number): void {
    queue.activeCount += delta;
    this.#activeCount += delta;
  }

  #updateQueue(queue: Queue): void {
    if (queue.waiters.length > 0 && queue.activeCount < this.#maxPerKey) this.#readyQueues.add(queue);
    else if (queue.activeCount === 0) this.#queues.delete(queue.key);
  }
}
