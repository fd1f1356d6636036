import type { Config } from "../config/config.js";
import { loadConfig, type Options } from "../config/load.js";
import { type Finding, hasError } from "../diagnostics/finding.js";
import { readBaseline } from "../drift/baseline.js";
import { changesSince } from "../drift/manifests.js";
import { ofEveryKind } from "../model/tool.js";
import { recordedSelection } from "../output/stored-manifest.js";
import { read } from "../pipeline/index.js";

export interface Reviewed {
  /** What reading the source found. */
  findings: Finding[];
  /** A breaking change is an error, and one to review is a warning. Undefined when an error left a tool unread. */
  changes: Finding[] | undefined;
  /** False for a git ref that has no manifest, against which every tool is new. */
  hasBaseline: boolean;
}

/** Compares today's source with a manifest file or a git ref. */
export async function reviewChanges(baseline: string, options: Options): Promise<Reviewed & { config: Config }> {
  const manifest = readBaseline(baseline, loadConfig(options), options.out !== undefined);
  const before = ofEveryKind({ tools: [], resources: [], prompts: [], ...manifest });
  // Functions are chosen as today's manifest records, or as the baseline does when there is no output.
  const config = loadConfig(options, (out) => recordedSelection(out) ?? manifest?.selection);
  const { findings, ...now } = await read(config);
  const outcome = { config, findings, hasBaseline: manifest !== undefined };
  // A tool with an error is left out of the model, and would pass for a removed one.
  const lastToolGone = before.length > 0 && findings.every((one) => one.code === "no-tools");
  if (hasError(findings) && !lastToolGone) return { ...outcome, changes: undefined };

  return { ...outcome, changes: changesSince(manifest, ofEveryKind(now)) };
}
