import type { McpServerFactory, ServerEventBus } from "@modelcontextprotocol/server";

/** What a transport is given to serve. */
export interface Factory extends McpServerFactory {
  bus: ServerEventBus;
}
