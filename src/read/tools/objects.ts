// The object literals whose methods may be tools: one that a file exports, or one that an exported factory returns.
import { ts } from "ts-morph";
import { annotationOf } from "../compiler.js";
import { returnNodeOf, unwrap } from "../syntax.js";

/** `Object.freeze` and its like give back the object that they are given. */
export function keptBy(call: ts.Node): ts.Expression | undefined {
  if (!ts.isCallExpression(call) || !ts.isPropertyAccessExpression(call.expression)) return undefined;
  const { expression, name } = call.expression;
  const keeps =
    ts.isIdentifier(expression) &&
    /^(?:Object\.(?:freeze|seal)|Promise\.resolve)$/.test(`${expression.text}.${name.text}`);
  return keeps ? call.arguments[0] : undefined;
}

/** The literals that an expression may be. It may name a `const` among the `statements` around it. */
export function objectsIn(
  expression: ts.Expression | undefined,
  statements: readonly ts.Statement[] = [],
): ts.ObjectLiteralExpression[] {
  const inner = expression && unwrap(expression);
  if (!inner) return [];
  if (ts.isObjectLiteralExpression(inner)) return [inner];
  if (!ts.isIdentifier(inner)) return keptBy(inner) ? objectsIn(keptBy(inner), statements) : [];
  const variables = statements.filter(ts.isVariableStatement).flatMap((one) => one.declarationList.declarations);
  return objectsIn(variables.find(({ name }) => ts.isIdentifier(name) && name.text === inner.text)?.initializer);
}

export const bodyStatements = ({ body }: ts.FunctionLikeDeclaration): readonly ts.Statement[] =>
  body && ts.isBlock(body) ? body.statements : [];

/** The member of a literal that holds the local value `local`, as in `{ charge }` or `{ pay: charge }`. */
export function memberHolding(literal: ts.ObjectLiteralExpression, local: string): ts.ObjectLiteralElement | undefined {
  return literal.properties.find((member) => {
    const value = ts.isPropertyAssignment(member)
      ? unwrap(member.initializer)
      : ts.isShorthandPropertyAssignment(member) && member.name;
    return value && ts.isIdentifier(value) && value.text === local;
  });
}

/** The types that are written for an expression, innermost first: in `as`, in `satisfies`, on its variable or its function. */
export function typesWrittenFor(expression: ts.Node): ts.TypeNode[] {
  const { parent } = expression;
  if (ts.isAssertionExpression(parent) || ts.isSatisfiesExpression(parent)) {
    return [...(ts.isConstTypeReference(parent.type) ? [] : [parent.type]), ...typesWrittenFor(parent)];
  }
  if (ts.isParenthesizedExpression(parent) || keptBy(parent) === expression) return typesWrittenFor(parent);
  if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) {
    const type = annotationOf(parent);
    return type ? [type] : [];
  }
  const returner =
    (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) && ts.findAncestor(parent, ts.isFunctionLike);
  const type = returner && returnNodeOf(returner);
  return type ? [type] : [];
}

/** `satisfies` only checks an object, but any other written type takes the place of its own. */
export const isRetyped = (literal: ts.ObjectLiteralExpression): boolean =>
  typesWrittenFor(literal).some(({ parent }) => !ts.isSatisfiesExpression(parent));
