// What the form needs to know of a schema. It validates nothing: the tool's own validator judges each call.
import { CONSTRAINT_WORDS, type Constraints } from "../../../templates/runtime/schema/constraints.js";
import type { Json, JsonSchema } from "../../../templates/runtime/schema/json-schema.js";
import { constraintInWords } from "../../../templates/targets/dialects/describe.js";
import { isRecord } from "../../model/json.js";
import { dereference } from "../../model/schema.js";

export type SchemaDefs = JsonSchema["$defs"];

export function dereferenced(schema: JsonSchema, defs: SchemaDefs): JsonSchema {
  const { $ref: _, ...own } = schema;
  return schema.$ref ? { ...dereferenced(dereference(schema, defs), defs), ...own } : schema;
}

const typeOf = (value: Json) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

export const fitsType = ({ type }: JsonSchema, value: Json) =>
  !type || typeOf(value) === (type === "integer" ? "number" : type);

const constantOf = (schema: JsonSchema) => (schema.enum?.length === 1 ? schema.enum[0] : undefined);

/** The value that a new item or a chosen member starts with. */
export function blankOf(written: JsonSchema, defs: SchemaDefs): Json {
  const schema = dereferenced(written, defs);
  if (schema.default !== undefined) return schema.default;
  if (schema.enum) return schema.enum[0] ?? null;
  // A member that holds nothing ends a recursive type.
  if (schema.anyOf) return shallowBlank(dereferenced(schema.anyOf[0] ?? {}, defs), defs);
  if (schema.type === "array") return schema.prefixItems?.map((item) => blankOf(item, defs)) ?? [];
  if (schema.type !== "object") return shallowBlank(schema, defs);
  const containers = (schema.required ?? []).flatMap((key) => {
    const child = dereferenced(schema.properties?.[key] ?? {}, defs);
    return child.type === "object" || child.type === "array" ? [[key, blankOf(child, defs)]] : [];
  });
  return { ...(shallowBlank(schema, defs) as object), ...Object.fromEntries(containers) };
}

function shallowBlank(schema: JsonSchema, defs: SchemaDefs): Json {
  if (schema.enum) return schema.enum[0] ?? null;
  if (schema.type === "object") return Object.fromEntries(constantsOf(schema, defs));
  const number = schema.minimum ?? 0;
  return { string: "", number, integer: number, boolean: false, array: [], null: null }[schema.type ?? "null"];
}

/** The required properties that have only one value, such as a union's `kind`. */
export function constantsOf({ required = [], properties = {} }: JsonSchema, defs: SchemaDefs): [string, Json][] {
  return required.flatMap((key): [string, Json][] => {
    const constant = constantOf(dereferenced(properties[key] ?? {}, defs));
    return constant === undefined ? [] : [[key, constant]];
  });
}

/** How well a value fits a union's member. Below zero, it is not that member. */
export function fitOf(member: JsonSchema, value: Json, defs: SchemaDefs): number {
  if (!fitsType(member, value)) return -1;
  if (member.enum) return member.enum.includes(value as string) ? 1 : -1;
  if (!isRecord(value)) return 1;
  if (constantsOf(member, defs).some(([key, constant]) => value[key] !== constant)) return -1;
  const unknown = Object.keys(value).filter((key) => !member.properties?.[key] && !member.additionalProperties);
  return 1 / (1 + unknown.length);
}

/** A type in a word or two, such as `string[]`. */
export function labelOf(written: JsonSchema, defs: SchemaDefs): string {
  if (written.$ref) return decodeURIComponent(written.$ref.replace(/.*\//, ""));
  const { type = "any", anyOf, format, items, prefixItems } = written;
  if (anyOf) return [...new Set(anyOf.map((member) => labelOf(member, defs)))].join(" | ");
  if (type !== "array") return format ?? type;
  return prefixItems ? "tuple" : items && !items.anyOf ? `${labelOf(items, defs)}[]` : "array";
}

/** What tells one member of a union from the others. */
export function memberLabel(member: JsonSchema, defs: SchemaDefs): string {
  const [constant] = constantsOf(member, defs);
  if (constant) return `${constant[0]}: ${constant[1]}`;
  if (member.enum) return member.enum.slice(0, 4).join(" | ") + (member.enum.length > 4 ? " | …" : "") || "null";
  const keys = Object.keys(member.properties ?? {});
  return keys.length > 0 ? `{ ${keys.slice(0, 3).join(", ")}${keys.length > 3 ? ", …" : ""} }` : labelOf(member, defs);
}

export function constraintsOf(schema: JsonSchema): string[] {
  // A field's label already shows its format.
  const keywords = (Object.keys(CONSTRAINT_WORDS) as (keyof Constraints)[]).filter((keyword) => keyword !== "format");
  return keywords.flatMap((keyword) => {
    const limit = schema[keyword];
    return limit === undefined || limit === false ? [] : constraintInWords(keyword, limit);
  });
}
