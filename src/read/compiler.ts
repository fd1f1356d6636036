// Small questions for the compiler. Those that need its private parts are in `internals.ts`.
import { ts } from "ts-morph";
import { remember } from "../../templates/runtime/values.js";
import { mappedParts } from "./internals.js";
import type { Reader } from "./reader.js";
import { isJavaScript } from "./syntax.js";

/** The `T` of a mapped type over `keyof T`. */
export function mappedFrom(checker: ts.TypeChecker, type: ts.Type): ts.Type | undefined {
  return hasObjectFlag(type, ts.ObjectFlags.Mapped) ? mappedParts(checker, type).from : undefined;
}

/** A mapped type whose keys depend on a type parameter that nothing has bound. */
export function isGenericMapped(checker: ts.TypeChecker, type: ts.Type): boolean {
  if (!hasObjectFlag(type, ts.ObjectFlags.Mapped)) return false;
  const open = ts.TypeFlags.InstantiableNonPrimitive | ts.TypeFlags.Index;
  return unionMembers(mappedParts(checker, type).keys).some((key) => has(key, open));
}

export const has = (type: ts.Type, flags: ts.TypeFlags): boolean => (type.flags & flags) !== 0;

export function hasObjectFlag(type: ts.Type, flags: ts.ObjectFlags): boolean {
  return has(type, ts.TypeFlags.Object) && ((type as ts.ObjectType).objectFlags & flags) !== 0;
}

export const isTrue = (checker: ts.TypeChecker, type: ts.Type): boolean =>
  checker.isTypeAssignableTo(type, checker.getTrueType());

export const isAbsent = (type: ts.Type): boolean => has(type, ts.TypeFlags.Undefined | ts.TypeFlags.Void);

/** The members of a union, or the type alone. A literal type also has a fresh form, which would spoil comparing by identity. */
export function unionMembers(type: ts.Type): readonly ts.Type[] {
  if (type.isUnion()) return type.types.map(regular);
  return has(type, ts.TypeFlags.Never) ? [] : [regular(type)];
}

/** The one member of a type besides `null` and `undefined`, if it has just one. */
export function soleMember(type: ts.Type): ts.Type | undefined {
  const present = unionMembers(type).filter((one) => !has(one, ts.TypeFlags.Null | ts.TypeFlags.Undefined));
  return present.length === 1 ? present[0] : undefined;
}

const regular = (type: ts.Type) => (has(type, ts.TypeFlags.Freshable) ? (type as ts.FreshableType).regularType : type);

export const intersected = (type: ts.Type): readonly ts.Type[] => (type.isIntersection() ? type.types : [type]);

export function typeArgumentsOf(checker: ts.TypeChecker, type: ts.Type): readonly ts.Type[] {
  return hasObjectFlag(type, ts.ObjectFlags.Reference) ? checker.getTypeArguments(type as ts.TypeReference) : [];
}

/** Asked of the declaration itself, the checker fails for the parameter of a mapped type or an `infer`. */
export const parameterType = (checker: ts.TypeChecker, { name }: ts.TypeParameterDeclaration): ts.Type =>
  checker.getDeclaredTypeOfSymbol(symbolAt(checker, name) as ts.Symbol);

/**
 * Gives each checker a value of its own, such as a cache. What rests on a checker must not be kept by node or symbol
 * alone, since the files of packages outlive a program.
 */
export function perChecker<Value>(create: () => Value): (checker: ts.TypeChecker) => Value {
  const values = new WeakMap<ts.TypeChecker, Value>();
  return (checker) => values.get(checker) ?? remember(values, checker, create);
}

const knownSymbols = perChecker(() => new Map<ts.Node, ts.Symbol | undefined>());

/** What a name stands for, through any imports. Undefined when it is unresolved. */
export function symbolAt(checker: ts.TypeChecker, name: ts.Node): ts.Symbol | undefined {
  const known = knownSymbols(checker);
  if (!known.has(name)) known.set(name, throughImports(checker, checker.getSymbolAtLocation(name)));
  return known.get(name);
}

export function throughImports(checker: ts.TypeChecker, named: ts.Symbol | undefined): ts.Symbol | undefined {
  const symbol = named && named.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(named) : named;
  return symbol && !checker.isUnknownSymbol(symbol) && symbol.declarations?.length ? symbol : undefined;
}

export type Reference = ts.TypeReferenceNode | ts.ExpressionWithTypeArguments | ts.ImportTypeNode;

export function isReference(node: ts.Node): node is Reference {
  return ts.isTypeReferenceNode(node) || ts.isExpressionWithTypeArguments(node) || ts.isImportTypeNode(node);
}

export function nameIn(node: Reference): ts.Node {
  if (ts.isTypeReferenceNode(node)) return node.typeName;
  return ts.isImportTypeNode(node) ? (node.qualifier ?? node) : node.expression;
}

export type AliasDeclaration = ts.TypeAliasDeclaration | ts.JSDocTypedefTag;

export function aliasDeclarationOf(symbol: ts.Symbol): AliasDeclaration | undefined {
  return symbol.declarations?.find((one) => ts.isTypeAliasDeclaration(one) || ts.isJSDocTypedefTag(one));
}

/** The type written on a declaration, in TypeScript or in a JavaScript file's JSDoc. */
export function annotationOf(declaration: ts.Node): ts.TypeNode | undefined {
  const { type, typeExpression } = declaration as { type?: ts.TypeNode; typeExpression?: ts.TypeNode };
  const inJavaScript = isJavaScript(declaration);
  return type ?? typeExpression ?? (inJavaScript ? ts.getJSDocType(declaration) : undefined);
}

/** Told by where it is declared, as a user's own type may share the name. */
export function isBuiltInSymbol(reader: Reader, symbol: ts.Symbol | undefined): boolean {
  return symbol?.declarations?.some((one) => reader.isBuiltIn(one.getSourceFile())) ?? false;
}

/** Whether `type` is the language's or the platform's own type of this name. */
export function isBuiltInType(reader: Reader, type: ts.Type, name: string): boolean {
  return type.getSymbol()?.name === name && isBuiltInSymbol(reader, type.getSymbol());
}
