import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LINT_CODES } from "../../src/diagnostics/codes/lint.js";
import { createProject, REPO, tool } from "../support/project.js";
import { lint } from "./tools.js";

const json = async (project, code = 0) =>
  JSON.parse((await project.command(["lint", "--format", "json"], code)).stdout).findings;

test("well-written tools have no findings", async () => {
  const { tools, findings } = await createProject({}, { from: "well-written" }).read();
  expect(tools).toHaveLength(7);
  expect([...findings, ...lint(tools)]).toEqual([]);
});

test("warnings fail only past --max-warnings, or when the config makes them errors", async () => {
  const project = createProject(tool("export function get(\n  id: string,\n) { return JSON.parse(id); }"));
  expect(await json(project)).toMatchObject([
    { code: "unwritten-result", tool: "get", file: "src/tools.ts", line: 6 },
    { code: "undescribed-parameter", path: "id", line: 7, column: 3 },
  ]);
  expect((await project.command(["lint", "--max-warnings", "2"])).text).toContain("@param id - ");
  expect((await project.command(["lint", "--max-warnings", "1"], 1)).text).toContain("Too many warnings: 2");
  project.write("toolcast.config.json", '{ "lint": { "unwritten-result": "error", "undescribed-parameter": "off" } }');
  expect(await json(project, 1)).toMatchObject([{ code: "unwritten-result", severity: "error" }]);
  expect(project.exists("src/generated")).toBe(false);
});

test("text shows the first findings of a rule, and all of them count", async () => {
  const parameters = Array.from({ length: 60 }, (_, at) => `p${at}: string`);
  const project = createProject(tool(`export function get(\n${parameters.join(",\n")}): void {}`));
  const { text } = await project.command(["lint", "--max-warnings", "59"], 1);
  expect(text.match(/has no description/g)).toHaveLength(50);
  expect(text).toContain("has them all: 60 warnings");
  expect(await json(project)).toHaveLength(60);
});

test("the docs list every rule with its severity", () => {
  const page = readFileSync(join(REPO, "docs/lint.md"), "utf8");
  for (const [id, { severity }] of Object.entries(LINT_CODES)) expect(page).toContain(`| \`${id}\` | ${severity} |`);
});
