import { loadConfig } from "../config/load.js";
import { hasError } from "../diagnostics/finding.js";
import { recordedSelection } from "../output/stored-manifest.js";
import type { ServedSources } from "../serve/compile.js";
import { buildProject, type Flags } from "./options.js";
import { printFindings } from "./report.js";

export interface ServerFlags extends Flags {
  context?: string;
}

/** What `serve` and `bundle` compile, with the `mcp` target whether or not the project has it. Undefined after an error. */
export async function servedProject(flags: ServerFlags): Promise<ServedSources | undefined> {
  const target = [...loadConfig(flags, recordedSelection).targets, "mcp"];
  const { findings, ...built } = await buildProject({ ...flags, target });
  if (findings.length > 0) printFindings(findings, built.config, flags.format, process.stderr);
  return hasError(findings) ? undefined : { ...built, context: flags.context };
}
