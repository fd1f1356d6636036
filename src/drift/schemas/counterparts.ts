// Which members of one union stand for a member of another, whatever their order.
import { mapChildren } from "../../../templates/runtime/schema/walk.js";
import { digest } from "../../files/digest.js";
import { canonical } from "../../model/json.js";
import { addTo } from "../../model/multimap.js";
import type { JsonPrimitive } from "../../model/schema.js";
import { declaredKeys, literalsOf, membersOf, type Node, ofKind, perNode, propertyOf, requiredOf } from "./graph.js";

const SIGNATURE_DEPTH = 8;
const LARGE_UNION = 32;

/** Equal for nodes that are alike, order aside, down to `depth`. */
function signatureTo(depth: number): (node: Node) => string {
  if (depth === 0) return () => "";
  const below = signatureTo(depth - 1);
  return perNode(({ id, name, ...keywords }) => {
    const flat = mapChildren(keywords, below);
    const sorted = { enum: flat.enum?.toSorted(), anyOf: flat.anyOf?.toSorted(), required: flat.required?.toSorted() };
    return digest(`${canonical({ ...flat, ...sorted })}`);
  });
}
const signatureOf = signatureTo(SIGNATURE_DEPTH);

/** The required properties of an object that hold only literals. */
export const discriminantsOf = perNode((object) =>
  declaredKeys(object).flatMap((key) => {
    const property = propertyOf(object, key);
    const values = property && requiredOf(object).has(key) && literalsOf(property);
    return values ? [{ key, values: [...values] }] : [];
  }),
);

/** For each key that is a tag in a union: how many members have it, and which of them take each value. */
const holdersIn = perNode((union) => {
  const holders = new Map<string, { count: number; byValue: Map<JsonPrimitive, Node[]> }>();
  for (const member of membersOf(union)) {
    for (const { key, values } of discriminantsOf(member)) {
      const entry = holders.get(key) ?? { count: 0, byValue: new Map() };
      holders.set(key, entry);
      entry.count++;
      for (const value of values) addTo(entry.byValue, value, member);
    }
  }
  return holders;
});

/** The members of a union under each key that `keysFor` gives them. */
function indexBy(keysFor: (member: Node, union: Node) => (string | undefined)[]) {
  return perNode((union) => {
    const index = new Map<string | undefined, Node[]>();
    for (const member of membersOf(union)) {
      for (const key of keysFor(member, union)) addTo(index, key, member);
    }
    return index;
  });
}

const keySetOf = (object: Node) => JSON.stringify(declaredKeys(object).toSorted());

const bySignature = indexBy((member) => [signatureOf(member)]);
const byKeySet = indexBy((member) => (member.type === "object" ? [keySetOf(member)] : []));
const byRequiredKey = indexBy((member) => [...requiredOf(member)]);
/** An object that requires nothing is under `undefined`. */
const byRarestKey = indexBy((member, union) => {
  const holders = (key: string) => byRequiredKey(union).get(key)?.length ?? 0;
  return member.type === "object" ? [[...requiredOf(member)].sort((a, b) => holders(a) - holders(b))[0]] : [];
});

/** In a large union, ranking every member for every other would take quadratic time. Most are found by lookup. */
function lookUp(member: Node, union: Node): Node[] | undefined {
  const unchanged = bySignature(union).get(signatureOf(member));
  if (unchanged || member.type !== "object") return unchanged;
  const sameKeys = byKeySet(union).get(keySetOf(member));
  if (!sameKeys) return undefined;
  // Another member can take some of its values only if it requires no key that this one lacks.
  const takers = [undefined, ...declaredKeys(member)].flatMap((key) => byRarestKey(union).get(key) ?? []);
  return [...new Set([...sameKeys, ...takers])];
}

/** The members of `union` that are worth a look for `member`. A tag that they all have spares looking at each. */
function shortlist(member: Node, union: Node): Node[] {
  const all = ofKind(union, member);
  const lists = discriminantsOf(member).map(({ key, values }) => {
    const holders = holdersIn(union).get(key);
    return holders?.count === all.length ? [...new Set(values.flatMap((one) => holders.byValue.get(one) ?? []))] : all;
  });
  const tagged = lists.reduce((shortest, list) => (list.length < shortest.length ? list : shortest), all);
  return (tagged.length > LARGE_UNION && lookUp(member, union)) || tagged;
}

/** Such as `kind is "circle"`, when `member` is one of several objects in `union` that have that tag. */
export function conditionOf(member: Node, union: Node): string | undefined {
  const holders = holdersIn(union);
  const tag = discriminantsOf(member).find(
    ({ key, values }) => values.length === 1 && (holders.get(key)?.count ?? 0) > 1,
  );
  return tag && `${tag.key} is ${JSON.stringify(tag.values[0])}`;
}

function tagsDiffer(a: Node, b: Node): boolean {
  return discriminantsOf(a).some(({ key, values }) => {
    const property = propertyOf(b, key);
    const others = property && literalsOf(property);
    return others !== undefined && !values.some((value) => others.has(value));
  });
}

/** Whether they are one definition with the same properties. */
const isNamesake = (a: Node, b: Node): boolean =>
  a.name !== undefined && a.name === b.name && keySetOf(a) === keySetOf(b);

/** From 0, for members with nothing in common, to 1. */
function likeness(a: Node, b: Node): number {
  if (a.enum && b.enum) return a.enum.filter((value) => literalsOf(b)?.has(value)).length / a.enum.length;
  if (a.type !== "object") return a.prefixItems?.length === b.prefixItems?.length && !a.enum === !b.enum ? 1 : 0.5;
  const shared = declaredKeys(a).filter((key) => propertyOf(b, key)).length;
  const bothEmpty = declaredKeys(a).length + declaredKeys(b).length === 0;
  const open = bothEmpty || (a.additionalProperties && b.additionalProperties) ? 1 : 0;
  return (shared + open) / (declaredKeys(a).length + declaredKeys(b).length - shared + 1);
}

interface Counterparts {
  /** The members that may share a value with it, the most alike first. */
  candidates: Node[];
  /** Those of them that look like a version of it. */
  versions: Node[];
}

const known = perNode(() => new WeakMap<Node, Counterparts>());

/** What `right` holds for `member`, which is one of `left`'s. */
export function counterparts(member: Node, left: Node, right: Node): Counterparts {
  const find = (): Counterparts => {
    const all = ofKind(right, member);
    if (all.length === 1 && ofKind(left, member).length === 1) return { candidates: all, versions: all };
    const possible = shortlist(member, right).filter((one) => !tagsDiffer(member, one));
    // Signatures are the slow step, so they are compared only when discriminants leave more than one candidate.
    const isUnchanged = (one: Node) => possible.length > 1 && signatureOf(one) === signatureOf(member);
    const ranked = possible
      .map((one) => ({ one, score: isNamesake(member, one) ? 3 : isUnchanged(one) ? 2 : likeness(member, one) }))
      .sort((a, b) => b.score - a.score);
    const versions = ranked.filter(({ score }) => score > 0);
    return { candidates: ranked.map(({ one }) => one), versions: versions.map(({ one }) => one) };
  };
  const found = known(member).get(right) ?? find();
  known(member).set(right, found);
  return found;
}
