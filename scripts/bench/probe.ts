// Loaded into the measured process with --import. Reports that process's CPU and memory usage.

export interface ResourceUsage {
  cpuMs: number;
  rssMiB: number;
  /** The longest event loop stall between a `watch` request and the next report. */
  stallMs: number;
}

let stallTimer: NodeJS.Timeout | undefined;
let [lastTickAt, stallMs] = [0, 0];

function recordTick(): void {
  const now = performance.now();
  [lastTickAt, stallMs] = [now, Math.max(stallMs, now - lastTickAt)];
}

process.on("message", (request) => {
  const { user, system } = process.cpuUsage();
  recordTick();
  process.send?.({
    cpuMs: (user + system) / 1000,
    rssMiB: process.memoryUsage.rss() / 2 ** 20,
    stallMs,
  } satisfies ResourceUsage);
  stallMs = 0;
  clearInterval(stallTimer);
  if (request === "watch") stallTimer = setInterval(recordTick, 1);
});
