// A recursive type is not always a reference. It is written out again at the root, in a union that adds a member to it,
// and wherever another type closes the cycle.
import { mapChildren } from "../../../templates/runtime/schema/walk.js";
import { digest } from "../../files/digest.js";
import { addTo } from "../../model/multimap.js";
import type { PathStep } from "../../model/path.js";
import { childrenOf } from "../../model/schema.js";
import { type Node, perNode } from "./graph.js";
import { typesBelow } from "./recursion.js";

/** What a difference is about, whichever path leads to it: a type in its two versions, or one of that type's fields. */
export interface Target {
  types: [before: Node, after: Node];
  step?: PathStep;
}

export type TargetKey = (target: Target) => string;

/** Equal for nodes that are written alike, apart from descriptions and defaults. */
const outlineOf: (node: Node) => string = perNode(({ id, name, description, default: _, ...keywords }) =>
  digest(JSON.stringify(mapChildren(keywords, (child: Node) => child.name ?? outlineOf(child)))),
);

/** Gives one id for all copies of a recursive type. Other look-alikes may be unrelated, and stay apart. */
function originalIds(roots: Node[]): (id: number) => number {
  const originals = new Map<number, number>();
  const originalOf = (id: number): number => (originals.has(id) ? originalOf(originals.get(id) as number) : id);
  function join(original: Node, copy: Node): void {
    const [kept, dropped] = [originalOf(original.id), originalOf(copy.id)];
    if (kept === dropped) return;
    originals.set(dropped, kept);
    const parts = childrenOf(copy);
    for (const [index, part] of childrenOf(original).entries()) join(part, parts[index] as Node);
  }
  for (const root of roots) {
    const lookAlikes = new Map<string, Node[]>();
    const { types, recursiveIds } = typesBelow(root);
    for (const node of types) if (node.type === "object") addTo(lookAlikes, outlineOf(node), node);
    for (const group of lookAlikes.values()) {
      const original = group.length > 1 && group.find(({ id }) => recursiveIds.has(id));
      if (original) for (const copy of group) join(original, copy);
    }
  }
  return originalOf;
}

/** Gives a key that is the same for a target in every copy of its type. */
export function targetKeys(before: Node, after: Node): TargetKey {
  let originalOf: ((id: number) => number) | undefined;
  return ({ types: [was, now], step }) => {
    // Most schemas have no change, and so are never searched for copies.
    originalOf ??= originalIds([before, after]);
    return JSON.stringify([originalOf(was.id), originalOf(now.id), step]);
  };
}
