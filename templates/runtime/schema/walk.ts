import { put } from "../values.js";
import type { Keywords } from "./json-schema.js";

/** Keeps a `__proto__` key as data, which assignment would not. */
export function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  const changed: Record<string, To> = {};
  for (const key of Object.keys(record)) put(changed, key, change(record[key] as From, key));
  return changed;
}

/** A copy of one node, keys in the same order, with each nested schema changed. `$defs` is left as it is. */
export function mapChildren<From, To>(node: Keywords<From>, change: (child: From) => To): Keywords<To> {
  const copy = { ...node } as Keywords<unknown> as Keywords<To>;
  if (node.anyOf) copy.anyOf = node.anyOf.map((member) => change(member));
  if (node.properties) copy.properties = mapValues(node.properties, (property) => change(property));
  if (node.additionalProperties) copy.additionalProperties = change(node.additionalProperties);
  if (node.propertyNames) copy.propertyNames = change(node.propertyNames);
  if (node.prefixItems) copy.prefixItems = node.prefixItems.map((item) => change(item));
  if (node.items) copy.items = change(node.items);
  return copy;
}

/** What a node can be, with unions opened at any depth, each member once. `follow` leads from a reference to its target. */
export function flattenUnion<Node extends { anyOf?: Node[] }>(node: Node, follow = (one: Node): Node => one): Node[] {
  const members: Node[] = [];
  const met = new Set<Node>();
  function visit(one: Node): void {
    if (met.has(one)) return;
    met.add(one);
    const target = follow(one);
    if (target !== one) visit(target);
    else if (one.anyOf) one.anyOf.forEach(visit);
    else members.push(one);
  }
  visit(node);
  return members;
}

/** A copy of an object with its keys sorted, so that equal objects give equal JSON. */
export function sortKeys(object: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(object).sort(([left], [right]) => (left < right ? -1 : 1)));
}
