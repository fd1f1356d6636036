import type { Config } from "../config/config.js";
import { type Finding, finding } from "../diagnostics/finding.js";
import type { PackedTool } from "../model/packed.js";
import { consumerOf } from "../targets/names.js";

/** What is wrong with the tools together, though each is fine alone. They come sorted by kind and name. */
export function toolSetFindings(tools: PackedTool[], config: Config, someFailed: boolean): Finding[] {
  if (tools.length === 0 && !someFailed) return [noTools(config)];
  const apart = tools.flatMap((tool, index) => {
    const previous = tools[index - 1];
    const isRepeated = previous?.name === tool.name && previous.kind === tool.kind;
    return [...(isRepeated ? [duplicate(previous, tool)] : []), ...unimportable(tool), ...refusedDot(tool, config)];
  });
  return [...apart, ...sharedAddresses(tools)];
}

function noTools({ include }: Config): Finding {
  return finding("no-tools", {
    message: `No tool was found in ${include.join(", ") || "the project's source files"}.`,
    next: "Put @tool in the doc comment of an exported function, or take a file's exported functions with `toolcast <file> --all`.",
  });
}

function duplicate(first: PackedTool, second: PackedTool): Finding {
  const at = ({ place }: PackedTool) => `${place.file}:${place.line}`;
  return finding("duplicate-name", {
    message: `Two ${second.kind ?? "tool"}s are named ${second.name}: at ${at(first)} and at ${at(second)}.`,
    next:
      second.kind === "resource"
        ? "Rename one."
        : `Rename one, or give it a name of its own with \`@${second.kind ?? "tool"} name\`.`,
    tool: second.name,
    ...second.place,
  });
}

/** Node reads an import as a URL and the compiler reads it as a path, so these characters have no spelling for both. */
function unimportable({ name, origin, place }: PackedTool): Finding[] {
  const [character] = /[#?%\\\n\t]/.exec(origin.file) ?? [];
  if (character === undefined) return [];
  const message = `The path ${origin.file} holds ${JSON.stringify(character)}, so the output cannot import it.`;
  return [finding("unimportable-path", { message, next: "Rename the file or its folder.", tool: name, ...place })];
}

/** MCP takes a dot in a name, and most providers refuse the whole request over one. */
function refusedDot({ kind, name, place }: PackedTool, { targets }: Config): Finding[] {
  if (kind || !name.includes(".")) return [];
  const refusing = targets.filter((target) => consumerOf(target) && !consumerOf(target)?.takesDots);
  if (refusing.length === 0 && (targets.includes("mcp") || targets.includes("mcp-v1"))) return [];
  const why = refusing.length > 0 ? `${refusing.join(" and ")} cannot take` : "is allowed only with the mcp target";
  const next = `Write \`@tool ${name.replaceAll(".", "_")}\`${refusing.length > 0 ? "" : ", or add that target"}.`;
  return [
    finding("invalid-tool-name", { message: `"${name}" holds a dot, which ${why}.`, next, tool: name, ...place }),
  ];
}

/** Templates that differ only in the names of their variables match the same addresses. */
function sharedAddresses(tools: PackedTool[]): Finding[] {
  const seen = new Map<string, PackedTool>();
  return tools.flatMap((tool) => {
    const pattern = tool.traits.uri?.replace(/\{\?.*/, "").replace(/\w+\*?\}/g, "}");
    if (pattern === undefined) return [];
    const first = seen.get(pattern);
    seen.set(pattern, tool);
    const message = `${first?.name} and ${tool.name} both answer ${tool.traits.uri}.`;
    const next = "Give one of them another address.";
    return first ? [finding("invalid-resource", { message, next, tool: tool.name, ...tool.place })] : [];
  });
}
