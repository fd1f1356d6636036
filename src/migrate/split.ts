// Moving the new functions, and what they need, into a module of their own. The output imports that module, and the old
// file imports the output, so there is no circle, and loading a tool does not start the program that it was defined in.
import { type ImportDeclaration, Node, type SourceFile } from "ts-morph";
import { packageOf } from "./packages.js";
import { WRAPPER_PLACEHOLDER } from "./rewrite.js";
import { declaredBy, isWritten, originOf, ownDeclarationsOf, referencesIn, topStatement } from "./syntax.js";
import { type Edit, removing, type Style, startWithComments } from "./text.js";

export interface Split {
  /** The new module. It has all the old file's imports, of which the unused are deleted later. */
  text: string;
  edits: Edit[];
}

/** The parts of a statement that run as its module loads. */
function loadTimeParts(statement: Node): Node[] {
  const parts: Node[] = [];
  if (Node.isFunctionDeclaration(statement)) return parts;
  statement.forEachDescendant((node, traversal) =>
    Node.isSignaturedDeclaration(node) ? traversal.skip() : void parts.push(node),
  );
  return parts;
}

const wrapperUses = (node: Node) =>
  referencesIn(node).some((name) =>
    ownDeclarationsOf(name).some(
      (one) => Node.isNamespaceImport(one) && topStatement(one).getText().includes(WRAPPER_PLACEHOLDER),
    ),
  );

/** Building a schema, a server or a collection changes nothing else. */
function isHarmless(call: Node): boolean {
  const callee = Node.isCallExpression(call) || Node.isNewExpression(call) ? call.getExpression() : call;
  const origin = originOf(Node.isPropertyAccessExpression(callee) ? callee.getNameNode() : callee);
  return (
    /^(?:Map|Set|WeakMap|Object\.freeze)$|^[[`"'].*\.(?:join|trim)$/s.test(callee.getText()) ||
    /^(?:zod|@modelcontextprotocol\/)/.test(packageOf(origin))
  );
}

function hasEffect(statement: Node): boolean {
  if (Node.isImportDeclaration(statement) || wrapperUses(statement)) return false;
  return loadTimeParts(statement).some((part) =>
    Node.isCallExpression(part) || Node.isNewExpression(part)
      ? !isHarmless(part)
      : Node.isAwaitExpression(part) || Node.isDeleteExpression(part) || (Node.isExpression(part) && isWritten(part)),
  );
}

/** A member of something else, such as `process.env.KEY`, may be changed by the statements above it. */
const readsState = (statement: Node) =>
  loadTimeParts(statement).some(
    (part) =>
      (Node.isPropertyAccessExpression(part) && !isHarmless(part)) ||
      Node.isElementAccessExpression(part) ||
      Node.isSpreadAssignment(part) ||
      Node.isObjectBindingPattern(part),
  );

/** Whether importing the file does more than declare things. */
export const worksOnLoad = (file: SourceFile): boolean =>
  file
    .getStatements()
    .some(
      (statement) =>
        hasEffect(statement) || loadTimeParts(statement).some((part) => Node.isIdentifier(part) && wrapperUses(part)),
    );

function statementsBehind(name: Node): Node[] {
  const own = ownDeclarationsOf(name).filter((one) => one.getSourceFile() === name.getSourceFile());
  return own
    .map(topStatement)
    .filter((statement) => !Node.isImportDeclaration(statement) && declaredBy(statement).includes(name.getText()));
}

const isType = (statement: Node) => Node.isInterfaceDeclaration(statement) || Node.isTypeAliasDeclaration(statement);

/** Why these statements must stay, as the end of a sentence. */
function obstacle(moved: Set<Node>, all: Node[]): string | undefined {
  const staying = all.filter((statement) => !moved.has(statement));
  const firstEffect = staying.find(hasEffect)?.getStart() ?? Infinity;
  for (const statement of moved) {
    const name = `\`${declaredBy(statement)[0]}\``;
    if (Node.isModuleDeclaration(statement) || (Node.isExportable(statement) && statement.hasDefaultKeyword()))
      return `${name} cannot leave it`;
    if (wrapperUses(statement)) return `${name} is both used by a tool and uses one`;
    if (/\bimport\.meta\.(?:url|filename|main)|\b__filename\b|\brequire\.main\b/.test(statement.getText()))
      return `${name} depends on the file's own path`;
    if (statement.getStart() > firstEffect && (hasEffect(statement) || readsState(statement)))
      return `${name} may depend on the statements above it`;
  }
  for (const statement of staying) {
    const early = new Set(
      Node.isVariableStatement(statement) || Node.isExportDeclaration(statement) || Node.isExportAssignment(statement)
        ? []
        : loadTimeParts(statement),
    );
    for (const use of referencesIn(statement)) {
      if (!statementsBehind(use).some((one) => moved.has(one) && Node.isVariableStatement(one))) continue;
      const isPrepared = early.has(use) && use.getType().isObject() && !use.getType().getProperty("safeParse");
      if (isWritten(use) || isPrepared) return `\`${use.getText()}\` is set up by the rest of it`;
    }
  }
  return undefined;
}

/** An import without names is needed only if it is a package's, such as `dotenv/config`. */
const mayBeNeeded = (one: ImportDeclaration) =>
  one.getImportClause() !== undefined || !one.getModuleSpecifierValue().startsWith(".");

/** Moves the declarations named `roots` to the module `specifier`. Gives the reason if that could change what the file does. */
export function split(file: SourceFile, roots: Set<string>, specifier: string, { quote, end }: Style): Split | string {
  const all: Node[] = file.getStatements();
  const moved = new Set(all.filter((statement) => declaredBy(statement).some((name) => roots.has(name))));
  for (const statement of moved)
    for (const name of referencesIn(statement)) for (const one of statementsBehind(name)) moved.add(one);
  const problem = obstacle(moved, all);
  if (problem) return problem;

  const uses = all.filter((statement) => !moved.has(statement)).flatMap(referencesIn);
  const needed = new Set(
    uses.filter((use) => statementsBehind(use).some((one) => moved.has(one))).map((use) => use.getText()),
  );
  const source = file.getFullText();
  const [imports, exports] = [new Map<string, boolean>(), new Map<string, boolean>()];
  const edits: Edit[] = [];
  const texts = all
    .filter((statement) => moved.has(statement))
    .map((statement) => {
      const names = declaredBy(statement);
      const isExported = Node.isExportable(statement) && statement.hasExportKeyword();
      for (const name of names) {
        if (needed.has(name)) imports.set(name, isType(statement) && imports.get(name) !== false);
        if (isExported && !roots.has(name)) exports.set(name, isType(statement) && exports.get(name) !== false);
      }
      const [start, stop] = [
        startWithComments(statement),
        statement.getTrailingCommentRanges().at(-1)?.getEnd() ?? statement.getEnd(),
      ];
      edits.push(removing(statement, start, stop));
      const keyword = !isExported && names.some((name) => needed.has(name)) ? "export " : "";
      const gap = /\n\r?\n$/.test(source.slice(statement.getPos(), start)) ? "\n" : "";
      return gap + source.slice(start, statement.getStart()) + keyword + source.slice(statement.getStart(), stop);
    });

  const line = (keyword: string, names: Map<string, boolean>) =>
    names.size > 0
      ? `\n${keyword} { ${[...names].map(([name, isOnlyType]) => (isOnlyType ? `type ${name}` : name)).join(", ")} } from ${quote(specifier)}${end}`
      : "";
  const declarations = file.getImportDeclarations();
  const after = declarations.at(-1)?.getEnd() ?? 0;
  edits.push({ start: after, end: after, text: line("import", imports) + line("export", exports) });
  const header = declarations.filter(mayBeNeeded).map((one) => one.getText());
  return { text: `${header.join("\n")}\n\n${texts.join("\n").trimStart()}\n`, edits };
}
