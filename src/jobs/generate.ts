import type { Store } from "../cache/store.js";
import type { Config } from "../config/config.js";
import { survey } from "../config/survey.js";
import { type Generated, inputsOf, NO_CHANGES } from "./generated.js";
import { unchangedRun } from "./last-run.js";

/** Brings the output folder up to date. When nothing has changed since the last run, the pipeline is not even loaded. */
export async function generate(config: Config, store: Store, inPlace = false): Promise<Generated> {
  const found = survey(config);
  const last = unchangedRun(found, store);
  if (last) {
    const { findings, toolCount, observations } = last;
    return { ...NO_CHANGES, findings, toolCount, inputs: inputsOf(found.searched, observations) };
  }
  const { rebuild } = await import("./rebuild.js");
  const { built: _built, ...generated } = await rebuild(found, store, inPlace);
  return generated;
}
