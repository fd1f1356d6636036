// Properties that `@hidden`, `@ignore` or `@internal` takes out of the arguments and out of results.
import { finding } from "../../../diagnostics/finding.js";
import { type Json, judgeOf, type Schema } from "../../../model/schema.js";
import type { Docs } from "../../comments/docs.js";
import { named, type Session } from "../session.js";

interface Hideable {
  path: string;
  docs: readonly Docs[];
  optional: boolean;
}

const hasDefaultTag = ({ docs }: Hideable) => docs.findLast((one) => one.default)?.default?.apply === true;

function reportRequired(session: Session, { path, docs }: Hideable): void {
  const message = `${named(path)} is hidden from the model, but it is required and has no default, so nothing would supply it.`;
  const next = "Mark it @injected to take it from the context, make it optional, or give it a @default.";
  const place = docs.findLast(({ hidden }) => hidden)?.hidden;
  session.reader.report(finding("hidden-required", { message, next, path, ...place }));
}

/**
 * Whether a property or a parameter is `shown`, `gone`, or hidden but `defaulted`, so that the runtime must fill it in.
 * An argument that the function needs and nothing supplies is reported. If it `hasSchema`, that may supply it.
 */
export function visibilityOf(
  session: Session,
  site: Hideable,
  hasSchema = () => false,
): "shown" | "gone" | "defaulted" {
  const { path, docs, optional } = site;
  if (!docs.some(({ hidden }) => hidden)) return "shown";
  const isInput = session.direction === "input";
  let isDefaulted = isInput && hasDefaultTag(site);
  if (isInput && !optional && !isDefaulted) {
    // The user cannot edit a dependency's comment, and the function cannot do without the value.
    if (docs.every(({ hidden, lenient }) => !hidden || lenient)) return "shown";
    isDefaulted = hasSchema();
    if (!isDefaulted) reportRequired(session, site);
  }
  session.hidden.add(path.slice(path.lastIndexOf(".") + 1));
  session.effects++;
  return isDefaulted ? "defaulted" : "gone";
}

/** Marks the schema of a property that is `defaulted`. */
export function hide(session: Session, site: Hideable, schema: Schema): void {
  if (hasDefaultTag(site)) delete schema.fills;
  else if (!schema.fills) reportRequired(session, site);
  schema.hidden = true;
}

/** An object without its hidden properties, of which only the defaults are kept. */
export function withoutHidden(schema: Schema): Schema {
  if (!schema.properties || !Object.values(schema.properties).some(({ hidden }) => hidden)) return schema;
  const entries = Object.entries(schema.properties);
  const { required: before = [], ...rest } = schema;
  const hiddenDefaults: Record<string, Json> = { ...schema.hiddenDefaults };
  const hiddenFills: Record<string, string> = { ...schema.hiddenFills };
  for (const [name, property] of entries.filter(([, { hidden }]) => hidden)) {
    const judge = property.fills && judgeOf(property);
    if (judge) hiddenFills[name] = judge;
    else hiddenDefaults[name] = property.default ?? null;
  }
  const required = before.filter((name) => !schema.properties?.[name]?.hidden);
  const properties = Object.fromEntries(entries.filter(([, { hidden }]) => !hidden));
  return {
    ...rest,
    properties,
    ...(required.length > 0 && { required }),
    hiddenDefaults,
    ...(Object.keys(hiddenFills).length > 0 && { hiddenFills }),
  };
}
