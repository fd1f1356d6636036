// Walks the code that the compiler looks at to infer a return type, and as little else as syntax can tell.
import { ts } from "ts-morph";
import { addTo } from "../../model/multimap.js";
import { returnNodeOf } from "../syntax.js";
import { bodyOf } from "./function-body.js";

interface InferenceVisitor {
  /** A name that is used. The visitor walks on to its declarations, if it wants them. */
  name(node: ts.Identifier): void;
  /** Sees every node but names and functions first. Answering `true` says that it has dealt with the node's parts too. */
  node(node: ts.Node): boolean;
  /** Also walk what can only narrow a type, or end a path. */
  narrows: boolean;
}

/** The compiler looks these up without their names being written. */
const IMPLICIT_MEMBERS = ["then", "toJSON", "next"];

/** Gives a function that walks from one node. Over all its calls, no node is walked twice. */
export function inferenceWalker(visitor: InferenceVisitor): (root: ts.Node) => void {
  const walked = new Set<ts.Node>();
  const queue: ts.Node[] = [];
  const used = new Set(IMPLICIT_MEMBERS);
  /** Methods and private members are no data, so each matters only once its name is used. */
  const unused = new Map<string, ts.Node[]>();

  function walk(root: ts.Node): void {
    if (walked.has(root)) return;
    walked.add(root);
    // A long chain of calls must not become a deep stack.
    if (queue.push(root) > 1) return;
    for (const node of queue) visit(node);
    queue.length = 0;
  }

  function use(name: string): void {
    used.add(name);
    for (const member of unused.get(name) ?? []) walk(member);
    unused.delete(name);
  }

  function visitName(node: ts.Identifier): void {
    for (let owner = enclosingFunction(node); owner; owner = enclosingFunction(owner)) {
      const { sources, guards } = bodyOf(owner);
      for (const source of sources.get(node.text) ?? []) walk(source);
      if (visitor.narrows) for (const guard of guards.get(node.text) ?? []) walk(guard);
    }
    visitor.name(node);
  }

  function visitFunction(node: ts.SignatureDeclaration): void {
    const { body } = node as ts.FunctionLikeDeclaration;
    const written = returnNodeOf(node);
    const isConstructor = ts.isConstructorDeclaration(node);
    // Arguments choose among overloads and give type parameters their types, and otherwise change no result.
    const isGeneric = (isConstructor ? node.parent : node).typeParameters;
    for (const parameter of node.parameters) {
      if (isGeneric || !body) walk(parameter);
      else if (isConstructor && ts.isParameterPropertyDeclaration(parameter, node)) visitChild(parameter);
    }
    for (const parameter of node.typeParameters ?? []) visit(parameter);
    if (written) visit(written);
    if (written || isConstructor) return;
    const { results, exits } = bodyOf(node);
    for (const part of results.length > 0 && visitor.narrows ? [...results, ...exits] : results) walk(part);
  }

  function visitChild(child: ts.Node): void {
    const name = lazyMemberName(child);
    if (name === undefined || used.has(name)) visit(child);
    else addTo(unused, name, child);
  }

  function visit(node: ts.Node): void {
    if (ts.isIdentifier(node)) visitName(node);
    else if (ts.isFunctionLike(node)) visitFunction(node);
    else if (!visitor.node(node)) visitParts(node);
  }

  function visitParts(node: ts.Node): void {
    const member = memberNamedBy(node);
    if (member !== undefined) use(member);
    if (node.kind === ts.SyntaxKind.ThisKeyword || node.kind === ts.SyntaxKind.SuperKeyword) {
      const owner = ts.findAncestor(node, (one) => ts.isClassElement(one) || ts.isMethodDeclaration(one))?.parent;
      if (owner) walk(owner);
    }
    ts.forEachChild(node, (child) => void (feedsType(node, child) && visitChild(child)));
  }

  return walk;
}

const enclosingFunction = (node: ts.Node) => ts.findAncestor(node.parent, ts.isFunctionLike);

function memberNamedBy(node: ts.Node): string | undefined {
  if (ts.isPropertyAccessExpression(node)) return node.name.text;
  const key = ts.isElementAccessExpression(node)
    ? node.argumentExpression
    : ts.isBindingElement(node) && (node.propertyName ?? node.name);
  return key && (ts.isStringLiteralLike(key) || ts.isIdentifier(key)) ? key.text : undefined;
}

function lazyMemberName(node: ts.Node): string | undefined {
  const isField = ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node);
  const isMember = isField || ts.isParameter(node) || ts.isAccessor(node);
  const isMethod =
    ts.isMethodDeclaration(node) || (isField && !!node.initializer && ts.isFunctionLike(node.initializer));
  if (!(isMember || ts.isMethodDeclaration(node)) || !ts.isMemberName(node.name)) return undefined;
  // An object that is passed to a generic function, as options are, gives it types through its methods.
  if (ts.isObjectLiteralExpression(node.parent) && ts.isCallOrNewExpression(node.parent.parent)) return undefined;
  const isPrivate =
    ts.isPrivateIdentifier(node.name) ||
    ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier;
  return isMethod || isPrivate ? node.name.text : undefined;
}

/**
 * Whether `child` can affect the type that is inferred for `parent`. A declaration's own name cannot, nor can code
 * whose type is written beside it.
 */
function feedsType(parent: ts.Node, child: ts.Node): boolean {
  if (ts.isImportClause(parent) || ts.isDecorator(child) || ts.isClassStaticBlockDeclaration(child)) return false;
  if (ts.isShorthandPropertyAssignment(parent) || ts.isExportSpecifier(parent)) return true;
  const { name, propertyName, right, qualifier } = parent as unknown as Record<string, ts.Node | undefined>;
  const isLabel =
    child === name || child === propertyName || child === qualifier || (ts.isQualifiedName(parent) && child === right);
  if (isLabel && !ts.isComputedPropertyName(child) && !ts.isObjectBindingPattern(child)) return false;
  if (ts.isAssertionExpression(parent)) return ts.isConstTypeReference(parent.type) !== (child === parent.type);
  if (!(ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) || child !== parent.initializer)
    return true;
  // In a function, the first value narrows a written union.
  return !parent.type || (ts.isVariableDeclaration(parent) && enclosingFunction(parent) !== undefined);
}
