import {
  type McpHandlerRequestOptions,
  type McpServerFactory,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { callerOf } from "./caller.js";
import type { SessionLimits } from "./settings.js";

interface Session {
  transport: WebStandardStreamableHTTPServerTransport;
  subject: string | undefined;
  /** How many of its requests are open, and how many of those are calls and not the stream of notifications. */
  open: number;
  calls: number;
  idleTimer?: NodeJS.Timeout;
}

export interface SessionRequestOptions extends McpHandlerRequestOptions {
  /** Takes a function to call when the response has ended or the client has gone. */
  onEnd(listener: () => void): void;
}

interface Sessions {
  /** Answers an `initialize` request with a new session. */
  start(request: Request, exchange: SessionRequestOptions): Promise<Response>;
  /** Answers a request that names a session. */
  resume(id: string, request: Request, exchange: SessionRequestOptions): Promise<Response>;
}

const refusal = (status: number, code: number, message: string) =>
  Response.json({ jsonrpc: "2.0", error: { code, message }, id: null }, { status });

/** Of the subject that has the most, so that one caller cannot push out the others: its least recently used. */
function sessionToEnd(sessions: Session[]): Session | undefined {
  const counts = new Map<string | undefined, number>();
  for (const { subject } of sessions) counts.set(subject, (counts.get(subject) ?? 0) + 1);
  const most = [...counts.values()].reduce((left, right) => Math.max(left, right), 0);
  return sessions.find(({ subject, calls }) => calls === 0 && counts.get(subject) === most);
}

/** The protocol sessions of clients on a 2025 revision, which can be asked something only within one. */
export function createSessions(factory: McpServerFactory, { max = 1000, idleMs = 1_800_000 }: SessionLimits): Sessions {
  /** The least recently used comes first. */
  const sessions = new Map<string, Session>();

  function forward(id: string, session: Session, request: Request, exchange: SessionRequestOptions): Promise<Response> {
    const calls = request.method === "POST" ? 1 : 0;
    sessions.delete(id);
    sessions.set(id, session);
    clearTimeout(session.idleTimer);
    session.open += 1;
    session.calls += calls;
    exchange.onEnd(() => {
      session.open -= 1;
      session.calls -= calls;
      if (session.open > 0 || !sessions.has(id)) return;
      session.idleTimer = setTimeout(() => void session.transport.close(), idleMs).unref();
    });
    return session.transport.handleRequest(request, exchange);
  }

  return {
    async start(request, exchange) {
      const { authInfo } = exchange;
      const id = crypto.randomUUID();
      const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => id });
      const session: Session = { transport, subject: callerOf(authInfo)?.subject, open: 0, calls: 0 };
      transport.onclose = () => {
        clearTimeout(session.idleTimer);
        sessions.delete(id);
      };
      const server = await factory({ era: "legacy", requestInfo: request, ...(authInfo && { authInfo }) });
      await server.connect(transport);
      // Nothing is awaited between counting the sessions and adding this one, so the limit holds under any load.
      if (sessions.size >= max) void sessionToEnd([...sessions.values()])?.transport.close();
      const response =
        sessions.size < max
          ? await forward(id, session, request, exchange)
          : refusal(503, -32000, "Too many sessions are in use. Try again later.");
      if (!response.ok) await transport.close();
      return response;
    },
    async resume(id, request, exchange) {
      const session = sessions.get(id);
      // Another subject's session looks like one that has ended.
      if (!session || session.subject !== callerOf(exchange.authInfo)?.subject) {
        return refusal(404, -32001, "Session not found");
      }
      return forward(id, session, request, exchange);
    },
  };
}
