// Whether a `{}` is sure to stay empty. Any use that is not understood counts against it, since a wrong "yes" would
// drop all that the code puts into it.
import { ts } from "ts-morph";
import { symbolAt } from "../compiler.js";
import { isAccess, isAssignment, isReferenceName, isWrapper, someNode } from "../syntax.js";
import { holderOf, isBranch, isReturned, reducerOf } from "./choices.js";

/** A `{}` as a part of the value that holds it. */
interface Held {
  /** How many keys lead to it. */
  depth: number;
  /** It is no branch or default, and so was likely made to be filled. */
  isFresh: boolean;
  /** The nodes whose values are among the known choices. */
  walked: ReadonlySet<ts.Node>;
  /** The tool's function, or the variable that holds it. */
  owner: ts.Node;
}

/** Whether this use of the value may add to the `{}` in it, or put an unknown value in its place. */
function fills(use: ts.Node, { depth, isFresh, walked }: Held): boolean {
  let [whole, keys] = [use, 0];
  for (; isAccess(whole.parent) ? whole.parent.expression === whole : isWrapper(whole.parent); whole = whole.parent)
    if (isAccess(whole.parent)) keys++;
  const { parent } = whole;
  if (isAssignment(parent) && parent.left === whole) return keys > depth || !walked.has(parent.right);
  if (ts.isCallExpression(parent)) {
    // A method of what holds it may replace it, as `push` does.
    if (parent.expression === whole) return keys <= depth;
    return (
      isFresh || (parent.arguments[0] === whole && /(?:assign|merge|extend|set)$/.test(parent.expression.getText()))
    );
  }
  // What is left may make an alias. A walked one is judged in its turn.
  return !isBranch(whole) && !isReturned(whole) && !walked.has(use);
}

/** The object or list that is written around a value. */
const containerOf = ({ parent }: ts.Node) =>
  ts.isPropertyAssignment(parent) ? parent.parent : ts.isArrayLiteralExpression(parent) ? parent : undefined;

/** `start` is an expression whose value may be the `{}`. */
export function mayBeFilled(checker: ts.TypeChecker, start: ts.Node, known: Omit<Held, "depth">): boolean {
  const held: Held = { ...known, depth: 0 };
  let value = start;
  while (containerOf(value) || isWrapper(value.parent) || isBranch(value)) {
    const outer = containerOf(value);
    held.isFresh &&= !isBranch(value);
    if (outer) held.depth++;
    value = outer ?? value.parent;
  }
  if (isReturned(value)) {
    const giver = ts.findAncestor(value.parent, ts.isFunctionLike);
    // A caller's use of the `{}` itself is judged in its turn, but not its use of a new object around one.
    return held.isFresh && held.depth > 0 && giver !== held.owner && giver?.parent !== held.owner;
  }
  held.isFresh &&= !ts.isBindingElement(value.parent);
  const holder = holderOf(value);
  const variable = holder && ts.isIdentifier(holder) && symbolAt(checker, holder)?.valueDeclaration;
  if (!variable) return held.isFresh || !!reducerOf(value) || fills(value, held);
  const root = ts.isBindingElement(variable) ? ts.walkUpBindingElementsAndPatterns(variable) : variable;
  // Callers and importers can give or add anything.
  if (!ts.isVariableDeclaration(root) || ts.getCombinedModifierFlags(root) & ts.ModifierFlags.Export) return true;
  const isFilling = (node: ts.Node) =>
    ts.isIdentifier(node) && node.text === holder.text && isReferenceName(node) && fills(node, held);
  return someNode(ts.findAncestor(variable, ts.isFunctionLike) ?? variable.getSourceFile(), isFilling);
}
