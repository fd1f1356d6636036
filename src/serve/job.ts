import { join } from "node:path";
import { PACKAGE_ROOT } from "../installation.js";
import type { ServerInfo } from "./info.js";
import type { Folders } from "./server/failure.js";
import type { Address } from "./server/http.js";

/** What the CLI asks of the process that runs the user's code. */
export type Task =
  | { kind: "call"; name: string; args: string; approve: boolean }
  | { kind: "serve"; info: ServerInfo; address: Address | undefined };

export interface HostJob extends Folders {
  task: Task;
  /** The host is given the client's own pipes, so that no message has to pass through the CLI. */
  isDirect: boolean;
}

/** `server/index.ts`, built with the MCP SDK. */
export const SERVER_FILE: string = join(PACKAGE_ROOT, "dist/server.cjs");

/** The files in the private folder that the CLI hands over. */
export const JOB_FILE = "job.json";
export const PROGRAM_FILE = "tools.mjs";

/**
 * The descriptors that stand for the CLI's stdin and stdout. The host's own stdout leads to stderr. They are two
 * because on Windows a pending read holds up a write to the same pipe: https://github.com/nodejs/node/issues/29238
 */
export const INPUT = 3;
export const OUTPUT = 4;

/** For a job that `isDirect`, the CLI's stdin and stdout themselves. */
export const DIRECT_INPUT = 5;
export const DIRECT_OUTPUT = 6;
