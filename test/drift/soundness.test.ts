// ajv, and not the comparison, says which calls are valid.
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import fc from "fast-check";
import { expect, test } from "vitest";
import { mapChildren } from "../../templates/runtime/schema/walk.js";
import { remember } from "../../templates/runtime/values.js";
import { array, boolean, nothing, object, oneOf, record, ref, union } from "../support/schemas.js";
import { compare, compareInputs } from "./compare.js";

const WORDS = ["", "a", "b", "ab", "abc", "B1", "😀", "2027-01-02", "a@b.co"];
const NUMBERS = [-1, 0, 0.5, 1, 1.5, 2, 3, 4, 6, 1000];
const KEYS = ["a", "b", "ab"];

const some = (choices) =>
  fc
    .record(Object.fromEntries(Object.entries(choices).map(([key, values]) => [key, fc.constantFrom(...values)])), {
      noNullPrototype: true,
    })
    .chain((all) => fc.subarray(Object.entries(all), { maxLength: 2 }))
    .map(Object.fromEntries);
const bound = [0, 1, 1.5, 2, 4];
const LIMITS = {
  string: some({
    minLength: [1, 2],
    maxLength: [1, 2, 10],
    pattern: ["^a", "^[ab]$", "b*"],
    format: ["date", "email"],
  }),
  number: some({
    minimum: bound,
    maximum: bound,
    exclusiveMinimum: bound,
    exclusiveMaximum: bound,
    multipleOf: [0.5, 1.5, 2],
  }),
  array: some({ minItems: [1, 2], maxItems: [1, 2], uniqueItems: [true] }),
};
const limited = (type, limits) => limits.map((chosen) => ({ type, ...chosen }));
const literals = (values) => fc.subarray(values, { minLength: 1, maxLength: 3 }).map((chosen) => oneOf(...chosen));
const text = fc.oneof(limited("string", LIMITS.string), literals(KEYS));
const leaf = fc.oneof(
  text,
  text,
  limited("number", LIMITS.number),
  limited("integer", LIMITS.number),
  literals(NUMBERS),
  fc.constantFrom(boolean, oneOf(true), nothing, {}),
);

function schemas(depth) {
  if (depth === 0) return leaf;
  const child = fc.oneof(
    { weight: 6, arbitrary: schemas(depth - 1) },
    { weight: 1, arbitrary: fc.constant(ref("Self")) },
  );
  const fields = fc
    .uniqueArray(fc.tuple(fc.constantFrom(...KEYS), fc.constantFrom("", "?"), child), { selector: ([key]) => key })
    .map((entries) => Object.fromEntries(entries.map(([key, mark, one]) => [key + mark, one])));
  const member = fc.oneof(
    leaf,
    { weight: 3, arbitrary: fields.map((one) => object(one)) },
    fc.tuple(fields, child).map(([one, additionalProperties]) => object(one, { additionalProperties })),
    fc.tuple(child, text).map(([values, propertyNames]) => record(values, { propertyNames })),
    fc.tuple(child, LIMITS.array).map(([items, limits]) => array(items, limits)),
    fc
      .tuple(fc.array(child, { minLength: 1, maxLength: 2 }), fc.option(child, { nil: false, freq: 2 }), LIMITS.array)
      .map(([prefixItems, items, limits]) => array(items, { prefixItems, ...limits })),
  );
  return fc.oneof(
    member,
    fc.array(member, { minLength: 2, maxLength: 3 }).map((members) => union(...members)),
  );
}

const join = (...members) => union(...members.flatMap((member) => member.anyOf ?? [member]));
const without = (node, key) => Object.fromEntries(Object.entries(node).filter(([name]) => name !== key));

/** Small edits, so that both verdicts are common and many pairs lie near the line between them. */
function edit(node, other, pick) {
  const key = pick(KEYS);
  const withField = (field, required = node.required ?? []) => ({
    ...node,
    properties: { ...node.properties, [key]: field },
    required,
  });
  const edits = [
    () => other,
    () => join(node, other),
    () =>
      without(
        node,
        pick(Object.keys(node).filter((name) => /^(m..[iLI]|mul|exc|pat|for|uni|enum|req|propertyN)/.test(name))),
      ),
    () => (node.type === other.type ? { ...node, ...other } : node),
    () => (node.anyOf ? pick(node.anyOf) : node),
    () => (node.type === "number" && !node.enum ? { ...node, type: "integer" } : node),
    () =>
      node.type === "array" ? join({ ...node, maxItems: pick([0, 1]) }, { ...node, minItems: pick([1, 2]) }) : node,
    () =>
      node.type === "number"
        ? join({ ...node, maximum: pick(bound) }, { ...node, exclusiveMinimum: pick(bound) })
        : node,
    () => (node.type === "object" ? withField(other) : node),
    () => (node.type === "object" ? join(withField(other), withField(node.properties?.[key] ?? other, [key])) : node),
  ];
  return pick(edits)();
}

function mutate(schema, other, pick) {
  const nodes = new Set([schema]);
  for (const node of nodes) mapChildren(without(node, "propertyNames"), (child) => nodes.add(child));
  const chosen = pick([...nodes].filter((node) => !node.$ref));
  const visit = (node) =>
    node === chosen
      ? edit(node, other, pick)
      : { ...mapChildren(node, visit), ...(node.propertyNames && { propertyNames: node.propertyNames }) };
  return visit(schema);
}

/** A value of roughly the right shape. ajv then drops those that are not valid. */
function sample(node, self, pick, depth = 0) {
  const below = (child) => sample(child, self, pick, depth + 1);
  if (depth > 6) return null;
  if (node.$ref || node.anyOf) return below(node.$ref ? self : pick(node.anyOf));
  if (node.enum) return pick(node.enum);
  if (node.type === "array") {
    return Array.from({ length: pick([0, 1, 2, 3]) }, (_, at) => below(node.prefixItems?.[at] ?? (node.items || {})));
  }
  if (node.type === "object") {
    const allowed = [...KEYS, ...(node.propertyNames?.enum ? [] : [pick(WORDS)])].filter(
      (key) => node.properties?.[key] ?? node.additionalProperties,
    );
    const keys = allowed.filter((key) => node.required?.includes(key) || pick([true, false]));
    return Object.fromEntries(keys.map((key) => [key, below(node.properties?.[key] ?? node.additionalProperties)]));
  }
  const pools = { string: WORDS, number: NUMBERS, integer: NUMBERS, boolean: [true, false], null: [null] };
  return pick(pools[node.type] ?? [...Object.values(pools).flat(), [], [1, "a"], {}, { a: 1 }]);
}

const LEAN = { strict: false, meta: false, validateSchema: false, messages: false, code: { optimize: false } };
const rooted = (Self) => object({ x: ref("Self") }, { $defs: { Self } });

/** Compiling takes most of the time, and many schemas come up more than once. */
function createValidators() {
  const ajv = addFormats(new Ajv2020(LEAN));
  const known = new Map();
  return (schema) => remember(known, JSON.stringify(schema), () => ajv.compile(rooted(schema)));
}

const picker = (numbers) => (choices) => choices[numbers.next().value % choices.length];
const cases = fc.tuple(schemas(2), schemas(1), fc.infiniteStream(fc.noBias(fc.nat(1_000_000))));
const RUNS = { seed: 20270102, numRuns: 1500 };

test("every sampled call stays valid after a change that is called compatible", () => {
  const seen = { compatible: 0, calls: 0, breaking: 0, confirmed: 0 };
  const validatorOf = createValidators();
  const property = fc.property(cases, ([schema, other, numbers]) => {
    const pick = picker(numbers);
    const [before, after] = pick([(pair) => pair, (pair) => pair.toReversed()])([schema, mutate(schema, other, pick)]);
    const findings = compareInputs(rooted(before), rooted(after));
    const [wasValid, isValid] = [before, after].map(validatorOf);
    const calls = Array.from({ length: 100 }, () => ({ x: sample(before, before, pick) })).filter((call) =>
      wasValid(call),
    );
    const refused = calls.filter((call) => !isValid(call));
    if (findings.every((one) => one.severity === "info")) {
      expect(refused, JSON.stringify([before, after])).toEqual([]);
      seen.compatible += findings.length > 0 ? 1 : 0;
      seen.calls += calls.length;
    } else if (calls.length > 0 && findings.some((one) => one.severity === "error")) {
      seen.breaking++;
      seen.confirmed += refused.length > 0 ? 1 : 0;
    }
  });
  fc.assert(property, RUNS);
  // The property would also hold if little were sampled, or if everything were called breaking.
  expect(seen.compatible).toBeGreaterThan(150);
  expect(seen.calls).toBeGreaterThan(20_000);
  expect(seen.confirmed / seen.breaking).toBeGreaterThan(0.7);
});

test("reordering anything is no change, to arguments or to results", () => {
  const reversed = (node) => {
    const entries = Object.entries(mapChildren(node, reversed)).map(([key, value]) => {
      if (key === "properties") return [key, Object.fromEntries(Object.entries(value).reverse())];
      return [key, ["anyOf", "enum", "required"].includes(key) ? value.toReversed() : value];
    });
    return Object.fromEntries(entries.reverse());
  };
  const both = (schema) => ({ inputSchema: rooted(schema), outputSchema: rooted(schema) });
  const property = fc.property(schemas(3), (schema) => {
    expect(compare(both(schema), both(reversed(schema))), JSON.stringify(schema)).toEqual([]);
  });
  fc.assert(property, { ...RUNS, numRuns: 200 });
});
