import type { JsonSchema } from "../runtime/schema.js";
import { mapChildren } from "../runtime/walk.js";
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

/** Whether `found` holds for `start` or for a node reached from it, through references and `next`. */
export function reaches(
  start: JsonSchema,
  definitions: Definitions,
  found: (node: JsonSchema) => boolean,
  next: (node: JsonSchema) => JsonSchema[] = childrenOf,
): boolean {
  const nodes = new Set([start]);
  // A set's iterator also visits what is added on the way, and each node once.
  for (const node of nodes) {
    if (found(node)) return true;
    const target = definitions.get(node.$ref);
    for (const child of target ? [target] : next(node)) nodes.add(child);
  }
  return false;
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
