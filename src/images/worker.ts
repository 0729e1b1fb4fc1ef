import { parentPort } from "node:worker_threads";
import { drawChart } from "./chart.js";
import { drawFrame } from "./frame.js";
import type { RenderInput, RenderResult } from "./render-queue.js";
import { drawTileImage } from "./tile.js";

async function renderImage(input: RenderInput): Promise<RenderResult> {
  const startTime = performance.now();
  try {
    const image =
      "tile" in input ? drawTileImage(input.tile) : await ("series" in input ? drawChart(input) : drawFrame(input));
    return { image, durationMs: performance.now() - startTime };
  } catch (error) {
    return { error };
  }
}

// Jobs run sequentially in order, so that a backlog uses the memory of only one frame.
let queue = Promise.resolve();
parentPort?.on("message", (input: RenderInput) => {
  queue = queue.then(async () => {
    const result = await renderImage(input);
    parentPort?.postMessage(result, result.image ? [result.image.buffer as ArrayBuffer] : []);
  });
});
