// What a name in a decorator stands for, found from syntax alone.
import { ts } from "ts-morph";
import type { Barrels } from "../loading/barrels.js";
import type { Host } from "../loading/host.js";
import { outlineOf } from "../loading/outline.js";
import { createBindings } from "../schemas/bindings.js";
import { declarationOf, settled } from "../schemas/origin.js";
import { unwrap } from "../syntax.js";
import { isDecoratorPackage, packageExporting } from "./packages.js";

/** An export of a package, or the user's own code: a function, a class or the value of a variable. */
export type Named = { from: string; name: string } | { code: ts.Node };

export interface Names {
  /** For a name, or a chain such as `cv.Max`. */
  resolve(expression: ts.Expression): Named | undefined;
  trail: Trail;
  /** The imports in a built sibling's source that lead nowhere. */
  unresolved: Set<ts.StringLiteralLike>;
}

/** What was looked through to resolve some names. */
export interface Trail {
  /** The imports of the user's own files, with the path of each file. A built sibling's source is never loaded, so is left out. */
  imports: Map<ts.StringLiteralLike, string>;
  /** The files that those led to. A built package's is its source, or failing that its JavaScript. */
  files: Set<ts.SourceFile>;
}

export const isName = (node: ts.Node): node is ts.Identifier | ts.PropertyAccessExpression =>
  ts.isIdentifier(node) || (ts.isPropertyAccessExpression(node) && isName(unwrap(node.expression)));

/** Each has bindings of its own, since one that was remembered from another would leave nothing on this trail. */
export function createNames(host: Host, barrels: Barrels, isInSibling: (path: string) => boolean): Names {
  const imports: Trail["imports"] = new Map();
  const files: Trail["files"] = new Set();
  const unresolved: Names["unresolved"] = new Set();

  function ownPathOf(specifier: ts.StringLiteralLike): string | undefined {
    if (isDecoratorPackage(specifier.text)) return undefined;
    const from = specifier.getSourceFile();
    const path = host.resolve(specifier, from).resolvedModule?.resolvedFileName;
    if (path === undefined && isInSibling(from.fileName)) unresolved.add(specifier);
    return path?.includes("/node_modules/") ? undefined : path;
  }

  const recording: Host = {
    ...host,
    resolve(specifier, from) {
      const path = ownPathOf(specifier);
      if (path === undefined) return { resolvedModule: undefined };
      if (!isInSibling(path)) imports.set(specifier, path);
      return host.resolve(specifier, from);
    },
    parse(path) {
      const file = host.parse(path);
      if (file) files.add(file);
      return file;
    },
  };
  // The index of a barrel is made under this project's `paths`, which are not a sibling's.
  const starsFor: Barrels["starsFor"] = (file, name) =>
    isInSibling(file.fileName) ? outlineOf(file).stars : barrels.starsFor(file, name);
  const bindings = createBindings(recording, {
    ...barrels,
    // A barrel may pass on all of several packages, and only the name tells which of them it is from.
    starsFor: (file, name) =>
      starsFor(file, name).filter((star) => star.text === packageExporting(name) || ownPathOf(star)),
  });

  function resolve(expression: ts.Expression, after: string[] = [], seen = new Set<ts.Node>()): Named | undefined {
    const members = [...after];
    let root = unwrap(expression);
    for (; ts.isPropertyAccessExpression(root); root = unwrap(root.expression)) members.unshift(root.name.text);
    const written = ts.isIdentifier(root) ? declarationOf(bindings, { root, members }) : undefined;
    const { binding, members: rest = [] } = (written && settled(bindings, written)) ?? {};
    if (binding?.kind === "package") return { from: binding.hop.specifier.text, name: rest.at(-1) ?? binding.hop.name };
    // The last declaration of an overloaded function is the one with its body.
    const declaration = binding?.kind === "local" ? binding.nodes.at(-1) : undefined;
    if (binding?.kind !== "local" || !declaration || seen.has(declaration)) return undefined;
    const path = [...destructuredKey(declaration, binding.name), ...rest.filter((one) => one !== null)];
    const code = codeOf(declaration);
    return isName(code) ? resolve(code, path, seen.add(declaration)) : { code: path.reduce(memberOf, code) };
  }

  return { resolve, trail: { imports, files }, unresolved };
}

/** The `a` of `const { a: name } = …`, if that is how the name is declared. */
function destructuredKey(declaration: ts.Node, name: string): string[] {
  if (!ts.isVariableDeclaration(declaration) || !ts.isObjectBindingPattern(declaration.name)) return [];
  const elements = declaration.name.elements.filter((one) => one.name.getText() === name);
  return elements.map((one) => (one.propertyName ?? one.name).getText());
}

function codeOf(declaration: ts.Node): ts.Node {
  if (ts.isShorthandPropertyAssignment(declaration)) return declaration.name;
  if (ts.isExportAssignment(declaration)) return unwrap(declaration.expression);
  const { initializer } = declaration as { initializer?: ts.Expression };
  return initializer ? unwrap(initializer) : declaration;
}

/** A member that is written out in an object, a class or a namespace. Otherwise it is somewhere in `code`. */
function memberOf(code: ts.Node, name: string): ts.Node {
  const statements =
    ts.isModuleDeclaration(code) && code.body && ts.isModuleBlock(code.body) ? code.body.statements : [];
  const members: readonly ts.Node[] = ts.isObjectLiteralExpression(code)
    ? code.properties
    : ts.isClassLike(code)
      ? code.members
      : statements.flatMap((one): readonly ts.Node[] =>
          ts.isVariableStatement(one) ? one.declarationList.declarations : [one],
        );
  const member = members.findLast((one) => (one as ts.NamedDeclaration).name?.getText() === name);
  return member ? codeOf(member) : code;
}
