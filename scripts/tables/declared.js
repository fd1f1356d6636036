// Declarations are read from their syntax and not imported, since their modules may need the very files that are out of date.
import { readFileSync } from "node:fs";
import { ts } from "@ts-morph/common";

/** A string, a number, `true`, or an object literal of these. Any other expression is given as `{ code }`. */
function dataIn(node) {
  if (ts.isSatisfiesExpression(node) || ts.isAsExpression(node)) return dataIn(node.expression);
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (node.kind === ts.SyntaxKind.TrueKeyword) return true;
  if (!ts.isObjectLiteralExpression(node)) return { code: node.getText() };
  const named = node.properties.filter(({ name }) => name);
  return Object.fromEntries(named.map((one) => [one.name.text, dataIn(one.initializer ?? one)]));
}

/** The value that a file gives to a top-level constant, or undefined if it declares none of that name. */
export function declaredIn(file, name) {
  const { statements } = ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true);
  const declarations = statements.flatMap((statement) => statement.declarationList?.declarations ?? []);
  const found = declarations.find((one) => one.name.text === name);
  return found && dataIn(found.initializer);
}
