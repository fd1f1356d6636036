import type { Json, JsonSchema } from "../../runtime/schema/json-schema.js";
import { DEFS_PREFIX, escapePointerStep } from "../../runtime/schema/pointers.js";
import { mapChildren, mapValues } from "../../runtime/schema/walk.js";

/** A schema with the keywords that dialects look at and that only other libraries write, through `defineTool`. */
export interface SchemaNode extends JsonSchema {
  oneOf?: JsonSchema[];
  allOf?: JsonSchema[];
}

/** Where a node stands. */
export interface NodePlace {
  /** The field, such as `items[].sku`. It is empty at the root, and starts with a definition's name within one. */
  path: string;
  /** The reference to the definition that holds the node, or `#`. */
  within: string;
}

export const fieldPath = (parent: string, name: string): string => (parent === "" ? name : `${parent}.${name}`);

/** The reference to the definition of this name. */
export const referenceTo = (name: string): string => DEFS_PREFIX + escapePointerStep(name);

/** A copy that shares nothing, since SDKs and callers edit the definitions that they are given. */
export const copyOf = <Value extends object>(value: Value): Value => JSON.parse(JSON.stringify(value)) as Value;

/**
 * The one walk that every dialect uses: a new schema with `change` applied to each node, children first.
 * `change` is given a node of its own to edit, though lists such as `enum` are still the original's.
 */
export function rewrite<Root extends JsonSchema>(
  root: Root,
  change: (node: SchemaNode, site: NodePlace) => SchemaNode,
): Root {
  function walk(source: SchemaNode, path: string, within: string): SchemaNode {
    const { properties, anyOf, oneOf, allOf, $defs, ...others } = source;
    const step = source.items || source.prefixItems ? "[]" : ".*";
    const node: SchemaNode = { ...source, ...mapChildren(others, (child) => walk(child, path + step, within)) };
    if (properties) node.properties = mapValues(properties, (one, name) => walk(one, fieldPath(path, name), within));
    if (anyOf) node.anyOf = anyOf.map((member) => walk(member, path, within));
    if (oneOf) node.oneOf = oneOf.map((member) => walk(member, path, within));
    if (allOf) node.allOf = allOf.map((member) => walk(member, path, within));
    if ($defs) node.$defs = mapValues($defs, (one, name) => walk(one, name, referenceTo(name)));
    return change(node, { path, within });
  }
  return walk(root, "", "#") as Root;
}

/** A tool's arguments as they are sent. The index signature lets it pass for each SDK's own schema type. */
export type WireSchema = { type: "object" } & { [keyword: string]: Json };
