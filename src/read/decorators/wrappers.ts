// The parts of a function that makes a decorator out of others, where it does nothing else.
import { ts } from "ts-morph";
import { unwrap } from "../syntax.js";
import { type Argument, substituted } from "./arguments.js";

/** A function's body as a list of statements or one expression. */
function partsOf(code: ts.Node): readonly ts.Node[] {
  const body = ts.isFunctionLike(code) ? (code as ts.FunctionLikeDeclaration).body : undefined;
  return !body ? [] : ts.isBlock(body) ? body.statements : [body];
}

/** What a function returns, if it does nothing else. */
export function returnedExpression(code: ts.Node): ts.Expression | undefined {
  const [only, another] = partsOf(code);
  if (!only || another) return undefined;
  return ts.isReturnStatement(only) ? only.expression : ts.isExpression(only) ? only : undefined;
}

/** What a function returns for these arguments, if it only returns it and each argument has a parameter of its own. */
export function returnedBy(code: ts.Node, given: readonly Argument[]): Argument | undefined {
  const expression = returnedExpression(code);
  if (!expression || given.some((one) => ts.isSpreadElement(one.expression))) return undefined;
  const scope = new Map<string, Argument | undefined>();
  for (const [index, { name, dotDotDotToken, initializer }] of (code as ts.SignatureDeclaration).parameters.entries()) {
    if (dotDotDotToken || !ts.isIdentifier(name)) return undefined;
    const passed = given[index] && substituted(given[index]);
    scope.set(name.text, passed ?? (initializer && { expression: initializer, scope: new Map(scope) }));
  }
  return { expression, scope };
}

/** The decorators in `(target, key) => { A()(target, key); B()(target, key); }`, if that is all that it does. */
export function appliedBy(code: ts.Node): ts.Expression[] | undefined {
  const parts = partsOf(code).map((one) => (ts.isExpressionStatement(one) ? one.expression : one));
  if (parts.length === 0 || !parts.every(ts.isCallExpression)) return undefined;
  const own = (code as ts.SignatureDeclaration).parameters.map(({ name }) => name.getText());
  const passesOn = ({ arguments: given }: ts.CallExpression) =>
    given.length > 0 && given.every((one, index) => unwrap(one).getText() === own[index]);
  return parts.every(passesOn) ? parts.map(({ expression }) => expression) : undefined;
}
