// Whether a server gets a tool only some of the time. `@tool` has no condition, so `serve` would always offer it.
import { Node, SyntaxKind } from "ts-morph";
import { remember } from "../../templates/runtime/values.js";
import { isShortCircuit } from "../read/syntax.js";
import { NotConvertible } from "./not-convertible.js";
import { bare, contains, originOf, ownDeclarationsOf } from "./syntax.js";

/** The uses of each function that has been looked up. It holds until the project is edited. */
export type FunctionUses = Map<Node, Node[]>;

function isBranch(node: Node, parent: Node): boolean {
  if (Node.isIfStatement(parent)) return node !== parent.getExpression();
  if (Node.isConditionalExpression(parent)) return node !== parent.getCondition();
  if (Node.isIterationStatement(parent)) return node === parent.getStatement();
  if (Node.isBinaryExpression(parent))
    return node === parent.getRight() && isShortCircuit(parent.getOperatorToken().getText());
  return Node.isCaseBlock(parent) || Node.isCatchClause(parent);
}

/** A `throw` does not count, since the server then does not start at all. */
const mayReturn = (node: Node): boolean =>
  Node.isReturnStatement(node) || (!Node.isSignaturedDeclaration(node) && !!node.forEachChild(mayReturn));

/** The places, in any file, that call a function or hand it on. */
function usesOfFunction(func: Node): Node[] {
  const declaration = Node.isExpression(func) ? func.getParentOrThrow() : func;
  if (!Node.hasName(declaration)) return [];
  const name = declaration.getName();
  const files = func.getProject().getSourceFiles();
  return files
    .filter((file) => file.getFullText().includes(name))
    .flatMap((file) => file.getDescendantsOfKind(SyntaxKind.Identifier))
    .filter((use) => use.getText() === name && !contains(declaration, use) && originOf(use) === declaration);
}

/** What the call at this use of a function passes for one of its parameters. */
function argumentAt(use: Node, index: number): Node | undefined {
  const callee = use.getParentIfKind(SyntaxKind.PropertyAccessExpression) ?? use;
  const call = callee.getParentIfKind(SyntaxKind.CallExpression);
  return call?.getExpression() === callee ? call.getArguments()[index] : undefined;
}

/** Looks outwards from `start` as far as the making of the server, as a condition around both switches no tool off. */
function isConditional(start: Node, server: Node | undefined, uses: FunctionUses, seen: Set<Node>): boolean {
  const value = server && bare(server);
  if (Node.isNewExpression(value)) return false;
  const [declaration] = Node.isIdentifier(value) ? ownDeclarationsOf(value) : [];
  const made = Node.isVariableDeclaration(declaration) ? declaration.getVariableStatement() : undefined;
  let node = start;
  for (const parent of start.getAncestors()) {
    if (isBranch(node, parent)) return true;
    const isHome = made?.getParent() === parent;
    const statements = Node.isBlock(parent) ? parent.getStatements() : [];
    const earlier = statements.filter(
      (one) => one.getEnd() <= node.getPos() && !(isHome && one.getEnd() <= made.getEnd()),
    );
    if (earlier.some(mayReturn)) return true;
    if (isHome) return false;
    if (Node.isSignaturedDeclaration(parent) && !seen.has(parent)) {
      seen.add(parent);
      const index = (parent.getParameters() as (Node | undefined)[]).indexOf(declaration);
      const callers = remember(uses, parent, () => usesOfFunction(parent));
      if (callers.some((use) => isConditional(use, index < 0 ? server : argumentAt(use, index), uses, seen)))
        return true;
      if (index >= 0) return false;
    }
    node = parent;
  }
  return false;
}

/** Throws if `call`, or a call of the function that holds it, may be skipped for a `server` that goes on to run. */
export function refuseConditional(call: Node, server: Node, uses: FunctionUses): void {
  if (!isConditional(call, server, uses, new Set())) return;
  throw new NotConvertible(
    call,
    "it is registered only under a condition, and with `@tool` the commands `serve` and `bundle` would always offer it",
    "Keep it as it is. Or register it always, run this again, and put the condition both around the new registration and in the `filter` of the context module.",
  );
}
