import { expect, test } from "vitest";
import { getTransferTimeout } from "../src/adapters/discord/api.js";
import { BandwidthEstimator } from "../src/adapters/discord/bandwidth-estimator.js";
import { ASHA, TestChannel } from "./support/test-channel.js";

const IMAGE_BYTES = 100_000;

/**
 * Returns a function that offers `offeredCount` concurrent uploads to a link of `bytesPerMs`, and returns the
 * number admitted.
 */
function createSimulatedLink() {
  let time = 0;
  const bandwidthEstimator = new BandwidthEstimator(() => time);
  return async (offeredCount, bytesPerMs, latencyMs = 0) => {
    const uploads = [];
    while (uploads.length < offeredCount && bandwidthEstimator.hasCapacityFor(IMAGE_BYTES)) {
      const upload = {};
      upload.tracked = bandwidthEstimator.trackUpload(
        IMAGE_BYTES,
        new Promise((resolve, reject) => Object.assign(upload, { resolve, reject })),
      );
      uploads.push(upload);
    }
    const ms = latencyMs + (uploads.length * IMAGE_BYTES) / bytesPerMs;
    time += ms;
    for (const { resolve, reject, tracked } of uploads) {
      if (ms < 3000) resolve();
      else reject(new Error("Unknown interaction"));
      await tracked.catch(() => {});
    }
    return uploads.length;
  };
}

test.each([
  ["512 kbit/s", 64, [1, 1, 1]],
  ["2 Mbit/s", 250, [1, 4, 4]],
  ["10 Mbit/s", 1250, [1, 22, 22]],
])("a link of %s admits as many concurrent images as it can send in 1.8 s", async (_, bytesPerMs, admittedCounts) => {
  const offerUploads = createSimulatedLink();
  expect([
    await offerUploads(50, bytesPerMs),
    await offerUploads(50, bytesPerMs),
    await offerUploads(50, bytesPerMs),
  ]).toEqual(admittedCounts);
});

test("capacity ramps up on a fast, high-latency link, and is retained under low load", async () => {
  const offerUploads = createSimulatedLink();
  const admittedCounts = [];
  for (const offeredCount of [50, 50, 50, 50, 1, 50])
    admittedCounts.push(await offerUploads(offeredCount, 100_000, 400));
  expect(admittedCounts).toEqual([1, 4, 17, 50, 1, 50]);
});

test("a drop in bandwidth fails only one burst, and capacity recovers with the link", async () => {
  const offerUploads = createSimulatedLink();
  const admittedCounts = [];
  for (const bytesPerMs of [10_000, 250, 250, 250, 10_000, 10_000])
    admittedCounts.push(await offerUploads(20, bytesPerMs));
  expect(admittedCounts).toEqual([1, 20, 1, 4, 4, 20]);
});

test("an upload that starts late is not credited with bytes that concurrent uploads had already sent", async () => {
  let time = 0;
  const bandwidthEstimator = new BandwidthEstimator(() => time);
  const completion = {};
  const completed = new Promise((resolve) => Object.assign(completion, { resolve }));
  const uploads = [bandwidthEstimator.trackUpload(3 * IMAGE_BYTES, completed)];
  time = 1150;
  uploads.push(bandwidthEstimator.trackUpload(IMAGE_BYTES, completed));
  time = 1600;
  completion.resolve();
  await Promise.all(uploads);
  void bandwidthEstimator.trackUpload(IMAGE_BYTES, new Promise(() => {}));
  expect([
    bandwidthEstimator.hasCapacityFor(3 * IMAGE_BYTES),
    bandwidthEstimator.hasCapacityFor(4 * IMAGE_BYTES),
  ]).toEqual([true, false]);
});

test("the transfer timeout scales with size: two 5 MiB proofs can share 5 Mbit/s", () => {
  const byteCount = 5 * 2 ** 20;
  expect(getTransferTimeout(byteCount)).toBeGreaterThan((2 * byteCount * 8) / 5000);
});

test.each([
  [64, false],
  [1250, true],
])(
  "with a stalled proof upload on a link of %i bytes/ms, capacity for an image is %s",
  async (bytesPerMs, hasCapacity) => {
    let time = 0;
    const bandwidthEstimator = new BandwidthEstimator(() => time);
    const imageUpload = bandwidthEstimator.trackUpload(IMAGE_BYTES, Promise.resolve());
    time = IMAGE_BYTES / bytesPerMs;
    await imageUpload;
    void bandwidthEstimator.trackBackgroundUpload(new Promise(() => {}));
    time += 60_000;
    expect(bandwidthEstimator.hasCapacityFor(IMAGE_BYTES)).toBe(hasCapacity);
  },
);

test("a reply reports a skipped image when it has no emoji board as a fallback", async () => {
  const channel = new TestChannel();
  const request = { ...channel.createRequest(ASHA), bandwidthEstimator: { hasCapacityFor: () => false } };
  const input = { kind: "command", name: "boards show", options: { name: "classic" } };
  const { text, files } = await channel.environment.dispatcher.handleInteraction(request, input);
  expect([text, files]).toEqual([expect.stringMatching(/classic.*\nI cannot draw it just now/s), []]);
});

test.each([
  [0, false],
  [50, true],
])(
  "with one overdue upload and %i completed since, capacity for an image is %s",
  async (completedCount, hasCapacity) => {
    let time = 0;
    const bandwidthEstimator = new BandwidthEstimator(() => time);
    await bandwidthEstimator.trackUpload(IMAGE_BYTES, Promise.resolve());
    void bandwidthEstimator.trackUpload(IMAGE_BYTES, new Promise(() => {}));
    expect(bandwidthEstimator.hasCapacityFor(IMAGE_BYTES)).toBe(true);
    for (let index = 0; index < completedCount; index++)
      await bandwidthEstimator.trackUpload(IMAGE_BYTES, Promise.resolve());
    time = 2000;
    expect(bandwidthEstimator.hasCapacityFor(IMAGE_BYTES)).toBe(hasCapacity);
  },
);
