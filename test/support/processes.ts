// Other programs, run to their end or followed while they run.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";

export const REPO = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(REPO, "bin/toolcast.js");
export const installed = (program) => join(REPO, "node_modules/.bin", program);
export const TSC = installed("tsc");

const environment = (env) => ({ ...process.env, NO_COLOR: "1", ...env });

export function run(command, args, { cwd = REPO, env = {}, input = "" } = {}) {
  return new Promise((resolve) => {
    const child = execFile(command, args, { cwd, env: environment(env), maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr, text: stdout + stderr }),
    );
    child.stdin.on("error", () => {});
    child.stdin.end(input);
  });
}

/** Runs a program, expects it to succeed, and gives what it printed. */
export async function succeed(cwd, command, args = [], env = {}) {
  const result = await run(command, args, { cwd, env });
  expect(result.code, result.text).toBe(0);
  return result.text;
}

/** Other tests keep the other cores busy, so one checker that seldom collects garbage does the least work. */
export const tsc = (cwd, ...args) =>
  run(TSC, [...args, "--pretty", "false", "--singleThreaded"], { cwd, env: { GOGC: "1000" } });

/** Starts a program that keeps running. What it prints on the piped streams is kept as one text. */
export function start(command, args, { cwd = REPO, env = {}, stdio = "pipe" } = {}) {
  const child = spawn(command, args, { cwd, env: environment(env), stdio });
  const closed = once(child, "close");
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding("utf8").on("data", (text) => {
      printed += text;
      child.emit("printed");
    });
  }

  /** What `find` first makes of the printed text. It fails with that text if the program ends or stalls before. */
  async function until(find) {
    const signal = AbortSignal.timeout(90_000);
    for (let isOver = false; !find(printed); ) {
      if (isOver) throw new Error(`Exit ${child.exitCode}: ${printed}`);
      const more = once(child, "printed", { signal }).then(() => false);
      isOver = await Promise.race([more, closed.then(() => true)]).catch(() => true);
    }
    return find(printed);
  }

  return {
    child,
    /** The exit code and the signal. */
    closed,
    printed: () => printed,
    until,
    url: async () => new URL((await until((text) => /(http:\S+)\n/.exec(text)))[1]),
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return closed;
    },
  };
}
