// The types of a schema, and which of them lead back to themselves. Every use of a definition counts as the one type.
import { childrenOf } from "../../model/schema.js";
import type { Node } from "./graph.js";

interface Visit {
  node: Node;
  /** Those that are still to be looked at. */
  children: Node[];
  /** Its place among the open visits, and the lowest such place that it is known to lead to. */
  place: number;
  lowest: number;
}

/** Tarjan's search for strongly connected components, with its own stack, as a chain of types can be very long. */
export function typesBelow(root: Node): { types: Node[]; recursiveIds: Set<number> } {
  const visits = new Map<number, Visit>();
  const recursiveIds = new Set<number>();
  const [path, open]: [Visit[], Visit[]] = [[], []];
  function enter(node: Node): void {
    const visit = { node, children: childrenOf(node), place: open.length, lowest: Infinity };
    visits.set(node.id, visit);
    path.push(visit);
    open.push(visit);
  }

  enter(root);
  for (let visit = path.at(-1); visit; visit = path.at(-1)) {
    const child = visit.children.pop();
    if (child) {
      const met = visits.get(child.id);
      if (!met) enter(child);
      else if (open[met.place] === met) visit.lowest = Math.min(visit.lowest, met.place);
      continue;
    }
    path.pop();
    if (visit.lowest <= visit.place) recursiveIds.add(visit.node.id);
    const parent = path.at(-1);
    if (parent && visit.lowest < visit.place) parent.lowest = Math.min(parent.lowest, visit.lowest);
    else open.length = visit.place;
  }
  return { types: [...visits.values()].map(({ node }) => node), recursiveIds };
}
