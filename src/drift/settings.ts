// The differences in a tool's other keys: how it is listed and run, as opposed to what it takes and gives.
import type { TagTraits } from "../../templates/runtime/tools/tag-traits.js";
import type { Codes } from "../diagnostics/finding.js";
import { canonical } from "../model/json.js";
import type { ManifestTool } from "../model/manifest.js";
import { type Change, valueChange } from "./change.js";
import { listSome } from "./schemas/describe.js";
import { sendsField } from "./sent-fields.js";

export const RULES = {
  "approval-removed": { severity: "error", meaning: "A tool no longer requires approval." },
  "credential-revealed": { severity: "error", meaning: "A result now sends a field that is named like a credential." },
  "address-changed": { severity: "error", meaning: "A resource has another address." },
  "listing-changed": { severity: "warning", meaning: "The icons, `@meta` or `@mimeType` have changed." },
  "form-changed": { severity: "warning", meaning: "A form that the user is asked to fill in has changed." },
  "description-changed": {
    severity: "warning",
    meaning: "A title, or the description of a tool or a field, has changed.",
  },
  "examples-changed": { severity: "warning", meaning: "The examples that the model sees have changed." },
  "hint-changed": { severity: "warning", meaning: "A hint such as `@readOnly` is new, different or gone." },
  "return-direct-changed": { severity: "warning", meaning: "`@returnDirect` is new or gone." },
  "exposure-changed": { severity: "warning", meaning: "The errors whose messages the model reads have changed." },
  "timeout-changed": { severity: "warning", meaning: "A timeout is new, different or gone." },
  "approval-added": { severity: "warning", meaning: "A tool now requires approval." },
  "refinement-changed": {
    severity: "warning",
    meaning: "A schema's refinement or transform is new, different or gone.",
  },
  "result-limit-changed": { severity: "warning", meaning: "`@resultLimit` is new, different or gone." },
  "group-removed": { severity: "warning", meaning: "A tool has left a group, so a filter may lose it." },
  "group-added": { severity: "warning", meaning: "A tool has joined a group, so a filter may offer it." },
  "withholding-changed": { severity: "info", meaning: "The credentials that a result withholds have changed." },
} satisfies Codes;

type Key = keyof ManifestTool;
type Comparison = (before: ManifestTool, after: ManifestTool, key: Key) => Change[];

const changed =
  (code: Change["code"], what?: string): Comparison =>
  (before, after, key) => [valueChange(code, what ?? `@${key}`, before[key], after[key])];

const STATES: Record<string, string> = { true: "on", false: "false", undefined: "off" };

const switched =
  (code: Change["code"]): Comparison =>
  (before, after, key) => [
    { code, text: `@${key} was ${STATES[`${before[key]}`]}, and is now ${STATES[`${after[key]}`]}.` },
  ];

/** For a list of names. Each side has its code, and the words that come before the names. */
const listed =
  (gained: [Change["code"], string], lost: [Change["code"], string]): Comparison =>
  (before, after, key) => {
    const [was, now] = [new Set(before[key] as string[]), new Set(after[key] as string[])];
    const side = ([code, words]: typeof gained, from: Set<string>, without: Set<string>) => {
      const names = [...from].filter((name) => !without.has(name));
      return names.length > 0 ? [{ code, text: `${words} ${listSome(names)}.` }] : [];
    };
    return [...side(gained, now, was), ...side(lost, was, now)];
  };

/** A credential also leaves the list when it is omitted or removed, and then it is still not sent. */
const withholdingChanges: Comparison = (before, after, key) => {
  const withheld = (before.withheld ?? []).filter((path) => after.withheld?.includes(path) || sendsField(after, path));
  return listed(
    ["withholding-changed", "its result now has, and withholds,"],
    ["withholding-changed", "it no longer withholds"],
  )({ ...before, withheld }, after, key);
};

function approvalChanges(before: ManifestTool): Change[] {
  if (before.requiresApproval) {
    const text = "it required approval, and now runs without it.";
    return [{ code: "approval-removed", text, next: "Put @requiresApproval back, unless that is meant." }];
  }
  const next = "Give the registry or the context an approve callback, as calls are denied without one.";
  return [{ code: "approval-added", text: "it ran without approval, and now requires it.", next }];
}

const exampleChanges: Comparison = (before, after, key) => {
  const sorted = (tool: ManifestTool) => (tool.examples ?? []).map(canonical).sort().join("\n");
  return sorted(before) === sorted(after)
    ? []
    : changed("examples-changed", "the list of examples")(before, after, key);
};

/** A refinement or a transform decides what a caller must supply, though no JSON Schema shows it. */
function refinementChanges({ schemas: was = {} }: ManifestTool, { schemas: now = {} }: ManifestTool): Change[] {
  return Object.keys({ ...was, ...now }).flatMap((path) => {
    const [before, after] = [was, now].map((all) => (Object.hasOwn(all, path) && all[path]) || []);
    if (canonical(before?.toSorted()) === canonical(after?.toSorted())) return [];
    const what = `the code that checks or transforms ${path || "the arguments"}`;
    return {
      ...valueChange("refinement-changed", what, before, after),
      path,
      next: "Check by hand that the values in use still fit.",
    };
  });
}

/** For a key that is compared in another file, or that makes no difference to a caller. */
const NONE: Comparison = () => [];

/** For a tag that has no comparison of its own. */
const hintChanges: Comparison = (before, after, key) =>
  (typeof (before[key] ?? after[key]) === "boolean" ? switched : changed)("hint-changed")(before, after, key);

/** What is reported when a key's value differs. The compiler sees to it that only a tag's key is left out. */
const COMPARISONS: Record<Exclude<Key, keyof TagTraits>, Comparison> & Partial<Record<Key, Comparison>> = {
  name: NONE,
  file: NONE,
  inputSchema: NONE,
  outputSchema: NONE,
  partialSchema: NONE,
  resultKind: NONE,
  natives: NONE,
  resultRules: NONE,
  injected: NONE,
  needs: NONE,
  description: changed("description-changed", "the description"),
  title: changed("description-changed", "the title"),
  requiresApproval: approvalChanges,
  returnDirect: switched("return-direct-changed"),
  streams: (before) => [
    { code: "result-form-changed", text: `it ${before.streams ? "no longer" : "now"} gives partial results.` },
  ],
  timeout: changed("timeout-changed", "the timeout in milliseconds"),
  resultLimit: changed("result-limit-changed"),
  exposes: changed("exposure-changed", "the list of exposed errors"),
  reveal: listed(["credential-revealed", "it now reveals"], ["withholding-changed", "it no longer reveals"]),
  withheld: withholdingChanges,
  groups: listed(["group-added", "it is now in the group"], ["group-removed", "it is no longer in the group"]),
  examples: exampleChanges,
  schemas: refinementChanges,
  uri: changed("address-changed", "the address"),
  mimeType: changed("listing-changed"),
  icons: changed("listing-changed", "the list of icons"),
  meta: changed("listing-changed"),
  forms: changed("form-changed", "what it asks the user"),
  freezesAtPause: NONE,
  mcpResults: changed("result-form-changed", "the list of MCP result types"),
};

export function settingChanges(before: ManifestTool, after: ManifestTool): Change[] {
  const comparisons = new Map(Object.entries(COMPARISONS));
  return (Object.keys({ ...COMPARISONS, ...before, ...after }) as Key[]).flatMap((key) => {
    const compare = comparisons.get(key) ?? hintChanges;
    return compare === NONE || canonical(before[key]) === canonical(after[key]) ? [] : compare(before, after, key);
  });
}
