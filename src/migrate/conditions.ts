// Whether a server gets a tool only some of the time. `@tool` has no condition, so `serve` would always offer it.
import { Node } from "ts-morph";
import { isShortCircuit } from "../read/syntax.js";
import { argumentsAt, type Use } from "./function-uses.js";
import { instancesOf, type Making, makingsOf, mayBeKept, sourcesOf } from "./makings.js";
import { NotConvertible } from "./not-convertible.js";
import { bare, contains, mayReturn, ownDeclarationsOf } from "./syntax.js";
import { mayThrow, recovers, skippedAfter, startsOnlyIn } from "./throws.js";
import type { Wiring } from "./wiring.js";

function isBranch(node: Node, parent: Node): boolean {
  if (Node.isIfStatement(parent)) return node !== parent.getExpression();
  if (Node.isConditionalExpression(parent)) return node !== parent.getCondition();
  if (Node.isIterationStatement(parent)) return node === parent.getStatement();
  if (Node.isBinaryExpression(parent))
    return node === parent.getRight() && isShortCircuit(parent.getOperatorToken().getText());
  return Node.isCaseBlock(parent) || Node.isCatchClause(parent);
}

/** The variable or the parameter that `server` names, past any variable that only gives it another name. */
function declarationOf(server: Node | undefined, seen: Node[] = []): Node | undefined {
  const value = server && bare(server);
  const [declaration] = Node.isIdentifier(value) ? ownDeclarationsOf(value) : [];
  const held = Node.isVariableDeclaration(declaration) && declaration.getInitializer();
  if (!held || seen.includes(held)) return declaration;
  const isAlias = Node.isIdentifier(bare(held)) || Node.isPropertyAccessExpression(bare(held));
  return isAlias ? declarationOf(held, [...seen, held]) : declaration;
}

const isMadeIn = (scope: Node, makings: Making[]): boolean =>
  makings.some(([first]) => first && contains(scope, first));

/** A server that a class is, or that each of its instances has, is made where the class's only instance is. */
function placeOf(first: Node, wiring: Wiring): Node | undefined {
  const member = first.getFirstAncestor((one) => Node.isPropertyDeclaration(one) || Node.isSignaturedDeclaration(one));
  const isPerInstance = Node.isPropertyDeclaration(member) ? !member.isStatic() : Node.isConstructorDeclaration(member);
  const owner = isPerInstance ? member?.getParent() : first;
  if (!Node.isClassLikeDeclarationBase(owner)) return first;
  const [only, ...others] = instancesOf(owner, wiring);
  return others.length === 0 && Node.isNewExpression(only) ? only : undefined;
}

/** The statement that makes the server. With several, it is not known which of them a tool is registered after. */
function makingStatement([making, ...others]: Making[], wiring: Wiring): Node | undefined {
  const place = making?.[0] && others.length === 0 ? placeOf(making[0], wiring) : undefined;
  const statement = place?.getFirstAncestor(
    (one) => Node.isSignaturedDeclaration(one) || Node.isBlock(one.getParent()),
  );
  // A call may give a server that it has given before, so it counts only where it sets up a variable.
  return (Node.isNewExpression(place) && Node.isExpressionStatement(statement)) || Node.isVariableStatement(statement)
    ? statement
    : undefined;
}

/** The statements before which there is no such server. A variable for one that is made elsewhere is not among them. */
function beginningsOf(declaration: Node | undefined, makings: Making[], wiring: Wiring): Node[] {
  const declared = Node.isVariableDeclaration(declaration) ? declaration.getVariableStatement() : undefined;
  const isOwn = declared && (makings.length > 0 ? isMadeIn(declared.getParent(), makings) : !mayBeKept(declaration));
  return [makingStatement(makings, wiring) ?? [], isOwn ? declared : []].flat();
}

/** The functions whose uses have been searched, apart for the two ways in which a search may arrive there. */
type Seen = Record<"plain" | "afterThrow", Set<Node>>;

/** Looks outwards from `start` as far as the making of the server, as a condition around both switches no tool off. */
function isConditional(start: Use, server: Node | undefined, wiring: Wiring, seen: Seen, afterThrow = false): boolean {
  if (start.isPicked) return true;
  if (server && Node.isNewExpression(bare(server))) return false;
  const declaration = declarationOf(server);
  const makings = server ? makingsOf(server, wiring) : [];
  const beginnings = beginningsOf(declaration, makings, wiring);
  let { node } = start;
  // A throw is a condition only once something recovers from it. Until then it ends the program.
  let mayBeSkipped = afterThrow;
  for (const parent of node.getAncestors()) {
    if (isBranch(node, parent) && !start.loops?.includes(parent)) return true;
    if (mayBeSkipped && recovers(node, parent, server, wiring)) return true;
    const made = beginnings.find((one) => one.getParent() === parent);
    const statements = Node.isBlock(parent) ? parent.getStatements() : [];
    const earlier = statements.filter(
      (one) => one.getEnd() <= node.getPos() && !(made && one.getEnd() <= made.getEnd()),
    );
    if (earlier.some(mayReturn)) return true;
    if (made) return false;
    // The whole of a loop comes before its next round.
    mayBeSkipped ||= (Node.isIterationStatement(parent) ? [parent] : earlier).some((one) => mayThrow(one));
    mayBeSkipped ||=
      Node.isCallExpression(parent) && node === start.node && parent.getArguments().some((one) => mayThrow(one));
    mayBeSkipped &&= !startsOnlyIn(skippedAfter(node), server, wiring);
    const searched = mayBeSkipped ? seen.afterThrow : seen.plain;
    if (Node.isSignaturedDeclaration(parent) && !searched.has(parent)) {
      searched.add(parent);
      const isConstructor = server && Node.isConstructorDeclaration(parent);
      if (isConstructor && isMadeIn(parent.getParent(), makings)) return false;
      // A constructor may have put its parameter in a property.
      const given = isConstructor ? sourcesOf(bare(server), wiring).map((one) => declarationOf(one) ?? one) : [];
      const index = parent.getParameters().findIndex((one) => one === declaration || given.includes(one));
      const serverAt = (use: Use) => (index < 0 ? server : argumentsAt(use)[index]);
      if (wiring.usesOf(parent).some((use) => isConditional(use, serverAt(use), wiring, seen, mayBeSkipped)))
        return true;
      if (index >= 0) return false;
    }
    node = parent;
  }
  return false;
}

/** Throws if `call`, or a call of the function that holds it, may be skipped for a `server` that goes on to run. */
export function refuseConditional(call: Node, server: Node, wiring: Wiring): void {
  if (!isConditional({ node: call }, server, wiring, { plain: new Set(), afterThrow: new Set() })) return;
  throw new NotConvertible(
    call,
    "it is registered only under a condition, and with `@tool` the commands `serve` and `bundle` would always offer it",
    "Keep it as it is. Or register it always, run this again, and put the condition both around the new registration and in the `filter` of the context module.",
  );
}
