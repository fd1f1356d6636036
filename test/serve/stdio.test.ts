import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { BIN, createProject, tool } from "../support/project.js";
import { INITIALIZE } from "./servers.js";

const project = createProject(
  [
    'console.log("loading"); setInterval(() => {}, 1000);',
    tool("export function crash(): string { console.log('about to'); throw new Error('no such row'); }"),
    tool("export function stray(): number { Promise.reject(new Error('stray')); return process.pid; }"),
    tool("export const size = (text: string): number => text.length;"),
    tool("export const slow = (): Promise<string> => new Promise((done) => setTimeout(done, 300, 'late'));"),
  ].join("\n"),
);
await project.command(["bundle", "--outfile", "server.mjs"]);

const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const call = (name, args = {}) => ({ method: "tools/call", params: { name, arguments: args } });
const HUGE = call("size", { id: 99, text: "é".repeat(5_500_000) });

describe.each([
  ["serve", [BIN, "serve"]],
  ["a bundle", ["server.mjs"]],
])("%s on stdio", (_name, args) => {
  function start() {
    const child = spawn(process.execPath, args, { cwd: project.dir });
    onTestFinished(() => void child.kill("SIGKILL"));
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const next = async () => JSON.parse((await lines.next()).value);
    function ask(text) {
      child.stdin.write(text);
      return next();
    }
    return { child, ask, next };
  }

  test("answers each bad frame with an error, and goes on with the calls in flight", async () => {
    const { child, ask, next } = start();
    await ask(`\uFEFF${line(INITIALIZE).replace("\n", "\r\n")}\r\n\n`);
    for (const [text, id, code] of [
      ["not JSON\n", null, -32700],
      ['{"jsonrpc":"2.0","id":4,"method":"tools/call","params":{\n', 4, -32700],
      ['{"method":"tools/call","params":{"id":4}\n', null, -32700],
      [line({ id: "five", method: 7 }), "five", -32600],
      ["[]\n", null, -32600],
      [line({ id: 6, ...HUGE }), 6, -32600],
      [line({ ...HUGE, id: 7 }), 7, -32600],
      [line({ id: 8, result: HUGE.params }), null, -32600],
    ]) {
      expect(await ask(text)).toMatchObject({ id, error: { code } });
    }
    child.stdin.write(line({ id: 9, ...call("slow") }) + line({ id: 10, ...HUGE }));
    // The last line needs no line end.
    child.stdin.end(line({ id: 11, ...call("size", { text: "é".repeat(100_000) }) }).trim());
    const replies = [await next(), await next(), await next()].sort((left, right) => left.id - right.id);
    expect(replies.map(({ result, error }) => result?.content[0].text ?? error.code)).toEqual([
      "late",
      -32600,
      "100000",
    ]);
  });

  test("reads its requests from a file", () => {
    const file = join(project.dir, "requests.jsonl");
    writeFileSync(file, line(INITIALIZE) + line({ id: 2, ...call("size", { text: "abc" }) }));
    const input = openSync(file, "r");
    onTestFinished(() => closeSync(input));
    const { stdout } = spawnSync(process.execPath, args, { cwd: project.dir, stdio: [input, "pipe", "ignore"] });
    expect(JSON.parse(`${stdout}`.trim().split("\n")[1]).result.content[0].text).toBe("3");
  });

  test("goes on when its log is closed, and ends with its parent", async () => {
    const { child, ask } = start();
    child.stderr.destroy();
    await ask(line(INITIALIZE));
    expect((await ask(line({ id: 2, ...call("crash") }))).result.isError).toBe(true);
    const pid = Number((await ask(line({ id: 3, ...call("stray") }))).result.content[0].text);
    expect((await ask(line({ id: 4, method: "ping" }))).result).toEqual({});
    // A parent that dies closes its end of the pipe.
    if (pid === child.pid) child.stdin.end();
    else child.kill("SIGKILL");
    await once(child, "exit");
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 20_000);
  });
});
