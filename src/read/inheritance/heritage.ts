// The members that a member of a class or an interface overrides or implements.
import { ts } from "ts-morph";
import { intersected, perChecker } from "../compiler.js";
import { isJavaScript } from "../syntax.js";

type Heir = ts.ClassLikeDeclaration | ts.InterfaceDeclaration;

export const isHeir = (node: ts.Node): node is Heir => ts.isClassLike(node) || ts.isInterfaceDeclaration(node);

function basesOf(heir: Heir): ts.ExpressionWithTypeArguments[] {
  const documented = isJavaScript(heir) ? ts.getJSDocImplementsTags(heir) : [];
  return [...(heir.heritageClauses ?? []).flatMap(({ types }) => types), ...documented.map((tag) => tag.class)];
}

const knownBases = perChecker(() => new Map<Heir, ts.ExpressionWithTypeArguments[]>());

/** Every `extends` and `implements` above a class or an interface, nearest first. */
export function allBasesOf(checker: ts.TypeChecker, heir: Heir): ts.ExpressionWithTypeArguments[] {
  const known = knownBases(checker).get(heir);
  if (known) return known;
  // An interface of the same name adds its bases to a class.
  const merged = heir.name && checker.getSymbolAtLocation(heir.name)?.declarations?.filter(isHeir);
  const bases = new Set([heir, ...(merged ?? [])].flatMap(basesOf));
  for (const base of bases) for (const next of heirsIn(checker, base).flatMap(basesOf)) bases.add(next);
  knownBases(checker).set(heir, [...bases]);
  return [...bases];
}

/** The classes and interfaces that a base stands for. A mixin gives several. */
export function heirsIn(checker: ts.TypeChecker, base: ts.Node): Heir[] {
  const parts = intersected(checker.getTypeAtLocation(base));
  return parts.flatMap((part) => part.getSymbol()?.declarations?.filter(isHeir) ?? []);
}

/** The declarations of the member `name` in these bases, in their order. */
export function membersNamed(
  checker: ts.TypeChecker,
  bases: readonly ts.ExpressionWithTypeArguments[],
  name: string,
  isStatic = false,
): ts.Declaration[] {
  const holders = bases.map((base) => checker.getTypeAtLocation(isStatic ? base.expression : base));
  return [...new Set(holders.flatMap((type) => type.getProperty(name)?.declarations ?? []))];
}
