import { NO_STORE, openStore } from "./cache/store.js";
import { loadConfig, type Options } from "./config/load.js";
import type { Finding } from "./diagnostics/finding.js";
import { type Checked, check as checkOutput } from "./jobs/check.js";
import { type Generated, generate as generateOutput } from "./jobs/generate.js";
import { type ManifestTool, manifestTool } from "./model/manifest.js";
import { recordedSelection } from "./output/stored-manifest.js";
import { build as buildOutput } from "./pipeline.js";

export { CannotRun } from "./diagnostics/cannot-run.js";
export type { Severity } from "./diagnostics/finding.js";
export type { Manifest } from "./model/manifest.js";
export type { JsonSchema } from "./model/schema.js";
export type { Checked, Finding, Generated, ManifestTool, Options };

export interface Built {
  findings: Finding[];
  /** Each tool as `tools.json` holds it. */
  tools: ManifestTool[];
  /** Contents by path within the output folder. Empty when there is an error among the findings. */
  files: Map<string, string>;
}

/** Makes the output in memory and writes nothing. Like the others, it rejects with `CannotRun` for a bad config. */
export async function build(options: Options = {}): Promise<Built> {
  const { findings, tools, files } = await buildOutput(loadConfig(options));
  return { findings, tools: tools.map(manifestTool), files };
}

/** Does what `toolcast generate` does, and prints nothing. */
export async function generate(options: Options & { cache?: boolean | undefined } = {}): Promise<Generated> {
  const config = loadConfig(options);
  return generateOutput(config, options.cache === false ? NO_STORE : openStore(config));
}

/** Does what `toolcast check` does, and prints nothing. */
export async function check(options: Options = {}): Promise<Checked> {
  return checkOutput(loadConfig(options, recordedSelection));
}
