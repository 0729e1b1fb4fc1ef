import { NETWORK_BUDGET_MS } from "../../interactions/dispatcher.js";

interface ActiveUpload {
  startedAt: number;
  /** The value of `#completedBytes` at `startedAt`. */
  initialCompletedBytes: number;
  /** The start of the oldest upload active at `startedAt`. All bytes that complete later were sent after it. */
  windowStart: number;
}

/**
 * Estimates how many bytes the host can upload within `NETWORK_BUDGET_MS.picture`. Concurrent uploads share the
 * bandwidth, so exceeding that capacity would make all of them miss the deadline.
 */
export class BandwidthEstimator {
  readonly #getTime: () => number;
  readonly #activeUploads = new Set<ActiveUpload>();
  #activeBytes = 0;
  #completedBytes = 0;
  #backgroundUploadCount = 0;
  /** `undefined` until an upload has been measured. Until then, only one upload runs at a time. */
  #capacityBytes?: number;

  constructor(getTime = (): number => performance.now()) {
    this.#getTime = getTime;
  }

  /** Always `true` on an idle connection; otherwise an increase in bandwidth would never be measured. */
  hasCapacityFor(byteCount: number): boolean {
    const [oldest] = this.#activeUploads;
    if (!oldest && (this.#backgroundUploadCount === 0 || this.#capacityBytes === undefined)) return true;
    if (oldest && this.#isOverBudget(oldest)) this.#capacityBytes = this.#estimateCapacityBytes(oldest);
    // Regardless of its size, each background upload sends at most `byteCount` bytes while this upload runs.
    return this.#activeBytes + byteCount * (1 + this.#backgroundUploadCount) <= (this.#capacityBytes ?? 0);
  }

  /** Tracks an upload whose deadline is minutes away, such as a proof. It may stall, so it is not measured. */
  trackBackgroundUpload<T>(response: Promise<T>): Promise<T> {
    this.#backgroundUploadCount++;
    return response.finally(() => this.#backgroundUploadCount--);
  }

  async trackUpload(byteCount: number, response: Promise<unknown>): Promise<void> {
    const [[oldest], startedAt] = [this.#activeUploads, this.#getTime()];
    const windowStart = oldest?.startedAt ?? startedAt;
    const upload = { startedAt, initialCompletedBytes: this.#completedBytes, windowStart };
    this.#activeUploads.add(upload);
    this.#activeBytes += byteCount;
    try {
      await response;
      this.#completedBytes += byteCount;
    } finally {
      this.#activeUploads.delete(upload);
      this.#activeBytes -= byteCount;
      // A fast upload may be dominated by Discord's latency, so only one over budget can lower the estimate.
      const minCapacityBytes = this.#isOverBudget(upload) ? 0 : (this.#capacityBytes ?? 0);
      this.#capacityBytes = Math.max(minCapacityBytes, this.#estimateCapacityBytes(upload));
    }
  }

  #isOverBudget({ startedAt }: ActiveUpload): boolean {
    return this.#getTime() - startedAt > NETWORK_BUDGET_MS.picture;
  }

  /** Returns a lower bound on the bytes that can be uploaded in `NETWORK_BUDGET_MS.picture`. */
  #estimateCapacityBytes({ windowStart, initialCompletedBytes }: ActiveUpload): number {
    const elapsedMs = Math.max(1, this.#getTime() - windowStart);
    return ((this.#completedBytes - initialCompletedBytes) * NETWORK_BUDGET_MS.picture) / elapsedMs;
  }
}
