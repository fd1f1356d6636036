import { cpSync, readFileSync, renameSync } from "node:fs";
import { expect, test } from "vitest";
import { check, generate } from "../../src/index.js";
import { createProject, OUT, tool } from "../support/project.js";

async function generated(options = {}) {
  const project = createProject(
    tool('export function ship(to: { zone: "a" | "b" }, n: number): string { return to.zone + n; }'),
  );
  await project.generate(options);
  return { ...project, findings: async () => (await check({ cwd: project.dir })).findings };
}

test("a changed type is named by tool and field, at its source, with the manifest's diff", async () => {
  const project = await generated();
  project.edit("src/tools.ts", '"b"', '"b" | "c"');
  const findings = await project.findings();
  expect(findings[0]).toMatchObject({
    code: "stale-tool",
    tool: "ship",
    path: "to.zone",
    file: "src/tools.ts",
    line: 6,
  });
  expect(findings.find(({ file }) => file.endsWith("tools.json")).detail).toMatch(/^\+ +"c"$/m);
});

test.each([
  ["missing-output", (p) => p.remove(`${OUT}/validators.ts`)],
  ["missing-output", (p) => p.remove(OUT)],
  ["stale-output", (p) => p.edit(`${OUT}/index.ts`, "export type Tools", "export type Mine")],
  ["stale-output", (p) => p.edit(`${OUT}/tools.json`, "{", "<<<<<<< HEAD\n{")],
  ["stale-output", (p) => p.edit(`${OUT}/tools.json`, '"required": [', '"required": 5, "was": [')],
  ["outdated-runtime", (p) => p.edit(`${OUT}/runtime.ts`, "export", "// export")],
  [
    "reformatted-output",
    (p) => p.write(`${OUT}/index.ts`, p.text(`${OUT}/index.ts`).replaceAll('"', "'").replaceAll(";", "")),
  ],
  ["reformatted-output", (p) => p.write(`${OUT}/tools.json`, JSON.stringify(p.manifest(), null, "\t"))],
  [
    "leftover-output",
    (p) => p.write(`${OUT}/wrappers/old.ts`, p.text(`${OUT}/wrappers/tools.ts`).replace("tools.ts", "old.ts")),
  ],
])("%s fails the check, and generating mends it", async (code, damage) => {
  const project = await generated();
  damage(project);
  expect(await project.findings()).toMatchObject([{ code, severity: "error" }]);
  await generate({ cwd: project.dir });
  expect(await project.findings()).toEqual([]);
});

test.each([
  ["a new order", (p) => p.edit("src/tools.ts", '"a" | "b"', '"b" | "a"'), "inputSchema"],
  ["a move", (p) => renameSync(p.path("src/tools.ts"), p.path("src/moved.ts")), "file"],
])("%s names the tool, though no caller would notice", async (_name, change, key) => {
  const project = await generated();
  change(project);
  const findings = await project.findings();
  expect(findings[0]).toMatchObject({ code: "stale-tool", tool: "ship", message: expect.stringContaining(key) });
  expect(findings.map(({ code }) => code)).not.toContain("reformatted-output");
});

test("a new order of parameters that the manifest does not show is not taken for formatting", async () => {
  const source = (parameters) => tool(`export function f(${parameters}): void {}`, "@injected user");
  const project = createProject(source("id: string, user: string"));
  await project.generate();
  project.write("src/tools.ts", source("user: string, id: string"));
  expect((await check({ cwd: project.dir })).findings).toMatchObject(Array(2).fill({ code: "stale-output" }));
});

test("a merge conflict in the manifest is named, and does not hide the recorded choices", async () => {
  const project = await generated({ target: ["ollama"] });
  project.edit(`${OUT}/tools.json`, '      "name"', '<<<<<<< HEAD\n"name": "a",\n=======\n>>>>>>> b\n      "name"');
  expect(await project.findings()).toMatchObject([{ message: expect.stringContaining("merge conflict") }]);
});

test("a recorded path that is gone makes the output stale", async () => {
  const project = await generated();
  project.write("src/more.ts", tool("export function more(): void {}"));
  await project.generate({ paths: ["src/tools.ts", "src/more.ts"] });
  project.remove("src/more.ts");
  expect((await project.findings())[0]).toMatchObject({ code: "stale-tool", tool: "more" });
});

test("line ends and byte-order marks are no change, in the source or the output", async () => {
  const project = await generated({ target: ["ollama"] });
  for (const [path, text] of Object.entries(project.snapshot(".")))
    project.write(path, `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  expect(await project.findings()).toEqual([]);
  expect((await generate({ cwd: project.dir, target: ["ollama"] })).written).toEqual([]);
});

test("a manifest from a newer format is refused, and kept", async () => {
  const project = await generated();
  project.edit(`${OUT}/tools.json`, '"formatVersion": 2', '"formatVersion": 3');
  for (const args of [[], ["check"]])
    expect((await project.command(args, 2)).stderr).toMatch(/format version 3.*upgrade toolcast/);
  expect(project.manifest().formatVersion).toBe(3);
});

test("a config and a manifest of format version 1 open whole", async () => {
  const project = createProject({}, { from: "format-1" });
  const { stdout } = await project.command(["check", "--against", "tools.json", "--format", "json"]);
  expect(JSON.parse(stdout).findings).toEqual([]);
  cpSync(project.path("tools.json"), project.path("src/llm/tools.json"));
  expect(await generate({ cwd: project.dir })).toMatchObject({ added: [], changed: [], dropped: [] });
  expect(project.manifest("src/llm")).toMatchObject({
    ...JSON.parse(readFileSync("fixtures/format-1/tools.json", "utf8")),
    formatVersion: 2,
  });
});

test("a formatter's changes to many files are one finding", async () => {
  const project = await generated();
  for (const [path, text] of Object.entries(project.snapshot()))
    project.write(`${OUT}/${path}`, text.replaceAll("  ", "\t"));
  expect(await project.findings()).toMatchObject([
    { code: "reformatted-output", message: expect.stringMatching(/runtime.ts.*The same goes for.*index.ts/) },
  ]);
});
