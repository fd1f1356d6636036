// A change to one definition is reported once, however many paths lead to it.
import { expect, test } from "vitest";
import { targetKeys } from "../../src/drift/schemas/copies.js";
import { link } from "../../src/drift/schemas/graph.js";
import { typesBelow } from "../../src/drift/schemas/recursion.js";
import { nodesBelow } from "../../src/model/schema.js";
import { array, integer, nothing, number, object, oneOf, ref, string, union } from "../support/schemas.js";
import { compare, summary } from "./compare.js";

const both = (schema) => ({ inputSchema: schema, outputSchema: schema });
const changes = (before, after) => summary(compare(both(before), both(after)));

/** As a recursive type is written when it is the whole of the arguments or the result. */
function tree(fields, top = fields) {
  const node = (own) => object({ ...own, "children?": array(ref("Node")), "parent?": ref("Node") });
  return { ...node(top), $defs: { Node: node(fields) } };
}

test.each([
  [{}, { a: string }, ["argument-required a", "result-field-added (result).a"]],
  [{ "a?": string }, {}, ["argument-removed a", "result-field-removed (result).a"]],
  [{ a: string }, { b: string }, ["argument-renamed a", "result-field-removed (result).a"]],
  [{ "a?": string }, { a: string }, ["argument-required a", "result-narrowed (result).a"]],
  [{ a: number }, { a: integer }, ["argument-narrowed a", "result-narrowed (result).a"]],
  [{ a: object({}) }, { a: object({ b: string }) }, ["argument-required a.b", "result-field-added (result).a.b"]],
  [
    { a: string },
    { a: { ...string, description: "New." } },
    ["description-changed a", "description-changed (result).a"],
  ],
])("a recursive root, from %j to %j", (before, after, expected) => {
  expect(changes(tree(before), tree(after))).toEqual(expected);
});

test("a root with a description of its own for a field is still the same type", () => {
  const id = { ...string, description: "Of the top." };
  const [before, after] = [{}, { a: string }].map((more) => tree({ id: string, ...more }, { id, ...more }));
  expect(changes(before, after)).toEqual(["argument-required a", "result-field-added (result).a"]);
});

test("a member that is written out in two unions", () => {
  const schema = (more) => {
    const members = [object({ kind: oneOf("not"), of: ref("E"), ...more }), object({ kind: oneOf("end") })];
    return object({ x: ref("E"), y: union(...members, nothing) }, { $defs: { E: union(...members) } });
  };
  expect(changes(schema({}), schema({ a: string }))).toEqual([
    "argument-required x.a",
    "result-field-added (result).x.a",
  ]);
});

test("a shared type whose uses change places", () => {
  const shared = (keys, D) => object(Object.fromEntries(keys.map((key) => [key, ref("D")])), { $defs: { D } });
  const after = shared(["y", "x"], object({ b: string, c: number }));
  expect(changes(shared(["x", "y"], object({ a: string })), after)).toEqual([
    "argument-renamed x.a",
    "argument-required x.c",
    "result-field-removed (result).x.a",
    "result-field-added (result).x.c",
  ]);
});

test("a root and its definition that change in different ways are both reported", () => {
  const [before, after] = [tree({}), tree({ a: string }, { "a?": string })];
  expect(changes(before, after)).toEqual(expect.arrayContaining(["argument-added a", "argument-required parent.a"]));
});

test("look-alikes that only hold a recursive type stay apart", () => {
  const schema = (more) => {
    const holder = object({ tree: ref("Node"), ...more });
    return object({ x: holder, y: holder }, { $defs: tree({}).$defs });
  };
  expect(changes(schema({}), schema({ a: string })).slice(0, 2)).toEqual([
    "argument-required x.a",
    "argument-required y.a",
  ]);
});

const numbered = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`T${n}`, value(n)]));

test("copies are looked for only when a key is wanted, and each type is then read a few times", () => {
  const count = 30;
  const holder = object({ hub: ref("Hub") });
  const $defs = { Hub: object(numbered(count, (n) => ref(`T${n}`))), ...numbered(count, () => holder) };
  const root = link(object({ hub: ref("Hub"), ...numbered(count, () => object({ holder })) }, { $defs }));
  let reads = 0;
  for (const node of [...nodesBelow([root])].filter(({ name }) => name === "Hub")) {
    const { properties } = node;
    const get = () => {
      reads++;
      return properties;
    };
    Object.defineProperty(node, "properties", { get });
  }
  const keyOf = targetKeys(root, root);
  expect(reads).toBe(0);
  keyOf({ types: [root, root] });
  expect(reads).toBeLessThan(count);
});

test.each([
  ["leads nowhere", string, 0],
  ["ends in a type that holds itself", ref("T19999"), 1],
  ["leads back to its middle", ref("T10000"), 10000],
])("the recursive types of a long chain that %s", (_, end, expected) => {
  const $defs = numbered(20000, (n) => object({ next: n < 19999 ? ref(`T${n + 1}`) : end }));
  const root = link(object({ first: ref("T0"), again: ref("T5") }, { $defs }));
  expect(typesBelow(root).recursiveIds.size).toBe(expected);
});
