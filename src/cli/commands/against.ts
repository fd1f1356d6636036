import { type Finding, hasError, type Severity } from "../../diagnostics/finding.js";
import { reviewChanges } from "../../jobs/review.js";
import type { Flags } from "../options.js";
import { withProgress } from "../progress.js";
import { printFindings, say } from "../report.js";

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
  const { config, findings, changes, hasBaseline } = await withProgress(() => reviewChanges(baseline, flags));
  if (!changes) {
    printFindings(findings, config, flags.format);
    return 1;
  }
  const unread = findings.filter((one) => one.severity === "error");
  printFindings([...unread, ...changes], config, flags.format);
  say(
    hasBaseline ? tally(changes, baseline) : `${baseline} has no committed manifest, so every tool is new.`,
    flags.format,
  );
  return hasError(changes) ? 1 : 0;
}
