// What a decorator is given, once the parameters of the wrappers around it are filled in.
import { ts } from "ts-morph";
import { isUndefined, someNode, unwrap } from "../syntax.js";

/** What a wrapper's parameters hold in one call. One that was left out holds `undefined`. */
export type Scope = ReadonlyMap<string, Argument | undefined>;

export const NO_SCOPE: Scope = new Map();

export interface Argument {
  expression: ts.Expression;
  scope: Scope;
}

export interface Given {
  expression: ts.Expression;
  /** By name, less those that are `undefined`. It is missing unless this is an object whose keys are all known. */
  options?: ReadonlyMap<string, ts.Node>;
  /** It stands for any number of arguments. */
  isRest: boolean;
}

/** A method or an accessor has no expression for its value. */
type Member = Argument | ts.ObjectLiteralElement;

const isArgument = (member: Member): member is Argument => "scope" in member;

/** What was passed, where an expression only names a parameter or a key of one. Undefined if its value is `undefined`. */
export function substituted(argument: Argument): Argument | undefined {
  const { scope } = argument;
  const node = unwrap(argument.expression);
  if (ts.isPropertyAccessExpression(node)) {
    const members = membersOf(substituted({ expression: node.expression, scope }));
    const member = members?.get(node.name.text);
    return members && (!member || isArgument(member)) ? member : argument;
  }
  if (!ts.isIdentifier(node) || !scope.has(node.text)) return isUndefined(node) ? undefined : argument;
  const passed = scope.get(node.text);
  return passed && substituted(passed);
}

/** The members of an object, or of `undefined`, which has none. A key that holds `undefined` still overrides a spread. */
function membersOf(argument: Argument | undefined): Map<string, Member | undefined> | undefined {
  const members = new Map<string, Member | undefined>();
  if (!argument) return members;
  const literal = unwrap(argument.expression);
  if (!ts.isObjectLiteralExpression(literal)) return undefined;
  const filled = (expression: ts.Expression) => substituted({ expression, scope: argument.scope });
  for (const one of literal.properties) {
    if (ts.isSpreadAssignment(one)) {
      const spread = membersOf(filled(one.expression));
      if (!spread) return undefined;
      for (const [key, member] of spread) members.set(key, member);
    } else if (ts.isComputedPropertyName(one.name)) return undefined;
    else if (ts.isShorthandPropertyAssignment(one)) members.set(one.name.text, filled(one.name));
    else members.set(one.name.text, ts.isPropertyAssignment(one) ? filled(one.initializer) : one);
  }
  return members;
}

/** These options word a message or rename a key, and decide nothing here. */
const IDLE_OPTION = /^(?:message|context|name)$/;

function isComputed(argument: Argument): boolean {
  const { expression, scope } = argument;
  const members = membersOf(argument);
  if (!members) return someNode(expression, (node) => ts.isIdentifier(node) && scope.has(node.text));
  return [...members].some(([key, one]) => one && !IDLE_OPTION.test(key) && isArgument(one) && isComputed(one));
}

function toGiven(argument: Argument): Given {
  const { expression } = argument;
  const members = membersOf(argument);
  if (!members) return { expression, isRest: ts.isSpreadElement(expression) };
  const options = new Map<string, ts.Node>();
  for (const [key, one] of members) if (one) options.set(key, isArgument(one) ? unwrap(one.expression) : one);
  return { expression, options, isRest: false };
}

/** A call's arguments. They are not certain if one, or an option that decides something, is computed from a parameter. */
export function argumentsOf(
  call: ts.CallExpression,
  scope: Scope,
): { args: (Given | undefined)[]; isCertain: boolean } {
  const passed = call.arguments.map((expression) => substituted({ expression, scope }));
  return { args: passed.map((one) => one && toGiven(one)), isCertain: !passed.some((one) => one && isComputed(one)) };
}
