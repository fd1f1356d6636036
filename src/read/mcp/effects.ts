// What a piece of code does, as far as its own file shows. Whatever is not known to be harmless counts as an action.
import { ts } from "ts-morph";
import type { ToolReader } from "../reader.js";
import { isAccess, isAssignment, unwrap } from "../syntax.js";

/** A call or a change that gives a resource back, or one that may do anything. */
export interface Effect {
  kind: "release" | "action";
  at: ts.Node;
}

const RELEASES =
  /^(?:release(?:Lock|Connection)?|unlock|dispose|\$?disconnect|rollback|(?:rollback|abort)Transaction|endSession|clear(?:Timeout|Interval))$/i;
/** With an argument these are as likely to be an action, as `tickets.close(id)` is. */
const RELEASES_ITSELF = /^(?:close|end)$/;
const RUNS_SQL = /^(?:query|execute|exec|run|raw|sql)$/;
const ROLLBACK_SQL = /^\w*["'`]\s*rollback\b[\w\s]*;?["'`]$/i;
const LOGS_OR_TESTS = /^(?:log|debug|info|warn|error|is[A-Z]\w*|includes|startsWith|endsWith|toString)$/;
const MAKES_VALUE =
  /^(?:String|Number|Boolean|Date(?:\.now)?|Error|[A-Z]\w*(?:Error|Exception)|toolResult|JSON\.stringify|Promise\.(?:reject|resolve|all|allSettled|any))$/;

/** The function of the same file that `callee` names. */
export function helperNamed(callee: ts.Node, { checker }: ToolReader): ts.FunctionLikeDeclaration | undefined {
  const declared = checker.getSymbolAtLocation(callee)?.valueDeclaration;
  const helper = declared && ts.isVariableDeclaration(declared) ? declared.initializer : declared;
  if (!helper || !ts.isFunctionLike(helper) || helper.getSourceFile() !== callee.getSourceFile()) return undefined;
  return "body" in helper && helper.body ? helper : undefined;
}

export const isWithin = (node: ts.Node | undefined, owner: ts.Node): boolean =>
  !!ts.findAncestor(node, (one) => one === owner);

const lastName = (callee: ts.Node): string => (ts.isPropertyAccessExpression(callee) ? callee.name : callee).getText();

function releases(name: string, [first]: readonly ts.Node[]): boolean {
  if (RELEASES.test(name)) return true;
  return first ? RUNS_SQL.test(name) && ROLLBACK_SQL.test(first.getText()) : RELEASES_ITSELF.test(name);
}

/** What an assignment, a `++` or a `delete` changes. */
function changedBy(node: ts.Node): ts.Expression | undefined {
  if (isAssignment(node)) return unwrap(node.left);
  if (ts.isDeleteExpression(node)) return unwrap(node.expression);
  if (!ts.isPrefixUnaryExpression(node) && !ts.isPostfixUnaryExpression(node)) return undefined;
  const counts = node.operator === ts.SyntaxKind.PlusPlusToken || node.operator === ts.SyntaxKind.MinusMinusToken;
  return counts ? unwrap(node.operand) : undefined;
}

/** Whether a change ends with the run: one to a local variable, or to the error that was caught. */
function isLocal(target: ts.Expression, owner: ts.Node, { checker }: ToolReader): boolean {
  const declared = checker.getSymbolAtLocation(isAccess(target) ? unwrap(target.expression) : target)?.valueDeclaration;
  if (isAccess(target)) return !!declared && ts.isCatchClause(declared.parent);
  const scope = ts.findAncestor(declared, ts.isFunctionLike);
  return !!scope && !isWithin(owner.parent, scope);
}

/** One tool's code. Its `questions` are the callees that ask, which have no effect. */
export interface AskingTool {
  owner: ts.Node;
  questions: ts.Node[];
  reader: ToolReader;
}

/** The effects of running `code`, or of calling it if it `isCallee`. A call whose value is thrown only makes an error. */
export function effectsOf(code: ts.Node, { owner, questions, reader }: AskingTool, isCallee = false): Effect[] {
  const found: Effect[] = [];
  const entered = new Set<ts.Node>();

  function call(callee: ts.Node, given: readonly ts.Node[], at: ts.Node): void {
    const name = lastName(callee);
    if (questions.includes(callee)) return;
    if (releases(name, given)) {
      found.push({ kind: "release", at });
      return;
    }
    const helper = ts.isFunctionLike(callee) ? callee : helperNamed(callee, reader);
    // A `let` may hold another function by the time that it is called.
    const isFixed =
      helper && (!ts.isVariableDeclaration(helper.parent) || helper.parent.parent.flags & ts.NodeFlags.Const);
    if (isFixed) {
      if (entered.has(helper)) return;
      entered.add(helper);
      ts.forEachChild(helper, visit);
    } else if (ts.isPropertyAccessExpression(callee) && /^(?:then|catch|finally)$/.test(name)) {
      for (const callback of given) call(callback, [], callback);
    } else if (!MAKES_VALUE.test(callee.getText()) && !LOGS_OR_TESTS.test(name) && !ts.isThrowStatement(at.parent)) {
      found.push({ kind: "action", at });
    }
  }

  function visit(node: ts.Node): void {
    // A function does nothing until it is called.
    if (ts.isFunctionLike(node)) return;
    if (ts.isCallOrNewExpression(node)) call(unwrap(node.expression), node.arguments ?? [], node);
    else if (ts.isTaggedTemplateExpression(node)) call(node.tag, [node.template], node);
    const changed = changedBy(node);
    // Some query builders run only when they are awaited.
    const awaitsValue = ts.isAwaitExpression(node) && !ts.isCallLikeExpression(unwrap(node.expression));
    if (awaitsValue || (changed && !isLocal(changed, owner, reader))) found.push({ kind: "action", at: node });
    ts.forEachChild(node, visit);
  }

  if (isCallee) call(code, [], code);
  else visit(code);
  return found;
}
