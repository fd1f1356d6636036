// The schemas that judge one tool's arguments, and the last changes that they make to its schema.
import { mapChildren, mapValues } from "../../../../templates/runtime/schema/walk.js";
import { finding } from "../../../diagnostics/finding.js";
import { sameJson } from "../../../model/json.js";
import { judgeOf, type Schema } from "../../../model/schema.js";
import type { SchemaUse } from "../../../model/tool.js";
import type { SchemaLookup } from "../../schemas/index.js";
import { about, named, type Session, type Spot } from "../session.js";

export interface JudgeEntry {
  /** What the author calls the whole schema. */
  name: string;
  use: SchemaUse;
  spot: Spot;
  isOptional: boolean;
  /** The properties of its object, if a refinement of that needs them all. */
  siblings: string[] | undefined;
}

export function reportUnenforced(session: Session, spot: Spot, because: string): void {
  const message = `${named(spot.path)} has a type that comes from a schema, which cannot be enforced there because ${because}.`;
  const next = because.startsWith("toolcast cannot read")
    ? "Write the type by hand, with tags for its constraints, or infer it from zod, valibot, ArkType or TypeBox."
    : "Export a schema for just what the tool takes, as with `.pick()` or `.extend()`, and infer the type from that.";
  session.reader.report(finding("schema-not-enforced", { message, next, ...about(session, spot) }));
}

function addEntry({ judges }: Session, entry: JudgeEntry): string {
  const steps = entry.use.steps.map((step) =>
    step === 0 ? "[]" : typeof step === "string" ? `.${step}` : `<${Object.values(step)}>`,
  );
  const base = entry.name + steps.join("");
  let key = base;
  for (let count = 2; judges.has(key) && !sameJson(judges.get(key)?.use, entry.use); count++) key = `${base} ${count}`;
  if (!judges.has(key)) judges.set(key, entry);
  return key;
}

/** Gives the name by which the tool's schema refers to this judge. */
export function addJudge(session: Session, found: Extract<SchemaLookup, { kind: "described" }>, spot: Spot): string {
  const { isOptional, siblings } = found.description;
  return addEntry(session, { name: found.name, use: found.use, spot, isOptional, siblings });
}

const marked = (schema: Schema, judge: string): Schema =>
  schema.anyOf ? { ...schema, anyOf: schema.anyOf.map((member) => ({ ...member, judge })) } : { ...schema, judge };

/** Where an object has every property of a refined schema, as with `extends`, the whole schema judges them together. */
function regrouped(session: Session, { properties = {}, required = [] }: Schema): Record<string, Schema> {
  const entryOf = (name: string) => session.judges.get(judgeOf(properties[name]) ?? "");
  const ownerOf = ({ use }: JudgeEntry) => ({ ...use, steps: use.steps.slice(0, -1), mayWait: true });
  return mapValues(properties, (property, name) => {
    const entry = entryOf(name);
    const isInPlace = (sibling: string) => {
      const other = entryOf(sibling);
      if (!entry || other?.use.steps.at(-1) !== sibling || !sameJson(ownerOf(other), ownerOf(entry))) return false;
      return other.isOptional || required.includes(sibling);
    };
    if (!entry?.siblings?.every(isInPlace)) return property;
    const use = { ...ownerOf(entry), keys: entry.siblings };
    return marked(property, addEntry(session, { ...entry, use, siblings: undefined }));
  });
}

/** The finished arguments, in which a property that its schema fills in is optional, and the judges that they name. */
export function settleJudges(session: Session, root: Schema): { input: Schema; schemas?: Record<string, SchemaUse> } {
  if (session.judges.size === 0) return { input: root };
  const schemas: Record<string, SchemaUse> = {};
  function settle(given: Schema): Schema {
    const entry = given.judge === undefined ? undefined : session.judges.get(given.judge);
    if (given.judge !== undefined && entry) {
      if (entry.siblings) reportUnenforced(session, entry.spot, "a refinement of its object would no longer apply");
      schemas[given.judge] = entry.use;
      return given;
    }
    for (const name of Object.values(given.hiddenFills ?? {})) settle({ judge: name });
    if (!given.properties) return mapChildren(given, settle);
    const properties = regrouped(session, given);
    const schema: Schema = mapChildren({ ...given, properties }, settle);
    const required = given.required?.filter((name) => !properties[name]?.fills) ?? [];
    if (required.length > 0) schema.required = required;
    else delete schema.required;
    return schema;
  }
  const input = { ...settle(root), ...(root.$defs && { $defs: mapValues(root.$defs, settle) }) };
  return { input, ...(Object.keys(schemas).length > 0 && { schemas }) };
}
