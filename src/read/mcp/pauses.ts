// On revision 2026-07-28 an open question ends the run, and the function runs again with the answer. The question
// rejects, so that clean-up runs. A function that might catch that and go on is left waiting for ever instead.
import { ts } from "ts-morph";
import { finding } from "../../diagnostics/finding.js";
import type { Tool, Traits } from "../../model/tool.js";
import type { ToolReader } from "../reader.js";

/** The names of calls that hold something while their callback runs, and of those that give it back. */
const HOLDS = /transaction|^tx$|^begin$|(?<!b)lock|mutex|exclusive|connection/i;
const RELEASES = /rollback|release|unlock|dispose|close/i;

const holds = (node: ts.Node, test: (node: ts.Node) => boolean): boolean =>
  test(node) || !!ts.forEachChild(node, (child) => holds(child, test));

const calleeName = (node: ts.Node): string => {
  if (!ts.isCallExpression(node)) return "";
  const callee = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
  return ts.isIdentifier(callee) ? callee.text : "";
};

const releases = (node: ts.Node): boolean => ts.isCallExpression(node) && RELEASES.test(node.getText());

const catches = (node: ts.Node): boolean =>
  ts.isCatchClause(node) || /^(?:catch|then|allSettled|any)$/.test(calleeName(node));

/** What gets the rejection of `inner`, which is a child of `outer`. */
function handlerAt(outer: ts.Node, inner: ts.Node): ts.Node | undefined {
  if (ts.isTryStatement(outer)) return outer.tryBlock === inner ? outer.catchClause?.block : undefined;
  return ts.isCallExpression(outer) && outer.expression === inner && calleeName(outer) === "catch"
    ? outer.arguments[0]
    : undefined;
}

/** Whether `outer` gives something back when `inner`, its child, rejects. */
function cleansUp(outer: ts.Node, inner: ts.Node): boolean {
  const handler = handlerAt(outer, inner);
  if (handler && holds(handler, releases)) return true;
  if (ts.isTryStatement(outer)) return outer.finallyBlock !== undefined && outer.finallyBlock !== inner;
  if (ts.isBlock(outer)) {
    const isUsing = (one: ts.Node) => ts.isVariableStatement(one) && one.declarationList.flags & ts.NodeFlags.Using;
    return outer.statements.some((one) => one.pos < inner.pos && isUsing(one));
  }
  return ts.isFunctionLike(inner) ? HOLDS.test(calleeName(outer)) : calleeName(outer) === "finally";
}

const isWithin = (node: ts.Node | undefined, owner: ts.Node) => !!ts.findAncestor(node, (one) => one === owner);

/** Whether a handler does more than clean up and leave `owner`. To return from a helper or a callback is to go on. */
function acts(handler: ts.Node, owner: ts.Node): boolean {
  const returnsFrom = ts.findAncestor(handler, ts.isFunctionLike);
  const isOwn =
    isWithin(returnsFrom, owner) && !isWithin(ts.findAncestor(returnsFrom?.parent, ts.isFunctionLike), owner);
  const leaves = (node: ts.Node) => ts.isThrowStatement(node) || (isOwn && ts.isReturnStatement(node));
  const waits = (node: ts.Node) => ts.isAwaitExpression(node) && !holds(node, releases);
  return !holds(handler, leaves) || holds(handler, waits);
}

/** A place that asks, or that hands the means to ask to code that is not read. */
interface AskingPlace {
  at: ts.Node;
  isHandedOn: boolean;
  /** The calls of the helpers that lead to it, the innermost first. */
  callers: ts.Node[];
}

/** The parameter that `argument` becomes, if it goes to a function of the same file. */
function parameterFor(argument: ts.Node, { checker }: ToolReader): ts.ParameterDeclaration | undefined {
  const { parent: call } = argument;
  if (!ts.isCallExpression(call)) return undefined;
  const declared = checker.getSymbolAtLocation(call.expression)?.valueDeclaration;
  const helper = declared && ts.isVariableDeclaration(declared) ? declared.initializer : declared;
  if (!helper || !ts.isFunctionLike(helper) || helper.getSourceFile() !== call.getSourceFile()) return undefined;
  const parameter = "body" in helper && helper.body && helper.parameters[call.arguments.indexOf(argument as never)];
  return parameter && ts.isIdentifier(parameter.name) ? parameter : undefined;
}

/** `name` is that of an `Elicit` or an `McpContext` in `owner`. */
function questionsIn(owner: ts.Node, name: string, reader: ToolReader, callers: ts.Node[] = []): AskingPlace[] {
  const found: AskingPlace[] = [];
  let isNamed = false;
  (function visit(node: ts.Node): void {
    if (ts.isTypeNode(node)) return;
    ts.forEachChild(node, visit);
    if (!ts.isIdentifier(node) || node.text !== name) return;
    const { parent } = node;
    if ((ts.isParameter(parent) || ts.isBindingElement(parent)) && parent.name === node) return;
    isNamed = true;
    let at: ts.Node = ts.isPropertyAccessExpression(parent) && parent.name === node ? parent : node;
    if (ts.isPropertyAccessExpression(at.parent)) {
      if (!/^(?:sample|roots)$/.test(at.parent.name.text)) return;
      at = at.parent;
    }
    const isCalled = ts.isCallExpression(at.parent) && at.parent.expression === at;
    const parameter = isCalled ? undefined : parameterFor(at, reader);
    if (!parameter) found.push({ at, isHandedOn: !isCalled, callers });
    else if (!callers.includes(at))
      found.push(...questionsIn(parameter.parent, parameter.name.getText(), reader, [at, ...callers]));
  })(owner);
  // The object that holds it may be passed on whole.
  return isNamed || callers.length > 0 ? found : [{ at: owner, isHandedOn: true, callers }];
}

/** Each node around a question, with its child that leads there. */
function stepsAround({ at, callers }: AskingPlace): [outer: ts.Node, inner: ts.Node][] {
  const steps: [ts.Node, ts.Node][] = [];
  for (const start of [at, ...callers]) {
    for (let node = start; node.parent && !ts.isSourceFile(node.parent); node = node.parent) {
      steps.push([node.parent, node]);
    }
  }
  return steps;
}

/** Says how a pause must end the function. It is an error if the function needs a rejection, and would go on after it. */
export function pauseTraits({ forms = {}, injected }: Tool, owner: ts.Node, reader: ToolReader): Traits {
  const names = [...Object.keys(forms), ...Object.keys(injected).filter((name) => injected[name] === "mcpContext")];
  const questions = names.flatMap((name) => questionsIn(owner, name, reader));
  const around = questions.flatMap(stepsAround);
  if (!around.some((step) => cleansUp(...step))) {
    const mayCatch =
      questions.some(({ isHandedOn }) => isHandedOn) ||
      around.some(([outer]) => ts.isFunctionLike(outer) && holds(outer, catches));
    return mayCatch ? { freezesAtPause: true } : {};
  }
  for (const handler of new Set(around.flatMap((step) => handlerAt(...step) ?? []))) {
    if (!acts(handler, owner)) continue;
    const message =
      "On revision 2026-07-28 a question must reject for this function to clean up, and this catch would then go on without the answer.";
    const next = "Ask before taking what must be given back, or end the catch with a throw.";
    reader.report(finding("swallowed-pause", { message, next, ...reader.placeOf(handler) }));
  }
  return {};
}
