import { canonical } from "../model/json.js";
import type { ManifestTool } from "../model/manifest.js";

/** The same for `userId`, `user_id` and `user.id`. */
export const spelling = (name: string): string => name.replace(/[_.]/g, "").toLowerCase();

const hasArguments = (tool: ManifestTool) => Object.keys(tool.inputSchema.properties ?? {}).length > 0;

/** Signs that two tools are one, the strongest first. */
const SIGNS: ((tool: ManifestTool) => string | undefined)[] = [
  (tool) => spelling(tool.name),
  (tool) => canonical([tool.description, tool.inputSchema, tool.outputSchema]),
  (tool) => tool.description,
  (tool) => (hasArguments(tool) ? canonical([tool.file, tool.inputSchema, tool.outputSchema]) : undefined),
];

/** The new tool that each removed one has become, where a sign points to just one of each. */
export function findRenames(removed: ManifestTool[], added: ManifestTool[]): Map<ManifestTool, ManifestTool> {
  const renames = new Map<ManifestTool, ManifestTool>();
  if (removed.length === 0 || added.length === 0) return renames;
  const open = new Set([...removed, ...added]);
  for (const signOf of SIGNS) {
    const unique = (tools: ManifestTool[]) => {
      const bySign = new Map<string, ManifestTool | undefined>();
      for (const tool of tools) {
        const sign = open.has(tool) ? signOf(tool) : undefined;
        if (sign !== undefined) bySign.set(sign, bySign.has(sign) ? undefined : tool);
      }
      return bySign;
    };
    const successors = unique(added);
    for (const [sign, was] of unique(removed)) {
      const now = successors.get(sign);
      if (!was || !now) continue;
      renames.set(was, now);
      open.delete(was);
      open.delete(now);
    }
  }
  return renames;
}
