// Where the project names a declaration, in any file and under any name that an import or an export gives it.
import { Node, type Project, SyntaxKind } from "ts-morph";
import { remember } from "../../templates/runtime/values.js";
import { addTo } from "../model/multimap.js";
import { grouped, originsOf, usesOf } from "./syntax.js";

/** Gives the uses of a declaration as a value, and the names in patterns that take it out of an object or a module. */
export type References = (declaration: Node) => Node[];

const NAMES = [SyntaxKind.Identifier, SyntaxKind.PrivateIdentifier];

/** In `const { a: b } = c`, `a` stands for a property of `c`. */
function declarationsAt(name: Node): Node[] {
  const element = name.getParentIfKind(SyntaxKind.BindingElement);
  if (!element || (element.getPropertyNameNode() ?? element.getNameNode()) !== name) return originsOf(name);
  const property = element.getParent().getType().getProperty(name.getText());
  return (property?.getAliasedSymbol() ?? property)?.getDeclarations() ?? [];
}

function isValueUse(name: Node): boolean {
  const parent = name.getParentOrThrow();
  if (Node.isPropertyAccessExpression(parent) || Node.isShorthandPropertyAssignment(parent)) return true;
  if (Node.isBindingElement(parent)) return true;
  const isDeclared = (parent.compilerNode as { name?: unknown }).name === name.compilerNode;
  const isInType = Node.isTypeReference(parent) || Node.isTypeQuery(parent) || Node.isQualifiedName(parent);
  return !isDeclared && !isInType && !Node.isImportSpecifier(parent) && !Node.isExportSpecifier(parent);
}

/** The names that imports and exports give to declarations in place of their own. */
function otherNamesIn(project: Project): Map<Node, string[]> {
  const names = new Map<Node, string[]>();
  for (const file of project.getSourceFiles()) {
    const imports = file.getImportDeclarations();
    const specifiers = [
      ...imports.flatMap((one) => one.getNamedImports()),
      ...file.getExportDeclarations().flatMap((one) => one.getNamedExports()),
    ];
    const aliases = [
      ...imports.flatMap((one) => one.getDefaultImport() ?? []),
      ...specifiers.flatMap((one) => one.getAliasNode() ?? []),
    ];
    for (const alias of aliases) for (const origin of originsOf(alias)) addTo(names, origin, alias.getText());
    const exported = file.getDefaultExportSymbol();
    for (const origin of (exported?.getAliasedSymbol() ?? exported)?.getDeclarations() ?? [])
      addTo(names, origin, "default");
  }
  return names;
}

/** No other file can name a parameter, or a variable of a function or a loop. */
const isLocal = (declaration: Node): boolean =>
  (Node.isParameterDeclaration(declaration) && !declaration.isParameterProperty()) ||
  ((Node.isVariableDeclaration(declaration) || Node.isBindingElement(declaration)) &&
    !!declaration.getFirstAncestor((one) => Node.isBlock(one) || Node.isSignaturedDeclaration(one)));

/** The compiler is asked once about each identifier, and only if it has a wanted name. It holds until the project is edited. */
export function referenceFinder(project: Project): References {
  const byFile = new Map<Node, Map<string, Node[]>>();
  const byName = new Map<string, Map<Node, Node[]>>();
  let otherNames: Map<Node, string[]> | undefined;

  function named(name: string): Node[] {
    const files = project.getSourceFiles().filter((file) => file.getFullText().includes(name));
    return files.flatMap((file) => {
      const all = () =>
        grouped(
          NAMES.flatMap((kind): Node[] => file.getDescendantsOfKind(kind)),
          (one) => [one.getText()],
        );
      return remember(byFile, file, all).get(name)?.filter(isValueUse) ?? [];
    });
  }

  return (declaration) => {
    const own = Node.hasName(declaration) ? [declaration.getName()] : [];
    if (isLocal(declaration)) return own.flatMap((name) => usesOf(declaration, name));
    otherNames ??= otherNamesIn(project);
    return [...new Set([...own, ...(otherNames.get(declaration) ?? [])])].flatMap(
      (name) => remember(byName, name, () => grouped(named(name), declarationsAt)).get(declaration) ?? [],
    );
  };
}
