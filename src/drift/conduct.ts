// The differences in how a tool is run, as opposed to what it takes and gives.

import { mapChildren } from "../../templates/runtime/walk.js";
import { canonical, sameJson } from "../model/json.js";
import type { ManifestTool } from "../model/manifest.js";
import type { JsonSchema } from "../model/schema.js";
import { SUPPLIED } from "../model/tool.js";
import { type Change, valueChange } from "./change.js";
import { listSome } from "./describe.js";
import { spelling } from "./renames.js";

const HINTS = ["readOnly", "destructive", "idempotent"] as const;

export function traitChanges(before: ManifestTool, after: ManifestTool): Change[] {
  const changes: Change[] = [];
  const flag = (trait: "returnDirect" | (typeof HINTS)[number], code: Change["code"]) => {
    if (!before[trait] === !after[trait]) return;
    changes.push({ code, text: `@${trait} was ${before[trait] ? "on, and is now off" : "off, and is now on"}.` });
  };
  if (before.requiresApproval && !after.requiresApproval) {
    const text = "it required approval, and now runs without it.";
    changes.push({ code: "approval-removed", text, next: "Put @requiresApproval back, unless that is meant." });
  }
  if (!before.requiresApproval && after.requiresApproval) {
    const next = "Give the registry or the context an approve callback, as calls are denied without one.";
    changes.push({ code: "approval-added", text: "it ran without approval, and now requires it.", next });
  }
  for (const hint of HINTS) flag(hint, "hint-changed");
  flag("returnDirect", "return-direct-changed");
  if (before.timeout !== after.timeout) {
    changes.push(valueChange("timeout-changed", "the timeout in milliseconds", before.timeout, after.timeout));
  }
  if (!sameJson(before.exposes, after.exposes)) {
    changes.push(valueChange("exposure-changed", "the list of exposed errors", before.exposes, after.exposes));
  }
  const examplesOf = (tool: ManifestTool) => (tool.examples ?? []).map(canonical).sort().join("\n");
  if (examplesOf(before) !== examplesOf(after)) {
    changes.push(valueChange("examples-changed", "the list of examples", before.examples, after.examples));
  }
  return changes;
}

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

const hasArgument = (tool: ManifestTool, name: string) => Object.hasOwn(tool.inputSchema.properties ?? {}, name);

/** How many properties, at any depth, have one of these spellings. */
function countNamed(root: JsonSchema, names: Set<string>): number {
  const nodes = new Set([root, ...Object.values(root.$defs ?? {})]);
  for (const node of nodes) mapChildren(node, (child) => nodes.add(child));
  const keys = [...nodes].flatMap((node) => Object.keys(node.properties ?? {}));
  return keys.filter((key) => names.has(spelling(key))).length;
}
