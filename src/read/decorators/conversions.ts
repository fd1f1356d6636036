// Tells a `@Transform` that only converts its value from one that may mask it.
import { ts } from "ts-morph";
import { isUndefined, unwrap } from "../syntax.js";
import { returnedExpression } from "./wrappers.js";

/** These keep all that a value says. `parseInt` and `slice` do not. */
const FUNCTIONS = /^(?:String|Number|BigInt|Date|parseFloat|JSON\.(?:parse|stringify))$/;
const METHODS = /^(?:trim(?:Start|End)?|to(?:Lower|Upper)Case|to(?:ISO|Hex)?String|toNumber|getTime)$/;
/** What a flag in a query string is compared with. */
const FLAG = /^["']?(?:true|1)["']?$/;

const { SyntaxKind } = ts;

/** The ways in which a callback with this parameter can spell the value of `property`. */
function spellingsOf(parameter: ts.BindingName, property: string): string[] {
  const local = (key: string) =>
    ts.isObjectBindingPattern(parameter)
      ? parameter.elements.find((one) => (one.propertyName ?? one.name).getText() === key)?.name.getText()
      : `${parameter.getText()}.${key}`;
  const [value, holder, key] = ["value", "obj", "key"].map(local);
  return [value, holder && `${holder}.${property}`, holder && key && `${holder}[${key}]`].flatMap((one) => one ?? []);
}

/** Whether a callback is known to give the whole value of `property`, in the same form or another. */
export function onlyConverts(callback: ts.Node, property: string): boolean {
  const result = returnedExpression(callback);
  const parameter = result && (callback as ts.SignatureDeclaration).parameters[0];
  if (!result || !parameter) return false;
  const spellings = spellingsOf(parameter.name, property);
  const isValue = (node: ts.Expression) => spellings.includes(unwrap(node).getText().replaceAll("?.", "."));

  function keeps(expression: ts.Expression): boolean {
    const node = unwrap(expression);
    if (ts.isCallOrNewExpression(node)) {
      const { expression: callee, arguments: [argument, another] = [] } = node;
      if (argument) return !another && FUNCTIONS.test(callee.getText()) && keeps(argument);
      return ts.isPropertyAccessExpression(callee) && METHODS.test(callee.name.text) && keeps(callee.expression);
    }
    if (ts.isPrefixUnaryExpression(node)) return node.operator === SyntaxKind.PlusToken && keeps(node.operand);
    if (ts.isConditionalExpression(node)) {
      // Under any other condition, to give nothing may be to hide the value from some users.
      const isAbsent = isValue(node.condition) && (isUndefined(node.whenFalse) || node.whenFalse.getText() === "null");
      return keeps(node.whenTrue) && (isAbsent || keeps(node.whenFalse));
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
