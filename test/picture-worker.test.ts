import { once } from "node:events";
import { expect, test, vi } from "vitest";
import { CLASSIC } from "../src/boards/built-in.js";

test("rendering recovers after the worker exits without an error", async () => {
  // Reloads the module to get a render queue whose worker has not started.
  vi.resetModules();
  const { renderImageWithTimeout } = await import("../src/images/render-queue.js");
  const workerStarted = once(process, "worker");
  const failedRender = renderImageWithTimeout(20_000, { layout: CLASSIC }).catch(({ message }) => message);
  await (await workerStarted)[0].terminate();
  expect(await failedRender).toContain("exited");
  expect((await renderImageWithTimeout(20_000, { layout: CLASSIC })).length).toBeGreaterThan(10_000);
});
