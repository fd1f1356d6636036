import { spawnSync } from "node:child_process";

interface GitAnswer {
  ok: boolean;
  /** Without a byte-order mark. */
  output: string;
  /** The first line of its error, always in English, or why it could not be started. */
  complaint: string;
  /** Set when git could not be started. */
  error: NodeJS.ErrnoException | undefined;
}

/** Runs git in a folder. A path among the arguments is never taken for a pattern. */
export function runGit(cwd: string, args: string[]): GitAnswer {
  const options = { cwd, maxBuffer: Infinity, env: { ...process.env, LC_ALL: "C" } };
  const { status, stdout, stderr, error } = spawnSync("git", ["--literal-pathspecs", ...args], options);
  if (error) return { ok: false, output: "", complaint: error.message, error };
  const [complaint = ""] = stderr.toString().trim().split("\n", 1);
  return { ok: status === 0, output: new TextDecoder().decode(stdout), complaint, error };
}
