// Writing a migration: all of it or nothing, and never over work that git does not have.
import { rmSync, writeFileSync } from "node:fs";
import { CannotRun } from "../diagnostics/cannot-run.js";
import { fullMessage } from "../diagnostics/finding.js";
import { runGit } from "../files/git.js";
import { applyChanges, type FileChange, readExactly } from "../init/changes.js";
import { writeOutput } from "../output/write.js";
import type { Migration } from "./plan.js";

/** Outside a repository, or with no git, there is nothing to ask. */
function refuseUncommitted(root: string, files: string[]): void {
  const status = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"];
  const { ok, output, complaint, error } = runGit(root, [...status, "--", ...files]);
  if (error?.code === "ENOENT" || /not a git repository/.test(complaint)) return;
  if (!ok)
    throw new CannotRun(`git could not say which files have changes (${complaint}).`, "Fix that, and run this again.");
  const changed = output
    .split("\0")
    .slice(0, -1)
    .map((entry) => entry.slice(3));
  if (changed.length === 0) return;
  throw new CannotRun(
    `Nothing was written, because git has uncommitted changes in ${changed.join(", ")}.`,
    "Commit or stash them first, so that the migration can be reviewed and undone. --dry-run shows it.",
  );
}

export function writeMigration({ config, output }: Migration, changes: FileChange[]): void {
  refuseUncommitted(
    config.root,
    changes.filter(({ creates }) => !creates).map(({ file }) => file),
  );
  const earlier = changes.map(({ file, text }) => ({ file, text, before: readExactly(file) }));
  try {
    applyChanges(changes);
    const [obstacle] = writeOutput(config, output).findings;
    if (obstacle) throw new CannotRun("Nothing was written.", fullMessage(obstacle));
  } catch (error) {
    for (const { file, text, before } of earlier) {
      if (readExactly(file) !== text) continue;
      if (before === undefined) rmSync(file);
      else writeFileSync(file, before);
    }
    throw error;
  }
}
