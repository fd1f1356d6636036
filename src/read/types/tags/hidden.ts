// Properties that `@hidden`, `@ignore` or `@internal` takes out of the arguments and out of results.
import { finding } from "../../../diagnostics/finding.js";
import type { Json, Schema } from "../../../model/schema.js";
import type { Docs } from "../../comments/docs.js";
import { named, type Session } from "../session.js";

export interface Hideable {
  path: string;
  docs: readonly Docs[];
  optional: boolean;
}

/**
 * Whether a property or a parameter is `shown`, `gone`, or hidden but `defaulted`, so that the runtime must fill it in.
 * An argument that the function needs and nothing supplies is reported.
 */
export function visibilityOf(session: Session, { path, docs, optional }: Hideable): "shown" | "gone" | "defaulted" {
  const hiding = docs.findLast(({ hidden }) => hidden);
  if (!hiding) return "shown";
  const isInput = session.direction === "input";
  const isDefaulted = isInput && docs.findLast((one) => one.default)?.default?.apply === true;
  if (isInput && !optional && !isDefaulted) {
    // The user cannot edit a dependency's comment, and the function cannot do without the value.
    if (docs.every(({ hidden, lenient }) => !hidden || lenient)) return "shown";
    const message = `${named(path)} is hidden from the model, but it is required and has no default, so nothing would supply it.`;
    const next = "Mark it @injected to take it from the context, make it optional, or give it a @default.";
    session.reader.report(finding("hidden-required", { message, next, path, ...hiding.hidden }));
  }
  session.hidden.add(path.slice(path.lastIndexOf(".") + 1));
  session.effects++;
  return isDefaulted ? "defaulted" : "gone";
}

/** An object without its hidden properties, of which only the defaults are kept. */
export function withoutHidden(schema: Schema): Schema {
  if (!schema.properties || !Object.values(schema.properties).some(({ hidden }) => hidden)) return schema;
  const entries = Object.entries(schema.properties);
  const { required: before = [], ...rest } = schema;
  const hiddenDefaults: Record<string, Json> = { ...schema.hiddenDefaults };
  for (const [name, property] of entries) if (property.hidden) hiddenDefaults[name] = property.default ?? null;
  const required = before.filter((name) => !Object.hasOwn(hiddenDefaults, name));
  const properties = Object.fromEntries(entries.filter(([, { hidden }]) => !hidden));
  return { ...rest, properties, ...(required.length > 0 && { required }), hiddenDefaults };
}
