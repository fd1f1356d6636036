import { count } from "../../templates/runtime/words.js";
import { type Finding, hasError, inOrder, summaryOf } from "../diagnostics/finding.js";
import { lintTools } from "../lint/index.js";
import { type Flags, readProject } from "./options.js";
import { report, say } from "./report.js";

/** A person learns nothing from a rule's thousandth finding. JSON has them all, and all are counted. */
const MOST_SHOWN = 50;

function firstOfEachRule(findings: Finding[]): Finding[] {
  const counts = new Map<string, number>();
  return findings.filter(({ code }) => {
    const count = (counts.get(code) ?? 0) + 1;
    counts.set(code, count);
    return count <= MOST_SHOWN;
  });
}

/** Reviews the tools as a model reads them. Fails on an error, or on more warnings than `maxWarnings`. */
export async function run(flags: Flags & { maxWarnings?: number }): Promise<number> {
  const { format, maxWarnings = Infinity } = flags;
  const { config, tools, findings: fromReading } = await readProject(flags);
  const fromRules = lintTools(tools, config);
  const findings = [...fromReading, ...fromRules];
  const shown = (format ?? "text") === "text" ? [...fromReading, ...firstOfEachRule(fromRules)] : findings;
  report(inOrder(shown), config, format);

  if (shown.length < findings.length) {
    say(`Those are the first ${MOST_SHOWN} of each rule. --format json has them all: ${summaryOf(findings)}.`, format);
  }
  const warnings = findings.filter((one) => one.severity === "warning").length;
  if (warnings > maxWarnings)
    say(`Too many warnings: ${warnings}, where --max-warnings allows ${maxWarnings}.`, format);
  if (findings.length === 0) say(`No problems in ${count(tools.length, "tool")}.`, format);
  return hasError(findings) || warnings > maxWarnings ? 1 : 0;
}
