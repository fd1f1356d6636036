// What the page is told about one build.
import { estimateTokenCount } from "tokenx";
import type { Config } from "../config/config.js";
import type { Finding } from "../diagnostics/finding.js";
import { absolutePath } from "../files/paths.js";
import { readText } from "../files/text.js";
import { manifestTool } from "../model/manifest.js";
import { addTo } from "../model/multimap.js";
import { estimateTokens } from "../model/tokens.js";
import { ofEveryKind, type Tool } from "../model/tool.js";
import type { Build } from "../pipeline/index.js";
import { definitionNotes, definitionOf, documentListing, hasStrictForm } from "../targets/definition.js";
import { consumerOf, TARGETS, type Target } from "../targets/names.js";
import type { Detail, Entry, EntryId, PageProblem, SentDefinition, Snapshot } from "./protocol.js";

export interface Built extends Build {
  config: Config;
}

const idOf = ({ kind, name }: Tool): EntryId => `${kind ?? "tool"}/${name}`;

const find = (built: Built, id: string) => ofEveryKind(built).find((tool) => idOf(tool) === id);

export function entriesOf(built: Built): Entry[] {
  return ofEveryKind(built).map((tool) => {
    const { kind = "tool", name, description, traits } = tool;
    const tokens = estimateTokens(manifestTool(tool));
    return { id: idOf(tool), kind, name, description, groups: traits.groups ?? [], tokens };
  });
}

export function targetsOf({ targets }: Config): Snapshot["targets"] {
  return [...new Set([...targets, ...TARGETS])]
    .filter(consumerOf)
    .map((name) => ({ name, hasStrictForm: hasStrictForm(name) }));
}

export function detailOf(built: Built, id: string): Detail | undefined {
  const tool = find(built, id);
  return tool && { ...manifestTool(tool), id: idOf(tool), file: tool.place.file, line: tool.place.line };
}

export async function sentDefinition(
  built: Built,
  id: string,
  target: Target,
  wantsStrict: boolean,
): Promise<SentDefinition | undefined> {
  const tool = find(built, id);
  if (!tool) return undefined;
  const entry = manifestTool(tool);
  const measured = (sent: unknown, notes: string[]) => ({
    sent,
    notes,
    tokens: estimateTokenCount(JSON.stringify(sent)),
  });
  if (tool.kind) return measured(await documentListing(entry), []);

  const strict = wantsStrict && hasStrictForm(target);
  // Only strict mode has caps that the tools of a request share.
  const before = strict ? built.tools.slice(0, built.tools.indexOf(tool)).map(manifestTool) : [];
  return measured(
    await definitionOf(entry, target, { strict, before }),
    definitionNotes(entry, target, { strict, before }),
  );
}

/** Gives each finding the line of source that it points to, and the entry that it is about. */
export function problemsOf(findings: Finding[], built: Built): PageProblem[] {
  const files = new Map<string, string[]>();
  const named = new Map<string | undefined, Tool[]>();
  for (const tool of ofEveryKind(built)) addTo(named, tool.name, tool);
  return findings.map((finding) => {
    const { file, line = 1, column = 1, tool } = finding;
    if (file && !files.has(file)) files.set(file, readText(absolutePath(built.config.root, file))?.split("\n") ?? []);
    // A finding about a whole file points at its start, which would show nothing.
    const source = file && (tool || line > 1 || column > 1) && files.get(file)?.[line - 1]?.slice(0, 200);
    // A resource or a prompt may share a tool's name. The nearest in the source is meant.
    const distance = ({ place }: Tool) => (place.file === file ? Math.abs(place.line - line) : Number.MAX_VALUE);
    const [owner] = named.get(tool)?.toSorted((left, right) => distance(left) - distance(right)) ?? [];
    return { ...finding, ...(source && { source }), ...(owner && file && { entry: idOf(owner) }) };
  });
}
