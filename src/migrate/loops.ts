// Whether a loop reaches every member of a list or an object.
import { type ElementAccessExpression, type ForStatement, Node, SyntaxKind } from "ts-morph";
import { bare, isWritten, mayReturn, originOf, usesOf } from "./syntax.js";

/** Whether no jump cuts a round short or ends the loop early. One with a label is taken to, wherever it leads. */
export function runsInFull(loop: Node): boolean {
  const jumps = [
    ...loop.getDescendantsOfKind(SyntaxKind.BreakStatement),
    ...loop.getDescendantsOfKind(SyntaxKind.ContinueStatement),
  ];
  const targetOf = (jump: Node) =>
    jump.getFirstAncestor(
      (one) => Node.isIterationStatement(one) || (Node.isBreakStatement(jump) && Node.isSwitchStatement(one)),
    );
  return !mayReturn(loop) && !jumps.some((jump) => jump.getLabel() || targetOf(jump) === loop);
}

const compact = (node: Node | undefined): string => (node ? bare(node).getText().replace(/\s/g, "") : "");

const countsThrough = (loop: ForStatement, index: string, list: string): boolean =>
  compact(loop.getCondition()) === `${index}<${list}.length` &&
  [`${index}++`, `++${index}`, `${index}+=1`].includes(compact(loop.getIncrementor()));

/** The loop that gives the `key` of `table[key]` each of that table's keys in turn, if there is one. */
export function loopOverKeys(access: ElementAccessExpression): Node | undefined {
  const key = bare(access.getArgumentExpressionOrThrow());
  const variable = Node.isIdentifier(key) ? originOf(key) : undefined;
  if (!Node.isVariableDeclaration(variable)) return undefined;
  const loop = variable.getParent().getParent();
  if (!loop || !access.getAncestors().includes(loop)) return undefined;
  const [name, table] = [variable.getName(), compact(access.getExpression())];
  const writes = usesOf(variable, name).filter(isWritten).length;
  const isWhole = Node.isForStatement(loop)
    ? writes === 1 && compact(variable.getInitializer()) === "0" && countsThrough(loop, name, table)
    : writes === 0 &&
      ((Node.isForInStatement(loop) && compact(loop.getExpression()) === table) ||
        (Node.isForOfStatement(loop) && compact(loop.getExpression()) === `Object.keys(${table})`));
  return isWhole ? loop : undefined;
}
