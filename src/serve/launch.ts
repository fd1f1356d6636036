import { spawn } from "node:child_process";
import { once } from "node:events";
import { fstatSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { parseEnv } from "node:util";
import { CannotRun } from "../diagnostics/cannot-run.js";
import { absolutePath, withSlashes } from "../files/paths.js";
import { readText } from "../files/text.js";
import { PACKAGE_ROOT } from "../installation.js";
import { compile, type Linking, type ServedSources } from "./compile.js";
import { type HostJob, INPUT, JOB_FILE, OUTPUT, PROGRAM_FILE, SERVER_FILE, type Task } from "./job.js";
import { prelude } from "./location-plugin.js";

const HOST = join(PACKAGE_ROOT, "dist/host.js");
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** As with Node's own flag, a later file wins over an earlier one, and the real environment over both. */
export function environment(files: string[]): NodeJS.ProcessEnv {
  const parsed = files.map((file) => {
    const text = readText(file);
    if (text === undefined) throw new CannotRun(`There is no file at ${file}.`, "Check the path given to --env-file.");
    return parseEnv(text);
  });
  return Object.assign({}, ...parsed, process.env);
}

/** The host cannot open a file or a terminal as a socket, nor on Windows a pipe that another process made. */
function canHandOver(descriptor: number): boolean {
  const stats = process.platform !== "win32" && fstatSync(descriptor);
  return stats && (stats.isFIFO() || stats.isSocket());
}

async function runHost(
  folder: string,
  env: NodeJS.ProcessEnv,
  relaysStdin: boolean,
  isDirect: boolean,
): Promise<number> {
  const host = spawn(process.execPath, ["--enable-source-maps", HOST, folder], {
    env,
    stdio: ["ignore", 2, 2, "pipe", "pipe", ...(isDirect ? [0, 1] : [])],
  });
  const [input, output] = [host.stdio[INPUT], host.stdio[OUTPUT]] as [Writable, Readable];
  // Either end may hang up first, and the host's exit code says all there is to say.
  for (const stream of [input, output]) stream.on("error", () => {});
  output.pipe(process.stdout, { end: false });
  process.stdout.on("error", () => host.kill());
  if (relaysStdin) process.stdin.pipe(input);
  for (const signal of SIGNALS) process.on(signal, () => host.kill(signal));
  const [code, signal] = (await once(host, "close")) as [number | null, NodeJS.Signals];
  if (relaysStdin) process.stdin.destroy();
  return code ?? 128 + constants.signals[signal];
}

/** The program stays in its project: Node loads the packages there, and each source file knows its own path. */
export function inPlace(root: string, outfile: string): Linking {
  return {
    sdk: `require(${JSON.stringify(SERVER_FILE)}).sdk`,
    handOver: "export default program;",
    locate: (path) => JSON.stringify(path),
    options: {
      outfile,
      target: `node${process.versions.node}`,
      sourcemap: "inline",
      banner: { js: prelude(JSON.stringify(join(root, "package.json"))) },
    },
  };
}

/**
 * Runs the user's tools in a process of their own, and resolves to its exit code. That process has stderr for its
 * stdout, so nothing that a tool or its own children write there, even by descriptor, can mix with the reply.
 */
export async function launch(task: Task, sources: ServedSources, envFiles: string[] = []): Promise<number> {
  const env = environment(envFiles);
  const root = withSlashes(realpathSync(sources.config.root));
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "toolcast-")));
  try {
    const file = join(folder, PROGRAM_FILE);
    const compiled = await compile(sources, inPlace(root, file));
    if ("problems" in compiled) {
      process.stderr.write(`Could not load the tools:\n${compiled.problems.join("\n")}\n`);
      return 1;
    }
    writeFileSync(file, compiled.code);
    const usesStdin = task.kind === "serve" && !task.address;
    const isDirect = usesStdin && [0, 1].every(canHandOver);
    const job: HostJob = { task, isDirect, root, out: absolutePath(root, sources.config.out) };
    writeFileSync(join(folder, JOB_FILE), JSON.stringify(job));
    return await runHost(folder, env, usesStdin && !isDirect, isDirect);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
