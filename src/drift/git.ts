// Reading files as they were at a commit. Paths are relative to the folder that git is run in.
import { CannotRun } from "../diagnostics/cannot-run.js";
import { runGit } from "../files/git.js";

function git(cwd: string, ...args: string[]) {
  const answer = runGit(cwd, args);
  if (!answer.error) return answer;
  throw new CannotRun(`Could not run git (${answer.complaint}).`, "Install it, or give --against a manifest file.");
}

function mustGit(cwd: string, ...args: string[]): string {
  const { ok, output, complaint } = git(cwd, ...args);
  if (!ok)
    throw new CannotRun(
      `git could not read the baseline (${complaint}).`,
      "Fix that, or give --against a manifest file.",
    );
  return output;
}

function resolve(cwd: string, ref: string): string | undefined {
  const verify = (name: string) => git(cwd, "rev-parse", "--verify", "--quiet", "--end-of-options", name);
  // The ref is resolved before `^{commit}` is added, since that suffix would become part of a ref such as ":/text".
  const named = verify(ref);
  const commit = named.ok ? verify(`${named.output.trim()}^{commit}`) : named;
  return commit.ok && /^[\da-f]+\n$/.test(commit.output) ? commit.output.trim() : undefined;
}

function howToFetch(ref: string): string {
  const everything = "git fetch --unshallow";
  // Only a plain name goes into a command that someone will paste.
  if (!/^\w[\w./-]*$/.test(ref)) return everything;
  if (/^[\da-f]{7,}$/.test(ref)) return ref.length >= 40 ? `git fetch --depth=1 origin ${ref}` : everything;
  const name = ref.replace(/^(refs\/remotes\/)?origin\//, "");
  return `git fetch --depth=1 origin ${name}:${name === ref ? name : `refs/remotes/origin/${name}`}`;
}

/** The commit that `ref` names. Throws `CannotRun`, with the next step, when there is none. */
export function commitOf(cwd: string, ref: string): string {
  const neither = `The baseline ${JSON.stringify(ref)} is neither a file nor a git ref`;
  const shallow = git(cwd, "rev-parse", "--is-shallow-repository");
  if (!shallow.ok) {
    throw new CannotRun(
      `${neither} (${shallow.complaint}).`,
      "Give the path of a tools.json, or run this in a git repository.",
    );
  }
  const commit = resolve(cwd, ref);
  if (commit) return commit;
  if (ref !== "" && resolve(cwd, `origin/${ref}`)) throw new CannotRun(`${neither}.`, `Did you mean origin/${ref}?`);
  if (shallow.output.trim() === "true" && !ref.endsWith(".json")) {
    const next = `Fetch it with \`${howToFetch(ref)}\`, or set \`fetch-depth: 0\` on actions/checkout.`;
    throw new CannotRun(`${neither} in this shallow clone.`, next);
  }
  throw new CannotRun(`${neither}.`, "Check its spelling, or run `git fetch` first.");
}

/** The files at or under `path`. */
export const filesAt = (cwd: string, commit: string, path: string): string[] =>
  mustGit(cwd, "ls-tree", "-r", "-z", "--name-only", commit, "--", path).split("\0").slice(0, -1);

/** Without its byte-order mark. Undefined when the commit has no such file. */
export const textAt = (cwd: string, commit: string, path: string): string | undefined =>
  filesAt(cwd, commit, path).length > 0 ? mustGit(cwd, "cat-file", "blob", `${commit}:./${path}`) : undefined;
