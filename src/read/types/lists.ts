// Arrays, tuples, sets and maps.
import { ts } from "ts-morph";
import type { Schema } from "../../model/schema.js";
import { has } from "../compiler.js";
import { convert } from "./convert.js";
import type { TypeKind } from "./kinds.js";
import { type Conversion, isEmpty, isUnsupported, problemWith, type Session, type Spot, step } from "./session.js";
import { elementsOf } from "./trace/parts.js";
import type { Member, Traced } from "./trace/traced.js";

export function listSchema(session: Session, kind: Extract<TypeKind, { member: Member }>, spot: Spot): Conversion {
  const elements = elementsOf(session.reader, kind.member);
  if (kind.kind === "tuple") return tupleSchema(session, kind.member.type as ts.TupleTypeReference, elements, spot);
  const [first, second] = elements as [Traced, Traced];
  if (kind.kind === "map") return mapSchema(session, first, second, kind.byString, spot);
  const items = orNothing(convert(session, first, step(spot, "[]"), { isItem: true }));
  if (items && isUnsupported(items)) return items;
  return {
    type: "array",
    ...(kind.minItems && { minItems: kind.minItems }),
    items,
    ...(kind.kind === "set" && { uniqueItems: true, native: "Set" }),
  };
}

/** `never[]` and `Record<string, never>` are fine, as long as they are empty. */
export const orNothing = (outcome: Conversion): Conversion | false => (isEmpty(outcome) ? false : outcome);

/** The schema of an object's keys, or undefined when any string will do. */
export function keySchema(session: Session, key: Traced, spot: Spot): Conversion | undefined {
  const outcome = convert(session, key, step(spot, "{}"));
  return "type" in outcome && Object.keys(outcome).length === 1 ? undefined : outcome;
}

function mapSchema(session: Session, key: Traced, value: Traced, byString: boolean, spot: Spot): Conversion {
  const values = convert(session, value, step(spot, ".*"), { isItem: !byString });
  const keys = byString ? keySchema(session, key, spot) : convert(session, key, step(spot, "{}"), { isItem: true });
  if (isEmpty(values) || (keys && isEmpty(keys))) {
    return byString
      ? { type: "object", additionalProperties: false, native: "Map" }
      : { type: "array", items: false, native: "Map" };
  }
  if (keys && isUnsupported(keys)) return keys;
  if (isUnsupported(values)) return values;
  if (byString)
    return { type: "object", ...(keys && { propertyNames: keys }), additionalProperties: values, native: "Map" };
  return {
    type: "array",
    items: { type: "array", minItems: 2, prefixItems: [keys ?? {}, values], items: false },
    native: "Map",
  };
}

function tupleSchema(session: Session, type: ts.TupleTypeReference, elements: Traced[], spot: Spot): Conversion {
  const { elementFlags, fixedLength, labeledElementDeclarations } = type.target;
  const outcomes = elements.map((element, index) => {
    const outcome = convert(session, element, step(spot, index < fixedLength ? `[${index}]` : "[]"), { isItem: true });
    const label = labeledElementDeclarations?.[index]?.name;
    const isLabelled = label && ts.isIdentifier(label) && index < fixedLength && !isUnsupported(outcome);
    return isLabelled ? Object.assign(outcome, { description: outcome.description ?? label.text }) : outcome;
  });
  const isRequired = (index: number) => ((elementFlags[index] ?? 0) & ts.ElementFlags.Required) !== 0;
  // An optional element that can hold nothing ends the tuple.
  const end = outcomes.findIndex((outcome, index) => isEmpty(outcome) && !isRequired(index));
  const usable = end < 0 ? outcomes : outcomes.slice(0, end);
  const problems = usable.filter(isUnsupported).flatMap((one) => one.problems);
  if (problems.length > 0) return { problems };

  const prefixItems = usable.slice(0, fixedLength) as Schema[];
  const rest = usable.slice(fixedLength) as Schema[];
  const isUniform = new Set(rest.map((one) => JSON.stringify(one))).size <= 1;
  if (!isUniform && session.direction === "input") {
    const next = "Put the rest last, or use an object with a property for the list.";
    return { problems: [problemWith(session, spot, type, "a tuple with elements after its rest", next)] };
  }
  const minItems = elementFlags.filter((_, index) => isRequired(index)).length;
  return {
    type: "array",
    ...(minItems > 0 && { minItems }),
    ...(prefixItems.length > 0 && { prefixItems }),
    items: isUniform ? (rest[0] ?? false) : anyOfThese(session, elements.slice(fixedLength), step(spot, "[]")),
  };
}

/** For a result, where saying less than the type does no harm but pruning must go on. */
export function anyOfThese(session: Session, options: readonly Traced[], spot: Spot): Schema | false {
  const open = options.find(({ type }) => has(type, ts.TypeFlags.Any | ts.TypeFlags.Unknown));
  const union = open ?? { type: (options[0] as Traced).type, members: () => options.flatMap((one) => one.members()) };
  const outcome = convert(session, union, spot, { isItem: true });
  return isUnsupported(outcome) ? false : outcome;
}
