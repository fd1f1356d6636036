// What all the servers of one `bindTools` share.
import {
  type AuthInfo,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { McpNotifier } from "../../runtime/mcp/context-types.js";
import type { ResourcesAndPrompts } from "../../runtime/mcp/resources-and-prompts.js";
import type { Registry } from "../../runtime/types/registry.js";
import type { AnyTool } from "../../runtime/types/tool.js";
import { show } from "../../runtime/words.js";
import { MAX_REPLY_BYTES } from "./content.js";
import { type StateCodec, stateCodec } from "./state.js";

/** The SDK's request, with what the token check found at hand. */
export type IncomingRequest = ServerContext & { authInfo: AuthInfo | undefined };

export type RegistrySource<Tools extends AnyTool = AnyTool, Needs = unknown> =
  Registry<Tools, Needs> | ((request: IncomingRequest) => Registry<Tools, Needs> | Promise<Registry<Tools, Needs>>);

export interface ServiceOptions<Needs = unknown> {
  /** Gives the injected values for one call, such as the user that `request.authInfo` names. */
  context?: ((request: IncomingRequest) => Needs | Promise<Needs>) | undefined;
  /** The most entries in one page of a list. Unless it is set, a list is one page. */
  pageSize?: number | undefined;
  /** A secret of 32 bytes or more, the same in every process, that signs what a client carries between a call's rounds. */
  stateKey?: string | Uint8Array | undefined;
  /** The official clients end a stdio session at a message of 10 MiB, so this is a little less unless it is set. */
  maxReplyBytes?: number | undefined;
  /** For `toolcast bundle`, which makes each tool's entry of `tools/list` as it builds. */
  "~listings"?: readonly { name: string }[] | undefined;
}

export type ServedRegistry = Registry & ResourcesAndPrompts;

export interface Service {
  registryFor(server: Server, request: ServerContext): ServedRegistry | Promise<ServedRegistry>;
  contextFor(server: Server, request: ServerContext): unknown;
  /** A function may give a registry with either, so the server must then offer both. */
  hasResources: boolean;
  hasPrompts: boolean;
  pageSize: number;
  maxReplyBytes: number;
  listings: ReadonlyMap<string, object>;
  state: StateCodec;
  notify: McpNotifier;
}

/** Runs a callback of the application's. The SDK would send the client what it throws, which may hold anything. */
async function prepare<Value>(
  server: Server,
  request: ServerContext,
  callback: (request: IncomingRequest) => Value | Promise<Value>,
): Promise<Value> {
  try {
    return await callback({ ...request, authInfo: request.http?.authInfo });
  } catch (cause) {
    if (cause instanceof ProtocolError) throw cause;
    const error = new ProtocolError(ProtocolErrorCode.InternalError, "The server could not prepare the call.");
    server.onerror?.(Object.assign(error, { cause }));
    throw error;
  }
}

export function startService(source: RegistrySource, options: ServiceOptions, notify: McpNotifier): Service {
  const { context, stateKey, pageSize = Infinity, maxReplyBytes = MAX_REPLY_BYTES } = options;
  for (const [name, amount] of Object.entries({ pageSize, maxReplyBytes })) {
    if (!(amount >= 1 && amount === Math.floor(amount))) {
      throw new RangeError(`The option ${name} must be a whole number that is at least 1, got ${show(amount)}.`);
    }
  }
  const has = (key: keyof ResourcesAndPrompts) =>
    typeof source === "function" || !!(source as ServedRegistry)[key]?.length;
  return {
    registryFor: (server, request) => (typeof source === "function" ? prepare(server, request, source) : source),
    contextFor: (server, request) => context && prepare(server, request, context),
    hasResources: has("resources"),
    hasPrompts: has("prompts"),
    pageSize,
    maxReplyBytes,
    listings: new Map(options["~listings"]?.map((entry) => [entry.name, entry])),
    state: stateCodec(stateKey),
    notify,
  };
}
