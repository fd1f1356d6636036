// The checker hides many unresolved names: `keyof Missing` is `string`, and a missing base just adds nothing.
import { ts } from "ts-morph";
import {
  aliasDeclarationOf,
  annotationOf,
  isBuiltInSymbol,
  isReference,
  nameIn,
  perChecker,
  type Reference,
  symbolAt,
  throughImports,
} from "../compiler.js";
import type { Reader } from "../reader.js";
import { returnNodeOf, someNode } from "../syntax.js";
import { heritageOf, indexSignaturesOf } from "./trace/parts.js";

/**
 * `surface` stops at the types of properties, which are searched when they are read.
 * `whole` goes on, for a type that something is computed from.
 * `called` is `whole` for all that lies behind a call, such as the whole client behind `drizzle(…)`.
 * `returned` is `surface` for what a call gives, however that is then used.
 */
type Reach = "surface" | "whole" | "called" | "returned";
type Visit = (node: ts.Node | undefined, reach: Reach) => void;

const cleanNodes = perChecker<Record<Reach, Set<ts.Node>>>(() => ({
  surface: new Set(),
  whole: new Set(),
  called: new Set(),
  returned: new Set(),
}));

/** The unresolved names that could change the type written at `start`, or inferred for it, and each `typeof` of an untyped variable. */
export function unresolvedIn(reader: Reader, start: ts.Node): ts.Node[] {
  const seen = cleanNodes(reader.checker);
  const queue: [ts.Node, Reach][] = [];
  const visit: Visit = (node, reach) => {
    if (!node || node.kind < ts.SyntaxKind.Identifier || seen[reach].has(node)) return;
    if (node.kind >= ts.SyntaxKind.FirstKeyword && node.kind <= ts.SyntaxKind.LastKeyword) return;
    seen[reach].add(node);
    queue.push([node, reach]);
  };
  // Most properties have a keyword for a type, which ends the search at once.
  const written = ts.isPropertySignature(start) && ts.isIdentifier(start.name) ? start.type : start;
  visit(written, "surface");
  const missing = new Set<ts.Node>();
  const visitCalled: Visit = (node) => visit(node, "called");
  const visitReturned: Visit = (node) => visit(node, "returned");
  for (const [node, reach] of queue) {
    if (reach === "returned") {
      const name = stepReturned(reader, node, visitReturned);
      if (name) missing.add(name);
      continue;
    }
    // At a lesser depth no name is a loose end, so `called` finds them all.
    if (reach !== "called" && reader.depth === "whole" && ts.isCallOrNewExpression(node)) visitReturned(node, reach);
    const isCalled = reach === "called" || ts.isCallOrNewExpression(node);
    const name = step(reader, node, isCalled ? "whole" : reach, isCalled ? visitCalled : visit);
    if (name && !(isCalled && isLooseEnd(reader, name))) missing.add(name);
  }
  // Nodes are remembered as resolved only after a search that found nothing.
  if (missing.size > 0) for (const [node, reach] of queue) seen[reach].delete(node);
  return [...missing];
}

/**
 * Many packages name types that they do not install, which `skipLibCheck` hides. Such a name behind a call counts
 * only if what the call gives rests on it, which `stepReturned` finds.
 */
const isLooseEnd = (reader: Reader, name: ts.Node) =>
  reader.depth === "whole" && reader.isDependency(name.getSourceFile()) && !isDrizzleAdapter(name);

/** The arguments whose parameters name one of the signature's type parameters. */
function inferredFrom(call: ts.CallExpression | ts.NewExpression, signature: ts.Signature["declaration"]): ts.Node[] {
  const names =
    signature?.typeParameters?.map((one) => (ts.isTypeParameterDeclaration(one) ? one.name.text : "")) ?? [];
  const isTypeParameter = (node: ts.Node) => ts.isIdentifier(node) && names.includes(node.text);
  return (call.arguments ?? []).filter((_, index) => {
    const parameter = signature?.parameters[index] ?? signature?.parameters.at(-1);
    return parameter !== undefined && someNode(parameter, isTypeParameter);
  });
}

/** As `step`, but through a call only to its result, and so not into the client that it is made on. */
function stepReturned(reader: Reader, node: ts.Node, visit: Visit): ts.Node | undefined {
  if (ts.isCallOrNewExpression(node)) {
    const declaration = reader.checker.getResolvedSignature(node)?.declaration;
    const isBuiltIn = declaration !== undefined && reader.isBuiltIn(declaration.getSourceFile());
    // A built-in method, such as `then` or `filter`, gives what its owner holds.
    visit(isBuiltIn || ts.isNewExpression(node) ? node.expression : declaration, "returned");
    for (const argument of node.typeArguments ?? inferredFrom(node, declaration)) visit(argument, "returned");
  } else if (ts.isFunctionLike(node) && !ts.isIndexSignatureDeclaration(node)) visitResult(node, "returned", visit);
  else if (ts.isTypeParameterDeclaration(node) && !ts.isMappedTypeNode(node.parent)) visit(node.default, "returned");
  else return step(reader, node, "surface", visit);
  return undefined;
}

/** Visits what `node` depends on, and gives its name if that is unresolved. */
function step(reader: Reader, node: ts.Node, reach: Reach, visit: Visit): ts.Node | undefined {
  const { checker } = reader;
  const follow = (name: ts.Node, symbol: ts.Symbol | undefined, how: Reach) => {
    if (!symbol || symbol.declarations?.every(isShorthandModule)) return name;
    for (const one of symbol.declarations ?? []) if (!reader.isBuiltIn(one.getSourceFile())) visit(one, how);
    return undefined;
  };

  if (isReference(node)) {
    if (ts.isConstTypeReference(node)) return undefined;
    const name = nameIn(node);
    if (ts.isCallExpression(name)) return void visit(name, "whole");
    const symbol = symbolAt(checker, name);
    const how = symbol && node.typeArguments && computes(reader, symbol) ? "whole" : reach;
    for (const argument of node.typeArguments ?? []) visit(argument, how);
    if (!symbol && isJsDocWord(checker, node)) return undefined;
    return follow(name, symbol, reach);
  }
  if (ts.isTypeQueryNode(node)) {
    if (isUntypedQuery(checker, node)) return node;
    visit(node.exprName, "whole");
  } else if (ts.isIdentifier(node)) {
    if (["undefined", "globalThis", "arguments", "this"].includes(node.text)) return undefined;
    return follow(node, symbolAt(checker, node), "whole");
  } else if (ts.isQualifiedName(node) || ts.isPropertyAccessExpression(node)) {
    const owner = ts.isQualifiedName(node) ? node.left : node.expression;
    const symbol = symbolAt(checker, node);
    const isModule = (symbolAt(checker, owner)?.flags ?? 0) & ts.SymbolFlags.ValueModule;
    if (isModule) return follow(node, symbol, "whole");
    visit(owner, "whole");
    if (symbol) follow(node, symbol, "whole");
  } else if (ts.isShorthandPropertyAssignment(node)) {
    return follow(node.name, throughImports(checker, checker.getShorthandAssignmentValueSymbol(node)), "whole");
  } else if (ts.isIndexedAccessTypeNode(node)) visitLookup(reader, node, reach, visit);
  else if (ts.isConditionalTypeNode(node)) {
    for (const part of [node.checkType, node.extendsType]) visit(part, "whole");
    for (const part of [node.trueType, node.falseType]) visit(part, reach);
  } else if (ts.isInterfaceDeclaration(node) || ts.isTypeLiteralNode(node) || ts.isClassLike(node)) {
    visitMembers(reader, node, reach, visit);
  } else if (ts.isFunctionLike(node) && !ts.isIndexSignatureDeclaration(node)) visitFunction(node, reach, visit);
  else if (ts.isBindingElement(node)) visit(node.parent.parent, "whole");
  else if (!ts.isSourceFile(node) && !ts.isModuleDeclaration(node)) visitParts(node, reach, visit);
  return undefined;
}

/** `typeof` a variable that has neither a type nor an initializer, which the checker takes for a written `any`. */
function isUntypedQuery(checker: ts.TypeChecker, { exprName }: ts.TypeQueryNode): boolean {
  const namesIn = (name: ts.EntityName): ts.Node[] => (ts.isIdentifier(name) ? [name] : [name, ...namesIn(name.left)]);
  return namesIn(exprName).some((name) => {
    const declaration = symbolAt(checker, name)?.valueDeclaration;
    const isVariable = declaration !== undefined && ts.isVariableDeclaration(declaration);
    return (
      isVariable &&
      !declaration.initializer &&
      !annotationOf(declaration) &&
      ts.isVariableStatement(declaration.parent.parent)
    );
  });
}

const isShorthandModule = (node: ts.Node) => ts.isModuleDeclaration(node) && !node.body;

/** JSDoc reads a few names, such as `function` and `Void`, as types although nothing declares them. */
function isJsDocWord(checker: ts.TypeChecker, node: Reference): boolean {
  return (node.flags & ts.NodeFlags.JSDoc) !== 0 && !(checker.getTypeFromTypeNode(node).flags & ts.TypeFlags.Any);
}

function visitParts(node: ts.Node, reach: Reach, visit: Visit): void {
  const { name, initializer } = node as { name?: ts.Node; initializer?: ts.Node };
  const annotation = name && !ts.isTypeAliasDeclaration(node) ? annotationOf(node) : undefined;
  if (name && ts.isComputedPropertyName(name)) visit(name.expression, "whole");
  if (annotation) visit(annotation, reach);
  else if (ts.isJSDocTypeLiteral(node))
    for (const tag of reach === "whole" ? (node.jsDocPropertyTags ?? []) : []) visit(tag, reach);
  else if (initializer && name) visit(initializer, "whole");
  else {
    ts.forEachChild(node, (child) => {
      const isLabel =
        child === name || child === (node as { label?: ts.Node }).label || child === (node as ts.JSDocTag).tagName;
      if (!isLabel) visit(child, reach);
    });
  }
}

export const isDrizzleAdapter = (node: ts.Node): boolean =>
  /\/node_modules\/drizzle-(?:zod|valibot|arktype|typebox)\//.test(node.getSourceFile().fileName);

function visitMembers(
  reader: Reader,
  node: ts.InterfaceDeclaration | ts.TypeLiteralNode | ts.ClassLikeDeclaration,
  reach: Reach,
  visit: Visit,
): void {
  const parameters = ts.isTypeLiteralNode(node) ? [] : (node.typeParameters ?? []);
  for (const part of [...heritageOf(node), ...parameters.map((one) => one.default)]) visit(part, reach);
  for (const signature of indexSignaturesOf(node)) visit(signature, reach);
  const skipsMethods = reach === "whole" && reader.isDependency(node.getSourceFile());
  for (const member of node.members) {
    if (member.name && ts.isComputedPropertyName(member.name) && !ts.isFunctionLike(member))
      visit(member.name.expression, "whole");
    if (reach === "surface" || ts.isClassStaticBlockDeclaration(member)) continue;
    // drizzle-zod's functions are call signatures. Its types name `Buffer`, and turn into `any` without it.
    const makesSchemas = ts.isCallSignatureDeclaration(member) && isDrizzleAdapter(member);
    if (!skipsMethods || makesSchemas || !ts.isFunctionLike(member) || ts.isAccessor(member)) visit(member, reach);
  }
}

/** A function is no data, so its signature matters only to a type that is computed from it. */
function visitFunction(node: ts.SignatureDeclaration, reach: Reach, visit: Visit): void {
  if (reach === "surface" && !ts.isAccessor(node)) return;
  for (const parameter of node.parameters) visit(parameter, reach);
  visitResult(node, reach, visit);
}

function visitResult(node: ts.SignatureDeclaration, reach: Reach, visit: Visit): void {
  const result = returnNodeOf(node);
  if (result) return void visit(result, reach);
  const returned = (child: ts.Node): void => {
    if (ts.isReturnStatement(child)) visit(child.expression, "whole");
    else if (!ts.isFunctionLike(child)) ts.forEachChild(child, returned);
  };
  const { body } = node as { body?: ts.Node };
  if (body && ts.isBlock(body)) returned(body);
  else visit(body, "whole");
}

/** `User["name"]` depends on that property alone. */
function visitLookup({ checker }: Reader, node: ts.IndexedAccessTypeNode, reach: Reach, visit: Visit): void {
  const key = checker.getTypeFromTypeNode(node.indexType);
  const property = key.isStringLiteral()
    ? checker.getPropertyOfType(checker.getTypeFromTypeNode(node.objectType), key.value)
    : undefined;
  const declarations = property?.declarations ?? [];
  const isAsDeclared = property && declarations.length > 0 && !(property.flags & ts.SymbolFlags.Transient);
  for (const declaration of declarations) visit(declaration, reach);
  visit(node.objectType, isAsDeclared ? reach : "whole");
  visit(node.indexType, reach);
}

/** The built-in aliases that only pick or wrap properties, which are searched when they are read. */
const PLAIN = new Set([
  "Pick",
  "Omit",
  "Partial",
  "Required",
  "Readonly",
  "Record",
  "NonNullable",
  "Awaited",
  "NoInfer",
]);
const computing = perChecker(() => new Map<ts.Symbol, boolean>());

/** Whether a generic looks into its type arguments. */
function computes(reader: Reader, symbol: ts.Symbol): boolean {
  const known = computing(reader.checker).get(symbol);
  if (known !== undefined) return known;
  if (isBuiltInSymbol(reader, symbol)) return aliasDeclarationOf(symbol) !== undefined && !PLAIN.has(symbol.name);
  const seen = new Set([symbol]);
  const looks = (node: ts.Node): boolean => {
    if (ts.isConditionalTypeNode(node) || (ts.isIndexedAccessTypeNode(node) && !ts.isMappedTypeNode(node.parent)))
      return true;
    if (ts.isFunctionLike(node) && !ts.isIndexSignatureDeclaration(node)) return false;
    const used = isReference(node) && node.typeArguments ? symbolAt(reader.checker, nameIn(node)) : undefined;
    if (used && isBuiltInSymbol(reader, used) && computes(reader, used)) return true;
    if (used && !isBuiltInSymbol(reader, used)) seen.add(used);
    return ts.forEachChild(node, looks) ?? false;
  };
  let found = false;
  for (const one of seen) found ||= one.declarations?.some(looks) ?? false;
  computing(reader.checker).set(symbol, found);
  return found;
}
