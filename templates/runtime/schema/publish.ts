// These make the function that gives a schema, since an engine would compile one that is written out for each tool.
import type { JsonSchema, ObjectSchema } from "./json-schema.js";
import type { InputShape } from "./shape.js";

/**
 * The published schema of a shape. `descriptions` has one for each node, parents first, with a bar between them.
 * Schemas would otherwise be most of a bundle, though shapes already say all but this.
 */
export function describedSchema(root: InputShape, descriptions: string): () => ObjectSchema {
  return () => JSON.parse(schemaText(root, descriptions)) as ObjectSchema;
}

export function parsedSchema(text: string): () => JsonSchema {
  return () => JSON.parse(text) as JsonSchema;
}

export function schemaText(root: InputShape, descriptions: string): string {
  const texts = descriptions.split("|").values();
  return JSON.stringify(root, (_key, part) => {
    if (typeof part?.check !== "function") return part;
    const description = texts.next().value || undefined;
    const keywords = { type: part.type, enum: part.enum, format: part.format, description, ...part };
    keywords.expected = keywords.native = keywords.decodes = undefined;
    return keywords;
  });
}
