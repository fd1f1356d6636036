import { CannotRun } from "../diagnostics/cannot-run.js";
import { readBaseline } from "../drift/baseline.js";
import { commitOf } from "../drift/git.js";
import { changesSince } from "../drift/manifests.js";
import { lint } from "../jobs/lint.js";
import { ofEveryKind } from "../model/tool.js";
import type { ProjectReview } from "./protocol.js";
import { type Built, problemsOf } from "./views.js";

/** The page asks again whenever it gets the focus, since a commit changes no file that is watched. */
const reviews = new WeakMap<Built, ProjectReview & { commit: string | undefined }>();

function lastCommit({ config }: Built): string | undefined {
  try {
    return commitOf(config.root, "HEAD");
  } catch (error) {
    if (error instanceof CannotRun) return undefined;
    throw error;
  }
}

function changesAt(built: Built, commit: string | undefined, isOutGiven: boolean): Omit<ProjectReview, "lint"> {
  if (!commit) return { changes: [], note: "There is no git commit to compare with." };
  try {
    const baseline = readBaseline(commit, built.config, isOutGiven);
    if (baseline) return { changes: problemsOf(changesSince(baseline, ofEveryKind(built)), built) };
    return { changes: [], note: "The last commit holds no tools.json, so there is nothing to compare with." };
  } catch (error) {
    if (error instanceof CannotRun) return { changes: [], note: error.message };
    throw error;
  }
}

/** The lint findings, and the changes since the last commit. */
export function reviewOf(built: Built, isOutGiven: boolean): ProjectReview {
  const [known, commit] = [reviews.get(built), lastCommit(built)];
  if (known && known.commit === commit) return known;
  const findings = known?.lint ?? problemsOf(lint(built, built.config).findings, built);
  const review = { commit, lint: findings, ...changesAt(built, commit, isOutGiven) };
  reviews.set(built, review);
  return review;
}
