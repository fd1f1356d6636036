import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { DRIFT_CODES } from "../../src/diagnostics/codes/drift.js";
import { readBaseline } from "../../src/drift/baseline.js";
import { commit, git } from "../support/git.js";
import { createProject, OUT, REPO, tool } from "../support/project.js";
import { object, ref, string } from "../support/schemas.js";
import { manifestTool } from "./compare.js";

const manifest = (...tools) => JSON.stringify({ formatVersion: 1, tools });
const named = (name) => manifest(manifestTool({ name }));
const namesAt = (baseline, cwd, flags = {}) =>
  readBaseline(baseline, loadConfig({ cwd, ...flags }), "out" in flags)?.tools.map((one) => one.name);

describe("the command", () => {
  const source = tool('export function book(\n  city: string,\n  cabin: "eco" | "biz",\n): void {}');

  test("fails on a breaking change, at the field's line, and writes nothing", async () => {
    const project = createProject(source);
    await project.generate();
    await commit(project.dir);
    const output = project.snapshot();
    project.edit("src/tools.ts", ' | "biz"', "");
    const { stdout } = await project.cli(["check", "--against", "main", "--format", "github"], 1);
    expect(stdout).toMatch(/^::error .*file=src\/tools.ts,line=8,.*book: cabin no longer accepts "biz"/);
    expect(project.snapshot()).toEqual(output);

    project.edit("src/tools.ts", '"eco"', '"biz" | "first" | "eco"');
    project.edit("src/tools.ts", "Fetch a record", "Book a seat");
    const { text } = await project.command(["check", "--against", `${OUT}/tools.json`]);
    expect(text).toContain("0 breaking, 1 to review, 1 compatible");
  });

  test("chooses functions as the baseline did when there is no output, and otherwise as the output did", async () => {
    const untagged = (name) => `/** Add one. */\nexport function ${name}(a: number): void {}\n`;
    const project = createProject({ "src/a.ts": untagged("a"), "src/b.ts": untagged("b") });
    await project.generate({ paths: ["src/a.ts"], all: true });
    project.write("baseline.json", project.text(`${OUT}/tools.json`));
    project.remove(OUT);
    expect((await project.command(["check", "--against", "baseline.json"])).text).toContain("No changes");
    await project.generate({ paths: ["src/b.ts"], all: true });
    expect((await project.command(["check", "--against", "baseline.json"], 1)).text).toContain("a, and is now b");
  });

  test("finds every tool new at a ref with no manifest, and does not take a faulty tool for a removed one", async () => {
    const project = createProject(source);
    await commit(project.dir);
    const codes = async (baseline, exit) =>
      JSON.parse(
        (await project.command(["check", "--against", baseline, "--format", "json"], exit)).stdout,
      ).findings.map((one) => one.code);
    expect(await codes("HEAD", 0)).toEqual(["tool-added"]);
    project.write("baseline.json", named("book"));
    project.edit("src/tools.ts", "city: string", "city: Missing");
    expect(await codes("baseline.json", 1)).not.toContain("tool-removed");
    project.write("src/tools.ts", "export {};");
    expect(await codes("baseline.json", 1)).toEqual(["no-tools", "tool-removed"]);
    expect((await project.command(["check", "--against", "mian"], 2)).text).toContain('"mian"');
  });
});

describe("the manifest at a ref", () => {
  test("is found from a sub-folder of the repository", async () => {
    const project = createProject({ [`${OUT}/tools.json`]: `\uFEFF${named("old")}\r\n` });
    await commit(dirname(project.dir));
    project.write(`${OUT}/tools.json`, named("new"));
    expect(namesAt("main", project.dir)).toEqual(["old"]);
    expect(namesAt(":/Save", project.path("src"))).toEqual(["old"]);
  });

  test("is found where the config of that time put it", async () => {
    const project = createProject({
      "toolcast.config.json": '{ "out": "./gen [ü]/" }',
      "gen [ü]/tools.json": named("old"),
    });
    await commit(project.dir);
    project.write("toolcast.config.json", '{ "out": "lib" }');
    expect(namesAt("main", project.dir)).toEqual(["old"]);
  });

  test("is found after --out has moved, but is not borrowed from another output", async () => {
    const project = createProject({ [`${OUT}/tools.json`]: named("old") });
    await commit(project.dir);
    project.write("admin.json", '{ "out": "admin" }');
    expect(namesAt("main", project.dir, { out: "lib" })).toBeUndefined();
    expect(namesAt("main", project.dir, { config: "admin.json" })).toBeUndefined();
    project.remove(OUT);
    expect(namesAt("main", project.dir, { out: "lib" })).toEqual(["old"]);
  });

  test.each(["nope", "--all", "--git-dir", "-h", "main..main", "^main", "main:package.json", "a b", ""])(
    "%j is not a ref",
    async (text) => {
      const project = createProject();
      await commit(project.dir);
      expect(() => namesAt(text, project.dir)).toThrow(`${JSON.stringify(text)} is neither a file nor a git ref`);
    },
  );

  test("can be fetched into a shallow clone with the command that the error gives", async () => {
    const project = createProject({ [`${OUT}/tools.json`]: named("old") });
    await commit(project.dir);
    await git(project.dir, "switch", "-c", "work");
    await git(project.dir, "commit", "--allow-empty", "-m", "Work");
    for (const [index, baseline] of ["main", "origin/main", "HEAD~1"].entries()) {
      const clone = join(dirname(project.dir), `clone${index}`);
      await git(project.dir, "clone", "--depth=1", pathToFileURL(project.dir).href, clone);
      let command = "";
      try {
        namesAt(baseline, clone);
      } catch (error) {
        [, command] = /shallow clone.*`git (fetch .*?)`/.exec(error.message);
      }
      await git(clone, ...command.split(" "));
      expect(namesAt(baseline, clone)).toEqual(["old"]);
    }
  });
});

const withInput = (x) => manifest(manifestTool({ inputSchema: object({ x }) }));
test.each([
  ["", "it is empty"],
  ['{ "formatVersion": 1', "it is not JSON"],
  ["<<<<<<< HEAD\n{}\n=======\n", "merge conflict"],
  ['{ "name": "app" }', "formatVersion"],
  ['{ "formatVersion": 99, "tools": [] }', "upgrade"],
  [manifest(manifestTool(), manifestTool()), "lists book twice"],
  [withInput(ref("Gone")), '"#/$defs/Gone", which is not defined'],
  [withInput({ ...string, pattern: "(" }), 'the inputSchema of book has a bad "pattern"'],
  [withInput(null), 'bad "properties"'],
  [manifest(manifestTool({ examples: 3 })), "examples"],
])("a damaged baseline is refused with its cause: %j", (text, cause) => {
  const project = createProject({ "baseline.json": text });
  expect(() => namesAt(project.path("baseline.json"), project.dir)).toThrow(cause);
});

test("the docs list every code under its severity", () => {
  const page = readFileSync(join(REPO, "docs/changes.md"), "utf8");
  for (const [code, { severity }] of Object.entries(DRIFT_CODES))
    expect(page).toContain(`| \`${code}\` | ${severity} |`);
});
