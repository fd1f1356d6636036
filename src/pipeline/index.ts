import { NO_STORE, type Store } from "../cache/store.js";
import type { Config } from "../config/config.js";
import { type Survey, survey } from "../config/survey.js";
import { type Finding, hasError } from "../diagnostics/finding.js";
import { assembleOutput } from "../emit/assemble.js";
import type { Observations } from "../files/disk.js";
import { byName, inOrder } from "../model/order.js";
import { type ByKind, byKind, ofEveryKind, type Tool } from "../model/tool.js";
import { currentParts } from "./parts.js";
import { currentReadings } from "./readings.js";
import type { Emitting } from "./shards.js";
import { toolSetFindings } from "./tool-set.js";

/** Each list is sorted by name. A function with an error is left out. */
export interface Reading extends ByKind<Tool> {
  findings: Finding[];
  /** The tsconfig in use, as an absolute path. */
  tsconfig: string | undefined;
  /** What the result depends on, beside the config and the list of source files. */
  observations: Observations;
}

export interface Build extends Reading {
  /** Contents by path within the output folder. Empty when there is an error. */
  files: Map<string, string>;
}

/** Source into the model. `store` holds earlier work, and is given this run's. */
export async function read(
  config: Config,
  store: Store = NO_STORE,
  found: Survey = survey(config),
  emitting?: Emitting,
): Promise<Reading> {
  const { files, observations } = await currentReadings(found, store, emitting);
  // With `all`, a file that re-exports a tool gives it a second time.
  const distinct = new Map(
    files.flatMap((file) => file.tools).map((tool) => [JSON.stringify([tool.kind, tool.name, tool.place]), tool]),
  );
  const read = byKind([...distinct.values()].sort(byName));
  const findings = files.flatMap((file) => file.findings);
  findings.push(...toolSetFindings(ofEveryKind(read), config, hasError(findings)));
  return { ...read, findings: inOrder(findings), tsconfig: found.tsconfig, observations };
}

/** Source into the output's contents. Nothing is written. `choose` gives the tools that the output is to hold. */
export async function build(
  config: Config,
  store: Store = NO_STORE,
  found: Survey = survey(config),
  choose = (tools: Tool[]) => tools,
): Promise<Build> {
  const { importExtension } = found;
  const emitting = { destination: { root: config.root, out: config.out, importExtension }, parts: {} };
  const reading = await read(config, store, found, emitting);
  if (hasError(reading.findings)) return { ...reading, files: new Map() };
  const chosen = choose(ofEveryKind(reading));
  const parts = await currentParts(chosen, emitting.destination, store, emitting.parts);
  return { ...reading, ...byKind(chosen), files: assembleOutput(parts, config, importExtension) };
}
