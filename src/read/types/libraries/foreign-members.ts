// A converter's JSON Schema as a flat list of alternatives, each of one type, with no reference or `allOf` at its top.
import { unescapePointerStep } from "../../../../templates/runtime/schema/pointers.js";
import { read } from "../../../../templates/runtime/values.js";
import type { RawSchema } from "../../../evaluate/job.js";
import { CONSTRAINTS, isConstraint, tighterLimit } from "../../../model/constraints.js";
import { isRecord } from "../../../model/json.js";
import { bothPatterns } from "../patterns.js";

export const rawAt = (raw: RawSchema, keyword: string): Record<string, RawSchema> =>
  isRecord(raw[keyword]) ? (raw[keyword] as Record<string, RawSchema>) : {};

export const listAt = <Item>(raw: RawSchema, keyword: string): Item[] | undefined =>
  Array.isArray(raw[keyword]) ? (raw[keyword] as Item[]) : undefined;

function withId(node: unknown, id: string): RawSchema | undefined {
  if (typeof node !== "object" || node === null) return undefined;
  if ((node as RawSchema)["$id"] === id) return node as RawSchema;
  for (const child of Object.values(node)) {
    const found = withId(child, id);
    if (found) return found;
  }
  return undefined;
}

/** TypeBox refers to a schema by its `$id`, and the others by a pointer. */
function targetOf(root: RawSchema, reference: string): RawSchema {
  const steps = reference.split("/").slice(1);
  const keys = steps.map(unescapePointerStep);
  const found = reference.startsWith("#") ? keys.reduce<unknown>(read, root) : withId(root, reference);
  return (found ?? { obstacle: `a reference to ${reference}, which the schema does not hold` }) as RawSchema;
}

/** What meets both, or nothing if no value can. */
function merged(left: RawSchema, right: RawSchema): RawSchema[] {
  const types = [...new Set([left["type"], right["type"]].filter(Boolean))];
  const isNumeric = types.every((type) => type === "number" || type === "integer");
  if (types.length > 1 && !isNumeric) return [];
  const both: RawSchema = { ...left, ...right, type: types.length > 1 ? "integer" : types[0] };
  for (const keyword of Object.keys(left).filter((one) => left[one] !== undefined && right[one] !== undefined)) {
    const [first, second] = [left[keyword], right[keyword]] as never[] as [never, never];
    if (isConstraint(keyword) && CONSTRAINTS[keyword].bound) both[keyword] = tighterLimit(keyword, first, second);
    else if (keyword === "pattern") both[keyword] = bothPatterns(first, second);
    else if (keyword === "required") both[keyword] = [...new Set([...(first as string[]), ...(second as string[])])];
    else if (keyword === "enum")
      both[keyword] = (first as unknown[]).filter((one) => (second as unknown[]).includes(one));
    else if (keyword === "additionalProperties") both[keyword] = second || first;
    else if (keyword === "properties") {
      const [own, other] = [rawAt(left, keyword), rawAt(right, keyword)];
      const shared = Object.keys(own).filter((name) => Object.hasOwn(other, name));
      const joined = shared.map((name) => [
        name,
        { ...notesOf(own[name] as RawSchema), allOf: [own[name], other[name]] },
      ]);
      both[keyword] = { ...own, ...other, ...Object.fromEntries(joined) };
    }
  }
  return listAt(both, "enum")?.length === 0 ? [] : [both];
}

const notesOf = ({ description, default: fallback, hint }: RawSchema): RawSchema => ({
  description,
  default: fallback,
  hint,
});

const typeOf = (value: unknown) => (value === null ? "null" : typeof value);

function byType(raw: RawSchema): RawSchema[] {
  const values = "const" in raw ? [raw["const"]] : listAt(raw, "enum");
  const { const: _, ...rest } = raw;
  if (!values) return [raw["type"]].flat().map((type) => ({ ...rest, type }));
  return [...new Set(values.map(typeOf))].map((type) => {
    const literals = values.filter((value) => typeOf(value) === type);
    return type === "null" ? { type } : type === "object" ? {} : { ...rest, type, enum: literals };
  });
}

interface Alternatives {
  members: RawSchema[];
  /** The description, the default and the hint of the whole. */
  notes: RawSchema;
}

export function alternativesIn(root: RawSchema, given: RawSchema | boolean, open: RawSchema[] = []): Alternatives {
  if (typeof given !== "object") return { members: given ? [{}] : [], notes: {} };
  const { $ref, $defs, $id, $schema, allOf, anyOf, oneOf, not, description, default: fallback, hint, ...own } = given;
  if (open.includes(given) || (isRecord(not) && Object.keys(not).length === 0)) return { members: [], notes: {} };
  const inside = (raw: RawSchema) => alternativesIn(root, raw, [...open, given]);
  const parts = [
    ...(typeof $ref === "string" ? [targetOf(root, $ref)] : []),
    ...(listAt<RawSchema>(given, "allOf") ?? []),
  ].map(inside);
  for (const options of [anyOf, oneOf].filter(Array.isArray)) {
    const all = (options as RawSchema[]).map(inside);
    const present = all.filter(({ members }) => members.some(({ type }) => type !== "null"));
    // The description of what is only made nullable is that of the whole.
    const [only] = present.length === 1 ? present : [];
    const described = ({ members, notes }: Alternatives) =>
      members.map((one) => ({ ...one, description: notes["description"] ?? one["description"] }));
    parts.push({ members: all.flatMap((one) => (only ? one.members : described(one))), notes: only?.notes ?? {} });
  }
  let members = byType(own);
  const notes = notesOf(given);
  for (const part of parts) {
    members = members.flatMap((left) => part.members.flatMap((right) => merged(left, right)));
    for (const [key, value] of Object.entries(part.notes)) if (notes[key] === undefined) notes[key] = value;
  }
  return { members, notes };
}
