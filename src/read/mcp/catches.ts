// What catches a throw or a rejection, and how such a handler ends.
import { ts } from "ts-morph";
import { methodName } from "./call-names.js";

export const calledMethod = (node: ts.Node): string => (ts.isCallExpression(node) ? methodName(node.expression) : "");

/** The argument to which this call of a promise's method gives a rejection. */
function rejectionArgument(node: ts.Node): ts.Node | undefined {
  const index = ["catch", "then"].indexOf(calledMethod(node));
  return index < 0 ? undefined : (node as ts.CallExpression).arguments[index];
}

const dropsRejections = (node: ts.Node): boolean => /^(?:allSettled|any)$/.test(calledMethod(node));

export const catches = (node: ts.Node): boolean =>
  ts.isCatchClause(node) || dropsRejections(node) || !!rejectionArgument(node);

/** What `outer` has to catch a throw or a rejection of its child `inner`. */
export function handlerAt({ outer, inner }: { outer: ts.Node; inner: ts.Node }): ts.Node | undefined {
  if (ts.isTryStatement(outer)) return outer.tryBlock === inner ? outer.catchClause?.block : undefined;
  if (!ts.isCallExpression(outer)) return undefined;
  if (outer.expression === inner) return rejectionArgument(outer);
  return dropsRejections(outer) ? outer.expression : undefined;
}

export const rethrows = (node: ts.Node): boolean =>
  ts.isThrowStatement(node) || /^(?:return\s+)?Promise\.reject\(/.test(node.getText());

/** Whether the last thing on every path through `node` is one that `leaves`. */
export function endsIn(node: ts.Node | undefined, leaves: (node: ts.Node) => boolean): boolean {
  const ends = (part: ts.Node | undefined) => endsIn(part, leaves);
  if (!node) return false;
  if (ts.isBlock(node)) return ends(node.statements.at(-1));
  if (ts.isIfStatement(node)) return ends(node.thenStatement) && ends(node.elseStatement);
  if (ts.isTryStatement(node))
    return ends(node.finallyBlock) || (ends(node.tryBlock) && ends(node.catchClause?.block ?? node.tryBlock));
  if (!ts.isSwitchStatement(node)) return leaves(node);
  const { clauses } = node.caseBlock;
  return clauses.some(ts.isDefaultClause) && ends(clauses.at(-1)?.statements.at(-1));
}
