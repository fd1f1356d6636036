// Finds each decorator that some code names, itself or through the user's functions and variables.
import { ts } from "ts-morph";
import { remember } from "../../../templates/runtime/values.js";
import { rootName } from "../syntax.js";
import { argumentsOf, type Given, NO_SCOPE, type Scope } from "./arguments.js";
import { isName, type Names, type Trail } from "./names.js";
import { type DecoratorPackage, isDecoratorPackage, packageExporting } from "./packages.js";

export interface Mention {
  from: DecoratorPackage;
  /** Its name in the package, whatever it is imported as. */
  name: string;
  /** One that is left out, or is `undefined`, holds `undefined`. */
  args: readonly (Given | undefined)[];
}

interface Scan {
  mentions: Mention[];
  /** The user's functions and variables that the code names. */
  declarations: Set<ts.Node>;
}

/** Looks at this code alone, and at what was passed for the parameters that it names. */
export function scan(start: ts.Node, scope: Scope, { resolve }: Names): Scan {
  const found: Scan = { mentions: [], declarations: new Set() };
  const pending: [ts.Node, Scope][] = [[start, scope]];
  for (const [node, scope] of pending) {
    // The decorators in a class are on that class.
    if (ts.isClassLike(node) || ts.isTypeNode(node)) continue;
    if (!isName(node)) {
      const { name } = node as ts.NamedDeclaration;
      const isLabel = (child: ts.Node) => child === name && !ts.isShorthandPropertyAssignment(node);
      ts.forEachChild(node, (child) => void (isLabel(child) || pending.push([child, scope])));
      continue;
    }
    const root = rootName(node) ?? "";
    const passed = scope.get(root);
    if (passed) pending.push([passed.expression, passed.scope]);
    const named = scope.has(root) ? undefined : resolve(node);
    if (!named) continue;
    if ("code" in named) found.declarations.add(named.code);
    else if (isDecoratorPackage(named.from) && packageExporting(named.name) === named.from) {
      const { parent } = node;
      const isCalled = ts.isCallExpression(parent) && parent.expression === node;
      // Code that cannot be read may change its parameters, so they are not filled in.
      const args = isCalled ? argumentsOf(parent, NO_SCOPE).args : [{ expression: node, isRest: true }];
      found.mentions.push({ from: named.from, name: named.name, args });
    }
  }
  return found;
}

export interface Search {
  mentions: Mention[];
  trail: Trail;
}

/** Gives the search of a declaration and of all that it leads to, which may be much of a project and so is done once. */
export function createSearch(newNames: () => Names): (declaration: ts.Node) => Search {
  const scans = new Map<ts.Node, Scan & { trail: Trail }>();
  const searches = new Map<ts.Node, Search>();

  function scanAnew(declaration: ts.Node) {
    const names = newNames();
    return { ...scan(declaration, NO_SCOPE, names), trail: names.trail };
  }

  function search(start: ts.Node): Search {
    const all: Search = { mentions: [], trail: { imports: new Map(), files: new Set() } };
    const reached = new Set([start]);
    for (const declaration of reached) {
      const { mentions, declarations, trail } = remember(scans, declaration, () => scanAnew(declaration));
      all.mentions.push(...mentions);
      for (const [specifier, path] of trail.imports) all.trail.imports.set(specifier, path);
      for (const file of trail.files) all.trail.files.add(file);
      for (const next of declarations) reached.add(next);
    }
    return all;
  }

  return (declaration) => remember(searches, declaration, () => search(declaration));
}
