import { nearest } from "../../templates/runtime/nearest.js";
import { CannotRun } from "../diagnostics/cannot-run.js";
import { plainText } from "../diagnostics/plain.js";

/** Says that no tool has the name that was typed, and which may be meant. */
export function unknownTool(name: string, tools: readonly { name: string }[]): CannotRun {
  const names = tools.map((tool) => tool.name);
  const near = nearest(name, names, 3);
  const next = near.length > 0 ? `Did you mean ${near.join(" or ")}?` : "Run `toolcast list` to see the tools.";
  return new CannotRun(`There is no tool named ${plainText(JSON.stringify(name))}.`, next);
}
