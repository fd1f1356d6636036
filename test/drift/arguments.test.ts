import { describe, expect, test } from "vitest";
import {
  array,
  boolean,
  integer,
  nothing,
  number,
  object,
  oneOf,
  record,
  ref,
  string,
  tuple,
  union,
} from "../support/schemas.js";
import { compareInputs, summary } from "./compare.js";

const changes = (before, after) => summary(compareInputs(object({ x: before }), object({ x: after })));
const circle = object({ kind: oneOf("circle"), radius: number });
const square = object({ kind: oneOf("square"), side: number });

describe("narrowing breaks, and the way back is compatible", () => {
  test.each([
    ["an enum value", oneOf("a", "b"), oneOf("a")],
    ["a string to an enum", string, oneOf("a")],
    ["number to integer", number, integer],
    ["null", union(string, nothing), string],
    ["a boolean to one value", boolean, oneOf(true)],
    ["any JSON to a type", {}, object({ a: string })],
    ["minimum", { ...number, minimum: 0 }, { ...number, minimum: 1 }],
    ["maximum", number, { ...number, maximum: 9 }],
    ["exclusiveMinimum", { ...number, minimum: 0 }, { ...number, exclusiveMinimum: 0 }],
    ["exclusiveMaximum", { ...number, exclusiveMaximum: 2 }, { ...number, exclusiveMaximum: 1 }],
    ["multipleOf", { ...number, multipleOf: 0.01 }, { ...number, multipleOf: 0.07 }],
    ["minLength", string, { ...string, minLength: 1 }],
    ["maxLength", { ...string, maxLength: 40, format: "email" }, { ...string, maxLength: 20, format: "email" }],
    ["a new pattern", string, { ...string, pattern: "^[a-z]+$" }],
    ["a new format", string, { ...string, format: "email" }],
    ["minItems", array(string), array(string, { minItems: 1 })],
    ["maxItems", array(string, { maxItems: 3 }), array(string, { maxItems: 2 })],
    ["uniqueItems", array(string), array(string, { uniqueItems: true })],
    ["a list to a tuple", array(number), tuple(number, number)],
    ["a member of a tagged union", union(circle, square), circle],
    ["a member of an untagged union", union(object({ id: number }), object({ name: string })), object({ id: number })],
    ["a hole in a range", integer, union({ ...integer, maximum: 0 }, { ...integer, minimum: 2 })],
    ["items", array(oneOf("a", "b")), array(oneOf("a")), "x[]"],
    ["a position", tuple(string, number), tuple(string, integer), "x[1]"],
    ["the values of a record", record(number), record(integer), "x.*"],
    ["the keys of a record", record(number), record(number, { propertyNames: { ...string, maxLength: 2 } }), "x{key}"],
    ["an odd key", object({ "a.b": number }), object({ "a.b": integer }), 'x["a.b"]'],
    ["__proto__", object({ ["__proto__"]: number }), object({ ["__proto__"]: integer }), "x.__proto__"],
    [
      "inside a reordered union",
      union(circle, square),
      union(square, object({ kind: oneOf("circle"), radius: integer })),
      "x.radius",
    ],
    ["a list of a union to a union of lists", array(union(string, number)), union(array(string), array(number)), "x[]"],
  ])("%s", (_name, wide, narrow, path = "x") => {
    expect(changes(wide, narrow)).toEqual([`argument-narrowed ${path}`]);
    expect(changes(narrow, wide)).toEqual([`argument-widened ${path}`]);
  });
});

describe("the same values, written another way, are no change", () => {
  const pair = (a, b) => object({ a, b });
  const [x, y, both] = [oneOf("x"), oneOf("y"), oneOf("x", "y")];
  const noted = (description) => object({ v: { ...string, description } });
  test.each([
    ["enum order", oneOf("a", "b"), oneOf("b", "a")],
    ["member order", union(circle, square, nothing), union(nothing, square, circle)],
    ["the order of members that differ only in notes", union(noted("A"), noted("B")), union(noted("B"), noted("A"))],
    ["property order", object({ a: string, b: number }), object({ b: number, a: string })],
    ["an enum spread over members", oneOf("a", "b", "c"), union(oneOf("c"), oneOf("b", "a"))],
    ["a boolean and its values", boolean, oneOf(false, true)],
    ["a small range and its values", { ...integer, minimum: 1, maximum: 3 }, oneOf(3, 2, 1)],
    ["whole bounds", { ...integer, minimum: 1 }, { ...integer, exclusiveMinimum: 0 }],
    ["a tiny step of whole numbers", { ...integer, multipleOf: 0.0003 }, { ...integer, multipleOf: 3 }],
    ["a step of one", integer, { ...number, multipleOf: 1 }],
    ["a split range", number, union({ ...number, maximum: 5 }, { ...number, exclusiveMinimum: 5 })],
    ["split lengths", string, union({ ...string, maxLength: 3 }, { ...string, minLength: 4 })],
    ["a literal that another member holds", string, union(oneOf("a"), string)],
    ["a bound that the format implies", { ...string, format: "date" }, { ...string, format: "date", maxLength: 10 }],
    ["a split tag", pair(both, number), union(pair(x, number), pair(y, number))],
    ["two split tags", pair(both, both), union(pair(x, x), pair(x, y), pair(y, x), pair(y, y))],
    ["a split below", object({ o: pair(both, x) }), union(object({ o: pair(x, x) }), object({ o: pair(y, x) }))],
    ["a split optional", object({ "a?": x }), union(object({}), object({ a: x }))],
    ["a split tuple", { ...tuple(x, y), minItems: 1 }, union(tuple(x), tuple(x, y))],
    ["a tuple and a list of its length", tuple(number, number), array(number, { minItems: 2, maxItems: 2 })],
    ["listed keys", record(number, { propertyNames: both }), object({ "x?": number, "y?": number })],
  ])("%s", (_name, one, other) => {
    expect(changes(one, other)).toEqual([]);
    expect(changes(other, one)).toEqual([]);
  });

  test("but a split that loses a combination breaks", () => {
    expect(changes(pair(both, both), union(pair(x, x), pair(y, y)))).toEqual(["argument-narrowed x"]);
  });

  test("and a split that loses a tag names only that tag", () => {
    const findings = compareInputs(
      object({ v: pair(oneOf("x", "y", "z"), x) }),
      object({ v: union(pair(x, x), pair(y, x)) }),
    );
    expect(findings.map((one) => one.message)).toEqual([expect.stringContaining('v.a no longer accepts "z":')]);
  });
});

test.each([
  ["a removed property", { a: string, "b?": number }, { a: string }, ["argument-removed x.b"]],
  ["a removed required property", { a: string }, {}, ["argument-removed x.a"]],
  ["a new required property", {}, { a: string }, ["argument-required x.a"]],
  ["a new optional property", {}, { "a?": string }, ["argument-added x.a"]],
  ["a new property named as Object's", {}, { "toString?": string }, ["argument-added x.toString"]],
  ["optional to required", { "a?": string }, { a: string }, ["argument-required x.a"]],
  ["required to optional", { a: string }, { "a?": string }, ["argument-optional x.a"]],
  ["a renamed property", { a: string }, { b: string }, ["argument-renamed x.a"]],
  ["a swap for another type", { a: string }, { "b?": number }, ["argument-removed x.a", "argument-added x.b"]],
  ["another type", { a: string }, { a: number }, ["argument-narrowed x.a"]],
  [
    "another format",
    { a: { ...string, format: "date" } },
    { a: { ...string, format: "uuid" } },
    ["argument-narrowed x.a"],
  ],
  [
    "another pattern",
    { a: { ...string, pattern: "^a" } },
    { a: { ...string, pattern: "^[ab]" } },
    ["compatibility-unknown x.a"],
  ],
  [
    "another pattern with a tighter bound",
    { a: { ...string, pattern: "^a" } },
    { a: { ...string, pattern: "^b", maxLength: 3 } },
    ["argument-narrowed x.a"],
  ],
  ["literals that meet a pattern", { a: oneOf("ab") }, { a: { ...string, pattern: "^a" } }, ["argument-widened x.a"]],
  ["literals that miss a format", { a: oneOf("ab") }, { a: { ...string, format: "email" } }, ["argument-narrowed x.a"]],
  ["a default", { "a?": { ...number, default: 1 } }, { "a?": { ...number, default: 2 } }, ["default-changed x.a"]],
  ["a default for what was required", { a: number }, { "a?": { ...number, default: 1 } }, ["argument-optional x.a"]],
  ["a default for what was optional", { "a?": number }, { "a?": { ...number, default: 1 } }, ["default-changed x.a"]],
  ["a default's key order", { "a?": { default: { p: 1, q: 2 } } }, { "a?": { default: { q: 2, p: 1 } } }, []],
  ["a null default", { "a?": {} }, { "a?": { default: null } }, ["default-changed x.a"]],
  ["a description", { a: array({ ...string, description: "A" }) }, { a: array(string) }, ["description-changed x.a[]"]],
  [
    "a description that moves into a union",
    { a: { ...string, description: "A" } },
    { a: union({ ...string, description: "A" }, nothing) },
    ["argument-widened x.a"],
  ],
])("%s", (_name, before, after, expected) => {
  expect(changes(object(before), object(after))).toEqual(expected);
});

test("closing a record breaks, as does giving one of its keys a narrower type", () => {
  expect(changes(record(string), object({}))).toEqual(["argument-removed x.*"]);
  const declared = object({ "id?": oneOf("a") }, { additionalProperties: string });
  expect(changes(record(string), declared)).toEqual(["argument-narrowed x.id"]);
});

test("a message names the tool, the field, before and after", () => {
  const order = (sku) => object({ items: array(object({ sku })) });
  expect(compareInputs(order(oneOf("eco", "biz")), order(oneOf("eco")))).toEqual([
    {
      code: "argument-narrowed",
      severity: "error",
      tool: "book",
      path: "items[].sku",
      message: 'book: items[].sku no longer accepts "biz": it was "eco" | "biz", and is now "eco".',
    },
  ]);
});

test("a message says which member of a tagged union has changed", () => {
  const whole = object({ kind: oneOf("square"), side: integer });
  const [{ message }] = compareInputs(object({ x: union(circle, square) }), object({ x: union(circle, whole) }));
  expect(message).toBe('book: where kind is "square", x.side is narrower: it was number, and is now integer.');
});

test("a value lost from a long enum is named in a short message", () => {
  const values = Array.from({ length: 10_000 }, (_, index) => `v${index}`);
  const [{ message }] = compareInputs(
    object({ x: oneOf(...values) }),
    object({ x: oneOf(...values.toSpliced(5000, 1)) }),
  );
  expect(message).toContain('"v5000"');
  expect(message.length).toBeLessThan(300);
});

describe("definitions", () => {
  const node = (value, child) => object({ value, "children?": array(child) });
  const tree = (name, value) => object({ root: ref(name) }, { $defs: { [name]: node(value, ref(name)) } });

  test("renaming, inlining and unrolling are no change", () => {
    expect(compareInputs(tree("Tree", number), tree("Node", number))).toEqual([]);
    expect(
      compareInputs(tree("T", number), object({ root: node(number, ref("T")) }, { $defs: tree("T", number).$defs })),
    ).toEqual([]);
    const shared = object(
      { a: { ...ref("S"), description: "Near" } },
      { $defs: { S: { ...circle, description: "Far" } } },
    );
    expect(compareInputs(shared, object({ a: { ...circle, description: "Near" } }))).toEqual([]);
  });

  test("a change in a recursive type is told once, at its shortest path", () => {
    expect(summary(compareInputs(tree("A", number), tree("B", integer)))).toEqual(["argument-narrowed root.value"]);
  });

  test("a fault behind a cycle is not hidden by assuming that the cycle fits", () => {
    const schema = (leaf) =>
      object(
        { first: union(ref("A"), record({})), second: ref("B") },
        { $defs: { A: object({ "b?": ref("B"), leaf }), B: object({ "a?": ref("A") }) } },
      );
    expect(summary(compareInputs(schema(number), schema(integer)))).toEqual(["argument-narrowed second.a.leaf"]);
  });

  test("a type shared 2^3000 ways needs neither that time nor a deep stack", () => {
    const chain = (leaf) => {
      const levels = Array.from({ length: 3000 }, (_, at) => [
        `D${at}`,
        object({ l: ref(`D${at + 1}`), r: ref(`D${at + 1}`) }),
      ]);
      return object({ x: ref("D0") }, { $defs: { ...Object.fromEntries(levels), D3000: leaf } });
    };
    expect(compareInputs(chain(number), chain(integer)).map((one) => one.code)).toEqual(["argument-narrowed"]);
  });

  test("recursive members that share their properties", () => {
    const schema = (leaf) => {
      const members = Array.from({ length: 40 }, (_, at) => object({ l: ref("E"), r: ref("E"), [`o${at}?`]: string }));
      return object({ x: ref("E") }, { $defs: { E: union(...members, leaf) } });
    };
    expect(summary(compareInputs(schema(number), schema(integer)))).toEqual(["argument-narrowed x"]);
  });
});

describe("the meanings of an enum's members", () => {
  const cabin = (meanings) => {
    const lines = Object.entries(meanings).map(([value, meaning]) => `"${value}": ${meaning}`);
    return object({ x: { ...oneOf(...Object.keys(meanings)), description: ["The cabin.", ...lines].join("\n") } });
  };
  test.each([
    [{ biz: "Wide.", eco: "Cheap." }, []],
    [{ eco: "Cheap.", first: "Flat.", biz: "Wide." }, ["argument-widened x"]],
    [{ eco: "Wide.", biz: "Cheap." }, ["description-changed x"]],
  ])("%j", (meanings, expected) => {
    expect(summary(compareInputs(cabin({ eco: "Cheap.", biz: "Wide." }), cabin(meanings)))).toEqual(expected);
  });
});

test("a tuple shows which positions are optional", () => {
  const pair = (minItems) => object({ x: { ...tuple(number, number), minItems } });
  expect(compareInputs(pair(1), pair(2))[0].message).toMatch(/\[number, number\?\], and is now \[number, number\]\.$/);
});

test("a web of look-alike types ends in one open question, and hides no plain fault", () => {
  const schema = (leaf) => {
    const to = (at) => ref(`D${at % 200}`);
    const link = (at) =>
      object({ v: at === 7 ? leaf : string, "a?": to(at + 1), "c?": union(to(at * 13), to(at * 3 + 1)) });
    const $defs = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`D${at}`, link(at)]));
    return object({ x: to(0), y: leaf }, { $defs });
  };
  const found = summary(compareInputs(schema(string), schema(number)));
  expect(found).toContain("argument-narrowed y");
  expect(found.filter((one) => one.startsWith("compatibility-unknown"))).toHaveLength(1);
});

describe("in a large union with no tag", () => {
  const members = Array.from({ length: 400 }, (_, at) => object({ id: string, [`key${at}`]: number }));
  const changed = (member) =>
    summary(
      compareInputs(object({ x: union(...members) }), object({ x: union(...members.with(7, member).toReversed()) })),
    );

  test("the one changed member is found", () => {
    expect(changed(members[7])).toEqual([]);
    expect(changed(object({ id: string, key7: integer }))).toEqual(["argument-narrowed x.key7"]);
    expect(changed(object({ id: string, key7: number, "note?": string }))).toEqual(["argument-added x.note"]);
  });
});
