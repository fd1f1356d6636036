// Which declarations of a file are meant as tools, from its syntax alone.
import { ts } from "ts-morph";
import { addTo } from "../../model/multimap.js";
import { commentsAbove, scanAll } from "../comments/locate.js";
import type { Comment } from "../comments/scan.js";
import { annotationOf } from "../compiler.js";
import { isKindTag } from "../mcp/kind.js";
import { hasModifier, returnNodeOf, returnsOf, unwrap } from "../syntax.js";
import { exportNameOf, laterExportsOf } from "./exports.js";
import { bodyStatements, isRetyped, memberHolding, objectsIn } from "./objects.js";

export type Callable = ts.FunctionDeclaration | ts.MethodDeclaration | ts.ArrowFunction | ts.FunctionExpression;

type Value =
  | ts.VariableDeclaration
  | ts.PropertyDeclaration
  | ts.PropertyAssignment
  | ts.ShorthandPropertyAssignment
  | ts.ExportAssignment;

/** The class or the object that a method belongs to. */
export interface Owner {
  node: ts.ClassLikeDeclaration | ts.ObjectLiteralExpression;
  /** Of the class, the object's variable or the factory. */
  name: string | undefined;
  /** What the file exports. */
  declaration: ts.Declaration;
  /** The function that returns the object. */
  factory?: Callable;
  /** Callers see the object through another type than its own, such as an interface. */
  isTyped?: boolean;
}

export interface Candidate {
  declaration: Callable | Value;
  /** Where findings point: the name, if it has one. */
  at: ts.Node;
  comment: Comment;
  ranges: ts.CommentRange[];
  /** False when `--all` found it. */
  tagged: boolean;
  /** The function's own name, or the method's. */
  localName: string | undefined;
  /** Of the function or its owner. Undefined when it is not exported. */
  exportName: string | undefined;
  /** The file that exports it by `exportName`, if not its own. */
  exportedFrom?: ts.SourceFile;
  owner?: Owner;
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
      : ts.isShorthandPropertyAssignment(declaration)
        ? declaration.name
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
    addTo(groups, key, node);
  }
  return [...groups.values()];
}

const has = ({ comment }: { comment: Comment }, name: string) => comment.tags.some((tag) => tag.name === name);

function find(file: ts.SourceFile, all: boolean): Candidate[] {
  const source = file.text;
  const later = laterExportsOf(file);
  const found: Candidate[] = [];
  /** The functions that became methods of an object. */
  const held = new Set<Candidate>();
  const exportsOf = (local: string | undefined) => later.get(local ?? "")?.map(({ node }) => node) ?? [];

  /** `hosts` are the nodes that the comment may stand before. */
  function commented(hosts: (ts.Node | undefined)[]) {
    const ranges = hosts.flatMap((host) => (host ? commentsAbove(host, source) : []));
    const comment = scanAll(source, ranges);
    return { ranges, comment, tagged: comment.tags.some(isKindTag) };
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
        found.push({ at, localName, overloads, implementation, ...member, ...owned, exportName, neighbours });
      }
    }
  }

  function addValue(
    declaration: Value,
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
    const owned = {
      owner: {
        node,
        name,
        declaration: ts.isClassDeclaration(node) ? node : (ts.findAncestor(node, ts.isVariableDeclaration) ?? node),
      },
      exportName,
      neighbours: exportsOf(name),
    };
    addFunctions(node.members, owned);
    for (const member of node.members) if (ts.isPropertyDeclaration(member)) addValue(member, undefined, owned);
  }

  /** The methods of an object. One may be a function that is declared among `locals`, and only named in the object. */
  function addObject(
    owner: Owner,
    node: ts.ObjectLiteralExpression,
    exportName: string | undefined,
    locals: Candidate[],
  ) {
    const owned = { owner, exportName, neighbours: exportsOf(owner.name) };
    addFunctions(node.properties, owned);
    for (const member of node.properties) {
      if (ts.isPropertyAssignment(member) || ts.isShorthandPropertyAssignment(member))
        addValue(member, undefined, owned);
    }
    for (const local of locals) {
      const member = local.localName === undefined ? undefined : memberHolding(node, local.localName);
      if (!member) continue;
      held.add(local);
      if (commented([member]).tagged) continue;
      const neighbours = [...local.neighbours, member, ...owned.neighbours];
      found.push({ ...local, ...owned, localName: textOf(member.name), neighbours });
    }
  }

  /** The tagged functions in a factory's body, which are tools only if the object that it returns holds them. */
  function localsOf(factory: Callable): Candidate[] {
    const [start, statements] = [found.length, bodyStatements(factory)];
    addFunctions(statements);
    for (const statement of statements.filter(ts.isVariableStatement)) {
      for (const [index, declaration] of statement.declarationList.declarations.entries()) {
        addValue(declaration, index === 0 ? statement : undefined, { exportName: undefined, neighbours: [] });
      }
    }
    return found.splice(start).filter(({ tagged }) => tagged);
  }

  function addObjects(
    declaration: ts.Declaration,
    value: ts.Node | undefined,
    name: string | undefined,
    exportName: string | undefined,
  ) {
    const isExpression = value !== undefined && ts.isExpression(value);
    const factory = isExpression ? inlineFunction(value) : (value as Callable | undefined);
    if (!factory) {
      const unexported = () => found.filter((one) => one.tagged && !one.owner && one.exportName === undefined);
      for (const node of isExpression ? objectsIn(value) : []) {
        const owner = { node, name, declaration, isTyped: isRetyped(node) };
        addObject(owner, node, exportName, exportName === undefined ? [] : unexported());
      }
    } else if (factory.body && source.slice(factory.body.pos, factory.end).includes("@")) {
      const returns = returnsOf(factory);
      const locals = localsOf(factory);
      const isAnnotated =
        returns.length > 1 || annotationOf(declaration) !== undefined || returnNodeOf(factory) !== undefined;
      for (const node of new Set(returns.flatMap((one) => objectsIn(one, bodyStatements(factory))))) {
        addObject(
          { node, name, declaration, factory, isTyped: isAnnotated || isRetyped(node) },
          node,
          exportName,
          locals,
        );
      }
    }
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
  for (const statement of file.statements) {
    const exportedAs = (name: string | undefined) => exportNameOf(statement, name, later);
    if (ts.isFunctionDeclaration(statement)) {
      addObjects(statement, statement, statement.name?.text, exportedAs(statement.name?.text));
    } else if (ts.isExportAssignment(statement) && !statement.isExportEquals) {
      addObjects(statement, statement.expression, undefined, "default");
    } else if (ts.isVariableStatement(statement)) {
      for (const one of statement.declarationList.declarations) {
        if (ts.isIdentifier(one.name)) addObjects(one, one.initializer, one.name.text, exportedAs(one.name.text));
      }
    }
  }
  // A factory of tools is no tool itself, even under `--all`.
  const owners = new Set(found.map(({ owner }) => owner?.declaration));
  return found
    .filter((one) => !held.has(one) && (one.tagged || (one.exportName !== undefined && !owners.has(one.declaration))))
    .sort((a, b) => a.declaration.pos - b.declaration.pos);
}

const remembered = new WeakMap<ts.SourceFile, Map<boolean, Candidate[]>>();

/** The tagged functions, methods and factories' methods at the top of a file and, with `all`, each export that may be a function. */
export function candidatesOf(file: ts.SourceFile, all: boolean): Candidate[] {
  const byMode = remembered.get(file) ?? new Map<boolean, Candidate[]>();
  const candidates = byMode.get(all) ?? find(file, all);
  remembered.set(file, byMode.set(all, candidates));
  return candidates;
}
