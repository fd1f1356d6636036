// A schema as a TypeScript type. Code mode shows these to a model, and toolcast writes them into `JsonTypes`.
import type { JsonSchema } from "../../runtime/schema/json-schema.js";

/** The choices in which a type for a model to read differs from one for a compiler to check. */
export interface TypeStyle {
  /** The name under which a `$ref` is declared. */
  nameOf(ref: string): string;
  quote(text: string): string;
  /** What stands before a property or a type, if anything does. */
  commentOn(schema: JsonSchema): string;
  /** The type of any JSON. */
  anything: string;
  /** Joins an object's declared fields with whatever else it may hold. */
  objectOf(fields: string[], schema: JsonSchema): string;
}

export const isIdentifier = (name: string): boolean => /^[A-Za-z_$][\w$]*$/.test(name);

/** Unquoted, `new` would declare a constructor. */
export const declaredKey = (name: string, style: Pick<TypeStyle, "quote">): string =>
  isIdentifier(name) && name !== "new" ? name : style.quote(name);

export const commentedType = (schema: JsonSchema, style: TypeStyle): string =>
  style.commentOn(schema) + typeText(schema, style);

function listType(item: JsonSchema, style: TypeStyle): string {
  const text = commentedType(item, style);
  return item.anyOf || (item.enum?.length ?? 0) > 1 ? `(${text})[]` : `${text}[]`;
}

function arrayType({ prefixItems, items = {}, minItems = 0 }: JsonSchema, style: TypeStyle): string {
  if (!prefixItems && items) return listType(items, style);
  const positions = (prefixItems ?? []).map((item, index) =>
    index < minItems ? commentedType(item, style) : `(${commentedType(item, style)})?`,
  );
  return `[${[...positions, ...(items ? [`...${listType(items, style)}`] : [])].join(", ")}]`;
}

function objectType(schema: JsonSchema, style: TypeStyle): string {
  const required = new Set(schema.required);
  const fields = Object.entries(schema.properties ?? {}).map(([name, property]) => {
    const key = declaredKey(name, style) + (required.has(name) ? "" : "?");
    return `${style.commentOn(property)}${key}: ${typeText(property, style)}`;
  });
  return style.objectOf(fields, schema);
}

/** Without the comment on the schema itself. */
export function typeText(schema: JsonSchema, style: TypeStyle): string {
  const literal = (value: unknown) => (typeof value === "string" ? style.quote(value) : JSON.stringify(value));
  if (schema.$ref) return style.nameOf(schema.$ref);
  if (schema.enum) return schema.enum.map(literal).join(" | ") || "never";
  if (schema.anyOf) return schema.anyOf.map((member) => commentedType(member, style)).join(" | ");
  if (schema.type === "array") return arrayType(schema, style);
  if (schema.type === "object") return objectType(schema, style);
  return schema.type === "integer" ? "number" : (schema.type ?? style.anything);
}
