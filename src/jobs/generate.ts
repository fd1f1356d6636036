import { NO_STORE, type Store } from "../cache/store.js";
import type { Config } from "../config/config.js";
import { survey } from "../config/survey.js";
import { type Finding, hasError } from "../diagnostics/finding.js";
import { asInVersion } from "../drift/version-1.js";
import { type Observations, textsIn } from "../files/disk.js";
import { sameJson } from "../model/json.js";
import { MANIFEST_FILE, manifestTool } from "../model/manifest.js";
import { type PackedTool, unpack } from "../model/packed.js";
import type { Comparison } from "../output/compare.js";
import { rememberRun, unchangedRun } from "./last-run.js";

export interface Generated {
  /** With an error among them, nothing was written. */
  findings: Finding[];
  toolCount: number;
  /** Paths within the output folder. */
  written: string[];
  deleted: string[];
  /** Names of tools, against the manifest that was there. */
  added: string[];
  changed: string[];
  dropped: string[];
  /** The files that the result depends on, as absolute paths. */
  inputs: string[];
}

const NOTHING = { written: [], deleted: [], added: [], changed: [], dropped: [] };

/** Brings the output folder up to date. */
export async function generate(config: Config, store: Store, inPlace = false): Promise<Generated> {
  const found = survey(config);
  const inputsOf = (observations: Observations) => [...new Set([...found.searched, ...textsIn(observations)])];
  const last = unchangedRun(found, store);
  if (last)
    return { ...NOTHING, findings: last.findings, toolCount: last.toolCount, inputs: inputsOf(last.observations) };

  const [{ buildPacked }, { writeOutput }] = await Promise.all([
    import("../pipeline/index.js"),
    import("../output/write.js"),
  ]);
  const built = await buildPacked(found, store);
  const outcome = hasError(built.findings) ? undefined : writeOutput(config, built.files, found.disk, inPlace);
  const findings = [...built.findings, ...(outcome?.findings ?? [])];
  const succeeded = outcome !== undefined && !hasError(findings);
  if (succeeded && store !== NO_STORE) rememberRun(found, built, outcome, store);
  store.save();
  return {
    ...(succeeded ? changesOf(outcome, built.tools) : NOTHING),
    findings,
    toolCount: built.tools.length,
    inputs: inputsOf(built.observations),
  };
}

function changesOf({ differing, leftover, earlier }: Comparison, tools: PackedTool[]) {
  const written = differing.map(({ path }) => path);
  const manifest = differing.find(({ path }) => path === MANIFEST_FILE);
  if (!manifest) return { ...NOTHING, written, deleted: leftover };
  const before = new Map(earlier?.tools.map((tool, index) => [tool.name, index]));
  const after = new Set(tools.map(({ name }) => name));
  if (!earlier) return { ...NOTHING, written, deleted: leftover, added: [...after] };
  // Most entries are the same to the letter, which is much quicker to see.
  const entriesOf = (text = "") => text.split("\n    {\n").slice(1);
  const [old, entries] = [entriesOf(manifest.found), entriesOf(manifest.wanted)];
  const differs = (tool: PackedTool, index: number) => {
    const was = before.get(tool.name);
    if (was === undefined || old[was] === entries[index]) return false;
    return !sameJson(earlier.tools[was], asInVersion(earlier, manifestTool(unpack(tool))));
  };
  return {
    written,
    deleted: leftover,
    added: [...after].filter((name) => !before.has(name)),
    changed: tools.filter(differs).map(({ name }) => name),
    dropped: [...before.keys()].filter((name) => !after.has(name)),
  };
}
