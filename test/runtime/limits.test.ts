import { expect, test } from "vitest";
import * as t from "./tools.js";

const anything = t.toolOf({ value: {} }, () => "ran");
const call = t.callerOf(anything);
const nested = (depth, wrap, core) => Array(depth).fill().reduce(wrap, core);

test("depth counts the arguments themselves, as text or as objects", async () => {
  for (const form of [JSON.stringify, (args) => args]) {
    const at = (depth) => call(form({ value: nested(depth - 1, (inner) => [inner], 0) }));
    expect((await at(64)).status).toBe("success");
    expect(t.lines(await at(65))).toEqual(["value: is nested past the depth limit of 64"]);
  }
});

test("JSON in a string cannot get round the depth limit", async () => {
  const small = t.callerOf(t.toolOf({ value: t.array({}) }), { limits: { maxDepth: 3 } });
  expect((await small({ value: "[[1]]" })).status).toBe("success");
  expect((await small({ value: "[[[1]]]" })).content).toContain("depth limit of 3");
});

test("size is counted in UTF-8 bytes", async () => {
  const small = t.callerOf(anything, { limits: { maxBytes: 24 } });
  for (const form of [JSON.stringify, (args) => args]) {
    for (const value of ["x".repeat(12), "é".repeat(6), "€".repeat(4), "😀".repeat(3)]) {
      expect((await small(form({ value }))).status).toBe("success");
      expect((await small(form({ value: `${value}x` }))).content).toContain("size limit of 24 bytes");
    }
  }
  expect((await call({ value: "x".repeat(2 ** 22) })).content).toContain("size limit of 4194304 bytes");
});

test.each([
  ["9007199254740993", false],
  ["-9007199254740993.0", false],
  ["9.007199254740993e15", false],
  ["1e999", false],
  ["9007199254740992", true],
  ["6.02214076e23", true],
  ["18446744073709551616", true],
  ["0.1234567890123456789012", true],
  ['[1e21, "9007199254740993 \\" 9007199254740993"]', true],
])("the number in %s is read: %s", async (text, isRead) => {
  const message = await call(`{"value":{"n":${text}}}`);
  if (isRead) expect(message.status).toBe("success");
  else expect(t.lines(message)).toEqual(["value.n: is too large a number to be read exactly"]);
});

const loop = {};
loop.left = loop.right = loop;
const revoked = Proxy.revocable({}, {});
revoked.revoke();

test.each([
  ["a cycle", () => loop, "depth limit"],
  ["shared parts", () => nested(60, (inner) => [inner, inner], "x".repeat(100)), "size limit"],
  [
    "a getter that throws",
    () => Object.defineProperty({}, "a", { get: t.fail, enumerable: true }),
    "could not be read",
  ],
  ["a revoked proxy", () => revoked.proxy, "could not be read"],
  ["a function", () => t.fail, "got a function"],
  ["NaN", () => Number.NaN, "got NaN"],
  ["a Date", () => new Date(), "got a Date"],
  ["holes", () => Array(2), "got nothing"],
  ["endless holes", () => Array(2 ** 31), "size limit"],
])("object arguments that hold %s are refused", async (_name, make, words) => {
  const { error, content } = await call({ value: make() });
  expect([error.kind, content]).toEqual(["invalid_arguments", expect.stringContaining(words)]);
  expect(content).not.toContain("hunter2");
});

test("a getter is read once, so the function sees what was checked", async () => {
  const answers = [1, "evil"];
  const args = Object.defineProperty({}, "n", { get: () => answers.shift(), enumerable: true });
  expect((await t.callerOf(t.toolOf({ n: t.number }))(args)).value).toEqual({ n: 1 });
});

test("a function that changes its arguments does not change the caller's", async () => {
  const args = { rows: [{ n: 1 }] };
  const tool = t.toolOf({ rows: {} }, ({ rows }) => rows[0].n++);
  await tool.execute({ name: "probe", args });
  await tool.invoke(args);
  expect(args).toEqual({ rows: [{ n: 1 }] });
});

test("prototype-shaped keys stay data, through repair and decoding too", async () => {
  const text = '{"value":{"__proto__":{"admin":"true"},"constructor":{"admin":true}}}';
  const entry = t.object({ admin: t.boolean, "n?": { ...t.number, default: 1, applyDefault: true } });
  for (const args of [text, JSON.parse(text)]) {
    const { value } = (await t.callerOf(t.toolOf({ value: t.record(entry) }))(args)).value;
    expect(JSON.stringify(value)).toBe('{"__proto__":{"admin":true,"n":1},"constructor":{"admin":true,"n":1}}');
    expect([value.admin, {}.admin]).toEqual([undefined, undefined]);
  }
});

// With exponential work, neither of these would ever end.
test("a recursive union is repaired, explained and pruned at the depth limit", async () => {
  const members = ["a?", "b?", "c?"].map((key) => t.object({ left: t.ref("Expr"), [key]: t.oneOf(1) }));
  const $defs = { Expr: t.union(...members, t.object({ leaf: t.number })) };
  const tool = t.toolOf({ value: t.ref("Expr") }, ({ value }) => value, { $defs, output: { ...t.ref("Expr"), $defs } });
  const deep = (leaf) => nested(62, (left) => ({ left }), { leaf });
  expect((await t.callerOf(tool)({ value: deep("1") })).content).toBe(JSON.stringify(deep(1)));
  const { issues } = (await t.callerOf(tool)({ value: deep(true) })).error;
  expect(issues.map(({ path }) => path.length)).toEqual([64]);
});
