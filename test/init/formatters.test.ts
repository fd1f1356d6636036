import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { keepBiomeAway } from "../../src/init/biome.js";
import { applyChanges } from "../../src/init/changes.js";
import { keepPrettierAway } from "../../src/init/prettier.js";
import { governingFolders } from "../../src/init/repository.js";
import { installed } from "../support/processes.js";
import { createProject, OUT, run } from "../support/project.js";

function apply(keepAway, files, { out = OUT, from = "." } = {}) {
  const project = createProject(files);
  const plan = () => keepAway(governingFolders(project.path(from)), project.path(join(from, out)));
  applyChanges(plan());
  expect(plan()).toEqual([]);
  return project;
}

const depending = (name, range) => ({ "package.json": JSON.stringify({ devDependencies: { [name]: range } }) });

test("a project with no formatter gets no file for one", () => {
  const { dir, path } = createProject();
  expect([...keepPrettierAway([dir], path(OUT)), ...keepBiomeAway([dir], path(OUT))]).toEqual([]);
});

describe("Prettier", () => {
  test.each([
    [{ ".prettierrc.yaml": "" }, `/${OUT}/\n`],
    [{ "prettier.config.mjs": "" }, `/${OUT}/\n`],
    [depending("prettier", "^3"), `/${OUT}/\n`],
    [{ ".prettierignore": "\uFEFFdist\r\ncoverage" }, `\uFEFFdist\r\ncoverage\r\n/${OUT}/\r\n`],
    [{ ".prettierignore": "/generated\n\nsrc/gen\n" }, `/generated\n\nsrc/gen\n/${OUT}/\n`],
    [{ ".prettierignore": "generated/\n" }, "generated/\n"],
    [{ ".prettierignore": "src/generated/**\n" }, "src/generated/**\n"],
  ])("with %j", (files, text) => {
    expect(apply(keepPrettierAway, files).text(".prettierignore")).toBe(text);
  });

  test("is told at the top of a workspace, with the path as plain text", () => {
    const files = { "pnpm-workspace.yaml": "", ".prettierrc": "{}", "web/package.json": "{}" };
    const project = apply(keepPrettierAway, files, { from: "web", out: "app/[id]/tools" });
    expect(project.text(".prettierignore")).toBe("/web/app/\\[id\\]/tools/\n");
    expect(project.exists("web/.prettierignore")).toBe(false);
  });

  test("is left alone in a folder that merely holds the project", () => {
    const project = apply(keepPrettierAway, { ".prettierrc": "{}", "web/package.json": "{}" }, { from: "web" });
    expect(project.exists(".prettierignore")).toBe(false);
  });
});

describe("Biome", () => {
  const base = '{ "files": { "includes": ["**", "!old"] } }';

  test.each([
    ["no config", depending("@biomejs/biome", "^2.3.0"), ["old/c.ts", "src/a.ts"]],
    ["no list", { "biome.json": "{}" }, ["old/c.ts", "src/a.ts"]],
    ["a list", { "biome.jsonc": `// Ours\n${base}` }, ["src/a.ts"]],
    ["an inherited list", { "biome.json": '{ "extends": ["./base.json"] }', "base.json": base }, ["src/a.ts"]],
    ["no inherited list", { "biome.json": '{ "extends": ["./b.json"] }', "b.json": "{}" }, ["old/c.ts", "src/a.ts"]],
  ])("2 with %s still checks all but the output", async (_what, files, checked) => {
    const untidy = 'import b from "b";\nimport a from "a";\ndebugger;;  a(b)';
    const project = apply(keepBiomeAway, { ...files, "src/a.ts": untidy, [`${OUT}/b.ts`]: untidy, "old/c.ts": untidy });
    const args = ["check", "--colors=off", "--max-diagnostics=none"];
    const { text } = await run(installed("biome"), args, { cwd: project.dir });
    expect([...new Set(text.match(/^\S+\.ts\b/gm))].sort()).toEqual(checked);
  });

  test.each([
    [{ "biome.json": '{ "files": { "ignore": ["dist"] } }' }, ["dist"]],
    [{ "biome.json": '{ "$schema": "https://biomejs.dev/schemas/1.9.4/schema.json" }' }, []],
    [{ "biome.json": "{}", ...depending("@biomejs/biome", "^1.8.0") }, []],
    [{ "biome.json": "{}", "node_modules/@biomejs/biome/package.json": '{ "version": "1.9.4" }' }, []],
  ])("1 is known by %j", (files, ignored) => {
    const config = JSON.parse(apply(keepBiomeAway, files).text("biome.json"));
    expect(config.files).toEqual({ ignore: [...ignored, `./${OUT}`] });
  });

  test("needs no line when a folder above is excluded", () => {
    const text = '{ "files": { "includes": ["**", "!!**/generated"] } }';
    expect(apply(keepBiomeAway, { "biome.json": text }).text("biome.json")).toBe(text);
  });
});
