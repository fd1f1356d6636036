// Where what is sent for a result differs from what its type declares.
import { ts } from "ts-morph";
import { finding } from "../../diagnostics/finding.js";
import type { Schema } from "../../model/schema.js";
import { has, hasObjectFlag, isAbsent, isBuiltInSymbol, typeArgumentsOf, unionMembers } from "../compiler.js";
import { instantiate, unionOf } from "../internals.js";
import { bodyOf } from "../loading/function-body.js";
import type { Reader } from "../reader.js";
import { definitionAt } from "./definitions.js";
import { isFunction } from "./kinds.js";
import { about, type Conversion, isUnsupported, named, type Session, type Spot } from "./session.js";
import { untraced } from "./trace/align.js";
import type { Property } from "./trace/parts.js";
import type { Traced } from "./trace/traced.js";

/**
 * Whether an inferred type says less than it seems to. `{}` is what the compiler makes of an object that is filled in
 * later. Without `strictNullChecks` the same goes for `[]`, `null` and `undefined`, which the user's compiler takes for `any`.
 */
export function isPlaceholder({ reader, direction }: Session, type: ts.Type, { annotated, path }: Spot): boolean {
  if (direction === "input" || annotated) return false;
  const { checker } = reader;
  if (hasObjectFlag(type, ts.ObjectFlags.Anonymous)) {
    const signatures = [...type.getCallSignatures(), ...type.getConstructSignatures()];
    return type.getProperties().length + checker.getIndexInfosOfType(type).length + signatures.length === 0;
  }
  if (reader.isStrict) return false;
  if (has(type, ts.TypeFlags.Null)) return path.includes(".");
  const [item] = checker.isArrayType(type) ? typeArgumentsOf(checker, type) : [];
  return item !== undefined && (has(item, ts.TypeFlags.Never) || isAbsent(item));
}

/** A type with the members that the checker has merged into a `{}` of it. Notes in the session each that stays empty. */
export function withMerged(session: Session, traced: Traced): Traced {
  const { reader, fallbackOf } = session;
  if (!fallbackOf) return traced;
  const members = unionMembers(traced.type);
  const hasObject = () =>
    members.some((one) => has(one, ts.TypeFlags.StructuredType) && one.getProperties().length > 0);
  const merged = members.flatMap((member) => {
    const fallback = fallbackOf(member);
    if (!fallback) return [];
    // The answer depends on the tool, so no schema that holds it may be kept for another.
    session.effects++;
    if (fallback.staysEmpty && (fallback.beside.length > 0 || hasObject())) session.emptyTypes.add(member);
    return fallback.beside;
  });
  return merged.length > 0 ? untraced(reader, unionOf(reader.checker, [...members, ...merged])) : traced;
}

/** The types of the values that an object literal gets from a record that it spreads, under a computed key, or later. The checker leaves them out. */
export function spreadValues(reader: Reader, type: ts.Type, seen: Set<ts.Node> = new Set()): ts.Type[] {
  const { checker } = reader;
  const literal = type.getSymbol()?.valueDeclaration;
  if (!literal || !ts.isObjectLiteralExpression(literal) || seen.has(literal)) return [];
  seen.add(literal);
  const spread = literal.properties.filter(ts.isSpreadAssignment);
  if (spread.length === 0 && isFilledLater(literal)) return [checker.getUnknownType()];
  // Beside fields, a computed key mostly names one of them, and to admit others would send a row's undeclared columns.
  const computed = (type.getProperties().length === 0 ? literal.properties : [])
    .flatMap((one) => (ts.isPropertyAssignment(one) ? one.initializer : []))
    .map((value) => checker.getBaseTypeOfLiteralType(checker.getTypeAtLocation(value)));
  return spread
    .flatMap(({ expression }) => unionMembers(checker.getTypeAtLocation(expression)))
    .flatMap((one) =>
      has(one, ts.TypeFlags.NonPrimitive)
        ? checker.getUnknownType()
        : (one.getStringIndexType() ?? spreadValues(reader, one, seen)),
    )
    .concat(computed);
}

/** JavaScript lets a function add any property to an object that it has made. */
function isFilledLater({ parent, flags }: ts.ObjectLiteralExpression): boolean {
  const owner = flags & ts.NodeFlags.JavaScriptFile ? ts.findAncestor(parent, ts.isFunctionLike) : undefined;
  const name = ts.isVariableDeclaration(parent) ? parent.name.getText() : "";
  return !!owner && (bodyOf(owner).sources.get(name)?.length ?? 0) > 1;
}

export function isErrorClass(reader: Reader, type: ts.Type): boolean {
  const declarations = type.getProperty("stack")?.declarations ?? [];
  const isOfError = ({ parent }: ts.Node) =>
    ts.isInterfaceDeclaration(parent) && parent.name.text === "Error" && reader.isBuiltIn(parent.getSourceFile());
  return (
    declarations.some(isOfError) ||
    (((type as ts.TypeReference).target ?? type).getBaseTypes() ?? []).some((base) => isErrorClass(reader, base))
  );
}

/** The fields of the platform's and of libraries' errors tend to hold stacks, queries and request headers. */
function isErrorDetail(reader: Reader, { name, declarations = [] }: ts.Symbol): boolean {
  const isOfError = ({ parent }: ts.Node) =>
    reader.isDependency(parent.getSourceFile()) &&
    (ts.isInterfaceDeclaration(parent) || ts.isClassLike(parent)) &&
    isErrorClass(reader, reader.checker.getTypeAtLocation(parent));
  return name === "stack" || (name !== "name" && declarations.length > 0 && declarations.every(isOfError));
}

/** A platform's object with one of these methods is a stream, a promise, a source of events or a wrapper. */
const WORKINGS = /^(pipe|getReader|then|on|addEventListener|json|append|deref|__@asyncIterator@.*)$/;

/**
 * Which of an object's properties are sent. It is `undefined` if the object is not data at all.
 * `jsonType` is what its `toJSON` gives, if that does not describe it.
 */
export function sentProperties(
  reader: Reader,
  type: ts.Type,
  all: Property[],
  jsonType?: ts.Type,
): Property[] | undefined {
  if (jsonType) return all.filter(({ name, symbol }) => isUsers(reader, symbol) || jsonType.getProperty(name));
  if (isErrorClass(reader, type)) return all.filter(({ symbol }) => !isErrorDetail(reader, symbol));
  const methods = type
    .getProperties()
    .filter((one) => one.flags & ts.SymbolFlags.Method && isBuiltInSymbol(reader, one));
  if (methods.length === 0) return all;
  const hasWorkings = methods.some(({ escapedName }) => WORKINGS.test(escapedName as string));
  const sent = hasWorkings ? all.filter(({ symbol }) => !isBuiltInSymbol(reader, symbol)) : all;
  return sent.some(({ value }) => !isFunction(reader, value.type)) ? sent : undefined;
}

const isUsers = (reader: Reader, { declarations = [] }: ts.Symbol) =>
  declarations.some((one) => !reader.isDependency(one.getSourceFile()));

/**
 * Whether `toJSON` comes from a library's base class, and its type knows none of the fields that the user has added.
 * So it is with a Mongoose model whose interface extends `Document`.
 */
export function overlooksFields(reader: Reader, type: ts.Type, jsonType: ts.Type): boolean {
  const isObject = has(
    jsonType,
    ts.TypeFlags.StructuredType | ts.TypeFlags.NonPrimitive | ts.TypeFlags.Any | ts.TypeFlags.Unknown,
  );
  if (!isObject || isUsers(reader, type.getProperty("toJSON") as ts.Symbol)) return false;
  const own = type.getProperties().filter((one) => one.flags & ts.SymbolFlags.Property && isUsers(reader, one));
  return own.length > 0 && own.every(({ name }) => name === "_id" || !jsonType.getProperty(name));
}

/** An error's schema, with the message that is sent only if it is exposed. */
export function withMaskedMessage(session: Session, schema: Schema, type: ts.Type, spot: Spot): Schema {
  if (Object.hasOwn(schema.properties ?? {}, "message")) return schema;
  if (type.getSymbol()?.name !== "ToolError") {
    const sent = Object.keys(schema.properties ?? {}).map((key) => `\`${key}\``);
    const message = `${named(spot.path)} is an error, so only its ${sent.join(", ")} ${sent.length > 1 ? "are" : "is"} sent. Its message is hidden, as a thrown error's is.`;
    const next =
      "To show the message, add `@expose {Error}`, use a `ToolError`, or return `error.message` in its place.";
    session.warnings.push(finding("result-holds-error", { message, next, ...about(session, spot) }));
  }
  return { ...schema, properties: { ...schema.properties, message: { type: "string" } }, masksMessage: true };
}

/** What an object's own `toJSON` gives when it is called as `JSON.stringify` calls it, if it has one. */
export function jsonTypeOf(reader: Reader, type: ts.Type): ts.Type | undefined {
  const { checker } = reader;
  const toJSON = checker.getPropertyOfType(type, "toJSON");
  if (!toJSON || isBuiltInSymbol(reader, type.getSymbol()) || isErrorClass(reader, type)) return undefined;
  const signatures = checker.getTypeOfSymbol(toJSON).getCallSignatures();
  const takesNothing = ({ parameters }: ts.Signature) =>
    parameters.every(({ valueDeclaration: one }) => one && ts.isParameter(one) && checker.isOptionalParameter(one));
  const callable = signatures.filter(takesNothing);
  const results = (callable.length > 0 ? callable : signatures).map((signature) => {
    const parameters = [...(signature.typeParameters ?? [])];
    const targets = parameters.map((one) => one.getDefault() ?? one.getConstraint() ?? checker.getUnknownType());
    const result = signature.getReturnType();
    return parameters.length > 0 ? instantiate(checker, result, parameters, targets) : result;
  });
  // ORMs add overloads in which the caller names the type, and which say nothing without it.
  return results.toSorted((left, right) => right.getProperties().length - left.getProperties().length)[0];
}

/** The items of a type that was mapped from an array, as those of Mongoose's are. To the checker it is an object. */
export function arrayItemOf(type: ts.Type): ts.Type | undefined {
  return ["length", "map", "slice"].every((name) => type.getProperty(name)) ? type.getNumberIndexType() : undefined;
}

/** Marks the objects and lists that a schema stands for as what a value's `toJSON` gives. */
export function throughToJson(session: Session, outcome: Conversion): Conversion {
  if (isUnsupported(outcome)) return outcome;
  const { $ref, ...beside } = outcome;
  const body = $ref === undefined ? undefined : definitionAt(session, $ref).outcome;
  if (body) return throughToJson(session, { ...body, ...beside });
  if (outcome.anyOf)
    return { ...outcome, anyOf: outcome.anyOf.map((member) => throughToJson(session, member) as Schema) };
  return outcome.type === "object" || outcome.type === "array" ? { ...outcome, usesToJson: true } : outcome;
}
