// Reads what one template imports and declares, and refuses what would not survive being joined with others.
import { posix } from "node:path";
import { ts } from "@ts-morph/common";

export class TemplateError extends Error {
  constructor(path, problem) {
    super(`templates/${path} ${problem}.`);
  }
}

const modifier = (statement, kind) => statement.modifiers?.find((one) => one.kind === kind);

const boundNames = (name) =>
  ts.isIdentifier(name)
    ? [name.text]
    : name.elements.flatMap((element) => (element.name ? boundNames(element.name) : []));

function namesOf(statement) {
  const declarations = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [statement];
  return declarations.flatMap(({ name }) => (name && !ts.isStringLiteral(name) ? boundNames(name) : []));
}

const mentions = (node, name) =>
  ts.isIdentifier(node) ? node.text === name : ts.forEachChild(node, (child) => mentions(child, name));

/** `name` is the name in the other module, where `*` stands for all of it. `local` is the name here. */
function bindingsOf(path, statement) {
  const specifier = statement.moduleSpecifier?.text;
  const clause = statement.importClause ?? statement;
  const list = statement.importClause?.namedBindings ?? statement.exportClause;
  if (!specifier || !(list || clause.name)) {
    throw new TemplateError(
      path,
      `cannot be joined with \`${statement.getText()}\`. Name each import and export where it is declared`,
    );
  }
  const isPackage = !specifier.startsWith(".");
  const from = isPackage ? specifier : posix.join(posix.dirname(path), specifier.replace(/\.js$/, ".ts"));
  const binding = (name, local, isType) => ({ from, isPackage, name, local, isType: clause.isTypeOnly || !!isType });
  return [
    ...(clause.name ? [binding("default", clause.name.text)] : []),
    ...(list?.name ? [binding("*", list.name.text)] : []),
    ...(list?.elements ?? []).map((one) => binding((one.propertyName ?? one.name).text, one.name.text, one.isTypeOnly)),
  ];
}

export function parseTemplate(path, written) {
  // The header of a derived file would mislead in a user's project.
  const text = written.replaceAll("\r\n", "\n").replace(/^\/\/ Written by `npm run tables`.*/, "");
  const source = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
  if (/\bimport\("\.|^\/\/\/ <reference/m.test(text)) {
    throw new TemplateError(
      path,
      "cannot be joined with a relative import() or a /// reference. Use an import declaration",
    );
  }
  const links = source.statements.filter((one) => ts.isImportDeclaration(one) || ts.isExportDeclaration(one));
  // A target's `ABOUT` is for toolcast itself, so the output has neither it nor what is imported only for it.
  const about = source.statements.find((one) => namesOf(one).includes("ABOUT"));
  const others = source.statements.filter((one) => !links.includes(one) && one !== about);
  const imports = links.filter(ts.isImportDeclaration).flatMap((one) => bindingsOf(path, one));
  const isOnlyForAbout = ({ local }) => about && !others.some((one) => mentions(one, local));
  const effect = others.find((one) => namesOf(one).length === 0 || modifier(one, ts.SyntaxKind.DefaultKeyword));
  if (effect) {
    throw new TemplateError(path, `may hold only named declarations, and not \`${effect.getText().split("\n")[0]}\``);
  }
  const ambientText = (statement) => modifier(statement, ts.SyntaxKind.DeclareKeyword) && statement.getText();

  /** The text without its imports, the declarations of `repeated`, and the `export` before each of `unexported`. */
  function textWithout(repeated, unexported) {
    const declares = (names) => others.filter((one) => namesOf(one).some((name) => names.includes(name)));
    const keywords = declares(unexported).flatMap((one) => modifier(one, ts.SyntaxKind.ExportKeyword) ?? []);
    const cuts = [...links, ...(about ? [about] : []), ...declares(repeated), ...keywords].sort(
      (left, right) => right.end - left.end,
    );
    // The character after each cut is its line end or a space.
    return cuts.reduce((rest, cut) => rest.slice(0, cut.getStart()) + rest.slice(cut.end + 1), text).trim();
  }

  return {
    path,
    imports: imports.filter((one) => !isOnlyForAbout(one)),
    aboutImports: imports.filter(({ local }) => about && mentions(about, local)),
    reexports: links.filter(ts.isExportDeclaration).flatMap((one) => bindingsOf(path, one)),
    declarations: others.flatMap((one) => namesOf(one).map((name) => ({ name, ambient: ambientText(one) }))),
    textWithout,
  };
}
