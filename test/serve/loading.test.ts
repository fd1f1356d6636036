// What `bundle` and `call` say about tools that they cannot load or supply.
import { expect, test } from "vitest";
import { createProject, run, tool } from "../support/project.js";

const withTools = (rest) =>
  createProject(
    [
      'import { createRegistry, pingTool, registry } from "./generated/tools/index.js";',
      tool('export function ping(): string { return "pong"; }'),
      rest,
    ].join("\n"),
  );

test("a function that uses the output as its module loads is not bundled", async () => {
  const project = withTools("function main() { console.log(registry.tools); }\nmain();");
  expect((await project.command(["bundle"], 1)).stderr).toMatch(/uses registry as it loads.* import cycle/);
});

test("a use that comes after loading is no cycle", async () => {
  const project = withTools(`export const names = () => registry.tools;
    async function main() { await new Promise((done) => setTimeout(done)); createRegistry([pingTool]); }
    void main();
    if (process.env["NEVER_SET"]) createRegistry([pingTool]);`);
  await project.command(["bundle"]);
});

test("a cycle that shows only at start-up is named then", async () => {
  const project = withTools("if (Date.now() > 0) createRegistry([pingTool]);");
  await project.command(["bundle"]);
  const started = await run(process.execPath, ["dist/server.mjs"], { cwd: project.dir });
  for (const { stderr } of [started, await project.cli(["call", "ping"], 1)])
    expect(stderr).toMatch(/import cycle.* Move the functions/);
});

test("a tool that takes the SDK's `extra` is not told to use a context module", async () => {
  const project = createProject(`/**
    * Scan.
    * @tool
    * @injected extra
    */
    export function scan(extra: { requestId: string }): string { return extra.requestId; }`);
  const { stderr } = await project.cli(["call", "scan"], 1);
  expect(stderr).toContain("`@injected progress`, an `AbortSignal` or an `McpContext`");
  expect(stderr).not.toContain("--context");
});
