// The places where the SDK has no public hook.
import type {
  JSONRPCRequest,
  Result,
  Server,
  ServerContext,
  ServerEventBus,
  Transport,
} from "@modelcontextprotocol/server";
import { remember } from "../../runtime/values.js";
import type { Listener } from "./listeners.js";

type RequestHandler = (request: JSONRPCRequest, context: ServerContext) => Promise<Result>;

const sdkChanged = (change: string): Error =>
  new Error(`This @modelcontextprotocol/server ${change}. Install version 2.6, or update toolcast and generate again.`);

/**
 * Gives what the SDK puts around a handler of its own: it checks the result and the client's capabilities, and asks a
 * 2025 client what an `InputRequiredResult` wants. We answer from middleware, to leave a server's handlers in place.
 */
export function handlerWrapperOf(server: Server): (method: string, handler: RequestHandler) => RequestHandler {
  const { _wrapHandler: wrap } = server as unknown as { _wrapHandler?: unknown };
  if (typeof wrap !== "function" || wrap.length !== 2) throw sdkChanged("has no _wrapHandler(method, handler)");
  return wrap.bind(server);
}

/** Calls `start` for the server's connection, present or to come, and what that returns when the connection closes. */
export function whileConnected(server: Server, start: (transport: Transport) => (() => void) | undefined): void {
  let known = server.transport;
  function follow(transport: Transport): void {
    const stop = server.transport === transport && start(transport);
    if (!stop) return;
    const { onclose } = transport;
    transport.onclose = () => {
      stop();
      onclose?.();
    };
  }

  const connect = server.connect.bind(server);
  server.connect = async (transport) => {
    known = server.transport ?? transport;
    await connect(transport);
    follow(transport);
  };
  // A connection that is made in another way would get no change notices, and nobody would know.
  server.use("tools/list", (request, context, next) => {
    if (server.transport && server.transport !== known) throw sdkChanged("connects without calling Server.connect");
    return next(request, context);
  });
  if (known) follow(known);
}

type WrapListener = (listener: Listener) => Listener;
type OnListen = (server: Server, wrap: WrapListener) => void;

/** A server may bind its tools for each request, on one bus. */
const interceptions = /* @__PURE__ */ new WeakMap<ServerEventBus, OnListen>();

/**
 * Gives a way to wrap the listener that `createMcpHandler` puts on the bus for a server's request. The handler answers
 * `subscriptions/listen` before any middleware: it closes the server unconnected, and subscribes in the same tick.
 */
export const interceptListens = (bus: ServerEventBus): OnListen => remember(interceptions, bus, () => intercept(bus));

function intercept(bus: ServerEventBus): OnListen {
  let pending: WrapListener | undefined;
  const subscribe = bus.subscribe.bind(bus);
  bus.subscribe = (listener) => subscribe(pending ? pending(listener) : listener);
  return (server, wrap) => {
    const close = server.close.bind(server);
    server.close = () => {
      if (server.transport) return close();
      pending = wrap;
      void Promise.resolve().then(() => {
        pending = undefined;
      });
      return close();
    };
  };
}
