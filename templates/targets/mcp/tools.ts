import {
  type CallToolResult,
  fromJsonSchema,
  type JsonSchemaType,
  type Server,
  type StandardSchemaV1,
} from "@modelcontextprotocol/server";
import { sdkResultOf } from "../../runtime/mcp/sdk-results.js";
import { textStart } from "../../runtime/results/budget.js";
import { isToolResult } from "../../runtime/results/tool-result.js";
import type { JsonSchema } from "../../runtime/schema/json-schema.js";
import type { ToolMessage } from "../../runtime/types/call.js";
import type { AnyTool } from "../../runtime/types/tool.js";
import { remember } from "../../runtime/values.js";
import { jsonBytes, mediaBlocks, textBlock, withBlobs } from "./content.js";
import { runExchange } from "./exchange.js";
import { listableOf, listing, mayHoldFiles, promisedOutput } from "./listing.js";
import { ranWithProblem, TYPE_MISMATCH } from "./problems.js";
import { invalidParams, route, routeList, textParam } from "./routes.js";
import type { Service } from "./service.js";

/** What a tool's listing promises of its results, and the check that a client will make of them. */
interface Promised {
  schema: JsonSchema;
  check: StandardSchemaV1;
}

const toolListings = /* @__PURE__ */ new WeakMap<AnyTool, object>();
const toolPromises = /* @__PURE__ */ new WeakMap<AnyTool, Promised | undefined>();

const promisedBy = (tool: AnyTool): Promised | undefined =>
  remember(toolPromises, tool, () => {
    const schema = promisedOutput(listableOf(tool));
    return schema && { schema, check: fromJsonSchema(schema as JsonSchemaType) };
  });

async function callResult(message: ToolMessage, tool: AnyTool | undefined, most: number): Promise<CallToolResult> {
  const passed = sdkResultOf(message) as CallToolResult | undefined;
  if (passed) return withBlobs(passed, message, most);
  const content = [textBlock(message.content)];
  if (message.status === "error") return { content, isError: true };
  // Beside a file the structure holds only words that stand for it, and some clients show that in place of the content.
  const isTyped = !!tool && (!!promisedBy(tool) || (!message.attachments && mayHoldFiles(tool)));
  const data = isTyped || isToolResult(message.value) ? message.data : undefined;
  for (const link of message.links ?? []) content.push({ ...link, type: "resource_link" } as never);
  if (message.attachments) content.push(...(await mediaBlocks(message, most - jsonBytes([content, data]))));
  return data === undefined ? { content } : { content, structuredContent: data };
}

async function heldTo({ check }: Promised, result: CallToolResult, message: ToolMessage): Promise<CallToolResult> {
  if (result.isError) return result;
  const { structuredContent = null } = result;
  const { issues } = await check["~standard"].validate(structuredContent);
  if (issues) return ranWithProblem(message, TYPE_MISMATCH, result.content);
  return { ...result, structuredContent };
}

/** A reply past the client's limit would end its session. */
function fitted(result: CallToolResult, message: ToolMessage, most: number): CallToolResult {
  // No character takes more than six bytes, so most results need no measuring.
  const isSmall = result.content.length === 1 && !sdkResultOf(message) && !isToolResult(message.value);
  if ((isSmall && message.content.length * 12 < most) || jsonBytes(result) <= most) return result;
  const start = textStart(message.content, Math.min(100_000, Math.floor(most / 12)));
  return ranWithProblem(message, "Its result is too large to send, and starts:", [textBlock(start)]);
}

export function serveTools(server: Server, service: Service): void {
  routeList(server, service, ["tools/list", "tools", "name"], ({ tools }) =>
    tools.map(
      (tool) => service.listings.get(tool.name) ?? remember(toolListings, tool, () => listing(listableOf(tool))),
    ),
  );
  route(server, service, "tools/call", async ({ incoming, params, request, registry, others }) => {
    const call = { name: textParam(params, "name"), args: params["arguments"] ?? {} };
    const tool = registry.get(call.name);
    const theirs = tool ? undefined : await others();
    if (theirs) return theirs;
    async function reply(message: ToolMessage): Promise<CallToolResult> {
      // A wrong name within the arguments, as of `call_tool`, is for the model to read.
      if (!tool && message.error?.kind === "unknown_tool") throw invalidParams(message.content);
      const promised = tool && promisedBy(tool);
      const { maxReplyBytes: most } = service;
      const made = await callResult(message, tool, most);
      const result = fitted(promised ? await heldTo(promised, made, message) : made, message, most);
      return server.projectCallToolResult(result, promised?.schema as never);
    }
    return runExchange(server, service, { registry, call, reply }, incoming, request);
  });
}
