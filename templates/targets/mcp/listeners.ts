// On revision 2026-07-28 the SDK keeps the subscriptions, and would tell anyone of any resource's changes.
import type { McpRequestContext, Server, ServerContext, ServerEvent } from "@modelcontextprotocol/server";
import { findResource } from "./lookup.js";
import type { ServedRegistry, Service } from "./service.js";

export type Listener = (event: ServerEvent) => void;

/** The SDK makes no `ServerContext` for a `subscriptions/listen` request, so this has only what tells who is asking. */
function listenRequest({ authInfo, requestInfo: req }: McpRequestContext): ServerContext {
  return { mcpReq: { method: "subscriptions/listen" }, ...(req && { http: { req, authInfo } }) } as ServerContext;
}

/** Passes on a resource's change only if the caller's list has the resource. An unknown caller's has none. */
export function withinList(
  listener: Listener,
  server: Server,
  service: Service,
  caller: McpRequestContext | undefined,
): Listener {
  let list: Promise<ServedRegistry> | undefined;
  return (event) => {
    if (event.kind !== "resource_updated") return listener(event);
    if (!caller) return server.onerror?.(new Error(UNKNOWN_CALLER));
    list ??= Promise.resolve(service.registryFor(server, listenRequest(caller)));
    list.then(
      (registry) => findResource(registry, event.uri) && listener(event),
      // The server's `onerror` has been told.
      () => {
        list = undefined;
      },
    );
  };
}

const UNKNOWN_CALLER =
  "A resource's change was not sent, as the listener's list is not known. Pass on the argument of the SDK's factory, as in register(server, caller).";
