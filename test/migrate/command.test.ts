import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commit, git } from "../support/git.js";
import { OUT, REPO, run } from "../support/project.js";
import { migrate, projectWith } from "./support.js";

const ENTRY = `#!/usr/bin/env node
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

const server = new McpServer({ name: "test", version: "1.0.0" });

// Shared by the tools.
const reply = (text: string) => ({ content: [{ type: "text" as const, text }] });

server.tool("echo", "Repeat a text.", { text: z.string() }, async ({ text }) => reply(text));
server.tool("echo", "Has the same name.", async () => reply(""));
server.tool("quiet", async () => reply(""));
console.log("started");
`;

test("the documented server becomes what the docs show", async () => {
  const project = projectWith({});
  cpSync(join(REPO, "fixtures/migrate/src"), project.path("src"), { recursive: true });
  expect(JSON.parse((await project.cli(["migrate", "--format", "json"])).stdout).findings).toEqual([]);
  await expect(project.text("src/server.ts")).toMatchFileSnapshot(join(REPO, "fixtures/migrate/expected/server.txt"));
});

/** A project in a new repository, with CRLF and a byte-order mark. */
async function repository() {
  const project = projectWith({ "src/main.ts": `\uFEFF${ENTRY.replace(/^#!.*\n/, "").replaceAll("\n", "\r\n")}` });
  await git(project.dir, "init");
  return project;
}

test("a dry run writes nothing, and a real one never writes over uncommitted work", async () => {
  const project = await repository();
  const sources = project.snapshot("src");
  const { stdout } = await project.cli(["migrate", "--dry-run"]);
  expect(stdout).toContain("+++ b/src/main.tools.ts");
  expect(stdout).toContain("Would migrate 1 tool");
  expect(stdout).toContain("`toolcast serve` and `bundle` do not run its entry file");
  expect((await project.command(["migrate"], 2)).stderr).toContain("uncommitted changes in src/main.ts");
  expect(project.snapshot("src")).toEqual(sources);
});

test("it writes all or nothing, and keeps CRLF and a byte-order mark", async () => {
  const project = await repository();
  await commit(project.dir);
  project.write(`${OUT}/runtime.ts`, "export const mine = 1;\n");
  expect((await project.command(["migrate"], 2)).stderr).toContain("Nothing was written");
  project.remove("src/generated");
  expect(await git(project.dir, "status", "--porcelain")).toBe("");

  const findings = await migrate(project);
  const lines = project.text("src/main.ts").split("\r\n");
  expect(findings.map(({ line }) => lines[line - 1].slice(0, 24))).toEqual([
    'server.tool("echo", "Has',
    'server.tool("quiet", asy',
  ]);
  for (const file of ["src/main.ts", "src/main.tools.ts"])
    expect(project.text(file)).toMatch(/^\uFEFF(?:[^\r\n]*\r\n)+$/);
  expect(project.text("src/main.tools.ts")).toContain("// Shared by the tools.\r\nexport const reply");
  // The tool runs without the program that it was defined in.
  expect((await project.cli(["call", "echo", '{"text":"hi"}'])).text).toBe("hi\n");
});

test("a helper that must be set up first keeps the functions in their file", async () => {
  const source = ENTRY.replace("// Shared", 'process.env["MARK"] = "!";\nconst mark = process.env["MARK"];\n// Shared')
    .replace("reply(text));", "reply(text + mark));")
    .replace(/^server.tool\("(?:echo", "Has|quiet).*\n/gm, "");
  const project = projectWith({ "src/main.ts": source });
  expect((await migrate(project)).map(({ code }) => code)).toEqual(["migrated-in-place"]);
  expect(project.text("src/main.ts")).toMatch(/^#!\/usr\/bin\/env node\nimport/);
  await project.compile();
  expect((await run(process.execPath, ["dist/main.js"], { cwd: project.dir })).text).toBe("started\n");
  for (const args of [["bundle"], ["call", "echo", "{}"]])
    expect((await project.command(args, 1)).stderr).toMatch(
      /src\/main.ts:\d+:\d+: .* import cycle\. Move the functions/,
    );
});
