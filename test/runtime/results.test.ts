import { describe, expect, test } from "vitest";
import { ToolError } from "../../templates/runtime/index.js";
import * as t from "./tools.js";

const secret = "hunter2";
const send = (output, value) => t.callerOf(t.toolOf({}, () => value, { output }))({});
const named = t.object({ name: t.string });
const account = t.union(
  t.object({ role: t.oneOf("user"), name: t.string, plan: t.oneOf("free", "paid") }),
  t.object({ role: t.oneOf("admin"), name: t.string, "token?": t.string }),
);
const byMeta = t.union(
  t.object({ meta: t.object({ kind: t.oneOf("a") }), name: t.string }),
  t.object({ meta: t.object({ kind: t.oneOf("b") }), token: t.string }),
);

class Row {
  #name = "Ada";
  secret = secret;
  get name() {
    return this.#name;
  }
  toJSON() {
    return { name: "other", secret };
  }
}
const decimal = { digits: secret, toJSON: () => "9.50" };
const failure = Object.assign(new RangeError(secret), { query: secret, toJSON: () => ({ secret }) });
const circle = { name: "Ada" };
circle.self = circle;

describe("content is pruned to the written type", () => {
  test.each([
    ["nested rows", t.array(t.object({ a: named })), [{ a: { name: "A", secret }, secret }], [{ a: { name: "A" } }]],
    ["getters, not toJSON", named, new Row(), { name: "Ada" }],
    ["a cycle that is not declared", named, circle, { name: "Ada" }],
    ["a tuple", t.tuple(t.number), [1, secret], [1]],
    ["a record's values", t.record(named), { a: new Row() }, { a: { name: "Ada" } }],
    [
      "a record's keys",
      t.record(t.string, { propertyNames: { ...t.string, pattern: "^x" } }),
      { x: "", secret },
      { x: "" },
    ],
    ["a Map's values", t.map(t.string, named), new Map([["a", new Row()]]), { a: { name: "Ada" } }],
    ["a nullable row", t.union(named, t.nothing), new Row(), { name: "Ada" }],
    ["an inherited name", t.object({ "constructor?": {} }), new Row(), {}],
    [
      "the tagged member",
      account,
      { role: "user", name: "A", plan: "free", token: secret },
      { role: "user", name: "A", plan: "free" },
    ],
    [
      "a tagged member that fits badly",
      account,
      { role: "user", name: null, plan: "new", token: secret },
      { role: "user", name: null, plan: "new" },
    ],
    ["an unknown tag", account, { role: "bot", name: "A", plan: "free", token: secret }, { role: "bot", name: "A" }],
    ["a nested tag", byMeta, { meta: { kind: "a" }, name: null, token: secret }, { meta: { kind: "a" }, name: null }],
    [
      "the fuller member",
      t.union(named, t.object({ name: t.string, n: t.number })),
      { name: "A", n: 1, secret },
      { name: "A", n: 1 },
    ],
    [
      "members told apart by a type",
      t.union(t.object({ id: t.number, secret: t.string }), t.object({ id: t.string })),
      { id: "a", secret },
      { id: "a" },
    ],
    ["arrays in a union", t.union(t.array(t.number), t.array(named)), [new Row()], [{ name: "Ada" }]],
    [
      "a row beside an unexpressed member",
      t.array(t.union({}, named)),
      [new Row(), decimal],
      [{ name: "Ada" }, "9.50"],
    ],
    ["a date beside a row", t.array(t.union(t.object({}), t.date)), [new Date(0)], ["1970-01-01T00:00:00.000Z"]],
    ["an unexpressed part", t.object({ total: {} }), { total: decimal, secret }, { total: "9.50" }],
    ["a scalar's toJSON", t.array(t.string), [decimal], ["9.50"]],
    [
      "an undeclared error",
      t.array({}),
      [failure, new ToolError("No.")],
      [{ name: "RangeError" }, { name: "ToolError", message: "No." }],
    ],
    ["a declared error", t.object({ message: t.string, "stack?": t.string }), new Error("No."), { message: "No." }],
  ])("%s", async (_name, output, value, expected) => {
    const message = await send(output, value);
    expect(JSON.parse(message.content)).toEqual(expected);
    expect(message.value).toBe(value);
  });
});

describe("a result that cannot be sent says that the tool ran", () => {
  test.each([
    ["a row where text is declared", named, { name: new Row() }],
    ["a row where a union of scalars is declared", t.union(t.string, t.number), { secret }],
    ["text where a row is declared", t.union(named, t.nothing), JSON.stringify({ secret })],
    ["an array where a row is declared", named, [secret]],
    ["a row where an array is declared", t.array({}), { secret }],
    ["a cycle", undefined, circle],
    ["an invalid date", undefined, [new Date(Number.NaN)]],
    ["a number that JSON lacks", t.number, 1 / 0],
    ["a function", undefined, t.fail],
    ["a response that was not read", undefined, new Response(secret)],
    ["an iterator", {}, [1].values()],
    ["a getter that throws", named, Object.defineProperty({}, "name", { get: t.fail })],
    ["a toJSON that throws", undefined, { toJSON: () => t.fail() }],
  ])("%s", async (_name, output, value) => {
    const call = t.callerOf(t.toolOf({}, () => value, { output, returnDirect: true }));
    const message = await call({});
    expect(message).toMatchObject({ status: "error", returnDirect: false, error: { kind: "invalid_result" } });
    expect(message.content).toBe("The tool ran, but its result could not be sent. Do not repeat the action.");
    expect(message.value).toBe(value);
    expect(call.logged).toEqual([message.error.cause]);
  });
});

test.each([
  ['say "hi"', 'say "hi"'],
  ["", '""'],
  [" \n", '" \\n"'],
  [undefined, "The tool finished and returned nothing."],
  [null, "null"],
  [false, "false"],
  [new Map(), "{}"],
  [[undefined, t.fail], "[null,null]"],
  [{ a: undefined, b: Buffer.from("hi"), c: new Float32Array([1]) }, '{"b":"aGk=","c":[1]}'],
  [[new Map([["a", 1n]]), new Map([[1, new Set([2])]])], '[{"a":"1"},[[1,[2]]]]'],
])("with no written type, result %# is sent whole", async (value, content) => {
  expect((await send(undefined, value)).content).toBe(content);
});

test("Blobs become attachments", async () => {
  const blob = { type: "string", native: "Blob" };
  const [chart, file] = [new Blob(["abc"], { type: "image/png" }), new File(["a"], "a.bin")];
  const output = t.object({ chart: blob, file: t.union(t.object({}), blob) });
  const { content, attachments } = await send(output, { chart, file, undeclared: new Blob([secret]) });
  expect(attachments).toEqual([chart, file]);
  expect(JSON.parse(content)).toEqual({
    chart: "[attachment 1: image/png, 3 bytes]",
    file: "[attachment 2: binary data, 1 bytes]",
  });
});

test("a result that is not a promise is read before the next call can change it", async () => {
  const items = [];
  const call = t.callerOf(t.toolOf({ n: t.number }, ({ n }) => items.push(n) && items));
  expect((await Promise.all([call({ n: 1 }), call({ n: 2 })])).map(({ content }) => content)).toEqual(["[1]", "[1,2]"]);
});
