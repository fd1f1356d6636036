// Timing and printing. Contenders take turns, so that a busy moment falls on all of them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const TOOLCAST = here("../bin/toolcast.js");
export const OUT = "src/generated/tools";

export const median = (values) => values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)];

/** Runs Node to its end, and gives its wall time in milliseconds and what it printed. */
export function node(cwd, args, expectedCode = 0, env = {}) {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const ms = performance.now() - started;
  assert.equal(status, expectedCode, `node ${args.join(" ")}\n${stdout.slice(0, 2000)}${stderr.slice(0, 2000)}`);
  return { ms, stdout, stderr };
}

/** The sum of the peaks of the process and of all that it starts. */
export function peakMegabytes(cwd, args) {
  const log = join(cwd, "peaks.log");
  rmSync(log, { force: true });
  node(cwd, args, 0, { NODE_OPTIONS: `--require ${JSON.stringify(here("peak-memory.cjs"))}` });
  return (
    readFileSync(log, "utf8")
      .split("\n")
      .reduce((sum, kilobytes) => sum + Number(kilobytes), 0) / 1024
  );
}

/** The median of each contender's figures over every input and round. */
export async function medians(inputs, rounds, ...contenders) {
  const figures = contenders.map(() => []);
  for (const input of inputs) {
    for (let round = 0; round < rounds; round++) {
      for (const [index, contender] of contenders.entries()) figures[index].push(await contender(input));
    }
  }
  return figures.map(median);
}

/** Microseconds for one awaited call, over a tenth of a second. */
export async function microseconds(call) {
  const started = performance.now();
  let calls = 0;
  for (let batch = 1; performance.now() - started < 100; batch = Math.min(batch * 2, 1000)) {
    for (let index = 0; index < batch; index++) await call();
    calls += batch;
  }
  return ((performance.now() - started) * 1000) / calls;
}

export const figure = (value, unit) => `${Number(value.toPrecision(3)).toLocaleString("en")} ${unit}`;

export const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

export function table(...header) {
  console.log();
  row(...header);
  row(...header.map(() => "---"));
}

export const verdict = (met) => (met ? "met" : "MISSED");

export function faster(work, unit, [ours, theirs], target) {
  const ratio = theirs / ours;
  row(
    work,
    figure(ours, unit),
    figure(theirs, unit),
    ratio >= 1 ? `${ratio.toFixed(1)}x better` : `${(1 / ratio).toFixed(1)}x worse`,
    target ? `${target}x: ${verdict(ratio >= target)}` : "",
  );
}

export function within(work, unit, [ours, base], target) {
  const ratio = ours / base;
  row(
    work,
    figure(ours, unit),
    figure(base, unit),
    `${ratio.toFixed(2)}x its ${unit === "MB" ? "size" : "time"}`,
    `at most ${target}x: ${verdict(ratio <= target)}`,
  );
}
