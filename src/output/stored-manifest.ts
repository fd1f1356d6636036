import { join } from "node:path";
import { parse } from "jsonc-parser";
import { parsedOrNothing } from "../../templates/runtime/results/data.js";
import { CannotRun } from "../diagnostics/cannot-run.js";
import { readText } from "../files/text.js";
import { isRecord } from "../model/json.js";
import { FORMAT_VERSION, MANIFEST_FILE, type Manifest, type Selection } from "../model/manifest.js";

const TOOLS_OPEN = '\n  "tools": [';

const isTextList = (value: unknown) => Array.isArray(value) && value.every((item) => typeof item === "string");
const isTool = (tool: unknown) =>
  isRecord(tool) && typeof tool.name === "string" && typeof tool.description === "string" && isRecord(tool.inputSchema);
const isToolList = (value: unknown): value is Manifest["tools"] => Array.isArray(value) && value.every(isTool);

/** Undefined when the text is damaged, as by a merge conflict. `label` names the file in an error. */
export function parseManifest(text: string, label: string): Manifest | undefined {
  const value: unknown = parsedOrNothing(text);
  if (!isRecord(value) || typeof value.formatVersion !== "number") return undefined;
  if (value.formatVersion > FORMAT_VERSION) {
    const problem = `${label} has format version ${value.formatVersion}, and this toolcast reads up to ${FORMAT_VERSION}.`;
    throw new CannotRun(problem, "A newer toolcast wrote it: upgrade toolcast.");
  }
  const { formatVersion, selection, tools, resources, prompts } = value;
  if (!isToolList(tools) || !isToolList(resources ?? []) || !isToolList(prompts ?? [])) return undefined;
  return {
    formatVersion,
    tools,
    ...(isToolList(resources) && { resources }),
    ...(isToolList(prompts) && { prompts }),
    ...(isSelection(selection) && { selection }),
  };
}

function isSelection(value: unknown): value is Selection {
  return isRecord(value) && isTextList(value.paths) && isTextList(value.targets) && typeof value.all === "boolean";
}

/** The choices that made the output in this folder, if its manifest can say. A merge conflict among its tools does not hide them. */
export function recordedSelection(folder: string): Selection | undefined {
  const text = readText(join(folder, MANIFEST_FILE)) ?? "";
  // The selection is written before the tools, which may be megabytes.
  const opening = parseManifest(`${text.slice(0, text.indexOf(TOOLS_OPEN))}${TOOLS_OPEN}]}`, MANIFEST_FILE);
  const selection = opening?.selection ?? (parseManifest(text, MANIFEST_FILE) ?? parse(text))?.selection;
  return isSelection(selection) ? selection : undefined;
}
