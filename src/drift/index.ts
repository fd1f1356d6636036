import { type Finding, finding } from "../diagnostics/finding.js";
import { sameJson } from "../model/json.js";
import type { ManifestTool } from "../model/manifest.js";
import type { JsonSchema } from "../model/schema.js";
import { type Change, RESULT, valueChange } from "./change.js";
import { injectionChanges, traitChanges } from "./conduct.js";
import { toolDamage } from "./damage.js";
import { findRenames } from "./renames.js";
import { argumentChanges, describeSchema, resultChanges } from "./schemas.js";

function outputChanges(before: JsonSchema | undefined, after: JsonSchema | undefined): Change[] {
  if (before && after) return sameJson(before, after) ? [] : resultChanges(before, after);
  const path = RESULT;
  if (after) {
    return [{ code: "result-narrowed", path, text: `the result had no schema, and is now ${describeSchema(after)}.` }];
  }
  if (!before) return [];
  const text = `the result was ${describeSchema(before)}, and now has no schema.`;
  return [{ code: "result-schema-removed", path, text, next: "Write a return type that has a value." }];
}

function changesIn(before: ManifestTool, after: ManifestTool): Change[] {
  if (sameJson(before, after)) return [];
  const damage = toolDamage([before]);
  if (damage) return [{ code: "compatibility-unknown", text: `its entry in the manifest is damaged: ${damage}.` }];
  const injections = injectionChanges(before, after);
  const exposed = new Set(injections.filter((one) => one.code === "injection-exposed").map((one) => one.path));
  const input = sameJson(before.inputSchema, after.inputSchema)
    ? []
    : argumentChanges(before.inputSchema, after.inputSchema);
  return [
    ...(before.description === after.description
      ? []
      : [valueChange("description-changed", "the description", before.description, after.description)]),
    ...injections,
    ...input.filter(({ code, path }) => !(exposed.has(path) && /^argument-(added|required)$/.test(code))),
    ...outputChanges(before.outputSchema, after.outputSchema),
    ...traitChanges(before, after),
  ];
}

/**
 * Every change from `before` to `after`, by tool name: an error if it breaks callers, a warning if it may change
 * behaviour, and info if it is compatible. A renamed tool is reported under its new name. Findings have no places.
 */
export function compareTools(before: ManifestTool[], after: ManifestTool[]): Finding[] {
  const [earlier, later] = [new Map(before.map((tool) => [tool.name, tool])), new Set(after.map((tool) => tool.name))];
  const removed = before.filter((tool) => !later.has(tool.name));
  const renames = findRenames(
    removed,
    after.filter((tool) => !earlier.has(tool.name)),
  );
  for (const [was, now] of renames) earlier.set(now.name, was);

  const changes = new Map<string, Change[]>();
  for (const tool of removed) {
    if (!renames.has(tool)) changes.set(tool.name, [{ code: "tool-removed", text: "the tool is removed." }]);
  }
  for (const tool of after) {
    const was = earlier.get(tool.name);
    const found: Change[] = was ? changesIn(was, tool) : [{ code: "tool-added", text: "the tool is new." }];
    if (was && was.name !== tool.name) {
      const text = `the tool was named ${was.name}, and is now ${tool.name}.`;
      found.unshift({ code: "tool-renamed", text, next: `Keep the old name with @tool ${was.name}.` });
    }
    changes.set(tool.name, found);
  }

  return [...changes.keys()].sort().flatMap((tool) => {
    // Members of a union can each have the same change.
    const distinct = new Map(changes.get(tool)?.map((change) => [change.text, change]));
    return [...distinct.values()].map(({ code, text, path, ...rest }) =>
      finding(code, { message: `${tool}: ${text}`, tool, ...(path && { path }), ...rest }),
    );
  });
}
