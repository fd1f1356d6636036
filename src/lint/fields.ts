import { flattenUnion } from "../../templates/runtime/schema/walk.js";
import { extendPath } from "../model/path.js";
import { dereference, type Schema } from "../model/schema.js";
import type { Tool } from "../model/tool.js";

/** A property that the model can set. */
export interface ArgumentField {
  name: string;
  path: string;
  /** Whether it is one of the tool's own arguments. */
  isParameter: boolean;
  description: string | undefined;
  /** What it can be, with references followed and unions opened. */
  members: Schema[];
}

/** `root` holds the definitions. */
export function membersOf(schema: Schema, root: Schema): Schema[] {
  return flattenUnion(schema, (one) => dereference(one, root.$defs));
}

/** Whether one of these is any JSON, or is a list or a tuple that holds it. */
export function holdsAnything(members: Schema[], root: Schema): boolean {
  const met = new Set(members);
  for (const { items, prefixItems = [] } of met) {
    for (const item of items ? [...prefixItems, items] : prefixItems) {
      for (const member of membersOf(item, root)) met.add(member);
    }
  }
  return [...met].some((member) => member.type === undefined);
}

/** Every property at any depth, the nearest first. Those of a shared or recursive type come once. */
export function fieldsOf(tool: Tool): ArgumentField[] {
  const fields = new Map<string, ArgumentField>();
  const paths = new Map([[tool.input, ""]]);
  const enter = (schema: Schema, path: string) => {
    const members = membersOf(schema, tool.input);
    for (const member of members) if (!paths.has(member)) paths.set(member, path);
    return members;
  };
  for (const [container, parent] of paths) {
    for (const [name, schema] of Object.entries(container.properties ?? {})) {
      const path = extendPath(parent, { key: name });
      const members = enter(schema, path);
      const { description } =
        [schema, dereference(schema, tool.input.$defs), ...members].find((one) => one.description) ?? {};
      if (!fields.has(path)) fields.set(path, { name, path, isParameter: parent === "", description, members });
    }
    for (const [index, item] of (container.prefixItems ?? []).entries()) enter(item, extendPath(parent, { index }));
    if (container.items) enter(container.items, extendPath(parent, { every: "item" }));
    if (container.additionalProperties) enter(container.additionalProperties, extendPath(parent, { every: "value" }));
  }
  return [...fields.values()];
}
