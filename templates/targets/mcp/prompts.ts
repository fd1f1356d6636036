import { type GetPromptResult, isSpecType, type PromptMessage, type Server } from "@modelcontextprotocol/server";
import { hasOnlyKeys } from "../../runtime/mcp/lookalikes.js";
import { sentParts } from "../../runtime/results/data.js";
import type { ToolMessage } from "../../runtime/types/call.js";
import { type Fields, kindOf, read } from "../../runtime/values.js";
import { show } from "../../runtime/words.js";
import { jsonBytes, mediaBlocks, textBlock } from "./content.js";
import { foundNothing, runDocument } from "./documents.js";
import { listableOf, promptListing } from "./listing.js";
import { findNamed } from "./lookup.js";
import { invalidParams, route, routeList, textParam } from "./routes.js";
import type { Service } from "./service.js";

/** A string, or a `role` with `content` that is a string or a content block. */
function promptMessage(item: unknown): PromptMessage | undefined {
  if (typeof item === "string") return { role: "user", content: textBlock(item) };
  const content = read(item, "content");
  const given = read(item, "role");
  // MCP has no role for instructions.
  const role = given === "system" || given === "developer" ? "user" : given;
  const message = { role, content: typeof content === "string" ? textBlock(content) : content };
  return isSpecType.PromptMessage(message) ? (message as PromptMessage) : undefined;
}

/** Data that is no list of messages is one message from the user, as JSON. Blobs follow the text. */
async function promptResult(message: ToolMessage, most: number): Promise<GetPromptResult> {
  if (foundNothing(message)) throw invalidParams(`${message.name} has no messages for these arguments.`);
  const { data, hasOwnText, cutLine } = sentParts(message);
  // The form of the SDK's result, from a function that does not have its type.
  const isResult = Array.isArray(read(data, "messages")) && hasOnlyKeys(data, ["messages", "description", "_meta"]);
  const items = hasOwnText ? [message.content] : [isResult ? read(data, "messages") : data, cutLine ?? []].flat();
  const converted = items.map(promptMessage);
  const messages = converted.includes(undefined) ? [promptMessage(message.content)] : converted;
  const files = await mediaBlocks(message, most - jsonBytes(messages));
  const [description, _meta] = isResult ? [read(data, "description"), read(data, "_meta")] : [];
  return {
    ...(typeof description === "string" && { description }),
    ...(kindOf(_meta) === "object" && { _meta: _meta as Fields }),
    messages: [...(messages as PromptMessage[]), ...files.map((content) => ({ role: "user" as const, content }))],
  };
}

export function servePrompts(server: Server, service: Service): void {
  routeList(server, service, ["prompts/list", "prompts", "name"], ({ prompts = [] }) =>
    prompts.map((prompt) => promptListing(listableOf(prompt))),
  );
  route(server, service, "prompts/get", async (asked) => {
    const { params, registry, others } = asked;
    const name = textParam(params, "name");
    const args = params["arguments"] ?? {};
    if (typeof args !== "object") throw invalidParams('The request needs "arguments" as an object.');
    const found = findNamed(registry, registry.prompts, name, args);
    if (!found) return (await others()) ?? Promise.reject(invalidParams(`There is no prompt named ${show(name)}.`));
    return runDocument(server, service, asked, found, (message) => promptResult(message, service.maxReplyBytes));
  });
}
