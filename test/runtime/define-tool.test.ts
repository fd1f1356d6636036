import { expect, test } from "vitest";
import { z } from "zod";
import { defineTool } from "../../templates/runtime/index.js";
import * as t from "./tools.js";

const define = (schema, rest) =>
  defineTool({ name: "probe", description: "Echo.", schema, func: (args) => args, ...rest });
const order = z.object({
  count: z.number().max(5),
  size: z.enum(["small", "large"]).default("small"),
  note: z
    .string()
    .transform((text) => text.length)
    .optional(),
  pay: z
    .discriminatedUnion("kind", [
      z.object({ kind: z.literal("cash") }),
      z.object({ kind: z.literal("card"), n: z.number() }),
    ])
    .optional(),
});

test("zod decides, and the function gets its output", async () => {
  const call = t.callerOf(define(order));
  expect(await call('{"count":1,"note":"abc"}')).toMatchObject({
    value: { count: 1, size: "small", note: 3 },
    repairs: [],
  });
  expect(t.lines(await call({ count: 6, pay: { kind: "card" } }))).toEqual([
    expect.stringMatching(/^count: .*5/),
    expect.stringMatching(/^pay\.n: /),
  ]);
  expect(define(order).validate({ count: 1 })).toEqual({ ok: true, value: { count: 1, size: "small" } });
});

test("sloppy calls are repaired as for any tool", async () => {
  const args = { count: "1", size: "LARGE", note: null, pay: '{"kind":"card","n":"2"}' };
  const { value, repairs } = await t.callerOf(define(order))(args);
  expect([value, repairs.length]).toEqual([{ count: 1, size: "large", pay: { kind: "card", n: 2 } }, 5]);
  const exact = t.callerOf(define(order), { repair: false });
  expect((await exact(args)).error.kind).toBe("invalid_arguments");
  expect((await exact({ count: 1, note: null }, undefined, { nullMeansAbsent: true })).status).toBe("success");
});

test("its schema is spelt as a generated one is", () => {
  const schema = z.object({ a: z.literal(["x", 1, null]), b: z.record(z.string(), z.unknown()), c: order.shape.pay });
  const { inputSchema } = define(schema);
  expect(inputSchema).toMatchObject({ type: "object", additionalProperties: false });
  expect(inputSchema.properties.a).toEqual(t.union(t.oneOf("x"), t.oneOf(1), t.nothing));
  expect(inputSchema.properties.b.additionalProperties).toEqual({});
  expect(JSON.stringify(inputSchema)).not.toMatch(/"(\$schema|oneOf|const)"/);
});

test("recursive schemas and unions of objects work", async () => {
  const tree = z.object({
    n: z.number(),
    get children() {
      return z.array(tree).optional();
    },
  });
  expect(define(tree).inputSchema.properties.children.items.$ref).toMatch(/^#\/\$defs\//);
  expect(await define(tree).invoke({ n: 1, children: [{ n: "2" }] })).toEqual({ n: 1, children: [{ n: 2 }] });
  const either = define(order.shape.pay.unwrap());
  expect([either.inputSchema.type, await either.invoke({ kind: "Cash" })]).toEqual(["object", { kind: "cash" }]);
});

test("an asynchronous schema is awaited, and one that throws is hidden", async () => {
  const tool = define(
    z.object({ id: z.string().refine(async (id) => (id === "boom" ? t.fail() : id === "a"), "No such id") }),
  );
  expect(await tool.invoke("a")).toEqual({ id: "a" });
  expect(t.lines(await t.callerOf(tool)({ id: "b" }))).toEqual(["id: No such id"]);
  expect(() => tool.validate({ id: "a" })).toThrow("asynchronous");
  const broken = define(z.object({ id: z.string().transform(() => t.fail()) }));
  expect((await t.callerOf(broken)({ id: "a" })).content).toBe("The tool probe failed.");
});

test("another tool's schema will do, native values included", async () => {
  const { schema, inputSchema } = t.toolOf({ at: t.bigint, ids: t.map(t.number, t.string) });
  const tool = define(schema);
  expect(tool.inputSchema).toEqual(inputSchema);
  expect(await tool.invoke({ at: 1n, ids: new Map() })).toEqual({ at: 1n, ids: new Map() });
  expect(t.lines(await t.callerOf(tool)({ at: "1", idz: [] }))).toEqual([
    expect.stringContaining('Did you mean "ids"?'),
  ]);
});

test("it takes the traits of a generated tool", async () => {
  const tool = define(order, { requiresApproval: true, returnDirect: true, readOnly: true });
  expect(tool).toMatchObject({ readOnly: true, destructive: false, needs: [] });
  expect((await t.callerOf(tool)({ count: 1 })).error.kind).toBe("denied");
  expect((await t.callerOf(tool, { approve: ({ args }) => args.size === "small" })({ count: 1 })).returnDirect).toBe(
    true,
  );
});

test.each([
  [order, { name: "has space" }, "its name"],
  [order, { description: " " }, "description"],
  [order, { func: undefined }, "func"],
  [order, { timeout: 0 }, "timeout"],
  [z.string(), {}, "an object"],
  [z.union([order, z.string()]), {}, "an object"],
  [{ type: "object" }, {}, "Standard Schema"],
])("definition %# is refused", (schema, rest, words) => expect(() => define(schema, rest)).toThrow(words));
