import { defineConfig } from "vitest/config";
import { BUSY_MACHINE } from "./test/support/engine.js";
import { SOURCE_ALIAS } from "./test/support/source-build.js";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: ["test/support/global-setup.ts", "test/support/source-build.ts"],
    alias: [SOURCE_ALIAS],
    // No test imports the source itself, so watch mode would not see it change.
    forceRerunTriggers: ["**/{src,templates}/**"],
    // Vitest leaves one core free by default, which on a small machine doubles the time.
    maxWorkers: "100%",
    // Files share a worker, so that the compiler is loaded and warmed up once.
    isolate: false,
    execArgv: BUSY_MACHINE,
    // Tests reach only loopback, and loading extra certificates would double the start of each process.
    env: { NO_COLOR: "1", NODE_EXTRA_CA_CERTS: "" },
    // Many tests start the CLI or the compiler.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
