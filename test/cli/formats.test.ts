import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { githubReport } from "../../src/diagnostics/github.js";
import { markdownTable } from "../../src/diagnostics/markdown.js";
import { plainText } from "../../src/diagnostics/plain.js";
import { awkwardText } from "../support/awkward.js";
import { createProject, tool } from "../support/project.js";

const broken = () =>
  createProject({ "src/tools.ts": tool("export function f(\tdone: () => void): void {}"), "../.git": "" });

test("text shows the place, the line and the next step", async () => {
  const { stdout } = await broken().cli([], 1);
  expect(stdout).toMatch(
    /^src\/tools\.ts:6:20 error [\w-]+ \(f: done\)\n.*\n {2}6 \| export function f\(\tdone.*\n {4}\| {19}\t\^\n {2}\S/,
  );
  expect(stdout).toMatch(/1 error\.\nNothing was written\.\n$/);
});

test("JSON is all that stdout holds, also when all is well", async () => {
  const { findings } = JSON.parse((await broken().command(["--format", "json"], 1)).stdout);
  expect(findings).toMatchObject([
    { severity: "error", tool: "f", path: "done", file: "src/tools.ts", line: 6, column: 20 },
  ]);
  const fine = createProject(tool("export function f(): void {}"));
  expect(JSON.parse((await fine.cli(["--format", "json"])).stdout)).toEqual({ findings: [] });
});

test("an annotation's path starts at the top of the repository", async () => {
  expect((await broken().command(["--format", "github"], 1)).stdout).toMatch(
    /^::error file=project\/src\/tools\.ts,line=6,col=20,/,
  );
});

test("the bundled CLI exits 2 for a flag that it does not know", async () => {
  expect((await broken().cli(["--frobnicate"], 2)).stderr).toContain("--frobnicate");
});

test.each([[["--format", "xml"]], [["--target", "gpt"]], [["lnit"]], [["lint", "--max-warnings", "x"]]])(
  "%j cannot run",
  async (args) => expect((await broken().command(args, 2)).stderr).toContain(args.at(-1)),
);

test("no text breaks out of an annotation", () => {
  const property = fc.property(awkwardText, (text) => {
    const report = githubReport([{ code: "no-tools", severity: "error", message: text, tool: `t${text}` }], "/");
    const [, title, message] = /^::error title=([^:,\r\n]*)::([^\r\n]*)\n$/.exec(report);
    expect([decodeURIComponent(title), decodeURIComponent(message)]).toEqual([`t${text} no-tools`, text]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("no text breaks out of a Markdown cell", () => {
  const entities = { amp: "&", lt: "<", gt: ">", quot: '"' };
  const property = fc.property(awkwardText, (text) => {
    const html = marked.parse(markdownTable(["a", "b"], [[`x${text}x`, "end"]]));
    const [, cell] = /<tbody><tr>\n<td>((?:[^<]|<br>)*)<\/td>\n<td>end<\/td>\n<\/tr>\n<\/tbody>/.exec(html);
    const shown = cell
      .replaceAll("<br>", "\n")
      .replaceAll("&#8203;", "")
      .replace(/&(#\d+|\w+);/g, (_, name) => entities[name] ?? String.fromCharCode(Number(name.slice(1))));
    expect(shown).toBe(`x${plainText(text)}x`);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
