import * as fc from "fast-check";
import { expect, test } from "vitest";
import { RingCache } from "../src/images/ring-cache.js";

test("a value is returned intact or not at all, and the two latest are always kept", async () => {
  const values = fc.array(fc.uint8Array({ minLength: 1, maxLength: 20 }), { size: "medium" });
  await fc.assert(
    fc.property(values, (inserted) => {
      const cache = new RingCache(64);
      for (const [index, value] of inserted.entries()) cache.set(String(index), value);
      for (const [index, value] of inserted.entries()) {
        const cached = cache.get(String(index));
        if (cached || index >= inserted.length - 2) expect(cached).toEqual(value);
      }
    }),
  );
});
