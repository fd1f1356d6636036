// For an `McpServer` of `@modelcontextprotocol/sdk`, version 1. The `mcp` target serves version 2.
import { ToolError } from "../runtime/calls/errors.js";
import type { FormRequest } from "../runtime/mcp/context-types.js";
import { sdkResultOf } from "../runtime/mcp/sdk-results.js";
import type { PendingCall, ToolMessage } from "../runtime/types/call.js";
import type { Signal } from "../runtime/types/platform.js";
import type { Registry } from "../runtime/types/registry.js";
import type { AnyTool } from "../runtime/types/tool.js";
import { read, remember } from "../runtime/values.js";
import type { AboutTarget } from "./about/target.js";
import { executeWithin } from "./frameworks/execute.js";
import { jsonBytes, MAX_REPLY_BYTES, mediaBlocks, textBlock, withBlobs } from "./mcp/content.js";
import { ANSWER_SECONDS, approvalForm, type FormCapabilities, showsForms } from "./mcp/forms.js";
import { listableOf, listing, promisedOutput } from "./mcp/listing.js";
import { ranWithProblem, TYPE_MISMATCH } from "./mcp/problems.js";
import { progressReporter, type ReportedRequest } from "./mcp/progress.js";

/** The part of the SDK's `McpServer` that is used. */
export interface McpServerV1 {
  server: object;
  tool(name: string, handler: never): unknown;
}

/** What the SDK tells a handler about a request. */
export interface RequestV1 {
  signal: Signal;
  requestId: string | number;
  sessionId?: string;
  authInfo?: { token: string; clientId: string; scopes: string[]; extra?: Record<string, unknown> };
}

export interface OptionsV1<Needs> {
  /** Gives the injected values for one call, such as the user that `extra.authInfo` names. */
  context?: ((extra: RequestV1) => Needs | Promise<Needs>) | undefined;
}

interface SdkServer {
  onerror?: (error: Error) => void;
  getClientCapabilities(): FormCapabilities | undefined;
  /** The releases from before forms do not have it. */
  elicitInput?: unknown;
  request(request: object, resultSchema: object, options: object): Promise<{ action?: unknown; content?: unknown }>;
}

interface RequestExtra extends RequestV1, Pick<ReportedRequest, "_meta"> {
  sendNotification: ReportedRequest["notify"];
  /** Added here, since the SDK gives no arguments to a tool that it has no zod schema for. */
  toolcastArguments?: unknown;
}

type SdkHandler = (request: { params?: { arguments?: unknown } }, extra: RequestExtra) => Promise<object>;

const listingsByServer = /* @__PURE__ */ new WeakMap<object, Map<string, object>>();

/** The server's table of our listings. The SDK lists only zod schemas, and has no public way to extend its handlers. */
function listingsOf({ server }: McpServerV1): Map<string, object> {
  const known = listingsByServer.get(server);
  if (known) return known;
  const handlers = read(server, "_requestHandlers") as Map<string, SdkHandler> | undefined;
  const [list, call] = [handlers?.get("tools/list"), handlers?.get("tools/call")];
  if (!handlers || !list || !call) throw new TypeError("register needs an McpServer of @modelcontextprotocol/sdk 1.");
  const listings = new Map<string, object>();
  handlers.set("tools/list", async (request, extra) => {
    const result = (await list(request, extra)) as { tools: { name: string }[] };
    return { ...result, tools: result.tools.map((entry) => ({ ...entry, ...listings.get(entry.name) })) };
  });
  handlers.set("tools/call", (request, extra) =>
    call(
      request,
      listings.has(read(request.params, "name") as string)
        ? { ...extra, toolcastArguments: request.params?.arguments }
        : extra,
    ),
  );
  listingsByServer.set(server, listings);
  return listings;
}

/** The SDK passes this error on to the client, which then opens a URL. */
const asksForUrl = (error: unknown) => error instanceof Error && read(error, "code") === -32042;

/** In this version, a structured result must be an object. */
const hasStructure = (tool: AnyTool) => promisedOutput(listableOf(tool))?.type === "object";

interface CallResult {
  content: object[];
  structuredContent?: unknown;
  isError?: boolean;
}

type StructureCheck = (value: unknown) => { valid: boolean };

const structureChecks = /* @__PURE__ */ new WeakMap<AnyTool, StructureCheck | undefined>();

/** Makes the check that a client will make, with the server's own validator. The earliest releases have none. */
function keepsPromise(server: object, tool: AnyTool, { structuredContent }: CallResult): boolean {
  const validator = read(server, "_jsonSchemaValidator") as
    | { getValidator(schema: unknown): StructureCheck }
    | undefined;
  const check = remember(structureChecks, tool, () => validator?.getValidator(promisedOutput(listableOf(tool))));
  return check?.(structuredContent).valid ?? true;
}

/** The SDK would show the client the message of whatever `context` throws, so only `onerror` gets that. */
async function contextFor<Needs>(server: SdkServer, { context }: OptionsV1<Needs>, extra: RequestV1): Promise<unknown> {
  try {
    return await context?.(extra);
  } catch (cause) {
    const error = Object.assign(new Error("The server could not prepare the call."), { cause });
    server.onerror?.(error);
    throw error;
  }
}

const canAsk = (server: SdkServer): boolean => !!server.elicitInput && showsForms(server.getClientCapabilities() ?? {});

/** Stands for a zod schema that takes anything. Earlier releases call `parse`, and later ones `safeParse`. */
const ANY_ANSWER = { parse: (data: unknown) => data, safeParse: (data: unknown) => ({ success: true, data }) };

/** The filled form, or `undefined` if the user declined or closed it. */
async function askUser(
  server: SdkServer,
  { message, requestedSchema }: Pick<FormRequest, "message" | "requestedSchema">,
  extra: RequestV1,
): Promise<unknown> {
  if (!canAsk(server))
    throw new ToolError("This tool must ask the user a question, and the client cannot show a form.");
  const waiting = { timeout: ANSWER_SECONDS * 1000, signal: extra.signal, relatedRequestId: extra.requestId };
  // `elicitInput` throws on an answer that does not fit, where the runtime repairs it or asks again.
  const question = { method: "elicitation/create", params: { mode: "form", message, requestedSchema } };
  const { action, content } = await server.request(question, ANY_ANSWER, waiting);
  return action === "accept" ? (content ?? {}) : undefined;
}

/** What the user says about running a call. A client that cannot ask has said no. */
async function isApprovedByUser(server: SdkServer, call: PendingCall, extra: RequestV1): Promise<boolean> {
  return canAsk(server) && read(await askUser(server, approvalForm(call), extra), "approve") === true;
}

async function resultFor(message: ToolMessage, tool: AnyTool): Promise<CallResult> {
  const passed = sdkResultOf(message) as CallResult | undefined;
  if (passed) return withBlobs(passed, message, MAX_REPLY_BYTES);
  const content = [textBlock(message.content)];
  if (message.status === "error") return { content, isError: true };
  const result = { content, ...(hasStructure(tool) && { structuredContent: message.data }) };
  if (message.attachments) content.push(...(await mediaBlocks(message, MAX_REPLY_BYTES - jsonBytes(result))));
  return result;
}

async function answer<Needs>(
  { server }: McpServerV1,
  registry: Registry<AnyTool, Needs>,
  tool: AnyTool,
  options: OptionsV1<Needs>,
  { toolcastArguments: args = {}, ...extra }: RequestExtra,
): Promise<object> {
  const mcpReq = { _meta: extra._meta, notify: extra.sendNotification };
  const reporter = progressReporter({ mcpReq }, !!tool.reportsProgress);
  const message = await executeWithin(
    registry,
    { name: tool.name, args },
    {
      supplied: {
        extra,
        authInfo: extra.authInfo,
        elicit: (form: FormRequest) => askUser(server as SdkServer, form, extra),
      },
      given: await contextFor(server as SdkServer, options, extra),
      signal: extra.signal,
      approve: (call) => isApprovedByUser(server as SdkServer, call, extra),
      passThrough: asksForUrl,
      ...(reporter && { progress: reporter.progress, onPartial: reporter.onPartial }),
    },
  ).finally(reporter?.end);
  if (asksForUrl(message.error?.cause)) throw message.error?.cause;
  const result = await resultFor(message, tool);
  const isSendable = result.isError || !hasStructure(tool) || keepsPromise(server, tool, result);
  return isSendable ? result : ranWithProblem(message, TYPE_MISMATCH, result.content);
}

/** `register` adds the registry's tools to a server, beside those that it has. */
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options: OptionsV1<Needs> = {},
): { register<Server extends McpServerV1>(server: Server): Server } {
  return {
    register(server) {
      for (const tool of registry.tools) {
        server.tool(tool.name, ((extra: RequestExtra) => answer(server, registry, tool, options, extra)) as never);
        listingsOf(server).set(tool.name, {
          ...listing(listableOf(tool)),
          ...(!hasStructure(tool) && { outputSchema: undefined }),
        });
      }
      return server;
    },
  };
}

export const ABOUT: AboutTarget = { kind: "bridge" };
