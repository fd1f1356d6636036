// Whether a tool's results declare a field, by the dotted path that the manifest gives a withheld one.
import type { ManifestTool } from "../model/manifest.js";
import { nodesByPointer } from "../model/pointers.js";
import { dereference, type Schema } from "../model/schema.js";

/** These nodes and their members and items, since a union or a list adds no step to a path. */
function opened(nodes: Schema[], root: Schema): Schema[] {
  const all = new Set(nodes);
  for (const node of all) {
    const inner = [dereference(node, root.$defs), node.anyOf, node.prefixItems, node.items].flat();
    for (const one of inner) if (one) all.add(one);
  }
  return [...all];
}

function declares(root: Schema, path: string): boolean {
  let nodes = [root];
  for (const step of path.split(".")) {
    if (step === "**") nodes = [...nodesByPointer(root, "").values()];
    else {
      nodes = opened(nodes, root).flatMap(
        ({ properties, additionalProperties }) => (step === "*" ? additionalProperties : properties?.[step]) || [],
      );
    }
  }
  return nodes.length > 0;
}

export const sendsField = ({ outputSchema, partialSchema }: ManifestTool, path: string): boolean =>
  [outputSchema, partialSchema].some((schema) => schema && declares(schema as Schema, path));
