// What one member of a union is in JSON, without looking into what it holds.
import { ts } from "ts-morph";
import { ENCODINGS } from "../../model/encodings.js";
import { type Direction, isStringClass, type JsonPrimitive, type Schema } from "../../model/schema.js";
import {
  has,
  hasObjectFlag,
  intersected,
  isBuiltInSymbol,
  isGenericMapped,
  isTrue,
  mappedFrom,
  typeArgumentsOf,
  unionMembers,
} from "../compiler.js";
import type { Reader } from "../reader.js";
import { bothPatterns, patternOf } from "./patterns.js";
import { isStringClassType } from "./string-classes.js";
import { baseMembersOf } from "./trace/parts.js";
import type { Member } from "./trace/traced.js";

/** Why a type has no JSON form. `is` follows the type's name in a sentence. */
export interface Obstacle {
  is: string;
  next: string;
}

export type TypeKind =
  | { kind: "literal"; value: JsonPrimitive }
  | { kind: "scalar"; schema: Schema }
  /** `member` is the part that holds the elements, with any brand or subtype taken off. */
  | { kind: "array" | "tuple" | "set"; member: Member; minItems?: number }
  | { kind: "map"; member: Member; byString: boolean }
  | { kind: "object" }
  /** A typed array in a result, such as an embedding. */
  | { kind: "numbers" }
  /** Any JSON; `object`; and `{}`, which is anything but `null`. */
  | { kind: "anything" | "non-primitive" | "non-null" }
  | ({ kind: "obstacle" } & Obstacle);

const scalar = (schema: Schema): TypeKind => ({ kind: "scalar", schema });
const obstacle = (is: string, next: string): TypeKind => ({ kind: "obstacle", is, next });

/** Only a result can hold one. */
const BLOB: Schema = { type: "string", native: "Blob" };

export const GENERIC: TypeKind = obstacle(
  "decided by a type parameter",
  "Give the parameter a constraint with `extends`, or write `unknown` to accept any JSON.",
);

export const INJECT = "If the caller supplies it, mark it @injected.";

export function typeKindOf(reader: Reader, member: Member, direction: Direction): TypeKind {
  const { type } = member;
  if (type.isIntersection()) return intersectionKind(reader, member, direction);
  return has(type, ts.TypeFlags.Object) ? objectKind(reader, member, direction) : primitiveKind(reader, type);
}

function primitiveKind({ checker }: Reader, type: ts.Type): TypeKind {
  if (has(type, ts.TypeFlags.String)) return scalar({ type: "string" });
  if (has(type, ts.TypeFlags.Number)) return scalar({ type: "number" });
  if (type.isStringLiteral() || (type.isNumberLiteral() && Number.isFinite(type.value))) {
    return { kind: "literal", value: type.value };
  }
  if (has(type, ts.TypeFlags.BooleanLiteral)) {
    return { kind: "literal", value: isTrue(checker, type) };
  }
  if (has(type, ts.TypeFlags.Null)) return { kind: "literal", value: null };
  if (has(type, ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return { kind: "anything" };
  if (has(type, ts.TypeFlags.NonPrimitive)) return { kind: "non-primitive" };
  if (has(type, ts.TypeFlags.BigInt)) return scalar(ENCODINGS.bigint);
  if (has(type, ts.TypeFlags.BigIntLiteral)) {
    const { negative, base10Value } = (type as ts.BigIntLiteralType).value;
    return scalar({ type: "string", enum: [(negative ? "-" : "") + base10Value], native: "bigint" });
  }
  if (has(type, ts.TypeFlags.TemplateLiteral | ts.TypeFlags.StringMapping)) {
    const pattern = patternOf(type);
    if (pattern !== undefined) return scalar({ type: "string", pattern });
    return obstacle("a string type that no pattern matches exactly", "Use `string` with a @pattern.");
  }
  if (has(type, ts.TypeFlags.EnumLike | ts.TypeFlags.NumberLiteral)) {
    return obstacle("computed or infinite", "Give each member a finite literal value, or use `number`.");
  }
  if (has(type, ts.TypeFlags.ESSymbolLike)) return obstacle("a symbol", "Use a union of string literals.");
  return isUnconstrained(checker, type) ? { kind: "anything" } : GENERIC;
}

/** A caller may pass anything for such a type parameter. */
function isUnconstrained(checker: ts.TypeChecker, type: ts.Type): boolean {
  const [awaited] = type.aliasSymbol?.name === "Awaited" ? (type.aliasTypeArguments ?? []) : [];
  const parameter = awaited ?? type;
  return has(parameter, ts.TypeFlags.TypeParameter) && !checker.getBaseConstraintOfType(parameter);
}

function objectKind(reader: Reader, member: Member, direction: Direction): TypeKind {
  const { checker } = reader;
  const { type } = member;
  if (checker.isArrayType(type)) return { kind: "array", member };
  if (checker.isTupleType(type)) return { kind: "tuple", member };
  const builtIn = builtInKind(reader, member, direction) ?? inheritedKind(reader, member, direction);
  if (builtIn) return builtIn;
  if (isStringClassType(reader, type)) return scalar({ type: "string", native: `class ${type.symbol.name}` });
  if (isGenericMapped(checker, type)) return GENERIC;
  if (isFunction(reader, type)) return obstacle("a function", `A model can send only data. ${INJECT}`);
  const isEmptyLiteral = !hasObjectFlag(
    type,
    ts.ObjectFlags.ClassOrInterface | ts.ObjectFlags.Reference | ts.ObjectFlags.Mapped,
  );
  const isEmpty =
    isEmptyLiteral && checker.getPropertiesOfType(type).length === 0 && checker.getIndexInfosOfType(type).length === 0;
  return { kind: isEmpty ? "non-null" : "object" };
}

export function isFunction(reader: Reader, type: ts.Type): boolean {
  if (!has(type, ts.TypeFlags.Object | ts.TypeFlags.Intersection)) return false;
  if (type.getCallSignatures().length > 0 || type.getConstructSignatures().length > 0) return true;
  return type.getSymbol()?.name === "Function" && isBuiltInSymbol(reader, type.symbol);
}

function hasStringKeys({ checker }: Reader, map: ts.Type): boolean {
  const [key] = typeArgumentsOf(checker, map);
  return key !== undefined && !has(key, ts.TypeFlags.Any) && checker.isTypeAssignableTo(key, checker.getStringType());
}

const BYTES = "Use `Uint8Array`, which travels as base64.";

/** Their first type argument is the type of their items. */
const SEQUENCES = /^(?:Iterable|(?:Iterable|Array|Set|Map)?Iterator|IteratorObject|Generator|ArrayLike|ConcatArray)$/;

function builtInKind(reader: Reader, member: Member, direction: Direction): TypeKind | undefined {
  const symbol = member.type.getSymbol();
  if (!symbol || !(symbol.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class))) return undefined;
  if (!isBuiltInSymbol(reader, symbol)) return undefined;
  const { name } = symbol;
  const isInput = direction === "input";
  if (!isInput && SEQUENCES.test(name)) return { kind: "array", member };
  switch (name) {
    case "Date":
    case "URL":
    case "Uint8Array":
      return scalar(ENCODINGS[name]);
    case "Set":
    case "ReadonlySet":
      return { kind: "set", member };
    case "Map":
    case "ReadonlyMap":
      return { kind: "map", member, byString: hasStringKeys(reader, member.type) };
    case "Buffer":
      return isInput ? obstacle("a class that only Node has", BYTES) : scalar(ENCODINGS.Uint8Array);
    case "Blob":
    case "File":
      return isInput ? obstacle("a file, which a model cannot send", BYTES) : scalar(BLOB);
    case "Object":
      return { kind: isInput ? "non-null" : "anything" };
    case "String":
    case "Number":
    case "Boolean":
    case "BigInt":
      if (!isInput && name !== "BigInt") return scalar({ type: name.toLowerCase() as "string" | "number" | "boolean" });
      return obstacle("a wrapper object", `Use \`${name.toLowerCase()}\`.`);
    case "RegExp":
      return obstacle("not data", "Use `string`, with `@format regex`.");
    case "Promise":
    case "PromiseLike":
      return obstacle("a promise", "Use the type of the awaited value.");
    case "ArrayBuffer":
      return isInput ? obstacle("raw memory", BYTES) : scalar(ENCODINGS.Uint8Array);
    case "SharedArrayBuffer":
    case "DataView":
      return obstacle("raw memory", BYTES);
    case "Error":
      return isInput ? obstacle("not data", "Use a plain object, such as `{ message: string }`.") : undefined;
  }
  if (!isInput && /^(Int|Uint|Float)\d+(Clamped)?Array$/.test(name)) return { kind: "numbers" };
  if (/^(Big)?(Int|Uint|Float)\d+(Clamped)?Array$/.test(name))
    return obstacle("a typed array", `Use \`number[]\` or \`Uint8Array\`.`);
  return undefined;
}

/** `Readonly<Date>` and `interface Tags extends Array<string> {}` are met by the native value itself. */
function inheritedKind(reader: Reader, member: Member, direction: Direction): TypeKind | undefined {
  const from = mappedFrom(reader.checker, member.type);
  const isInstance = hasObjectFlag(member.type, ts.ObjectFlags.ClassOrInterface | ts.ObjectFlags.Reference);
  const bases = isInstance ? member.sources.flatMap((source) => baseMembersOf(reader, source)) : [];
  const isNative = from && isBuiltInSymbol(reader, from.getSymbol()) && !isPicked(reader, member.type, from);
  for (const base of isNative ? [{ ...member, type: from }] : bases) {
    // An interface that extends itself is an error, and has no base types.
    if (
      isInstance &&
      reader.checker.getBaseTypes((member.sources[0]?.declared ?? member.type) as ts.InterfaceType).length === 0
    )
      break;
    const kind = typeKindOf(reader, base, direction);
    if (kind.kind !== "scalar" && !("member" in kind)) continue;
    // A subclass is built by its own constructor.
    if (isSequenceWithFields(reader, kind, member.type) || (kind.kind === "scalar" && isStringClass(kind.schema)))
      continue;
    if (direction === "output" || reader.checker.isTypeAssignableTo(base.type, member.type)) return kind;
    const inherited = new Set(base.type.getProperties().flatMap(({ declarations }) => declarations ?? []));
    const own = member.type
      .getProperties()
      .filter(({ declarations }) => !declarations?.some((one) => inherited.has(one)));
    const filled = withFirstItems(reader, kind, own);
    if (filled) return filled;
  }
  return undefined;
}

/** An object that declares fields of its own is those fields, though it can also be iterated. */
function isSequenceWithFields(reader: Reader, kind: TypeKind, whole: ts.Type): boolean {
  if (kind.kind !== "array" || !SEQUENCES.test(kind.member.type.getSymbol()?.name ?? "")) return false;
  const isField = (one: ts.Symbol) => !isBrand(reader, one) && !isFunction(reader, reader.checker.getTypeOfSymbol(one));
  return whole.getProperties().some((one) => !kind.member.type.getProperty(one.name) && isField(one));
}

const isPicked = ({ checker }: Reader, mapped: ts.Type, from: ts.Type) =>
  checker.getPropertiesOfType(mapped).length < checker.getPropertiesOfType(from).length;

function intersectionKind(reader: Reader, member: Member, direction: Direction): TypeKind {
  const parts = intersected(member.type).map((type) => {
    const sources = member.sources.filter(({ declared }) => declared.getSymbol() === type.getSymbol());
    return { type, kind: typeKindOf(reader, { type, sources, notes: [] }, direction) };
  });
  if (parts.some(({ type }) => has(type, ts.TypeFlags.Instantiable) && isUnconstrained(reader.checker, type)))
    return GENERIC;
  const cores = parts.filter(({ kind }) => !["object", "non-null", "non-primitive"].includes(kind.kind));
  const [core, ...more] = cores;
  if (!core) return { kind: "object" };
  const blocked = cores.find(({ kind }) => kind.kind === "obstacle");
  if (blocked) return blocked.kind;
  const mixed = obstacle(
    "an intersection that no JSON value meets exactly",
    "Write it as one type: a tuple, an array or an object.",
  );
  if (more.length > 0) return bothStrings(cores.map(({ kind }) => kind)) ?? mixed;
  if (direction === "output")
    return isSequenceWithFields(reader, core.kind, member.type) ? { kind: "object" } : core.kind;
  const { checker } = reader;
  const added = parts.filter((part) => part !== core).flatMap(({ type }) => checker.getPropertiesOfType(type));
  if (has(core.type, ts.TypeFlags.Object)) {
    const unmarked = added.filter((property) => !isPhantom(reader, property, core.type));
    return unmarked.length === 0 ? core.kind : (withFirstItems(reader, core.kind, unmarked) ?? mixed);
  }
  // A primitive cannot hold properties, so whatever else is joined to one is a brand.
  const length = has(core.type, ts.TypeFlags.String) && added.find(({ name }) => name === "length");
  if (!length || has(checker.getTypeOfSymbol(length), ts.TypeFlags.Number)) return core.kind;
  return obstacle("a string with a `length` of its own", "Use `string` with @minLength and @maxLength.");
}

/** `T[] & { 0: T }` is a list that is not empty. Undefined when the `added` properties say anything else. */
function withFirstItems({ checker }: Reader, list: TypeKind, added: ts.Symbol[]): TypeKind | undefined {
  if (list.kind !== "array" || added.length === 0) return undefined;
  const [item] = typeArgumentsOf(checker, list.member.type);
  const isItem = (property: ts.Symbol) =>
    /^(0|[1-9]\d*)$/.test(property.name) &&
    !(property.flags & ts.SymbolFlags.Optional) &&
    checker.getTypeOfSymbol(property) === item;
  if (!added.every(isItem)) return undefined;
  return { ...list, minItems: Math.max(list.minItems ?? 0, ...added.map(({ name }) => Number(name) + 1)) };
}

function bothStrings(kinds: TypeKind[]): TypeKind | undefined {
  let pattern: string | undefined;
  for (const kind of kinds) {
    if (kind.kind !== "scalar" || kind.schema.native || kind.schema.type !== "string") return undefined;
    const next = kind.schema.pattern;
    pattern = pattern && next ? bothPatterns(pattern, next) : (pattern ?? next);
  }
  return scalar({ type: "string", ...(pattern !== undefined && { pattern }) });
}

const isSymbolKeyed = (property: ts.Symbol): boolean => String(property.escapedName).startsWith("__@");

/** A property that exists only for the compiler. One that holds any string or number is data, whatever its name. */
export const isBrand = ({ checker }: Reader, property: ts.Symbol): boolean =>
  isSymbolKeyed(property) ||
  (/^_{1,2}brand_{0,2}$/i.test(property.name) &&
    !unionMembers(checker.getTypeOfSymbol(property)).some((one) =>
      has(one, ts.TypeFlags.String | ts.TypeFlags.Number),
    ));

function isPhantom({ checker }: Reader, property: ts.Symbol, core: ts.Type): boolean {
  if (/^\d+$/.test(property.name) || checker.getPropertyOfType(core, property.name)) return false;
  if (isSymbolKeyed(property) || /^[_$~]|brand/i.test(property.name) || property.flags & ts.SymbolFlags.Optional)
    return true;
  return has(checker.getTypeOfSymbol(property), ts.TypeFlags.Unit | ts.TypeFlags.Never);
}
