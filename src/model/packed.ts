import type { Tool } from "./tool.js";

/**
 * A tool as it is cached and sent between processes: JSON text, beside the little that is needed of every tool.
 * After an edit most tools are never unpacked, which spares building and collecting all their objects.
 */
export interface PackedTool extends Pick<Tool, "kind" | "name" | "origin" | "place" | "traits"> {
  json: string;
}

export function pack(tool: Tool): PackedTool {
  const { kind, name, origin, place, traits } = tool;
  return { name, origin, place, traits, json: JSON.stringify(tool), ...(kind && { kind }) };
}

export const unpack = ({ json }: PackedTool): Tool => JSON.parse(json);
