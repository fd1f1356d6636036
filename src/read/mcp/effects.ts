// What a piece of code does, as far as its own file shows. Whatever is not known to be harmless counts as an action.
import { ts } from "ts-morph";
import type { ToolReader } from "../reader.js";
import { isAccess, isAssignment, unwrap } from "../syntax.js";
import { callbacksOf, isHarmless, makesError, readsValue, releases } from "./call-names.js";

/** A call or a change that gives a resource back, or one that may do anything. */
export interface Effect {
  kind: "release" | "action";
  at: ts.Node;
}

/** The function of the same file that `callee` names. */
export function helperNamed(callee: ts.Node, { checker }: ToolReader): ts.FunctionLikeDeclaration | undefined {
  const declared = checker.getSymbolAtLocation(callee)?.valueDeclaration;
  const helper = declared && ts.isVariableDeclaration(declared) ? declared.initializer : declared;
  if (!helper || !ts.isFunctionLike(helper) || helper.getSourceFile() !== callee.getSourceFile()) return undefined;
  return "body" in helper && helper.body ? helper : undefined;
}

export const isWithin = (node: ts.Node | undefined, owner: ts.Node): boolean =>
  !!ts.findAncestor(node, (one) => one === owner);

/** What an assignment, a `++` or a `delete` changes. */
function changedBy(node: ts.Node): ts.Expression | undefined {
  if (isAssignment(node)) return unwrap(node.left);
  if (ts.isDeleteExpression(node)) return unwrap(node.expression);
  if (!ts.isPrefixUnaryExpression(node) && !ts.isPostfixUnaryExpression(node)) return undefined;
  const counts = node.operator === ts.SyntaxKind.PlusPlusToken || node.operator === ts.SyntaxKind.MinusMinusToken;
  return counts ? unwrap(node.operand) : undefined;
}

/** Whether a change ends with the run: one to a local variable, or to an error that was caught or made. */
function isLocal(target: ts.Expression, owner: ts.Node, { checker }: ToolReader): boolean {
  const declared = checker.getSymbolAtLocation(isAccess(target) ? unwrap(target.expression) : target)?.valueDeclaration;
  const isError =
    declared &&
    ts.isVariableDeclaration(declared) &&
    (ts.isCatchClause(declared.parent) || makesError(declared.initializer));
  if (isAccess(target) && !isError) return false;
  const scope = ts.findAncestor(declared, ts.isFunctionLike);
  return !!scope && !isWithin(owner.parent, scope);
}

/** One tool's code. Its `questions` are the callees that ask, which have no effect. */
export interface AskingTool {
  owner: ts.Node;
  questions: ts.Node[];
  reader: ToolReader;
}

/** Whether the call's value goes into another. One that is awaited or dropped was made for what it does. */
const isForValue = ({ parent }: ts.Node): boolean =>
  !ts.isAwaitExpression(parent) && !ts.isVoidExpression(parent) && !ts.isExpressionStatement(parent);

/** How code is reached: as it stands, as a function that is called, or as the wording of an error or a question. */
type Role = "code" | "callee" | "wording";

/** The effects of `code`. In a wording, a call into another file has none if its value is used. */
export function effectsOf(code: ts.Node, { owner, questions, reader }: AskingTool, role: Role = "code"): Effect[] {
  const found: Effect[] = [];
  const entered = new Set<ts.Node>();

  function call(callee: ts.Node, given: readonly ts.Node[], at: ts.Node, isWording: boolean): void {
    if (questions.includes(callee)) return;
    if (releases(callee, given)) {
      found.push({ kind: "release", at });
      return;
    }
    const helper = ts.isFunctionLike(callee) ? callee : helperNamed(callee, reader);
    // A `let` may hold another function by the time that it is called.
    const isFixed =
      helper && (!ts.isVariableDeclaration(helper.parent) || helper.parent.parent.flags & ts.NodeFlags.Const);
    const callbacks = callbacksOf(callee, given);
    if (isFixed) {
      if (entered.has(helper)) return;
      entered.add(helper);
      ts.forEachChild(helper, (part) => visit(part, false));
    } else if (callbacks) {
      for (const callback of callbacks) call(callback, [], callback, false);
    } else if (!isHarmless(callee) && !(isForValue(at) && (isWording || readsValue(callee, given)))) {
      found.push({ kind: "action", at });
    }
  }

  function visit(node: ts.Node, isWording: boolean): void {
    // A function does nothing until it is called.
    if (ts.isFunctionLike(node)) return;
    if (ts.isCallOrNewExpression(node)) call(unwrap(node.expression), node.arguments ?? [], node, isWording);
    else if (ts.isTaggedTemplateExpression(node)) call(node.tag, [node.template], node, isWording);
    const changed = changedBy(node);
    // Some query builders run only when they are awaited.
    const awaitsValue = ts.isAwaitExpression(node) && !ts.isCallLikeExpression(unwrap(node.expression));
    if (awaitsValue || (changed && !isLocal(changed, owner, reader))) found.push({ kind: "action", at: node });
    const holdsWording = ts.isThrowStatement(node) || (isWording && isForValue(node));
    ts.forEachChild(node, (part) => visit(part, holdsWording));
  }

  if (role === "callee") call(code, [], code, false);
  else visit(code, role === "wording");
  return found;
}
