// A server must list the same tools and give the same answers before and after.
import { Client as Client2, InMemoryTransport as Transport2 } from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { expect, test } from "vitest";
import { comparable, migrate, projectWith } from "./support.js";

const SHARED = `
const text = (value: unknown) => ({ content: [{ type: "text" as const, text: JSON.stringify(value) }] });
const ABOUT = ["Finds files such as **/*.ts.", "", "@param is no tag here, nor {@link this}."].join("\\n");
const Contact = z.object({ email: z.email(), name: z.string().trim() });

class Notes {
  owner = "nobody";
  private readonly notes: string[] = [];
  private add(note: string): number {
    return this.notes.push(note);
  }
  register(server: McpServer): void {
    server.registerTool("add-note", { description: "Add a note.", inputSchema: z.object({ note: z.string() }) }, ({ note }) =>
      text([this.add(note), this.notes, this.owner]),
    );
  }
}

export function createServer(prefix: string, stock?: Map<string, number>): McpServer {
  const server = new McpServer({ name: "test", version: "1.0.0" });
  let calls = 0;
  const label = (name: string) => prefix + name;
  const limit = z.number().int().min(1).max(50).default(10).describe("The most to give.");

  // The first tool.
  server.registerTool(
    "find_files",
    {
      title: "Find files",
      description: ABOUT,
      inputSchema: z.object({
        pattern: z.string().min(2).max(20).describe("A glob, as in src/*/index.ts. @default none"), // Not a regex.
        limit,
        kinds: z.array(z.enum(["file", "folder"])).min(1).optional(),
        range: z.object({ from: z.number(), to: z.number().nullable() }).optional(),
      }),
      annotations: { readOnlyHint: true, openWorldHint: false }, // It only reads.
      _meta: { "example.com/team": "files" },
    },
    async (args) => {
      // Counted for the next tool.
      calls += 1;
      return text([args, \`two
        lines\`, label("x"), stock?.size]);
    },
  ); // After the first.
  server.registerTool("count", { description: "Count the calls." }, async () => text({ calls }));
  server.registerTool("save.contact", { description: "Save a contact.", inputSchema: Contact }, async ({ email, name = "none" }) => {
    if (!name) throw new RangeError("A name is needed.");
    return { ...text({ email, name }), isError: name === "refused" };
  });
  server.registerTool(
    "total",
    { description: "Add up.", inputSchema: z.strictObject({ items: z.array(z.number()) }), outputSchema: z.object({ sum: z.number() }) },
    async ({ items }) => {
      const structuredContent = { sum: items.reduce((sum, item) => sum + item, 0) };
      return { ...text(structuredContent), structuredContent };
    },
  );
  server.registerTool("dynamic", { description: \`About \${prefix}.\` }, async () => text("kept"));
  const handle = server.registerTool("switched", { description: "Is turned off." }, async () => text("off"));
  handle.disable();
  const notes = new Notes();
  notes.register(server);
  notes.owner = "Ann";
  more(server);
  if (stock) server.registerTool("guarded", { description: "Is under a condition." }, async () => text("off"));
  if (stock) addRestock(server);
  if (!stock) return server;
  server.registerTool("late", { description: "Is after a return." }, async () => text("off"));
  return server;
}

function addRestock(server: McpServer): void {
  server.registerTool("restock", { description: "Has a caller under a condition." }, async () => text("off"));
}

// A condition around the whole server switches no tool off.
export function maybeServer(isWanted: boolean): McpServer | undefined {
  if (!isWanted) return undefined;
  const server = new McpServer({ name: "other", version: "1.0.0" });
  server.registerTool("other", { description: "Is on every such server." }, async () => text("on"));
  return isWanted ? createServer("") : server;
}
`;

const VERSION_1 = `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
${SHARED}
function guarded<Args, Result>(handler: (args: Args) => Result) {
  return async (args: Args) => text({ guarded: await handler(args) });
}

async function shout({ word }: { word: string }) {
  return text(word.toUpperCase());
}

const counting = async (...given: unknown[]) => text(given.length);

function more(server: McpServer): void {
  const extra = "local";
  server.tool("both", "Has two extras.", async (request) => text([extra, typeof request.requestId]));
  server.tool("rest", "Has a rest parameter.", { word: z.string() }, counting);
  server.tool("bare", async () => text("bare"));
  server.tool("described", "Has no arguments.", async (extra) => text(typeof extra.requestId));
  server.tool("shaped", "Has a shape.", { word: z.string() }, shout);
  server.tool("hinted", "Has hints.", { idempotentHint: true }, async ({ signal }) => text(signal.aborted));
  server.tool("full", "Has both.", { url: z.url() }, { destructiveHint: false }, async ({ url }, { sendNotification }) =>
    text([url, typeof sendNotification]),
  );
  server.tool("wrapped", "Has a wrapper.", { count: z.number() }, guarded(({ count }) => count + 1));
  server.tool("paged", "Has a default.", { page: z.number().default(1) }, async ({ page }) => text(page + 1));
  server.tool("empty", "Has an empty shape.", {}, async () => text("empty"));
}
`;

const VERSION_2 = `import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
${SHARED}
function more(server: McpServer): void {
  server.registerTool("described", { description: "Has no arguments." }, async (ctx) => text(ctx.mcpReq.method));
  server.registerTool("shaped", { description: "Has a shape.", inputSchema: { word: z.string() } }, async ({ word }) => text(word));
}
`;

const CALLS = [
  ["find_files", { pattern: "ab", added: 1, range: { from: 1, to: null, added: 2 } }],
  ["find_files", { pattern: "ab", limit: 3, kinds: ["file"] }],
  ["count", {}],
  ["save.contact", { email: "a@example.com", name: " Ann " }],
  ["save.contact", { email: "a@example.com", name: "refused" }],
  ["total", { items: [1, 2] }],
  ["add-note", { note: "one" }],
  ["dynamic", {}],
  ["described", {}],
  ["shaped", { word: "hi" }],
];
const VERSION_1_CALLS = [
  ["bare", {}],
  ["both", {}],
  ["rest", { word: "hi" }],
  ["wrapped", { count: 1 }],
  ["paged", {}],
  ["hinted", {}],
  ["full", { url: "https://example.com/" }],
  ["empty", {}],
];
const INVALID = [
  ["find_files", { pattern: "a" }],
  ["find_files", { pattern: "ab", limit: "3" }],
  ["save.contact", { email: "a", name: "Ann" }],
  ["total", { items: [], added: 1 }],
];

async function observe(project, ClientClass, Transport, calls) {
  const { createServer } = await project.load("src/server.ts");
  const [near, far] = Transport.createLinkedPair();
  const client = new ClientClass({ name: "test", version: "1.0.0" });
  await Promise.all([createServer("p-").connect(far), client.connect(near)]);
  const call = ([name, args]) => client.callTool({ name, arguments: args });
  const { tools } = await client.listTools();
  const answers = [];
  for (const one of calls) answers.push(await call(one));
  const refusals = await Promise.all(INVALID.map(async (one) => (await call(one)).isError));
  const thrown = await call(["save.contact", { email: "a@example.com", name: "" }]);
  await client.close();
  const parsed = JSON.parse(JSON.stringify(answers), (key, value) => (key === "text" ? JSON.parse(value) : value));
  // toolcast lists a format without zod's own pattern for it.
  const listed = JSON.parse(JSON.stringify(comparable(tools)), (_, value) =>
    value?.format ? { ...value, pattern: undefined } : value,
  );
  return { tools: Object.fromEntries(listed.map((tool) => [tool.name, tool])), answers: parsed, refusals, thrown };
}

const LEFT = ["dynamic", "switched", "guarded", "late", "restock"];
const WITH_EXTRA = ["both", "rest", "described", "full"];

test.each([
  ["1", VERSION_1, Client, InMemoryTransport, [...CALLS, ...VERSION_1_CALLS], [...LEFT, "bare"], WITH_EXTRA],
  ["2", VERSION_2, Client2, Transport2, CALLS, LEFT, []],
])("a server on version %s of the SDK", async (_, source, ClientClass, Transport, calls, left, withExtra) => {
  const project = projectWith({ "src/server.ts": source });
  const before = await observe(project, ClientClass, Transport, calls);
  expect(before.refusals).toEqual([true, true, true, true]);

  const findings = await migrate(project);
  const migrated = project.text("src/server.ts");
  const toolsOf = (found) => found.flatMap(({ tool }) => tool ?? []);
  expect(toolsOf(findings.filter(({ code }) => code !== "migrated-extra"))).toEqual(left);
  expect(toolsOf(findings.filter(({ code }) => code === "migrated-extra"))).toEqual(withExtra);
  expect(findings.find(({ tool }) => tool === "late").message).toContain("only under a condition");
  await project.compile("--noEmit");
  expect(await observe(project, ClientClass, Transport, calls)).toEqual(before);

  for (const comment of source.match(/\/\/ [A-Z].*/g)) expect(migrated.split(comment)).toHaveLength(2);
  expect(migrated).toContain("export interface FindFilesInput {");
  expect(migrated).toContain("export const Contact = ");
  const snapshot = project.snapshot(".");
  await migrate(project);
  expect(project.snapshot(".")).toEqual(snapshot);
  await project.command(["check"]);
});
