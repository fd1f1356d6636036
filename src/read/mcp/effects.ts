// What a piece of code does, as far as its own file shows. Whatever is not known to be harmless counts as an action.
import { ts } from "ts-morph";
import type { ToolReader } from "../reader.js";
import { isAccess, isAssignment, unwrap } from "../syntax.js";
import { callbacksOf, isHarmless, makesError, namesAction, readsValue, releases } from "./call-names.js";
import { declarationOf, isConst, isForValue, isWording, writtenValue } from "./values.js";

/** A call or a change that gives a resource back, or one that may do anything. */
export interface Effect {
  kind: "release" | "action";
  at: ts.Node;
}

/** The function of the same file that `callee` names. */
export function helperNamed(callee: ts.Node, reader: ToolReader): ts.FunctionLikeDeclaration | undefined {
  const declared = declarationOf(callee, reader);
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
function isLocal(target: ts.Expression, owner: ts.Node, reader: ToolReader): boolean {
  const declared = declarationOf(isAccess(target) ? unwrap(target.expression) : target, reader);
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

/** How code is reached: as it stands, as a function that is called, or as the wording of an error or a question. */
type Role = "code" | "callee" | "wording";

/** Where a piece of code stands. */
interface Place {
  /** Within a `throw`, or what a question says. */
  isMessage: boolean;
  /** The parameters that were given the caught error. */
  errors: readonly ts.Node[];
}

/** The effects of `code`. A call into another file has none if it only words a message. */
export function effectsOf(code: ts.Node, { owner, questions, reader }: AskingTool, role: Role = "code"): Effect[] {
  const found: Effect[] = [];
  const entered = new Set<string>();

  function isCaught(node: ts.Node, { errors }: Place): boolean {
    // A handler that is a function is called with the error.
    if (node === code) return true;
    const declared = declarationOf(unwrap(node as ts.Expression), reader);
    if (!declared) return false;
    return ts.isVariableDeclaration(declared) ? ts.isCatchClause(declared.parent) : errors.includes(declared);
  }

  function onlyWords(callee: ts.Node, given: readonly ts.Node[], at: ts.Node, place: Place): boolean {
    // What is thrown is an error, whatever its maker is called.
    if (namesAction(callee) && !ts.isThrowStatement(at.parent)) return false;
    return place.isMessage || (given.length > 0 && given.every((one) => isCaught(one, place)) && isWording(at, reader));
  }

  function enter(helper: ts.SignatureDeclaration, given: readonly ts.Node[], place: Place): void {
    const errors = helper.parameters.filter((_, index) => given[index] && isCaught(given[index], place));
    // A helper is read again if the error comes in other parameters.
    const key = [helper, ...errors].map(({ pos }) => pos).join();
    if (entered.has(key)) return;
    entered.add(key);
    ts.forEachChild(helper, (part) => visit(part, { isMessage: false, errors: [...place.errors, ...errors] }));
  }

  function call(callee: ts.Node, given: readonly ts.Node[], at: ts.Node, place: Place): void {
    if (questions.includes(callee)) return;
    if (releases(callee, given)) {
      found.push({ kind: "release", at });
      return;
    }
    const helper = ts.isFunctionLike(callee) ? callee : helperNamed(callee, reader);
    // A `let` may hold another function by the time that it is called.
    const isFixed = helper && (!ts.isVariableDeclaration(helper.parent) || isConst(helper.parent));
    const callbacks = callbacksOf(callee, given);
    if (isFixed) {
      enter(helper, at === code && role === "callee" ? [code] : given, place);
    } else if (callbacks) {
      for (const callback of callbacks) call(callback, [], callback, { ...place, isMessage: false });
    } else if (!isHarmless(callee)) {
      const reads = readsValue(callee, given, (node) => writtenValue(node, reader));
      if (!isForValue(at) || !(reads || onlyWords(callee, given, at, place))) found.push({ kind: "action", at });
    }
  }

  function visit(node: ts.Node, place: Place): void {
    // A function does nothing until it is called.
    if (ts.isFunctionLike(node)) return;
    if (ts.isCallOrNewExpression(node)) call(unwrap(node.expression), node.arguments ?? [], node, place);
    else if (ts.isTaggedTemplateExpression(node)) call(node.tag, [node.template], node, place);
    const changed = changedBy(node);
    // Some query builders run only when they are awaited.
    const awaitsValue = ts.isAwaitExpression(node) && !ts.isCallLikeExpression(unwrap(node.expression));
    if (awaitsValue || (changed && !isLocal(changed, owner, reader))) found.push({ kind: "action", at: node });
    const isMessage = ts.isThrowStatement(node) || (place.isMessage && isForValue(node));
    ts.forEachChild(node, (part) => visit(part, { ...place, isMessage }));
  }

  const start = { isMessage: role === "wording", errors: [] };
  if (role === "callee") call(code, [], code, start);
  else visit(code, start);
  return found;
}
