import { type Fields, kindOf, read } from "../values.js";
import type { Keywords } from "./json-schema.js";
import type { InputShape } from "./shape.js";
import { flattenUnion, mapChildren } from "./walk.js";

type Walkable<Node> = Keywords<Node> & { ref?: () => Node };

export function resolve<Node extends Walkable<Node>>(shape: Node): Node {
  return shape.ref ? resolve(shape.ref()) : shape;
}

/** The alternatives of a shape, none of them a reference or a union. A shape that is no union has one. */
export function membersOf<Node extends Walkable<Node>>(shape: Node): Node[] {
  return shape.anyOf || shape.ref ? flattenUnion(shape, resolve) : [shape];
}

/** Whether a shape, or any that it leads to, passes the test. */
export function someShape<Node extends Walkable<Node>>(start: Node, test: (shape: Node) => unknown): boolean {
  const found = new Set([start]);
  for (const shape of found) {
    if (test(shape)) return true;
    if (shape.ref) found.add(shape.ref());
    mapChildren(shape, (child) => found.add(child));
  }
  return false;
}

/** The shape of an array's item or an object's property, or nothing if there may be none. */
export function childOf<Node>(shape: Keywords<Node>, key: string | number): Node | undefined {
  const child =
    typeof key === "number"
      ? (shape.prefixItems?.[key] ?? shape.items)
      : ((read(shape.properties, key) as Node | undefined) ?? shape.additionalProperties);
  return child || undefined;
}

/** Whether an object declares this property, and may lack it. */
export function isOptionalKey(shape: Keywords<unknown>, key: string | number): boolean {
  return !!read(shape.properties, key as string) && !shape.required?.includes(key as string);
}

/** The indexes of an array or the keys of an object. Anything else has none. */
export function keysOf(value: unknown): Iterable<string | number> {
  return Array.isArray(value) ? value.keys() : kindOf(value) === "object" ? Object.keys(value as object) : [];
}

export function hasType(shape: Keywords<unknown>, kind: string): boolean {
  return (shape.type === "integer" ? "number" : shape.type) === kind;
}

/** Of a union's members, the one that a value they all refuse was most likely meant as. */
export function closestMember(members: InputShape[], value: unknown): InputShape | undefined {
  let closest: InputShape | undefined;
  let most = -Infinity;
  for (const member of members) {
    if (!hasType(member, kindOf(value))) continue;
    let likeness = -(member.required ?? []).filter((key) => read(value, key) === undefined).length;
    for (const key of keysOf(value)) {
      const child = childOf(member, key);
      // A literal that fits says far more about what was meant than any other property.
      likeness += !child ? -1 : !child.check((value as Fields)[key]) ? 1 : resolve(child).enum ? 100 : 2;
    }
    if (likeness > most) [closest, most] = [member, likeness];
  }
  return closest;
}
