// A mapped type over computed keys, such as an ORM's row, gives properties that have no declarations and so no comments.
import { ts } from "ts-morph";
import { has, unionMembers } from "../../compiler.js";
import { madeFrom } from "../../internals.js";
import type { Reader } from "../../reader.js";

/** The user's declarations that such a property was probably made from: those of its key in the mapped type's arguments. */
export function originsOf({ checker, isDependency, isBuiltIn }: Reader, property: ts.Symbol): ts.Declaration[] {
  const objectsIn = (types: ts.Type[]) =>
    types.flatMap(unionMembers).filter((type) => has(type, ts.TypeFlags.Object | ts.TypeFlags.Intersection));
  const named = (name: string, objects: ts.Type[]) => objects.flatMap((one) => one.getProperty(name) ?? []);
  const found = new Set([property]);
  for (const symbol of found) {
    if (symbol.declarations?.length) continue;
    const { properties, types, key } = madeFrom(symbol);
    const objects = objectsIn(types);
    // A query builder is given all of its tables, and the names of those in the query.
    const names = types.flatMap(unionMembers).flatMap((type) => (type.isStringLiteral() ? type.value : []));
    const tables = names.flatMap((name) => named(name, objects)).map((one) => checker.getTypeOfSymbol(one));
    const name = key?.isStringLiteral() ? key.value : symbol.name;
    for (const one of [...properties, ...named(name, [...objects, ...objectsIn(tables)])]) found.add(one);
  }
  const isOwn = (node: ts.Node) => !isDependency(node.getSourceFile()) && !isBuiltIn(node.getSourceFile());
  return [...found].flatMap((symbol) => {
    const own = symbol.declarations?.filter(isOwn) ?? [];
    // The tags of a method are about calling it.
    return own.length > 0 && checker.getTypeOfSymbol(symbol).getCallSignatures().length === 0 ? own : [];
  });
}
