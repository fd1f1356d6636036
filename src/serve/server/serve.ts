import { setTimeout as sleep } from "node:timers/promises";
import type { McpRequestContext, McpServer, ServerContext } from "@modelcontextprotocol/server";
import { overlay } from "../../../templates/runtime/calls/context.js";
import type { Registry } from "../../../templates/runtime/types/registry.js";
import { CannotRun } from "../../diagnostics/cannot-run.js";
import { contentsInWords } from "../contents.js";
import type { ServerInfo } from "../info.js";
import { callerOf } from "./caller.js";
import { type ContextModule, refuseMisplacedAuth, refuseMisplacedFilter } from "./context-module.js";
import type { Factory } from "./factory.js";
import { type Address, serveHttp } from "./http.js";
import { type Describe, logLine } from "./process.js";
import { entriesIn, isSupplied, prepare, type ServedProgram } from "./program.js";
import type { ServerRequest, ServerSettings } from "./settings.js";
import { type Channel, serveChannel } from "./stdio.js";

const CLEAN_UP_MS = 5000;

const requestOf = ({ http }: ServerContext): ServerRequest => ({
  caller: callerOf(http?.authInfo),
  headers: http?.req?.headers,
});

/** The request's own values win, so that a default in the module never stands in for a caller's identity. */
function contextOf({ values, settings }: ContextModule): (request: ServerContext) => unknown {
  if (!settings.context) return () => values;
  return async (request) => {
    const own = await settings.context?.(requestOf(request));
    if (typeof own !== "object" || own === null) throw new TypeError("server.context must give an object.");
    return overlay(own, values);
  };
}

/** Only `true` lets a tool through, since the promise of an async filter would otherwise allow them all. */
const allowedFor = (request: ServerRequest, registry: Registry, { filter }: ServerSettings): Registry =>
  registry.filter((tool) => filter?.(tool, request) === true);

/** Resolves when SIGTERM has come and the calls have ended. Where the user's code listens too, it gets time to clean up. */
async function terminated(drain: () => Promise<void>): Promise<void> {
  let isShared = false;
  // The listener stays, since under `serve` the signal may come both from the terminal and from the CLI.
  await new Promise<void>((resolve) =>
    process.prependListener("SIGTERM", () => {
      isShared ||= process.listenerCount("SIGTERM") > 1;
      resolve();
    }),
  );
  await drain();
  if (isShared) await sleep(CLEAN_UP_MS);
}

/** Serves the program over MCP until its input ends or it is told to stop, and resolves to the exit code. */
export async function serve(
  program: ServedProgram,
  info: ServerInfo,
  where: Address | Channel,
  describe: Describe,
): Promise<number> {
  const prepared = await prepare(program, describe);
  const { values, settings } = prepared;
  // What a request will supply cannot be known yet. A call whose value is missing then fails.
  const registry = prepared.registry.filter((tool) => settings.context || isSupplied(tool, values, "is not served"));
  const contents = contentsInWords(registry);
  if (!contents) return 1;

  const { stateKey = process.env["TOOLCAST_STATE_KEY"] || undefined, pageSize } = settings;
  if (stateKey !== undefined && Buffer.byteLength(stateKey) < 32) {
    throw new CannotRun(
      "The state key is too short.",
      "Give server.stateKey or TOOLCAST_STATE_KEY 32 characters or more.",
    );
  }
  const options = { ...info, stateKey, pageSize, context: contextOf(prepared), "~listings": program.listings };
  const forRequest = (context: ServerContext) => allowedFor(requestOf(context), registry, settings);
  const bound = program.bindTools(settings.filter ? forRequest : registry, options);
  const onerror = (error: unknown) => logLine(describe(error));
  function create(caller: McpRequestContext): McpServer {
    const mcp = bound(caller);
    mcp.server.onerror = onerror;
    return mcp;
  }
  const factory: Factory = Object.assign(create, { bus: bound.bus });

  const serving = `Serving ${contents}`;
  if ("input" in where) {
    logLine(`${serving} on stdio.`);
    await serveChannel(factory, where, (error) => logLine(error.message));
    return 0;
  }
  const needs = entriesIn(prepared.registry).flatMap((tool) => tool.needs);
  // Beside a default export, the named ones are not even injected.
  for (const exported of [values, program.contextModule ?? {}]) {
    if (!settings.auth) refuseMisplacedAuth(exported);
    if (!settings.filter) refuseMisplacedFilter(exported, needs);
  }
  const { url, drain } = await serveHttp(factory, where, settings, onerror);
  const stopped = terminated(drain);
  logLine(`${serving}${settings.auth ? ", to callers with a valid token," : ""} at ${url}`);
  await stopped;
  return 0;
}
