// Where a module sends a name that it only passes on. A reading outlasts an edit to a barrel that leaves its routes alone.
import { ts } from "ts-morph";
import { remember } from "../../../templates/runtime/values.js";
import { hasParseErrors } from "../internals.js";
import type { Barrels } from "./barrels.js";
import type { Host } from "./host.js";
import { outlineOf } from "./outline.js";
import { importedBy } from "./reach.js";

interface RouteStep {
  specifier: ts.StringLiteralLike;
  name: string;
  isTypeOnly: boolean;
}

/** By a barrel's path and then by name, a text that changes if the name comes to lead elsewhere. */
export type Routes = Record<string, [name: string, route: string][]>;

/** The exports of other modules that this export may be. There are none if the file itself declares it. */
export function routeStepsOf(file: ts.SourceFile, name: string, barrels: Barrels): RouteStep[] | undefined {
  const { exports, locals } = outlineOf(file);
  const listed = exports.get(name) ?? exports.get("export=");
  if (!listed) {
    const isTypeOnly = ({ parent }: ts.Node) => (parent as ts.ExportDeclaration).isTypeOnly;
    return barrels.starsFor(file, name).map((specifier) => ({ specifier, name, isTypeOnly: isTypeOnly(specifier) }));
  }
  const steps = listed.flatMap((exported) => {
    const isLocal = ts.isExportSpecifier(exported) && !exported.parent.parent.moduleSpecifier;
    return ((isLocal && locals.get((exported.propertyName ?? exported.name).text)) || [exported]).map((node) => {
      const imported = importedBy(node);
      return imported && { ...imported, isTypeOnly: [exported, node].some(ts.isTypeOnlyImportOrExportDeclaration) };
    });
  });
  return steps.every((step) => step !== undefined) ? steps : undefined;
}

/** It has nothing but imports and exports that parse, and no comment that could hold a tag or a reference. */
function isPlainBarrel(file: ts.SourceFile): boolean {
  return (
    !hasParseErrors(file) &&
    file.statements.every((one) => ts.isExportDeclaration(one) || (ts.isImportDeclaration(one) && one.importClause)) &&
    !/\/\*\*|\/\/\/|\ufffd/.test(file.text)
  );
}

/** Gives a function for the route of a name through a plain barrel. There is none through any other file. */
export function routeFinder(host: Host, barrels: Barrels) {
  const verdicts = new Map<ts.SourceFile, boolean>();
  return (file: ts.SourceFile, name: string): string | undefined => {
    const steps = remember(verdicts, file, () => isPlainBarrel(file)) && routeStepsOf(file, name, barrels);
    if (!steps || steps.length === 0) return undefined;
    const targetOf = ({ specifier }: RouteStep) => host.resolve(specifier, file).resolvedModule?.resolvedFileName;
    return JSON.stringify(steps.map((step) => [targetOf(step), step.name, step.isTypeOnly]));
  };
}
