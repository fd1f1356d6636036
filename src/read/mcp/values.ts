// Where a value comes from and where it goes, as far as its own file shows.
import { ts } from "ts-morph";
import type { ToolReader } from "../reader.js";
import { isAccess, isWrapper, unwrap } from "../syntax.js";
import { methodName, takesWording } from "./call-names.js";

/** Where the name of a parameter or of a local declaration is used. */
export function usesOf({ name, parent }: ts.NamedDeclaration, { checker }: ToolReader): ts.Node[] {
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

export const isConst = ({ parent }: ts.VariableDeclaration): boolean => !!(parent.flags & ts.NodeFlags.Const);

export const declarationOf = (name: ts.Node, { checker }: ToolReader): ts.Node | undefined =>
  checker.getSymbolAtLocation(name)?.valueDeclaration;

/** What a constant was set to, or else the node itself. */
export function writtenValue(node: ts.Node, reader: ToolReader): ts.Node {
  const declared = ts.isIdentifier(node) ? declarationOf(node, reader) : undefined;
  const isOwn = declared?.getSourceFile() === node.getSourceFile();
  const value = isOwn && ts.isVariableDeclaration(declared) && isConst(declared) && declared.initializer;
  return value ? unwrap(value) : node;
}

/** Whether the call's value goes into another. One that is awaited or dropped was made for what it does. */
export const isForValue = ({ parent }: ts.Node): boolean =>
  !ts.isAwaitExpression(parent) && !ts.isVoidExpression(parent) && !ts.isExpressionStatement(parent);

/** The expression that has the value of `node`, or a part of it. */
function carrierOf(node: ts.Node): ts.Node | undefined {
  const { parent } = node;
  if (ts.isConditionalExpression(parent)) return parent.condition === node ? undefined : parent;
  if (ts.isBinaryExpression(parent))
    return /^(?:\?\?|\|\||&&)$/.test(parent.operatorToken.getText()) ? parent : undefined;
  if (ts.isCallExpression(parent)) return parent.expression === node && methodName(node) ? parent : undefined;
  return isAccess(parent) || isWrapper(parent) ? parent : undefined;
}

const PARTS = [ts.SyntaxKind.TemplateSpan, ts.SyntaxKind.PropertyAssignment, ts.SyntaxKind.ShorthandPropertyAssignment];

/**
 * Whether a value goes only into text, a field, a log or an error, where no promise would be waited for.
 * A value that is returned as it is may be the promise of an action.
 */
export function isWording(node: ts.Node, reader: ToolReader, seen: ts.Node[] = []): boolean {
  const { parent } = node;
  const carrier = carrierOf(node);
  if (carrier) return isWording(carrier, reader, seen);
  if (ts.isVariableDeclaration(parent)) {
    const uses = seen.includes(parent) ? [] : usesOf(parent, reader);
    return uses.length > 0 && uses.every((use) => isWording(use, reader, [...seen, parent]));
  }
  if (ts.isCallOrNewExpression(parent)) return parent.expression !== node && takesWording(parent.expression);
  if (ts.isBinaryExpression(parent)) return parent.operatorToken.kind === ts.SyntaxKind.PlusToken;
  return ts.isThrowStatement(parent) || PARTS.includes(parent.kind);
}
