import { either, show } from "../../templates/runtime/words.js";
import { CannotRun } from "../diagnostics/cannot-run.js";
import type { Tool } from "../model/tool.js";

/** The tools in any of the groups that `--group` names, or all of them without the flag. */
export function inGroups<Entry extends Pick<Tool, "traits">>(tools: Entry[], wanted: string[] = []): Entry[] {
  if (wanted.length === 0) return tools;
  const known = tools.flatMap(({ traits }) => traits.groups ?? []);
  const unknown = wanted.find((group) => !known.includes(group));
  if (unknown !== undefined) {
    const next = known.length > 0 ? `Use ${either(known.map(show))}.` : "Put a tool in it with the tag @group.";
    throw new CannotRun(`No tool is in the group ${show(unknown)}.`, next);
  }
  return tools.filter(({ traits }) => traits.groups?.some((group) => wanted.includes(group)));
}
