import { structuredPatch } from "diff";
import type { Config } from "../config/config.js";
import type { Code } from "../diagnostics/catalogue.js";
import { type Finding, finding } from "../diagnostics/finding.js";
import { changesSince } from "../drift/manifests.js";
import { listSome } from "../drift/schemas/describe.js";
import { toolDamage } from "../drift/validity.js";
import { isTemplateFile } from "../emit/templates.js";
import { changedKeys, MANIFEST_FILE, type Manifest, manifestTool } from "../model/manifest.js";
import { placeOf } from "../model/place.js";
import type { Tool } from "../model/tool.js";
import { type Comparison, type Difference, shownPath } from "../output/compare.js";

const REGENERATE = "Run `toolcast` and commit the result.";
const MAX_DIFF_LINES = 24;
const MAX_DIFF_WIDTH = 160;
const MAX_DIFF_EDITS = 400;

/** Says how the output differs from the source: by tool and field where the manifest can tell, and by file. */
export function stalenessFindings(config: Config, tools: Tool[], comparison: Comparison): Finding[] {
  const { differing, leftover, obstacles, earlier } = comparison;
  if (differing.filter(({ found }) => found === undefined).length === comparison.files.size) {
    const message = `There is no output in ${config.out}.`;
    return [finding("missing-output", { message, next: `${REGENERATE} If it is elsewhere, pass --out.` })];
  }

  const changes = earlier && !toolDamage(earlier.tools) ? staleTools(earlier, tools) : [];
  const blocked = new Set(obstacles.map((one) => one.file));
  const files = differing
    .filter(({ path }) => !blocked.has(shownPath(config, path)))
    .map((difference) => staleFile(config, difference, changes.length > 0));
  const unneeded = leftover.map((path) => {
    const file = shownPath(config, path);
    return finding("leftover-output", { message: `${file} is left over from an earlier run.`, ...aboutFile(file) });
  });
  return [...changes, ...obstacles, ...asOne(asOne(files, "outdated-runtime"), "reformatted-output"), ...unneeded];
}

const aboutFile = (file: string) => ({ next: REGENERATE, file, line: 1, column: 1 });

function staleFile(config: Config, { path, wanted, found }: Difference, toolsChanged: boolean): Finding {
  const file = shownPath(config, path);
  const saying = (code: Code, problem: string, facts = {}) =>
    finding(code, { message: `${file} ${problem}.`, ...aboutFile(file), ...facts });
  if (found === undefined) return saying("missing-output", "is missing");
  if (/^<{7} /m.test(found)) return saying("stale-output", "has an unresolved merge conflict");
  if (!toolsChanged && isReformatted(path, found, wanted)) {
    const next = `Keep your formatter away from ${config.out} (\`toolcast init\` does it for Prettier and Biome), then run \`toolcast\`.`;
    return saying("reformatted-output", "differs only in its formatting", { next });
  }
  // The manifest's diff shows a tool's change best, and the other files would only repeat it.
  const diff = toolsChanged && path !== MANIFEST_FILE ? {} : diffOf(found, wanted);
  // The tools decide which parts of the runtime are copied, and what the targets share holds their types.
  return isTemplateFile(path) && !toolsChanged
    ? saying(
        "outdated-runtime",
        "is toolcast's own copied runtime, and was edited, or was written by another version or for other targets",
        diff,
      )
    : saying("stale-output", "is not what the source gives", diff);
}

/** Joins findings into one, since an upgrade or a formatter changes many files for a single reason. */
function asOne(findings: Finding[], code: Code): Finding[] {
  const [first, ...more] = findings.filter((one) => one.code === code);
  const message = `${first?.message} The same goes for ${listSome(more.map(({ file }) => `${file}`))}.`;
  const rest = findings.filter((one) => one === first || one.code !== code);
  return rest.map((one) => (one === first && more.length > 0 ? { ...one, message } : one));
}

function staleTools(earlier: Manifest, all: Tool[]): Finding[] {
  const tools = all.filter(({ kind }) => !kind);
  const byName = new Map<string | undefined, Tool>(tools.map((tool) => [tool.name, tool]));
  const current = tools.map(manifestTool);
  const changes = changesSince(earlier, all);
  // The comparison of tools ignores a moved file or a new order of keys, so those are named here.
  const named = new Set(changes.map((change) => change.tool));
  const before = new Map(earlier.tools.map((tool) => [tool.name, tool]));
  const others = current.flatMap((tool) => {
    const was = before.get(tool.name);
    const keys = was && !named.has(tool.name) ? changedKeys(was, tool) : [];
    const message = `${tool.name}: its ${keys.join(" and ")} in ${MANIFEST_FILE} no longer matches the source.`;
    return keys.length > 0 ? [finding("stale-tool", { message, tool: tool.name })] : [];
  });
  return [...changes, ...others].map((change) => {
    const tool = byName.get(change.tool);
    return {
      ...change,
      ...(tool && change.file === undefined && placeOf(tool, change.path)),
      code: "stale-tool",
      severity: "error",
      next: REGENERATE,
    };
  });
}

/** Formatters change spaces, quotes, brackets, separators and the order of imports, and nothing else. */
function isReformatted(path: string, found: string, wanted: string): boolean {
  const tokens = (text: string) => text.match(/[\w$]+|[^\s"'`\\,;()|]/g) ?? [];
  function essence(text: string): string {
    const body = path === MANIFEST_FILE ? 0 : text.search(/\n(export )?(const|let|function) |$/);
    return [...tokens(text.slice(0, body)).sort(), ...tokens(text.slice(body))].join(" ");
  }
  return essence(found) === essence(wanted);
}

function diffOf(found: string, wanted: string): Pick<Finding, "detail" | "line"> {
  const patch = structuredPatch("", "", found, wanted, "", "", { context: 2, maxEditLength: MAX_DIFF_EDITS });
  const lines = patch?.hunks.flatMap((hunk) => [`@@ line ${hunk.oldStart}`, ...hunk.lines]) ?? [];
  const shown = lines.slice(0, MAX_DIFF_LINES).map((line) => line.slice(0, MAX_DIFF_WIDTH));
  if (lines.length > shown.length) shown.push(`… and ${lines.length - shown.length} more lines`);
  const [first] = patch?.hunks ?? [];
  if (!first) return {};
  return { detail: shown.join("\n"), line: first.oldStart + first.lines.findIndex((line) => line[0] !== " ") };
}
