import { spawnSync } from "node:child_process";
import { join } from "node:path";
import type { Evaluation, EvaluationJob, Request, Unit } from "../../evaluate/job.js";
import { PACKAGE_ROOT } from "../../installation.js";
import type { SourceUnit } from "./slice.js";
import { withoutTypes } from "./snippet.js";

/** In milliseconds: for all the schemas together, and more for each. */
export const TIME_LIMIT = { base: 10_000, each: 20 };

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

/** One evaluation for each request, all from one process. */
export function evaluateInChild(cwd: string, units: Map<string, SourceUnit>, requests: Request[]): Evaluation[] {
  const timeout = TIME_LIMIT.base + TIME_LIMIT.each * requests.length;
  const flags = ["--experimental-import-meta-resolve", "--no-warnings"];
  const { output, error, signal, status } = spawnSync(
    process.execPath,
    [...flags, join(PACKAGE_ROOT, "dist/evaluate.js")],
    {
      cwd,
      // Under Yarn's Plug'n'Play, these options are how Node finds packages.
      env: { TZ: "UTC", ...(process.versions["pnp"] && { NODE_OPTIONS: process.env["NODE_OPTIONS"] }) },
      input: JSON.stringify({ units: runnable(units), requests } satisfies EvaluationJob),
      stdio: ["pipe", "ignore", "ignore", "pipe"],
      encoding: "utf8",
      timeout,
      killSignal: "SIGKILL",
      maxBuffer: 2 ** 28,
    },
  );
  const lines = (output?.[3] ?? "").split("\n").slice(0, -1);
  const isLate = (error as NodeJS.ErrnoException | undefined)?.code === "ETIMEDOUT";
  return requests.map((_, index): Evaluation => {
    const line = lines[index];
    if (line !== undefined) return JSON.parse(line);
    const seconds = Math.round(timeout / 1000);
    if (index > lines.length) return { unfinished: "skipped", seconds };
    const reason = `the process that evaluates it ended with ${error?.message ?? signal ?? `the code ${status}`}`;
    return isLate ? { unfinished: "stuck", seconds } : { error: reason, instabilities: [], files: [] };
  });
}
