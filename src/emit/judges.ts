// What a wrapper says about the schemas of other libraries that judge its arguments.
import { reaches, type Schema } from "../model/schema.js";
import type { SchemaUse, Tool } from "../model/tool.js";
import type { WrapperImports } from "./spec.js";
import { literal, member, propertyKey, quote, RawCode } from "./text.js";

function judgeSpec({ from, members, steps, side, library, mayWait, keys }: SchemaUse, imports: WrapperImports): object {
  const reach = (code: string, name: string | null) => (name === null ? `${code}()` : member(code, name));
  const isTypeBox = library.endsWith("typebox");
  return {
    schema: new RawCode(members.reduce(reach, imports.exported(from))),
    steps: steps.length > 0 ? steps : undefined,
    keys,
    takesInput: side === "input" || undefined,
    mayWait: mayWait || undefined,
    typebox: isTypeBox ? new RawCode(imports.exported({ package: `${library}/value`, name: "Value" })) : undefined,
    decodes: side === "decoded" || undefined,
  };
}

export function judgesCode({ schemas }: Tool, imports: WrapperImports): RawCode | undefined {
  const judges = Object.entries(schemas ?? {}).map(([name, use]) => [name, judgeSpec(use, imports)]);
  return schemas && new RawCode(`() => (${literal(Object.fromEntries(judges), "  ")})`);
}

/** The type that `invoke` takes. `args` is the type that the function receives, which holds for what no schema judges. */
export function sentArguments(input: Schema, args: string): string {
  const entries = Object.entries(input.properties ?? {});
  const judged = entries.filter(([, property]) => input.judge || reaches(property, input, ({ judge }) => !!judge));
  const sent = sentType({ ...input, properties: Object.fromEntries(judged) });
  return judged.length === entries.length
    ? sent
    : `Omit<${args}, ${judged.map(([name]) => quote(name)).join(" | ")}> & ${sent}`;
}

/** The type of what a caller sends. Where a schema has defaults or transforms, the function's own type is not it. */
function sentType(schema: Schema | false | undefined): string {
  if (!schema) return "never";
  const { type, anyOf, native, properties = {}, required = [], additionalProperties, items, prefixItems } = schema;
  if (anyOf) return [...new Set(anyOf.map(sentType))].join(" | ");
  if (schema.enum) return schema.enum.map((value) => literal(value)).join(" | ");
  if (native === "Date" || native === "bigint" || native === "Uint8Array") return native;
  if (native || !type) return "unknown";
  if (type === "array") {
    const all = [...(prefixItems ?? []), ...(items ? [items] : [])];
    return `readonly (${[...new Set(all.map(sentType))].join(" | ") || "never"})[]`;
  }
  if (type !== "object") return type === "integer" ? "number" : type;
  const fields = Object.entries(properties).map(([name, one]) =>
    required.includes(name)
      ? `${propertyKey(name)}: ${sentType(one)}`
      : `${propertyKey(name)}?: ${sentType(one)} | undefined`,
  );
  if (additionalProperties)
    fields.push(`[key: string]: ${fields.length > 0 ? "unknown" : sentType(additionalProperties)}`);
  return fields.length > 0 ? `{ ${fields.join("; ")} }` : "Record<string, never>";
}
