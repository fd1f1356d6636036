import { count } from "../../../templates/runtime/words.js";
import { loadConfig } from "../../config/load.js";
import { hasError } from "../../diagnostics/finding.js";
import { check } from "../../jobs/check.js";
import { recordedSelection } from "../../output/stored-manifest.js";
import type { Flags } from "../options.js";
import { withProgress } from "../progress.js";
import { printFindings, say } from "../report.js";

export async function run(flags: Flags): Promise<number> {
  const config = loadConfig(flags, recordedSelection);
  const { findings, toolCount } = await withProgress(() => check(config));
  printFindings(findings, config, flags.format);
  if (hasError(findings)) return 1;
  say(`${config.out} matches the source, with ${count(toolCount, "tool")}.`, flags.format);
  return 0;
}
