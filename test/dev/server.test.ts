import { request } from "node:http";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { git } from "../support/git.js";
import { createProject, tool } from "../support/project.js";
import { startDev } from "./dev-server.js";

const MORE = `import { ToolError, toolResult, type Progress } from "./generated/tools/index.js";
let counted = 0;
${tool("export const tally = () => ++counted;")}
${tool("export function refuse(): void { throw new ToolError('No.'); }")}
${tool("export const nested = (id: string, role: string) => `${id} ${role}`;", "@injected id from user.id", "@injected role from user.role")}
${tool("export async function* many(progress: Progress) { progress({ progress: 1, total: 2 }); for (let n = 1; n <= 5000; n++) yield n; }", "@injected progress")}
${tool("export function untyped(): unknown { const self: any = { password: 'p', at: new Date(0), tags: new Set(['a']) }; return self; }")}
${tool("export function long(): string { return 'x'.repeat(1000); }", "@resultLimit 200")}
${tool("export function silent(): void { return { id: 1 } as never; }")}
${tool("export function both() { return toolResult({ text: 'Done.', data: { id: 1, note: 'n' } as { id: number } }); }")}
${tool("export function looped(): { id: number } { const row = { id: 1, self: {} }; row.self = row; return row; }")}
${tool("export const card = (region: string) => ({ number: region, last: '4242' });", "@injected region")}
${tool("export function huge(): { id: number }[] { return Array.from({ length: 200_000 }, (_, id) => ({ id })); }")}`;

const CONTEXT = `export const shopId = "leeds";
export const user = { id: "u1", role: "admin" };
const redact = async (call: any, next: any) => {
  const message = await next(call, { editPartial: (data: unknown) => data });
  return call.name === "card" ? { ...message, content: '{"last":"4242"}' } : message;
};
export const server = {
  context: () => ({ region: "north" }),
  options: { middleware: [redact], approve: ({ args }: any) => (args.orderId === 1 ? true : "ask") },
};`;

const project = createProject(
  {
    "src/more.ts": MORE,
    "src/context.ts": CONTEXT,
  },
  { from: "dev" },
);
let dev: Awaited<ReturnType<typeof startDev>>;
beforeAll(async () => {
  await project.generate({ target: ["anthropic"] });
  dev = await startDev(project, ["--context", "src/context.ts"]);
});
afterAll(() => dev?.stop());

/** `fetch` would not let a test set `Host`. */
const statusOf = (url, headers = {}, method = "GET", body = "") =>
  new Promise((resolve, reject) => {
    const sent = request(url, { method, headers }, (response) => resolve(response.destroy().statusCode));
    sent.on("error", reject).end(body);
  });

describe("the guards", () => {
  const CALL = JSON.stringify({ id: "a", entry: "tool/tally", args: "{}", injected: {} });
  const ROUTES = ["/", "/page.js", "/page.css", "/api/snapshots", "/api/review", "/api/detail", "/api/definition"];

  test("it listens on loopback, and every path needs the token", async () => {
    expect(dev.url.hostname).toBe("127.0.0.1");
    for (const path of ROUTES) {
      for (const query of ["", "?token=", "?token=wrong", `${dev.url.search}x`]) {
        expect(await statusOf(dev.url.origin + path + query), path + query).toBe(401);
      }
      expect(await statusOf(dev.at(path, { entry: "tool/tally", target: "mcp" })), path).toBe(200);
    }
  });

  test("a call with another Host or Origin, or no token, does not run", async () => {
    const { port, origin } = dev.url;
    for (const headers of [
      { host: `example.com:${port}` },
      { host: `127.0.0.1.example.com:${port}` },
      { host: `example.com:${port}`, origin: `http://example.com:${port}` },
      { origin: "https://example.com" },
      { origin: "http://127.0.0.1:1" },
      { origin: "null" },
    ]) {
      expect(await statusOf(dev.at("/api/call"), headers, "POST", CALL), JSON.stringify(headers)).toBe(403);
    }
    expect(await statusOf(`${origin}/api/call`, {}, "POST", CALL)).toBe(401);
    expect(await statusOf(dev.at("/api/call"))).toBe(404);
    expect((await dev.call("tally")).content).toBe("1");
    expect(await statusOf(dev.at("/"), { host: "localhost:8000", origin: "http://localhost:8000" })).toBe(200);
  });

  test("the page may run only its own script, and cannot be framed", async () => {
    const policy = (await fetch(dev.url)).headers.get("content-security-policy");
    expect(policy).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
    expect(policy).not.toContain("unsafe");
  });

  test("bad requests are refused, and the server goes on", async () => {
    for (const body of ["", "{", "null", '{"id":1}', CALL.replace("{}}", "null}")]) {
      expect(await statusOf(dev.at("/api/call"), {}, "POST", body), body).toBe(400);
    }
    expect(await statusOf(dev.at("/api/call"), {}, "POST", " ".repeat(9 * 2 ** 20))).toBe(413);
    expect(await statusOf(dev.at("/package.json"))).toBe(404);
    expect(await statusOf(dev.at("/api/detail", { entry: "tool/nothing" }))).toBe(404);
    expect(await statusOf(dev.at("/api/definition", { entry: "tool/tally", target: "otel" }))).toBe(400);
    expect((await dev.call("nothing")).reason).toBe("There is no tool named nothing.");
  });

  test("a port that is taken is an error", async () => {
    expect((await project.cli(["dev", "--port", dev.url.port], 2)).text).toMatch(/EADDRINUSE.*another --port/);
  });
});

describe("what is shown", () => {
  test("tools, resources and prompts are listed, and the output keeps its targets", async () => {
    const { entries, targets, supplied } = await dev.until(({ supplied }) => supplied.length > 0);
    expect(entries.slice(-2).map(({ id }) => id)).toEqual(["resource/customerNotes", "prompt/apologise"]);
    expect(entries.every(({ tokens }) => tokens > 10)).toBe(true);
    expect(supplied).toEqual(["shopId", "user", "user.id", "user.role"]);
    expect(targets[0].name).toBe("anthropic");
    expect(project.exists("src/generated/tools/anthropic.ts")).toBe(true);
  });

  test("each target's definition is the one that inspect prints", async () => {
    const query = { entry: "tool/placeOrder", target: "openai-chat", strict: "true" };
    const { stdout, stderr } = await project.command(["inspect", "placeOrder", "--target", "openai-chat", "--strict"]);
    const { sent, notes } = await dev.get("definition", query);
    expect([sent, notes.join("\n")]).toEqual([JSON.parse(stdout), stderr.trim()]);
    for (const { name } of (await dev.until(Boolean)).targets) {
      expect(JSON.stringify((await dev.get("definition", { ...query, target: name })).sent)).toContain("postcode");
    }
    const resource = await dev.get("definition", { entry: "resource/customerNotes", target: "mcp" });
    expect(resource.sent.uriTemplate).toBe("customers://{id}/notes");
  });

  test("the review has lint findings, and follows commits", async () => {
    const { lint, note } = await dev.get("review");
    expect(lint).toContainEqual(expect.objectContaining({ code: "credential-withheld", entry: "tool/findCustomer" }));
    expect(note).toBe("There is no git commit to compare with.");
    for (const args of [["init"], ["add", "src"], ["commit", "-m", "One"]]) await git(project.dir, ...args);
    project.edit("src/orders.ts", "checkStock(isbn: string)", "checkStock(isbn: string, shelf: number)");
    await expect
      .poll(async () => (await dev.get("review")).changes, { timeout: 60_000 })
      .toMatchObject([{ entry: "tool/checkStock", severity: "error", path: "shelf" }]);
    await git(project.dir, "commit", "-am", "Two");
    expect((await dev.get("review")).changes).toEqual([]);
  });
});

describe("a call", () => {
  const labelled = ({ returned }) => returned.filter(({ label }) => label).map(({ text, label }) => [label, text]);

  test("marks what was withheld, pruned and cut", async () => {
    const outcome = await dev.call("findCustomer", { email: "ada@example.com" });
    expect(outcome.content).not.toMatch(/key_1234|riskScore/);
    expect(labelled(outcome)).toEqual([
      ["withheld", '"apiKey": "key_1234"'],
      ["pruned", '"riskScore": 0.12'],
      ["cut to 3 of 60", '"leeds-order-2027-1057"'],
    ]);
  });

  test.each([
    ["untyped", [["withheld", '"password": "p"']]],
    ["long", [[expect.stringMatching(/^cut to \d+ of 1,000$/), expect.stringMatching(/^"x+…x+"$/)]]],
    ["silent", [["pruned", "{"]]],
    ["both", [["pruned", '"note": "n"']]],
    ["looped", [["pruned", '"self": [circular]']]],
    ["card", [["pruned", '"number": "north"']]],
    ["huge", [[expect.stringMatching(/ of 200,000$/), "{"]]],
  ])("marks the result of %s", async (name, marks) => {
    const outcome = await dev.call(name);
    expect(labelled(outcome)).toEqual(marks);
    expect(outcome.returned.length).toBeLessThan(1000);
  });

  test("lists repairs, and gives the hidden error with its place and cause", async () => {
    const { content, repairs, events, returned } = await dev.call("checkStock", { ISBN: "1", shelf: 1 });
    expect([content, repairs.length, returned]).toEqual(["The tool checkStock failed.", 1, undefined]);
    expect(events[0]).toMatchObject({ isHidden: true });
    expect(events[0].stack).toMatch(
      /^Error: The warehouse.*\n +at checkStock \(src\/orders.ts:\d+:9\) \{\n.*ECONNREFUSED/,
    );
    expect((await dev.call("refuse")).events[0]).toMatchObject({ type: "error", isHidden: false });
  });

  test("takes a typed value over the context module's, and keeps those beside it", async () => {
    expect((await dev.call("nested", {}, { injected: { "user.id": "u2" } })).content).toBe("u2 admin");
    expect((await dev.call("nested")).content).toBe("u1 admin");
  });

  test("runs only when it is approved, and asks its form", async () => {
    const refund = (approval, form) =>
      dev.call("refundOrder", { orderId: 7 }, { answer: ({ type }) => (type === "form" ? form : approval) });
    expect((await refund(true, { to: "card" })).content).toBe("Refunded order 7 to a card.");
    expect((await refund(true, null)).content).toBe("Nothing was refunded.");
    const { events } = await dev.call("refundOrder", { orderId: 1 });
    expect(events.map(({ type }) => type)).toEqual(["form", "done"]);
    for (const approval of [null, "true"]) expect((await refund(approval, { to: "card" })).errorKind).toBe("denied");
  });

  test("passes on progress and partial results, and thins out a flood but for its last", async () => {
    const { events } = await dev.call("many");
    expect(events.slice(0, 2)).toMatchObject([
      { type: "progress", total: 2 },
      { number: 1, data: 1 },
    ]);
    expect(events.at(-2)).toEqual({ type: "partial", number: 5000, data: 5000 });
    expect(events.length).toBeLessThan(2500);
  });

  test("gives files, and runs resources and prompts", async () => {
    const [file] = (await dev.call("salesChart")).files;
    expect([file.type, atob(file.base64).slice(0, 4)]).toEqual(["image/svg+xml", "<svg"]);
    expect((await dev.call("resource/customerNotes", { id: 3 })).content).toBe("Customer 3 prefers paperbacks.");
    expect((await dev.call("prompt/apologise", { name: "Ada" })).content).toContain("apology to Ada");
  });
});
