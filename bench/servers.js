// A bundled MCP server with 100 tools, against the official SDK with the same tools in zod.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { buildSync } from "esbuild";
import { faster, figure, medians, node, row, TOOLCAST, verdict } from "./measure.js";
import { writeWorkload } from "./workload.js";

const COUNT = 100;
const CONNECTIONS = 16;
const ARGS = { orderId: 7, note: "Leave it at the door.", urgency: "soon" };
const RESULT = { orderId: 7, booked: true };

const OUR_TOOL = `/** Book a delivery. @tool */
export function book(orderId: number, note: string, urgency: "soon" | "now"): { orderId: number; booked: boolean } {
  return { orderId, booked: note !== urgency };
}`;

// The schemas are built once, outside the factory, which is the quickest way to use the SDK.
const PEER = `import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { tools } from "./tools.js";

const book = {
  description: "Book a delivery.",
  inputSchema: z.strictObject({ orderId: z.number(), note: z.string(), urgency: z.enum(["soon", "now"]) }),
  outputSchema: z.object({ orderId: z.number(), booked: z.boolean() }),
};
const reply = (text) => ({ content: [{ type: "text", text }] });
function factory() {
  const server = new McpServer({ name: "peer", version: "1" });
  for (const { name, description, schema, run } of tools) {
    server.registerTool(name, { description, inputSchema: schema }, async (input) => reply(await run(input)));
  }
  server.registerTool("book", book, ({ orderId, note, urgency }) => {
    const structuredContent = { orderId, booked: note !== urgency };
    return { ...reply(JSON.stringify(structuredContent)), structuredContent };
  });
  return server;
}`;
const PEER_TRANSPORTS = {
  stdio: 'import { serveStdio } from "@modelcontextprotocol/server/stdio"; serveStdio(factory);',
  http: `import { createServer } from "node:http";
    import { toNodeHandler } from "@modelcontextprotocol/node";
    import { createMcpHandler } from "@modelcontextprotocol/server";
    const server = createServer(toNodeHandler(createMcpHandler(factory)));
    server.listen(0, "127.0.0.1", () => console.error(\`http://127.0.0.1:\${server.address().port}/mcp\`));`,
};

/** Writes `ours.mjs`, `peer-stdio.mjs`, `peer-http.mjs` and `empty.mjs`, and gives their folder. */
function writeServers(seed) {
  const { dir } = writeWorkload({ count: COUNT - 1, seed });
  writeFileSync(join(dir, "src/book.ts"), OUR_TOOL);
  node(dir, [TOOLCAST, "bundle", "--outfile", "ours.mjs"]);
  // The workload's zod tools are written for LangChain, which this stands in for.
  writeFileSync(join(dir, "zod/tool.js"), "export const tool = (run, options) => ({ run, ...options });");
  for (const [name, transport] of Object.entries(PEER_TRANSPORTS)) {
    buildSync({
      stdin: { contents: `${PEER}\n${transport}`, resolveDir: join(dir, "zod") },
      alias: { "@langchain/core/tools": join(dir, "zod/tool.js") },
      outfile: join(dir, `peer-${name}.mjs`),
      bundle: true,
      minify: true,
      format: "esm",
      platform: "node",
    });
  }
  writeFileSync(join(dir, "empty.mjs"), `process.stdin.once("data", () => console.log('{"id":2}'));`);
  return dir;
}

const rpc = (message) => JSON.stringify({ jsonrpc: "2.0", ...message });
const clientInfo = { name: "bench", version: "1" };
const INITIALIZE = { method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo } };

async function stop(child) {
  child.kill("SIGKILL");
  await once(child, "close");
}

/** From starting the process to the end of its reply to `tools/list`. */
async function startMs(cwd, file) {
  const started = performance.now();
  const child = spawn(process.execPath, [file], { cwd, stdio: ["pipe", "pipe", "ignore"] });
  const messages = [{ id: 1, ...INITIALIZE }, { method: "notifications/initialized" }, { id: 2, method: "tools/list" }];
  child.stdin.write(messages.map((message) => `${rpc(message)}\n`).join(""));
  for await (const line of createInterface(child.stdout)) {
    const ms = performance.now() - started;
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    await stop(child);
    if (file !== "empty.mjs") assert.equal(result.tools.length, COUNT);
    return ms;
  }
  assert.fail(`${file} ended without listing its tools`);
}

/** A function that posts one message and gives the raw reply. Node's own client costs about as much as our server does. */
function poster({ hostname, port, host }, headers) {
  const socket = connect(Number(port), hostname).setNoDelay().setEncoding("latin1");
  let reply = "";
  let pending;
  socket.on("error", (error) => pending?.reject(error));
  socket.on("data", (chunk) => {
    reply += chunk;
    const [head, length] = /^.*?\r\ncontent-length: (\d+).*?\r\n\r\n/is.exec(reply) ?? [];
    if (head ? reply.length === head.length + Number(length) : reply.endsWith("\r\n0\r\n\r\n")) pending.resolve(reply);
  });
  return (message) =>
    new Promise((resolve, reject) => {
      [reply, pending] = ["", { resolve, reject }];
      const body = rpc(message);
      const lines = Object.entries({ host, ...headers, "content-length": body.length }).map((pair) => pair.join(": "));
      socket.write(`POST /mcp HTTP/1.1\r\n${lines.join("\r\n")}\r\n\r\n${body}`);
    });
}

/** A function that makes one call and checks its result, as a client on this revision does. */
async function caller(url, revision) {
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const post = poster(new URL(url), headers);
  const params = { name: "book", arguments: ARGS };
  if (revision === "2026-07-28") {
    Object.assign(headers, { "mcp-method": "tools/call", "mcp-name": "book" });
    const envelope = Object.entries({ protocolVersion: revision, clientInfo, clientCapabilities: {} });
    params._meta = Object.fromEntries(envelope.map(([key, value]) => [`io.modelcontextprotocol/${key}`, value]));
  } else {
    const [, session] = /^mcp-session-id: (\S+)/im.exec(await post({ id: 0, ...INITIALIZE })) ?? [];
    if (session) headers["mcp-session-id"] = session;
  }
  headers["mcp-protocol-version"] = revision;
  let id = 0;
  return async () => {
    const reply = await post({ id: ++id, method: "tools/call", params });
    assert.ok(reply.includes(`"structuredContent":${JSON.stringify(RESULT)}`), reply);
  };
}

/** Starts a server, and gives it to `use` with one function for each connection. */
async function withCallers(cwd, args, revision, use) {
  const child = spawn(process.execPath, args, { cwd, stdio: ["ignore", "ignore", "pipe"] });
  try {
    const [url] = /http:\S+/.exec(await once(child.stderr, "data"));
    return await use(await Promise.all(Array.from({ length: CONNECTIONS }, () => caller(url, revision))), child);
  } finally {
    await stop(child);
  }
}

async function callsPerSecond(callers) {
  async function over(ms) {
    const started = performance.now();
    let calls = 0;
    await Promise.all(
      callers.map(async (call) => {
        for (; performance.now() - started < ms; calls++) await call();
      }),
    );
    return (calls * 1000) / (performance.now() - started);
  }
  await over(2000);
  return over(2000);
}

export async function servers(seeds) {
  const projects = seeds.map(writeServers);
  const files = ["ours.mjs", "peer-stdio.mjs", "empty.mjs"];
  const [ours, theirs, bare] = await medians(projects, 9, ...files.map((file) => (dir) => startMs(dir, file)));
  const work = "A server of 100 tools, start to the end of its list, less Node's own start (MCP SDK and zod)";
  faster(work, "ms", [ours - bare, theirs - bare], 2);

  for (const revision of ["2026-07-28", "2025-11-25"]) {
    const commands = [["ours.mjs", "--http", "0"], ["peer-http.mjs"]];
    const contenders = commands.map((args) => (dir) => withCallers(dir, args, revision, callsPerSecond));
    const [our, their] = await medians(projects, 1, ...contenders);
    const ratio = our / their;
    const figures = [figure(our, "a second"), figure(their, "a second"), `${ratio.toFixed(1)}x better`];
    row(`Its calls over HTTP, revision ${revision}`, ...figures, `2x: ${verdict(ratio >= 2)}`);
  }
}
