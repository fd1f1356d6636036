import type { Store } from "../cache/store.js";
import type { Survey } from "../config/survey.js";
import type { Finding } from "../diagnostics/finding.js";
import { digest } from "../files/digest.js";
import type { Observations } from "../files/disk.js";
import { absolutePath } from "../files/paths.js";
import type { Comparison } from "../output/compare.js";
import { listGenerated } from "../output/ownership.js";
import type { Build } from "../pipeline/index.js";

/** What a run that wrote the output saw and said. It is small, so that a run with nothing to do reads little. */
interface LastRun {
  survey: string;
  /** Of the source, and of the output. */
  observations: Observations;
  /** How many files in the output folder had our header. */
  outputCount: number;
  toolCount: number;
  findings: Finding[];
}

function surveyDigest({ config, projects, importExtension, built }: Survey): string {
  return digest(JSON.stringify([config, projects, importExtension, built]));
}

export function rememberRun(survey: Survey, built: Build<unknown>, { files, copies }: Comparison, store: Store): void {
  const { observations, tools, findings } = built;
  const { root, out } = survey.config;
  const written = [...files].map(([path, text]) => [`text:${absolutePath(root, `${out}/${path}`)}`, digest(text)]);
  const run: LastRun = {
    survey: surveyDigest(survey),
    observations: { ...observations, ...Object.fromEntries(written) },
    outputCount: files.size + copies.length,
    toolCount: tools.length,
    findings,
  };
  store.set("last-run", run);
}

/** The last run, if running again would change nothing. */
export function unchangedRun(survey: Survey, store: Store): LastRun | undefined {
  const run = store.get<LastRun>("last-run");
  const isUnchanged =
    run?.survey === surveyDigest(survey) &&
    survey.disk.stillHold(run.observations) &&
    listGenerated(survey.config, survey.disk).length === run.outputCount;
  return isUnchanged ? run : undefined;
}
