import { describe, expect, test, vi } from "vitest";
import { createProject, OUT, tool } from "../support/project.js";
import { connectInMemory } from "./clients.js";

const marked = (tags, code) => `/**\n * Something.\n * ${tags.join("\n * ")}\n */\nexport ${code}\n`;
const SOURCE = [
  `import type { CallToolResult, ReadResourceResult } from "@modelcontextprotocol/server";
import type { CallToolResult as ResultV1 } from "@modelcontextprotocol/sdk/types.js";
import { type McpContext, type Progress, ToolError, toolResult } from "./generated/tools/index.js";`,
  tool(
    "export function file(type: string, size = 3) { return new File(['a'.repeat(size)], 'my file', { type }); }",
    "@icon https://example.com/a.png 48x48 dark",
    '@meta { "example.com/team": "a" }',
  ),
  tool("export function long() { return 'a'.repeat(6_000_000); }"),
  tool("export function uncut() { return 'a'.repeat(6_000_000); }", "@resultLimit 7000000"),
  tool(
    "export function steps(progress: Progress): void { for (const n of [1, 3, 2, 3, NaN, 4]) progress({ progress: n }); setTimeout(() => progress({ progress: 9 })); }",
    "@injected progress",
  ),
  tool(
    "export async function* stream(): AsyncGenerator<{ n: number }, CallToolResult> { const row = { n: 1, salary: 5 }; yield row; return { content: [] }; }",
  ),
  tool(
    "export function echo(result: unknown): CallToolResult { return result as CallToolResult; }",
    "@resultLimit 200",
  ),
  tool("export async function old(): Promise<ResultV1> { return { content: [], isError: true }; }"),
  tool("export function lookalike(): unknown { return { resultType: 'input_required', requestState: 'x' }; }"),
  tool("export function avatar(): { id: number; picture?: Blob } { return { id: 1 }; }"),
  tool("export function chart() { return toolResult({ text: 'Done.', data: { id: 1, file: new Blob(['a']) } }); }"),
  tool("export async function loud(mcp: McpContext) { await mcp.log('error', 'a'.repeat(11_000_000)); }"),
  tool(
    "export function shaped(row?: unknown): CallToolResult & { structuredContent?: { id: number } } { return { content: [], structuredContent: row as never }; }",
  ),
  marked(["@resource many://{n}", "@resultLimit 200"], "function many(n: number) { return Array(n).fill(12345); }"),
  marked(
    ["@prompt", "@resultLimit 300"],
    "function chat(n: number) { return n ? Array.from({ length: n }, () => ({ role: 'system', content: 'Hi.' })) : undefined; }",
  ),
  marked(["@resource files://readme", "@mimeType text/markdown"], "function readme() { return 'a'.repeat(200_000); }"),
  marked(["@resource files://{+path}"], "function anyFile(path: string) { return path; }"),
  marked(["@resource bytes://one"], "function bytes() { return new Uint8Array([97, 98, 99]); }"),
  marked(
    ["@resource own://one"],
    "function ownResource(): ReadResourceResult { return { contents: [{ uri: 'own://a', text: 'a' }] }; }",
  ),
  marked(
    ["@resource rows://{id}{?tags,deep,kind}"],
    "function rows(id: number, tags?: string[], deep?: boolean, kind?: 'new' | 'near' | 'old') { return { id, tags, deep, kind }; }",
  ),
  marked(
    ["@resource users://{name}", "@injected tenant", "@group people"],
    `function user(name: string, tenant: string): { name: string; tenant: string; password: string } | undefined {
    if (name === "broken") throw new Error("secret");
    if (name === "barred") throw new ToolError("Not yours.");
    const row = { name, tenant, password: "p", salary: 5 };
    return name === "nobody" ? undefined : row;
  }`,
  ),
  marked(
    ["@prompt file"],
    "function talk(times: number, aside?: string) { return [{ role: 'user', content: `${times + 1} ${aside}` }, { role: 'assistant', content: 'Yes?' }]; }",
  ),
].join("\n");

const project = createProject(SOURCE, { packages: true });
await project.generate({ target: ["mcp"] });
const { registry, bindTools } = await project.load(`${OUT}/index.ts`, `${OUT}/mcp.ts`);
const bound = registry.with({ tenant: "acme" }).configure({ onError() {} });
const text = (words) => ({ type: "text", text: words });

test("the output compiles", () => project.compile("--noEmit"));

describe.each(["v2", "v2 modern"])("client %s", async (kind) => {
  const { client, tools, call, errors } = await connectInMemory(kind, bindTools(bound));
  const read = async (uri) => (await client.readResource({ uri })).contents[0];

  test("is shown icons and _meta", () => {
    expect(tools.find(({ name }) => name === "file")).toMatchObject({
      icons: [{ src: "https://example.com/a.png", sizes: ["48x48"], theme: "dark" }],
      _meta: { "example.com/team": "a" },
    });
  });

  test("gets an SVG as a resource, and a file with its name and no structure", async () => {
    const [svg, png] = [await call("file", { type: "image/svg+xml" }), await call("file", { type: "image/png" })];
    expect(svg.content[1].resource).toEqual({ uri: "attachment:my%20file", mimeType: "image/svg+xml", text: "aaa" });
    expect(png.content[1]).toEqual({ type: "image", mimeType: "image/png", data: "YWFh", _meta: { name: "my file" } });
    expect([svg.structuredContent, png.structuredContent]).toEqual([undefined, undefined]);
  });

  test.each([
    ["long", {}, /\[Cut: /],
    ["uncut", {}, /did run.*too large/],
    ["file", { type: "image/png", size: 8_000_000 }, /Not sent: 1 of 1/],
  ])("gets a reply from %s that fits, and says so", async (name, args, words) => {
    const reply = JSON.stringify(await call(name, args));
    expect(reply.length).toBeLessThan(10 * 2 ** 20);
    expect(words.test(reply)).toBe(true);
  });

  test("gets only progress that goes up, before the result, and yields as progress", async () => {
    const onprogress = vi.fn();
    await call("steps", {}, { onprogress });
    await new Promise((resolve) => setTimeout(resolve, 5));
    await call("stream", {}, { onprogress });
    expect(onprogress.mock.calls.flat()).toEqual([
      { progress: 1 },
      { progress: 3 },
      { progress: 4 },
      { progress: 1, message: '{"n":1}' },
    ]);
    // A client reports progress for a call that has ended as an error.
    expect(errors).toEqual([]);
  });

  test("gets the SDK's result as it is, but well formed, within budget and without credentials", async () => {
    const block = { ...text("a"), annotations: { priority: 1 } };
    const result = { content: [block], isError: true, _meta: { mine: 1 } };
    expect(await call("echo", { result })).toMatchObject(result);
    const structuredContent = { id: 1, password: "p" };
    expect(
      await call("echo", {
        result: { content: [text(JSON.stringify(structuredContent)), text("\ud800")], structuredContent },
      }),
    ).toMatchObject({
      content: [text('{"id":1,"password":"[withheld]"}'), text("\ufffd")],
      structuredContent: { id: 1, password: "[withheld]" },
    });
    const { content } = await call("echo", {
      result: { content: [text("a".repeat(100)), text("b".repeat(500)), text("c")] },
    });
    expect(content.map((one) => one.text).join("\n")).toMatch(/^a{100}\nb{10,99}\n\[Cut: .*\]$/);
    expect((await call("old")).isError).toBe(true);
    expect((await call("lookalike")).content[0].text).toContain("input_required");
  });

  test("gets no withheld value through a copy of the structure, among words or in a resource", async () => {
    const structuredContent = { apiKey: "s3" };
    const resource = { uri: "a://b", text: JSON.stringify(structuredContent) };
    const content = [text(`Got: ${JSON.stringify(structuredContent, null, 2)}`), { type: "resource", resource }];
    const reply = JSON.stringify(await call("echo", { result: { content, structuredContent } }));
    expect([reply.includes("s3"), reply.match(/withheld/g).length]).toEqual([false, 3]);
  });

  test("gets the declared structure of the SDK's result, or learns that the tool ran without one", async () => {
    expect((await call("shaped", { row: { id: 1, salary: 5 } })).structuredContent).toEqual({ id: 1 });
    expect(await call("shaped")).toMatchObject({ isError: true, content: [text(expect.stringMatching(/did run/))] });
  });

  test("gets structure from a type that may hold a file, when it holds none or the author chose it", async () => {
    expect((await call("avatar")).structuredContent).toEqual({ id: 1 });
    expect(await call("chart")).toMatchObject({ structuredContent: { id: 1 }, content: [{}, { type: "resource" }] });
  });

  test("gets no log message that would end its session", async () => {
    const heard = vi.fn();
    client.setNotificationHandler("notifications/message", ({ params }) => heard(params.data.slice(0, 30)));
    await client.callTool({ name: "loud", _meta: { "io.modelcontextprotocol/logLevel": "info" } });
    expect(heard.mock.calls).toEqual([["[Not sent: too large.]"]]);
  });

  test("gets valid JSON and whole messages from a resource and a prompt that are cut", async () => {
    const [json, note] = (await client.readResource({ uri: "many://100" })).contents;
    expect(note.text).toContain(`kept ${JSON.parse(json.text).length} of 100`);
    const { messages } = await client.getPrompt({ name: "chat", arguments: { n: "100" } });
    expect(messages[0]).toEqual({ role: "user", content: text("Hi.") });
    expect(messages.at(-1).content.text).toContain(`kept ${messages.length - 1} of 100`);
    await expect(client.getPrompt({ name: "chat", arguments: { n: "0" } })).rejects.toThrow(/no messages/);
  });

  test("reads what a middleware gives in place of a resource", async () => {
    const cached = async () => ({ status: "success", content: "cached" });
    const other = await connectInMemory(kind, bindTools(bound.configure({ middleware: [cached] })));
    expect((await other.client.readResource({ uri: "rows://7" })).contents[0].text).toBe("cached");
  });

  test("gets only the text that middleware leaves of the SDK's result", async () => {
    const redact = async (_, next) => ({ ...(await next()), content: "redacted" });
    const redacting = await connectInMemory(kind, bindTools(bound.configure({ middleware: [redact] })));
    const result = await redacting.call("echo", {
      result: { content: [text("secret")], structuredContent: { a: "secret" } },
    });
    expect(JSON.stringify(result)).not.toContain("secret");
  });

  test("reads each kind of resource, whole", async () => {
    expect(await read("files://readme")).toEqual({
      uri: "files://readme",
      mimeType: "text/markdown",
      text: "a".repeat(200_000),
    });
    expect(await read("files://a/b%20c")).toMatchObject({ mimeType: "text/plain", text: "a/b c" });
    expect((await read("files://007")).text).toBe("007");
    expect((await read("bytes://one")).blob).toBe("YWJj");
    expect(await read("own://one")).toEqual({ uri: "own://a", text: "a" });
    expect((await read("rows://7")).text).toBe('{"id":7}');
    expect((await read("rows://7?deep=true&tags=1")).text).toBe('{"id":7,"tags":["1"],"deep":true}');
    expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual([
      "bytes://one",
      "own://one",
      "files://readme",
    ]);
  });

  test("reads a resource under the rules of a tool", async () => {
    expect((await read("users://ann")).text).toBe('{"name":"ann","tenant":"acme"}');
    await expect(read("users://broken")).rejects.toThrow(/^(?!.*secret).*failed/);
    await expect(read("users://barred")).rejects.toThrow("Not yours.");
    await expect(read("rows://seven")).rejects.toThrow(/id.*number/s);
    for (const uri of ["users://nobody", "users://%E0", "other://a"])
      await expect(read(uri)).rejects.toThrow(/not found/i);
  });

  test("gets a prompt that shares a tool's name, and completions", async () => {
    const { messages } = await client.getPrompt({ name: "file", arguments: { times: "2", aside: "" } });
    expect(messages).toEqual([
      { role: "user", content: text("3 undefined") },
      { role: "assistant", content: text("Yes?") },
    ]);
    await expect(client.getPrompt({ name: "file" })).rejects.toThrow(/times/);
    const ref = { type: "ref/resource", uri: "rows://{id}{?tags,deep,kind}" };
    expect((await client.complete({ ref, argument: { name: "kind", value: "NE" } })).completion.values).toEqual([
      "new",
      "near",
    ]);
  });
});

const USER = { id: 1, name: 'a "}" b', apiKey: "s3", credentials: { pin: "s4" } };
const SENT_USER = { ...USER, apiKey: "[withheld]", credentials: "[withheld]" };

test.each([
  ["alone", (user) => JSON.stringify(user)],
  ["in a list", (user) => JSON.stringify([user, user])],
  ["in another object, with tabs", (user) => JSON.stringify({ found: [user] }, null, "\t")],
  [
    "after stray quotes and brackets",
    (user) => `] A 5" nail [see {: ${JSON.stringify(user)} "${JSON.stringify(user)}"`,
  ],
  ["with other keys", (user) => JSON.stringify({ rank: 1, ...user }, null, 2)],
  ["deep in brackets", (user) => "[".repeat(99) + JSON.stringify(user) + "]".repeat(99)],
  ["nowhere", () => '{ "apiKey": "an example", "n": 12345678901234567890, "none": {} }'],
])("a text with a part of the structure %s says what the structure does", async (_, write) => {
  const result = { content: [text(write(USER))], structuredContent: { page: { users: [USER] } } };
  expect((await bound.execute({ name: "echo", args: { result }, uncut: true })).content).toBe(write(SENT_USER));
});

test("other targets get the text, images and status of the SDK's result", async () => {
  const result = { content: [text("Look."), { type: "image", mimeType: "image/png", data: "YWJj" }], isError: true };
  const { status, content, attachments } = await bound.execute({ name: "echo", args: { result } });
  expect([status, content, await attachments[0].text()]).toEqual([
    "error",
    "Look.\n[attachment 1: image/png, 3 bytes]",
    "abc",
  ]);
});

test("a model cannot call a resource, and a narrowed registry serves only what was chosen", async () => {
  expect((await bound.execute({ name: "readme" })).error.kind).toBe("unknown_tool");
  expect(bound.filter(({ groups }) => groups.includes("people")).resources.map(({ name }) => name)).toEqual(["user"]);
  expect(bound.pick("file").resources).toBeUndefined();
});
