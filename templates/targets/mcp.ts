import {
  type Implementation,
  InMemoryServerEventBus,
  type McpRequestContext,
  McpServer,
  type ServerEventBus,
} from "@modelcontextprotocol/server";
import type { McpNotifier } from "../runtime/mcp/context-types.js";
import type { AnyTool } from "../runtime/types/tool.js";
import { mcpDefinitions } from "./about/definitions.js";
import type { AboutTarget } from "./about/target.js";
import { MCP } from "./dialects/mcp.js";
import { followChanges, notifierOf } from "./mcp/changes.js";
import { serveCompletion } from "./mcp/completion.js";
import { type Listener, withinList } from "./mcp/listeners.js";
import { servePrompts } from "./mcp/prompts.js";
import { serveResources } from "./mcp/resources.js";
import { interceptListens } from "./mcp/sdk-internals.js";
import { type RegistrySource, type Service, type ServiceOptions, startService } from "./mcp/service.js";
import { serveTools } from "./mcp/tools.js";

/** `name`, `version` and the other keys of the SDK's `Implementation` say how the server introduces itself. */
export interface McpOptions<Needs = unknown> extends ServiceOptions<Needs>, Introduction {
  instructions?: string | undefined;
  /** Carries change notices. Several processes need one that they share. */
  bus?: ServerEventBus | undefined;
}

type Introduction = {
  [Key in "name" | "version" | "title" | "description" | "websiteUrl" | "icons"]?: Implementation[Key] | undefined;
};

/** Nothing else supplies injected values here, so `context` is required while the registry still needs any. */
type OptionsArgument<Needs> =
  Record<never, never> extends Needs
    ? [options?: McpOptions<Needs>]
    : [options: McpOptions<Needs> & { context: NonNullable<McpOptions<Needs>["context"]> }];

export interface McpBinding {
  /** A factory for the SDK's `serveStdio` and `createMcpHandler`. */
  (caller?: McpRequestContext): McpServer;
  /** Adds the registry to a server of your own. What it already has stays. `caller` is the argument of the SDK's factory. */
  register(server: McpServer, caller?: McpRequestContext): McpServer;
  readonly notify: McpNotifier;
  /** Give this to `createMcpHandler`, so that clients on revision 2026-07-28 get the notices over HTTP. */
  readonly bus: ServerEventBus;
}

/** Serves a registry, or the one that a function chooses for each request. Making a server does no work for each tool. */
export function bindTools<Tools extends AnyTool, Needs>(
  registry: RegistrySource<Tools, Needs>,
  ...[options = {}]: OptionsArgument<NoInfer<Needs>>
): McpBinding {
  const { name = "toolcast", version = "0.0.0", title, description, websiteUrl, icons }: McpOptions<Needs> = options;
  const { instructions, bus = new InMemoryServerEventBus() }: McpOptions<Needs> = options;
  const introduction = JSON.parse(
    JSON.stringify({ name, version, title, description, websiteUrl, icons }),
  ) as Implementation;
  const notify = notifierOf(bus);
  const service: Service = startService(registry as RegistrySource, options, notify);
  const onListen = typeof registry === "function" ? interceptListens(bus) : undefined;
  const { hasResources, hasPrompts } = service;
  const capabilities = {
    tools: { listChanged: true },
    logging: {},
    ...(hasResources && { resources: { listChanged: true, subscribe: true } }),
    ...(hasPrompts && { prompts: { listChanged: true } }),
    ...((hasResources || hasPrompts) && { completions: {} }),
  };

  function register(mcp: McpServer, caller?: McpRequestContext): McpServer {
    const { server } = mcp;
    const subscribed = new Set<string>();
    // A connected server can declare nothing more, and the SDK throws if it has to.
    const lacks = (list: "tools" | "resources" | "prompts") => list in capabilities && !server.getCapabilities()[list];
    if (!server.transport || lacks("tools") || lacks("resources") || lacks("prompts"))
      server.registerCapabilities(capabilities);
    const narrow = (listener: Listener) => (onListen ? withinList(listener, server, service, caller) : listener);
    followChanges(server, bus, subscribed, narrow);
    onListen?.(server, narrow);
    // `registerTool` would validate before any repair, and convert every schema again for each server.
    serveTools(server, service);
    if (hasResources) serveResources(server, service, subscribed);
    if (hasPrompts) servePrompts(server, service);
    if (hasResources || hasPrompts) serveCompletion(server, service);
    return mcp;
  }

  const create = (caller?: McpRequestContext) =>
    register(new McpServer(introduction, instructions === undefined ? {} : { instructions }), caller);
  return Object.assign(create, { register, notify, bus });
}

export const ABOUT: AboutTarget = { kind: "protocol", dialect: MCP, definitions: mcpDefinitions, takesDots: true };
