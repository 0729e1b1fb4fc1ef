import { setTimeout as sleep } from "node:timers/promises";

const MAX_RETRIES = 3;

/** A 429 or 5xx response. @discordjs/rest's own errors for these omit the error code in the body. */
export class RetryableResponseError extends Error {
  override name = "RetryableResponseError";
  readonly status: number;
  readonly code?: number;
  readonly retryAfterMs?: number;

  constructor(status: number, body: { code?: number; message?: string }, retryAfterSeconds: number) {
    super(`Discord returned HTTP ${status}: ${body.message ?? "no message"}`);
    this.status = status;
    this.code = body.code;
    this.retryAfterMs = retryAfterSeconds > 0 ? 1000 * retryAfterSeconds : undefined;
  }
}

/** Whether `error` has a 4xx status other than 429, in which case a retry would also fail. */
export function isRejectedByDiscord(error: unknown): boolean {
  const { status = 0 } = error as { status?: number };
  return status >= 400 && status < 500 && status !== 429;
}

/**
 * Calls `send` again after a 429, a 5xx or a network error. The delay starts at `initialDelayMs` and doubles. Throws
 * the last error after `MAX_RETRIES`, or once the next attempt would start after `deadline`, a `performance.now()` value.
 */
export async function retryUntil<T>(
  deadline: number,
  initialDelayMs: number,
  send: (attempt: number) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await send(attempt);
    } catch (error) {
      // A request that timed out would most likely do so again.
      const isRetryable = !isRejectedByDiscord(error) && (error as Error).name !== "AbortError";
      const { retryAfterMs = initialDelayMs * 2 ** attempt } = error as RetryableResponseError;
      if (!isRetryable || attempt === MAX_RETRIES || performance.now() + retryAfterMs >= deadline) throw error;
      await sleep(retryAfterMs, undefined, { signal });
    }
  }
}
