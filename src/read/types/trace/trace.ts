// Follows a type's syntax, carrying type arguments, as far as it can tell something that the checker cannot.
import { ts } from "ts-morph";
import {
  type AliasDeclaration,
  aliasDeclarationOf,
  annotationOf,
  isBuiltInSymbol,
  isReference,
  nameIn,
  parameterType,
  perChecker,
  type Reference,
  symbolAt,
} from "../../compiler.js";
import { instantiate } from "../../internals.js";
import type { Reader } from "../../reader.js";
import { align, bareMembers, sourceOf, untraced } from "./align.js";
import { conditionalMembers } from "./conditional.js";
import { indexedMembers, keyMembers, mappedMembers, recasedMembers, templateMembers } from "./operators.js";
import { inferenceAt, inferredBy, throughAlias } from "./schema-notes.js";
import { lazily, type Member, NO_SCOPE, type Scope, type Traced, withNote } from "./traced.js";

const closedTraces = perChecker(() => new Map<ts.Node, Traced>());

/** The type that `node` stands for when its type parameters are bound as in `scope`. */
export function trace(reader: Reader, node: ts.TypeNode, scope: Scope = NO_SCOPE): Traced {
  const { checker } = reader;
  if (scope.size > 0) {
    const declared = checker.getTypeFromTypeNode(node);
    const bound = scope.get(declared);
    if (bound && (ts.isThisTypeNode(node) || (ts.isTypeReferenceNode(node) && !isAlias(reader, node)))) return bound;
    const targets = [...scope.values()].map(({ type }) => type);
    return follow(reader, node, scope, instantiate(checker, declared, [...scope.keys()], targets));
  }
  if (ts.isLiteralTypeNode(node) || ts.isToken(node)) return untraced(reader, checker.getTypeFromTypeNode(node));
  const closed = closedTraces(checker);
  const traced = closed.get(node) ?? follow(reader, node, scope, checker.getTypeFromTypeNode(node));
  closed.set(node, traced);
  return traced;
}

/** `type Id<T> = T` is its argument to the checker, but has a comment of its own. */
function isAlias(reader: Reader, node: ts.TypeReferenceNode): boolean {
  return ((symbolAt(reader.checker, node.typeName)?.flags ?? 0) & ts.SymbolFlags.TypeParameter) === 0;
}

function follow(reader: Reader, node: ts.TypeNode, scope: Scope, type: ts.Type): Traced {
  const fallback = () => bareMembers(reader, type);
  const find = () => {
    const members = membersOf(reader, node, scope, type) ?? fallback();
    const schema = inferenceAt(reader, node, scope);
    return schema ? inferredBy(members, schema, type) : members;
  };
  return Object.assign(lazily(type, find, fallback), { written: { node, scope } });
}

function membersOf(reader: Reader, node: ts.TypeNode, scope: Scope, type: ts.Type): readonly Member[] | undefined {
  const inner = (child: ts.TypeNode) => trace(reader, child, scope);
  const checked = (members: readonly Member[] | undefined) => members && align(reader, type, [members]);

  if (isReference(node)) return referenceMembers(reader, node, scope, type);
  if (ts.isArrayTypeNode(node)) return instance(reader, type, [inner(node.elementType)]);
  if (ts.isTypeLiteralNode(node) || ts.isTupleTypeNode(node) || ts.isJSDocTypeLiteral(node)) {
    if (type.isUnion()) return undefined;
    return [{ type, sources: [{ declared: reader.checker.getTypeFromTypeNode(node), node, scope }], notes: [] }];
  }
  if (ts.isUnionTypeNode(node)) return checked(node.types.flatMap((one) => inner(one).members()));
  if (ts.isIntersectionTypeNode(node)) {
    const operands = node.types.map((one) => inner(one).members());
    return align(reader, type, operands);
  }
  if (ts.isMappedTypeNode(node)) return checked(mappedMembers(reader, node, scope));
  if (ts.isConditionalTypeNode(node)) return checked(conditionalMembers(reader, node, scope, type));
  if (ts.isIndexedAccessTypeNode(node)) return checked(indexedMembers(reader, node, scope));
  if (ts.isTemplateLiteralTypeNode(node)) return checked(templateMembers(reader, node, scope, type));
  if (ts.isTypeQueryNode(node)) return checked(valueMembers(reader, node, type));
  if (ts.isTypeOperatorNode(node) && node.operator === ts.SyntaxKind.KeyOfKeyword) {
    return checked(keyMembers(reader, inner(node.type)));
  }
  // Parentheses, `readonly`, tuple labels and JSDoc's `?T`, `T=` and `{T}` all wrap one type.
  const wrapped = WRAPPERS.has(node.kind) && annotationOf(node);
  return wrapped ? checked(inner(wrapped).members()) : undefined;
}

const WRAPPERS = new Set([
  ts.SyntaxKind.ParenthesizedType,
  ts.SyntaxKind.TypeOperator,
  ts.SyntaxKind.JSDocTypeExpression,
  ts.SyntaxKind.JSDocNullableType,
  ts.SyntaxKind.JSDocNonNullableType,
  ts.SyntaxKind.JSDocOptionalType,
]);

function instance(reader: Reader, type: ts.Type, written: readonly Traced[]): Member[] | undefined {
  const source = sourceOf(reader, type, written);
  return source && [{ type, sources: [source], notes: [] }];
}

/** The type arguments as written, and then the defaults of the parameters that got none. */
function argumentsOf(reader: Reader, node: Reference, symbol: ts.Symbol, outer: Scope): Map<ts.Type, Traced> {
  const generic =
    aliasDeclarationOf(symbol) ??
    symbol.declarations?.find((one) => ts.isInterfaceDeclaration(one) || ts.isClassLike(one));
  const scope = new Map<ts.Type, Traced>();
  for (const [index, parameter] of (generic ? ts.getEffectiveTypeParameterDeclarations(generic) : []).entries()) {
    const written = node.typeArguments?.[index];
    const argument = written
      ? trace(reader, written, outer)
      : parameter.default && trace(reader, parameter.default, new Map(scope));
    if (argument) scope.set(parameterType(reader.checker, parameter), argument);
  }
  return scope;
}

function referenceMembers(reader: Reader, node: Reference, scope: Scope, type: ts.Type): readonly Member[] | undefined {
  const { checker } = reader;
  const symbol = symbolAt(checker, nameIn(node));
  if (!symbol) return undefined;
  if (symbol.flags & ts.SymbolFlags.TypeParameter) return scope.get(checker.getDeclaredTypeOfSymbol(symbol))?.members();
  if (symbol.flags & ts.SymbolFlags.Enum) {
    const declaration = symbol.declarations?.find(ts.isEnumDeclaration);
    return declaration && withNote(bareMembers(reader, type), { declaration, type });
  }
  const bound = argumentsOf(reader, node, symbol, scope);
  const written = [...bound.values()];
  const alias = aliasDeclarationOf(symbol);
  if (!alias) return instance(reader, type, written);
  const made = () => throughAlias(reader, symbol.name, written, type, aliasMembers(reader, alias, bound, type));
  if (!isBuiltInSymbol(reader, symbol)) return withNote(made(), { declaration: alias, type });
  const [argument] = written;
  if (argument && symbol.name === "Awaited") return align(reader, type, [awaitedMembers(reader, argument)]);
  if (argument && symbol.name === "NoInfer") return argument.members();
  const recased = argument && recasedMembers(reader, symbol.name, argument);
  return recased ? align(reader, type, [recased]) : made();
}

function aliasMembers(reader: Reader, alias: AliasDeclaration, scope: Scope, type: ts.Type): readonly Member[] {
  const body = annotationOf(alias);
  if (!body) return bareMembers(reader, type);
  const traced = trace(reader, body, scope);
  return traced.type === type ? traced.members() : align(reader, type, [traced.members()]);
}

function valueMembers(reader: Reader, node: ts.TypeQueryNode, type: ts.Type): readonly Member[] | undefined {
  const declaration = symbolAt(reader.checker, node.exprName)?.valueDeclaration;
  const annotation = declaration && !ts.isFunctionLike(declaration) && annotationOf(declaration);
  if (!declaration || !annotation) return undefined;
  const members = align(reader, type, [trace(reader, annotation).members()]);
  return ts.isVariableDeclaration(declaration)
    ? members
    : withNote(members, { declaration, type, constraintsOnly: true });
}

/** What each member gives when awaited. */
export function awaitedMembers(reader: Reader, traced: Traced): readonly Member[] {
  return traced.members().flatMap((member) => {
    const awaited = reader.checker.getAwaitedType(member.type);
    if (!awaited || awaited === member.type) return [member];
    const [argument] = member.sources[0]?.scope.values() ?? [];
    const isPromised =
      argument && argument.type !== member.type && reader.checker.getAwaitedType(argument.type) === awaited;
    return isPromised ? awaitedMembers(reader, argument) : untraced(reader, awaited).members();
  });
}
