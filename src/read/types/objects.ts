// Objects and records.
import { ts } from "ts-morph";
import { sameJson } from "../../model/json.js";
import type { Schema } from "../../model/schema.js";
import { annotationOf, has, intersected } from "../compiler.js";
import { isErrorType } from "../internals.js";
import { convert } from "./convert.js";
import { isInferred, reportUntraced } from "./libraries/judged.js";
import { LIMITS } from "./limits.js";
import { anyOfThese, keySchema, orNothing } from "./lists.js";
import { bothPatterns, escapePattern, NUMBER_KEY } from "./patterns.js";
import {
  commentsOn,
  dataProperties,
  holdsFunction,
  isOptional,
  obstacleIn,
  reportNestedInjection,
  reportReserved,
  spotOf,
} from "./properties.js";
import {
  arrayItemOf,
  isErrorClass,
  jsonTypeOf,
  overlooksFields,
  sentProperties,
  spreadValues,
  throughToJson,
  withMaskedMessage,
} from "./sent.js";
import {
  type Conversion,
  isEmpty,
  isUnsupported,
  leaveOut,
  problemWith,
  refuse,
  reportUnknown,
  reportUnresolved,
  type Session,
  type Spot,
  step,
  type TypeProblem,
} from "./session.js";
import { hide, visibilityOf } from "./tags/hidden.js";
import { aligned } from "./trace/align.js";
import { sortBy } from "./trace/order.js";
import { type Index, indexesOf, type Property } from "./trace/parts.js";
import type { Member } from "./trace/traced.js";

export function objectSchema(session: Session, member: Member, spot: Spot): Conversion {
  if (restsOnUnresolved(session, member.type, spot)) return {};
  const { reader, direction } = session;
  const item = direction === "output" ? arrayItemOf(member.type) : undefined;
  if (item) {
    const items = orNothing(
      convert(
        session,
        aligned(reader, item, () => []),
        step(spot, "[]"),
        { isItem: true },
      ),
    );
    return items && isUnsupported(items) ? items : { type: "array", items };
  }
  const jsonType = direction === "output" ? jsonTypeOf(reader, member.type) : undefined;
  const isPartlyDescribed = !!jsonType && overlooksFields(reader, member.type, jsonType);
  if (jsonType && jsonType !== member.type && !isPartlyDescribed) {
    const traced = aligned(reader, jsonType, () => []);
    return throughToJson(session, convert(session, traced, spot, { isItem: true }));
  }
  const isError = direction === "output" && isErrorClass(reader, member.type);
  const count = member.type.getProperties().length;
  if (count > LIMITS.properties) {
    const says = `has ${count} properties, past the limit of ${LIMITS.properties}`;
    return refuse({
      spot,
      says,
      next: "Use a `Record` whose keys are a `string` with a @pattern.",
      tooLarge: true,
    });
  }
  const obstacle = obstacleIn(session, member.type);
  if (obstacle) return refuse(problemWith(session, spot, member.type, obstacle.is, obstacle.next));
  const all = dataProperties(session, member);
  const sent =
    direction === "input" ? all : sentProperties(reader, member.type, all, isPartlyDescribed ? jsonType : undefined);
  if (!sent) return refuse(problemWith(session, spot, member.type, "not data", ""));

  const properties: Record<string, Schema> = {};
  const required: string[] = [];
  const withheld: string[] = [];
  const hides: string[] = [];
  const problems: TypeProblem[] = [];
  for (const property of sent) {
    const here = spotOf(session, property, spot);
    if (reportReserved(session, property, here)) continue;
    reportUntraced(session, member, property, here);
    const isCallback = session.direction === "output" && holdsFunction(session, property);
    const optional = isCallback || isOptional(session, property);
    const site = { path: here.path, docs: commentsOn(session, property), optional };
    const visibility = visibilityOf(session, site, () => isInferred(property.value));
    if (visibility !== "shown") withheld.push(property.name);
    if (visibility !== "shown" && direction === "output") hides.push(property.name);
    if (visibility === "gone") continue;
    const outcome = isCallback
      ? refuse(problemWith(session, here, property.value.type, "a function", ""))
      : propertySchema(session, property, here, optional);
    if (!isUnsupported(outcome)) {
      if (visibility === "defaulted") hide(session, site, outcome);
      properties[property.name] = outcome;
      if (!optional) required.push(property.name);
    } else if (optional || session.direction === "output") {
      leaveOut(session, outcome, here);
      withheld.push(property.name);
    } else problems.push(...outcome.problems);
  }
  if (problems.length > 0) return { problems };

  const indexes = indexesOf(session.reader, member);
  const rest =
    indexes.length > 0
      ? restSchema(session, member, indexes, Object.keys(properties), spot)
      : spreadSchema(session, member, spot);
  if (isUnsupported(rest)) return rest;
  if (rest.additionalProperties && withheld.length > 0 && session.direction === "input") {
    rest.propertyNames = allBut(withheld, rest.propertyNames);
  }
  const isRecord = rest.additionalProperties && Object.keys(properties).length === 0;
  const schema: Schema = {
    type: "object",
    ...(!isRecord && { properties }),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
    ...rest,
    ...(rest.additionalProperties && withheld.length > 0 && direction === "output" && { omitted: withheld }),
    ...(hides.length > 0 && { hides }),
    ...(isPartlyDescribed && { usesToJson: true }),
  };
  return isError ? withMaskedMessage(session, schema, member.type, spot) : schema;
}

/** For an object that no written type leads to, such as one that a generic function type hands its parameter. */
export function restsOnUnresolved(session: Session, type: ts.Type, spot: Spot): boolean {
  const declarations = intersected(type).flatMap((part) => part.getSymbol()?.declarations ?? []);
  const written = declarations.filter(
    (one) => ts.isInterfaceDeclaration(one) || ts.isClassLike(one) || ts.isTypeLiteralNode(one),
  );
  if (written.some((one) => !session.reader.isBuiltIn(one.getSourceFile()) && reportUnresolved(session, one, spot)))
    return true;
  const isBroken = type.aliasTypeArguments?.some(isErrorType) ?? false;
  if (isBroken) reportUnknown(session, spot);
  return isBroken;
}

/** Says whether the property's type depends on a name that cannot be resolved. */
export const isUnresolved = (session: Session, { notes }: Property, spot: Spot): boolean =>
  notes.filter(({ declaration }) => reportUnresolved(session, declaration, spot)).length > 0;

function propertySchema(session: Session, property: Property, spot: Spot, optional: boolean): Conversion {
  // The search would go through all the code behind an inferred property, most of which is not loaded.
  const isWritten = !session.isInferred || property.notes.some(({ declaration }) => annotationOf(declaration));
  if (isWritten && isUnresolved(session, property, spot)) return {};
  const docs = commentsOn(session, property);
  const injected = docs.find((one) => one.injected && !one.lenient)?.injected;
  if (injected && session.direction === "input") {
    reportNestedInjection(session, spot, injected.place);
    return {};
  }
  return convert(session, property.value, spot, { docs, optional });
}

/** The keywords for the keys that an inferred result gets by spreading a record. */
function spreadSchema(session: Session, { type }: Member, spot: Spot): Schema {
  const { reader, direction } = session;
  const values = direction === "output" && !spot.annotated ? spreadValues(reader, type) : [];
  const options = values.map((value) => aligned(reader, value, () => []));
  return options.length > 0 ? { additionalProperties: anyOfThese(session, options, step(spot, ".*")) } : {};
}

/** The record that an object such as `{ ...all, [id]: row }` is, although its type has no keys. */
export function spreadRecord(session: Session, member: Member, spot: Spot): Schema[] {
  const rest = spreadSchema(session, member, spot);
  return rest.additionalProperties ? [{ type: "object", ...rest }] : [];
}

/** The keywords for the keys that an object does not declare. */
function restSchema(session: Session, member: Member, unordered: Index[], declared: string[], spot: Spot): Conversion {
  const { checker } = session.reader;
  const indexes = sortBy(unordered, ({ key }) => [checker.typeToString(key.type)]);
  const isUntyped = checker
    .getIndexInfosOfType(member.type)
    .some(({ declaration }) => declaration && !declaration.type);
  const here = { ...step(spot, ".*"), annotated: spot.annotated && !isUntyped };
  const values = indexes.map(({ value }) => orNothing(convert(session, value, here)));
  const [value = false] = values;
  const unsupported = values.find((one) => one && isUnsupported(one));
  if (unsupported) return unsupported;
  if (values.some((one) => !sameJson(one, value))) {
    const options = indexes.map((index) => index.value);
    if (session.direction === "output") return { additionalProperties: anyOfThese(session, options, here) };
    const is = "an object whose index signatures hold different types";
    return { problems: [problemWith(session, spot, member.type, is, "Give each kind of key a record of its own.")] };
  }
  if (!value) return {};

  const anyOf: Schema[] = [];
  for (const { key } of indexes) {
    const isNumeric = checker.isTypeAssignableTo(key.type, checker.getNumberType()) && !has(key.type, ts.TypeFlags.Any);
    const keys = isNumeric ? ({ type: "string", pattern: NUMBER_KEY } as const) : keySchema(session, key, spot);
    if (!keys) return { additionalProperties: value as Schema };
    if (isUnsupported(keys) && !isEmpty(keys)) return keys;
    if (!isUnsupported(keys)) anyOf.push(...("anyOf" in keys && keys.anyOf ? keys.anyOf : [keys]));
  }
  if (declared.length > 0) anyOf.unshift({ type: "string", enum: declared });
  return {
    propertyNames: anyOf.length === 1 ? (anyOf[0] as Schema) : { anyOf },
    additionalProperties: value as Schema,
  };
}

/** Keeps a property that is not offered from coming in through an index signature. */
export function allBut(names: string[], keys: Schema = { type: "string" }): Schema {
  if (keys.anyOf) return { anyOf: keys.anyOf.map((one) => allBut(names, one)) };
  if (keys.enum) return keys;
  const none = `^(?!(?:${names.map(escapePattern).join("|")})$)`;
  return { ...keys, pattern: bothPatterns(keys.pattern ?? none, none) ?? none };
}
