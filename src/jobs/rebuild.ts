import { NO_STORE, type Store } from "../cache/store.js";
import type { Survey } from "../config/survey.js";
import { hasError } from "../diagnostics/finding.js";
import { asInVersion } from "../drift/version-1.js";
import { sameJson } from "../model/json.js";
import { MANIFEST_FILE, manifestTool } from "../model/manifest.js";
import { type PackedTool, unpack } from "../model/packed.js";
import type { Comparison } from "../output/compare.js";
import { writeOutput } from "../output/write.js";
import { type Build, buildPacked } from "../pipeline/index.js";
import { type Generated, inputsOf, NO_CHANGES } from "./generated.js";
import { rememberRun } from "./last-run.js";

/** Runs the pipeline and writes what it gives, whatever the last run did. */
export async function rebuild(
  found: Survey,
  store: Store,
  inPlace = false,
): Promise<Generated & { built: Build<PackedTool> }> {
  const built = await buildPacked(found, store);
  const outcome = hasError(built.findings) ? undefined : writeOutput(found.config, built.files, found.disk, inPlace);
  const findings = [...built.findings, ...(outcome?.findings ?? [])];
  const succeeded = outcome !== undefined && !hasError(findings);
  if (succeeded && store !== NO_STORE) rememberRun(found, built, outcome, store);
  store.save();
  return {
    ...(succeeded ? changesOf(outcome, built.tools) : NO_CHANGES),
    findings,
    toolCount: built.tools.length,
    inputs: inputsOf(found.searched, built.observations),
    built,
  };
}

function changesOf({ differing, leftover, earlier }: Comparison, tools: PackedTool[]) {
  const written = differing.map(({ path }) => path);
  const manifest = differing.find(({ path }) => path === MANIFEST_FILE);
  if (!manifest) return { ...NO_CHANGES, written, deleted: leftover };
  const before = new Map(earlier?.tools.map((tool, index) => [tool.name, index]));
  const after = new Set(tools.map(({ name }) => name));
  if (!earlier) return { ...NO_CHANGES, written, deleted: leftover, added: [...after] };
  // Most entries have not changed, and comparing their text is much quicker than unpacking the tool.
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
