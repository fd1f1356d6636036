import { request } from "node:http";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { BAD_BOOKING, BOOKED, BOOKING, createShop } from "../frameworks/shop.js";
import { createProject, OUT, tool } from "../support/project.js";
import { connect, serveCommand, startHttp } from "./clients.js";

const NOISY = [
  'import { execFileSync } from "node:child_process";',
  'import { writeSync } from "node:fs";',
  'import "server-only";',
  'console.log("loading");',
  tool(`export function shout(): string {
    console.log("log");
    process.stdout.write("write");
    writeSync(1, "descriptor");
    execFileSync(process.execPath, ["-p", "'child'"], { stdio: "inherit" });
    return "quiet";
  }`),
  tool("export function stray(): string { Promise.reject(new Error('stray')); return 'sent'; }"),
  tool("export function lookUp(db: Map<string, string>): number { return db.size; }", "@injected db from services.db"),
  tool(
    "export async function slow(n: number): Promise<number> { await new Promise((r) => setTimeout(r, n % 20)); return n; }",
  ),
].join("\n");
const FLAGS = ["--context", "src/context.ts", "--env-file", ".env"];

const project = createShop({ "src/noisy.ts": NOISY, ".env": "SHOP_USER=ada\n" });
const http = await startHttp(project, ...FLAGS);
afterAll(() => http.stop());

describe.each([
  ["v1", "stdio"],
  ["v2 modern", "stdio"],
  ["v2", "stdio"],
  ["v1", "HTTP"],
  ["v2 modern", "HTTP"],
  ["v2", "HTTP"],
])("client %s over %s", (kind, transport) => {
  // Stateless HTTP before revision 2026-07-28 has no way to ask the client, or to match a cancellation to its call.
  const isTwoWay = transport === "stdio" || kind === "v2 modern";
  const elicit = vi.fn();
  const mcp = {};
  beforeAll(async () => {
    Object.assign(mcp, await connect(kind, transport === "HTTP" ? http.url : serveCommand(project, ...FLAGS), elicit));
  });
  afterAll(() => mcp.client?.close());

  test("lists the tools with their hints", () => {
    const byName = Object.fromEntries(mcp.tools.map((one) => [one.name, one]));
    expect(mcp.client.getServerVersion()).toMatchObject({ name: "shop", version: "1.2.0" });
    expect(byName.bookDelivery.inputSchema.required).toEqual(["orderId", "day"]);
    expect([byName.bookDelivery, byName.refund, byName.blocks, byName.greet].map((one) => one.annotations)).toEqual([
      { idempotentHint: true },
      { destructiveHint: true },
      { readOnlyHint: true },
      undefined,
    ]);
    expect(byName.lookUp).toBeUndefined();
  });

  test("refuses a bad call, and repairs, decodes and prunes a good one", async () => {
    const refused = await mcp.call("bookDelivery", BAD_BOOKING);
    expect(refused).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(/orderId.*1/) }] });
    const { structuredContent, content } = await mcp.call("bookDelivery", BOOKING);
    expect([structuredContent, JSON.parse(content[0].text)]).toEqual([BOOKED, BOOKED]);
  });

  test("wraps a result that is no object only for the older revision", async () => {
    const result = [{ type: "text", text: "a", id: 1 }];
    expect((await mcp.call("blocks")).structuredContent).toEqual(kind === "v2 modern" ? result : { result });
  });

  test("masks a throw, and names the nearest tool", async () => {
    expect(await mcp.text("refuse")).toContain("Out of stock.");
    expect(await mcp.text("crash")).not.toContain("hunter2");
    await expect(mcp.call("refunds")).rejects.toMatchObject({
      code: -32602,
      message: expect.stringMatching(/refund\b/),
    });
  });

  test("survives a tool's output and its stray errors", async () => {
    expect([await mcp.text("stray"), await mcp.text("shout")]).toEqual(["sent", "quiet"]);
    expect(mcp.errors).toEqual([]);
  });

  test("reports progress", async () => {
    const updates = [];
    await mcp.call("count", {}, { onprogress: ({ progress, total }) => updates.push([progress, total]) });
    expect(updates).toEqual([
      [1, 2],
      [2, 2],
    ]);
  });

  test("answers 200 calls at once", async () => {
    const numbers = Array.from({ length: 200 }, (_, n) => n);
    expect(await Promise.all(numbers.map((n) => mcp.text("slow", { n })))).toEqual(numbers.map(String));
  });

  test.runIf(isTwoWay)("a cancellation aborts the signal", async () => {
    const abort = new AbortController();
    const waiting = mcp.call("wait", {}, { signal: abort.signal });
    const sees = (event) => vi.waitFor(async () => expect(await mcp.text("events")).toContain(event), 20_000);
    await sees("started");
    abort.abort();
    await expect(waiting).rejects.toThrow();
    await sees("aborted");
  });

  test.runIf(isTwoWay).each([
    [{ action: "accept", content: { approve: true } }, true],
    [{ action: "accept", content: { approve: false } }, false],
    [{ action: "decline" }, false],
    [{ action: "cancel" }, false],
  ])("asks for approval and follows %j", async (answer, runs) => {
    elicit.mockReset().mockResolvedValue(answer);
    expect((await mcp.text("refund", { orderId: 7 })) === "Refunded order 7.").toBe(runs);
    expect(elicit.mock.calls).toMatchObject([[{ message: expect.stringMatching(/refund.*"orderId": 7/s) }]]);
  });

  test.skipIf(isTwoWay)("denies a call that it cannot ask about", async () => {
    elicit.mockResolvedValue({ action: "accept", content: { approve: true } });
    expect((await mcp.call("refund", { orderId: 7 })).isError).toBe(true);
  });
});

describe("over HTTP", () => {
  const status = (headers) =>
    new Promise((resolve, reject) => {
      const accepts = { "content-type": "application/json", accept: "application/json, text/event-stream" };
      request(http.url, { method: "POST", headers: { ...accepts, ...headers } }, (reply) =>
        resolve(reply.resume().statusCode),
      )
        .on("error", reject)
        .end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }));
    });

  test.each([
    [{}, 200],
    [{ origin: "http://localhost:5173" }, 200],
    [{ origin: "https://shop.example" }, 403],
    [{ origin: "null" }, 403],
    [{ host: "shop.example" }, 403],
    [{ host: "localhost.shop.example" }, 403],
  ])("headers %j get %i", async (headers, expected) => {
    expect([http.url.hostname, await status(headers)]).toEqual(["127.0.0.1", expected]);
  });

  test("a port in use is a clear error", async () => {
    const { stderr } = await project.cli(["serve", "--http", http.url.port], 2);
    expect(stderr).toContain(`Port ${http.url.port} is in use`);
  });
});

test("a tool whose injected value is missing is named at start-up, and nothing is written", () => {
  expect(http.stderr()).toMatch(/lookUp is not served.*services\.db.*--context/);
  expect(project.exists(OUT)).toBe(false);
});

describe("the server ends", () => {
  const ticking = `setInterval(() => {}, 1000);\n${tool("export function ping(): string { return 'pong'; }")}`;

  test("with its stdin, after answering what was piped in, though a tool holds a timer", async () => {
    const clientInfo = { name: "script", version: "1" };
    const input = [
      { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
      { method: "notifications/initialized" },
      { id: 2, method: "tools/call", params: { name: "ping" } },
    ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\r\n`);
    const { stdout } = await createProject(ticking).cli(["serve"], 0, { input: input.join("") });
    const replies = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(replies).toMatchObject([{ id: 1 }, { id: 2, result: { content: [{ text: "pong" }] } }]);
  });

  test("with 1 when a module throws on load", async () => {
    const { stderr } = await createProject(`throw new Error("no key");\n${ticking}`).cli(["serve"], 1);
    expect(stderr).toMatch(/no key \(src\/tools.ts:1:/);
  });

  test("when the command is killed", async () => {
    const { url, stop } = await startHttp(createProject(ticking));
    await stop("SIGKILL");
    await expect(fetch(url)).rejects.toThrow();
  });
});
