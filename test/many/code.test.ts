import { readFileSync } from "node:fs";
import { beforeEach, describe, expect, test } from "vitest";
import { connectInMemory } from "../mcp/clients.js";
import { createProject, run as runProcess } from "../support/project.js";
import { registry, shop } from "./shop.js";

const { codeMode, declarationsOf, searchable, done } = shop;
beforeEach(() => void done.splice(0));

describe("declarations", () => {
  const text = declarationsOf(registry);

  test("hold comments and constraints, and nothing that is injected or pruned", () => {
    expect(text).toContain("/** The length, such as 1.5 *\\/ 2. @minimum 0 */ value: number");
    expect(text).toContain("Promise<{id: number; city: string; note: string}[]>");
    expect(text).not.toMatch(/userId|cost/);
    expect(text.match(/type Category/g)).toHaveLength(1);
  });

  test("are TypeScript that takes and refuses what the tools do", () =>
    createProject(`${text}
export const title: string | undefined = (await tools.reserver({ root: { title: "a", children: [] }, at: [1], labels: { a: null } })).children[0]?.title;
// @ts-expect-error
await tools.convert({ value: 1, from: "mile" });
// @ts-expect-error
await tools.reserver({ root: { title: "a", children: [1] }, at: [1], labels: {} });
`).compile("--noEmit"));
});

describe.each([
  ["in a thread", undefined],
  ["on the caller's thread", readFileSync("node_modules/quickjs-wasi/quickjs.wasm")],
])("a program %s", (_where, wasm) => {
  const run = (code, { limits = {}, context = {}, tools = registry } = {}) =>
    codeMode(tools, { wasm, limits }).execute({ id: "c", name: "run_code", args: { code } }, context);

  test.each([
    [
      "whole, pruned results",
      "const rows = await tools.listOrders(); return [rows.length, Object.keys(rows[0])]",
      '[5000,["id","city","note"]]',
    ],
    ["text as text", "return typeof (await tools.tianqi({}))", "string"],
    ["logs before the result", 'console.log("a", { b: new Set([1n]) }); return "c"', 'a {"b":["1"]}\nc'],
    [
      "a caught failure",
      "try { await tools.getGitHubURLs({ password: 'p' }) } catch (error) { return error.message }",
      "The tool getGitHubURLs failed.",
    ],
    [
      "a failure that is awaited later",
      "const late = tools.refund({ id: 1 }); await tools.note({ text: 'a', wait: 20 }); return late.catch((error) => error.kind)",
      "denied",
    ],
    [
      "a fence and types",
      "```ts\ninterface A { n: number }\nconst a: A[] = [{ n: 1 } as A];\nreturn a[0]!.n;\n```",
      "1",
    ],
    ["type arguments alone", "return new Set<string>(['a']).size", "1"],
    ["a comparison", "const [a, b, c] = [1, 2, 3]; return a<b && c>(a)", "true"],
    [
      "no host",
      "return [typeof process, typeof fetch, typeof require, tools.note.constructor('return typeof process')()].join()",
      "undefined,undefined,undefined,undefined",
    ],
    ["no result", "1 + 1 // nothing", "The program finished, and returned nothing."],
  ])("gives %s", async (_what, code, content) => {
    expect(await run(code)).toMatchObject({ status: "success", content });
  });

  test.each([
    ["const a = 1;\nconst b = ;", /SyntaxError on line 2/],
    ["const a: number = 1;\n\nconst b = ;", /SyntaxError on line 3/],
    ["```js\nconst a = null;\nreturn a.b;\n```", /TypeError on line 3/],
    ["\nawait tools.convrt({ value: 1 })", /line 2: There is no tool named "convrt".*"convert"/],
    ["await tools.convert({ value: 1, from: 'mile' })", /from: must be .*"furlong"/],
    ["await tools.listOrders({ userId: 'u2' })", /userId/],
    ["await tools.refund({ id: 1 })", /was denied.*No tool ran/s],
    ["return { rows: tools.listOrders({}) }", /an await is missing/],
    ["[1].forEach(async () => tools.convert({}))", /value: is required/],
    ["await new Promise(() => {})", /never happen/],
    ["await import('node:fs')", /The program failed/],
    ["const f = () => f() + 1; f()", /RangeError/],
    ["throw { why: 1 }", /It threw/],
  ])("explains the mistake in %j", async (code, words) => {
    expect(await run(code)).toMatchObject({ error: { kind: "tool_error" }, content: expect.stringMatching(words) });
    expect(done).toEqual([]);
  });

  test.each([
    ["for (;;) try { for (;;); } catch {}", { milliseconds: 500 }, "time limit of 500 ms"],
    ["for (;;) await null", { milliseconds: 500 }, "time limit"],
    ["/(a+)+$/.test('a'.repeat(50) + 'b')", { milliseconds: 500 }, "time limit"],
    [
      "const all = []; for (;;) try { all.push(new Array(1e5).fill(1)) } catch {}",
      { memoryBytes: 2 ** 24 },
      "more memory",
    ],
    ["for (;;) await tools.convert({ value: 1 })", { calls: 30 }, "convert 29 times"],
    ["for (;;) console.log('again')", {}, "output limit of 100000"],
    ["return tools.listOrders({})", {}, "output limit"],
  ])("%s meets a limit, and its calls are named", async (code, limits, words) => {
    const { status, content } = await run(`await tools.note({ text: "first" });\n${code}`, { limits });
    expect([status, content]).toEqual(["error", expect.stringContaining(words)]);
    expect(content).toMatch(/note\(\{"text":"first"\}\)|note 1 times/);
  });

  test("is not charged for the time that tools take, and finishes the calls that it did not wait for", async () => {
    const code = "await tools.note({ text: 'a', wait: 1200 }); tools.note({ text: 'b', wait: 10 }); return 1";
    expect([(await run(code, { limits: { milliseconds: 1000 } })).content, done]).toEqual(["1", ["a", "b"]]);
  });

  test("keeps nothing for the next one", async () => {
    await run("globalThis.kept = 1");
    expect((await run("return typeof kept")).content).toBe("undefined");
  });

  test("reads what middleware left of a result", async () => {
    const redact = async (call, next) => ({ ...(await next(call)), content: '["redacted"]' });
    const tools = registry.configure({ middleware: [redact] });
    expect((await run("return (await tools.listOrders({}))[0]", { tools })).content).toBe("redacted");
  });

  test("makes no call after an abort", async () => {
    const stop = new AbortController();
    const tools = registry.configure({ middleware: [(call, next) => next(call).finally(() => stop.abort())] });
    const code = "await tools.note({ text: 'a' }); await tools.note({ text: 'b' })";
    expect((await run(code, { tools, context: { signal: stop.signal } })).error.kind).toBe("aborted");
    await run("await tools.note({ text: 'c', wait: 50 })");
    expect(done).toEqual(["a", "c"]);
  });

  test("ends at a call that must wait, and names a program that can", async () => {
    const context = { approve: () => "ask" };
    const code =
      "await tools.note({ text: 'a' }); try { await tools.refund({ id: 7 }) } catch { await tools.note({ text: 'b' }) }";
    const { content, error } = await run(code, { context });
    const [direct] = /^return .*/m.exec(content);
    expect([error.kind, content]).toEqual(["tool_error", expect.stringContaining('note({"text":"a"})')]);
    expect((await run(direct, { context })).error.pending).toEqual({ id: "c", name: "refund", args: { id: 7 } });
    expect((await run(direct, { context: { approve: () => true } })).content).toBe("Refunded.");
    expect(done).toEqual(["a", "refund 7"]);
  });
});

test.each(["v2", "v2 modern"])("a question to a %s client never makes a program run again", async (kind) => {
  const accept = () => ({ action: "accept", content: { account: "savings" } });
  const { client, text } = await connectInMemory(kind, shop.bindServer(codeMode(registry)), accept, { roots: {} });
  client.setRequestHandler("roots/list", () => ({ roots: [{ uri: "file:///shop" }] }));
  const answers = [];
  for (const call of ["tools.pay({ cents: 5 })", "tools.folders()"]) {
    const stopped = await text("run_code", { code: `await tools.note({ text: "a" }); await ${call}.catch(() => {});` });
    answers.push(await text("run_code", { code: /^return .*/m.exec(stopped)[0] }));
  }
  await client.close();
  expect([answers, done]).toEqual([
    ["savings", "1"],
    ["a", "pay 5", "a"],
  ]);
});

test("a tool that catches errors does not go on without its answer within a program", async () => {
  const code = 'const path = "a"; return await tools.wipe({ path });';
  const { content } = await codeMode(registry).execute({ name: "run_code", args: { code } });
  expect([content, done]).toEqual([expect.stringContaining("wipe needs an answer from the user"), []]);
});

test("nor does it, or hang, where an app with no signal pauses it", async () => {
  const pause = new Error("Paused.");
  const context = { elicit: () => Promise.reject(pause), passThrough: (value) => value === pause };
  for (const tools of [registry, registry.configure({ concurrency: 1 })]) {
    const { error } = await tools.execute({ name: "wipe", args: { path: "a" } }, context);
    expect([error.cause, done]).toEqual([pause, []]);
  }
});

test("what a program returns keeps to the registry's budget", async () => {
  const options = { limits: { maxResultChars: 500 } };
  for (const tools of [codeMode(registry.configure(options)), codeMode(registry).configure(options)]) {
    const { content } = await tools.execute({ name: "run_code", args: { code: "return 'x'.repeat(600);" } });
    expect(content).toContain("output limit of 500 characters");
  }
});

test("a program that trails off into spaces is still answered", async () => {
  const code = `return await tools.tianqi({})${" ".repeat(1e6)}//`;
  expect((await codeMode(registry).execute({ name: "run_code", args: { code } })).content).toBe("[1]");
});

test("an endless loop stalls no other request", async () => {
  const tools = codeMode(registry, { limits: { milliseconds: 60_000 } });
  const stop = new AbortController();
  const run = (code, context) => tools.execute({ name: "run_code", args: { code } }, context);
  const looping = run("await tools.note({ text: 'started' }); for (;;);", { signal: stop.signal });
  await expect.poll(() => done, { timeout: 30_000 }).toEqual(["started"]);
  expect((await run("return 1")).content).toBe("1");
  stop.abort();
  expect((await looping).error.kind).toBe("aborted");
});

test("with search, only what is found is declared", async () => {
  const both = codeMode(searchable(registry, { always: ["note"] }));
  expect(both.get("run_code").description).toMatch(/\nnote\(args/);
  expect(both.get("run_code").description).not.toContain("furlong");
  expect((await both.execute({ name: "search_tools", args: { query: "furlong" } })).content).toContain("convert(args");
  expect((await both.execute({ name: "run_code", args: { code: "return tools.convert({ value: 2 })" } })).content).toBe(
    "2",
  );
});

test("each request declares its own tools, though the declarations are kept", () => {
  const declared = (tools) => tools.get("run_code").description;
  const all = codeMode(registry);
  expect(declared(all.with({ userId: "u2" }))).toContain(declarationsOf(registry));
  expect(declared(all.filter(({ name }) => name !== "note"))).not.toContain("note(args");
  expect(declared(all.override("note", { description: "Keep a diary." }))).toContain("Keep a diary.");
  expect(declared(all)).toContain(declarationsOf(registry));
});

test("a senseless limit is refused", () => {
  expect(() => codeMode(registry, { limits: { seconds: 1 } })).toThrow(/The limits are milliseconds/);
});

test("the example in the docs runs, and its process ends", async () => {
  const project = createProject({}, { from: "many", packages: true });
  await project.generate();
  await project.compile();
  expect((await runProcess(process.execPath, ["dist/main.js"], { cwd: project.dir })).text).toMatchInlineSnapshot(`
    "refundOrder
    search_tools,call_tool,listOrders
    1646475
    search_tools,run_code
    "
  `);
});
