// The types of each tool's arguments and results as JSON. They come from the schemas, so they show just what is sent.
import { type TypeStyle, typeText } from "../../templates/targets/code/type-text.js";
import type { ManifestTool } from "../model/manifest.js";
import { DEFS_PREFIX } from "../model/schema.js";
import { propertyKey, quote } from "./text.js";

/** The empty interface in `templates/targets/providers/tool-types.ts`, which the targets' types read. */
const DECLARATION = "export interface JsonTypes {}";

/** `names` has the alias of each definition. */
function styleForCompiler(names: Map<string, string>): TypeStyle {
  const style: TypeStyle = {
    nameOf: (ref) => names.get(ref.slice(DEFS_PREFIX.length)) ?? "unknown",
    quote,
    commentOn: () => "",
    anything: "unknown",
    objectOf(fields, { additionalProperties: others }) {
      // An index signature must also cover the declared fields.
      const index = others ? [`[key: string]: ${fields.length > 0 ? "unknown" : typeText(others, style)}`] : [];
      return others || fields.length > 0 ? `{ ${[...fields, ...index].join("; ")} }` : "Record<never, never>";
    },
  };
  return style;
}

/** The text of a shared file, with these tools' types in its `JsonTypes`. `tools` is called only if it has one. */
export function withJsonTypes(text: string, tools: () => ManifestTool[]): string {
  if (!text.includes(DECLARATION)) return text;
  const aliases: string[] = [];
  const members = tools().map((tool) => {
    const schemas = {
      input: tool.inputSchema,
      output: tool.outputSchema,
      partial: tool.partialSchema,
    };
    const parts = Object.entries(schemas).flatMap(([part, schema]) => {
      if (!schema) return [];
      const definitions = Object.entries(schema.$defs ?? {});
      // Neither a tool's name nor a definition's is sure to be an identifier.
      const names = new Map(definitions.map(([name], index) => [name, `JsonType${aliases.length + index}`]));
      const style = styleForCompiler(names);
      for (const [name, one] of definitions) aliases.push(`export type ${names.get(name)} = ${typeText(one, style)};`);
      return [`    ${part}: ${typeText(schema, style)};\n`];
    });
    return `  ${propertyKey(tool.name)}: {\n${parts.join("")}  };\n`;
  });
  const filled = [`export interface JsonTypes {\n${members.join("")}}`, ...aliases].join("\n");
  return text.replace(DECLARATION, () => filled);
}
