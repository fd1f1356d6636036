import { loadConfig } from "../config/load.js";
import { type Finding, hasError, type Severity } from "../diagnostics/finding.js";
import { readBaseline } from "../drift/baseline.js";
import { compareTools } from "../drift/index.js";
import { manifestTool } from "../model/manifest.js";
import { placeOf } from "../model/place.js";
import { recordedSelection } from "../output/stored-manifest.js";
import { read } from "../pipeline.js";
import type { Flags } from "./options.js";
import { withProgress } from "./progress.js";
import { report, say } from "./report.js";

const CLASSES: [Severity, string][] = [
  ["error", "breaking"],
  ["warning", "to review"],
  ["info", "compatible"],
];

function tally(changes: Finding[], baseline: string): string {
  if (changes.length === 0) return `No changes since ${baseline}.`;
  const counts = CLASSES.map(
    ([severity, name]) => `${changes.filter((one) => one.severity === severity).length} ${name}`,
  );
  return `Changes since ${baseline}: ${counts.join(", ")}.`;
}

/** Compares today's source with a manifest file or a git ref, and fails on breaking changes. */
export async function run(baseline: string, flags: Flags): Promise<number> {
  const manifest = readBaseline(baseline, loadConfig(flags), flags.out !== undefined);
  const before = manifest?.tools;
  // Today's output knows best which functions are tools. Without it, they are chosen as for the baseline.
  const config = loadConfig(flags, (out) => recordedSelection(out) ?? manifest?.selection);
  const { tools, findings } = await withProgress(() => read(config));
  // A tool with an error is left out of the model, and would pass for a removed one.
  const lastToolGone = Boolean(before?.length) && findings.every((one) => one.code === "no-tools");
  if (hasError(findings) && !lastToolGone) {
    report(findings, config, flags.format);
    return 1;
  }
  const byName = new Map<string | undefined, (typeof tools)[number]>(tools.map((tool) => [tool.name, tool]));
  const changes = compareTools(before ?? [], tools.map(manifestTool)).map((change) => {
    const tool = byName.get(change.tool);
    return tool ? { ...change, ...placeOf(tool, change.path) } : change;
  });
  const unread = findings.filter((one) => one.severity === "error");
  report([...unread, ...changes], config, flags.format);
  say(before ? tally(changes, baseline) : `${baseline} has no committed manifest, so every tool is new.`, flags.format);
  return hasError(changes) ? 1 : 0;
}
