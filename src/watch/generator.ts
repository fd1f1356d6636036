import { type CacheOption, openStore, type Store } from "../cache/store.js";
import type { Config } from "../config/config.js";
import type { Options } from "../config/load.js";
import { failureText } from "../diagnostics/failure.js";
import { hasError } from "../diagnostics/finding.js";
import { absolutePath, isInside } from "../files/paths.js";
import type { Generated } from "../jobs/generated.js";
import { isOutputFile } from "./output-file.js";

/** One attempt to bring the output up to date. */
export interface Generation<Result = Generated> {
  /** Absent if the run could not finish. `failure` then says why. */
  run?: { config: Config; result: Result };
  failure?: string;
  /** Whether the output now matches the source. */
  isCurrent: boolean;
  /** Its findings or its failure differ from the last attempt's. */
  hasNewFindings: boolean;
  /** Every file outside the output that any attempt has depended on, as absolute paths. One that is broken or gone may come back. */
  inputs: ReadonlySet<string>;
}

export type GeneratorOptions = Options & CacheOption;

/** Gives a function that generates and never rejects. Runs never overlap, and callers who wait for one share the next. */
export function createGenerator<Result extends Generated>(
  readConfig: () => Config,
  { cache }: CacheOption,
  generate: (config: Config, store: Store) => Promise<Result>,
): () => Promise<Generation<Result>> {
  const inputs = new Set<string>();
  let lastFindings = "[]";

  async function attempt(): Promise<Generation<Result>> {
    let outcome: Pick<Generation<Result>, "run" | "failure">;
    try {
      const config = readConfig();
      const result = await generate(config, openStore(config, { cache }));
      const out = absolutePath(config.root, config.out);
      for (const path of result.inputs) if (!(isInside(out, path) && isOutputFile(path))) inputs.add(path);
      if (config.file) inputs.add(config.file);
      outcome = { run: { config, result } };
    } catch (error) {
      outcome = { failure: failureText(error) };
    }
    const findings = outcome.failure ?? JSON.stringify(outcome.run?.result.findings);
    const hasNewFindings = findings !== lastFindings;
    lastFindings = findings;
    return { ...outcome, isCurrent: !!outcome.run && !hasError(outcome.run.result.findings), hasNewFindings, inputs };
  }

  let last: Promise<unknown> = Promise.resolve();
  let next: Promise<Generation<Result>> | undefined;
  return () => {
    next ??= last.then(() => {
      next = undefined;
      return attempt();
    });
    last = next;
    return next;
  };
}
