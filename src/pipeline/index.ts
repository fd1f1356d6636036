import { NO_STORE, type Store } from "../cache/store.js";
import type { Config } from "../config/config.js";
import { type Survey, survey } from "../config/survey.js";
import { type Finding, hasError } from "../diagnostics/finding.js";
import { assembleOutput } from "../emit/assemble.js";
import type { Observations } from "../files/disk.js";
import { byName, inOrder } from "../model/order.js";
import { type PackedTool, unpack } from "../model/packed.js";
import { type ByKind, byKind, ofEveryKind, type Tool } from "../model/tool.js";
import { currentParts } from "./parts.js";
import { currentReadings } from "./readings.js";
import type { Emitting } from "./shards.js";
import { toolSetFindings } from "./tool-set.js";

/** Each list is sorted by name. A function with an error is left out. */
export interface Reading<Entry = Tool> extends ByKind<Entry> {
  findings: Finding[];
  /** The tsconfig in use, as an absolute path. */
  tsconfig: string | undefined;
  /** What the result depends on, beside the config and the list of source files. */
  observations: Observations;
}

export interface Build<Entry = Tool> extends Reading<Entry> {
  /** Contents by path within the output folder. Empty when there is an error. */
  files: Map<string, string>;
}

/** Gives the tools that the output is to hold. */
type Choose = (tools: PackedTool[]) => PackedTool[];

export const unpacked = (reading: ByKind<PackedTool>): ByKind<Tool> => byKind(ofEveryKind(reading).map(unpack));

/** Source into the model. `store` holds earlier work, and is given this run's. */
export async function read(config: Config, store: Store = NO_STORE): Promise<Reading> {
  const reading = await readPacked(survey(config), store);
  return { ...reading, ...unpacked(reading) };
}

/** Source into the model and the output's contents. Nothing is written. */
export async function build(
  config: Config,
  store: Store = NO_STORE,
  found: Survey = survey(config),
  choose?: Choose,
): Promise<Build> {
  const built = await buildPacked(found, store, choose);
  return { ...built, ...unpacked(built) };
}

/** The same, for a caller that looks into few of the tools. */
export async function buildPacked(
  found: Survey,
  store: Store,
  choose: Choose = (tools) => tools,
): Promise<Build<PackedTool>> {
  const { config, importExtension } = found;
  const emitting = { destination: { root: config.root, out: config.out, importExtension }, parts: {} };
  const reading = await readPacked(found, store, emitting);
  if (hasError(reading.findings)) return { ...reading, files: new Map() };
  const chosen = choose(ofEveryKind(reading));
  const parts = await currentParts(chosen, emitting.destination, store, emitting.parts);
  return { ...reading, ...byKind(chosen), files: assembleOutput(parts, config, importExtension) };
}

async function readPacked(found: Survey, store: Store, emitting?: Emitting): Promise<Reading<PackedTool>> {
  const { files, observations } = await currentReadings(found, store, emitting);
  // With `all`, a file that re-exports a tool gives it a second time.
  const distinct = new Map(
    files.flatMap((file) => file.tools).map((tool) => [JSON.stringify([tool.kind, tool.name, tool.place]), tool]),
  );
  const read = byKind([...distinct.values()].sort(byName));
  const findings = files.flatMap((file) => file.findings);
  findings.push(...toolSetFindings(ofEveryKind(read), found.config, hasError(findings)));
  return { ...read, findings: inOrder(findings), tsconfig: found.tsconfig, observations };
}
