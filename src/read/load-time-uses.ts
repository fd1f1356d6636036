// Which of its imports a module reads as it loads. It goes by syntax, and leaves out whatever may not run.
import { ts } from "ts-morph";
import { isShortCircuit } from "./syntax.js";

export interface ImportUse {
  specifier: string;
  /** As the other module exports it. */
  name: string;
  line: number;
  column: number;
}

/** The imports by their local names. A namespace has no `name`. */
function importsOf(file: ts.SourceFile): Map<string, { specifier: string; name?: string }> {
  const imports = new Map<string, { specifier: string; name?: string }>();
  for (const { importClause, moduleSpecifier } of file.statements.filter(ts.isImportDeclaration)) {
    const bindings = importClause?.namedBindings;
    if (!bindings || !ts.isStringLiteral(moduleSpecifier)) continue;
    const specifier = moduleSpecifier.text;
    if (ts.isNamespaceImport(bindings)) imports.set(bindings.name.text, { specifier });
    else {
      for (const { name, propertyName = name } of bindings.elements)
        imports.set(name.text, { specifier, name: propertyName.text });
    }
  }
  return imports;
}

/** The names that are declared below the top level, where they may hide an import or a function. */
function localNamesOf(file: ts.SourceFile): Set<string> {
  const names = new Set<string>();
  function visit(node: ts.Node): void {
    const isLocalFunction = ts.isFunctionDeclaration(node) && node.parent !== file;
    if (ts.isVariableDeclaration(node) || ts.isParameter(node) || ts.isBindingElement(node) || isLocalFunction)
      names.add(node.name?.getText() ?? "");
    ts.forEachChild(node, visit);
  }
  visit(file);
  return names;
}

const isDeferred = (node: ts.Node) =>
  ts.isFunctionLike(node) ||
  ts.isClassLike(node) ||
  ts.isTypeNode(node) ||
  ts.isImportDeclaration(node) ||
  ts.isExportDeclaration(node);

const branches = (node: ts.Node) =>
  ts.isIfStatement(node) ||
  ts.isSwitchStatement(node) ||
  ts.isTryStatement(node) ||
  ts.isConditionalExpression(node) ||
  ts.isIterationStatement(node, false) ||
  (ts.isBinaryExpression(node) && isShortCircuit(node.operatorToken.getText()));

/** What follows such a node in its function runs later, or never. */
const interrupts = (node: ts.Node) => ts.isReturnStatement(node) || ts.isAwaitExpression(node);

const mayInterrupt = (node: ts.Node): boolean =>
  interrupts(node) || (!isDeferred(node) && !!ts.forEachChild(node, mayInterrupt));

/** The uses at the top level, and in the file's own function declarations that are called from there. */
export function loadTimeUses(path: string, text: string): ImportUse[] {
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
  const imports = importsOf(file);
  const hidden = localNamesOf(file);
  const declared = file.statements.filter(ts.isFunctionDeclaration).filter((one) => !one.asteriskToken);
  const uncalled = new Map(declared.map(({ name, body }) => [name?.text, body]));
  const uses: ImportUse[] = [];

  /** True where a function is interrupted. The top level never is, since its importers wait for it. */
  function visit(node: ts.Node, isInFunction: boolean): boolean {
    if (isDeferred(node)) return false;
    if (branches(node)) return isInFunction && mayInterrupt(node);
    if (ts.isIdentifier(node)) visitName(node);
    return ts.forEachChild(node, (child) => visit(child, isInFunction)) || (isInFunction && interrupts(node));
  }

  function visitName(node: ts.Identifier): void {
    const { parent } = node;
    const isLabel = (parent as ts.NamedDeclaration).name === node && !ts.isShorthandPropertyAssignment(parent);
    if (isLabel || hidden.has(node.text)) return;
    const body = ts.isCallExpression(parent) && parent.expression === node && uncalled.get(node.text);
    if (body && uncalled.delete(node.text)) visit(body, true);
    const imported = imports.get(node.text);
    const name = imported?.name ?? (ts.isPropertyAccessExpression(parent) ? parent.name.text : undefined);
    if (!imported || !name) return;
    const { line, character } = file.getLineAndCharacterOfPosition(node.getStart());
    uses.push({ specifier: imported.specifier, name, line: line + 1, column: character + 1 });
  }

  visit(file, false);
  return uses;
}
