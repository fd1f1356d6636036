import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { openStore } from "./cache/store.js";
import { loadConfig, type Options } from "./config/load.js";
import type { Finding } from "./diagnostics/finding.js";
import { type Checked, check as checkOutput } from "./jobs/check.js";
import { generate as generateOutput } from "./jobs/generate.js";
import type { Generated } from "./jobs/generated.js";
import type { Linted } from "./jobs/lint.js";
import type { Reviewed } from "./jobs/review.js";
import { type ManifestTool, manifestTool } from "./model/manifest.js";
import { recordedSelection } from "./output/stored-manifest.js";
import { build as buildOutput, read } from "./pipeline/index.js";

export { CannotRun } from "./diagnostics/cannot-run.js";
export type { Severity } from "./diagnostics/finding.js";
export type { Manifest } from "./model/manifest.js";
export type { JsonSchema } from "./model/schema.js";
export type { Caller, ServerRequest, ServerSettings } from "./serve/server/settings.js";
export type { Checked, Finding, Generated, Linted, ManifestTool, Options, Reviewed };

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
  return generateOutput(config, openStore(config, options));
}

/** Does what `toolcast check` does, and prints nothing. */
export async function check(options: Options = {}): Promise<Checked> {
  return checkOutput(loadConfig(options, recordedSelection));
}

/** Does what `toolcast lint` does, and prints nothing. */
export async function lint(options: Options = {}): Promise<Linted> {
  const config = loadConfig(options, recordedSelection);
  return (await import("./jobs/lint.js")).lint(await read(config), config);
}

/** Does what `toolcast check --against` does, and prints nothing. `baseline` is a manifest file or a git ref. */
export async function reviewChanges(baseline: string, options: Options = {}): Promise<Reviewed> {
  const file = resolve(options.cwd ?? ".", baseline);
  const job = await import("./jobs/review.js");
  const { config: _config, ...reviewed } = await job.reviewChanges(existsSync(file) ? file : baseline, options);
  return reviewed;
}
