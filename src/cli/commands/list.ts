import colors from "picocolors";
import { getBorderCharacters, table } from "table";
import { read } from "../../../templates/runtime/values.js";
import { count } from "../../../templates/runtime/words.js";
import { hasError } from "../../diagnostics/finding.js";
import { markdownTable } from "../../diagnostics/markdown.js";
import { plainText } from "../../diagnostics/plain.js";
import { isLongList, LONG_LIST_ADVICE } from "../../lint/rules/size.js";
import { manifestTool } from "../../model/manifest.js";
import { estimateTokens } from "../../model/tokens.js";
import { type ByKind, byKind, ofEveryKind, type Tool } from "../../model/tool.js";
import { TAG_NAMES, TAGS, type TagName } from "../../read/comments/tags.js";
import { inGroups } from "../groups.js";
import { type Flags, readProject } from "../options.js";
import { printFindings } from "../report.js";

const HEADER = ["Tool", "Parameters", "Tokens", "Flags", "Source"];
const MAX_PARAMETERS_WIDTH = 40;

function summarise(tool: Tool) {
  const required = new Set(tool.input.required);
  return {
    ...(tool.kind && { kind: tool.kind }),
    name: tool.name,
    description: tool.description,
    parameters: Object.keys(tool.input.properties ?? {}).map((name) => ({ name, required: required.has(name) })),
    // No model is sent a resource or a prompt with each request.
    tokens: tool.kind ? 0 : estimateTokens(manifestTool(tool)),
    ...tool.traits,
    file: tool.place.file,
    line: tool.place.line,
  };
}

type Summary = ReturnType<typeof summarise>;

/** As many names as fit, with a `?` after each optional one. */
function parametersCell({ parameters }: Summary): string {
  const shown: string[] = [];
  for (const { name, required } of parameters) {
    if (shown.length > 0 && [...shown, name].join(", ").length > MAX_PARAMETERS_WIDTH) break;
    shown.push(required ? name : `${name}?`);
  }
  const hidden = parameters.length - shown.length;
  return [...shown, ...(hidden > 0 ? [`+${hidden} more`] : [])].join(", ");
}

/** One tag as it is written, once for each of its values. A text, such as a title, is too long for the table. */
function writtenTags(name: TagName, summary: Summary): string[] {
  const { trait, form } = TAGS[name];
  const value = trait && read(summary, trait);
  if (typeof value === "boolean") return [value ? name : `${name} false`];
  if (typeof value !== "number") return Array.isArray(value) ? value.map((one) => `${name} ${one}`) : [];
  return [`${name} ${form !== "duration" ? value : value % 1000 === 0 ? `${value / 1000}s` : `${value}ms`}`];
}

const flagsCell = (summary: Summary): string =>
  [...TAG_NAMES.flatMap((name) => writtenTags(name, summary)), ...(summary.streams ? ["streams"] : [])].join(", ");

const rowOf = (summary: Summary): string[] => [
  summary.name,
  parametersCell(summary),
  String(summary.tokens),
  flagsCell(summary),
  `${summary.file}:${summary.line}`,
];

const documentRow = (summary: Summary): string[] => [
  summary.name,
  summary.uri ?? parametersCell(summary),
  flagsCell(summary),
  `${summary.file}:${summary.line}`,
];

function textTable(titles: string[], rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => plainText(cell).replace(/\s/g, " ")));
  const drawn = table([titles, ...cells], {
    border: getBorderCharacters("void"),
    drawHorizontalLine: () => false,
    columnDefault: { paddingLeft: 0, paddingRight: 2 },
    columns: titles.map((title) => (title === "Tokens" ? { alignment: "right" } : {})),
  });
  const [header = "", ...lines] = drawn
    .trimEnd()
    .split("\n")
    .map((line) => line.trimEnd());
  return [colors.bold(header), ...lines].join("\n");
}

function render({ tools, resources, prompts }: ByKind<Summary>, format: Flags["format"]): string {
  const tokens = tools.reduce((total, tool) => total + tool.tokens, 0);
  const documents = { ...(resources.length > 0 && { resources }), ...(prompts.length > 0 && { prompts }) };
  if (format === "json") return JSON.stringify({ tools, ...documents, tokens }, null, 2);
  const advice = isLongList(tools.length, tokens) ? `\n${LONG_LIST_ADVICE}` : "";
  const tables: [string[], string[][]][] = [
    [HEADER, tools.map(rowOf)],
    [["Resource", "Address", "Flags", "Source"], resources.map(documentRow)],
    [["Prompt", "Arguments", "Flags", "Source"], prompts.map(documentRow)],
  ];
  const draw = format === "markdown" ? markdownTable : textTable;
  const drawn = tables.flatMap(([titles, rows]) => (rows.length > 0 ? draw(titles, rows).trimEnd() : [])).join("\n\n");
  return `${drawn}\n\n${count(tools.length, "tool")}, about ${tokens} tokens in each request.${advice}`;
}

/** Prints each tool with its estimated size. It reads the source, so it needs no generated output. */
export async function run(flags: Flags & { group?: string[] }): Promise<number> {
  const { config, findings, ...found } = await readProject(flags);
  if (hasError(findings)) {
    printFindings(findings, config, flags.format);
    return 1;
  }
  console.log(render(byKind(inGroups(ofEveryKind(found), flags.group).map(summarise)), flags.format));
  return 0;
}
