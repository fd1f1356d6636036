import { expect, test } from "vitest";
import { createRegistry, ToolError } from "../../templates/runtime/index.js";
import * as t from "./tools.js";

const read = t.toolOf({ id: t.number }, ({ id }) => id, { name: "readRecord", readOnly: true });
const wipe = t.toolOf({}, () => {}, { name: "wipe" });
const registry = createRegistry([read, wipe], { onError() {} });
const names = (one) => one.tools.map((tool) => tool.name);
const call = { id: "c1", name: "readRecord", args: { id: 1 } };

test("pick and filter give new registries", () => {
  expect([registry.pick("wipe", "wipe"), registry.filter((tool) => tool.readOnly), registry].map(names)).toEqual([
    ["wipe"],
    ["readRecord"],
    ["readRecord", "wipe"],
  ]);
  expect([registry.get("wipe"), registry.get("constructor")]).toEqual([wipe, undefined]);
});

test("a program's mistakes throw at once", () => {
  expect(() => createRegistry([wipe, wipe])).toThrow('Two tools are named "wipe"');
  expect(() => registry.pick("wpie")).toThrow('Did you mean "wipe"?');
  for (const options of [{ concurrency: 0 }, { timeout: Number.NaN }, { timeout: "5" }, { limits: { maxDepth: -1 } }]) {
    expect(() => registry.configure(options)).toThrow("at least 1");
  }
});

test.each([
  ["read_record", 'There is no tool named "read_record". Did you mean "readRecord"?'],
  ["functions.wipe", 'There is no tool named "functions.wipe". Did you mean "wipe"?'],
  ["zip", 'There is no tool named "zip". Use "wipe" or "readRecord".'],
])("an unknown name %s gets the nearest", async (name, content) => {
  expect(await registry.execute({ id: "c1", name })).toMatchObject({
    toolCallId: "c1",
    name,
    content,
    error: { kind: "unknown_tool" },
  });
});

test("what is no call is answered, not thrown", async () => {
  const unreadable = new Proxy({}, { get: () => t.fail() });
  for (const one of [registry, registry.configure({ middleware: [(given, next) => next(given)] })]) {
    const messages = await one.executeAll([null, undefined, 7, {}, { name: Object.create(null) }, unreadable]);
    expect(new Set(messages.map((message) => message.error.kind))).toEqual(new Set(["unknown_tool"]));
  }
});

test("executeAll keeps order within a concurrency limit", async () => {
  let running = 0;
  async function crowd({ ms }) {
    const seen = ++running;
    await new Promise((done) => setTimeout(done, ms));
    running--;
    return { ms, seen };
  }
  const calls = [15, 1, 5, 1].map((ms) => ({ name: "probe", args: { ms } }));
  for (const [concurrency, most] of [
    [undefined, 4],
    [2, 2],
    [1, 1],
  ]) {
    const messages = await createRegistry([t.toolOf({ ms: t.number }, crowd)], { concurrency }).executeAll(calls);
    expect(messages.map(({ value }) => value.ms)).toEqual([15, 1, 5, 1]);
    expect(Math.max(...messages.map(({ value }) => value.seen))).toBe(most);
  }
  expect(await registry.executeAll([])).toEqual([]);
});

test("middleware nests in order, and configure keeps earlier options", async () => {
  const wrap = (mark) => async (_call, next) => {
    const message = await next();
    return { ...message, content: `${mark}(${message.content})` };
  };
  const wrapped = registry
    .configure({ middleware: [wrap("a"), wrap("b")], repair: false })
    .configure({ middleware: [wrap("c")] });
  expect((await wrapped.execute(call)).content).toBe("a(b(c(1)))");
  expect((await wrapped.execute({ ...call, args: { id: "1" } })).status).toBe("error");
});

test.each([
  ["passes on invalid arguments", (given, next) => next({ ...given, args: { id: [] } }), "invalid_arguments"],
  ["throws", () => t.fail(), "failed"],
  ["throws a ToolError", async () => t.fail(new ToolError("Slow down.")), "tool_error"],
  ["forgets to return", (given, next) => void next(given), "failed"],
  ["returns no content", () => ({ status: "success", content: "" }), "failed"],
])("a middleware that %s", async (_name, layer, kind) => {
  const message = await registry.configure({ middleware: [layer] }).execute(call);
  expect(message).toMatchObject({ toolCallId: "c1", name: "readRecord", error: { kind } });
  expect(message.content).not.toContain("hunter2");
});
