// The process that runs the user's code for `call` and `serve`. See `launch.ts`.
import { readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { Socket } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { FoundCall } from "../../templates/targets/mcp/lookup.js";
import {
  DIRECT_INPUT,
  DIRECT_OUTPUT,
  type HostJob,
  INPUT,
  JOB_FILE,
  OUTPUT,
  PROGRAM_FILE,
  SERVER_FILE,
  type Task,
} from "./job.js";
import { describeFailure } from "./server/failure.js";
import { logLine, runProcess, writeTo } from "./server/process.js";
import { entriesIn, isSupplied, prepare, type ServedProgram } from "./server/program.js";

const folder = process.argv.splice(2)[0] ?? "";
const job: HostJob = JSON.parse(readFileSync(join(folder, JOB_FILE), "utf8"));
const describe = (thrown: unknown) => describeFailure(thrown, job);
const fromCli = new Socket({ fd: INPUT, writable: false });
const input = job.isDirect ? new Socket({ fd: DIRECT_INPUT, writable: false }) : fromCli;
const output = new Socket({ fd: job.isDirect ? DIRECT_OUTPUT : OUTPUT, readable: false });

/** Without this, a `process.exit(0)` in the user's code would pass for a call that succeeded. */
function onStrayExit(code: number): void {
  logLine(`Stopped, as the code called process.exit(${code}).`);
  process.exitCode = 1;
}

function abandon(): never {
  process.off("exit", onStrayExit);
  process.exit(1);
}

async function load(): Promise<ServedProgram> {
  try {
    return (await import(pathToFileURL(join(folder, PROGRAM_FILE)).href)).default;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const loadServer = (): typeof import("./server/index.js") => createRequire(import.meta.url)(SERVER_FILE);

/** The call of a tool, a resource or a prompt by its name, or else of a resource by its address. */
function findCall(registry: ServedProgram["registry"], name: string, args: string): FoundCall | undefined {
  const tool = entriesIn(registry).find((one) => one.name === name);
  if (!tool) return loadServer().findResource(registry, name);
  if (registry.tools.includes(tool)) return { tool, registry, call: { name, args } };
  const found = loadServer().findNamed(registry, [tool], name, {});
  return found && { ...found, call: { ...found.call, args } };
}

async function call({ name, args, approve }: Task & { kind: "call" }): Promise<number> {
  const { registry, values, settings } = await prepare(await load(), describe);
  const found = findCall(registry.with(values), name, args);
  if (!found) logLine(`There is no resource at ${name}. Run \`toolcast list\` to see their addresses.`);
  if (!found || !isSupplied(found.tool, values, "cannot run")) return 1;
  const progress = ({ progress: done, total, message }: { progress: number; total?: number; message?: string }) =>
    logLine([total === undefined ? done : `${done}/${total}`, message].join(" ").trim());
  const message = await found.registry.execute({ ...found.call, id: "call" }, { progress, approve: () => approve });
  await writeTo(output, `${message.content}\n`);
  const isDecidedByCode = values["approve"] ?? settings.options?.approve;
  if (message.error?.kind === "denied" && !isDecidedByCode) logLine("Pass --approve to let it run.");
  return message.status === "error" ? 1 : 0;
}

/** Unlike a server, a call fails at an uncaught error or an exit. */
function watchedCall(task: Task & { kind: "call" }): Promise<number> {
  const uncaught = new Promise<number>((resolve) => process.on("uncaughtException", () => resolve(1)));
  process.on("exit", onStrayExit).on("beforeExit", () => process.off("exit", onStrayExit));
  return Promise.race([call(task), uncaught]).finally(() => process.off("exit", onStrayExit));
}

async function serve({ info, address }: Task & { kind: "serve" }): Promise<number> {
  return loadServer().serve(await load(), info, address ?? { input, write: (text) => writeTo(output, text) }, describe);
}

const { task } = job;
for (const stream of new Set([fromCli, input, output])) stream.on("error", abandon);
// Where it carries no requests, this pipe ends only if the CLI is killed, and this process must not outlive it.
if (task.kind === "call" || task.address || job.isDirect) fromCli.on("end", abandon).resume().unref();
void runProcess(() => (task.kind === "call" ? watchedCall(task) : serve(task)), describe);
