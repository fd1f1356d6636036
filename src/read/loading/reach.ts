import { ts } from "ts-morph";
import type { Decorators } from "../decorators/index.js";
import type { Trail } from "../decorators/names.js";
import { type Barrels, EVERYTHING, isFollowedByName, namesImportedBy } from "./barrels.js";
import type { Host } from "./host.js";
import { inferenceWalker } from "./inference.js";
import { outlineOf } from "./outline.js";

/** For each source file that signatures reach, the imports that they need from it, and the names that it does not declare. */
export type Reach = Map<ts.SourceFile, { specifiers: Set<string>; freeNames: Set<string> }>;

export interface Roots {
  nodes: ts.Node[];
  names: string[];
  /** The functions whose return types are inferred. */
  inferred?: ts.Node[];
}

/** Goes through one declaration in this file. */
type Walk = (file: ts.SourceFile, root: ts.Node) => void;

/**
 * Follows names, by syntax alone, from each file's roots through declarations and imports. It may take in too much.
 * If it takes in too little, a name is unresolved and the caller loads more.
 */
export function findReach(
  host: Host,
  barrels: Barrels,
  decorators: Decorators,
  starts: Map<ts.SourceFile, Roots>,
): Reach {
  const reach: Reach = new Map();
  const done = { types: new Map<ts.SourceFile, Set<string>>(), values: new Map<ts.SourceFile, Set<string>>() };
  const trails = new Set<Trail>();
  const work: (() => void)[] = [];

  function enter(file: ts.SourceFile): void {
    if (!reach.has(file)) reach.set(file, { specifiers: new Set(), freeNames: new Set() });
  }

  function once(file: ts.SourceFile, key: string, walk: Walk, step: () => void): void {
    const known = walk === walkType ? done.types : done.values;
    const keys = known.get(file) ?? new Set();
    if (!keys.has(key)) work.push(step);
    known.set(file, keys.add(key));
  }

  function follow(file: ts.SourceFile, specifier: ts.StringLiteralLike, name: string, walk: Walk): void {
    reach.get(file)?.specifiers.add(specifier.text);
    const path = host.resolve(specifier, file).resolvedModule?.resolvedFileName;
    const target = path && isFollowedByName(path) ? host.parse(path) : undefined;
    if (!target) return;
    enter(target);
    for (const one of name === EVERYTHING ? namesImportedBy(specifier) : [name]) {
      once(target, `export ${one}`, walk, () => needExport(target, one, walk));
    }
  }

  function needExport(file: ts.SourceFile, name: string, walk: Walk): void {
    const { exports } = outlineOf(file);
    const found = name === EVERYTHING ? [...exports.values()].flat() : (exports.get(name) ?? exports.get("export="));
    for (const node of found ?? []) walk(file, node);
    if (name === EVERYTHING || !found) for (const star of barrels.starsFor(file, name)) follow(file, star, name, walk);
  }

  function needLocal(file: ts.SourceFile, name: string, walk: Walk): void {
    const declarations = outlineOf(file).locals.get(name);
    if (declarations) once(file, name, walk, () => declarations.map((node) => walk(file, node)));
    else reach.get(file)?.freeNames.add(name);
  }

  /** Loads the user's files that a class's decorators lead through, and none of the packages behind them. */
  function needDecorators(owner: ts.ClassLikeDeclaration): void {
    for (const trail of dataDecoratorsOf(owner).flatMap((one) => decorators.expand(one).trails)) {
      if (trails.has(trail)) continue;
      trails.add(trail);
      for (const [specifier, path] of trail.imports) {
        const target = isFollowedByName(path) ? host.parse(path) : undefined;
        if (!target) continue;
        enter(target);
        reach.get(specifier.getSourceFile())?.specifiers.add(specifier.text);
      }
    }
  }

  function walkType(file: ts.SourceFile, root: ts.Node): void {
    const visit = (node: ts.Node): void => {
      const imported = importedBy(node);
      if (imported) follow(file, imported.specifier, imported.name, walkType);
      if (ts.isClassLike(node)) needDecorators(node);
      if (ts.isIdentifier(node)) needLocal(file, node.text, walkType);
      else ts.forEachChild(node, (child) => (affectsType(node, child) ? visit(child) : undefined));
    };
    visit(root);
  }

  const infer = inferenceWalker({
    narrows: true,
    name: (node) => needLocal(node.getSourceFile(), node.text, walkValue),
    node(node) {
      const imported = importedBy(node);
      if (imported) follow(node.getSourceFile(), imported.specifier, imported.name, walkValue);
      if (ts.isClassLike(node)) needDecorators(node);
      // A type that is computed from a value may look at any part of it.
      const isComputed = ts.isTypeQueryNode(node) || ts.isIndexedAccessTypeNode(node);
      if (isComputed) walkType(node.getSourceFile(), node);
      return isComputed || (imported !== undefined && !ts.isImportTypeNode(node));
    },
  });
  const walkValue: Walk = (_file, root) => infer(root);

  for (const [file, { nodes, names, inferred = [] }] of starts) {
    enter(file);
    work.push(() => {
      for (const node of nodes) walkType(file, node);
      for (const name of names) needLocal(file, name, walkType);
      for (const node of inferred) infer(node);
    });
  }
  for (const step of work) step();
  return reach;
}

/** The decorators on a class and on its public properties. */
function dataDecoratorsOf(owner: ts.ClassLikeDeclaration): ts.Decorator[] {
  const properties = owner.members
    .flatMap((one): readonly ts.Declaration[] => (ts.isConstructorDeclaration(one) ? one.parameters : [one]))
    .filter(
      (one) =>
        !ts.isMethodDeclaration(one) &&
        !(ts.getCombinedModifierFlags(one) & ts.ModifierFlags.NonPublicAccessibilityModifier),
    );
  return [owner, ...properties].flatMap((one) => (ts.canHaveDecorators(one) && ts.getDecorators(one)) || []);
}

/** The module and the export that this node brings in, if it does. */
export function importedBy(node: ts.Node): { specifier: ts.StringLiteralLike; name: string } | undefined {
  const from = (specifier: ts.Node | undefined, name: string) =>
    specifier && ts.isStringLiteralLike(specifier) ? { specifier, name } : undefined;
  if (ts.isImportSpecifier(node))
    return from(node.parent.parent.parent.moduleSpecifier, (node.propertyName ?? node.name).text);
  if (ts.isExportSpecifier(node))
    return from(node.parent.parent.moduleSpecifier, (node.propertyName ?? node.name).text);
  if (ts.isImportClause(node)) return from(node.parent.moduleSpecifier, "default");
  if (ts.isNamespaceImport(node)) return from(node.parent.parent.moduleSpecifier, EVERYTHING);
  if (ts.isNamespaceExport(node)) return from(node.parent.moduleSpecifier, EVERYTHING);
  if (ts.isExportDeclaration(node) && !node.exportClause) return from(node.moduleSpecifier, EVERYTHING);
  if (ts.isExternalModuleReference(node)) return from(node.expression, EVERYTHING);
  if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword)
    return from(node.arguments[0], EVERYTHING);
  if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) return from(node.argument.literal, EVERYTHING);
  return undefined;
}

/**
 * Whether a child can affect the type of its declaration. Its own name cannot, nor can code whose type is written
 * beside it.
 */
function affectsType(parent: ts.Node, child: ts.Node): boolean {
  if (ts.isImportClause(parent) || ts.isDecorator(child)) return false;
  if (ts.isShorthandPropertyAssignment(parent) || ts.isExportSpecifier(parent)) return true;
  if (ts.isIdentifier(child) && child === (parent as ts.NamedDeclaration).name) return false;
  if (ts.isPropertyDeclaration(parent) && child === parent.initializer) return !parent.type;
  if (!ts.isFunctionLike(parent) || child !== (parent as ts.FunctionLikeDeclaration).body) return true;
  return !parent.type && !ts.isConstructorDeclaration(parent);
}
