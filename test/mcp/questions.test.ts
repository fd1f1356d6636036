import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { createMcpHandler, InMemoryTransport, Server } from "@modelcontextprotocol/server";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { createProject, OUT, tool } from "../support/project.js";
import { connect, connectInMemory, connectThrough } from "./clients.js";

const SOURCE = [
  `import { acceptedContent, type InputRequiredResult, inputRequired } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Elicit, McpContext } from "./generated/tools/index.js";
export const runs: string[] = [];
export const Even = z.object({ n: z.number().refine((n) => n % 2 === 0, "must be even") });
export const Order = z.object({ key: z.string().default(() => String(Math.random())) });
type AskCode = Elicit<{ /** @pattern ^[A-Z]+$ */ code: string; /** @format date */ day?: Date }>;`,
  tool(
    `export async function pay(cents: number, account: Elicit<{ account: "savings" | "current" }>, note: Elicit<{ note: string }>) {
      runs.push("start");
      const from = await account("Which account?");
      const why = from && (await note("Why?"));
      runs.push("paid");
      return \`\${cents} \${from?.account} \${why?.note}\`;
    }`,
    "@requiresApproval",
  ),
  tool(
    `export async function code({ ask }: { ask: AskCode }) { const form = await ask("Code?"); return \`\${form?.code} \${form?.day?.getUTCFullYear()}\`; }`,
  ),
  tool(
    "export function order(input: z.infer<typeof Order>, _mcp: McpContext) { return input.key; }",
    "@requiresApproval",
  ),
  tool(`export async function even(ask: Elicit<z.infer<typeof Even>>) { return \`\${(await ask("Number?"))?.n}\`; }`),
  tool(
    `export async function tagged(ask: Elicit<{ note: string }>) { return \`\${(await ask("Why?"))?.note}\`; }`,
    "@injected ask",
  ),
  tool(
    `export async function twice(ask: Elicit<{ note: string }>) { return \`\${(await ask("Why?"))?.note} \${(await ask("Why?"))?.note}\`; }`,
  ),
  tool(
    `export async function swallow(ask: Elicit<{ note: string }>) { return (await ask("Why?").catch(() => undefined))?.note ?? "lost"; }`,
  ),
  tool(`export async function goesOn(ask: Elicit<{ note: string }>, mcp: McpContext) {
    let note = "none";
    try { note = (await ask("Why?"))?.note ?? note; } catch { runs.push("caught"); }
    const roots = await mcp.roots().catch(() => []);
    runs.push(\`saved \${note} \${roots.length}\`);
  }`),
  tool(`export async function holding(ask: Elicit<{ note: string }>) {
    runs.push("lock");
    try { await ask("Why?"); } catch { return; } finally { runs.push("unlock"); }
  }`),
  tool(`export async function reach(mcp: McpContext) {
    const [sample, roots] = [mcp.sample("Hello?"), mcp.roots()];
    return \`\${(await sample).text} \${(await roots)[0]?.uri}\`;
  }`),
  tool(
    `export function own(mcp: McpContext): { state: string } | InputRequiredResult {
      const { inputResponses, requestState } = mcp.request!.mcpReq;
      const row = { state: \`\${requestState()}\`, salary: 5 };
      if (acceptedContent(inputResponses, "why")) return row;
      const why = inputRequired.elicit({ message: "Why?", requestedSchema: { type: "object", properties: { note: { type: "string" } } } });
      return inputRequired({ inputRequests: { why }, requestState: "mine" });
    }`,
    "@requiresApproval",
  ),
].join("\n");

const project = createProject(SOURCE, { packages: true });
await project.generate({ target: ["mcp", "mcp-v1"] });
const { registry, bindTools, runs } = await project.load(`${OUT}/index.ts`, `${OUT}/mcp.ts`, "src/tools.ts");
const onError = vi.fn();
const logged = registry.configure({ onError });
const ANSWERS = { approve: true, account: "savings", note: "rent" };

/** A user who fills in each field from `ANSWERS`, after giving the `first` answers in turn. */
function user(...first) {
  return vi.fn(({ requestedSchema }) => {
    const fields = Object.keys(requestedSchema.properties).map((key) => [key, ANSWERS[key]]);
    return { action: "accept", content: first.shift() ?? Object.fromEntries(fields) };
  });
}

beforeEach(() => {
  runs.length = 0;
  onError.mockClear();
});

test("the output compiles, and no tool needs these values from its caller", async () => {
  project.write(
    "src/use.ts",
    `import { registry } from "./generated/tools/index.js";\nawait registry.execute({ name: "pay" });\n`,
  );
  await project.compile("--noEmit");
  expect(registry.tools.filter(({ needs, elicits }) => needs.length > 0 || !elicits)).toEqual([]);
});

describe.each(["v2", "v2 modern"])("client %s", (kind) => {
  const open = (elicit, from = logged) => connectInMemory(kind, bindTools(from), elicit, { sampling: {}, roots: {} });

  test("is asked each question once, and the function starts again only where it must", async () => {
    const asked = user();
    expect(await (await open(asked)).text("pay", { cents: 5 })).toBe("5 savings rent");
    expect(asked.mock.calls.map(([{ message }]) => message.slice(0, 7))).toEqual(["Run pay", "Which a", "Why?"]);
    expect(runs).toEqual(kind === "v2" ? ["start", "paid"] : ["start", "start", "start", "paid"]);
    expect(onError).not.toHaveBeenCalled();
  });

  test("is asked for approval only when the approver says so", async () => {
    const asked = vi.fn(() => ({ action: "decline" }));
    const { text } = await open(asked, logged.configure({ approve: ({ args }) => args.cents < 100 || "ask" }));
    expect(await text("pay", { cents: 5 })).toBe("5 undefined undefined");
    expect(await text("pay", { cents: 500 })).toMatch(/denied/);
    expect(asked.mock.calls.map(([{ message }]) => message.slice(0, 7))).toEqual(["Which a", "Run pay"]);
  });

  test("is asked again after an answer that does not fit, but not for ever", async () => {
    const asked = user(
      { code: "ab" },
      { code: "AB", day: "2027-03-01" },
      { n: 1 },
      { n: 2 },
      { n: 1 },
      { n: 1 },
      { n: 1 },
    );
    const { text, call } = await open(asked);
    expect([await text("code"), await text("even")]).toEqual(["AB 2027", "2"]);
    expect(asked.mock.calls[1][0].message).toMatch(/^Code\?\n\ncode: must/);
    expect(await call("even")).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(/must be even/) }],
    });
  });

  test("may leave an optional box empty", async () => {
    const { text } = await open(user({ code: "AB", day: "" }));
    expect(await text("code")).toBe("AB undefined");
  });

  test("answers a repeated question afresh, and one whose pause the function caught", async () => {
    const { text } = await open(user({ note: "a" }, { note: "b" }));
    expect([await text("twice"), await text("swallow"), await text("tagged")]).toEqual(["a b", "rent", "rent"]);
  });

  test("has a function act once though it catches, and gives back its place and its lock", async () => {
    const { client, call } = await open(user(), logged.configure({ concurrency: 1 }));
    client.setRequestHandler("roots/list", () => ({ roots: [{ uri: "file:///a" }] }));
    await call("goesOn");
    expect(runs.splice(0)).toEqual(["saved rent 1"]);
    await call("holding");
    expect(runs.join(" ")).toMatch(/^lock unlock( lock unlock)?$/);
    expect(onError).not.toHaveBeenCalled();
  });

  test("gives a sample and its roots", async () => {
    const { client, text } = await open();
    client.setRequestHandler("sampling/createMessage", () => ({
      role: "assistant",
      model: "m",
      content: { type: "text", text: "Hi." },
    }));
    client.setRequestHandler("roots/list", () => ({ roots: [{ uri: "file:///a" }] }));
    expect(await text("reach")).toBe("Hi. file:///a");
  });

  test("answers an InputRequiredResult after one approval, and the other result is pruned", async () => {
    const asked = user();
    expect((await (await open(asked)).call("own")).structuredContent).toEqual({ state: "mine" });
    expect(asked).toHaveBeenCalledTimes(2);
  });

  test("that shows no forms learns why the call failed", async () => {
    expect(await (await open()).text("even").catch(({ message }) => message)).toMatch(/show a form|capabilit/);
  });
});

test.each([undefined, "k".repeat(32)])(
  "the rounds of a call may reach different servers, with the key %s",
  async (stateKey) => {
    const handlers = [1, 2].map(() => createMcpHandler(bindTools(logged, { stateKey })));
    const { text, call } = await connectThrough(handlers, { elicit: user() });
    expect(await text("pay", { cents: 5 })).toBe("5 savings rent");
    expect((await call("own")).structuredContent).toEqual({ state: "mine" });
  },
);

test("the mcp-v1 target also takes an empty box, and asks three times for an answer that fits", async () => {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const v1 = await project.load(`${OUT}/mcp-v1.ts`);
  await v1
    .bindTools(logged)
    .register(new McpServer({ name: "test", version: "1" }))
    .connect(far);
  const asked = user(
    { code: "AB", day: "soon" },
    { code: "AB", day: "" },
    {},
    { code: 1 },
    { code: "ab" },
    { approve: "yes" },
  );
  const { text } = await connect("v1", near, asked);
  expect(await text("code")).toBe("AB undefined");
  expect(asked.mock.calls[1][0].message).toMatch(/^Code\?\n\nday: must/);
  expect(await text("code")).toMatch(/does not fit the form/);
  expect(await text("pay", { cents: 5 })).toMatch(/denied/);
});

test("state that another key signed is refused", async () => {
  const handlers = ["a", "b"].map((letter) => createMcpHandler(bindTools(logged, { stateKey: letter.repeat(32) })));
  const { call } = await connectThrough(handlers, { elicit: user() });
  await expect(call("pay", { cents: 5 })).rejects.toThrow(/Invalid or expired/);
  expect(runs).toEqual([]);
});

test("an approval does not carry over to other arguments", async () => {
  const handler = createMcpHandler(bindTools(logged));
  const changing = {
    async fetch(request) {
      const body = await request.json();
      if (body.params?.inputResponses) body.params.arguments.cents = 500;
      return handler.fetch(
        new Request(request.url, { method: "POST", headers: request.headers, body: JSON.stringify(body) }),
      );
    },
  };
  const asked = user({ approve: true }, { approve: false });
  expect(await (await connectThrough([changing], { elicit: asked })).text("pay", { cents: 5 })).toMatch(/denied/);
  expect(asked.mock.calls[1][0].message).toContain("500");
  expect(runs).toEqual([]);
});

test("an approval does not carry over to what a middleware makes of the call in a later round", async () => {
  const amounts = [5, 500, 500];
  const latest = (call, next) => next({ ...call, args: { cents: amounts.shift() } });
  const asked = user({ approve: true }, { approve: false });
  const { text } = await connectInMemory("v2 modern", bindTools(logged.configure({ middleware: [latest] })), asked);
  expect(await text("pay")).toMatch(/denied/);
  expect(asked.mock.calls[1][0].message).toContain("500");
  expect(runs).toEqual([]);
});

test("an approval holds though a default is computed anew in each round", async () => {
  const asked = user();
  expect(await (await connectInMemory("v2 modern", bindTools(logged), asked)).text("order")).toMatch(/^0\./);
  expect(asked).toHaveBeenCalledTimes(1);
});

test("an SDK that has changed under what the target assumes is named", async () => {
  const withoutWrapper = () => {
    const mcp = bindTools(logged)();
    mcp.server._wrapHandler = undefined;
    return mcp;
  };
  await expect((await connectInMemory("v2", withoutWrapper)).call("even")).rejects.toThrow(/has no _wrapHandler/);
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Server.prototype.connect.call(bindTools(logged)().server, far);
  await expect(connect("v2", near)).rejects.toThrow(/without calling Server.connect/);
});

test("outside MCP the context's elicit is asked, and there is no client", async () => {
  const elicit = vi.fn(() => ({ note: "rent" }));
  expect((await logged.execute({ id: "c", name: "tagged" }, { elicit })).content).toBe("rent");
  const requestedSchema = { type: "object", properties: { note: { type: "string" } }, required: ["note"] };
  expect(elicit.mock.calls).toEqual([[{ message: "Why?", requestedSchema, toolCallId: "c", name: "tagged" }]]);
  for (const name of ["tagged", "reach"]) expect((await logged.execute({ name })).error.kind).toBe("failed");
  expect(onError.mock.calls.map(([{ message }]) => message)).toEqual([
    expect.stringMatching(/needs an `elicit` function/),
    expect.stringMatching(/only an MCP client/),
  ]);
});
