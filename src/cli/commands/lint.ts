import { count } from "../../../templates/runtime/words.js";
import { LINT_CODES } from "../../diagnostics/codes/lint.js";
import { type Finding, hasError, summaryOf } from "../../diagnostics/finding.js";
import { lint } from "../../jobs/lint.js";
import { type Flags, readProject } from "../options.js";
import { printFindings, say } from "../report.js";

/** The most findings of one rule that text output shows. JSON has them all, and all are counted. */
const MAX_SHOWN = 50;

function firstOfEachRule(findings: Finding[]): Finding[] {
  const counts = new Map<string, number>();
  return findings.filter(({ code }) => {
    const count = (counts.get(code) ?? 0) + 1;
    counts.set(code, count);
    return count <= MAX_SHOWN || !(code in LINT_CODES);
  });
}

/** Reviews the tools as a model reads them. Fails on an error, or on more warnings than `maxWarnings`. */
export async function run(flags: Flags & { maxWarnings?: number }): Promise<number> {
  const { format, maxWarnings = Infinity } = flags;
  const { config, ...reading } = await readProject(flags);
  const { findings, toolCount } = lint(reading, config);
  const shown = (format ?? "text") === "text" ? firstOfEachRule(findings) : findings;
  printFindings(shown, config, format);

  if (shown.length < findings.length) {
    say(`Those are the first ${MAX_SHOWN} of each rule. --format json has them all: ${summaryOf(findings)}.`, format);
  }
  const warnings = findings.filter((one) => one.severity === "warning").length;
  if (warnings > maxWarnings)
    say(`Too many warnings: ${warnings}, where --max-warnings allows ${maxWarnings}.`, format);
  if (findings.length === 0) say(`No problems in ${count(toolCount, "tool")}.`, format);
  return hasError(findings) || warnings > maxWarnings ? 1 : 0;
}
