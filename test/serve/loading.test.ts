// What `bundle` and `call` say about tools that they cannot load or supply.
import { describe, expect, test } from "vitest";
import { startDev } from "../dev/dev-server.js";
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

test("a decorator that lacks reflect-metadata is given its cause and the import to add", async () => {
  const project = withTools('(Reflect as any).getMetadata("design:type", {});');
  await project.command(["bundle"]);
  const started = await run(process.execPath, ["dist/server.mjs"], { cwd: project.dir });
  const others = await Promise.all([["call", "ping"], ["serve"]].map((args) => project.cli(args, 1)));
  for (const { stderr } of [started, ...others])
    expect(stderr).toMatch(/getMetadata is not a function.*\n.*entry file.* Add `import "reflect-metadata";`/);
  const dev = await startDev(project);
  await dev
    .until((snapshot) => JSON.stringify(snapshot).includes("A decorator needs reflect-metadata"))
    .finally(dev.stop);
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

describe("`call`, where a tool's file imports the index", () => {
  const from = (names) => `import { ${names} } from "./generated/tools/index.js";\n`;

  test("runs a tool that uses the registry, and loads no other file for one that does not", async () => {
    const project = createProject({
      "src/help.ts": from("registry") + tool("export function help(): number { return registry.tools.length; }"),
      "src/fail.ts": from("ToolError") + tool("export function fail(): string { return ToolError.name; }"),
      "src/uses.ts": `${from("failTool")}console.log("loaded", failTool.name);\n${tool("export function uses(): void {}")}`,
    });
    const [help, fail] = await Promise.all(["help", "fail"].map((name) => project.cli(["call", name])));
    expect(help.stdout).toBe("3\n");
    expect(fail).toMatchObject({ stdout: "ToolError\n", stderr: "" });

    // The bundler links the index in another way once any file imports it on demand.
    const count = '(await import("./generated/tools/index.js")).registry.tools.length';
    project.write("src/later.ts", tool(`export async function later(): Promise<number> { return ${count}; }`));
    const calls = await Promise.all(["help", "later", "fail"].map((name) => project.cli(["call", name])));
    expect(calls.map(({ stdout }) => stdout)).toEqual(["4\n", "4\n", "ToolError\n"]);
    expect(calls[2].stderr).toBe("");
  });

  test("names the line that uses the registry as it loads", async () => {
    const { stderr } = await withTools("export const names = registry.tools;").command(["call", "ping"], 1);
    expect(stderr).toMatch(/src\/tools.ts:\d+:22: This file uses registry as it loads/);
  });
});
