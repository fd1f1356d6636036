// `defineTool` takes schemas from other libraries. This respells them as toolcast would have written them.
import type { JsonPrimitive, JsonSchema, JsonType, ObjectSchema } from "../runtime/schema.js";
import { noted } from "./describe.js";
import { definitionsOf } from "./references.js";
import { copyOf, rewrite, type SchemaNode } from "./rewrite.js";

const NOISE = /^(\$schema|\$id|\$comment|id|title|examples|deprecated|readOnly|writeOnly|content[A-Z]\w+|x-.*)$/;

const NUMERIC = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
const KEYWORDS_OF: Record<JsonType, string[]> = {
  string: ["minLength", "maxLength", "pattern", "format"],
  number: NUMERIC,
  integer: NUMERIC,
  array: ["items", "prefixItems", "minItems", "maxItems", "uniqueItems"],
  object: ["properties", "required", "additionalProperties", "propertyNames"],
  boolean: [],
  null: [],
};

const only = (node: SchemaNode, keep: (keyword: string) => boolean): SchemaNode =>
  Object.keys(node).every(keep) ? node : Object.fromEntries(Object.entries(node).filter(([key]) => keep(key)));

const typeOf = (value: unknown): JsonType =>
  value === null ? "null" : Array.isArray(value) ? "array" : (typeof value as JsonType);

/** Gives a node with a list of types, or with literals and no type, one member for each type. */
function withSingleTypes(node: SchemaNode): SchemaNode {
  if (typeof node.type === "string" || node.anyOf) return node;
  const listed = node.type as JsonType[] | undefined;
  const types = listed ?? [...new Set(node.enum?.map(typeOf))];
  const members = types.flatMap((type): SchemaNode[] => {
    const member = { type, ...only(node, (keyword) => KEYWORDS_OF[type].includes(keyword)) };
    const literals = node.enum?.filter((value) => typeOf(value) === (type === "integer" ? "number" : type));
    if (literals?.length === 0) return [];
    return [literals && type !== "null" ? { ...member, enum: literals } : member];
  });
  if (members.length === 0) return node;
  const moved = ["type", "enum", ...types.flatMap((type) => KEYWORDS_OF[type])];
  const rest = only(node, (keyword) => !moved.includes(keyword));
  return members.length === 1 ? { ...members[0], ...rest } : { anyOf: members, ...rest };
}

/** One node, with `const`, `oneOf` and lists of types respelled. What has no such spelling stays. */
function normaliseNode(given: SchemaNode): SchemaNode {
  const node = only(given, (keyword) => !NOISE.test(keyword));
  if (node.const !== undefined) {
    node.enum = [node.const as JsonPrimitive];
    delete node.const;
  }
  // That is wider where members overlap, but the tool's own validator has the last word.
  if (node.oneOf && !node.anyOf) {
    node.anyOf = node.oneOf;
    delete node.oneOf;
  }
  if (node.type === "array") node.items ??= {};
  return withSingleTypes(node);
}

/** A copy of a schema in toolcast's own subset, as far as it goes. Generated schemas come out the same. */
export const normalised = (schema: ObjectSchema): ObjectSchema => rewrite(copyOf(schema), normaliseNode);

/** Whether the root is more than a plain object, which every provider refuses. */
export const hasCompoundRoot = (root: SchemaNode): boolean =>
  Boolean(root.anyOf ?? root.oneOf ?? root.allOf ?? root.$ref);

/** The schema with a union, an intersection or a reference at its root merged into one object that takes the same calls. */
export function withPlainRoot(schema: ObjectSchema): ObjectSchema {
  if (!hasCompoundRoot(schema)) return schema;
  const definitions = definitionsOf(schema);
  const variants = new Map<string, Map<string, JsonSchema>>();
  const requiredBy = new Map<JsonSchema, string[]>();

  /** Gathers a node's properties, and gives the names that it always requires. */
  function gather(node: SchemaNode): string[] {
    const known = requiredBy.get(node);
    if (known) return known;
    requiredBy.set(node, []);
    for (const [name, property] of Object.entries(node.properties ?? {})) {
      variants.set(name, (variants.get(name) ?? new Map()).set(JSON.stringify(property), property));
    }
    const target = definitions.get(node.$ref);
    const parts = [...(node.allOf ?? []), ...(target ? [target] : [])].flatMap(gather);
    const members = (node.anyOf ?? node.oneOf ?? []).map(gather);
    const common = members[0]?.filter((name) => members.every((names) => names.includes(name))) ?? [];
    const required = [...new Set([...(node.required ?? []), ...parts, ...common])];
    requiredBy.set(node, required);
    return required;
  }

  const required = gather(schema);
  const properties = [...variants].map(([name, found]): [string, JsonSchema] => {
    const anyOf = [...found.values()];
    return [name, anyOf.length === 1 ? { ...anyOf[0] } : { anyOf }];
  });
  const root: ObjectSchema = {
    type: "object",
    ...only(schema, (keyword) => keyword === "description" || keyword === "$defs"),
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  } as ObjectSchema;
  const members = schema.anyOf ?? (schema as SchemaNode).oneOf;
  return members ? noted(root, `The arguments must match one of these schemas: ${JSON.stringify(members)}`) : root;
}
