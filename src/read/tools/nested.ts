// `@param options.limit`, where `options` is one argument and not flattened.
import type { Schema } from "../../model/schema.js";
import type { TypeReader } from "../types/type-reader.js";
import type { Input } from "./inputs.js";
import { use } from "./notes.js";

/** Reads an input, and then once more each property inside it that a note speaks of. */
export function readInput(input: Input, types: TypeReader): Schema | undefined {
  const whole = types.read(input);
  if (!whole) {
    use(input.inner.map(({ note }) => note));
    return undefined;
  }
  const { default: _, applyDefault, ...withoutDefault } = whole;
  const schema = input.computed ? withoutDefault : whole;
  if (input.inner.length === 0 || !schema.properties) return schema;
  const properties = new Map(Object.entries(schema.properties));
  for (const field of types.fieldsOf(input) ?? []) {
    const notes = input.inner.filter(({ note, path }) => path[0] === field.name && !note.docs.injected);
    if (notes.length === 0) continue;
    const docs = [...field.docs, ...use(notes.flatMap(({ note, path }) => (path.length === 1 ? note : [])))];
    const inner = notes.flatMap(({ note, path }) => (path.length > 1 ? { note, path: path.slice(1) } : []));
    const property = readInput({ ...field, docs, inner, computed: false }, types);
    if (property) properties.set(field.name, property);
  }
  return { ...schema, properties: Object.fromEntries(properties) };
}
