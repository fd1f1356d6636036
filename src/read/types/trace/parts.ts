// What a member holds: its properties, index signatures and elements, each traced to its own syntax.
import { ts } from "ts-morph";
import { annotationOf, has, parameterType, typeArgumentsOf } from "../../compiler.js";
import { allBasesOf, isHeir, membersNamed } from "../../inheritance/heritage.js";
import type { Reader } from "../../reader.js";
import { ownerOf, someNode } from "../../syntax.js";
import { LIMITS } from "../limits.js";
import { aligned, untraced } from "./align.js";
import { sortNodes, sortSymbols } from "./order.js";
import { mayMatter } from "./recursion.js";
import { asPartOf } from "./schema-notes.js";
import { trace } from "./trace.js";
import {
  bindTypeParameter,
  type Member,
  type Note,
  only,
  type Scope,
  type Source,
  type Traced,
  withoutProse,
} from "./traced.js";

export interface Property {
  name: string;
  symbol: ts.Symbol;
  value: Traced;
  /** Its own comments. */
  notes: Note[];
  /** The comments on the properties that it implements or declares again, farthest first. */
  inherited: Note[];
  /** A mapped type gave it a value that has nothing to do with the declared one, so only its prose still holds. */
  replaced: boolean;
}

export interface Index {
  key: Traced;
  value: Traced;
}

/** One place where a property's type is written. */
interface Writing {
  node: ts.TypeNode | undefined;
  scope: Scope;
  mapped?: true;
  /** The `this` type of the interface or class. */
  self?: ts.Type | undefined;
}

const knownProperties = new WeakMap<Member, Property[]>();

/** In written order, a base's first. Properties keyed by a symbol are among them. */
export function propertiesOf(reader: Reader, member: Member): Property[] {
  const known = knownProperties.get(member);
  if (known) return known;
  const writings = writingsOf(reader, member.sources, new Set());
  const symbols = new Map(reader.checker.getPropertiesOfType(member.type).map((symbol) => [symbol.name, symbol]));
  const written = [...writings.keys()].flatMap((name) => symbols.get(name) ?? []);
  const others = [...symbols.values()].filter(({ name }) => !writings.has(name));
  const owners = withBases(reader, member);
  const properties = [...written, ...sortSymbols(reader, others)].map((symbol) => {
    const property = propertyOf(reader, member, symbol, writings.get(symbol.name));
    property.value = asPartOf(reader, owners, symbol.name, property.value);
    return property;
  });
  knownProperties.set(member, properties);
  return properties;
}

function propertyOf(reader: Reader, owner: Member, symbol: ts.Symbol, writings: Writing[] | undefined): Property {
  const declarations = sortNodes(reader, symbol.declarations ?? []);
  const type = reader.checker.getTypeOfSymbol(symbol);
  const inherited = inheritedDeclarations(reader, owner, symbol);
  const isOwnType = (node: ts.Node) => declarations.some((one) => annotationOf(one)?.getText() === node.getText());
  // `n: Cents` in an interface still constrains the `n: number` of the class that implements it.
  const inheritedTypes = () =>
    inherited
      .map(annotationOf)
      .flatMap((node) => (node && !ts.isToken(node) && !isOwnType(node) ? trace(reader, node) : []));
  const value = aligned(reader, type, () => [
    ...written(),
    ...recordValues(reader, owner, symbol.name),
    ...inheritedTypes(),
  ]);
  function written(): Traced[] {
    if (writings) {
      return writings.flatMap(({ node, scope, self }) => {
        const bound = self && scope.size > 0 ? bindTypeParameter(scope, self, only({ ...owner, notes: [] })) : scope;
        return node ? trace(reader, node, bound) : [];
      });
    }
    return declarations.map(annotationOf).flatMap((node) => (node ? trace(reader, node) : []));
  }
  const replaced =
    writings?.every(({ node, mapped }) => mapped && !(node && someNode(node, ts.isIndexedAccessTypeNode))) ?? false;
  // A comment must fit the type that it was written on, whatever a mapped type has made of that since.
  const isDirect = writings?.every(({ mapped }) => !mapped);
  const notes = declarations.map((declaration) => ({
    declaration,
    type: isDirect ? type : reader.checker.getTypeAtLocation(declaration),
  }));
  const above = inherited.map((declaration) => ({ declaration, type: reader.checker.getTypeAtLocation(declaration) }));
  return { name: symbol.name, symbol, value, notes, inherited: above, replaced };
}

/** The same property in the bases of its class or interface, and in any other type that was written for its object. */
function inheritedDeclarations({ checker, isBuiltIn }: Reader, { sources }: Member, symbol: ts.Symbol): ts.Node[] {
  const { name, declarations = [] } = symbol;
  const bases = declarations
    .map(ownerOf)
    .flatMap((owner) => (owner && isHeir(owner) ? allBasesOf(checker, owner) : []));
  const others =
    sources.length > 1 ? sources.flatMap(({ declared }) => declared.getProperty(name)?.declarations ?? []) : [];
  if (bases.length + others.length === 0) return [];
  const found = [...new Set([...membersNamed(checker, bases, name), ...others])];
  return found.filter((one) => !declarations.includes(one) && !isBuiltIn(one.getSourceFile())).reverse();
}

/** In `Record<string, Pos> & { n: number }`, the record speaks of `n` too. */
function recordValues(reader: Reader, owner: Member, name: string): Traced[] {
  if (!owner.type.isIntersection()) return [];
  const { checker } = reader;
  const keys = [
    checker.getStringLiteralType(name),
    ...(String(Number(name)) === name ? [checker.getNumberType()] : []),
  ];
  return indexesOf(reader, owner).flatMap(({ key, value }) => {
    if (!keys.some((one) => checker.isTypeAssignableTo(one, key.type))) return [];
    const members = value.members().map((one) => ({ ...one, notes: withoutProse(one.notes) }));
    return members.some(({ notes }) => notes.some(mayMatter)) ? { type: value.type, members: () => members } : [];
  });
}

function writingsOf(reader: Reader, sources: readonly Source[], path: Set<ts.Type>): Map<string, Writing[]> {
  if (sources.length === 1) return sourceWritings(reader, sources[0] as Source, path);
  const all = new Map<string, Writing[]>();
  for (const source of sources) {
    for (const [name, writings] of sourceWritings(reader, source, path)) {
      all.set(name, [...(all.get(name) ?? []), ...writings]);
    }
  }
  return all;
}

function sourceWritings(reader: Reader, source: Source, path: Set<ts.Type>): Map<string, Writing[]> {
  const { declared, node, scope } = source;
  if (node && ts.isMappedTypeNode(node)) return mappedWritings(reader, node, scope);
  if (path.has(declared)) return new Map();
  const bases = basesOf(reader, source);
  const writings = writingsOf(reader, bases, bases.length > 0 ? new Set(path).add(declared) : path);
  const owners = new Set<ts.Node>(declared.getSymbol()?.declarations);
  const own = reader.checker
    .getPropertiesOfType(declared)
    .filter(({ declarations }) => declarations?.some((one) => owners.has(ownerOf(one))));
  // The checker lists a declaration's members as written, except for those with computed names.
  const position = (symbol: ts.Symbol | undefined) => symbol?.declarations?.[0]?.pos ?? -1;
  const isInOrder = owners.size === 1 && own.every((symbol, index) => position(own[index - 1]) < position(symbol));
  for (const { name, declarations } of isInOrder ? own : sortSymbols(reader, own)) {
    writings.set(name, [
      { node: declarations?.map(annotationOf).find(Boolean), scope, self: (declared as ts.InterfaceType).thisType },
    ]);
  }
  return writings;
}

/** The `extends` clauses of an interface or a class. */
export function heritageOf(declaration: ts.Node): readonly ts.ExpressionWithTypeArguments[] {
  if (!ts.isInterfaceDeclaration(declaration) && !ts.isClassLike(declaration)) return [];
  return declaration.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types ?? [];
}

export function baseMembersOf(reader: Reader, { declared, node, scope }: Source): Member[] {
  if (node) return [];
  const bases = sortNodes(reader, declared.getSymbol()?.declarations ?? []).flatMap(heritageOf);
  return bases.flatMap((base) => trace(reader, base, scope).members());
}

function implementedBy(reader: Reader, { declared, node, scope }: Source): Member[] {
  const classes = node ? [] : (declared.getSymbol()?.declarations?.filter(ts.isClassLike) ?? []);
  const clauses = classes.flatMap(({ heritageClauses }) => heritageClauses ?? []);
  const types = clauses.flatMap(({ token, types }) => (token === ts.SyntaxKind.ImplementsKeyword ? types : []));
  return types.flatMap((one) => trace(reader, one, scope).members());
}

/** A member and all that it extends or implements. */
function withBases(reader: Reader, member: Member): Member[] {
  const all = new Map([[member.type, member]]);
  for (const { sources } of all.values()) {
    for (const base of sources.flatMap((source) => [
      ...baseMembersOf(reader, source),
      ...implementedBy(reader, source),
    ]))
      if (!all.has(base.type) && all.size < LIMITS.parts) all.set(base.type, base);
  }
  return [...all.values()];
}

const basesOf = (reader: Reader, source: Source) => baseMembersOf(reader, source).flatMap(({ sources }) => sources);

/** For each key of a mapped type: the names that it gives, and the scope in which its value is written. */
function mappedKeys(reader: Reader, node: ts.MappedTypeNode, outer: Scope): { name: Member; scope: Scope }[] {
  const { constraint } = node.typeParameter;
  const parameter = parameterType(reader.checker, node.typeParameter);
  return (constraint ? trace(reader, constraint, outer).members() : []).flatMap((key) => {
    const scope = bindTypeParameter(outer, parameter, only(key));
    const names = node.nameType ? trace(reader, node.nameType, scope).members() : [key];
    return names.map((name) => ({ name, scope }));
  });
}

function mappedWritings(reader: Reader, node: ts.MappedTypeNode, outer: Scope): Map<string, Writing[]> {
  const writings = new Map<string, Writing[]>();
  for (const { name, scope } of mappedKeys(reader, node, outer)) {
    if (!name.type.isStringLiteral() && !name.type.isNumberLiteral()) continue;
    writings.set(String(name.type.value), [{ node: node.type, scope, mapped: true }]);
  }
  return writings;
}

/** Its index signatures, apart from one keyed by `symbol`. */
export function indexesOf(reader: Reader, member: Member): Index[] {
  const infos = reader.checker.getIndexInfosOfType(member.type);
  if (infos.length === 0) return [];
  const written = member.sources.flatMap((source) => writtenIndexes(reader, source, new Set()));
  return infos
    .filter(({ keyType }) => !has(keyType, ts.TypeFlags.ESSymbolLike))
    .map(({ keyType, type }) => {
      const found = written.filter(({ name }) => name.type === keyType);
      const keys = [...found, ...written.filter(({ name }) => name.absorbed)].map(({ name }) => name);
      return {
        key: found.length > 0 ? { type: keyType, members: () => keys } : untraced(reader, keyType),
        value: asPartOf(
          reader,
          [member],
          0,
          aligned(reader, type, () => found.flatMap(({ node, scope }) => (node ? trace(reader, node, scope) : []))),
        ),
      };
    });
}

function writtenIndexes(reader: Reader, source: Source, path: Set<ts.Type>): (Writing & { name: Member })[] {
  const { declared, node, scope } = source;
  if (node && ts.isMappedTypeNode(node))
    return mappedKeys(reader, node, scope).map((key) => ({ ...key, node: node.type }));
  if (path.has(declared)) return [];
  const own = (declared.getSymbol()?.declarations ?? []).flatMap(indexSignaturesOf).flatMap((signature) => {
    const key = signature.parameters[0]?.type;
    return (key ? trace(reader, key, scope).members() : []).map((name) => ({ name, node: signature.type, scope }));
  });
  if (own.length > 0) return own;
  return basesOf(reader, source).flatMap((base) => writtenIndexes(reader, base, new Set(path).add(declared)));
}

export function indexSignaturesOf(declaration: ts.Node): ts.IndexSignatureDeclaration[] {
  const { members } = declaration as { members?: readonly ts.Node[] };
  return members?.filter(ts.isIndexSignatureDeclaration) ?? [];
}

/** The type arguments of an array, a set or a map, or the elements of a tuple. */
export function elementsOf(reader: Reader, member: Member): Traced[] {
  const { checker } = reader;
  const isTuple = checker.isTupleType(member.type);
  const count = (member.type as ts.TypeReference).target?.typeParameters?.length;
  const types = typeArgumentsOf(checker, member.type).slice(0, count);
  const written = member.sources.flatMap((source): Traced[][] => {
    const { declared, node, scope } = source;
    if (!node) return declared.symbol === member.type.symbol ? [[...scope.values()]] : [];
    if (ts.isTupleTypeNode(node)) return [tupleElements(reader, node, scope)];
    if (!ts.isMappedTypeNode(node) || !node.type || !(isTuple || checker.isArrayType(member.type))) return [];
    const [parameter, value] = [parameterType(checker, node.typeParameter), node.type];
    const keys = types.map((_, index) =>
      isTuple ? checker.getStringLiteralType(`${index}`) : checker.getNumberType(),
    );
    return [keys.map((key) => trace(reader, value, bindTypeParameter(scope, parameter, untraced(reader, key))))];
  });
  const fitting = written.filter(({ length }) => length === types.length);
  // The tuple that `Parameters` gives is written in the function's signature.
  const labels = isTuple ? (member.type as ts.TupleTypeReference).target.labeledElementDeclarations : undefined;
  const labelled = (label: { type?: ts.TypeNode } | undefined) => (label?.type ? [trace(reader, label.type)] : []);
  const elements = types.map((type, index) =>
    aligned(reader, type, () =>
      fitting.length > 0 ? fitting.flatMap((list) => list[index] ?? []) : labelled(labels?.[index]),
    ),
  );
  return elements.map((element, index) => asPartOf(reader, [member], isTuple ? `${index}` : 0, element));
}

function tupleElements(reader: Reader, node: ts.TupleTypeNode, scope: Scope): Traced[] {
  return node.elements.flatMap((element) => {
    const isNamed = ts.isNamedTupleMember(element);
    const isRest = isNamed ? element.dotDotDotToken !== undefined : ts.isRestTypeNode(element);
    const isWrapped = isNamed || ts.isRestTypeNode(element) || ts.isOptionalTypeNode(element);
    const traced = trace(reader, isWrapped ? element.type : element, scope);
    if (!isRest) return traced;
    const [list] = traced.members();
    return list ? elementsOf(reader, list) : [];
  });
}
