// From a resource's address or a prompt's name to a call that a registry can run.
import { UriTemplate } from "@modelcontextprotocol/server";
import type { ResourcesAndPrompts } from "../../runtime/mcp/resources-and-prompts.js";
import { parsedOrNothing } from "../../runtime/results/data.js";
import { childOf, membersOf } from "../../runtime/schema/members.js";
import type { InputShape } from "../../runtime/schema/shape.js";
import type { ToolCall } from "../../runtime/types/call.js";
import type { Registry } from "../../runtime/types/registry.js";
import type { AnyTool } from "../../runtime/types/tool.js";
import { specOfTool } from "./listing.js";

declare const URLSearchParams: new (query: string) => { getAll(name: string): string[] };

export interface FoundCall {
  tool: AnyTool;
  /** Holds only `tool`, with the options and bound values of the registry that it was found in. */
  registry: Registry;
  call: ToolCall;
}

/** A template's variables are matched by a regular expression, whose time grows quickly with the length. */
const LONGEST_URI = 2048;

/** Addresses and prompts carry only text, which is read as JSON where the parameter takes no such string. */
function fromText(shape: InputShape | false | undefined, text: unknown): unknown {
  const list = shape ? membersOf(shape).find(({ type }) => type === "array") : undefined;
  if (Array.isArray(text)) return list ? text.map((item) => fromText(list.items, item)) : text;
  if (!shape || typeof text !== "string" || shape.check(text)) return text;
  const json = parsedOrNothing(text);
  if (list && !Array.isArray(json)) return [fromText(list.items, text)];
  const losesDigits = typeof json === "number" && Math.abs(json) > Number.MAX_SAFE_INTEGER;
  const isText = membersOf(shape).every(({ type }) => type === "string");
  return json === undefined || losesDigits || isText ? text : json;
}

function foundCall(registry: Registry, tool: AnyTool, texts: object): FoundCall {
  const { input, resultLimit } = specOfTool(tool);
  // A client sends an empty text for a field that the user left blank.
  const given = Object.entries(texts).filter(([key, text]) => text !== "" || input?.required?.includes(key));
  const args = Object.fromEntries(given.map(([key, text]) => [key, fromText(input && childOf(input, key), text)]));
  // A resource or a prompt is a document, and one that is cut is broken, so only its own `@resultLimit` cuts it.
  const call = { name: tool.name, args, uncut: resultLimit === undefined };
  return { tool, registry: registry.pick().add(tool) as Registry, call };
}

/** The SDK's matcher decodes nothing, and wants every variable of a query, in order. */
function variablesIn(uri: string, template: string): object | undefined {
  const [, head = "", optional] = /^(.*?)(?:\{\?(.*)\})?$/.exec(template) ?? [];
  const at = optional ? uri.indexOf("?") : -1;
  const matched = new UriTemplate(head).match(at < 0 ? uri : uri.slice(0, at));
  if (!matched) return undefined;
  const query = new URLSearchParams(at < 0 ? "" : uri.slice(at));
  const inQuery = (optional?.split(",") ?? []).map((name) => [name, query.getAll(name)] as const);
  try {
    const inPath = Object.entries(matched).map(
      ([name, text]) => [name, [text].flat().map(decodeURIComponent)] as const,
    );
    const given = [...inPath, ...inQuery].filter(([, texts]) => texts.length > 0);
    return Object.fromEntries(given.map(([name, texts]) => [name, texts.length > 1 ? texts : texts[0]]));
  } catch {
    // An address with a broken escape names nothing.
    return undefined;
  }
}

export const uriOf = (resource: AnyTool): string => specOfTool(resource).uri ?? "";

/** A fixed address wins, and then the template with the most fixed text. */
export function findResource(registry: Registry & ResourcesAndPrompts, uri: string): FoundCall | undefined {
  if (uri.length > LONGEST_URI) return undefined;
  const fixedLength = (tool: AnyTool) => uriOf(tool).replace(/\{.*?\}/g, "").length - +uriOf(tool).includes("{") / 2;
  for (const tool of [...(registry.resources ?? [])].sort((a, b) => fixedLength(b) - fixedLength(a))) {
    const variables = variablesIn(uri, uriOf(tool));
    if (variables) return foundCall(registry, tool, variables);
  }
  return undefined;
}

/** The call of one of these resources or prompts by its name. */
export function findNamed(
  registry: Registry,
  among: readonly AnyTool[] | undefined,
  name: string,
  args: object,
): FoundCall | undefined {
  const tool = among?.find((one) => one.name === name);
  return tool && foundCall(registry, tool, args);
}
