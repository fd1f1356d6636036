// A mapped type over computed keys, such as an ORM's row, gives properties that have no declarations and so no comments.
import { ts } from "ts-morph";
import { has, unionMembers } from "../../compiler.js";
import { instantiateIn, madeFrom } from "../../internals.js";
import type { Reader } from "../../reader.js";
import { selectedColumnsOf } from "./columns.js";

/** The `Config["columns"]` of `{ [Key in Chosen]: Config["columns"][Key] }`, which is not itself a type argument. */
function copiedBy(checker: ts.TypeChecker, mapped: ts.Type | undefined): ts.Type[] {
  const node = mapped?.getSymbol()?.declarations?.find(ts.isMappedTypeNode);
  if (!mapped || !node?.type || !ts.isIndexedAccessTypeNode(node.type)) return [];
  if (node.type.indexType.getText(node.getSourceFile()) !== node.typeParameter.name.text) return [];
  return [instantiateIn(checker, mapped, checker.getTypeFromTypeNode(node.type.objectType))];
}

/**
 * The user's declarations that a property was probably made from, besides its own: those of its key in the mapped
 * type's arguments, and that of the column which it selects.
 */
export function originsOf({ checker, isDependency, isBuiltIn }: Reader, property: ts.Symbol): ts.Declaration[] {
  const objectsIn = (types: ts.Type[]) =>
    types.flatMap(unionMembers).filter((type) => has(type, ts.TypeFlags.Object | ts.TypeFlags.Intersection));
  const named = (name: string, objects: ts.Type[]) => objects.flatMap((one) => one.getProperty(name) ?? []);
  const found = new Set([property]);
  for (const symbol of found) {
    for (const column of selectedColumnsOf(checker, symbol)) found.add(column);
    if (symbol.declarations?.length) continue;
    const { properties, types, mapped, key } = madeFrom(symbol);
    const objects = objectsIn([...types, ...copiedBy(checker, mapped)]);
    // A query builder is given all of its tables, and the names of those in the query.
    const names = types.flatMap(unionMembers).flatMap((type) => (type.isStringLiteral() ? type.value : []));
    const tables = names.flatMap((name) => named(name, objects)).map((one) => checker.getTypeOfSymbol(one));
    const name = key?.isStringLiteral() ? key.value : symbol.name;
    for (const one of [...properties, ...named(name, [...objects, ...objectsIn(tables)])]) found.add(one);
  }
  found.delete(property);
  const isOwn = (node: ts.Node) => !isDependency(node.getSourceFile()) && !isBuiltIn(node.getSourceFile());
  return [...found].flatMap((symbol) => {
    const own = symbol.declarations?.filter(isOwn) ?? [];
    // The tags of a method are about calling it.
    return own.length > 0 && checker.getTypeOfSymbol(symbol).getCallSignatures().length === 0 ? own : [];
  });
}
