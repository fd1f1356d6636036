// Finds the decorators of a package on a declaration, and reads their options. The package itself is never loaded.
import { ts } from "ts-morph";
import { unwrap } from "../../syntax.js";

interface DecoratorCall {
  /** Its name in the package, whatever it is imported as. */
  name: string;
  call: ts.CallExpression;
}

export function decoratorsOn(
  checker: ts.TypeChecker,
  declaration: ts.Node,
  from: "class-validator" | "class-transformer",
): DecoratorCall[] {
  const decorators = ts.canHaveDecorators(declaration) ? ts.getDecorators(declaration) : undefined;
  return (decorators ?? []).flatMap(({ expression: call }) => {
    if (!ts.isCallExpression(call)) return [];
    const member = ts.isPropertyAccessExpression(call.expression) ? call.expression : undefined;
    const binding = checker.getSymbolAtLocation(member?.expression ?? call.expression)?.declarations?.[0];
    const module = ts.findAncestor(binding, ts.isImportDeclaration)?.moduleSpecifier;
    const name = member?.name ?? (binding && ts.isImportSpecifier(binding) && (binding.propertyName ?? binding.name));
    return name && module && ts.isStringLiteral(module) && module.text === from ? { name: name.text, call } : [];
  });
}

/** The options in an argument, by name. Undefined unless it is absent or an object whose keys are all written out. */
export function optionsIn(argument: ts.Expression | undefined): Map<string, ts.Node> | undefined {
  const options = new Map<string, ts.Node>();
  if (!argument) return options;
  const literal = unwrap(argument);
  if (!ts.isObjectLiteralExpression(literal)) return undefined;
  for (const property of literal.properties) {
    if (!property.name || ts.isComputedPropertyName(property.name)) return undefined;
    options.set(property.name.text, ts.isPropertyAssignment(property) ? unwrap(property.initializer) : property);
  }
  return options;
}

export const isTrueKeyword = (option: ts.Node | undefined): boolean => option?.kind === ts.SyntaxKind.TrueKeyword;
