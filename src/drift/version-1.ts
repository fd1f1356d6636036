// A manifest of format version 1 says less about the same source. What only version 2 records is not reported as a
// change.
import { type Codes, type Finding, finding } from "../diagnostics/finding.js";
import type { Manifest, ManifestTool } from "../model/manifest.js";
import type { Tool } from "../model/tool.js";
import { RESULT } from "./change.js";

export const RULES = {
  "older-baseline": {
    severity: "info",
    meaning: "A baseline of format version 1 differs in a way that upgrading explains.",
  },
} satisfies Codes;

const VERSION_1_KEYS =
  `name description file inputSchema outputSchema examples injected exposes returnDirect requiresApproval
  readOnly destructive idempotent timeout`.split(/\s+/);

/** Today's entry, without what the baseline's format had no way to say. */
export function asInVersion(baseline: Manifest | undefined, entry: ManifestTool): ManifestTool {
  if (baseline?.formatVersion !== 1) return entry;
  const known = Object.entries(entry).filter(([key, value]) => VERSION_1_KEYS.includes(key) && value !== false);
  const older = Object.fromEntries(known) as ManifestTool;
  // A result that was written as `any` or `unknown` had an empty schema.
  const hadSchema = () => baseline.tools.some(({ name, outputSchema }) => name === entry.name && outputSchema);
  return entry.resultKind === "untyped" && hadSchema() ? { ...older, outputSchema: {} } : older;
}

/** What a constraint, a default or a description gives when it is read for the first time. */
const NEWLY_READ = ["argument-narrowed", "compatibility-unknown", "default-changed", "description-changed"];

const lastName = (path: string) => /([^.[\]"]+)"?\]?$/.exec(path)?.[1];
const isWithin = (path: string, start: string) =>
  start === "" || path === start || (/^[.[{]/.test(path.slice(start.length)) && path.startsWith(start));

/** Why version 1 would have differed so, even for today's source. */
function knownCause({ code, path = "" }: Finding, tool: Tool, entry: ManifestTool): string | undefined {
  const name = lastName(path);
  if (code === "result-pruned") return "sent that part unpruned";
  if (code === "result-field-removed" && entry.withheld?.some((withheld) => lastName(withheld) === name)) {
    return "sent credentials";
  }
  if (/^(argument|result-field)-removed$/.test(code) && tool.hidden.includes(`${name}`))
    return "showed hidden properties";
  const isInjected = Object.hasOwn(tool.injected, path) && /^(argument-removed|context-needed)$/.test(code);
  if (tool.inheritsTags && (isInjected || NEWLY_READ.includes(code))) return "read only a tool's own comment";
  if (path === "" || path.startsWith(RESULT)) return undefined;
  // A transform can give the input another form altogether than its type has.
  const isFromSchema = Object.entries(entry.schemas ?? {}).some(
    ([start, functions]) =>
      isWithin(path, start) && (NEWLY_READ.includes(code) || (functions.length > 0 && code.startsWith("argument-"))),
  );
  return isFromSchema ? "read only the type of a schema" : undefined;
}

/** The finding, or a note in its place if the upgrade alone would explain it. */
export function allowingForVersion1(change: Finding, tool: Tool, entry: ManifestTool): Finding {
  const cause = change.severity !== "info" && knownCause(change, tool, entry);
  if (!cause) return change;
  const { code: _code, severity: _severity, ...facts } = change;
  return finding("older-baseline", {
    ...facts,
    message: `${change.message} The baseline is from a release that ${cause}, so the source may be unchanged.`,
    next: "Commit the regenerated output, and later comparisons will be exact.",
  });
}
