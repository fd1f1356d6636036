import type { Config } from "../../config/config.js";
import { CannotRun } from "../../diagnostics/cannot-run.js";
import { hasError } from "../../diagnostics/finding.js";
import { plainText } from "../../diagnostics/plain.js";
import { manifestTool } from "../../model/manifest.js";
import type { Tool } from "../../model/tool.js";
import { definitionNotes, definitionOf, documentListing, hasStrictForm } from "../../targets/definition.js";
import { consumerOf, TARGETS, type Target } from "../../targets/names.js";
import { type Flags, readProject } from "../options.js";
import { printFindings } from "../report.js";
import { unknownTool } from "../unknown-tool.js";

/** The target that the flags name. The config's targets are what to generate, and do not choose a view. */
function targetOf({ target: named, strict }: Flags & { strict?: boolean }, config: Config): Target | undefined {
  const targets = named?.length ? config.targets : [];
  if (targets.length > 1) throw new CannotRun("inspect shows one target at a time.", "Give --target once.");
  const [target] = targets;
  if (target && !consumerOf(target)) {
    throw new CannotRun(`${target} sends no definitions.`, "Give the target that the tools are sent through, or none.");
  }
  if (strict && !(target && hasStrictForm(target))) {
    const problem = target
      ? `Strict mode does not change what ${target} sends for a tool.`
      : "--strict needs a target.";
    throw new CannotRun(problem, `Give --target one of: ${TARGETS.filter(hasStrictForm).join(", ")}.`);
  }
  return target;
}

/** A resource or a prompt, plain or as MCP lists it. */
async function documentView(document: Tool, target: Target | undefined): Promise<object> {
  const entry = manifestTool(document);
  const { name, description, uri, mimeType, inputSchema, outputSchema } = entry;
  if (!target) return { kind: document.kind, name, description, uri, mimeType, inputSchema, outputSchema };
  if (target !== "mcp")
    throw new CannotRun(
      `${name} is a ${document.kind}, which ${target} never sees.`,
      "Give --target mcp, or no target.",
    );
  return documentListing(entry);
}

function printJson(shown: unknown, format: Flags["format"]): void {
  // JSON leaves some control characters as they are. Their escapes are still JSON.
  const json = plainText(JSON.stringify(shown, null, 2));
  // No line of JSON can close the fence, since none starts with a backtick.
  console.log(format === "markdown" ? `\`\`\`json\n${json}\n\`\`\`` : json);
}

/** Prints one tool, resource or prompt as JSON, plain or as a target sends it. Notes go to stderr, so that the JSON can be piped. */
export async function run(name: string, flags: Flags & { strict?: boolean }): Promise<number> {
  const { config, tools, resources, prompts, findings } = await readProject(flags);
  const target = targetOf(flags, config);
  if (hasError(findings)) {
    printFindings(findings, config, flags.format);
    return 1;
  }
  const all = tools.map(manifestTool);
  const index = all.findIndex((one) => one.name === name);
  const tool = all[index];
  if (!tool) {
    const documents = [...prompts, ...resources];
    const document = documents.find((one) => one.name === name || one.traits.uri === name);
    if (!document) throw unknownTool(name, [...all, ...documents.map(manifestTool)]);
    printJson(await documentView(document, target), flags.format);
    return 0;
  }

  const { strict = false } = flags;
  const before = all.slice(0, index);
  const { description, inputSchema, outputSchema, examples } = tool;
  const plain = { name, description, inputSchema, outputSchema, examples };
  const shown = target ? await definitionOf(tool, target, { strict, before }) : plain;
  printJson(shown, flags.format);

  for (const note of target ? definitionNotes(tool, target, { strict, before }) : []) console.error(plainText(note));
  return 0;
}
