// Questions about names and expressions that several steps of a migration ask.
import { type Identifier, Node, type ParameteredNode, type SourceFile, SyntaxKind } from "ts-morph";
import { remember } from "../../templates/runtime/values.js";
import { addTo } from "../model/multimap.js";

/** An expression without its parentheses, `as` and `satisfies`. */
export function bare(node: Node): Node {
  const wraps = Node.isParenthesizedExpression(node) || Node.isAsExpression(node) || Node.isSatisfiesExpression(node);
  return wraps ? bare(node.getExpression()) : node;
}

export const contains = (outer: Node, inner: Node): boolean =>
  outer.getSourceFile() === inner.getSourceFile() &&
  outer.getPos() <= inner.getPos() &&
  inner.getEnd() <= outer.getEnd();

/** The statement of the file that holds a node. */
export function topStatement(node: Node): Node {
  const parent = node.getParent();
  return !parent || Node.isSourceFile(parent) ? node : topStatement(parent);
}

/** False for the name of a property, a declaration or a tag. */
function isReference(name: Identifier): boolean {
  const parent = name.getParentOrThrow();
  if (Node.isShorthandPropertyAssignment(parent)) return true;
  if (Node.isExportSpecifier(parent)) {
    return !parent.getExportDeclaration().hasModuleSpecifier() && parent.getNameNode() === name;
  }
  const { name: declared, propertyName, tagName, right } = parent.compilerNode as unknown as Record<string, unknown>;
  return ![declared, propertyName, tagName, Node.isQualifiedName(parent) && right].includes(name.compilerNode);
}

/** The uses of variables, functions and types in a node, which may itself be one. */
export function referencesIn(node: Node): Identifier[] {
  const names = Node.isIdentifier(node) ? [node] : node.getDescendantsOfKind(SyntaxKind.Identifier);
  return names.filter(isReference);
}

/** What a name stands for in its own file, so an import is not followed. */
export function ownDeclarationsOf(name: Node): Node[] {
  const parent = name.getParent();
  const symbol = Node.isShorthandPropertyAssignment(parent)
    ? parent.getValueSymbol()
    : Node.isExportSpecifier(parent)
      ? parent.getLocalTargetSymbol()
      : name.getSymbol();
  return symbol?.getDeclarations() ?? [];
}

/** What a name stands for, through any imports. A function with overloads has several declarations. */
export function originsOf(name: Node): Node[] {
  const own = ownDeclarationsOf(name);
  const symbol = own[0]?.getSymbol();
  return symbol?.isAlias() ? (symbol.getAliasedSymbol()?.getDeclarations() ?? []) : own;
}

export const originOf = (name: Node): Node | undefined => originsOf(name)[0];

/** The function, with its body, that an expression is or names. */
export function functionOf(expression: Node | undefined): (Node & ParameteredNode) | undefined {
  const value = expression && bare(expression);
  if (Node.isArrowFunction(value) || Node.isFunctionExpression(value)) return value;
  const origin = value && originsOf(value).at(-1);
  if (Node.isFunctionDeclaration(origin) || Node.isMethodDeclaration(origin))
    return origin.hasBody() ? origin : undefined;
  const held = Node.isVariableDeclaration(origin) ? origin.getInitializer() : undefined;
  return held && Node.isSignaturedDeclaration(bare(held)) ? functionOf(held) : undefined;
}

export const mayReturn = (node: Node): boolean =>
  Node.isReturnStatement(node) || (!Node.isSignaturedDeclaration(node) && !!node.forEachChild(mayReturn));

/** The names that a statement declares. */
export function declaredBy(statement: Node): string[] {
  if (!Node.isVariableStatement(statement)) return Node.hasName(statement) ? [statement.getName()] : [];
  return statement.getDeclarations().flatMap((one) => {
    const bindings = [one, ...one.getNameNode().getDescendantsOfKind(SyntaxKind.BindingElement)];
    return bindings.flatMap((binding) => (Node.isIdentifier(binding.getNameNode()) ? binding.getName() : []));
  });
}

const PATTERNS = [
  SyntaxKind.ArrayLiteralExpression,
  SyntaxKind.ObjectLiteralExpression,
  SyntaxKind.PropertyAssignment,
  SyntaxKind.ShorthandPropertyAssignment,
  SyntaxKind.SpreadAssignment,
  SyntaxKind.SpreadElement,
  SyntaxKind.ParenthesizedExpression,
  SyntaxKind.NonNullExpression,
];

/** Whether this use of a variable or a property gives it a new value. */
export function isWritten(use: Node): boolean {
  const parent = use.getParentOrThrow();
  if (Node.isBinaryExpression(parent)) {
    const operator = parent.getOperatorToken().getKind();
    return parent.getLeft() === use && operator >= SyntaxKind.FirstAssignment && operator <= SyntaxKind.LastAssignment;
  }
  if (Node.isPrefixUnaryExpression(parent) || Node.isPostfixUnaryExpression(parent)) {
    return [SyntaxKind.PlusPlusToken, SyntaxKind.MinusMinusToken].includes(parent.getOperatorToken());
  }
  if (Node.isForOfStatement(parent) || Node.isForInStatement(parent)) return parent.getInitializer() === use;
  return PATTERNS.includes(parent.getKind()) && isWritten(parent);
}

const usesByName = new WeakMap<object, Map<string, Identifier[]>>();
const usesByDeclaration = new WeakMap<Identifier[], Map<Node, Identifier[]>>();

export function grouped<Key, Name>(uses: Name[], keysOf: (use: Name) => Key[]): Map<Key, Name[]> {
  const groups = new Map<Key, Name[]>();
  for (const use of uses) for (const key of keysOf(use)) addTo(groups, key, use);
  return groups;
}

/** Every use of a name in a file, whatever it stands for there. */
export const usesNamed = (file: SourceFile, name: string): Identifier[] =>
  remember(usesByName, file.compilerNode, () => grouped(referencesIn(file), (use) => [use.getText()])).get(name) ?? [];

/** The uses of one declaration in its own file. Each name is resolved once, as every handler may declare the same. */
export function usesOf(declaration: Node, name: string): Identifier[] {
  const named = usesNamed(declaration.getSourceFile(), name);
  return remember(usesByDeclaration, named, () => grouped(named, ownDeclarationsOf)).get(declaration) ?? [];
}

/** `wanted`, or else that with the first number that makes it free. The name is then taken. */
export function claimName(taken: Set<string>, wanted: string): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}${number}`;
  taken.add(name);
  return name;
}

/** Every name in a node, but for those of properties. */
export const namesIn = (node: Node): Set<string> =>
  new Set(
    node.getDescendantsOfKind(SyntaxKind.Identifier).flatMap((name) => {
      const parent = name.getParentOrThrow();
      const hasProperty = Node.isPropertyAssignment(parent) || Node.isPropertyAccessExpression(parent);
      return hasProperty && parent.getNameNode() === name ? [] : name.getText();
    }),
  );
