import { describe, expect, test } from "vitest";
import * as t from "./tools.js";

const tagged = t.union(
  t.object({ kind: t.oneOf("card"), amount: t.number, "note?": t.string }),
  t.object({ kind: t.oneOf("text"), amount: t.string }),
);
const send = (type, value, options) => t.callerOf(t.toolOf({ value: type }), options)({ value });

describe("repairs", () => {
  test.each([
    [t.number, "-1.50", -1.5],
    [t.integer, "1e3", 1000],
    [t.boolean, "false", false],
    [t.oneOf(1, 2), "2", 2],
    [t.oneOf("small", "large"), "LARGE", "large"],
    [t.union(t.number, t.nothing), "0", 0],
    [t.union(t.boolean, t.oneOf("auto")), "false", false],
    [t.array(t.number), ' ["1", 2]', [1, 2]],
    [t.set(t.number), "[1]", new Set([1])],
    [t.object({ "a?": t.string, "b?": t.union(t.string, t.nothing) }), { a: null, b: null }, { b: null }],
    [t.object({ "a?": { ...t.number, default: 3, applyDefault: true } }), { a: null }, { a: 3 }],
    [tagged, { kind: "Card", amount: "2", note: null }, { kind: "card", amount: 2 }],
    [tagged, '{"kind":"TEXT","amount":"2"}', { kind: "text", amount: "2" }],
    [t.union(t.object({ a: t.boolean }), t.object({ a: t.number })), { a: "1" }, { a: 1 }],
  ])("%j given %j", async (type, sent, expected) => {
    const before = structuredClone(sent);
    const message = await send(type, sent);
    expect(message.value).toStrictEqual({ value: expected });
    expect(message.repairs).not.toEqual([]);
    expect(sent).toEqual(before);
    expect((await send(type, sent, { repair: false })).error.kind).toBe("invalid_arguments");
  });
});

describe("guesses", () => {
  const numerals = ["", " 1", "1,000", "0x10", "007", "+1", "1.", "Infinity", "1e999", "1e-999", "9007199254740993"];
  test.each([
    ...numerals.map((text) => [t.number, text]),
    [t.number, "0.1234567890123456789012"],
    [t.integer, "9007199254740992"],
    [t.string, 7],
    [t.boolean, "yes"],
    [t.boolean, 1],
    [t.nothing, "null"],
    [t.oneOf("mb", "MB"), "Mb"],
    [t.array(t.number), "[1, 2"],
    [t.array(t.number), "[9007199254740993]"],
    [t.array(t.number), 1],
    [t.array(t.number), [null]],
    [t.record(t.number), { a: null }],
    [t.object({ a: t.number }), { a: null }],
    [t.union(t.object({ a: t.number, b: t.string }), t.object({ a: t.string, b: t.number })), { a: "1", b: "2" }],
  ])("%j given %j", async (type, sent) => expect((await send(type, sent)).error.kind).toBe("invalid_arguments"));
});

test("each repair is reported with its path", async () => {
  const { repairs } = await send(t.array(t.object({ n: t.number, "x?": t.string })), '[{"n":"1","x":null}]');
  expect(repairs).toEqual([
    { path: ["value"], message: expect.stringContaining("as an array of 1 item") },
    { path: ["value", 0, "n"], message: 'read "1" as 1' },
    { path: ["value", 0, "x"], message: "read null as absent" },
  ]);
});

test("the list of repairs is bounded, and an array is given up at its tenth mistake", async () => {
  const many = await send(t.array(t.number), Array(5000).fill("1"));
  expect([many.value.value, many.repairs.length]).toEqual([Array(5000).fill(1), 1000]);
  const hopeless = await send(t.array(t.object({ n: t.number })), Array(5000).fill({ n: "1", other: 1 }));
  expect([hopeless.error.issues.length, hopeless.repairs.length]).toEqual([10, 10]);
});

test("equal strings become separate objects", async () => {
  const { value } = await send(t.array(t.object({ at: t.date })), Array(2).fill('{"at":"2030-01-01T00:00:00Z"}'));
  expect(value.value).toEqual(Array(2).fill({ at: new Date("2030-01-01") }));
  expect(value.value[0]).not.toBe(value.value[1]);
});

test.each([undefined, null, "", " \r\n", '"{}"'])("%j stands for no arguments", async (args) => {
  const { status, repairs } = await t.callerOf(t.toolOf({}))(args);
  expect([status, repairs.length]).toEqual(["success", 1]);
});

test("a byte-order mark changes nothing", async () => {
  for (const marks of ["\uFEFF", "\uFEFF".repeat(50_000)]) {
    expect((await t.callerOf(t.toolOf({ a: t.number }))(`${marks}{"a":1}`)).value).toEqual({ a: 1 });
  }
});

test("nulls that mean absence are dropped at any depth, and are no repair", async () => {
  const tool = t.toolOf({ rows: t.array(tagged), "skip?": t.number, "keep?": t.union(t.number, t.nothing) });
  const call = (amount, repair) =>
    t.callerOf(tool, { repair })({ rows: [{ kind: "card", amount, note: null }], skip: null, keep: null }, undefined, {
      nullMeansAbsent: true,
    });
  const expected = { rows: [{ kind: "card", amount: 1 }], keep: null };
  const exact = await call(1, false);
  expect([exact.value, exact.repairs]).toStrictEqual([expected, []]);
  expect(t.lines(await call("1", false))).toEqual(['rows.0.amount: must be a number, got "1"']);
  const sloppy = await call("1", true);
  expect([sloppy.value, sloppy.repairs.length]).toStrictEqual([expected, 1]);
});
