// The fields of a result's schema, by their dotted paths. A list adds no step, and `*` stands for a record's keys.
import { flattenUnion, mapChildren, mapValues } from "../../../templates/runtime/schema/walk.js";
import { DEFS_PREFIX, dereference, type Schema } from "../../model/schema.js";

/** Changes one node that may be an object. `path` leads to it. */
type NodeChange = (schema: Schema, path: string[]) => Schema;

export const stepsOf = (path: string): string[] => path.split(/\.|\[\]/).filter(Boolean);

const withoutDefs = ({ $defs: _, ...own }: Schema): Schema => own;

/** `root` with each node at this path changed. A shared type on the way is copied, so its other uses stay as they are. */
export function changeAt(root: Schema, steps: string[], change: NodeChange): Schema {
  function visit(schema: Schema, depth: number, open: string[]): Schema {
    const { $ref, ...beside } = schema;
    if ($ref) {
      const body = dereference(schema, root.$defs);
      const changed = open.includes($ref) ? body : visit(body, depth, [...open, $ref]);
      return { ...changed, ...beside };
    }
    if (schema.anyOf || schema.type === "array") {
      const changed: Schema = mapChildren(schema, (child) => visit(child, depth, open));
      return changed.anyOf ? { ...changed, anyOf: flattenUnion(changed) } : changed;
    }
    if (depth === steps.length) return change(schema, steps);
    const { properties, additionalProperties: others } = schema;
    const step = steps[depth];
    const inner = (child: Schema) => visit(child, depth + 1, []);
    return {
      ...schema,
      ...(properties && {
        properties: mapValues(properties, (one, key) => (key === step || step === "*" ? inner(one) : one)),
      }),
      ...(others && step === "*" && { additionalProperties: inner(others) }),
    };
  }
  return visit(root, 0, []);
}

/**
 * `root` with every node changed, outermost first, and without the definitions that nothing uses any more.
 * A shared type is changed once, under the first path to it, and `isShared` is then true.
 */
export function changeAll(root: Schema, change: (schema: Schema, path: string[], isShared: boolean) => Schema): Schema {
  const used = new Map<string, string[]>();
  function visit(given: Schema, path: string[], isShared: boolean): Schema {
    const name = given.$ref?.slice(DEFS_PREFIX.length);
    if (name !== undefined && !used.has(name)) used.set(name, path);
    if (name !== undefined) return given;
    const schema = change(given, path, isShared);
    const { properties, additionalProperties: others } = schema;
    if (schema.type !== "object") return mapChildren(schema, (child) => visit(child, path, isShared));
    return {
      ...schema,
      ...(properties && { properties: mapValues(properties, (one, key) => visit(one, [...path, key], isShared)) }),
      ...(others && { additionalProperties: visit(others, [...path, "*"], isShared) }),
    };
  }
  const changed = visit(withoutDefs(root), [], false);
  const bodies = new Map<string, Schema>();
  // Changing one definition may name more, which this loop then reaches.
  for (const [name, path] of used) bodies.set(name, visit(root.$defs?.[name] as Schema, path, true));
  const kept = Object.keys(root.$defs ?? {}).flatMap((name) => (bodies.has(name) ? [[name, bodies.get(name)]] : []));
  return kept.length > 0 ? { ...changed, $defs: Object.fromEntries(kept) } : changed;
}

/** An object's schema without these properties. */
export function withoutFields(schema: Schema, names: string[]): Schema {
  const { properties = {}, required = [] } = schema;
  const left = {
    ...schema,
    properties: Object.fromEntries(Object.entries(properties).filter(([key]) => !names.includes(key))),
  };
  const needed = required.filter((key) => !names.includes(key));
  if (needed.length > 0) left.required = needed;
  else delete left.required;
  return left;
}
