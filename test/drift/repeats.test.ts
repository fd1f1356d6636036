// A change to one definition is reported once, however many paths lead to it.
import { expect, test } from "vitest";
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
