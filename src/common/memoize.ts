/** Caches the result of `compute` for each key, which must be immutable. A game reuses its board across rolls. */
export function memoizeByIdentity<Key extends object, T>(compute: (key: Key) => T): (key: Key) => T {
  const results = new WeakMap<Key, T>();
  return (key) => results.getOrInsertComputed(key, compute);
}
