import { escapePointerStep } from "../../templates/runtime/schema/pointers.js";
import { mapChildren } from "../../templates/runtime/schema/walk.js";

/** The nested schemas of one node, each with the steps of the JSON Pointer that lead to it. */
function stepsToChildren(node: object): [steps: string[], child: object][] {
  const children = new Set<object>(Object.values((node as { $defs?: object }).$defs ?? {}));
  mapChildren(node, (child) => children.add(child as object));
  return Object.entries(node).flatMap(([keyword, value]): [string[], object][] => {
    if (children.has(value)) return [[[keyword], value]];
    const inner = typeof value === "object" && value !== null ? Object.entries<object>(value) : [];
    return inner.filter(([, child]) => children.has(child)).map(([key, child]) => [[keyword, key], child]);
  });
}

/** Every node of a schema, by its JSON Pointer from `start`. */
export function nodesByPointer<Node extends object>(root: Node, start: string): Map<string, Node> {
  const nodes = new Map([[start, root]]);
  for (const [pointer, node] of nodes) {
    for (const [steps, child] of stepsToChildren(node)) {
      const escaped = steps.map(escapePointerStep);
      nodes.set([pointer, ...escaped].join("/"), child as Node);
    }
  }
  return nodes;
}
