// What the constructors of some classes do with one property of `this`, found from syntax alone.
import { ts } from "ts-morph";
import { isAccess, isAssignment, unwrap } from "../../syntax.js";

interface Uses {
  /** The whole of each `this.name = value`, and the target of any other write. */
  writes: ts.Expression[];
  /** What `Object.assign` copies onto `this`. */
  sources: ts.Expression[];
  /** The property is read, so an object that it holds may be changed. */
  isRead: boolean;
  /** `this` is used in a way that may write any property. */
  isLent: boolean;
}

export const constructorOf = (owner: ts.ClassLikeDeclaration): ts.ConstructorDeclaration | undefined =>
  owner.members.filter(ts.isConstructorDeclaration).find(({ body }) => body);

export function nodesIn(root: ts.Node): ts.Node[] {
  const nodes = [root];
  for (const node of nodes) ts.forEachChild(node, (child) => void nodes.push(child));
  return nodes;
}

function isTarget(node: ts.Node): boolean {
  const { parent } = node;
  if (isAssignment(parent)) return parent.left === node;
  if (ts.isForInStatement(parent) || ts.isForOfStatement(parent)) return parent.initializer === node;
  if (!ts.isPrefixUnaryExpression(parent) && !ts.isPostfixUnaryExpression(parent)) return ts.isDeleteExpression(parent);
  return parent.operator === ts.SyntaxKind.PlusPlusToken || parent.operator === ts.SyntaxKind.MinusMinusToken;
}

/** Whether a node is, or is part of, the target of an assignment or the like. The `b` of `a.b` names no variable. */
export function isWritten(node: ts.Node): boolean {
  if (ts.isPropertyAccessExpression(node.parent) && node.parent.name === node) return false;
  return !!ts.findAncestor(node, (one) => (ts.isStatement(one) ? "quit" : isTarget(one)));
}

const isThis = (node: ts.Expression | undefined) => !!node && unwrap(node).kind === ts.SyntaxKind.ThisKeyword;

/** The sources in `Object.assign(this, …)`, if that is what the node is. */
export function assignedSources(node: ts.Node): ts.Expression[] | undefined {
  const isIt = ts.isCallExpression(node) && isThis(node.arguments[0]) && node.expression.getText() === "Object.assign";
  return isIt ? node.arguments.slice(1) : undefined;
}

function keyOf(access: ts.PropertyAccessExpression | ts.ElementAccessExpression): string | undefined {
  if (ts.isPropertyAccessExpression(access)) return access.name.text;
  return ts.isStringLiteralLike(access.argumentExpression) ? access.argumentExpression.text : undefined;
}

/** These take `this` and write none of its properties. */
const HARMLESS = /^Object\.(?:freeze|seal|preventExtensions|setPrototypeOf)$/;

export function usesOf(name: string, classes: ts.ClassLikeDeclaration[]): Uses {
  const uses: Uses = { writes: [], sources: [], isRead: false, isLent: false };
  for (const node of classes.flatMap((one) => constructorOf(one) ?? []).flatMap(nodesIn)) {
    if (node.kind !== ts.SyntaxKind.ThisKeyword) continue;
    // It may stand in parentheses, or be cast.
    const user = ts.findAncestor(node, (one) => !isThis(one as ts.Expression)) as ts.Node;
    const { parent } = user;
    if (!isAccess(user)) {
      const sources = assignedSources(user);
      if (sources) uses.sources.push(...sources);
      else uses.isLent ||= !(ts.isCallExpression(user) && HARMLESS.test(user.expression.getText()));
      continue;
    }
    const key = keyOf(user);
    if (key === undefined || (ts.isCallExpression(parent) && parent.expression === user)) uses.isLent = true;
    else if (key !== name) continue;
    else if (!isWritten(user)) uses.isRead = true;
    else
      uses.writes.push(
        isAssignment(parent) && parent.left === user && parent.operatorToken.getText() === "=" ? parent : user,
      );
  }
  return uses;
}
