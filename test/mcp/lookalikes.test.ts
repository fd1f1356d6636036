// Handlers as existing servers write them: in the form of the SDK's results, with no return type.
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { createProject, OUT, tool } from "../support/project.js";
import { connect, connectInMemory } from "./clients.js";

const SOURCE = [
  `interface Person { id: number; boss?: Person }
const row = { id: 1, salary: 98765 };
const person: Person = row;
const PNG = new Blob(["abc"], { type: "image/png" });
const say = (text: string) => ({ content: [{ type: "text" as const, text }] });
const fail = (text: string) => ({ ...say(text), isError: true });`,
  tool(`export async function inline(ok: boolean) {
    if (!ok) return { content: [{ type: "text", text: "No." }], isError: true };
    return { content: [{ type: "text", text: "Look." }, { type: "image", mimeType: "image/png", data: "YWJj" }] };
  }`),
  tool(`export function shaped(ok: boolean) {
    return ok ? { ...say(JSON.stringify(person)), structuredContent: { person }, _meta: { person } } : fail("No.");
  }`),
  tool(`export function mixed(ok: boolean) { return ok ? person : fail("No."); }`),
  tool(`export function coded(ok: boolean) { return { ...say("No."), isError: !ok, code: 7 }; }`),
  tool(`export function post() { return { id: 1, ...say("Hi.") }; }`),
  tool(`export function doc() { return { content: [{ type: "paragraph", text: "Hi." }] }; }`),
  tool(`export function folder() { return { content: [] as { type: "file" | "dir"; name: string }[] }; }`),
  tool(`export function named() { return { content: [] as { type: string; name: string }[] }; }`),
  tool(`export function headed(): { content: { type: "heading" | "text"; text: string }[] } { return say("Hi."); }`),
  tool(
    `export function indexed(): { content: { type: string; [key: string]: unknown }[]; isError?: boolean } { return fail("No."); }`,
  ),
  tool(
    `export function partly(): { content: { type: "text" | "resource"; text?: string }[]; isError?: boolean } { return fail("No."); }`,
  ),
  tool(
    `export function wider(): { content: { type: "text" | "video"; text: string }[]; isError?: boolean } { return fail("No."); }`,
  ),
  tool(
    `export function copied() { return { ...say('Got {"id":7,"salary":1}'), structuredContent: { id: 7n, salary: 1 } as { id: bigint } }; }`,
  ),
  tool(
    `export function wrapped() { return { ...say(JSON.stringify([person], null, 2)), structuredContent: { rows: [person] } }; }`,
  ),
  tool(`export function perRow(count: number) {
    const rows = Array.from({ length: count }, (_, id) => ({ ...row, id, passwordHash: "HASH" }));
    const content = rows.map((one) => ({ type: "text" as const, text: JSON.stringify(one) })).reverse();
    return { content, structuredContent: { page: { rows: rows as { id: number }[] } } };
  }`),
  tool(`export function crashed() {
    return { isError: true, content: [{ type: "image", mimeType: "image/gif", data: "AAAA" }], screenshot: PNG };
  }`),
  tool(`export function crashedWithin() { return { ...fail("No."), structuredContent: { screenshot: PNG } }; }`),
  tool("export function empty() { return { content: [] as any[] }; }"),
  tool(
    `export function open(): { row: typeof row; [key: string]: unknown } { return { ...fail("No."), structuredContent: { row }, row }; }`,
    "@omit **.salary",
  ),
  tool(`export function large(): unknown { return { ...fail("No."), rows: "a".repeat(900) }; }`, "@resultLimit 200"),
  tool(`export function counted() { return { ...say("One."), structuredContent: { id: 7n } }; }`),
  tool(`export function circular() {
    const looped = { id: 1, team: [] as unknown[] };
    looped.team.push(looped);
    return { ...say("One."), structuredContent: looped as { id: number } };
  }`),
  tool(`export function chart() { return { ...say("Look."), structuredContent: { png: PNG } }; }`),
  tool("export function looseChart(): unknown { return chart(); }"),
  tool(`export function long() { return say("a".repeat(900)); }`, "@resultLimit 200"),
  tool(`export async function* steps() { yield say("One."); yield fail("No."); }`),
  tool("export function loose(result: unknown): any { return result; }"),
  tool("export function record(result: Record<string, unknown>): Record<string, unknown> { return result; }"),
  `/** A page. @resource a://b */
export function page() { return { contents: [{ uri: "a://b", text: "Hi." }] }; }
/** A review. @prompt */
export function review() { return { description: "Kind.", messages: [{ role: "user", content: { type: "text", text: "Hi." } }] }; }
/** A stored one. @prompt */
export function stored() { return { description: null as string | null, messages: ["Hi."] }; }`,
].join("\n");

const project = createProject(SOURCE, { packages: true });
await project.generate({ target: ["mcp", "mcp-v1"] });
const { registry, bindTools, defineTool } = await project.load(`${OUT}/index.ts`, `${OUT}/mcp.ts`);
const text = (words) => ({ type: "text", text: words });
const FAILURE = { content: [text("No.")], isError: true };
const defined = defineTool({ name: "defined", description: "Fail.", schema: z.object({}), func: () => FAILURE });

test("the output compiles", () => project.compile("--noEmit"));

test("a blank text is data for a program, though a model is told that there is nothing", async () => {
  const message = await registry.execute({ name: "loose", args: { result: { content: [text("\n")] } } });
  expect(message).toMatchObject({ content: expect.stringContaining("returned nothing"), data: "\n" });
});

test("a failure is pruned to the outputSchema of defineTool", async () => {
  const { execute } = defineTool({
    name: "pruned",
    description: "Fail.",
    schema: z.object({}),
    outputSchema: z.object({
      content: z.array(z.object({ type: z.string(), text: z.string() })),
      isError: z.boolean(),
    }),
    func: () => ({ ...FAILURE, sql: "select salary" }),
  });
  expect(await execute({ name: "pruned", args: {} })).toMatchObject({ status: "error", content: "No." });
});

test("the mcp-v1 target sends the Blob of a failure", async () => {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const v1 = await project.load(`${OUT}/mcp-v1.ts`);
  await v1
    .bindTools(registry)
    .register(new McpServer({ name: "test", version: "1" }))
    .connect(far);
  const { content } = await (await connect("v1", near)).call("crashedWithin");
  expect(content).toEqual([text("No."), { type: "image", mimeType: "image/png", data: "YWJj" }]);
});

describe.each(["v1", "v2 modern"])("client %s", async (kind) => {
  const { client, tools, call } = await connectInMemory(kind, bindTools(registry.add(defined)));

  test.each([
    ...["inline", "shaped", "mixed"].map((name) => [name, { ok: false }]),
    ...["loose", "record"].map((name) => [name, { result: FAILURE }]),
    ...["steps", "defined", "indexed", "partly", "wider"].map((name) => [name, {}]),
  ])("gets the failure of %s as one, and so does every other target", async (name, args) => {
    expect(await call(name, args)).toMatchObject(FAILURE);
    expect(await registry.add(defined).execute({ name, args })).toMatchObject({ status: "error", content: "No." });
  });

  test("gets the other keys of a failure as one more text, pruned and within the budget", async () => {
    expect(await call("coded", { ok: false })).toMatchObject({
      content: [text("No."), text('{"code":7}')],
      isError: true,
    });
    const coded = await registry.execute({ name: "coded", args: { ok: false } });
    expect(coded).toMatchObject({ status: "error", content: 'No.\n{"code":7}' });
    const [open, large] = [await call("open"), await call("large")];
    expect([open.content[1], open.structuredContent]).toEqual([text('{"row":{"id":1}}'), { row: { id: 1 } }]);
    expect(JSON.stringify(large)).toMatch(/"No\.".*[^a]a{99,199}".*Cut/);
    expect(large).not.toHaveProperty("rows");
  });

  test("gets a structure that JSON alone could not hold", async () => {
    expect((await call("counted")).structuredContent).toEqual({ id: "7" });
    expect((await call("copied")).content).toEqual([text('Got {"id":"7"}')]);
    expect((await call("circular")).structuredContent).toEqual({ id: 1 });
    for (const name of ["chart", "looseChart"])
      expect((await call(name)).content).toContainEqual({ type: "image", mimeType: "image/png", data: "YWJj" });
  });

  test("gets no pruned field through a copy of one row, even of a row that the structure had no room for", async () => {
    expect((await call("perRow", { count: 2 })).content).toEqual([text('{"id":1}'), text('{"id":0}')]);
    const { content, structuredContent } = await call("perRow", { count: 10_000 });
    expect(structuredContent.page.rows.length).toBeLessThan(10_000);
    expect(content[0]).toEqual(text('{"id":9999}'));
    expect(JSON.stringify(content)).not.toMatch(/HASH|salary/);
  });

  test("gets the Blobs of a failure, in the order of their numbers", async () => {
    const png = { type: "image", mimeType: "image/png", data: "YWJj" };
    const named = text('{"screenshot":"[attachment 1: image/png, 3 bytes]"}');
    expect(await call("crashed")).toMatchObject({ isError: true, content: [png, { mimeType: "image/gif" }, named] });
    expect((await call("crashedWithin")).content).toEqual([text("No."), png]);
    const { content, attachments } = await registry.execute({ name: "crashed", args: {} });
    expect(content).toContain("[attachment 2: image/gif");
    expect(attachments.map(({ type }) => type)).toEqual(["image/png", "image/gif"]);
  });

  test.each(["folder", "named", "headed"])("is promised the data of %s, whose items are no blocks", (name) => {
    expect(Object.keys(tools.find((one) => one.name === name).outputSchema.properties)).toEqual(["content"]);
  });

  test("gets the blocks of a success, within the budget", async () => {
    const image = { type: "image", mimeType: "image/png", data: "YWJj" };
    expect((await call("inline", { ok: true })).content).toEqual([text("Look."), image]);
    expect((await call("loose", { result: { content: [image] } })).content).toEqual([image]);
    expect((await call("long")).content.map((one) => one.text).join("\n")).toMatch(/^a{100,199}\n\[Cut: .*900/);
  });

  test("is promised the structure, and gets nothing that the type leaves out", async () => {
    expect(Object.keys(tools.find(({ name }) => name === "shaped").outputSchema.properties)).toEqual(["person"]);
    const [person, result] = [{ id: 1 }, await call("shaped", { ok: true })];
    expect([result.structuredContent, result._meta.person]).toEqual([{ person }, person]);
    expect((await registry.execute({ name: "shaped", args: { ok: true } })).data).toEqual({ person });
    expect(JSON.parse((await call("wrapped")).content[0].text)).toEqual([person]);
    expect((await call("mixed", { ok: true })).content).toEqual([text('{"id":1}')]);
  });

  test.each([
    ["post", {}, { id: 1, content: [text("Hi.")] }],
    ["doc", {}, { content: [{ type: "paragraph", text: "Hi." }] }],
    ["headed", {}, { content: [text("Hi.")] }],
    ["empty", {}, { content: [] }],
    ["coded", { ok: true }, { content: [text("No.")], isError: false, code: 7 }],
    ["loose", { result: { content: [] } }, { content: [] }],
    ["record", { result: { content: [text("Hi.")] } }, { content: [text("Hi.")] }],
  ])("gets what %s returns as data", async (name, args, data) => {
    expect(JSON.parse((await call(name, args)).content[0].text)).toEqual(data);
  });

  test("reads a resource and a prompt in the SDK's form", async () => {
    expect((await client.readResource({ uri: "a://b" })).contents).toEqual([{ uri: "a://b", text: "Hi." }]);
    expect(await client.getPrompt({ name: "review" })).toMatchObject({
      description: "Kind.",
      messages: [{ role: "user", content: text("Hi.") }],
    });
    expect(await client.getPrompt({ name: "stored" })).not.toHaveProperty("description");
  });
});
