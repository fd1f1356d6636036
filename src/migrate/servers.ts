// Which MCP servers a tool is registered on. `serve` has one list, so tools that were kept apart would be offered together.
import type { Node } from "ts-morph";
import { type Finding, finding } from "../diagnostics/finding.js";
import { listSome } from "../drift/schemas/describe.js";
import type { MigratedTool } from "./attempt.js";
import { makingsOf, withCallers } from "./makings.js";
import type { Wiring } from "./wiring.js";

const pathOf = (node: Node) => node.getSourceFile().getFilePath();

/** The makings in `sources`, as text. The key of a factory's server ends with that of the server inside the factory. */
export const serverKeys = (server: Node, wiring: Wiring, sources: Set<string>): string[] =>
  makingsOf(server, wiring)
    .flatMap((making) => withCallers(making, wiring))
    .filter(([first]) => first && sources.has(pathOf(first)))
    .map((making) => making.map((node) => `\n${pathOf(node)}:${node.getStart()}`).join(""));

/** Nothing is said when every server has all of the tools, as with one for each transport. */
export function mergedServers(tools: MigratedTool[]): Finding[] {
  const keys = [...new Set(tools.flatMap((tool) => tool.servers))];
  const servers = keys.filter((key) => !keys.some((other) => other !== key && other.endsWith(key)));
  const isOn = (tool: MigratedTool, server: string) => tool.servers.some((key) => server.endsWith(key));
  const partial = tools.filter((tool) => tool.servers.length > 0 && !servers.every((server) => isOn(tool, server)));
  const last = partial.at(-1);
  if (!last) return [];
  const names = listSome(partial.map(({ name }) => name));
  const message = `The migrated tools come from ${servers.length} MCP servers, and not every server has ${names}. Your servers keep their own tools, but the output's \`registry\`, \`serve\` and \`bundle\` offer all of them as one list.`;
  const next =
    "Before you use those, keep the tools apart with the `filter` of the context module, or `registry.filter`.";
  return [finding("migrated-servers", { message, next, ...last.place })];
}
