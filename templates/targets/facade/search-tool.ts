import type { Registry } from "../../runtime/types/registry.js";
import type { AnyTool } from "../../runtime/types/tool.js";
import { keptByTools } from "./by-tools.js";
import type { FindTools } from "./facade.js";
import { facadeTool } from "./facade-tool.js";

const MAX_NAMED_GROUPS = 40;
const NOTHING_FOUND = "No tool matches. Search again with other or fewer words, in the language of the tools.";

const groupsOfTools = /* @__PURE__ */ keptByTools((tools) => [...new Set(tools.flatMap((tool) => tool.groups))]);

/** `search_tools`. `describe` writes the tools that were found, and `next` tells the model how to call one. */
export function searchTool(
  registry: Registry,
  find: FindTools,
  describe: (found: AnyTool[]) => unknown,
  next: string,
): AnyTool {
  const groups = groupsOfTools(registry.tools).slice(0, MAX_NAMED_GROUPS);
  const among = groups.length > 0 ? ` Their groups include: ${groups.join(", ")}.` : "";
  return facadeTool({
    name: "search_tools",
    description: `Find the tools for a task among those that are not listed here, and get their definitions. Search before you say that something cannot be done. ${next}${among}`,
    properties: { query: { type: "string", description: "One task in a few words, or a tool's name." } },
    required: ["query"],
    readOnly: true,
    func({ query }) {
      const found = find(registry, query as string);
      return found.length > 0 ? describe(found) : NOTHING_FOUND;
    },
  });
}
