import { count } from "../../../templates/runtime/words.js";
import { openStore } from "../../cache/store.js";
import type { Config } from "../../config/config.js";
import { loadConfig } from "../../config/load.js";
import { hasError } from "../../diagnostics/finding.js";
import { firstFew } from "../../diagnostics/list.js";
import { generate } from "../../jobs/generate.js";
import type { Generated } from "../../jobs/generated.js";
import type { Flags } from "../options.js";
import { withProgress } from "../progress.js";
import { printFindings, say } from "../report.js";

const MAX_NAMES = 20;

export async function run(flags: Flags): Promise<number> {
  const config = loadConfig(flags);
  const result = await withProgress(() => generate(config, openStore(config, flags)));
  printResult(result, config, flags);
  return hasError(result.findings) ? 1 : 0;
}

export function printResult(result: Generated, config: Config, { format }: Flags): void {
  const { findings, toolCount, written, deleted, added, changed, dropped } = result;
  printFindings(findings, config, format);
  const tools = count(toolCount, "tool");
  if (hasError(findings)) say("Nothing was written.", format);
  else if (written.length + deleted.length === 0) say(`${config.out} is up to date, with ${tools}.`, format);
  else say(`Wrote ${tools} to ${config.out}.`, format);
  for (const [label, names] of Object.entries({ added, changed, dropped })) {
    if (names.length > 0) say(`  ${label}: ${firstFew(names, MAX_NAMES)}`, format);
  }
  // Each deleted file is named, however many there are, since someone may have edited it by hand.
  if (deleted.length > 0) say(`  deleted: ${deleted.join(", ")}`, format);
}
