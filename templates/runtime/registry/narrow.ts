// Changes one place in a tool's arguments, both in the schema that is shown and in the shape that is enforced.

import { outline } from "../libraries/foreign-schema.js";
import type { JsonPrimitive, JsonSchema, JsonType } from "../schema/json-schema.js";
import { childOf, hasType, keysOf, resolve } from "../schema/members.js";
import { DEFS_PREFIX } from "../schema/pointers.js";
import type { Check, InputShape } from "../schema/shape.js";
import { flattenUnion } from "../schema/walk.js";
import type { ParameterOverride } from "../types/registry.js";
import { type Fields, hasOwn, kindOf, read, without } from "../values.js";

export interface SchemaAndShape {
  schema: JsonSchema;
  shape: InputShape;
}

interface Changed extends SchemaAndShape {
  /** Only what the change adds, since a schema from a library may accept more than its shape does. */
  allows(value: unknown): boolean;
}

/** The changed node, or that the path is not in it, or that none of the listed values fits there. */
type Narrowed = Changed | "missing" | "impossible";

/** A node whose check asks for `allows` too, and still names its own rule when that one fails. */
function stricter(schema: JsonSchema, shape: InputShape, allows: Changed["allows"]): Changed {
  const own = shape.check;
  const check: Check = (value) => {
    const passed = own(value);
    check.broken = (!passed && own.broken) || "";
    return passed && allows(value);
  };
  return { schema, shape: { ...shape, check }, allows };
}

/** Follows a dotted path, on which lists and unions take no step. Only the nodes along it are copied. */
export function narrowAt(
  root: SchemaAndShape,
  path: string,
  { description, enum: values }: ParameterOverride,
  trustsDefaults: boolean,
): Narrowed {
  const { $defs = {} } = root.schema;
  const pair = (schema: JsonSchema, shape: InputShape | false | undefined): SchemaAndShape => ({
    schema,
    shape: shape || outline({ ...schema, $defs }),
  });

  /** For a property or a tuple's item, where the path may end. */
  function visit(node: SchemaAndShape, rest: string, depth: number): Narrowed {
    const found = rest !== "" || values ? descend(node, rest, depth) : { ...node, allows: () => true };
    if (typeof found === "string" || rest !== "" || !description) return found;
    return { ...found, schema: { ...found.schema, description } };
  }

  function descend(given: SchemaAndShape, rest: string, depth: number): Narrowed {
    // A list of lists of itself never reaches a value.
    if (depth > 64) return "missing";
    const node = inlined(given);
    const { anyOf, type } = node.schema;
    if (anyOf) return inUnion(node, anyOf, rest, depth + 1);
    if (type === "array") return inList(node, rest, depth + 1);
    if (rest !== "") return type === "object" ? inObject(node, rest, depth + 1) : "missing";
    return restricted(node);
  }

  function inlined({ schema: { $ref, ...notes }, shape }: SchemaAndShape): SchemaAndShape {
    const target = $ref === undefined ? undefined : (read($defs, $ref.slice(DEFS_PREFIX.length)) as JsonSchema);
    const beside = without<Partial<InputShape>>(shape, ["ref", "check"]);
    const node = { schema: { ...target, ...notes }, shape: { ...resolve(shape), ...beside } };
    return target?.$ref ? inlined(node) : node;
  }

  function inUnion({ schema, shape }: SchemaAndShape, anyOf: JsonSchema[], rest: string, depth: number): Narrowed {
    const members = anyOf.map((member, at) => pair(member, shape.anyOf?.length === anyOf.length && shape.anyOf[at]));
    const results = members.map((member) => descend(member, rest, depth));
    const changed = results.filter((result): result is Changed => typeof result !== "string");
    if (changed.length === 0) return results.includes("impossible") ? "impossible" : "missing";
    const untouched = members.filter((_, at) => results[at] === "missing");
    const governed = members.filter((member) => !untouched.includes(member));
    const left = results.flatMap((result, at) =>
      result === "missing" ? (members[at] as SchemaAndShape) : result === "impossible" ? [] : result,
    );
    const fitsOne = (some: SchemaAndShape[], value: unknown) => some.some((member) => member.shape.check(value));
    const isNullable = governed.length === 1 && untouched.every((member) => member.schema.type === "null");
    const allows = (value: unknown) =>
      isNullable && value !== null
        ? changed.every((member) => member.allows(value))
        : // A member without the path is no way round the list for a value that also fits a member with it.
          fitsOne(changed, value) || (fitsOne(untouched, value) && !fitsOne(governed, value));
    const notes = without(schema, ["anyOf"]);
    const shown = left.flatMap((member) => flattenUnion(member.schema));
    const narrower = shown.length === 1 ? { ...shown[0], ...notes } : { ...schema, anyOf: shown };
    return stricter(narrower, { ...shape, anyOf: left.map((member) => member.shape) }, allows);
  }

  function inList({ schema, shape }: SchemaAndShape, rest: string, depth: number): Narrowed {
    const [step, position] = /^(\d+)(?:\.|$)/.exec(rest) ?? [];
    const { prefixItems, items } = schema;
    const at = Number(position);
    if (step && prefixItems?.[at]) {
      const item = visit(pair(prefixItems[at] as JsonSchema, childOf(shape, at)), rest.slice(step.length), depth);
      if (typeof item === "string") return item;
      const swap = <Node>(all: Node[], one: Node) => all.map((other, index) => (index === at ? one : other));
      return stricter(
        { ...schema, prefixItems: swap(prefixItems, item.schema) },
        { ...shape, prefixItems: swap(shape.prefixItems ?? [], item.shape) },
        (value) => Array.isArray(value) && (at >= value.length || item.allows(value[at])),
      );
    }
    if (prefixItems || !items) return rest === "" ? "impossible" : "missing";
    const item = descend(pair(items, shape.items), rest, depth);
    if (typeof item === "string") return item;
    const allows = (value: unknown) => Array.isArray(value) && value.every((one) => item.allows(one));
    return stricter({ ...schema, items: item.schema }, { ...shape, items: item.shape }, allows);
  }

  function inObject({ schema, shape }: SchemaAndShape, rest: string, depth: number): Narrowed {
    const declared = Object.keys(schema.properties ?? {});
    // A property's own name may hold a dot.
    const [named] = declared.filter((key) => `${rest}.`.startsWith(`${key}.`)).sort((a, b) => b.length - a.length);
    const key = named ?? (rest.split(".")[0] as string);
    const isEvery = named === undefined && key === "*";
    const before = (named !== undefined || isEvery || declared.length === 0) && childOf(schema, key);
    if (!before) return "missing";
    const held = pair(before, childOf(shape, key));
    const child = visit(held, rest.slice(key.length + 1), depth);
    if (typeof child === "string") return child;
    const onObject = (test: (fields: Fields) => boolean) => (value: unknown) =>
      kindOf(value) === "object" && test(value as Fields);
    if (isEvery) {
      return stricter(
        { ...schema, additionalProperties: child.schema },
        { ...shape, additionalProperties: child.shape },
        onObject((fields) =>
          [...keysOf(fields)].every((one) => declared.includes(`${one}`) || child.allows(fields[one])),
        ),
      );
    }
    // Leaving the property out would give the function a default that is no longer allowed, or may not be.
    const { default: fallback, ...withoutDefault } = child.schema;
    const mustSend =
      values && (held.shape.computesDefault || (fallback !== undefined && !(trustsDefaults && child.allows(fallback))));
    const required = mustSend && { required: [...new Set([...(schema.required ?? []), key])] };
    return stricter(
      { ...schema, properties: { ...schema.properties, [key]: mustSend ? withoutDefault : child.schema }, ...required },
      { ...shape, properties: { ...shape.properties, [key]: child.shape }, ...required },
      onObject((fields) => (hasOwn(fields, key) ? child.allows(fields[key]) : !mustSend)),
    );
  }

  /** Keeps the values that the node's own type and rules allow. */
  function restricted({ schema, shape }: SchemaAndShape): Narrowed {
    if (!schema.type) {
      const anyOf = [...new Set(values?.map(kindOf))].map((type) => ({ type: type as JsonType }));
      return inUnion({ schema, shape }, anyOf, "", 0);
    }
    const allowed = new Set(values?.filter((value) => hasType(schema, kindOf(value)) && shape.check(value)));
    if (allowed.size === 0) return "impossible";
    const listed = schema.type !== "null" && { enum: [...allowed] };
    return stricter({ ...schema, ...listed }, { ...shape, ...listed }, (value) => allowed.has(value as JsonPrimitive));
  }

  const found = visit(root, path, 0);
  return typeof found === "string" || values ? found : { schema: found.schema, shape: root.shape, allows: () => true };
}
