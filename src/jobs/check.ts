import { NO_STORE } from "../cache/store.js";
import type { Config } from "../config/config.js";
import { survey } from "../config/survey.js";
import { type Finding, hasError } from "../diagnostics/finding.js";
import { unpack } from "../model/packed.js";
import { ofEveryKind } from "../model/tool.js";
import { compareWithDisk } from "../output/compare.js";
import { buildPacked } from "../pipeline/index.js";

export interface Checked {
  /** The output is up to date when there is no error among them. */
  findings: Finding[];
  toolCount: number;
}

/** Compares the output folder with what the source gives. It changes no file of the project and uses no cache. */
export async function check(config: Config): Promise<Checked> {
  const found = survey(config);
  const built = await buildPacked(found, NO_STORE);
  const { tools, findings, files } = built;
  if (hasError(findings)) return { findings, toolCount: tools.length };
  const comparison = compareWithDisk(config, files, found.disk);
  if (comparison.differing.length + comparison.leftover.length > 0) {
    const { stalenessFindings } = await import("./staleness.js");
    findings.push(...stalenessFindings(config, ofEveryKind(built).map(unpack), comparison));
  }
  return { findings, toolCount: tools.length };
}
