import type { ResourcesAndPrompts } from "../../../templates/runtime/mcp/resources-and-prompts.js";
import type { ToolCall } from "../../../templates/runtime/types/call.js";
import type { Registry } from "../../../templates/runtime/types/registry.js";
import type { AnyTool } from "../../../templates/runtime/types/tool.js";
import { read } from "../../../templates/runtime/values.js";
import type { bindTools } from "../../../templates/targets/mcp.js";
import { IN_PLACE_OF_EXTRA } from "../../diagnostics/sdk-extra.js";
import { type ContextModule, readContextModule } from "./context-module.js";
import { type Describe, logLine } from "./process.js";

/** What the user's compiled code exports. See `compile.ts`. */
export interface ServedProgram {
  registry: Registry & ResourcesAndPrompts;
  /** Only a program that is to be served has this. */
  bindTools: typeof bindTools;
  /** The entries of `tools/list`. A bundle brings them, as making them would be a third of its start. */
  listings?: { name: string }[];
  contextModule?: Record<string, unknown>;
}

/** Runs the context module, and gives the registry under its options. Hidden errors are logged unless those say otherwise. */
export async function prepare(
  program: ServedProgram,
  describe: Describe,
): Promise<ContextModule & Pick<ServedProgram, "registry">> {
  const { values, settings } = await readContextModule(program.contextModule);
  const { options } = settings;
  const log = (error: unknown, { name }: ToolCall) => logLine(`${name} failed: ${describe(error)}`);
  return { values, settings, registry: program.registry.configure({ ...options, onError: options?.onError ?? log }) };
}

/** The tools, the resources and the prompts. */
export const entriesIn = ({ tools, resources = [], prompts = [] }: ServedProgram["registry"]): AnyTool[] => [
  ...tools,
  ...resources,
  ...prompts,
];

/** Whether a context has a value at a dotted path. */
export const hasValueAt = (values: object, path: string): boolean =>
  path.split(".").reduce<unknown>(read, values) !== undefined;

/** A migrated handler's `extra` belongs to one request of another SDK, so no context module has it. */
const adviceFor = (path: string): string =>
  path.split(".")[0] === "extra"
    ? `Only the mcp-v1 target supplies the MCP SDK's \`extra\`, so ${IN_PLACE_OF_EXTRA}.`
    : "Supply it with --context <module>.";

/** Says so if the tool needs a value that the context lacks. */
export function isSupplied(tool: AnyTool, values: object, consequence: string): boolean {
  const missing = tool.needs.filter((path) => !hasValueAt(values, path));
  if (missing.length > 0) {
    const advice = [...new Set(missing.map(adviceFor))].join(" ");
    logLine(`${tool.name} ${consequence}: the context has no ${missing.join(", ")}. ${advice}`);
  }
  return missing.length === 0;
}
