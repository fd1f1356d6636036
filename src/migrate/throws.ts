// Whether a `throw` may skip a registration and still leave the server running.
import { Node, SyntaxKind, ts } from "ts-morph";
import { endsIn, handlerAt, rethrows } from "../read/mcp/catches.js";
import { bare, contains, functionOf, mayReturn, originOf } from "./syntax.js";
import type { Wiring } from "./wiring.js";

const ASSERTS = /^(?:assert|invariant)\b/;

/** Whether a `throw` or an assertion may get out of `node`, or out of a function of the project's that it calls. */
export function mayThrow(node: Node, seen = new Set<Node>()): boolean {
  const throws = (part: Node) => mayThrow(part, seen);
  if (Node.isThrowStatement(node)) return true;
  if (Node.isSignaturedDeclaration(node)) return false;
  const caught = Node.isTryStatement(node) && node.getCatchClause() && node.getTryBlock();
  if (node.forEachChild((part) => part !== caught && throws(part))) return true;
  if (!Node.isCallExpression(node)) return false;
  if (ASSERTS.test(node.getExpression().getText())) return true;
  const called = functionOf(node.getExpression());
  if (!called || seen.has(called)) return false;
  seen.add(called);
  return !!called.forEachChild(throws);
}

const wrapped = (node: ts.Node | undefined, within: Node): Node | undefined =>
  node && within.getFirstDescendant((one) => one.compilerNode === node);

/** Whether a handler lets no code go on, as it always throws again or ends the process. */
function givesUp(handler: Node, seen: Node[] = []): boolean {
  const body = Node.isBlock(handler) ? handler : functionOf(handler)?.getLastChild();
  if (!body || seen.includes(body) || mayReturn(body)) return false;
  return endsIn(body.compilerNode, (last) => {
    const call = ts.isExpressionStatement(last) ? last.expression : last;
    if (!ts.isCallExpression(call)) return rethrows(last);
    const callee = wrapped(call.expression, body);
    return rethrows(last) || callee?.getText() === "process.exit" || (!!callee && givesUp(callee, [...seen, body]));
  });
}

/** Whether `parent` catches what its child `node` throws, and the program then goes on. */
export function recovers(node: Node, parent: Node): boolean {
  const handler = wrapped(handlerAt({ outer: parent.compilerNode, inner: node.compilerNode }), parent);
  return !!handler && !givesUp(handler);
}

/** Whether `server` is connected only in `statements`, so that it never runs if they are skipped. */
export function startsOnlyIn(statements: Node[], server: Node | undefined, { references }: Wiring): boolean {
  const declaration = server && originOf(bare(server));
  const connections = (declaration ? references(declaration) : []).filter((use) => {
    const access = use.getParentWhileKind(SyntaxKind.PropertyAccessExpression);
    return access?.getName() === "connect";
  });
  return connections.length > 0 && connections.every((use) => statements.some((one) => contains(one, use)));
}
