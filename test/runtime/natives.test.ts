import { expect, test } from "vitest";
import { ToolCallError } from "../../templates/runtime/index.js";
import * as t from "./tools.js";

const CASES = [
  [t.date, "2030-01-31T08:00:00.000Z", new Date("2030-01-31T08:00:00Z")],
  [t.url, "https://example.com/a?b", new URL("https://example.com/a?b")],
  [t.bigint, "-9007199254740993", -9007199254740993n],
  [t.bytes, "AQL/", new Uint8Array([1, 2, 255])],
  [t.set(t.bigint), ["1"], new Set([1n])],
  [t.map(t.string, t.bigint), { a: "1" }, new Map([["a", 1n]])],
  [t.map(t.string, t.number), {}, new Map()],
  [t.map(t.number, t.string), [], new Map()],
  [t.map(t.union(t.string, t.number), t.map(t.string, t.number)), [["a", {}]], new Map([["a", new Map()]])],
  [t.union(t.nothing, t.tuple(t.bigint, t.string)), ["1", "1"], [1n, "1"]],
];

test.each(CASES)("%j travels as %j, in both directions", async (type, json, native) => {
  const tool = t.toolOf({ value: type }, ({ value }) => [value], { output: t.array(type) });
  const { value, content, repairs } = await tool.execute({ name: "probe", args: { value: json } });
  expect([value, JSON.parse(content), repairs]).toStrictEqual([[native], [json], []]);
  expect(tool.validate({ value: json })).toStrictEqual({ ok: true, value: { value: native } });
  expect(await tool.invoke({ value: json })).toStrictEqual([native]);
  expect(await tool.invoke({ value: native })).toStrictEqual([native]);
});

test("invoke checks native values as execute checks their JSON", async () => {
  const tool = t.toolOf({ "at?": t.date, "tags?": { ...t.set(t.string), maxItems: 1 } });
  for (const args of [{ at: new Date(Number.NaN) }, { tags: new Set(["a", "b"]) }, { other: 1 }]) {
    const error = await tool.invoke(args).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ToolCallError);
    expect([error.kind, error.issues[0].path]).toEqual(["invalid_arguments", Object.keys(args)]);
  }
  expect(await tool.invoke({ at: undefined })).toStrictEqual({});
});

test("a default is decoded, and made afresh for each call", async () => {
  const tags = { ...t.array(t.bigint), default: ["1"], applyDefault: true };
  const tool = t.toolOf({ rows: t.array(t.object({ "tags?": tags })) }, ({ rows }) => rows[0].tags.push(2n));
  expect([await tool.invoke({ rows: [{}] }), await tool.invoke({ rows: [{}] })]).toEqual([2, 2]);
  expect(tool.validate({ rows: [{}, { tags: [] }] }).value).toEqual({ rows: [{ tags: [1n] }, { tags: [] }] });
});

test("a bare string stands only for a lone required string", async () => {
  expect(await t.toolOf({ name: t.string, "loud?": t.boolean }).invoke("{}")).toEqual({ name: "{}" });
  for (const fields of [{ n: t.number }, { a: t.string, b: t.string }, { "a?": t.string }]) {
    await expect(t.toolOf(fields).invoke("1")).rejects.toMatchObject({ kind: "invalid_arguments" });
  }
});

test("each tool offers a Standard Schema", () => {
  const tool = t.toolOf({ n: t.number });
  const { validate, jsonSchema } = tool.schema["~standard"];
  expect(validate({ n: "1" })).toEqual({ value: { n: 1 } });
  expect(validate({})).toEqual({ issues: [{ path: ["n"], message: "is required, and must be a number" }] });
  jsonSchema.input({ target: "draft-07" }).properties.n.type = "edited";
  expect(jsonSchema.input({ target: "draft-2020-12" })).toEqual(t.object({ n: { type: "number" } }));
});
