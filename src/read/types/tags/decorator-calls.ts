// Finds the decorators of a package on a declaration, and reads their options. The package itself is never loaded.
import { ts } from "ts-morph";
import { remember } from "../../../../templates/runtime/values.js";
import { finding } from "../../../diagnostics/finding.js";
import type { Given } from "../../decorators/arguments.js";
import type { DecoratorCall } from "../../decorators/index.js";
import type { Trail } from "../../decorators/names.js";
import type { DecoratorPackage } from "../../decorators/packages.js";
import { resolvedPathOf } from "../../internals.js";
import type { ToolReader } from "../../reader.js";
import { asWritten } from "./built-classes.js";

export interface LoadedCall extends DecoratorCall {
  /** The checker may be asked about its arguments. */
  isLoaded: boolean;
}

/** A trail belongs to one program. */
const followed = new WeakMap<Trail, boolean>();

export function decoratorsOn(reader: ToolReader, declared: ts.Node, from: DecoratorPackage): LoadedCall[] {
  const { decorators, program } = reader;
  const declaration = asWritten(reader, declared);
  const isInProgram = (file: ts.SourceFile) => program.getSourceFile(file.fileName) === file;
  function follow(trail: Trail): boolean {
    if (![...trail.files].every(isInProgram)) decorators.watch(trail);
    return [...trail.imports.keys()].every((one) => resolvedPathOf(program, one as ts.StringLiteral));
  }
  const written = ts.canHaveDecorators(declaration) ? ts.getDecorators(declaration) : undefined;
  return (written ?? []).flatMap((decorator) => {
    const { calls, trails, unresolved } = decorators.expand(decorator);
    if (declaration !== declared) reportUnresolved(reader, decorator, [...unresolved]);
    const isFollowed = trails.every((trail) => remember(followed, trail, () => follow(trail)));
    if (!isFollowed) for (const trail of trails) decorators.watch(trail);
    const isAtHand = (file: ts.SourceFile) =>
      file === declaration.getSourceFile() || decorators.siblings.isSource(file) || (isFollowed && isInProgram(file));
    return calls
      .filter((call) => call.from === from)
      .map((call) => ({ ...call, isLoaded: argumentNodes(call).every((one) => isAtHand(one.getSourceFile())) }));
  });
}

/** Nothing else checks the imports of a built sibling's source, and a lost wrapper may be what hides a property. */
function reportUnresolved(reader: ToolReader, decorator: ts.Decorator, unresolved: ts.StringLiteralLike[]): void {
  const lost = unresolved.find(reader.decorators.siblings.mayHideWrapper);
  if (!lost) return;
  const message = `${lost.getText()} cannot be resolved, so what ${decorator.getText()} does is unknown.`;
  const next = "Import it by a relative path, add its alias to `paths` in that package's tsconfig, or install it.";
  reader.report(finding("unknown-tags", { message, next, ...reader.placeOf(lost) }));
}

/** The arguments and their options, which a wrapper may have taken from another file. */
export const argumentNodes = ({ args }: DecoratorCall): ts.Node[] =>
  args.flatMap((one) => (one ? [one.expression, ...(one.options?.values() ?? [])] : []));

/** The options in an argument, by name. Undefined unless it is absent or an object whose keys are all known. */
export const optionsIn = (argument: Given | undefined): Given["options"] => (argument ? argument.options : new Map());

/** Whether an option is left out or written as `false`. */
export const isOff = (option: ts.Node | undefined): boolean => !option || option.kind === ts.SyntaxKind.FalseKeyword;

export const isTrueKeyword = (option: ts.Node | undefined): boolean => option?.kind === ts.SyntaxKind.TrueKeyword;

export const PLAIN_WRAPPER =
  "Write the decorators on the class itself, or have the wrapper only return them, alone or in `applyDecorators(…)`.";
