// Expressions that are alternatives to each other, as the two sides of `??` or a function's `return`s are.
import { ts } from "ts-morph";
import { has, isAbsent, symbolAt, unionMembers } from "../compiler.js";
import { isAssignment } from "../syntax.js";

/** Whether its parent, a `??`, a `||` or a `?:`, may have its value. */
export function isBranch(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isConditionalExpression(parent)) return node !== parent.condition;
  return ts.isBinaryExpression(parent) && /^(?:\?\?|\|\|)$/.test(parent.operatorToken.getText());
}

export const isReturned = ({ parent }: ts.Node) => ts.isReturnStatement(parent) || ts.isArrowFunction(parent);

/** The variable or property that is given this value. */
export function holderOf(node: ts.Node): ts.Node | undefined {
  const { parent } = node;
  if (isAssignment(parent)) return parent.right === node ? parent.left : undefined;
  const isInitial = (ts.isVariableDeclaration(parent) || ts.isBindingElement(parent)) && parent.initializer === node;
  return isInitial ? parent.name : undefined;
}

/** The callback of the `reduce` that starts from this value. */
export function reducerOf(node: ts.Node): ts.Expression | undefined {
  const call = node.parent;
  const isSeed =
    ts.isCallExpression(call) && call.arguments[1] === node && /\.reduce(?:Right)?$/.test(call.expression.getText());
  return isSeed ? call.arguments[0] : undefined;
}

/** What `node` is one possible value of: an expression, a function's result, a list's item, a variable or a property. */
export function choiceOf(checker: ts.TypeChecker, node: ts.Node): ts.Node | undefined {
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
    const source = checker.getTypeAtLocation(parent.parent);
    if (ts.isArrayBindingPattern(parent.parent)) return [source.getNumberIndexType() ?? checker.getUnknownType()];
    const taken = source.getProperty((parent.propertyName ?? parent.name).getText());
    return taken ? [checker.getTypeOfSymbol(taken)] : [];
  }
  const reducer = reducerOf(node);
  const steps = reducer ? checker.getTypeAtLocation(reducer).getCallSignatures() : [];
  // A type with fields says nothing of those that the earlier steps have added.
  return steps.map((one) => one.getReturnType()).filter((type) => type.getProperties().length === 0);
}

/** The types of the values that `node` gives to its choice. */
export function typesOf(checker: ts.TypeChecker, node: ts.Node): ts.Type[] {
  const own = checker.getTypeAtLocation(node);
  return [(isReturned(node) && checker.getAwaitedType(own)) || own, ...impliedBeside(checker, node)]
    .flatMap((type) => unionMembers(type))
    .filter((type) => !isAbsent(type) && !has(type, ts.TypeFlags.Null));
}
