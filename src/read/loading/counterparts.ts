// Which node of a source file a node of a built declaration file stands for, told from syntax alone.
import { ts } from "ts-morph";
import { hasModifier } from "../syntax.js";
import { boundNames } from "./outline.js";

/** The child of `parent`, a node of the source, that a built node was made from. */
export function counterpartIn(parent: ts.Node, node: ts.Node): ts.Node | undefined {
  if (ts.isClassLike(parent) && (ts.isPropertyDeclaration(node) || ts.isAccessor(node)))
    return propertyLike(parent, node);
  const name = nameOf(node);
  const [built, written] = [childrenLike(node.parent, node, name), childrenLike(parent, node, name)];
  return built.length === written.length ? written[built.indexOf(node)] : undefined;
}

/** The members of a class, with the properties that its constructor's parameters declare. */
const membersOf = ({ members }: ts.ClassLikeDeclaration): ts.Node[] =>
  members.flatMap((one): ts.Node[] =>
    ts.isConstructorDeclaration(one)
      ? one.parameters.filter((each) => ts.isParameterPropertyDeclaration(each, one))
      : [one],
  );

/** A build writes a parameter property as a plain one, and may do the same to an accessor. */
function propertyLike(owner: ts.ClassLikeDeclaration, built: ts.PropertyDeclaration | ts.AccessorDeclaration) {
  const keyOf = (node: ts.Node) =>
    `${hasModifier(node, ts.SyntaxKind.StaticKeyword)} ${nameOf(node) ?? (node as ts.NamedDeclaration).name?.getText()}`;
  const named = membersOf(owner).filter((one) => keyOf(one) === keyOf(built));
  return named.find(({ kind }) => kind === built.kind) ?? named[0];
}

/** Bundlers tell declarations of one name apart as `Size$1` or `Size_2`. */
export const unnumbered = (name: string): string => name.replace(/[$_]\d+$/, "");

/** The statements in these files that have the kind and the name of a bundled one. */
export function namesakesIn(files: ts.SourceFile[], statement: ts.Node, name: string): ts.Node[] {
  const named = (text: string | undefined) => files.flatMap((file) => childrenLike(file, statement, text));
  // A bundler gives this name to `export default class {}`.
  if (ts.isClassLike(statement) && /^(?:export)?_default$/.test(unnumbered(name))) return named(undefined);
  const exact = named(name);
  return exact.length > 0 ? exact : named(unnumbered(name));
}

/** Among namesakes, what they declare decides. If none is alike, any may be the one. */
export function likeliest(namesakes: ts.Node[], statement: ts.Node): ts.Node[] {
  const alike = namesakes.length > 1 ? namesakes.filter((one) => wordsOf(one) === wordsOf(statement)) : [];
  return alike.length > 0 ? alike : namesakes;
}

const memberNamesOf = (node: ts.Node) =>
  [...new Set(ts.isClassLike(node) ? membersOf(node).map(nameOf) : [])].filter((name) => name && name[0] !== "#");

/** A build may leave members out of a class, but adds none. */
export function hasMembersOf(written: ts.Node, built: ts.Node): boolean {
  const names = memberNamesOf(written);
  return memberNamesOf(built).every((name) => names.includes(name));
}

/** The names, literals and keyword types in a declaration, which a build leaves as they are. */
function wordsOf(node: ts.Node): string {
  if (ts.isModifier(node)) return "";
  // Of a class it leaves only the members' names, so any more would favour a namesake that has no decorators.
  if (ts.isClassLike(node)) return memberNamesOf(node).sort().join(" ");
  const { text } = node as { text?: string };
  let words = ` ${text === undefined ? node.kind : unnumbered(text)}`;
  ts.forEachChild(node, (child) => {
    words += wordsOf(child);
  });
  return words;
}

/** A variable has several if it is destructured, and a build then declares each by itself. */
function namesOf(node: ts.Node): (string | undefined)[] {
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(namesOf);
  return ts.isVariableDeclaration(node) ? boundNames(node.name) : [(node as { name?: { text?: string } }).name?.text];
}

export const nameOf = (node: ts.Node): string | undefined => namesOf(node)[0];

function childrenLike(parent: ts.Node, like: ts.Node, name: string | undefined): ts.Node[] {
  const found: ts.Node[] = [];
  ts.forEachChild(parent, (child) => {
    if (child.kind === like.kind && namesOf(child).includes(name)) found.push(child);
  });
  return found;
}
