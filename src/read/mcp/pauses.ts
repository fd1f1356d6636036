// On revision 2026-07-28 an open question ends the run, and the function runs again with the answer. The question
// rejects, so that clean-up runs. A function that might catch that and go on is left waiting for ever instead.
// Where neither is known to be safe, the build fails.
import { ts } from "ts-morph";
import { finding } from "../../diagnostics/finding.js";
import type { Tool, Traits } from "../../model/tool.js";
import type { ToolReader } from "../reader.js";
import { rootName, someNode } from "../syntax.js";
import { holdsNothing } from "./call-names.js";
import { calledMethod, catches, endsIn, handlerAt, rethrows } from "./catches.js";
import { type AskingTool, type Effect, effectsOf, helperNamed, isWithin } from "./effects.js";
import { isForValue, usesOf } from "./values.js";

/** A node around a question, with its child that leads there. */
interface Step {
  outer: ts.Node;
  inner: ts.Node;
  /** `outer` is a call, which is given a function that asks. */
  takesCallback: boolean;
}

/** A handler is a block, a function or its name, or else a method of `Promise` that runs no code of the user's. */
const handlerEffects = (handler: ts.Node, tool: AskingTool) =>
  effectsOf(handler, tool, ts.isBlock(handler) ? "code" : "callee");

const isRelease = ({ kind }: Effect) => kind === "release";

/** Whether `outer` may give something back when `inner` rejects. */
function cleansUp(step: Step, tool: AskingTool): boolean {
  const { outer, inner, takesCallback } = step;
  const handler = handlerAt(step);
  if (handler && handlerEffects(handler, tool).some(isRelease)) return true;
  if (ts.isTryStatement(outer)) return outer.finallyBlock !== undefined && outer.finallyBlock !== inner;
  if (ts.isBlock(outer)) {
    const isUsing = (one: ts.Node) => ts.isVariableStatement(one) && one.declarationList.flags & ts.NodeFlags.Using;
    return outer.statements.some((one) => one.pos < inner.pos && isUsing(one));
  }
  if (!takesCallback) return calledMethod(outer) === "finally";
  const callee = (outer as ts.CallExpression | ts.NewExpression).expression;
  return ts.isNewExpression(outer) ? callee.getText() !== "Promise" : !holdsNothing(callee);
}

/** Whether a handler always throws, or returns from `owner` if that is given. To return from a helper is to go on. */
function alwaysLeaves(handler: ts.Node, owner?: ts.Node): boolean {
  const returnsFrom = ts.findAncestor(handler, ts.isFunctionLike);
  const isOwn =
    !!owner &&
    isWithin(returnsFrom, owner) &&
    !isWithin(ts.findAncestor(returnsFrom?.parent, ts.isFunctionLike), owner);
  const body = ts.isArrowFunction(handler) || ts.isFunctionExpression(handler) ? handler.body : handler;
  const leaves = (node: ts.Node) => rethrows(node) || (isOwn && ts.isReturnStatement(node));
  const goesOn = (node: ts.Node) =>
    (ts.isReturnStatement(node) || ts.isBreakOrContinueStatement(node)) &&
    ts.findAncestor(node, ts.isFunctionLike) === returnsFrom &&
    !leaves(node);
  return endsIn(body, leaves) && !someNode(body, goesOn);
}

/** What stands around a question: the effects that may come before it, and those that come after. */
function effectsBeside(steps: Step[], tool: AskingTool): Record<"before" | "after", Effect[]> {
  const [before, after]: [Effect[], Effect[]] = [[], []];
  for (const { outer, inner } of steps) {
    if (isWithin(tool.owner, inner) || ts.isClassLike(outer)) continue;
    // A loop's last round came before this one, and the promises of a list run together.
    const isUnordered = ts.isIterationStatement(outer, false) || ts.isArrayLiteralExpression(outer);
    // What goes to a helper beside the means to ask is what the question says.
    const role = ts.isCallExpression(outer) && ts.isIdentifier(inner) ? "wording" : "code";
    ts.forEachChild(outer, (part) => {
      if (isUnordered || part !== inner)
        (isUnordered || part.pos < inner.pos ? before : after).push(...effectsOf(part, tool, role));
    });
  }
  return { before, after };
}

/** A place that asks, or that hands the means to ask to code that is not read. */
interface AskingPlace {
  at: ts.Node;
  isHandedOn: boolean;
  /** The calls of the helpers that lead to it, the innermost first. */
  callers: ts.Node[];
}

/** The parameter that `argument` becomes, if it goes to a function of the same file. */
function parameterFor(argument: ts.Node, reader: ToolReader): ts.ParameterDeclaration | undefined {
  const { parent: call } = argument;
  if (!ts.isCallExpression(call)) return undefined;
  const parameter = helperNamed(call.expression, reader)?.parameters[call.arguments.indexOf(argument as never)];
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

const handlersIn = (steps: Step[]) => [...new Set(steps.flatMap((step) => handlerAt(step) ?? []))];

function quoted({ at }: Effect, reader: ToolReader): string {
  const callee = ts.isCallOrNewExpression(at) ? at.expression : at;
  return `\`${callee.getText().replace(/\s+/g, " ").slice(0, 40)}\` on line ${reader.placeOf(at).line}`;
}

/** Advice for a call whose value is used, since it may be no more than part of a message. */
const wordingAdvice = (effect: Effect | undefined): string =>
  effect?.kind === "action" && ts.isCallOrNewExpression(effect.at) && isForValue(effect.at)
    ? "If the call only words a message, make it before the question, or give it only the caught error and put its value in a log, an error or a template string. "
    : "";

/** Why a handler must not get the rejection of a question that has no answer yet, if it must not. */
function riskOfRunning(handler: ts.Node, tool: AskingTool): { problem: string; action?: Effect } | undefined {
  const effects = handlerEffects(handler, tool);
  // Only a throw shows that `ticket.close()` is clean-up, and not what to do for want of an answer.
  const action = effects.find((one) => !isRelease(one)) ?? (alwaysLeaves(handler) ? undefined : effects[0]);
  if (action) return { problem: `this catch would then run ${quoted(action, tool.reader)} without the answer`, action };
  return alwaysLeaves(handler, tool.owner) ? undefined : { problem: "this catch would then go on without the answer" };
}

/** What may be clean-up that a handler does or leads to, and that a question which never settles would skip. */
function skippedCleanUp(handler: ts.Node, steps: Step[], tool: AskingTool): Effect | undefined {
  const { before, after } = effectsBeside(steps, tool);
  // A function that asks first holds nothing.
  if (before.length === 0) return undefined;
  const namesBefore = (name: string | undefined) =>
    before.some(({ at }) =>
      someNode(ts.findAncestor(at, ts.isStatement) ?? at, (node) => ts.isIdentifier(node) && node.text === name),
    );
  const releasesEarlier = (one: Effect) =>
    isRelease(one) && ts.isCallExpression(one.at) && namesBefore(rootName(one.at.expression));
  return (
    handlerEffects(handler, tool)[0] ?? (alwaysLeaves(handler, tool.owner) ? undefined : after.find(releasesEarlier))
  );
}

/** Says how a pause must end the function. It is an error if that might run an action, or skip clean-up. */
export function pauseTraits({ forms = {}, injected }: Tool, owner: ts.Node, reader: ToolReader): Traits {
  const askedBy = (names: string[]) => names.flatMap((name) => questionsIn(owner, name, reader));
  const ofForms = askedBy(Object.keys(forms));
  const questions = [...ofForms, ...askedBy(Object.keys(injected).filter((name) => injected[name] === "mcpContext"))];
  const tool = { owner, reader, questions: questions.map(({ at }) => at) };
  const paths = questions.map((question) => ({
    steps: stepsAround(question, owner, reader),
    // An `McpContext` is mostly handed on for its log or its token.
    isLikelyAsked: !question.isHandedOn || ofForms.includes(question),
  }));
  const around = paths.flatMap(({ steps }) => steps);
  const refused = new Set<ts.Node>();
  const refuse = (at: ts.Node, problem: string, next: string) => {
    const message = `On revision 2026-07-28 ${problem}.`;
    if (!refused.has(at)) reader.report(finding("swallowed-pause", { message, next, ...reader.placeOf(at) }));
    refused.add(at);
  };

  const cleanUp = around.find((step) => cleansUp(step, tool));
  if (cleanUp) {
    const holder = `${cleanUp.takesCallback ? "the call" : "the code"} on line ${reader.placeOf(cleanUp.outer).line}`;
    const reason = `a question must reject, since ${holder} may have to clean up`;
    const forContext = paths.some(({ isLikelyAsked }) => isLikelyAsked)
      ? ""
      : " If the code that gets the `McpContext` asks nothing, give it only the members that it uses.";
    for (const handler of handlersIn(around)) {
      const risk = riskOfRunning(handler, tool);
      const next = `Ask outside ${holder}, or have the catch only log, release and throw. Other clean-up goes in a \`finally\`.`;
      if (risk) refuse(handler, `${reason}, and ${risk.problem}`, wordingAdvice(risk.action) + next + forContext);
    }
    for (const { at } of ofForms.filter(({ isHandedOn }) => isHandedOn)) {
      const next = `Ask outside ${holder}, or ask in this file and hand on the answer.`;
      refuse(at, `${reason}, and code that is not read here could catch that`, next);
    }
    return {};
  }

  for (const { steps } of paths.filter(({ isLikelyAsked }) => isLikelyAsked)) {
    for (const handler of handlersIn(steps)) {
      const skipped = skippedCleanUp(handler, steps, tool);
      if (!skipped) continue;
      const problem = `a question ends the run, and ${quoted(skipped, reader)} may be clean-up that must then run, or an action that must not`;
      const next = "Move clean-up to a `finally`. For an action, ask first, or out of this catch's reach.";
      refuse(handler, problem, wordingAdvice(skipped) + next);
    }
  }
  const mayCatch =
    questions.some(({ isHandedOn }) => isHandedOn) ||
    around.some(({ outer }) => ts.isFunctionLike(outer) && someNode(outer, catches));
  return mayCatch ? { freezesAtPause: true } : {};
}
