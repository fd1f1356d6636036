import { type Codes, type Finding, finding } from "../diagnostics/finding.js";
import { sameJson } from "../model/json.js";
import type { ManifestTool, SCHEMA_KEYS } from "../model/manifest.js";
import { nodesByPointer } from "../model/pointers.js";
import type { JsonSchema } from "../model/schema.js";
import { type Change, RESULT } from "./change.js";
import { injectionChanges, needChanges } from "./injections.js";
import { findRenames } from "./renames.js";
import { argumentChanges, describeSchema, resultChanges } from "./schemas/index.js";
import { settingChanges } from "./settings.js";
import { toolDamage } from "./validity.js";

export const RULES = {
  "tool-removed": { severity: "error", meaning: "A tool is gone." },
  "tool-renamed": { severity: "error", meaning: "A tool has another name." },
  "result-schema-removed": { severity: "error", meaning: "A result no longer has a schema." },
  "compatibility-unknown": { severity: "warning", meaning: "A change, such as to a pattern, cannot be judged." },
  "result-form-changed": {
    severity: "warning",
    meaning:
      "A result changes between nothing, untyped data, typed data, a `toolResult` and a stream, or in how a part is sent, as through `toJSON`.",
  },
  "tool-added": { severity: "info", meaning: "A tool is new." },
} satisfies Codes;

/** One of a tool's schemas, with the native types and rules that the manifest keeps beside it put back on their nodes. */
function schemaOf(tool: ManifestTool, key: (typeof SCHEMA_KEYS)[number]): JsonSchema | undefined {
  if (!tool[key] || !(tool.natives || tool.resultRules)) return tool[key];
  const schema = structuredClone(tool[key]);
  for (const [pointer, node] of nodesByPointer(schema, `/${key}`)) {
    const [native, rule] = [tool.natives?.[pointer], tool.resultRules?.[pointer]];
    Object.assign(node, native && { native }, rule && { rule });
  }
  return schema;
}

function outputChanges(before: JsonSchema | undefined, after: JsonSchema | undefined): Change[] {
  if (before && after) return sameJson(before, after) ? [] : resultChanges(before, after);
  const path = RESULT;
  if (after) {
    return [{ code: "result-narrowed", path, text: `the result had no schema, and is now ${describeSchema(after)}.` }];
  }
  if (!before) return [];
  const text = `the result was ${describeSchema(before)}, and now has no schema.`;
  return [{ code: "result-schema-removed", path, text, next: "Give it a return type that has a value." }];
}

const RESULT_KINDS: Record<NonNullable<ManifestTool["resultKind"]> | "data", string> = {
  data: "typed data",
  void: "nothing",
  untyped: "untyped data",
  toolResult: "a toolResult",
};

function resultAndKindChanges(before: ManifestTool, after: ManifestTool): Change[] {
  const [was, now] = [before.resultKind ?? "data", after.resultKind ?? "data"] as const;
  const later = schemaOf(after, "outputSchema");
  // An untyped result was sent whole, so it is compared with the new type as the empty schema.
  const changes = outputChanges(was === "untyped" && later ? {} : schemaOf(before, "outputSchema"), later);
  const isTold = changes.length > 0 && [was, now].every((kind) => ["data", "void", "untyped"].includes(kind));
  if (was === now || isTold) return changes;
  const text = `it gave ${RESULT_KINDS[was]}, and now gives ${RESULT_KINDS[now]}.`;
  return [...changes, { code: "result-form-changed", path: RESULT, text }];
}

function partialChanges(before: ManifestTool, after: ManifestTool): Change[] {
  if (!before.streams || !after.streams) return [];
  const changes = outputChanges(schemaOf(before, "partialSchema") ?? {}, schemaOf(after, "partialSchema") ?? {});
  return changes.map((change) => ({ ...change, text: `in partial results, ${change.text}` }));
}

function changesIn(before: ManifestTool, after: ManifestTool): Change[] {
  if (sameJson(before, after)) return [];
  const damage = toolDamage([before]);
  if (damage) return [{ code: "compatibility-unknown", text: `its entry in the manifest is damaged: ${damage}.` }];
  const injections = injectionChanges(before, after);
  const exposed = new Set(injections.filter((one) => one.code === "injection-exposed").map((one) => one.path));
  const [was = {}, now = {}] = [before, after].map((tool) => schemaOf(tool, "inputSchema"));
  const input = sameJson(was, now) ? [] : argumentChanges(was, now);
  const settings = settingChanges(before, after);
  const isAboutText = ({ code }: Change) => code === "description-changed";
  return [
    ...settings.filter(isAboutText),
    ...injections,
    ...needChanges(before, after),
    ...input.filter(({ code, path }) => !(exposed.has(path) && /^argument-(added|required)$/.test(code))),
    ...resultAndKindChanges(before, after),
    ...partialChanges(before, after),
    ...settings.filter((change) => !isAboutText(change)),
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
