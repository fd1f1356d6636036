import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { ANSWERS, type Evaluation, type EvaluationJob, type Request, type Unit } from "../../evaluate/job.js";
import { PACKAGE_ROOT } from "../../installation.js";
import type { SourceUnit } from "./slice.js";
import { withoutTypes } from "./snippet.js";

/** In milliseconds: for all the schemas together, and more for each. */
export const TIME_LIMIT = { base: 10_000, each: 20 };

const TICK = 100;

/**
 * Calls `stop` once this thread has waited for `limit` milliseconds. While the thread is busy, as with loading a
 * program, a child may be held up by a full pipe, so any such stretch counts as a single tick.
 */
function afterWaiting(limit: number, stop: () => void): NodeJS.Timeout {
  let waited = 0;
  return setInterval(() => {
    waited += TICK;
    if (waited >= limit) stop();
  }, TICK).unref();
}

function runnable(sources: Map<string, SourceUnit>): Record<string, Unit> {
  const hasJsx = ({ file }: SourceUnit) => file.endsWith("x");
  const typed = [...sources.values()].filter((unit) => unit.hasTypes && !hasJsx(unit));
  const plain = new Map(withoutTypes(typed.map(({ code }) => code)).map((code, index) => [typed[index], code]));
  for (const unit of [...sources.values()].filter(hasJsx))
    plain.set(unit, withoutTypes([unit.code], "unit.tsx").join(""));
  const entries = [...sources].map(([id, unit]) => {
    const { file, code, links, effects, rules } = unit;
    return [id, { file, code: plain.get(unit) ?? code, links, effects, rules }];
  });
  return Object.fromEntries(entries);
}

/** One evaluation for each request, all from one process, which works while the caller goes on. */
export async function evaluateInChild(
  cwd: string,
  units: Map<string, SourceUnit>,
  requests: Request[],
): Promise<Evaluation[]> {
  const timeout = TIME_LIMIT.base + TIME_LIMIT.each * requests.length;
  const flags = ["--experimental-import-meta-resolve", "--no-warnings"];
  const child = spawn(process.execPath, [...flags, join(PACKAGE_ROOT, "dist/evaluate.js")], {
    cwd,
    // Under Yarn's Plug'n'Play, these options are how Node finds packages.
    env: { TZ: "UTC", ...(process.versions["pnp"] && { NODE_OPTIONS: process.env["NODE_OPTIONS"] }) },
    stdio: ["pipe", "ignore", "ignore", "pipe"],
  });
  const timer = afterWaiting(timeout, () => child.kill("SIGKILL"));
  const chunks: Buffer[] = [];
  child.stdio[ANSWERS]?.on("data", (chunk) => chunks.push(chunk));
  // A line end marks the job's end, as a pipe is closed only when this thread is idle. If the pipe breaks, the exit says why.
  child.stdin
    ?.on("error", () => {})
    .end(`${JSON.stringify({ units: runnable(units), requests } satisfies EvaluationJob)}\n`);
  const cause = await once(child, "close").then(
    ([code, signal]) => signal ?? `the code ${code}`,
    ({ message }) => message,
  );
  clearInterval(timer);
  const lines = Buffer.concat(chunks).toString().split("\n").slice(0, -1);
  return requests.map((_, index): Evaluation => {
    const line = lines[index];
    if (line !== undefined) return JSON.parse(line);
    const seconds = Math.round(timeout / 1000);
    if (index > lines.length) return { unfinished: "skipped", seconds };
    if (child.killed) return { unfinished: "stuck", seconds };
    return { error: `the process that evaluates it ended with ${cause}`, instabilities: [], files: [] };
  });
}
