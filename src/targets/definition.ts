// What each target sends for a tool, worked out by the targets' own code.
import type { ObjectSchema } from "../../templates/runtime/schema/json-schema.js";
import { startStrict } from "../../templates/targets/dialects/dialect.js";
import type { Listable } from "../../templates/targets/mcp/listing.js";
import type { Advertised } from "../../templates/targets/providers/offers.js";
import type { ManifestTool } from "../model/manifest.js";
import { consumerOf, type Target } from "./names.js";

const advertised = (tool: ManifestTool): Advertised & Listable => ({
  ...tool,
  inputSchema: tool.inputSchema as ObjectSchema,
  examples: tool.examples ?? [],
  sendsFiles: Object.entries(tool.natives ?? {}).some(
    ([at, native]) => native === "Blob" && at.startsWith("/outputSchema"),
  ),
});

/** Whether `{ strict: true }` changes what this target sends for a tool. */
export const hasStrictForm = (target: Target): boolean => consumerOf(target)?.dialect.strict !== undefined;

/** What `target` sends for one tool, if anything. The tools `before` it in a request count towards Anthropic's caps. */
export async function definitionOf(
  tool: ManifestTool,
  target: Target,
  { strict = false, before = [] }: { strict?: boolean; before?: ManifestTool[] } = {},
): Promise<unknown> {
  const define = await consumerOf(target)?.loadDefinitions();
  return define?.([...before, tool].map(advertised), { strict }).at(-1);
}

/** How MCP lists a resource or a prompt. */
export async function documentListing(document: ManifestTool): Promise<object> {
  const { promptListing, resourceListing } = await import("../../templates/targets/mcp/listing.js");
  return (document.uri ? resourceListing : promptListing)(advertised(document));
}

/** What `target` cannot take of one tool, in sentences that go beside its definition. */
export function definitionNotes(
  tool: ManifestTool,
  target: Target,
  { strict, before }: { strict: boolean; before: ManifestTool[] },
): string[] {
  return targetProblems([...before, tool], target)
    .filter((one) => one.tool === tool.name && (strict || !one.strictOnly))
    .map(({ path, problem, strictOnly }) => {
      const lead = strictOnly ? "Sent without strict mode" : "Note";
      return `${lead}: ${path === undefined ? "" : `${path}: `}${problem}.`;
    });
}

export interface TargetProblem {
  tool?: string;
  path?: string;
  /** A clause in lower case, with no full stop. */
  problem: string;
  /** It matters only under `{ strict: true }`, where the tool is then sent without strict mode. */
  strictOnly: boolean;
  /** It is the tool's description that is at fault. */
  inDescription?: true;
}

/** What `target` cannot take when these tools are sent together, in this order. */
export function targetProblems(tools: ManifestTool[], target: Target): TargetProblem[] {
  const consumer = consumerOf(target);
  if (!consumer) return [];
  const { mostTools = Infinity, longestDescription = Infinity, dialect } = consumer;
  const problems: TargetProblem[] = [];
  if (tools.length > mostTools) {
    const problem = `the API takes at most ${mostTools} tools in a request, and there are ${tools.length}`;
    problems.push({ problem, strictOnly: false });
  }
  const strictForm = startStrict(dialect);
  for (const { name: tool, description, inputSchema } of tools.map(advertised)) {
    if (description.length > longestDescription) {
      const problem = `some of the API's servers, such as Azure's, refuse a description of over ${longestDescription} characters, and this one has ${description.length}`;
      problems.push({ tool, problem, strictOnly: false, inDescription: true });
    }
    const refused = dialect.refusedNames?.(inputSchema) ?? [];
    for (const path of refused) {
      const problem =
        'Claude takes only parameter names of up to 64 ASCII letters, digits, "_", "." and "-", so this one is only described in words, which a model may overlook';
      problems.push({ tool, path, problem, strictOnly: false });
    }
    const form = refused.length === 0 ? strictForm?.(inputSchema) : undefined;
    if (form?.ok === false) {
      problems.push({ tool, ...(form.path !== "" && { path: form.path }), problem: form.problem, strictOnly: true });
    }
  }
  return problems;
}
