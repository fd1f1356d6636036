import { estimateTokenCount } from "tokenx";
import type { ManifestTool } from "./manifest.js";

/** About how many tokens a tool's name, description and schema add to each request. Providers' own counts differ. */
export function estimateTokens({ name, description, inputSchema }: ManifestTool): number {
  return estimateTokenCount(JSON.stringify({ name, description, parameters: inputSchema }));
}
