/**
 * V8's flags for a process that runs the compiler or the database. By default V8 optimises and collects garbage on
 * spare cores, and a test run has none. These do less of both.
 */
export const BUSY_MACHINE = [
  "--no-turbo-inlining",
  "--liftoff-only",
  "--single-threaded-gc",
  "--min-semi-space-size=64",
  "--max-semi-space-size=64",
  "--initial-old-space-size=1000",
  // Later versions have no such flag.
  ...(process.version.startsWith("v20.") ? ["--interrupt-budget=500000"] : []),
];
