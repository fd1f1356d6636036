import { succeed } from "./processes.js";

const SETTINGS = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((one) => [
  "-c",
  one,
]);

export const git = (cwd, ...args) => succeed(cwd, "git", [...SETTINGS, ...args]);

/** Commits everything in `cwd`, which becomes a repository if it is none. */
export async function commit(cwd) {
  await git(cwd, "init", "-b", "main");
  await git(cwd, "add", "-A");
  await git(cwd, "commit", "--allow-empty", "-m", "Save");
}
