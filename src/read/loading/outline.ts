import { ts } from "ts-morph";
import { addTo } from "../../model/multimap.js";

/** A module's top level, known from its syntax alone. */
interface Outline {
  /** The declarations and imports of each name. */
  locals: Map<string, ts.Node[]>;
  exports: Map<string, ts.Node[]>;
  /** The modules of `export * from`. */
  stars: ts.StringLiteralLike[];
}

const outlines = new WeakMap<ts.SourceFile, Outline>();

export function outlineOf(file: ts.SourceFile): Outline {
  let outline = outlines.get(file);
  if (!outline) {
    outline = { locals: new Map(), exports: new Map(), stars: [] };
    for (const statement of file.statements) addStatement(outline, statement);
    outlines.set(file, outline);
  }
  return outline;
}

function addStatement({ locals, exports, stars }: Outline, statement: ts.Statement): void {
  if (ts.isExportAssignment(statement)) {
    addTo(exports, statement.isExportEquals ? "export=" : "default", statement);
  } else if (ts.isExportDeclaration(statement)) {
    const { exportClause: clause, moduleSpecifier: module } = statement;
    if (clause)
      for (const node of ts.isNamedExports(clause) ? clause.elements : [clause]) addTo(exports, node.name.text, node);
    else if (module && ts.isStringLiteralLike(module)) stars.push(module);
  } else {
    for (const node of declarationsIn(statement)) {
      const flags = ts.getCombinedModifierFlags(node);
      const names = boundNames(ts.getNameOfDeclaration(node));
      for (const name of names) addTo(locals, name, node);
      if (flags & ts.ModifierFlags.Default) addTo(exports, "default", node);
      else if (flags & ts.ModifierFlags.Export) for (const name of names) addTo(exports, name, node);
    }
  }
}

function declarationsIn(statement: ts.Statement): readonly ts.Declaration[] {
  if (ts.isVariableStatement(statement)) return statement.declarationList.declarations;
  if (!ts.isImportDeclaration(statement)) return "name" in statement ? [statement as ts.DeclarationStatement] : [];
  const clause = statement.importClause;
  const bindings = clause?.namedBindings;
  const named = bindings ? (ts.isNamedImports(bindings) ? bindings.elements : [bindings]) : [];
  return clause?.name ? [clause, ...named] : named;
}

export function boundNames(name: ts.Node | undefined): string[] {
  if (name && (ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name))) {
    return name.elements.flatMap((element) => (ts.isBindingElement(element) ? boundNames(element.name) : []));
  }
  return name && ts.isIdentifier(name) ? [name.text] : [];
}
