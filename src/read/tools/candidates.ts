// Which declarations of a file are meant as tools, from its syntax alone.
import { ts } from "ts-morph";
import { commentsAt, commentsBefore, docCommentsAmong, scanAll } from "../comments/locate.js";
import type { Comment } from "../comments/scan.js";
import { exportNameOf, hasModifier, laterExportsOf, unwrap } from "./exports.js";

export type Callable = ts.FunctionDeclaration | ts.MethodDeclaration | ts.ArrowFunction | ts.FunctionExpression;

export interface Candidate {
  declaration: Callable | ts.VariableDeclaration | ts.PropertyDeclaration | ts.ExportAssignment;
  /** Where findings point: the name, if it has one. */
  at: ts.Node;
  comment: Comment;
  ranges: ts.CommentRange[];
  /** False when `--all` found it. */
  tagged: boolean;
  /** The function's own name, or the method's. */
  localName: string | undefined;
  /** Of the function or its class. Undefined when it is not exported. */
  exportName: string | undefined;
  /** The file that exports it by `exportName`, if not its own. */
  exportedFrom?: ts.SourceFile;
  owner?: { node: ts.ClassLikeDeclaration; name: string | undefined };
  /** The signatures that share its name, in order, and their implementation. */
  overloads: Callable[];
  implementation: Callable | undefined;
  /** The other places where someone might write a tag that is meant for this tool. */
  neighbours: ts.Node[];
}

/** The function that a `const` or a property is set to, when it is written in place. */
export function inlineFunction(expression: ts.Expression | undefined): Callable | undefined {
  const inner = expression && unwrap(expression);
  return inner && (ts.isArrowFunction(inner) || ts.isFunctionExpression(inner)) ? inner : undefined;
}

export const initializerOf = (declaration: Candidate["declaration"]): ts.Expression | undefined =>
  ts.isExportAssignment(declaration)
    ? declaration.expression
    : ts.isFunctionLike(declaration)
      ? undefined
      : declaration.initializer;

/** Whether only the checker can tell that this is no function. */
function mayBeFunction(expression: ts.Expression | undefined): boolean {
  const inner = expression && unwrap(expression);
  if (!inner) return false;
  const isOr = ts.isBinaryExpression(inner) && /^(?:\?\?|\|\|)$/.test(ts.tokenToString(inner.operatorToken.kind) ?? "");
  return (
    isOr ||
    inlineFunction(inner) !== undefined ||
    ts.isIdentifier(inner) ||
    ts.isCallExpression(inner) ||
    ts.isPropertyAccessExpression(inner) ||
    ts.isElementAccessExpression(inner) ||
    ts.isExpressionWithTypeArguments(inner) ||
    ts.isConditionalExpression(inner) ||
    ts.isAwaitExpression(inner)
  );
}

const textOf = (name: ts.Node | undefined) =>
  name && (ts.isMemberName(name) || ts.isStringLiteralLike(name)) ? name.text : undefined;

const isCallable = (node: ts.Node): node is ts.FunctionDeclaration | ts.MethodDeclaration =>
  ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node);

/** The declarations among these that make up one function each: its overloads and its implementation. */
function groupsOf(nodes: readonly ts.Node[]): (ts.FunctionDeclaration | ts.MethodDeclaration)[][] {
  const groups = new Map<unknown, (ts.FunctionDeclaration | ts.MethodDeclaration)[]>();
  for (const node of nodes.filter(isCallable)) {
    const name = node.name ? textOf(node.name) : "default";
    const key = name === undefined ? node : `${hasModifier(node, ts.SyntaxKind.StaticKeyword)} ${name}`;
    groups.set(key, [...(groups.get(key) ?? []), node]);
  }
  return [...groups.values()];
}

const has = ({ comment }: { comment: Comment }, name: string) => comment.tags.some((tag) => tag.name === name);

function find(file: ts.SourceFile, all: boolean): Candidate[] {
  const source = file.text;
  const later = laterExportsOf(file);
  const found: Candidate[] = [];
  const exportsOf = (local: string | undefined) => later.get(local ?? "")?.map(({ node }) => node) ?? [];

  /** `hosts` are the nodes that the comment may stand before. */
  function commented(hosts: (ts.Node | undefined)[]) {
    const ranges = hosts.flatMap((host) => {
      if (!host) return [];
      // A method's comment may stand on either side of its decorators.
      const decorator = ts.canHaveDecorators(host) ? ts.getDecorators(host)?.at(-1) : undefined;
      const below = decorator ? docCommentsAmong(commentsAt(source, decorator.end), source) : [];
      return [...docCommentsAmong(commentsBefore(host, source), source), ...below];
    });
    const comment = scanAll(source, ranges);
    return { ranges, comment, tagged: has({ comment }, "tool") };
  }

  function addFunctions(nodes: readonly ts.Node[], owned?: Pick<Candidate, "owner" | "exportName" | "neighbours">) {
    for (const group of groupsOf(nodes)) {
      const implementation = group.find((one) => one.body);
      const overloads = group.length > 1 ? group.filter((one) => !one.body) : [];
      const members = group.map((declaration) => ({ declaration, ...commented([declaration]) }));
      let chosen = members.filter(({ tagged }) => tagged);
      if (chosen.length === 0 && all && !owned) {
        const open = members.filter(
          (one) => !has(one, "internal") && (overloads.length === 0 || !one.declaration.body),
        );
        const isInternal = members.some((one) => one.declaration.body && has(one, "internal"));
        const hidesAll = open.length < overloads.length && open.every(({ ranges }) => ranges.length === 0);
        const described = open.find(({ ranges }) => ranges.length > 0) ?? open[0];
        chosen = described && !isInternal && !hidesAll ? [described] : [];
      }
      for (const member of chosen) {
        const localName = textOf(member.declaration.name);
        const exportName = owned ? owned.exportName : exportNameOf(member.declaration, localName, later);
        const neighbours = [...group, ...(owned?.neighbours ?? exportsOf(localName))];
        const at = member.declaration.name ?? member.declaration;
        found.push({ ...member, ...owned, at, localName, exportName, overloads, implementation, neighbours });
      }
    }
  }

  function addValue(
    declaration: ts.VariableDeclaration | ts.PropertyDeclaration | ts.ExportAssignment,
    statement: ts.Node | undefined,
    place: Pick<Candidate, "owner" | "exportName" | "neighbours">,
  ) {
    const initializer = initializerOf(declaration);
    const implementation = inlineFunction(initializer);
    const about = commented([statement, declaration, implementation && initializer]);
    const isOpen = all && !place.owner && mayBeFunction(initializer) && !has(about, "internal");
    if (!about.tagged && !isOpen) return;
    const isDefault = ts.isExportAssignment(declaration);
    const passed = initializer && unwrap(initializer);
    const name = isDefault
      ? (implementation?.name ?? (passed && ts.isIdentifier(passed) ? passed : undefined))
      : declaration.name;
    found.push({
      ...about,
      ...place,
      declaration,
      at: name ?? declaration,
      localName: textOf(name),
      overloads: [],
      implementation,
      neighbours: [statement ?? declaration, ...place.neighbours],
    });
  }

  function addMethods(node: ts.ClassLikeDeclaration, statement: ts.Node, name: string | undefined) {
    const exportName = exportNameOf(statement, name, later);
    const owned = { owner: { node, name }, exportName, neighbours: exportsOf(name) };
    addFunctions(node.members, owned);
    for (const member of node.members) if (ts.isPropertyDeclaration(member)) addValue(member, undefined, owned);
  }

  addFunctions(file.statements);
  for (const statement of file.statements) {
    if (ts.isClassDeclaration(statement)) addMethods(statement, statement, statement.name?.text);
    if (ts.isExportAssignment(statement) && !statement.isExportEquals) {
      // `export default f` adds nothing to `f`, unless the comment is here.
      const isAlias = ts.isIdentifier(unwrap(statement.expression)) && !commented([statement]).tagged;
      if (!isAlias) addValue(statement, undefined, { exportName: "default", neighbours: [] });
    }
    if (!ts.isVariableStatement(statement)) continue;
    for (const [index, declaration] of statement.declarationList.declarations.entries()) {
      const name = textOf(declaration.name);
      if (name === undefined) continue;
      const value = declaration.initializer && unwrap(declaration.initializer);
      if (value && ts.isClassExpression(value)) addMethods(value, statement, name);
      const place = { exportName: exportNameOf(statement, name, later), neighbours: exportsOf(name) };
      addValue(declaration, index === 0 ? statement : undefined, place);
    }
  }
  return found
    .filter(({ tagged, exportName }) => tagged || exportName !== undefined)
    .sort((a, b) => a.declaration.pos - b.declaration.pos);
}

const remembered = new WeakMap<ts.SourceFile, Map<boolean, Candidate[]>>();

/** The tagged functions and methods at the top of a file and, with `all`, each export that may be a function. */
export function candidatesOf(file: ts.SourceFile, all: boolean): Candidate[] {
  const byMode = remembered.get(file) ?? new Map<boolean, Candidate[]>();
  const candidates = byMode.get(all) ?? find(file, all);
  remembered.set(file, byMode.set(all, candidates));
  return candidates;
}
