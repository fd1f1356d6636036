// The differences in what a tool takes from the context.
import type { Codes } from "../diagnostics/finding.js";
import type { ManifestTool } from "../model/manifest.js";
import { type JsonSchema, nodesBelow } from "../model/schema.js";
import { SUPPLIED } from "../model/tool.js";
import { type Change, valueChange } from "./change.js";
import { spelling } from "./renames.js";
import { listSome } from "./schemas/describe.js";

export const RULES = {
  "injection-exposed": { severity: "error", meaning: "A value that came from the context is now the model's to set." },
  "context-needed": {
    severity: "warning",
    meaning: "The context must hold a new value, a required one, or one of another type.",
  },
  "injection-changed": { severity: "info", meaning: "Injection has changed, and needs nothing new of the context." },
} satisfies Codes;

export function injectionChanges(before: ManifestTool, after: ManifestTool): Change[] {
  const [was, now] = [new Map(Object.entries(before.injected ?? {})), new Map(Object.entries(after.injected ?? {}))];
  const needed = new Set([...SUPPLIED, ...was.values()]);
  const stillNeeded = new Set([...SUPPLIED, ...now.values()]);
  const newcomers = Object.keys(after.inputSchema.properties ?? {}).filter((name) => !hasArgument(before, name));
  const changes: Change[] = [];
  for (const [path, from] of was) {
    if (now.has(path)) continue;
    const came = `${path} came from context.${from}`;
    // It may have moved into an object, or be named after its place in the context.
    const names = new Set([path, from].flatMap((dotted) => [dotted, dotted.replace(/^.*\./, "")]).map(spelling));
    if (countNamed(after.inputSchema, names) > countNamed(before.inputSchema, names) || newcomers.includes(path)) {
      const text = `${came}, and is now the model's to set.`;
      changes.push({ code: "injection-exposed", path, text, next: `Put @injected ${path} back.` });
    } else if (newcomers.length > 0 && !stillNeeded.has(from)) {
      const text = `${came}, and is no longer read, while ${listSome(newcomers)} is new.`;
      const next = "If that is the same value under another name, mark it @injected.";
      changes.push({ code: "compatibility-unknown", path, text, next });
    } else changes.push({ code: "injection-changed", path, text: `${came}, and is no longer read.` });
  }
  for (const [path, from] of now) {
    const earlier = was.get(path);
    if (earlier === from) continue;
    const text = `${path} ${earlier ? `came from context.${earlier}, and ` : ""}now comes from context.${from}.`;
    if (earlier === undefined && needed.has(from)) changes.push({ code: "injection-changed", path, text });
    else changes.push({ code: "context-needed", path, text, next: `See that every caller supplies context.${from}.` });
  }
  return changes;
}

/** What `injectionChanges` cannot see in the names: a method's instance, and whether and as what a value is needed. */
export function needChanges(before: ManifestTool, after: ManifestTool): Change[] {
  const earlier = new Map(Object.entries(before.needs ?? {}));
  const injected = Object.values(after.injected ?? {});
  return Object.entries(after.needs ?? {}).flatMap(([from, now]): Change[] => {
    const was = earlier.get(from);
    const next = `See that every caller supplies context.${from}.`;
    if (!was)
      return injected.includes(from) ? [] : [{ code: "context-needed", text: `it now needs context.${from}.`, next }];
    const changes: Change[] = [];
    if (was.optional && !now.optional) {
      changes.push({ code: "context-needed", text: `context.${from} was optional, and is now required.`, next });
    } else if (now.optional && !was.optional) {
      changes.push({ code: "injection-changed", text: `context.${from} was required, and is now optional.` });
    }
    if (was.type !== now.type)
      changes.push({ ...valueChange("context-needed", `the type of context.${from}`, was.type, now.type), next });
    return changes;
  });
}

const hasArgument = (tool: ManifestTool, name: string) => Object.hasOwn(tool.inputSchema.properties ?? {}, name);

/** How many properties, at any depth, have one of these spellings. */
function countNamed(root: JsonSchema, names: Set<string>): number {
  const nodes = nodesBelow([root, ...Object.values(root.$defs ?? {})]);
  const keys = [...nodes].flatMap((node) => Object.keys(node.properties ?? {}));
  return keys.filter((key) => names.has(spelling(key))).length;
}
