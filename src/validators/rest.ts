import { dereference, type Schema } from "../model/schema.js";
import type { Tool } from "../model/tool.js";

/** Each item of a rest parameter takes room on the stack. */
export const MAX_REST_ITEMS = 30_000;

/** The tool's input as it is validated. Like the limits on size and depth, this one is not in the published schema. */
export function withRestLimit({ input, parameters }: Tool): Schema {
  const last = parameters.at(-1);
  const name = last && typeof last === "object" && "rest" in last ? last.rest : undefined;
  const list = name === undefined ? undefined : input.properties?.[name];
  if (name === undefined || !list) return input;

  function limited(schema: Schema): Schema {
    const { $ref, ...own } = schema;
    if ($ref) return limited({ ...dereference(schema, input.$defs), ...own });
    if (schema.anyOf) return { ...schema, anyOf: schema.anyOf.map(limited) };
    if (schema.type !== "array" || schema.items === false) return schema;
    return { ...schema, maxItems: Math.min(schema.maxItems ?? Infinity, MAX_REST_ITEMS) };
  }
  // A rest parameter of the type `any` is still a list.
  const known = list.type || list.anyOf || list.$ref ? list : ({ ...list, type: "array", items: {} } as const);
  return { ...input, properties: { ...input.properties, [name]: limited(known) } };
}
