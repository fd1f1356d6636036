// To the checker, `user ?? {}` is just `{}`, which would send the whole user unpruned. This finds the types that such
// an empty object stands beside.
import { ts } from "ts-morph";
import { addTo } from "../../model/multimap.js";
import { has, isAbsent, mappedFrom, symbolAt, unionMembers } from "../compiler.js";
import type { Reader } from "../reader.js";
import { isAccess, isAssignment, someNode, unwrap } from "../syntax.js";
import type { Fallback } from "../types/type-reader.js";
import { walkInferred } from "./walk.js";

/** The `{}` in the code that has this type, perhaps frozen. */
function emptyLiteralOf(checker: ts.TypeChecker, type: ts.Type): ts.Node | undefined {
  if (!has(type, ts.TypeFlags.Object) || type.getProperties().length > 0) return undefined;
  const node = (mappedFrom(checker, type) ?? type).getSymbol()?.valueDeclaration;
  return node && ts.isObjectLiteralExpression(node) && node.properties.length === 0 ? node : undefined;
}

const isWrapper = (node: ts.Node) => ts.isExpression(node) && unwrap(node) !== node;

/** Whether its parent, a `??`, a `||` or a `?:`, may have its value. */
function isBranch(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isConditionalExpression(parent)) return node !== parent.condition;
  return ts.isBinaryExpression(parent) && /^(?:\?\?|\|\|)$/.test(parent.operatorToken.getText());
}

const isReturned = ({ parent }: ts.Node) => ts.isReturnStatement(parent) || ts.isArrowFunction(parent);

/** The variable or property that is given this value. */
function holderOf(node: ts.Node): ts.Node | undefined {
  const { parent } = node;
  if (isAssignment(parent)) return parent.right === node ? parent.left : undefined;
  const isInitial = (ts.isVariableDeclaration(parent) || ts.isBindingElement(parent)) && parent.initializer === node;
  return isInitial ? parent.name : undefined;
}

/** The callback of the `reduce` that starts from this value. */
function reducerOf(node: ts.Node): ts.Expression | undefined {
  const call = node.parent;
  const isSeed =
    ts.isCallExpression(call) && call.arguments[1] === node && call.expression.getText().endsWith(".reduce");
  return isSeed ? call.arguments[0] : undefined;
}

/** What `node` is one possible value of: an expression, a function's result, a list's item, a variable or a property. */
function choiceOf(checker: ts.TypeChecker, node: ts.Node): ts.Node | undefined {
  const { parent } = node;
  if (!ts.isExpression(node)) return undefined;
  if (isBranch(node) || reducerOf(node) || ts.isPropertyAssignment(parent)) return parent;
  if (ts.isArrayLiteralExpression(parent))
    return checker.isArrayType(checker.getTypeAtLocation(parent)) ? parent : undefined;
  if (isReturned(node)) return ts.findAncestor(parent, ts.isFunctionLike);
  const holder = holderOf(node);
  return holder && symbolAt(checker, holder)?.valueDeclaration;
}

/** The types that stand beside a value although no expression has them. */
function impliedBeside(checker: ts.TypeChecker, node: ts.Node): ts.Type[] {
  const { parent } = node;
  if (ts.isBindingElement(parent)) {
    const taken = checker.getTypeAtLocation(parent.parent).getProperty((parent.propertyName ?? parent.name).getText());
    return taken ? [checker.getTypeOfSymbol(taken)] : [];
  }
  const reducer = reducerOf(node);
  const steps = reducer ? checker.getTypeAtLocation(reducer).getCallSignatures() : [];
  // A type with fields says nothing of those that the earlier steps have added.
  return steps.map((one) => one.getReturnType()).filter((type) => type.getProperties().length === 0);
}

function typesOf(checker: ts.TypeChecker, node: ts.Node): ts.Type[] {
  const own = checker.getTypeAtLocation(node);
  return [(isReturned(node) && checker.getAwaitedType(own)) || own, ...impliedBeside(checker, node)]
    .flatMap((type) => unionMembers(type))
    .filter((type) => !isAbsent(type) && !has(type, ts.TypeFlags.Null));
}

/** A `{}` as a part of the value that holds it. */
interface Held {
  /** How many keys lead to it. */
  depth: number;
  /** It is no branch or default, and so was likely made to be filled. */
  isFresh: boolean;
}

/** Whether this use of the value may add to the `{}` in it. */
function fills(use: ts.Node, { depth, isFresh }: Held): boolean {
  let [whole, keys] = [use, 0];
  for (; isAccess(whole.parent) ? whole.parent.expression === whole : isWrapper(whole.parent); whole = whole.parent)
    if (isAccess(whole.parent)) keys++;
  const { parent } = whole;
  if (isAssignment(parent)) return parent.left === whole && keys > depth;
  if (!ts.isCallExpression(parent) || parent.expression === whole) return false;
  return isFresh || (parent.arguments[0] === whole && /(?:assign|merge|extend|set)$/.test(parent.expression.getText()));
}

function mayBeFilled(checker: ts.TypeChecker, literal: ts.Node): boolean {
  const held: Held = { depth: 0, isFresh: true };
  let value = literal;
  while (isWrapper(value.parent) || isBranch(value) || ts.isPropertyAssignment(value.parent)) {
    held.isFresh &&= !isBranch(value);
    const isProperty = ts.isPropertyAssignment(value.parent);
    if (isProperty) held.depth++;
    value = isProperty ? value.parent.parent : value.parent;
  }
  if (isReturned(value) || ts.isArrayLiteralExpression(value.parent)) return false;
  held.isFresh &&= !ts.isBindingElement(value.parent);
  const holder = holderOf(value);
  const variable = holder && ts.isIdentifier(holder) && symbolAt(checker, holder)?.valueDeclaration;
  if (!variable) return held.isFresh || !!reducerOf(value) || fills(value, held);
  const scope = ts.findAncestor(variable, ts.isFunctionLike);
  // Any function may assign to a module's variable, and the walk does not meet those assignments.
  if (!scope && (held.depth > 0 || !(ts.getCombinedNodeFlags(variable) & ts.NodeFlags.Const))) return true;
  const isFilling = (node: ts.Node) => ts.isIdentifier(node) && node.text === holder.text && fills(node, held);
  return someNode(scope ?? variable.getSourceFile(), isFilling);
}

/** Gives a function that knows each `{}` in the result of the function or variable at `owner`, and no other type. */
export function fallbackFinder(reader: Reader, owner: ts.Node): (type: ts.Type) => Fallback | undefined {
  const { checker } = reader;
  let choices: ts.Type[][] | undefined;

  function findChoices(): ts.Type[][] {
    const values = new Map<ts.Node, ts.Node[]>();
    walkInferred(reader, owner, {
      node(node) {
        const choice = choiceOf(checker, node);
        if (choice) addTo(values, choice, node);
      },
    });
    return [...values.values()].map((nodes) => nodes.flatMap((node) => typesOf(checker, node)));
  }

  return (type) => {
    const start = emptyLiteralOf(checker, type);
    if (!start) return undefined;
    choices ??= findChoices();
    const literals = new Set([start]);
    const beside = new Set<ts.Type>();
    for (const literal of literals) {
      const itsChoices = choices.filter((types) => types.some((one) => emptyLiteralOf(checker, one) === literal));
      for (const one of itsChoices.flat()) {
        const other = emptyLiteralOf(checker, one);
        if (other) literals.add(other);
        else beside.add(one);
      }
    }
    return { beside: [...beside], staysEmpty: ![...literals].some((one) => mayBeFilled(checker, one)) };
  };
}
