// Which properties of an object are data, and what their comments say.
import { ts } from "ts-morph";
import { finding, type Place } from "../../diagnostics/finding.js";
import type { Docs } from "../comments/docs.js";
import { annotationOf, has, intersected, isAbsent, unionMembers } from "../compiler.js";
import { docsAt, kindsOf } from "./alternatives.js";
import { INJECT, isBrand, isFunction, type Obstacle } from "./kinds.js";
import { about, named, type Session, type Spot } from "./session.js";
import { asWritten, isInClass } from "./tags/built-classes.js";
import { fits } from "./tags/constraints.js";
import { docsFromDecorators, hasIsOptional } from "./tags/decorators.js";
import { constantOf, docsFromInitializer, initializerOf } from "./tags/initializers.js";
import { exclusionOf, reportTransforms } from "./tags/transformer.js";
import { originsOf } from "./trace/origins.js";
import { type Property, propertiesOf } from "./trace/parts.js";
import type { Member } from "./trace/traced.js";

interface DataProperty extends Property {
  /** The type of its object. It is set only where a class declares the property, as nothing else has decorators. */
  owner?: ts.Type;
}

const declarationsOf = ({ inherited, notes }: Property) =>
  [...inherited, ...notes].map(({ declaration }) => declaration);

function isPrivate({ valueDeclaration }: ts.Symbol): boolean {
  if (!valueDeclaration) return false;
  const name = ts.getNameOfDeclaration(valueDeclaration);
  if (name && ts.isPrivateIdentifier(name)) return true;
  return (ts.getCombinedModifierFlags(valueDeclaration) & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0;
}

const isClassAccessor = ({ valueDeclaration: one }: ts.Symbol) =>
  !!one && ts.isAccessor(one) && ts.isClassLike(one.parent);

const isMarkedOptional = (symbol: ts.Symbol) => (symbol.flags & ts.SymbolFlags.Optional) !== 0;

/** Why an argument is more than its data, if it is. A user's own function property is judged by itself instead. */
export function obstacleIn({ reader, direction }: Session, type: ts.Type): Obstacle | undefined {
  if (direction === "output") return undefined;
  const { checker } = reader;
  const isMethod = (symbol: ts.Symbol) => isFunction(reader, checker.getTypeOfSymbol(symbol));
  const required = () => checker.getPropertiesOfType(type).filter((symbol) => !isMarkedOptional(symbol));
  const symbols = intersected(type).flatMap((part) => part.getSymbol() ?? []);
  const declared = symbols.filter(({ flags }) => flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface));
  const next = `A model can send only data. ${INJECT} Otherwise use an interface of the data that it needs.`;
  if (declared.some(({ flags }) => flags & ts.SymbolFlags.Class)) {
    if (required().some((one) => isMethod(one) || isClassAccessor(one)))
      return { is: "a class instance with methods", next };
    if (checker.getPropertiesOfType(type).some(isPrivate)) return { is: "a class instance with private members", next };
  }
  const isTheirs = declared.some(({ declarations }) =>
    declarations?.some((one) => reader.isDependency(one.getSourceFile())),
  );
  const hasMethods = required().some((one) =>
    isTheirs ? one.flags & ts.SymbolFlags.Method : isBrand(reader, one) && isMethod(one),
  );
  return hasMethods ? { is: "an object with methods", next } : undefined;
}

export function dataProperties({ reader }: Session, member: Member): DataProperty[] {
  const isOfClass = (property: Property) => declarationsOf(property).some((one) => isInClass(asWritten(reader, one)));
  return propertiesOf(reader, member)
    .filter(({ symbol }) => !isBrand(reader, symbol) && !isPrivate(symbol))
    .map((one) => (isOfClass(one) ? { ...one, owner: member.type } : one));
}

/** A function that the user's own type declares as a field. A method is not meant as data. */
export function holdsFunction({ reader }: Session, { notes, value }: Property): boolean {
  const field = notes[0]?.declaration;
  if (!field || !ts.isPropertySignature(field) || reader.isDependency(field.getSourceFile())) return false;
  return isFunction(reader, reader.checker.getNonNullableType(value.type));
}

/** `@IsOptional()` frees a call from sending a required property only if a default gives the function its value. */
function isFilledIn(session: Session, property: DataProperty): boolean {
  const initializer = property.owner && initializerOf(session, property.owner, property.symbol);
  if (!initializer || !declarationsOf(property).some((one) => hasIsOptional(session, one))) return false;
  return constantOf(session, initializer) !== undefined;
}

/** JSON has no `undefined`, so a property that may hold it may be absent. */
export function isOptional(session: Session, property: DataProperty): boolean {
  const { direction } = session;
  const { symbol, value } = property;
  if (isMarkedOptional(symbol) || unionMembers(value.type).some(isAbsent)) return true;
  if (direction === "input") return isFilledIn(session, property);
  // Mongoose's types give every subdocument a version key, which only a whole document has.
  if (symbol.name === "__v") return true;
  return has(value.type, ts.TypeFlags.Any | ts.TypeFlags.Unknown) || isClassAccessor(symbol);
}

export function spotOf({ reader }: Session, { name, notes }: Property, owner: Spot): Spot {
  const declarations = notes.map(({ declaration }) => declaration);
  const [first] = declarations;
  const canBeTyped =
    first && (ts.isPropertySignature(first) || ts.isPropertyDeclaration(first) || ts.isParameter(first));
  return {
    path: owner.path === "" ? name : `${owner.path}.${name}`,
    at: declarations.find((one) => !reader.isDependency(one.getSourceFile())) ?? owner.at,
    annotated: canBeTyped ? annotationOf(first) !== undefined : owner.annotated,
  };
}

/** Says whether the name is one that assignment would take for the prototype. */
export function reportReserved(session: Session, { name }: Property, spot: Spot): boolean {
  if (name !== "__proto__") return false;
  const message = `${named(spot.path)} is named \`__proto__\`, which JavaScript takes for an object's prototype.`;
  session.reader.report(finding("reserved-property", { message, next: "Rename it.", ...about(session, spot) }));
  return true;
}

/** An origin is a guess, so only the tags that keep a property from the model are taken from it. */
function guardsFromOrigins(session: Session, symbol: ts.Symbol): Docs[] {
  return originsOf(session.reader, symbol).flatMap((origin) => {
    const { hidden = exclusionOf(session, undefined, symbol.name, [origin]), injected } = docsAt(session, origin) ?? {};
    return hidden || injected
      ? { ...(hidden && { hidden }), ...(injected && { injected }), constraints: [], lenient: false }
      : [];
  });
}

/** What a property's comments say, and what its class's decorators and initializers do, weakest first. */
export function commentsOn(session: Session, property: DataProperty): Docs[] {
  const { owner, symbol, name } = property;
  const docs = [...guardsFromOrigins(session, symbol), ...writtenOn(session, property)];
  if (!owner) return docs;
  const declarations = declarationsOf(property);
  const isTagged = docs.some((one) => one.hidden);
  const hidden = isTagged
    ? undefined
    : (exclusionOf(session, owner, name, declarations) ?? reportTransforms(session, name, declarations));
  if (hidden) docs.push({ hidden, constraints: [], lenient: false });
  if (session.direction === "output") return docs;
  const initializer = initializerOf(session, owner, symbol);
  if (!initializer || !(isTagged || hidden || isOptional(session, property))) return docs;
  return [...docs, ...docsFromInitializer(session, name, initializer, docs)];
}

function writtenOn(session: Session, { notes, inherited, value, replaced }: Property): Docs[] {
  const said = [...inherited, ...notes].flatMap(({ declaration, type }) =>
    [...docsFromDecorators(session, declaration, value), docsAt(session, declaration)].map((docs) => ({ docs, type })),
  );
  return said.flatMap(({ docs, type }): Docs[] => {
    if (!docs) return [];
    if (!replaced && (type === value.type || (!docs.default && docs.constraints.length === 0))) return [docs];
    const { default: tag, constraints, ...prose } = docs;
    if (replaced) return [{ ...prose, constraints: [] }];
    // A mapped type may have wrapped the value, and a tag written for the original is then no mistake.
    const [before, after] = [kindsOf(session, type), kindsOf(session, value.type)];
    const kept = constraints.filter(
      (one) => after.some((kind) => fits(one, kind)) || !before.some((kind) => fits(one, kind)),
    );
    const { checker } = session.reader;
    const lenient = docs.lenient || !checker.isTypeAssignableTo(checker.getNonNullableType(type), value.type);
    return [{ ...prose, constraints: kept }, ...(tag ? [{ default: tag, constraints: [], lenient }] : [])];
  });
}

export function reportNestedInjection(session: Session, spot: Spot, place: Place): void {
  const message = `${named(spot.path)} is marked @injected, but it is nested inside an argument that the model writes.`;
  const next = "Make it a parameter, or a property of an object that is the function's only parameter.";
  session.reader.report(finding("nested-injection", { message, next, path: spot.path, ...place }));
}
