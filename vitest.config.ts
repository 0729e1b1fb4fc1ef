import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/setup.ts"],
    // Much of the time goes on waiting for a bot to start or a deadline to pass, so a small machine can take more.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // Loading and warming up the source again for each file would take a fifth of the run.
    isolate: false,
    restoreMocks: true,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
