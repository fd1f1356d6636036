import { remembering } from "../arguments/checks.js";
import type { JsonPrimitive, JsonSchema, JsonType, ObjectSchema } from "../schema/json-schema.js";
import { childOf, hasType, keysOf } from "../schema/members.js";
import { DEFS_PREFIX } from "../schema/pointers.js";
import type { InputShape } from "../schema/shape.js";
import { flattenUnion, mapChildren, mapValues } from "../schema/walk.js";
import { type Fields, kindOf, read } from "../values.js";

const ROOT = "Arguments";

interface Foreign extends Omit<JsonSchema, "type"> {
  $schema?: string;
  type?: JsonType | JsonType[];
  const?: JsonPrimitive;
  oneOf?: JsonSchema[];
  allOf?: JsonSchema[];
}

/** Another library's JSON Schema in the forms that targets expect of ours. */
export function normaliseAny(given: Fields): JsonSchema {
  let isRecursive = false;

  function rewrite(node: unknown): JsonSchema {
    if (typeof node !== "object") return {};
    const { type, const: literal, oneOf, ...rest } = node as Foreign;
    delete rest.$schema;
    delete rest.$defs;
    if (oneOf) rest.anyOf = oneOf;
    if (literal !== undefined) rest.enum = [literal];
    const { description, default: fallback, ...keywords } = rest;
    const notes = {
      ...(description !== undefined && { description }),
      ...(fallback !== undefined && { default: fallback }),
    };
    const types = (type ? [type].flat() : [...new Set(rest.enum?.map(kindOf))]) as JsonType[];
    if (types.length > 1) {
      const members = types.map((one) => {
        const literals = rest.enum?.filter((value) => hasType({ type: one }, kindOf(value)));
        return one === "null"
          ? { type: one }
          : rewrite({ ...keywords, type: one, ...(literals && { enum: literals }) });
      });
      return { anyOf: members.filter((member) => member.enum?.length !== 0), ...notes };
    }
    const schema: JsonSchema = mapChildren({ ...(types[0] && { type: types[0] }), ...rest }, rewrite);
    if (schema.anyOf) schema.anyOf = flattenUnion(schema);
    if (schema.type === "array") schema.items ??= {};
    if (schema.type === "object") schema.additionalProperties ??= schema.properties ? false : {};
    if (schema.$ref === "#") {
      schema.$ref = DEFS_PREFIX + ROOT;
      isRecursive = true;
    }
    return schema;
  }

  const $defs = mapValues((given["$defs"] ?? {}) as Fields, rewrite);
  const { $ref, ...own } = rewrite(given);
  const root: JsonSchema = { ...($ref && $defs[$ref.slice(DEFS_PREFIX.length)]), ...own };
  if (isRecursive) $defs[ROOT] = { ...root };
  return { ...root, ...(Object.keys($defs).length > 0 && { $defs }) };
}

/** The same for a tool's arguments, or nothing if the schema takes more than objects. */
export function normalise(given: Fields): ObjectSchema | undefined {
  const { $defs = {}, ...root } = normaliseAny(given);
  const isObject = (node: JsonSchema | undefined, depth = 0): boolean => {
    if (!node || depth > 8) return false;
    if (node.$ref) return isObject($defs[node.$ref.slice(DEFS_PREFIX.length)], depth + 1);
    const parts = node.anyOf ?? (node as Foreign).allOf;
    return parts ? parts.every((part) => isObject(part, depth + 1)) : node.type === "object";
  };
  if (!isObject(root)) return undefined;
  return { ...root, type: "object", ...(Object.keys($defs).length > 0 && { $defs }) };
}

/** A shape that knows only structure. That is enough to propose repairs, which the schema's own library then judges. */
export function outline(root: JsonSchema): InputShape {
  const defs = mapValues(root.$defs ?? {}, shapeOf);

  function shapeOf(schema: JsonSchema): InputShape {
    const { $ref } = schema;
    if ($ref !== undefined) {
      const ref = (): InputShape =>
        (read(defs, $ref.slice(DEFS_PREFIX.length)) as InputShape | undefined) ?? shapeOf({});
      return { ref, check: remembering((value) => ref().check(value)) };
    }
    const shape: InputShape = { ...mapChildren(schema, shapeOf), check: (value) => fits(shape, value) };
    return shape;
  }

  return shapeOf(root);
}

function fits(shape: InputShape, value: unknown): boolean {
  if (shape.anyOf) return shape.anyOf.some((member) => member.check(value));
  if (!shape.type) return true;
  if (!hasType(shape, kindOf(value)) || shape.enum?.includes(value as JsonPrimitive) === false) return false;
  if (shape.required?.some((key) => read(value, key) === undefined)) return false;
  for (const key of keysOf(value)) if (childOf(shape, key)?.check((value as Fields)[key]) === false) return false;
  return true;
}
