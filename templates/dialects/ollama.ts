// Ollama's server keeps few keywords, and shows a model a bare `$ref` as `any`:
// https://github.com/ollama/ollama/blob/0005b3f/api/types.go
import type { JsonSchema, ObjectSchema } from "../runtime/schema.js";
import { describeRefused } from "./describe.js";
import { normalised, withPlainRoot } from "./normalise.js";
import { definitionsOf } from "./references.js";
import { copyOf, rewrite } from "./rewrite.js";

/** Definitions that use each other twice double at every level when written out, so that has to stop somewhere. */
const MAX_INLINED_NODES = 2000;

/** The schema with its references written out. One that recurses stays, with its type beside it. */
function inlined(root: ObjectSchema): ObjectSchema {
  const definitions = definitionsOf(root);
  let nodes = 0;
  const expand = <Node extends JsonSchema>(schema: Node, open: JsonSchema[]): Node =>
    rewrite(schema, (node) => {
      if (open.length > 1) nodes += 1;
      const target = definitions.get(node.$ref);
      if (!target) return node;
      if (open.includes(target) || nodes > MAX_INLINED_NODES)
        return target.type ? { type: target.type, ...node } : node;
      delete node.$ref;
      return { ...expand(copyOf(target), [...open, target]), ...node };
    });
  const { $defs, ...body } = root;
  const expanded = expand(body, [root]);
  return $defs && JSON.stringify(expanded).includes('"$ref":') ? { ...expanded, $defs } : expanded;
}

/** A new schema with references written out, and constraints and defaults said in descriptions. */
export const ollamaSchema = (schema: ObjectSchema): ObjectSchema =>
  rewrite(inlined(normalised(withPlainRoot(schema))), (node) => describeRefused(node, (keyword) => keyword !== "enum"));
