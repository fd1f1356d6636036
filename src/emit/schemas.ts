// The code that gives a tool's published schemas. They are JSON text, which loads several times faster than an object
// literal.
import { schemaText } from "../../templates/runtime/schema/publish.js";
import type { InputShape } from "../../templates/runtime/schema/shape.js";
import { mapChildren } from "../../templates/runtime/schema/walk.js";
import { childrenOf, type JsonSchema } from "../model/schema.js";
import type { ShapeNode } from "../validators/nodes.js";
import { quote, RawCode } from "./text.js";

export const parsedSchema = (schema: JsonSchema): RawCode =>
  new RawCode(`parsedSchema(${quote(JSON.stringify(schema))})`);

function descriptionsIn(schema: JsonSchema, found: string[] = []): string[] {
  found.push(schema.description ?? "");
  for (const child of childrenOf(schema)) descriptionsIn(child, found);
  return found;
}

/**
 * The schema as the shape in the variable `input` with its descriptions. There is none unless that gives the very
 * same text, which definitions and some defaults prevent.
 */
export function rebuiltSchema(
  schema: JsonSchema,
  root: string,
  nodes: ReadonlyMap<string, ShapeNode>,
): RawCode | undefined {
  const shapeOf = (id: string): InputShape => ({
    check: () => true,
    ...mapChildren((nodes.get(id) as ShapeNode).keywords, shapeOf),
  });
  const descriptions = descriptionsIn(schema)
    .join("|")
    .replace(/(?<!\|)\|+$/, "");
  if (schemaText(shapeOf(root), descriptions) !== JSON.stringify(schema)) return undefined;
  return new RawCode(`describedSchema(input, ${quote(descriptions)})`);
}
