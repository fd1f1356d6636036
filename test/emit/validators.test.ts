import { fullFormats } from "ajv-formats/dist/formats.js";
import { expect, test } from "vitest";
import { shapeOf } from "../../src/validators/live.js";

const object = (properties, required = []) => ({ type: "object", properties, required, additionalProperties: false });

test.each([
  [{ type: "number", multipleOf: 0.01 }, [0.07, 19.99, 1234567.11, -0.3, 1e21, 0], [0.075, 1e-7]],
  [{ type: "integer" }, [1, -(2 ** 53) + 1], [1.5, 2 ** 53, Infinity]],
  [{ type: "string", minLength: 2, maxLength: 2 }, ["🎉🎉", "\ud800a"], ["🎉", "abc"]],
  [
    { type: "array", items: {}, uniqueItems: true },
    [[1, "1", [1], { a: 1 }]],
    [
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
    ],
  ],
  [{ type: "string", enum: Array.from({ length: 99 }, (_, n) => `v${n}`) }, ["v98"], ["v99"]],
  [
    object({ toString: { type: "string" }, valueOf: {} }, ["valueOf"]),
    [{ valueOf: 1 }],
    [{}, { valueOf: 1, toString: 1 }],
  ],
  [object({ "": {} }, [""]), [{ "": 1 }], [{}]],
  [{ type: "string", format: "date-time", native: "Date" }, ["2027-01-02 10:00:00+01"], ["2016-12-31T23:59:60Z"]],
  [{ type: "string", native: "bigint" }, ["9".repeat(4096)], ["9".repeat(4097)]],
  [
    { type: "array", items: {}, native: "Map" },
    [
      [
        [1, 1],
        [2, 1],
      ],
    ],
    [
      [
        [1, 1],
        [1, 2],
      ],
    ],
  ],
])("%j", (schema, accepted, refused) => {
  const { check } = shapeOf(schema);
  expect(accepted.filter((value) => !check(value))).toEqual([]);
  expect(refused.filter((value) => check(value))).toEqual([]);
});

const SAMPLES = [
  "",
  "a",
  "2027-01-02",
  "10:00:00Z",
  "2027-01-02T10:00:00Z",
  "P1D",
  "https://a.test/b",
  "a@b.test",
  "1.2.3.4",
  "::1",
  "(",
  "/a",
  "#/a",
  "0/a",
  "AQ==",
  "123e4567-e89b-12d3-a456-426614174000",
];

test.each(Object.entries(fullFormats).filter(([, format]) => format.type !== "number"))(
  "the format %s agrees with ajv-formats",
  (format, definition) => {
    const theirs = definition.validate ?? definition;
    const passes = (text) => theirs === true || (theirs instanceof RegExp ? theirs.test(text) : theirs(text));
    const { check } = shapeOf({ type: "string", format });
    expect(SAMPLES.filter((text) => check(text))).toEqual(SAMPLES.filter(passes));
  },
);

test("a recursive union reads each level a bounded number of times", () => {
  const member = (mark) =>
    object({ next: { $ref: "#/$defs/Chain" }, mark: { type: "number", enum: [mark] } }, ["next"]);
  const { check } = shapeOf({
    $ref: "#/$defs/Chain",
    $defs: { Chain: { anyOf: [member(1), member(2), member(3), { type: "null" }] } },
  });
  let reads = 0;
  const link = (next) =>
    Object.defineProperty({ mark: 3 }, "next", { enumerable: true, get: () => reads++ >= 0 && next });
  expect([null, "bad"].map((end) => check(Array(12).fill().reduce(link, end)))).toEqual([true, false]);
  expect(reads).toBeLessThan(300);
});

test("nodes of one form each keep their own names and numbers, even those that look like blanks", () => {
  const of = (name, minimum) => shapeOf(object({ [name]: { type: "number", minimum } }, [name])).check;
  const checks = [of("900000001", 900000000), of("a", -1.5), of('"$1', 1e21)];
  const values = [{ 900000001: 900000000 }, { a: -1.5 }, { '"$1': 1e21 }];
  expect(checks.map((check) => values.findIndex((value) => check(value)))).toEqual([0, 1, 2]);
  expect([checks[0]({ 900000001: 899999999 }), checks[1]({ a: -2 })]).toEqual([false, false]);
});
