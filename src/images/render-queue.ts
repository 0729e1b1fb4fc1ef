import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { KeyedLimiter } from "../common/keyed-limiter.js";
import { withTimeout } from "../common/time.js";
import type { Chart } from "./chart.js";
import type { Scene } from "./frame.js";
import type { Tile } from "./tile-names.js";

export type RenderInput = Scene | Chart | { tile: Tile };

export interface RenderResult {
  image?: Uint8Array;
  error?: unknown;
  /** The render time, excluding time in the queue. */
  durationMs?: number;
}

/** Above this estimated wait, an immediate emoji board is preferable to a delayed image. */
const MAX_QUEUE_WAIT_MS = 300;

/** With a second job posted to it, the worker does not idle while the main thread is busy. */
const limiter = new KeyedLimiter({ maxPerKey: 2, maxTotal: 2 });
/** The resolvers of the jobs that the worker holds, oldest first. */
const activeJobs: ((result: RenderResult) => void)[] = [];
let worker: Worker | undefined;
let meanRenderMs = 15;

/** Called on first use, so that a bot that renders only text never loads the drawing libraries. */
function startWorker(): Worker {
  const thread = new Worker(createRequire(import.meta.url).resolve("#image-worker"), {
    execArgv: [],
    env: { ...process.env, DISABLE_SYSTEM_FONTS_LOAD: "1" },
    resourceLimits: { maxYoungGenerationSizeMb: 3 },
  });
  let cause: unknown;
  thread.on("message", (result: RenderResult) => activeJobs.shift()?.(result));
  thread.on("error", (error) => (cause = error));
  thread.on("exit", (exitCode) => {
    const error = new Error(`The image worker exited with code ${exitCode}`, { cause });
    worker = undefined;
    for (const resolve of activeJobs.splice(0)) resolve({ error });
  });
  thread.unref();
  return thread;
}

async function renderInWorker(input: RenderInput): Promise<Uint8Array | undefined> {
  (worker ??= startWorker()).postMessage(input);
  const { image, error, durationMs } = await new Promise<RenderResult>((resolve) => activeJobs.push(resolve));
  meanRenderMs += 0.1 * (Math.min(durationMs ?? meanRenderMs, MAX_QUEUE_WAIT_MS / 4) - meanRenderMs);
  if (error) throw error;
  return image;
}

/** Renders on the worker thread. Resolves to `undefined` after `timeoutMs`, or at once if the queue is too long. */
export async function renderImageWithTimeout(
  timeoutMs: number,
  input: RenderInput,
  guildId = "",
): Promise<Uint8Array | undefined> {
  if ((limiter.countAhead(guildId) + 1) * meanRenderMs > Math.min(timeoutMs, MAX_QUEUE_WAIT_MS)) return undefined;
  const deadline = performance.now() + timeoutMs;
  return withTimeout(
    timeoutMs,
    limiter.run(guildId, () => (performance.now() < deadline ? renderInWorker(input) : undefined)),
  );
}
