// On revision 2026-07-28 an open question ends the run, and the function runs again with the answer. The question
// rejects, so that clean-up runs. A function that might catch that and go on is left waiting for ever instead.
import { ts } from "ts-morph";
import { finding } from "../../diagnostics/finding.js";
import type { Tool, Traits } from "../../model/tool.js";
import type { ToolReader } from "../reader.js";
import { someNode } from "../syntax.js";

/** The methods of arrays and promises, which hold nothing while their callback runs. Any other call may. */
const HOLDS_NOTHING =
  /^(?:map|flatMap|forEach|filter|find(?:Last)?(?:Index)?|some|every|reduce(?:Right)?|from(?:Async)?|then|catch|finally)$/;
const RELEASES = /rollback|release|unlock|dispose|close/i;

const methodName = (node: ts.Node): string =>
  ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression) ? node.expression.name.text : "";

const releases = (node: ts.Node): boolean => ts.isCallExpression(node) && RELEASES.test(node.getText());

/** The argument to which this call of a promise's method gives a rejection. */
function rejectionArgument(node: ts.Node): ts.Node | undefined {
  const index = ["catch", "then"].indexOf(methodName(node));
  return index < 0 ? undefined : (node as ts.CallExpression).arguments[index];
}

const dropsRejections = (node: ts.Node): boolean => /^(?:allSettled|any)$/.test(methodName(node));

const catches = (node: ts.Node): boolean =>
  ts.isCatchClause(node) || dropsRejections(node) || !!rejectionArgument(node);

/** A node around a question, with its child that leads there. */
interface Step {
  outer: ts.Node;
  inner: ts.Node;
  /** `outer` is a call, which is given a function that asks. */
  takesCallback: boolean;
}

/** What gets the rejection of `inner`. */
function handlerAt({ outer, inner }: Step): ts.Node | undefined {
  if (ts.isTryStatement(outer)) return outer.tryBlock === inner ? outer.catchClause?.block : undefined;
  if (!ts.isCallExpression(outer)) return undefined;
  if (outer.expression === inner) return rejectionArgument(outer);
  return dropsRejections(outer) ? outer.expression : undefined;
}

/** Whether `outer` may give something back when `inner` rejects. */
function cleansUp(step: Step): boolean {
  const { outer, inner, takesCallback } = step;
  const handler = handlerAt(step);
  if (handler && someNode(handler, releases)) return true;
  if (ts.isTryStatement(outer)) return outer.finallyBlock !== undefined && outer.finallyBlock !== inner;
  if (ts.isBlock(outer)) {
    const isUsing = (one: ts.Node) => ts.isVariableStatement(one) && one.declarationList.flags & ts.NodeFlags.Using;
    return outer.statements.some((one) => one.pos < inner.pos && isUsing(one));
  }
  if (!takesCallback) return methodName(outer) === "finally";
  return ts.isNewExpression(outer) ? outer.expression.getText() !== "Promise" : !HOLDS_NOTHING.test(methodName(outer));
}

const isWithin = (node: ts.Node | undefined, owner: ts.Node) => !!ts.findAncestor(node, (one) => one === owner);

const rethrows = (node: ts.Node): boolean =>
  ts.isThrowStatement(node) || /^(?:return\s+)?Promise\.reject\(/.test(node.getText());

/** Whether a handler does more than clean up and leave `owner`. To return from a helper or a callback is to go on. */
function acts(handler: ts.Node, owner: ts.Node): boolean {
  const returnsFrom = ts.findAncestor(handler, ts.isFunctionLike);
  const isOwn =
    isWithin(returnsFrom, owner) && !isWithin(ts.findAncestor(returnsFrom?.parent, ts.isFunctionLike), owner);
  const body = ts.isArrowFunction(handler) || ts.isFunctionExpression(handler) ? handler.body : handler;
  const last = ts.isBlock(body) ? body.statements.at(-1) : body;
  const leaves = (node: ts.Node) => rethrows(node) || (isOwn && ts.isReturnStatement(node));
  const goesOn = (node: ts.Node) =>
    (ts.isReturnStatement(node) || ts.isBreakOrContinueStatement(node)) && !leaves(node);
  const waits = (node: ts.Node) => ts.isAwaitExpression(node) && !someNode(node, releases);
  return !last || !leaves(last) || someNode(body, goesOn) || someNode(body, waits);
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

/** Where the name of a parameter or of a local declaration is used. */
function usesOf({ name, parent }: ts.NamedDeclaration, { checker }: ToolReader): ts.Node[] {
  const scope = ts.findAncestor(parent, ts.isFunctionLike);
  if (!scope || !name || !ts.isIdentifier(name)) return [];
  const symbol = checker.getSymbolAtLocation(name);
  const found: ts.Node[] = [];
  (function visit(node: ts.Node): void {
    ts.forEachChild(node, visit);
    if (node === name || !ts.isIdentifier(node) || node.text !== name.text) return;
    if (ts.isShorthandPropertyAssignment(node.parent) || checker.getSymbolAtLocation(node) === symbol) found.push(node);
  })(scope);
  return found;
}

/** What an expression holds of a question. Only an answer can no longer reject. */
type Carried = "function" | "promise" | "answer";

/** All that a question's rejection may pass: outwards, through local names, and into the same file's functions. */
function stepsAround({ at, callers }: AskingPlace, owner: ts.Node, reader: ToolReader): Step[] {
  const steps: Step[] = [];
  const starts = new Map<ts.Node, Carried>([at, ...callers].map((start) => [start, "promise"]));
  for (let [inner, carried] of starts) {
    for (let outer = inner.parent; outer && !ts.isSourceFile(outer); inner = outer, outer = outer.parent) {
      // What is given the object that holds the tool, as `Object.freeze` is, does not run the tool.
      if (ts.isObjectLiteralExpression(inner) && isWithin(owner, inner)) break;
      if (ts.isFunctionLike(inner)) carried = "function";
      const isCall = ts.isCallOrNewExpression(outer);
      const takesCallback = carried === "function" && isCall && (outer as ts.CallExpression).expression !== inner;
      steps.push({ outer, inner, takesCallback });
      const local = ts.isVariableDeclaration(outer) ? outer : ts.isFunctionDeclaration(inner) ? inner : undefined;
      const named = takesCallback ? parameterFor(inner, reader) : local;
      // A catch in what wraps the whole tool cannot make the tool go on.
      if (named && carried !== "answer" && !isWithin(owner, inner))
        for (const use of usesOf(named, reader)) if (!starts.has(use)) starts.set(use, carried);
      if (ts.isAwaitExpression(outer)) carried = "answer";
      else if (isCall && carried === "function") carried = "promise";
    }
  }
  return steps;
}

/** Says how a pause must end the function. It is an error if the function needs a rejection, and might go on after it. */
export function pauseTraits({ forms = {}, injected }: Tool, owner: ts.Node, reader: ToolReader): Traits {
  const askedBy = (names: string[]) => names.flatMap((name) => questionsIn(owner, name, reader));
  const ofForms = askedBy(Object.keys(forms));
  const questions = [...ofForms, ...askedBy(Object.keys(injected).filter((name) => injected[name] === "mcpContext"))];
  const around = questions.flatMap((question) => stepsAround(question, owner, reader));
  const cleanUp = around.find(cleansUp);
  if (!cleanUp) {
    const mayCatch =
      questions.some(({ isHandedOn }) => isHandedOn) ||
      around.some(({ outer }) => ts.isFunctionLike(outer) && someNode(outer, catches));
    return mayCatch ? { freezesAtPause: true } : {};
  }
  const holder = `${cleanUp.takesCallback ? "the call" : "the code"} on line ${reader.placeOf(cleanUp.outer).line}`;
  const refuse = (at: ts.Node, risk: string, remedy: string) => {
    const message = `On revision 2026-07-28 a question must reject, since ${holder} may have to clean up, and ${risk}.`;
    const next = `Ask outside ${holder}, or ${remedy}.`;
    reader.report(finding("swallowed-pause", { message, next, ...reader.placeOf(at) }));
  };
  for (const handler of new Set(around.flatMap((step) => handlerAt(step) ?? []))) {
    if (acts(handler, owner))
      refuse(handler, "this catch would then act without the answer", "have the catch only clean up and throw");
  }
  // An `McpContext` is mostly handed on for its log or its token, so that is let through.
  for (const { at } of ofForms.filter(({ isHandedOn }) => isHandedOn))
    refuse(at, "code that is not read here could catch that", "ask in this file and hand on the answer");
  return {};
}
