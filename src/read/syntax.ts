// Small questions about syntax, which need no type checker.
import { ts } from "ts-morph";

export const isJavaScript = (node: ts.Node): boolean => (node.flags & ts.NodeFlags.JavaScriptFile) !== 0;

export const hasModifier = (node: ts.Node, kind: ts.ModifierSyntaxKind): boolean =>
  ts.canHaveModifiers(node) && (node.modifiers?.some((modifier) => modifier.kind === kind) ?? false);

/** The expression without the parentheses and type assertions around it. */
export function unwrap(expression: ts.Expression): ts.Expression {
  let inner = expression;
  while (
    ts.isParenthesizedExpression(inner) ||
    ts.isAssertionExpression(inner) ||
    ts.isSatisfiesExpression(inner) ||
    ts.isNonNullExpression(inner)
  ) {
    inner = inner.expression;
  }
  return inner;
}

/** Whether `unwrap` takes this node off. */
export const isWrapper = (node: ts.Node): boolean => ts.isExpression(node) && unwrap(node) !== node;

/** False for a name that declares something or is a key. */
export const isReferenceName = (node: ts.Identifier): boolean =>
  ts.isShorthandPropertyAssignment(node.parent) || (node.parent as ts.NamedDeclaration).name !== node;

export const isUndefined = (expression: ts.Expression): boolean => unwrap(expression).getText() === "undefined";

export const isAccess = (node: ts.Node) => ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);

/** The `a` of `a.b[0]`. */
export function rootName(expression: ts.Expression): string | undefined {
  const inner = unwrap(expression);
  return isAccess(inner) ? rootName(inner.expression) : ts.isIdentifier(inner) ? inner.text : undefined;
}

export function isAssignment(node: ts.Node): node is ts.BinaryExpression {
  const operator = ts.isBinaryExpression(node) && node.operatorToken.kind;
  return !!operator && operator >= ts.SyntaxKind.FirstAssignment && operator <= ts.SyntaxKind.LastAssignment;
}

/** The written return type, in TypeScript or in JSDoc. */
export const returnNodeOf = (node: ts.SignatureDeclaration): ts.TypeNode | undefined =>
  node.type ?? (isJavaScript(node) ? ts.getJSDocReturnType(node) : undefined);

/** Whether the node, or any node within it, passes the test. */
export const someNode = (node: ts.Node, test: (node: ts.Node) => boolean): boolean =>
  test(node) || !!ts.forEachChild(node, (child) => someNode(child, test));

/** The class, interface or literal that declares a property, which may be a constructor's parameter. */
export const ownerOf = (declaration: ts.Node): ts.Node =>
  (ts.isParameter(declaration) ? declaration.parent : declaration).parent;

/** Whether this binary operator may skip its right side. */
export const isShortCircuit = (operator: string): boolean => /^(?:&&|\|\||\?\?)=?$/.test(operator);

/** What a function's own `return` statements give. */
export function returnsOf({ body }: ts.FunctionLikeDeclaration): (ts.Expression | undefined)[] {
  if (body && !ts.isBlock(body)) return [body];
  const found: (ts.Expression | undefined)[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isReturnStatement(node)) found.push(node.expression);
    else if (!ts.isExpression(node) && !ts.isFunctionLike(node) && !ts.isClassLike(node)) ts.forEachChild(node, visit);
  };
  if (body) visit(body);
  return found;
}
