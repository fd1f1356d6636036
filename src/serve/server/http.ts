import { once } from "node:events";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { type AuthInfo, createMcpHandler, isInitializeRequest, isLegacyRequest } from "@modelcontextprotocol/server";
import { CannotRun } from "../../diagnostics/cannot-run.js";
import { withoutBrackets } from "./addresses.js";
import { authGate, tokenCheck } from "./auth.js";
import { allowedOriginsOf, headerGuard, publicUrl } from "./exposure.js";
import type { Factory } from "./factory.js";
import { gracePeriod } from "./grace.js";
import { webRequest, withBody, writeResponse } from "./node-http.js";
import { createSessions, type SessionRequestOptions } from "./sessions.js";
import type { ServerSettings } from "./settings.js";

export interface Address {
  /** 0 takes a free one. */
  port: number;
  host?: string | undefined;
}

interface Listening {
  url: URL;
  /** Takes no new connection, and resolves when the calls in flight have ended or have had their time. */
  drain(): Promise<void>;
}

const DRAIN_MS = 8000;
/** Longer than the minute for which load balancers keep a connection, so that none is closed as they use it. */
const KEEP_ALIVE_MS = 75_000;

async function listen(server: Server, port: number, host: string): Promise<URL> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE") {
      throw new CannotRun(`Port ${port} is in use.`, "Choose another, or pass --http 0 for a free one.");
    }
    throw new CannotRun(`Cannot listen at ${host} on port ${port}: ${message}.`, "Check --http and --host.");
  }
  return new URL(`http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/mcp`);
}

/** A 2025 client gets a session when it initializes. Every other request is served alone, and nothing of it is kept. */
function router(factory: Factory, { sessions: limits = {} }: ServerSettings, onerror: (error: unknown) => void) {
  const handler = createMcpHandler(factory, { onerror, bus: factory.bus });
  if (limits.max === 0) return handler.fetch;
  const sessions = createSessions(factory, limits);
  return async (request: Request, exchange: SessionRequestOptions): Promise<Response> => {
    const id = request.headers.get("mcp-session-id");
    const body = exchange.parsedBody as { method?: unknown } | null | undefined;
    const starts = body?.method === "initialize" && isInitializeRequest(body);
    if ((starts || id !== null) && (await isLegacyRequest(request, body))) {
      return starts || id === null ? sessions.start(request, exchange) : sessions.resume(id, request, exchange);
    }
    return handler.fetch(request, exchange);
  };
}

/** Serves MCP over HTTP. Every setting is checked before it listens. */
export async function serveHttp(
  factory: Factory,
  { port, host = "127.0.0.1" }: Address,
  settings: ServerSettings,
  onerror: (error: unknown) => void,
): Promise<Listening> {
  // Node would take an empty host for every address.
  if (host === "") throw new CannotRun("--host is empty.", "Give an address, or leave the flag out.");
  const { auth } = settings;
  const check = auth && tokenCheck(auth);
  const published = publicUrl(host, settings);
  const origins = allowedOriginsOf(settings);
  // An import would slow the start of a server on stdio.
  const server = process.getBuiltinModule("node:http").createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  const own = await listen(server, port, withoutBrackets(host));
  const url = published ?? own;
  const { origin } = url;
  const guard = headerGuard([own, url], origins, settings);
  const gate = auth && check && authGate(auth, check, url, onerror);
  const route = router(factory, settings, onerror);

  async function respond(incoming: IncomingMessage, outgoing: ServerResponse): Promise<Response> {
    const head = webRequest(incoming, outgoing, origin);
    const authInfo: AuthInfo | Response | undefined = guard(head, outgoing) ?? (gate && (await gate(head)));
    // Not `instanceof`, since some packages replace the global `Response`, and a refusal must never pass for a token.
    if (authInfo && !("token" in authInfo)) return authInfo;
    const { request, parsedBody } = await withBody(head, incoming);
    const onEnd = (listener: () => void) => void (outgoing.destroyed ? listener() : outgoing.on("close", listener));
    return route(request, { parsedBody, onEnd, ...(authInfo && { authInfo }) });
  }

  let calls = 0;
  server.on("request", async (incoming, outgoing) => {
    const isCall = Number(incoming.method === "POST" && incoming.headers["mcp-method"] !== "subscriptions/listen");
    calls += isCall;
    try {
      await writeResponse(await respond(incoming, outgoing), outgoing);
    } catch (error) {
      if (!outgoing.destroyed) onerror(error);
      if (outgoing.headersSent) outgoing.destroy();
      else outgoing.writeHead(500).end();
    } finally {
      calls -= isCall;
    }
  });

  async function drain(): Promise<void> {
    server.close();
    await gracePeriod(DRAIN_MS, () => calls > 0);
  }
  return { url: own, drain };
}
