/** What the CLI asks of the process that runs the user's code. */
export type Task =
  | { kind: "call"; name: string; args: string; approve: boolean }
  | { kind: "serve"; port: number | undefined; name: string; version: string };

export interface Job {
  task: Task;
  /** The absolute project root, which places are shown relative to. */
  root: string;
  /** The absolute output folder. */
  out: string;
}

/** The files in the private folder that the CLI hands over. */
export const JOB_FILE = "job.json";
export const BUNDLE_FILE = "tools.mjs";

/** The descriptor that stands for the CLI's stdin and stdout. The host's own stdout leads to stderr. */
export const CHANNEL = 3;
