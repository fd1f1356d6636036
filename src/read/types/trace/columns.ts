// Drizzle makes a row from the object in `select({ … })`, so the row's properties are declared there and not in the table.
import { ts } from "ts-morph";
import { symbolAt, throughImports } from "../../compiler.js";
import { unwrap } from "../../syntax.js";

const isFromDrizzle = (type: ts.Type) =>
  type.getSymbol()?.declarations?.some((one) => one.getSourceFile().fileName.includes("/drizzle-orm/"));

/** The property that an expression reads, directly or through variables. */
function propertyReadBy(checker: ts.TypeChecker, expression: ts.Expression): ts.Symbol | undefined {
  const seen = new Set<ts.Node>();
  for (let node = unwrap(expression); !seen.has(node); ) {
    seen.add(node);
    const symbol = ts.isShorthandPropertyAssignment(node.parent)
      ? throughImports(checker, checker.getShorthandAssignmentValueSymbol(node.parent))
      : symbolAt(checker, ts.isElementAccessExpression(node) ? node.argumentExpression : node);
    const declaration = symbol?.valueDeclaration;
    if (declaration && ts.isBindingElement(declaration))
      return checker
        .getTypeAtLocation(declaration.parent)
        .getProperty((declaration.propertyName ?? declaration.name).getText());
    if (!declaration || !ts.isVariableDeclaration(declaration) || !declaration.initializer) return symbol;
    node = unwrap(declaration.initializer);
  }
  return undefined;
}

/** The column that a property selects under the column's own name, as in `{ salary: users.salary }`. */
export function selectedColumnsOf(checker: ts.TypeChecker, { name, declarations = [] }: ts.Symbol): ts.Symbol[] {
  return declarations.flatMap((one) => {
    const value = ts.isPropertyAssignment(one) ? one.initializer : ts.isShorthandPropertyAssignment(one) && one.name;
    // An object that copies a value out of a row is the author's choice to send it.
    if (!value || ts.isCallExpression(value) || !isFromDrizzle(checker.getTypeAtLocation(one))) return [];
    const column = propertyReadBy(checker, value);
    return column?.name === name && column.flags & ts.SymbolFlags.Property ? column : [];
  });
}
