import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  root: fileURLToPath(new URL("..", import.meta.url)),
  test: {
    include: ["setups/*.test.ts"],
    globalSetup: ["test/support/global-setup.ts", "setups/global-setup.ts"],
    // Each test keeps every core busy by itself.
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
    env: { NEXT_TELEMETRY_DISABLED: "1", TURBO_TELEMETRY_DISABLED: "1", TURBO_NO_UPDATE_NOTIFIER: "1" },
  },
});
