/**
 * A first-in, first-out cache of byte strings in one buffer. Separate allocations would fragment the native heap, and
 * take twice the memory.
 */
export class RingCache {
  readonly #buffer: Uint8Array;
  readonly #views = new Map<string, Uint8Array>();
  #offset = 0;

  constructor(maxBytes: number) {
    this.#buffer = new Uint8Array(maxBytes);
  }

  /** The result is valid until the next `set`. */
  get(key: string): Uint8Array | undefined {
    return this.#views.get(key);
  }

  /** `value` must not be longer than `maxBytes`. */
  set(key: string, value: Uint8Array): void {
    const start = this.#offset + value.length > this.#buffer.length ? 0 : this.#offset;
    const end = start + value.length;
    for (const [otherKey, { byteOffset, length }] of this.#views) {
      if (byteOffset < end && byteOffset + length > start) this.#views.delete(otherKey);
    }
    this.#buffer.set(value, start);
    this.#views.set(key, this.#buffer.subarray(start, end));
    this.#offset = end;
  }
}
