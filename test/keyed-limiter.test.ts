import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { expect, test } from "vitest";
import { KeyedLimiter } from "../src/common/keyed-limiter.js";

test.each([
  [{ maxTotal: 1 }, "a0 b4 c6 a1 b5 a2 a3", 1],
  [{ maxPerKey: 2, maxTotal: 3 }, "a0 a1 b4 b5 c6 a2 a3", 3],
  [{}, "a0 b4 c6 a1 b5 a2 a3", 3],
])(
  "with %j, each key's tasks start in order, and keys are scheduled round-robin",
  async (limits, expectedOrder, expectedPeak) => {
    const limiter = new KeyedLimiter(limits);
    const started = [];
    let [activeCount, peak] = [0, 0];
    const runTask = async (name) => {
      started.push(name);
      peak = Math.max(peak, ++activeCount);
      await yieldToEventLoop();
      activeCount--;
      if (name === "a1") throw new Error("A failure frees its slot");
    };
    await Promise.allSettled([..."aaaabbc"].map((key, index) => limiter.run(key, () => runTask(key + index))));
    expect([started.join(" "), peak, limiter.isIdle]).toEqual([expectedOrder, expectedPeak, true]);
  },
);
