import { spawn } from "node:child_process";
import { symlinkSync, unlinkSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { BIN, createProject, tool, tsconfig } from "../support/project.js";

test("--watch follows tools, types and the config, and outlives errors", async () => {
  const project = createProject({
    "src/tools.ts": `import type { Size } from "../../sibling/size.js";\n${tool("export function fitOne(size: Size): void {}")}`,
    "../sibling/size.ts": 'export type Size = "s";',
    "../lib/first.ts": "export {};",
    "tsconfig.json": tsconfig({}, { include: ["src", "../lib"] }),
  });
  const child = spawn(process.execPath, [BIN, "--watch"], { cwd: project.dir, env: { ...process.env, NO_COLOR: "1" } });
  onTestFinished(() => child.kill());
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (printed += text));
  async function after(edit, words) {
    const start = printed.length;
    edit();
    await vi.waitFor(() => expect(printed.slice(start)).toContain(words), { timeout: 30_000 });
  }

  await after(() => {}, "Watching");
  await after(() => project.write("src/new/more.ts", tool("export function more(): void {}")), "added: more");
  await after(() => project.write("../sibling/size.ts", 'export type Size = "xl";'), "changed: fitOne");
  await after(
    () => project.write("src/new/more.ts", "/** @tool */\nexport function more(): void {}"),
    "Nothing was written",
  );
  await after(() => project.remove("src/new"), "dropped: more");
  await after(() => symlinkSync("loop.ts", project.path("src/loop.ts")), "ELOOP");
  unlinkSync(project.path("src/loop.ts"));
  await after(() => project.write("../lib/far.ts", tool("export function far(): void {}")), "added: far");
  await after(() => project.write("toolcast.config.json", "{ naming"), "not valid JSON");
  await after(() => project.write("toolcast.config.json", '{ "naming": "snake_case" }'), "added: fit_one");
  expect(project.manifest().tools[1].inputSchema.properties.size.enum).toEqual(["xl"]);
  // One write for each good change shows that none of them set off another.
  expect(printed.match(/^Wrote|up to date/gm)).toEqual(Array(6).fill("Wrote"));
});
