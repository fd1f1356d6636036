import type { Place } from "../diagnostics/finding.js";
import type { Tool } from "./tool.js";

/** Where the argument that `path` starts with is written, or else the tool itself. */
export function placeOf(tool: Tool, path = ""): Place {
  const quoted = /^\[("(?:[^"\\]|\\.)*")\]/.exec(path)?.[1];
  const name: string = quoted ? JSON.parse(quoted) : path.split(/[.[{]/, 1)[0];
  return (Object.hasOwn(tool.fieldPlaces, name) && tool.fieldPlaces[name]) || tool.place;
}
