import type { JsonSchema } from "../../runtime/schema/json-schema.js";
import { mapChildren } from "../../runtime/schema/walk.js";
import { remember } from "../../runtime/values.js";
import { referenceTo, type SchemaNode } from "./rewrite.js";

/** What each reference in a schema stands for. */
export type Definitions = Map<string | undefined, JsonSchema>;

export function definitionsOf(root: JsonSchema): Definitions {
  const definitions: Definitions = new Map([["#", root]]);
  for (const [name, schema] of Object.entries(root.$defs ?? {})) {
    const reference = referenceTo(name);
    // A reference is a URI fragment, which some writers escape and others do not.
    definitions.set(reference, schema).set(encodeURI(reference), schema);
  }
  return definitions;
}

/** The schemas directly within a node, definitions aside. */
export function childrenOf(node: SchemaNode): JsonSchema[] {
  const children = [...(node.oneOf ?? []), ...(node.allOf ?? [])];
  mapChildren(node, (child) => children.push(child));
  return children;
}

/** All that `next` leads to from `start`, which is included. */
function reachable<Node>(start: Node, next: (node: Node) => Node[]): Set<Node> {
  const nodes = new Set([start]);
  // A set's iterator also visits what is added on the way, and each node once.
  for (const node of nodes) for (const child of next(node)) nodes.add(child);
  return nodes;
}

function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => remember(known, key, () => compute(key));
}

/** Gives a test of whether a node, going down by `next` and through references, leads to what `reference` names. */
export function leadsToIn(
  definitions: Definitions,
  next: (node: JsonSchema) => JsonSchema[] = childrenOf,
): (node: JsonSchema, reference: string) => boolean {
  const usedBy = (node: JsonSchema) => [...reachable(node, next)].flatMap((one) => definitions.get(one.$ref) ?? []);
  const usedByDefinition = remembered(usedBy);
  const reachedFrom = remembered((definition: JsonSchema) => reachable(definition, usedByDefinition));
  return (node, reference) => {
    const goal = definitions.get(reference);
    return goal !== undefined && usedBy(node).some((used) => reachedFrom(used).has(goal));
  };
}

/** Folds a schema into a number as if its references were written out. Recursion adds nothing. */
export function measure(root: JsonSchema, combine: (node: JsonSchema, below: number[]) => number): number {
  const definitions = definitionsOf(root);
  const known = new Map([[root, 0]]);
  function sizeOf(node: JsonSchema): number {
    const target = definitions.get(node.$ref);
    if (!target) return combine(node, childrenOf(node).map(sizeOf));
    if (!known.has(target)) known.set(target, 0).set(target, sizeOf(target));
    return known.get(target) ?? 0;
  }
  return sizeOf(root);
}

export const sum = (numbers: number[]): number => numbers.reduce((total, one) => total + one, 0);

/** For APIs that allow no keyword beside a `$ref`: the reference becomes a union of one. */
export function isolateReference(node: SchemaNode): SchemaNode {
  const { $ref, ...siblings } = node;
  return $ref === undefined || Object.keys(siblings).length === 0 ? node : { anyOf: [{ $ref }], ...siblings };
}
