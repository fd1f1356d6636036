// Finds the decorators of a package on a declaration, and reads their options. The package itself is never loaded.
import { ts } from "ts-morph";
import type { DecoratorCall } from "../../decorators/index.js";
import type { DecoratorPackage } from "../../decorators/packages.js";
import { resolvedPathOf } from "../../internals.js";
import type { Reader } from "../../reader.js";
import { unwrap } from "../../syntax.js";

export interface LoadedCall extends DecoratorCall {
  /** The checker may be asked about its arguments. */
  isLoaded: boolean;
}

export function decoratorsOn(
  { decorators, program }: Reader,
  declaration: ts.Node,
  from: DecoratorPackage,
): LoadedCall[] {
  const written = ts.canHaveDecorators(declaration) ? ts.getDecorators(declaration) : undefined;
  return (written ?? []).flatMap((decorator) => {
    const { calls, imports, files } = decorators.expand(decorator);
    const isFollowed = [...imports.keys()].every((one) => resolvedPathOf(program, one as ts.StringLiteral));
    const isInProgram = (file: ts.SourceFile) => isFollowed && program.getSourceFile(file.fileName) === file;
    for (const file of files) if (!isInProgram(file)) decorators.watch(file);
    const isAtHand = (file: ts.SourceFile) => file === declaration.getSourceFile() || isInProgram(file);
    return calls
      .filter((call) => call.from === from)
      .map((call) => ({ ...call, isLoaded: call.args.every((one) => isAtHand(one.getSourceFile())) }));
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

export const PLAIN_WRAPPER =
  "Write the decorators on the class itself, or have the wrapper only return them, alone or in `applyDecorators(…)`.";
