import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { CONFIG_RULES } from "../../src/config/file.js";
import { CATALOGUE } from "../../src/diagnostics/catalogue.js";
import { BIN, createProject, REPO, run, tool } from "../support/project.js";

const text = (path) => readFileSync(path, "utf8");
const pages = ["README.md", ...globSync("docs/*.md")];
const unindented = (code) => code.replace(/^ +/gm, "").trim();
const firstCells = (page) => [...text(page).matchAll(/^\| `([^`]+)` \|/gm)].map(([, cell]) => cell);

describe.each(pages)("%s", (page) => {
  test("quotes its fixtures as they are, and links to what exists", () => {
    expect(text(page)).not.toMatch(/^<!-- from \S+ -->\n(?!```)/m);
    for (const [, file, code] of text(page).matchAll(/^<!-- from (\S+) -->\n```\w*\n(.*?)^```$/gms)) {
      expect(unindented(text(file))).toContain(unindented(code));
    }
    const prose = text(page).replace(/```.*?```|`[^`\n]*`/gs, "");
    const broken = [...prose.matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      if (!existsSync(target) || !anchor) return !existsSync(target);
      const headings = text(target).match(/^#+ .*/gm);
      return !headings.some(
        (heading) =>
          heading
            .toLowerCase()
            .replace(/^#+ |[^\w -]/g, "")
            .replaceAll(" ", "-") === anchor,
      );
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});

test("the README lists every page", () => {
  for (const page of pages.slice(1)) expect(text("README.md")).toContain(`(${page})`);
});

test("every code is in the docs with its severity", () => {
  const rows = ["diagnostics", "lint", "changes"].flatMap((page) => text(`docs/${page}.md`).split("\n"));
  const isListed = ([code, { severity }]) => rows.some((row) => row.startsWith(`| \`${code}\` | ${severity} |`));
  expect(Object.entries(CATALOGUE).filter((entry) => !isListed(entry))).toEqual([]);
  expect(firstCells("docs/diagnostics.md").filter((cell) => /^\w+-/.test(cell) && !CATALOGUE[cell])).toEqual([]);
});

test("the command reference has every command, flag and config key", async () => {
  const help = async (...args) => (await run(process.execPath, [BIN, ...args, "--help"])).stdout;
  const commands = (await help()).split(/Commands:|Examples:/)[1].match(/(?<=^ {2})(?!help)\w+/gm);
  const flags = (await Promise.all(commands.map((command) => help(command))))
    .join("")
    .match(/(?<=^ {2}(-\w, )?)--(?!help)[\w-]+/gm);
  const listed = firstCells("docs/cli.md").map((cell) => cell.replace(/^toolcast (\w+).*/, "$1"));
  expect(new Set(listed)).toEqual(new Set([...commands, ...flags, ...Object.keys(CONFIG_RULES).slice(1)]));
});

test("the API examples run", async () => {
  const project = createProject({
    "src/tools.ts": tool("export function ping(): void {}"),
    "run.mjs": text("fixtures/api/generate.mjs"),
    "review.mjs": text("fixtures/api/review.mjs"),
  });
  project.link("node_modules/toolcast", REPO);
  expect((await run(process.execPath, ["run.mjs"], { cwd: project.dir })).text).toBe("New tools: ping\n");
  await project.command(["check"]);
  project.write("released/tools.json", project.text("src/generated/tools/tools.json"));
  project.write("src/tools.ts", tool("export function pong(n: number): number { return n; }"));
  const reviewed = await run(process.execPath, ["review.mjs"], { cwd: project.dir });
  expect(reviewed.text).toMatch(/^0 errors\n.*pong: argument-required/s);
});
