import type { JsonPrimitive, JsonSchema, Keywords } from "../../../templates/runtime/schema/json-schema.js";
import { flattenUnion, mapChildren, mapValues } from "../../../templates/runtime/schema/walk.js";
import { addTo } from "../../model/multimap.js";
import { dereference } from "../../model/schema.js";

/** A schema with its references followed, so that names in `$defs` no longer matter. It may hold cycles. */
export interface Node extends Keywords<Node> {
  /** Shared by every use of one definition. */
  id: number;
  /** Its name in `$defs`, which only helps to tell look-alikes apart. */
  name?: string;
  description?: string;
  /** What a program passes or receives for it, such as `Date`. */
  native?: string;
  /** What decides, beside the schema, what is sent for it. */
  rule?: string;
}

let lastId = 0;

/** A node that is in neither schema. */
export const createNode = (keywords: Keywords<Node>): Node => ({ ...keywords, id: ++lastId });

export const ANY = createNode({});
export const ANY_STRING = createNode({ type: "string" });
const EVERY_TYPE = [
  ANY_STRING,
  createNode({ type: "number" }),
  createNode({ type: "boolean" }),
  createNode({ type: "null" }),
  createNode({ type: "array", items: ANY }),
  createNode({ type: "object", additionalProperties: ANY }),
];

export function link({ $defs = {}, ...root }: JsonSchema): Node {
  const references: Node[] = [];
  const copy = (schema: JsonSchema): Node => {
    const node = createNode(mapChildren(schema, copy));
    if (schema.$ref !== undefined) references.push(node);
    return node;
  };
  const defs: Record<string, Node & { $ref?: string }> = mapValues($defs, copy);
  for (const [name, node] of Object.entries(defs)) node.name = name;
  const linked = copy(root);
  const follow = (node: Node & { $ref?: string }): Node => {
    const target = dereference(node, defs);
    if (target === node) return node;
    delete node.$ref;
    const { id, ...own } = node;
    return Object.assign(node, follow(target), own);
  };
  references.forEach(follow);
  return linked;
}

/** `compute`, run once for each node. */
export function perNode<Value>(compute: (node: Node) => Value): (node: Node) => Value {
  const known = new WeakMap<Node, Value>();
  return (node) => {
    if (!known.has(node)) known.set(node, compute(node));
    return known.get(node) as Value;
  };
}

/** The members of a union, nested ones included, or the node itself. */
export const membersOf = perNode((node): Node[] => flattenUnion(node));

export const isAny = perNode((node) => membersOf(node).some((member) => member.type === undefined));

/** Like `membersOf`, with "any JSON" spelled out. */
export const typedMembersOf = (node: Node): Node[] => (isAny(node) ? EVERY_TYPE : membersOf(node));

export const isContainer = (member: Node): boolean => member.type === "object" || member.type === "array";

/** Whole numbers and the rest are one kind. */
export const baseTypeOf = (member: Node): Node["type"] => (member.type === "integer" ? "number" : member.type);

const byKind = perNode((node) => {
  const groups = new Map<Node["type"], Node[]>();
  for (const member of typedMembersOf(node)) addTo(groups, baseTypeOf(member), member);
  return groups;
});

/** The members of `node` that are of the same kind as `member`. */
export const ofKind = (node: Node, member: Node): Node[] => byKind(node).get(baseTypeOf(member)) ?? [];

/** Every value of a node that is made only of literals. */
export const literalsOf = perNode((node): Set<JsonPrimitive> | undefined => {
  const lists = membersOf(node).map((member): JsonPrimitive[] | undefined => {
    if (member.enum) return member.enum;
    if (member.type === "boolean") return [true, false];
    return member.type === "null" ? [null] : undefined;
  });
  return lists.every((list) => list !== undefined) ? new Set(lists.flat()) : undefined;
});

/** The node as alternatives that are as small as they come: each member, and each literal by itself. */
export const atomsOf = perNode((node): Node[] =>
  typedMembersOf(node).flatMap((member) => {
    const literals = literalsOf(member);
    return literals ? [...literals].map((value) => createNode({ ...member, enum: [value] })) : [member];
  }),
);

export const propertyOf = (object: Node, key: string): Node | undefined =>
  object.properties && Object.hasOwn(object.properties, key) ? object.properties[key] : undefined;

export const declaredKeys = perNode((object) => Object.keys(object.properties ?? {}));
export const requiredOf = perNode((object) => new Set(object.required));
