// In milliseconds.
export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** Resolves to `undefined` if `promise` has not settled within `timeoutMs`, after calling `onTimeout`. */
export function withTimeout<T>(timeoutMs: number, promise: Promise<T>, onTimeout?: () => void): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      onTimeout?.();
      resolve(undefined);
    }, timeoutMs);
    void promise.then(resolve, reject).then(() => clearTimeout(timer));
  });
}
