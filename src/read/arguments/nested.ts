// `@param options.limit` and `@param items[].sku`, where the object is one argument and not flattened.
import type { ts } from "ts-morph";
import { without } from "../../../templates/runtime/values.js";
import { dereference, judgeOf, type Schema } from "../../model/schema.js";
import type { Docs } from "../comments/docs.js";
import { type ArgumentSources, addDestructuring, elementFor, type Input } from "./inputs.js";
import { use } from "./notes.js";

/**
 * A type is shared by all that use it, and a note speaks of one use. So the way down to each noted property
 * is built anew from `node`, a part of the finished schema. Undefined when no one object lies that way.
 */
function rebuild(node: Schema, defs: Schema["$defs"], input: Input, sources: ArgumentSources): Schema | undefined {
  const { checker } = sources.reader;
  const { $ref, $defs, ...schema } = { ...dereference(node, defs), ...node };
  const below = (child: Schema, type: ts.Type | undefined) => type && rebuild(child, defs, { ...input, type }, sources);
  const present = checker.getNonNullableType(input.type);
  if (schema.anyOf) {
    const [member, ...others] = schema.anyOf.filter(({ type }) => type !== "null");
    const rebuilt = member && others.length === 0 ? below(member, present) : undefined;
    return rebuilt && { ...schema, anyOf: schema.anyOf.map((one) => (one === member ? rebuilt : one)) };
  }
  if (schema.items && !schema.prefixItems) {
    const items = below(schema.items, present.getNumberIndexType());
    return items && { ...schema, items };
  }
  const properties = sources.types.fieldsOf(input)?.flatMap((field) => {
    const notes = input.inner.filter(({ note, path }) => path[0] === field.name && !note.docs.injected);
    const docs = [...field.docs, ...use(notes.flatMap(({ note, path }) => (path.length === 1 ? note : [])))];
    const inner = notes.flatMap(({ note, path }) => (path.length > 1 ? { note, path: path.slice(1) } : []));
    const bound = addDestructuring(
      { ...field, docs, inner, computed: false },
      elementFor(input.pattern, field.name),
      sources.reader,
    );
    const property = readInput(bound, sources);
    return property ? [[field.name, property] as const] : [];
  });
  return properties && { ...schema, properties: Object.fromEntries(properties) };
}

/** The schema of a value that the model sends, with the notes on the properties inside it. */
export function readInput(input: Input, sources: ArgumentSources): Schema | undefined {
  const inner = input.inner.filter(({ note }) => !note.docs.injected);
  const read = sources.types.read(
    input,
    inner.map(({ note, path }) => ({ path, take: () => use([note])[0] as Docs })),
  );
  if (!read) {
    use(input.inner.flatMap(({ note }) => (note.docs.injected ? [] : note)));
    return undefined;
  }
  const schema: Schema = input.computed
    ? { ...without(read, ["default", "applyDefault"]), computesDefault: true }
    : read;
  if ((input.inner.length === 0 && !input.pattern) || judgeOf(schema)) return schema;
  const finished = sources.types.finish(schema);
  return rebuild(finished, finished.$defs, input, sources) ?? schema;
}
