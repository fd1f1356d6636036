// Whether a `throw` may skip a registration and still leave the server running.
import { type CallExpression, type NewExpression, Node, SyntaxKind, ts } from "ts-morph";
import { endsIn, handlerAt, rethrows } from "../read/mcp/catches.js";
import { bare, contains, functionOf, mayReturn, originOf } from "./syntax.js";
import type { Wiring } from "./wiring.js";

/** Calls that are made for whether they throw, as one that tries a setting, a file, a program or a package is. */
const CHECKS =
  /^(?:assert|invariant|import|require)\b|(?<!\bpath)\.parse(?:Async)?$|\b(?:access|stat|readFile|exec|execFile)Sync$/;

/** The project's own code that a call runs. */
function codeOf(call: CallExpression | NewExpression): Node | undefined {
  const callee = call.getExpression();
  if (Node.isCallExpression(call)) return functionOf(callee);
  const made = originOf(callee);
  return Node.isClassDeclaration(made) ? made.getConstructors()[0] : undefined;
}

/** Whether a `throw` or a failed check may get out of `node`, or out of a function of the project's that it calls. */
export function mayThrow(node: Node, seen = new Set<Node>()): boolean {
  const throws = (part: Node) => mayThrow(part, seen);
  if (Node.isThrowStatement(node)) return true;
  if (Node.isSignaturedDeclaration(node)) return false;
  const caught = Node.isTryStatement(node) && node.getCatchClause() && node.getTryBlock();
  if (node.forEachChild((part) => part !== caught && throws(part))) return true;
  if (!Node.isCallExpression(node) && !Node.isNewExpression(node)) return false;
  if (CHECKS.test(node.getExpression().getText())) return true;
  const called = codeOf(node);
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
    if (rethrows(last)) return true;
    const value = ts.isExpressionStatement(last) ? last.expression : last;
    const call = ts.isAwaitExpression(value) ? value.expression : value;
    const callee = ts.isCallExpression(call) && wrapped(call.expression, body);
    return !!callee && (/^(?:process\.)?exit$/.test(callee.getText()) || givesUp(callee, [...seen, body]));
  });
}

/** The statements of a block that come after one of them. */
function statementsAfter(node: Node): Node[] {
  return Node.isBlock(node.getParent()) ? node.getNextSiblings() : [];
}

/** Whether `parent` catches what its child `node` throws, and `server` may then run. */
export function recovers(node: Node, parent: Node, server: Node | undefined, wiring: Wiring): boolean {
  const handler = wrapped(handlerAt({ outer: parent.compilerNode, inner: node.compilerNode }), parent);
  if (!handler || givesUp(handler)) return false;
  const returns = Node.isBlock(handler) && endsIn(handler.compilerNode, ts.isReturnStatement);
  return !(returns && startsOnlyIn(statementsAfter(parent), server, wiring));
}

/** The code that does not run when `node` throws or rejects, as far as its parent decides. */
export function skippedAfter(node: Node): Node[] {
  const call = node.getParent();
  const isThen = Node.isPropertyAccessExpression(node) && node.getName() === "then" && Node.isCallExpression(call);
  return isThen ? call.getArguments().slice(0, 1) : statementsAfter(node);
}

/** The uses of a server that connect it, or that give it to a function which does. */
function connectionsOf(declaration: Node | undefined, wiring: Wiring, seen: Node[] = []): Node[] {
  if (!declaration || seen.includes(declaration)) return [];
  const connects = (use: Node) => {
    const call = use.getParent();
    if (!Node.isCallExpression(call))
      return use.getParentWhileKind(SyntaxKind.PropertyAccessExpression)?.getName() === "connect";
    const parameter = functionOf(call.getExpression())?.getParameters()[call.getArguments().indexOf(use)];
    return connectionsOf(parameter, wiring, [...seen, declaration]).length > 0;
  };
  return wiring.references(declaration).filter(connects);
}

/** Whether `server` is connected only in `code`, or in functions that only `code` calls, so that it never runs without. */
export function startsOnlyIn(code: Node[], server: Node | undefined, wiring: Wiring): boolean {
  function isOnlyThere(node: Node, seen: Node[]): boolean {
    if (code.some((one) => contains(one, node))) return true;
    const owner = node.getFirstAncestor(Node.isSignaturedDeclaration);
    const uses = owner && !seen.includes(owner) ? wiring.usesOf(owner) : [];
    return uses.length > 0 && uses.every((use) => isOnlyThere(use.node, [...seen, owner as Node]));
  }
  const connections = code.length > 0 ? connectionsOf(server && originOf(bare(server)), wiring) : [];
  return connections.length > 0 && connections.every((use) => isOnlyThere(use, []));
}
