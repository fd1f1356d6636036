// Tools as the TypeScript that a model reads before it writes a program.

import type { JsonSchema } from "../../runtime/schema/json-schema.js";
import { referencedName } from "../../runtime/schema/pointers.js";
import { mapChildren } from "../../runtime/schema/walk.js";
import type { AnyTool } from "../../runtime/types/tool.js";
import { commentedType, declaredKey, type TypeStyle, typeText } from "./type-text.js";

/** The keywords that the type itself shows. Any other goes into the comment. */
const SHOWN_BY_TYPE =
  /^(type|enum|anyOf|properties|required|additionalProperties|propertyNames|(prefixI|i)tems|description|\$.*)$/;

function declarationComment(...parts: (string | false | undefined)[]): string {
  const text = parts.filter(Boolean).join(" ").replace(/\s+/g, " ").replace(/\*\//g, "*\\/").trim();
  return text && `/** ${text} */ `;
}

function schemaComment(schema: JsonSchema): string {
  const tags = Object.entries(schema).flatMap(([keyword, value]) => {
    if (SHOWN_BY_TYPE.test(keyword) || (keyword === "minItems" && value <= (schema.prefixItems?.length ?? 0)))
      return [];
    return `@${keyword} ${typeof value === "string" && keyword !== "default" ? value : JSON.stringify(value)}`;
  });
  return declarationComment(schema.description, schema.type === "integer" && "@integer", ...tags);
}

/** As short as it can be, with what a type cannot say in comments. */
function styleForModel(nameOf: TypeStyle["nameOf"]): TypeStyle {
  const style: TypeStyle = {
    nameOf,
    quote: JSON.stringify,
    commentOn: schemaComment,
    anything: "any",
    objectOf(fields, { additionalProperties: rest, propertyNames: keys }) {
      const declared = `{${fields.join("; ")}}`;
      if (!rest) return declared;
      const record = `Record<${keys ? commentedType(keys, style) : "string"}, ${commentedType(rest, style)}>`;
      const others = keys?.enum ? `Partial<${record}>` : record;
      return fields.length > 0 ? `(${declared} & ${others})` : others;
    },
  };
  return style;
}

/** A definition with all that it refers to, as text. Two tools may give one name to different types. */
function definitionKey(name: string, defs: Record<string, JsonSchema>): string {
  const names = new Set([name]);
  const visit = (node: JsonSchema): unknown =>
    node.$ref ? names.add(referencedName(node.$ref)) : mapChildren(node, visit);
  for (const reached of names) visit(defs[reached] ?? {});
  return JSON.stringify([...names].map((reached) => [reached, defs[reached]]));
}

/** Declares `tools` with these members, after the named types that they share. */
export function declareTools(tools: readonly AnyTool[]): string {
  const namesByKey = new Map<string, string>();
  const taken = new Set(["Promise", "Record", "Partial"]);
  const aliases: string[] = [];

  function rootType({ $defs = {}, ...root }: JsonSchema): string {
    const named = new Map<string, string>();
    const style: TypeStyle = styleForModel((ref) => {
      const known = named.get(ref);
      if (known) return known;
      const wanted = referencedName(ref);
      const key = definitionKey(wanted, $defs);
      const earlier = namesByKey.get(key);
      if (earlier) return named.set(ref, earlier) && earlier;
      const stem = /^[A-Z]\w*$/.test(wanted) ? wanted : `T${wanted.replace(/\W/g, "")}`;
      let name = stem;
      for (let count = 2; taken.has(name); count++) name = stem + count;
      taken.add(name);
      named.set(ref, name);
      namesByKey.set(key, name);
      const body = $defs[wanted] ?? {};
      aliases.push(`${schemaComment(body)}type ${name} = ${typeText(body, style)};\n`);
      return name;
    });
    return commentedType(root, style);
  }

  const members = tools.map(({ name, description, requiresApproval, inputSchema, outputSchema }) => {
    const comment = declarationComment(description, requiresApproval && "Needs approval.").trimEnd();
    const result = outputSchema ? rootType(outputSchema) : "any";
    return `${comment}\n${declaredKey(name, { quote: JSON.stringify })}(args: ${rootType(inputSchema)}): Promise<${result}>;\n`;
  });
  return `${aliases.join("")}declare const tools: {\n${members.join("")}};\n`;
}
