// Tells a `@Transform` that only converts its value from one that may mask it.
import { ts } from "ts-morph";
import { isUndefined, unwrap } from "../syntax.js";
import { returnedExpression } from "./wrappers.js";

/** These keep all that a value says. `Boolean` and `slice` do not. */
const FUNCTIONS = /^(?:String|Number|BigInt|Date|(?:Number\.)?parse(?:Float|Int)|JSON\.(?:parse|stringify))$/;
const METHODS = /^(?:trim(?:Start|End)?|to(?:Lower|Upper)Case|to(?:ISO|Hex)?String|toNumber|getTime)$/;
/** What a flag in a query string is compared with. */
const FLAG = /^["']?(?:true|1)["']?$/;

const { SyntaxKind } = ts;

const isNothing = (node: ts.Expression) => isUndefined(node) || node.kind === SyntaxKind.NullKeyword;

/** The ways in which a callback with this parameter can spell the value of `property`. */
function spellingsOf(parameter: ts.BindingName, property: string): string[] {
  const local = (key: string) =>
    ts.isObjectBindingPattern(parameter)
      ? parameter.elements.find((one) => (one.propertyName ?? one.name).getText() === key)?.name.getText()
      : `${parameter.getText()}.${key}`;
  const [value, holder, key] = ["value", "obj", "key"].map(local);
  // MongoDB keeps a document's `id` as `_id`.
  const accesses = [`.${property}`, ...(property === "id" ? ["._id"] : []), ...(key ? [`[${key}]`] : [])];
  return [...(value ? [value] : []), ...(holder ? accesses.map((access) => holder + access) : [])];
}

/** Whether a callback is known to give the whole value of `property`, in the same form or another. */
export function onlyConverts(callback: ts.Node, property: string): boolean {
  const result = returnedExpression(callback);
  const parameter = result && (callback as ts.SignatureDeclaration).parameters[0];
  if (!result || !parameter) return false;
  const spellings = spellingsOf(parameter.name, property);
  const isValue = (node: ts.Expression) => spellings.includes(unwrap(node).getText().replaceAll("?.", "."));

  const isMissing = (test: ts.Expression) =>
    ts.isBinaryExpression(test) &&
    /^===?$/.test(test.operatorToken.getText()) &&
    isValue(test.left) &&
    isNothing(test.right);

  function keeps(expression: ts.Expression): boolean {
    const node = unwrap(expression);
    if (ts.isCallOrNewExpression(node)) {
      const { expression: callee, arguments: [argument, another] = [] } = node;
      // A second argument is a radix, or else may choose what is kept.
      if (argument)
        return (!another || ts.isNumericLiteral(another)) && FUNCTIONS.test(callee.getText()) && keeps(argument);
      return ts.isPropertyAccessExpression(callee) && METHODS.test(callee.name.text) && keeps(callee.expression);
    }
    if (ts.isArrayLiteralExpression(node)) return node.elements.length === 1 && node.elements.every(keeps);
    if (ts.isPrefixUnaryExpression(node)) return node.operator === SyntaxKind.PlusToken && keeps(node.operand);
    if (ts.isConditionalExpression(node)) {
      // Under any other condition, to give nothing may be to hide the value from some users.
      if (isValue(node.condition) && isNothing(node.whenFalse)) return keeps(node.whenTrue);
      return (isMissing(node.condition) || keeps(node.whenTrue)) && keeps(node.whenFalse);
    }
    if (!ts.isBinaryExpression(node)) return isValue(node);
    switch (node.operatorToken.kind) {
      case SyntaxKind.QuestionQuestionToken:
      case SyntaxKind.BarBarToken:
        return keeps(node.left);
      case SyntaxKind.AmpersandAmpersandToken:
        return isValue(node.left) && keeps(node.right);
      case SyntaxKind.EqualsEqualsEqualsToken:
        return keeps(node.left) && FLAG.test(node.right.getText());
      default:
        return false;
    }
  }
  return keeps(result);
}
