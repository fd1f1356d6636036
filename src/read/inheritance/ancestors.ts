// The other declarations that a tool's signature rests on: what it implements, overrides, wraps, aliases or is typed by.
import { isBuiltin } from "node:module";
import { ts } from "ts-morph";
import { finding } from "../../diagnostics/finding.js";
import { annotationOf, intersected, isReference, nameIn, symbolAt, throughImports } from "../compiler.js";
import type { ToolReader } from "../reader.js";
import { hasModifier, unwrap } from "../syntax.js";
import type { Candidate } from "../tools/candidates.js";
import { typesWrittenFor } from "../tools/objects.js";
import { type CallParameter, publicTypeOf } from "../tools/signature.js";
import { allBasesOf, heirsIn, isHeir, membersNamed } from "./heritage.js";

/**
 * How an ancestor's parameters relate to the tool's. With the `same` signature they match by position. A `wrapped`
 * function may be given other arguments, and a `passed` one, such as an error handler, may not be what is wrapped at all.
 */
export type Relation = "same" | "wrapped" | "passed";

export interface Ancestors {
  /** Nearest first. */
  declarations: Map<ts.Node, Relation>;
  /** The classes and interfaces on the way. A guard in their own comments would protect nothing. */
  holders: Set<ts.Node>;
  /** What was written for each type parameter on the way. */
  typeArguments: Map<ts.Node, ts.TypeNode>;
}

const RELATIONS: Relation[] = ["same", "wrapped", "passed"];
const looser = (left: Relation, right: Relation) => (RELATIONS.indexOf(left) > RELATIONS.indexOf(right) ? left : right);

/** The declaration whose comment describes a function or a function type that is written in place. */
export function describedAt(node: ts.Node): ts.Node {
  if (!ts.isExpression(node) && !ts.isTypeNode(node)) return node;
  let inner: ts.Node = node;
  while (ts.isParenthesizedTypeNode(inner.parent) || (ts.isExpression(inner.parent) && unwrap(inner.parent) === node)) {
    inner = inner.parent;
  }
  const { parent } = inner;
  const holds =
    ts.isVariableDeclaration(parent) || ts.isTypeAliasDeclaration(parent) || ts.isPropertyAssignment(parent);
  return holds || ts.isPropertyDeclaration(parent) || ts.isPropertySignature(parent) ? parent : node;
}

export function ancestorsOf(candidate: Candidate, params: readonly CallParameter[], reader: ToolReader): Ancestors {
  const { checker } = reader;
  const { declaration: own, owner, localName, implementation, overloads } = candidate;
  const found: Ancestors = { declarations: new Map([[own, "same"]]), holders: new Set(), typeArguments: new Map() };

  function add(declarations: readonly ts.Node[] | undefined, relation: Relation): void {
    // Each overload has its own order of parameters.
    const isOverloaded = declarations?.some(
      (one, at) => at > 0 && ts.isFunctionLike(one) && one.parent === declarations[at - 1]?.parent,
    );
    for (const one of declarations?.map(describedAt) ?? []) {
      const isNew = !found.declarations.has(one) && !(overloads as ts.Node[]).includes(one);
      if (!isNew || reader.isBuiltIn(one.getSourceFile()) || ts.isSourceFile(one) || ts.isModuleDeclaration(one))
        continue;
      found.declarations.set(one, isOverloaded ? looser(relation, "wrapped") : relation);
    }
  }

  /** The tags behind an import that leads nowhere are unknown. Node's own modules have none. */
  function checkImport(name: ts.Node): void {
    const first = ts.isPropertyAccessExpression(name) ? name.expression : ts.isQualifiedName(name) ? name.left : name;
    const symbol = ts.isIdentifier(first) ? checker.getSymbolAtLocation(first) : undefined;
    const from = ts.findAncestor(symbol?.declarations?.[0], ts.isImportDeclaration)?.moduleSpecifier;
    if (!from || throughImports(checker, symbol) || isBuiltin((from as ts.StringLiteral).text)) return;
    if (reader.isDependency(name.getSourceFile())) return;
    const message = `\`${first.getText()}\` cannot be resolved, so the tags that "${localName ?? "default"}" has from it are unknown.`;
    const next = "Fix the name or its import, or install the package that declares it.";
    reader.report(finding("unresolved-type", { message, next, ...reader.placeOf(name) }));
  }

  function enter(reference: ts.TypeNode): void {
    if (!isReference(reference)) return;
    checkImport(nameIn(reference));
    for (const generic of (reference.typeArguments && symbolAt(checker, nameIn(reference))?.declarations) || []) {
      for (const [index, parameter] of ((generic as ts.InterfaceDeclaration).typeParameters ?? []).entries()) {
        const given = reference.typeArguments?.[index];
        if (given && !found.typeArguments.has(parameter)) found.typeArguments.set(parameter, given);
      }
    }
  }

  function followMember(type: ts.Type, name: string, relation: Relation): void {
    const holder = checker.getNonNullableType(checker.getAwaitedType(type) ?? type);
    const symbols = [holder.aliasSymbol, ...intersected(holder).map((part) => part.getSymbol())];
    for (const one of symbols.flatMap((symbol) => symbol?.declarations ?? [])) {
      if (isHeir(one) || ts.isTypeAliasDeclaration(one)) found.holders.add(one);
    }
    add(holder.getProperty(name)?.declarations, relation);
  }

  function followHolder(holder: ts.Node, name: string, isStatic: boolean, relation: Relation): void {
    if (isHeir(holder)) {
      const bases = allBasesOf(checker, holder);
      bases.forEach(enter);
      for (const base of bases) {
        const members = membersNamed(checker, [base], name, isStatic);
        if (members.length > 0) for (const heir of heirsIn(checker, base)) found.holders.add(heir);
        add(members, relation);
      }
    } else if (ts.isObjectLiteralExpression(holder)) {
      for (const node of typesWrittenFor(holder)) {
        enter(node);
        followMember(checker.getTypeFromTypeNode(node), name, relation);
      }
      // In `{ ...base, charge() {} }`, the method overrides that of `base`.
      for (const { expression } of holder.properties.filter(ts.isSpreadAssignment)) {
        checkImport(expression);
        followMember(checker.getTypeAtLocation(expression), name, relation);
      }
    }
  }

  function followType(node: ts.TypeNode | undefined, relation: Relation): void {
    if (!node) return;
    if (ts.isParenthesizedTypeNode(node)) followType(node.type, relation);
    else if (ts.isIntersectionTypeNode(node)) for (const part of node.types) followType(part, relation);
    else if (ts.isTypeQueryNode(node)) followName(node.exprName, relation);
    else if (ts.isIndexedAccessTypeNode(node)) {
      const key = checker.getTypeFromTypeNode(node.indexType);
      enter(node.objectType);
      if (key.isStringLiteral()) followMember(checker.getTypeFromTypeNode(node.objectType), key.value, relation);
    } else if (isReference(node)) {
      enter(node);
      const types = symbolAt(checker, nameIn(node))?.declarations;
      add(
        types?.filter((one) => ts.isTypeAliasDeclaration(one) || ts.isInterfaceDeclaration(one)),
        relation,
      );
      // `Traced<typeof charge>` and its like are made from another function's type.
      for (const given of node.typeArguments ?? [])
        if (isCallable(given)) followType(given, looser(relation, "wrapped"));
    }
    add(signaturesAt(node), relation);
  }

  const signaturesAt = (node: ts.Node) =>
    checker
      .getTypeAtLocation(node)
      .getCallSignatures()
      .flatMap(({ declaration }) => declaration ?? []);

  const isCallable = (node: ts.Node) => checker.getTypeAtLocation(node).getCallSignatures().length > 0;

  function followName(name: ts.Node, relation: Relation): void {
    checkImport(name);
    const isShorthand = ts.isShorthandPropertyAssignment(name.parent);
    const named = isShorthand
      ? checker.getShorthandAssignmentValueSymbol(name.parent)
      : checker.getSymbolAtLocation(name);
    add(
      throughImports(checker, named)?.declarations?.filter((one) => !ts.isTypeAliasDeclaration(one) && !isHeir(one)),
      relation,
    );
  }

  function followValue(expression: ts.Expression | undefined, relation: Relation): void {
    const inner = expression && unwrap(expression);
    if (!inner) return;
    for (const node of typesWrittenFor(inner)) followType(node, relation);
    if (ts.isFunctionLike(inner)) add([inner], relation);
    else if (ts.isIdentifier(inner) || ts.isPropertyAccessExpression(inner)) followName(inner, relation);
    else if (ts.isElementAccessExpression(inner)) followName(inner.argumentExpression, relation);
    else if (ts.isAwaitExpression(inner) || ts.isExpressionWithTypeArguments(inner))
      followValue(inner.expression, relation);
    else if (ts.isConditionalExpression(inner))
      for (const one of [inner.whenTrue, inner.whenFalse]) followValue(one, relation);
    else if (ts.isBinaryExpression(inner))
      for (const one of [inner.left, inner.right].filter(isCallable)) followValue(one, relation);
    else if (ts.isCallExpression(inner)) followCall(inner, relation);
  }

  function followCall(call: ts.CallExpression, relation: Relation): void {
    const callee = unwrap(call.expression);
    if (ts.isPropertyAccessExpression(callee) && callee.name.text === "bind") {
      followValue(callee.expression, call.arguments.length > 1 ? looser(relation, "wrapped") : relation);
      return;
    }
    // A function may also be handed over in an object of options, or in an earlier call of a chain.
    const given = call.arguments
      .map(unwrap)
      .flatMap((one) => (ts.isObjectLiteralExpression(one) ? [...one.properties] : one) as ts.Node[]);
    for (const one of given) if (ts.isIdentifier(one) || ts.isPropertyAccessExpression(one)) checkImport(one);
    const functions = given.filter(isCallable);
    const how = looser(relation, functions.length > 1 ? "passed" : "wrapped");
    for (const one of functions) {
      if (ts.isExpression(one)) followValue(one, how);
      else add([one], how);
    }
    const earlier = ts.isPropertyAccessExpression(callee) ? unwrap(callee.expression) : callee;
    if (ts.isCallExpression(earlier)) followCall(earlier, functions.length > 0 ? "passed" : relation);
  }

  function follow(node: ts.Node, relation: Relation): void {
    const name = (node as ts.NamedDeclaration).name;
    const key = name && (ts.isIdentifier(name) || ts.isStringLiteralLike(name)) ? name.text : undefined;
    if (ts.isExportAssignment(node)) followValue(node.expression, relation);
    else if (ts.isShorthandPropertyAssignment(node)) followName(node.name, relation);
    else if (ts.isBindingElement(node)) {
      const taken = node.propertyName && ts.isIdentifier(node.propertyName) ? node.propertyName.text : key;
      if (taken !== undefined) followMember(checker.getTypeAtLocation(node.parent), taken, relation);
    } else if (ts.isInterfaceDeclaration(node))
      for (const base of allBasesOf(checker, node)) followType(base, relation);
    else if (!ts.isFunctionLike(node)) {
      followValue((node as ts.VariableDeclaration).initializer, relation);
      followType(annotationOf(node), relation);
    } else if (ts.isFunctionDeclaration(node) && !node.type) followType(annotationOf(node), relation);
    if (key !== undefined) followHolder(node.parent, key, hasModifier(node, ts.SyntaxKind.StaticKeyword), relation);
  }

  if (overloads.length > 0 && implementation) add([implementation], "wrapped");
  if (owner && localName !== undefined && ts.isObjectLiteralExpression(owner.node)) {
    followHolder(owner.node, localName, false, "same");
    if (owner.isTyped) followMember(publicTypeOf(owner, checker), localName, "same");
  }
  follow(own, "same");
  // `...args: Parameters<typeof charge>`, or a function that another one made, has its parameters declared elsewhere.
  for (const { declarations } of params)
    add(
      declarations.filter(ts.isParameter).map(({ parent }) => parent),
      "wrapped",
    );
  for (const [node, relation] of found.declarations) if (node !== own) follow(node, relation);
  found.declarations.delete(own);
  if (overloads.length === 0 && implementation) found.declarations.delete(implementation);
  return found;
}
