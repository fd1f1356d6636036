import { chmodSync, lstatSync, renameSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { relativePath } from "../../src/files/paths.js";
import { applyChanges } from "../../src/init/changes.js";
import { planInit } from "../../src/init/plan.js";
import { createProject, REPO, tool, tsconfig } from "../support/project.js";

const CONFIG = "toolcast.config.json";
const PING = tool("export function ping(): string { return 'pong'; }");
const plan = (project, flags = {}) => planInit(loadConfig({ cwd: project.dir, ...flags }), "out" in flags);

/** Also expects that a second run would change nothing. */
async function init(project, flags = {}) {
  applyChanges((await plan(project, flags)).changes);
  expect((await plan(project, flags)).changes).toEqual([]);
  return project;
}

test("sets a project up so that it generates, compiles and passes lint", async () => {
  const lines = (...all) => `\uFEFF${all.join("\r\n")}`;
  const project = createProject({
    "package.json": lines("{", '\t"scripts": {', '\t\t"build": "tsc"', "\t},", '\t"type": "module"', "}"),
    "package-lock.json": "{}",
  });
  const options = { env: { npm_config_ignore_scripts: "" } };
  expect((await project.cli(["init"], 0, options)).stdout).toContain("Next, run:\n  npm install\n  npx toolcast\n");
  expect(project.text("package.json")).toBe(
    lines(
      "{",
      '\t"scripts": {',
      '\t\t"prebuild": "toolcast",',
      '\t\t"build": "tsc",',
      '\t\t"tools:check": "toolcast check && toolcast lint"',
      "\t},",
      '\t"type": "module",',
      '\t"devDependencies": {',
      `\t\t"toolcast": "file:${relativePath(project.dir, REPO)}"`,
      "\t}",
      "}",
    ),
  );
  expect(JSON.parse(project.text(CONFIG))).toEqual({
    $schema: "./node_modules/toolcast/config.schema.json",
    out: "src/generated/tools",
  });

  const before = project.snapshot(".");
  expect((await project.cli(["init"], 0, options)).stdout).toContain("Nothing was changed");
  expect(project.snapshot(".")).toEqual(before);
  await project.generate();
  await project.compile();
  await project.command(["lint", "--max-warnings", "0"]);
  expect(await (await project.load()).countWordsTool.invoke(" one two\nthree ")).toBe(3);
});

describe("the first tool and the output go where the tsconfig sees them", () => {
  const config = (options, rest) => ({ "tsconfig.json": tsconfig({ rootDir: undefined, ...options }, rest) });
  const code = "export {};";

  test.each([
    ["an empty folder", { "package.json": null, "tsconfig.json": null, ".gitignore": "" }, "src/"],
    ["Next.js", { ...config({ noEmit: true }, { include: ["**/*.ts", "**/*.tsx"] }), "pages/index.tsx": code }, ""],
    ["another folder", { ...config({}, { include: undefined }), "lib/a/x.ts": code, "lib/y.ts": code }, "lib/"],
    ["a src that is not included", { ...config({}, { include: ["server/**/*"] }), "src/x.css": "" }, "server/"],
    ["a list of files", { ...config({}, { include: undefined, files: ["src/x.ts"] }), "src/x.ts": code }, "src/"],
    [
      "references",
      {
        "tsconfig.json": '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }',
        "tsconfig.app.json": tsconfig({ rootDir: "web", noEmit: true }, { include: ["web"] }),
        "web/main.ts": code,
      },
      "web/",
    ],
  ])("%s", async (_what, files, folder) => {
    const project = await init(createProject(files));
    expect(JSON.parse(project.text(CONFIG)).out).toBe(`${folder}generated/tools`);
    expect((await project.read()).tools.map((one) => one.origin.file)).toEqual([`${folder}tools/count-words.ts`]);
  });
});

test.each([
  ["a tool", PING],
  ["a tool with a mistake", "/** @tool */\nexport function ping(x) {}"],
])("writes no first tool beside %s", async (_what, source) => {
  expect((await init(createProject(source))).exists("src/tools")).toBe(false);
});

test("stores its flags, and puts the first tool in a path that is still empty", async () => {
  const project = await init(createProject(), { paths: ["src/agent"], out: "src/made", target: ["anthropic"] });
  expect(JSON.parse(project.text(CONFIG))).toMatchObject({
    include: ["src/agent"],
    out: "src/made",
    targets: ["anthropic"],
  });
  expect(project.exists("src/agent/count-words.ts")).toBe(true);
});

test("carries over the choices that made the present output", async () => {
  const project = createProject("/** Answer a ping. */\nexport function ping(): string { return 'pong'; }");
  await project.generate({ paths: ["src/tools.ts"], all: true, target: ["ollama"] });
  await project.command(["init"]);
  expect(JSON.parse(project.text(CONFIG))).toMatchObject({ include: ["src/tools.ts"], all: true, targets: ["ollama"] });
  await project.command(["check"]);
});

test("adds to an existing config, and changes nothing in it", async () => {
  const project = createProject({ "src/a.ts": PING, [CONFIG]: '{\n  "out": "src/made" // Ours\n}\n' });
  await init(project, { target: ["mcp"] });
  expect(project.text(CONFIG)).toBe('{\n  "out": "src/made", // Ours\n  "targets": ["mcp"]\n}\n');
  await expect(plan(project, { out: "src/other" })).rejects.toThrow('already gives "out" another value');
});

test("names a config that is not beside package.json", async () => {
  const project = createProject({ "my app/src/a.ts": PING, "my app/tsconfig.json": tsconfig() });
  await init(project, { cwd: project.path("my app") });
  const { scripts } = JSON.parse(project.text("package.json"));
  expect(scripts["tools:check"]).toBe(
    `toolcast check --config "my app/${CONFIG}" && toolcast lint --config "my app/${CONFIG}"`,
  );
});

test("makes no existing project ESM", async () => {
  const project = await init(createProject({ "package.json": null, "src/a.ts": PING }));
  expect(JSON.parse(project.text("package.json"))).not.toHaveProperty("type");
});

test("keeps a file's link and mode", async () => {
  const project = createProject(PING);
  renameSync(project.path("package.json"), project.path("real.json"));
  symlinkSync("real.json", project.path("package.json"));
  chmodSync(project.path("real.json"), 0o640);
  await init(project);
  expect(lstatSync(project.path("package.json")).isSymbolicLink()).toBe(true);
  expect(statSync(project.path("real.json")).mode & 0o777).toBe(0o640);
  expect(project.text("real.json")).toContain("toolcast");
});

test.each([
  [{ "package.json": '{\n  "name": "x"\n  "type": "module"\n}' }, "package.json:3"],
  [{ "package.json": "" }, "does not hold a JSON object"],
  [{ "package.json": '{ "scripts": [] }' }, '"scripts" must be an object'],
  [{ "package.json": Buffer.from('{ "author": "Peña" }', "latin1") }, "not UTF-8"],
  [{ "biome.json": '{ "files": { "includes": "src" } }' }, "not a valid Biome config"],
  [{ "src/tools": "a file" }, "src/tools"],
])("writes nothing when a file is broken (%#)", async (files, reason) => {
  const project = createProject(files);
  const before = project.snapshot(".");
  expect((await project.command(["init"], 2)).stderr).toContain(reason);
  expect(project.snapshot(".")).toEqual(before);
});
