// Change notices, from the application to each client that is connected.
import {
  PerRequestHTTPServerTransport,
  type Server,
  type ServerEvent,
  type ServerEventBus,
} from "@modelcontextprotocol/server";
import type { McpNotifier } from "../../runtime/mcp/context-types.js";
import type { Listener } from "./listeners.js";
import { whileConnected } from "./sdk-internals.js";

export function notifierOf(bus: ServerEventBus): McpNotifier {
  return {
    toolsChanged: () => bus.publish({ kind: "tools_list_changed" }),
    promptsChanged: () => bus.publish({ kind: "prompts_list_changed" }),
    resourcesChanged: () => bus.publish({ kind: "resources_list_changed" }),
    resourceUpdated: (uri) => bus.publish({ kind: "resource_updated", uri }),
  };
}

async function sendChange(server: Server, event: ServerEvent): Promise<void> {
  if (event.kind === "tools_list_changed") await server.sendToolListChanged();
  else if (event.kind === "prompts_list_changed") await server.sendPromptListChanged();
  else if (event.kind === "resources_list_changed") await server.sendResourceListChanged();
  else await server.sendResourceUpdated({ uri: event.uri });
}

/** Passes the bus's events on while the server has a lasting connection. One that is never connected holds nothing. */
export function followChanges(
  server: Server,
  bus: ServerEventBus,
  subscribed: ReadonlySet<string>,
  narrow: (listener: Listener) => Listener,
): void {
  // A server without the capability, or a client that has gone away, has nothing to be told.
  const tell: Listener = (event) => void sendChange(server, event).catch(() => {});
  const tellIfListed = narrow(tell);
  const send: Listener = (event) => {
    const revision = server.getNegotiatedProtocolVersion();
    if (revision === undefined) return;
    // From revision 2026-07-28 on, the SDK's stdio entry keeps the subscriptions and filters by them.
    if (revision >= "2026-07-28") tellIfListed(event);
    else if (event.kind !== "resource_updated" || subscribed.has(event.uri)) tell(event);
  };
  whileConnected(server, (transport) =>
    // For a single request, the handler itself reads the bus.
    transport instanceof PerRequestHTTPServerTransport ? undefined : bus.subscribe(send),
  );
  if (!server.transport) return;
  // The client may have listed already, before the registry was added.
  for (const list of ["tools", "resources", "prompts"] as const) send({ kind: `${list}_list_changed` });
}
