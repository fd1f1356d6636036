import { ToolError } from "../runtime/calls/errors.js";
import type { Registry } from "../runtime/types/registry.js";
import type { AnyTool } from "../runtime/types/tool.js";
import { read } from "../runtime/values.js";
import type { AboutTarget } from "./about/target.js";
import { createFacade, type FacadeKind, type FacadeOptions } from "./facade/facade.js";
import { facadeTool } from "./facade/facade-tool.js";
import type { Facade, SearchTool } from "./facade/facade-types.js";
import { searchTool } from "./facade/search-tool.js";
import { rankTools } from "./search/ranking.js";

interface Searching<Always> {
  name: "call_tool";
  args: { name: string; arguments?: Record<string, unknown> };
  beside: SearchTool;
  always: Always;
}

const DEFAULT_FOUND = 5;

/** The tools that fit a query, best first: at most `limit`, which is 5 unless set. */
export function findTools<Tools extends AnyTool>(
  registry: { readonly tools: readonly Tools[] },
  query: string,
  { limit = DEFAULT_FOUND }: { limit?: number | undefined } = {},
): Tools[] {
  if (!(limit >= 1)) throw new RangeError(`The option limit must be a number that is at least 1, got ${limit}.`);
  return rankTools(registry.tools, query, Math.floor(limit));
}

/** As text, since as data a schema's property named `password` would be withheld. */
const definitionsText = (found: AnyTool[]): string =>
  JSON.stringify(
    found.map(({ name, description, inputSchema, examples }) => ({
      name,
      description,
      inputSchema,
      ...(examples.length > 0 && { examples }),
    })),
  );

/** Models also write `args`, as they do for other tools. */
const ARGUMENT_KEYS = ["arguments", "args", "input", "parameters"];

function calledTool(given: unknown): { name: string; args: unknown } | undefined {
  const name = read(given, "name");
  if (typeof name !== "string") return undefined;
  const [key = "arguments", ...others] = Object.keys(given as object).filter((one) => one !== "name");
  return ARGUMENT_KEYS.includes(key) && others.length === 0 ? { name, args: read(given, key) ?? {} } : undefined;
}

const callTool = (): AnyTool =>
  facadeTool({
    name: "call_tool",
    description: "Call a tool that search_tools found.",
    properties: {
      name: { type: "string", description: "The tool's name." },
      arguments: { type: "object", additionalProperties: {}, description: "As the tool's inputSchema says." },
    },
    required: ["name"],
    // A well-formed call goes straight to the registry, so only one that was repaired comes here.
    func() {
      throw new ToolError('The tool did not run. Send exactly {"name": "…", "arguments": {…}}.');
    },
  });

/**
 * A registry that shows a model only `search_tools`, `call_tool` and the tools named in `always`. It works with any
 * target. `pick`, `filter`, `add` and `override` on it change the tools that can be found and called.
 */
export function searchable<Tools extends AnyTool, Needs, Always extends Tools["name"] = never>(
  registry: Registry<Tools, Needs>,
  { always = [], limit }: FacadeOptions<Always> & { limit?: number | undefined } = {},
): Facade<Searching<NoInfer<Always>>, Tools, Needs> {
  // It throws on an unknown name.
  registry.pick(...always);
  const find = (among: Registry, query: string) => findTools(among, query, { limit });
  const kind: FacadeKind = {
    always,
    find,
    gateway: "call_tool",
    toolsFor: (hidden) => [searchTool(hidden, find, definitionsText, "Then use call_tool."), callTool()],
    directCall: calledTool,
  };
  return createFacade(registry as unknown as Registry, kind) as never;
}

export const ABOUT: AboutTarget = { kind: "extension" };
