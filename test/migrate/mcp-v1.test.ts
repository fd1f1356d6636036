// The target that takes over a server on version 1 of the MCP SDK.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { OUT, tool } from "../support/project.js";
import { projectWith } from "./support.js";

const project = projectWith({
  "src/tools.ts": [
    'import type { Elicit } from "./generated/tools/index.js";',
    tool(`export async function ask(elicit: Elicit<{ name: string }>): Promise<string> {
      return (await elicit("Name?"))?.name ?? "declined";
    }`),
    tool('export const chart = (size: number): Blob => new Blob([new Uint8Array(size)], { type: "image/png" });'),
  ].join("\n"),
});
await project.command(["--target", "mcp-v1"]);
const { registry } = await project.load(`${OUT}/index.ts`);
const { bindTools } = await project.load(`${OUT}/mcp-v1.ts`);

/** Without an `answer`, the client shows no forms. */
async function call(name, args, answer?) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "test", version: "1" }, { capabilities: answer ? { elicitation: {} } : {} });
  if (answer) client.setRequestHandler(ElicitRequestSchema, () => answer);
  const server = bindTools(registry).register(new McpServer({ name: "test", version: "1" }));
  await Promise.all([server.connect(far), client.connect(near)]);
  onTestFinished(() => client.close());
  return (await client.callTool({ name, arguments: args })).content;
}

test.each([
  [{ action: "accept", content: { name: "Ann" } }, "Ann"],
  [{ action: "decline" }, "declined"],
  [undefined, "the client cannot show a form"],
])("an Elicit parameter that is answered with %j", async (answer, text) => {
  expect((await call("ask", {}, answer))[0].text).toContain(text);
});

test("a Blob is sent, or else said not to be", async () => {
  expect((await call("chart", { size: 3 }))[1]).toEqual({ type: "image", mimeType: "image/png", data: "AAAA" });
  expect((await call("chart", { size: 8_000_000 }))[1].text).toContain("Not sent: 1 of 1");
});

test("the output names nothing of version 2", () => {
  for (const file of ["mcp-v1.ts", "targets-shared.ts"])
    expect(project.text(`${OUT}/${file}`)).not.toContain('from "@modelcontextprotocol/server"');
});
