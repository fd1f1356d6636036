// Constraint tags onto schemas: which fit, how several combine, and whether any value is left.

import { finding } from "../../../diagnostics/finding.js";
import { CONSTRAINT_KEYWORDS, CONSTRAINTS, type ConstraintKeyword, tighterLimit } from "../../../model/constraints.js";
import { commonMultiple, tidy } from "../../../model/numbers.js";
import { isStringClass, type JsonPrimitive, type Schema } from "../../../model/schema.js";
import { issuesOf } from "../../../validators/live.js";
import type { ConstraintTag } from "../../comments/docs.js";
import type { TypeKind } from "../kinds.js";
import { bothPatterns } from "../patterns.js";
import { named, type Session, type Spot } from "../session.js";

export type Constraint = ConstraintTag & {
  lenient: boolean;
  /** Written for the whole union, and not for one member of it. */
  onWhole: boolean;
};

const familyOf = ({ keyword }: ConstraintTag) => (keyword === "integer" ? "number" : CONSTRAINTS[keyword].on);

export function fits(tag: ConstraintTag, kind: TypeKind): boolean {
  const family = familyOf(tag);
  if (kind.kind === "literal") return typeof kind.value === family;
  if (kind.kind === "map") return family === "array" && !kind.byString;
  if (kind.kind !== "scalar") return family === "array" && "member" in kind;
  const { type, native, format } = kind.schema;
  if (isStringClass(kind.schema)) return family === "string";
  if (native && tag.keyword === "format") return tag.value === format || (native === "Date" && tag.value === "date");
  // The other native values are encoded as text that the author never sees.
  return type === family && (!native || native === "URL");
}

export function reportMismatch(
  session: Session,
  tag: ConstraintTag,
  typeName: string,
  kinds: TypeKind[],
  spot: Spot,
): void {
  const family = familyOf(tag);
  const message = `@${tag.keyword} applies to ${family}s, but ${named(spot.path)} has the type \`${typeName}\`.`;
  const next =
    family !== "array" && kinds.some((kind) => "member" in kind)
      ? "To constrain the items, put the tag on a type alias and use that for them."
      : "Remove the tag, or change the type.";
  session.reader.report(finding("constraint-mismatch", { message, next, path: spot.path, ...tag.place }));
}

const spell = ({ keyword, value }: ConstraintTag) => (value === true ? `@${keyword}` : `@${keyword} ${value}`);

export function reportConflict(session: Session, tags: readonly ConstraintTag[], spot: Spot): void {
  const message = `No value of ${named(spot.path)} can meet its type and ${[...new Set(tags.map(spell))].join(" and ")}.`;
  const next = "Loosen or remove one of them.";
  session.reader.report(finding("constraint-conflict", { message, next, path: spot.path, ...tags.at(-1)?.place }));
}

/** `schema` with every tag in force, or undefined when no value would be left. A lenient tag gives way instead. */
export function constrain(schema: Schema, tags: readonly Constraint[]): Schema | undefined {
  let result = schema;
  for (const tag of [...tags.filter(({ lenient }) => !lenient), ...tags.filter(({ lenient }) => lenient)]) {
    const changed = changeBy(result, tag);
    const next = changed && Object.assign({}, result, changed);
    if (next && isSatisfiable(next)) result = next;
    else if (!tag.lenient) return undefined;
  }
  return result;
}

/** Whether a literal meets these tags. Those of a dependency are taken to be about its other members. */
export function admits(value: JsonPrimitive, tags: readonly Constraint[]): boolean {
  const strict = tags.filter(({ lenient }) => !lenient);
  if (strict.length === 0) return true;
  const schema = constrain({ type: typeof value === "string" ? "string" : "number" }, strict);
  return schema !== undefined && issuesOf(schema, value).length === 0;
}

/** The keywords that a tag sets. Undefined where it contradicts the schema. */
function changeBy(schema: Schema, { keyword, value }: ConstraintTag): Schema | undefined {
  if (keyword === "integer") return { type: "integer" };
  // A `Date` is a moment unless a tag makes it a day.
  const givesWay = keyword === "format" && schema.native === "Date" && schema.format === "date-time";
  const both = combined(keyword, givesWay ? value : (schema[keyword] ?? value), value);
  return both === undefined ? undefined : { [keyword]: both };
}

/** The one value of a keyword that says as much as both of these, if there is one. */
function combined(keyword: ConstraintKeyword, first: unknown, second: unknown): unknown {
  const { takes, bound } = CONSTRAINTS[keyword];
  if (bound) return tighterLimit(keyword, first as number, second as number);
  if (takes === "step") return commonMultiple(first as number, second as number);
  if (takes === "pattern") return bothPatterns(first as string, second as string);
  return first === second ? first : undefined;
}

const bounds = (end: string) =>
  CONSTRAINT_KEYWORDS.filter((one) => CONSTRAINTS[one].unit && CONSTRAINTS[one].bound === end);

/** The pairs of keywords that limit one count from below and from above. */
const COUNT_RANGES = bounds("lower").flatMap((lower) =>
  bounds("upper").flatMap((upper) =>
    CONSTRAINTS[upper].unit === CONSTRAINTS[lower].unit ? [[lower, upper] as const] : [],
  ),
);

function isSatisfiable(schema: Schema): boolean {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = schema;
  if (COUNT_RANGES.some(([lower, upper]) => Number(schema[lower]) > Number(schema[upper]))) return false;
  if (schema.items === false && (schema.minItems ?? 0) > (schema.prefixItems?.length ?? 0)) return false;
  if (schema.uniqueItems && schema.items && !schema.prefixItems) {
    const choices = schema.items.type === "boolean" ? 2 : Infinity;
    if ((schema.minItems ?? 0) > (schema.items.enum?.length ?? choices)) return false;
  }
  const unit = schema.type === "integer" ? commonMultiple(schema.multipleOf ?? 1, 1) : schema.multipleOf;
  if (unit === undefined) {
    return minimum <= maximum && minimum < exclusiveMaximum && exclusiveMinimum < Math.min(maximum, exclusiveMaximum);
  }
  const lowest = Math.max(Math.ceil(tidy(minimum / unit)), Math.floor(tidy(exclusiveMinimum / unit)) + 1);
  return lowest <= Math.min(Math.floor(tidy(maximum / unit)), Math.ceil(tidy(exclusiveMaximum / unit)) - 1);
}
