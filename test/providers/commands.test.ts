import { describe, expect, test } from "vitest";
import { estimateTokens } from "../../src/model/tokens.js";
import { definitionOf, targetProblems } from "../../src/targets/definition.js";
import { consumerOf, TARGETS } from "../../src/targets/names.js";
import { createProject, OUT, tool } from "../support/project.js";
import { number, object, string } from "../support/schemas.js";
import { fields } from "./schemas.js";

const SOURCE = [
  tool("export function add(a: number, b = 1): number { return a + b; }", "@readOnly", "@timeout 30s"),
  tool("export function label(tags: Record<string, string>) { return tags; }", "@requiresApproval"),
  tool(`export function odd(input: { "a|b\\u001b[2J\\u009b": string }) { return input; }`),
  tool(`export function wide(${Object.keys(fields(30)).map((name) => `${name}: string`)}) {}`),
].join("\n");

const project = createProject(SOURCE);

describe("list", () => {
  test("is an aligned table with a total, and writes no output", async () => {
    const { stdout } = await project.cli(["list"]);
    const [header, ...rows] = stdout.split("\n").slice(0, 5);
    expect(rows[0]).toMatch(/^add +a, b\? +\d+ +readOnly, timeout 30s +src\/tools\.ts:8$/);
    expect(rows[3]).toMatch(/p0, p1, .*\+\d+ more/);
    expect(rows.map((row) => row.indexOf("src/"))).toEqual(Array(4).fill(header.indexOf("Source")));
    expect(stdout).toMatch(/\n\n4 tools, about \d+ tokens/);
    expect(["\u001b", "\u009b"].filter((control) => stdout.includes(control))).toEqual([]);
    expect(project.exists(OUT)).toBe(false);
  });

  test("shows each tag that is a flag or a number", async () => {
    const tags = ["@openWorld", "@destructive false", "@resultLimit 500", "@timeout 1500ms", "@group a", "@group b"];
    const tagged = createProject(tool("export function add(a: number): number { return a; }", ...tags, "@title Add"));
    expect((await tagged.command(["list"])).stdout).toMatch(
      / destructive false, openWorld, timeout 1500ms, resultLimit 500, group a, group b +src/,
    );
  });

  test("as JSON has every parameter", async () => {
    const { tools, tokens } = JSON.parse((await project.command(["list", "--format", "json"])).stdout);
    const parameters = [
      { name: "a", required: true },
      { name: "b", required: false },
    ];
    expect(tools[0]).toMatchObject({ name: "add", parameters, readOnly: true, timeout: 30_000, file: "src/tools.ts" });
    expect(tools[3].parameters).toHaveLength(30);
    expect(tokens).toBe(tools.reduce((total, one) => total + one.tokens, 0));
  });

  test("as Markdown keeps a name within its cell", async () => {
    const { stdout } = await project.command(["list", "--format", "markdown"]);
    const rows = stdout.split("\n").filter((line) => line.startsWith("|"));
    expect(rows.map((row) => row.split(/(?<!\\)\|/).length)).toEqual(Array(6).fill(7));
  });
});

describe("inspect", () => {
  test("prints the tool as JSON that is safe for a terminal", async () => {
    const { stdout } = await project.cli(["inspect", "odd"]);
    expect(Object.keys(JSON.parse(stdout).inputSchema.properties)).toEqual(["a|b\u001b[2J\u009b"]);
    expect(stdout).not.toContain("\u009b");
  });

  test("shows what a target sends, and says why a tool is not strict", async () => {
    const inspect = (name) => project.command(["inspect", name, "--target", "openai-responses", "--strict"]);
    const [add, label] = [await inspect("add"), await inspect("label")];
    expect([JSON.parse(add.stdout).parameters.required, add.stderr]).toEqual([["a", "b"], ""]);
    expect(JSON.parse(label.stdout).strict).toBe(false);
    expect(label.stderr).toMatch(/without strict mode: tags: .*records/);
  });

  test.each([
    [["lable"], "Did you mean label?"],
    [["zzz"], "toolcast list"],
    [["add", "--strict"], "--strict needs a target"],
    [["add", "--strict", "--target", "ollama"], "anthropic"],
    [["add", "--target", "gemini", "--target", "ollama"], "one target"],
    [["add", "--target", "antropic"], "anthropic"],
  ])("cannot run with %j", async (args, words) => {
    expect((await project.command(["inspect", ...args], 2)).stderr).toContain(words);
  });
});

test("both report a mistake in the tools", async () => {
  const broken = createProject("/** @tool */\nexport function add(a: number) { return a; }\n");
  for (const args of [["list"], ["inspect", "add"]])
    expect((await broken.command(args, 1)).text).toContain("src/tools.ts:");
});

const described = (name, inputSchema = object({})) => ({ name, description: "Do it.", file: "a.ts", inputSchema });
const many = (count) => Array.from({ length: count }, (_, index) => described(`t${index}`));

describe("what a target makes of a tool", () => {
  test.each(TARGETS.filter(consumerOf))("%s has a definition, and no problem with a plain one", async (target) => {
    const plain = described("add", object({ a: number }));
    expect(JSON.stringify(await definitionOf(plain, target))).toContain(JSON.stringify(plain.inputSchema));
    expect(targetProblems([plain], target)).toEqual([]);
  });

  test("MCP's listing has the result and the hints, and the AI SDK's tool its examples", async () => {
    const full = { ...described("find"), outputSchema: number, readOnly: true, examples: [{}] };
    expect(await definitionOf(full, "mcp")).toMatchObject({
      outputSchema: number,
      annotations: { readOnlyHint: true },
    });
    expect((await definitionOf(full, "ai")).description).toMatch(/\nExample: \{\}$/);
  });

  test("Anthropic's caps count the tools that come before", async () => {
    const strictAfter = async (count) =>
      (await definitionOf(described("last"), "anthropic", { strict: true, before: many(count) })).strict;
    expect([await strictAfter(19), await strictAfter(20)]).toEqual([true, undefined]);
    expect(targetProblems(many(21), "bedrock")).toEqual([
      { tool: "t20", problem: expect.stringContaining("20 tools"), strictOnly: true },
    ]);
  });

  test("too many tools, and refused names, are problems without strict mode too", () => {
    expect(targetProblems(many(128), "openai-chat")).toEqual([]);
    expect(targetProblems(many(129), "openai-chat")).toEqual([
      { problem: expect.stringContaining("128"), strictOnly: false },
    ]);
    expect(targetProblems([described("page", object({ $top: number }))], "anthropic")).toMatchObject([
      { tool: "page", path: "$top", strictOnly: false },
    ]);
  });

  test("a long description is a problem for Chat Completions, and a refused name through frameworks and MCP too", () => {
    const long = { ...described("add"), description: "x".repeat(1025) };
    expect(targetProblems([long], "openai-chat")).toMatchObject([{ tool: "add", inDescription: true }]);
    for (const target of ["ai", "langchain", "mcp"]) {
      expect(targetProblems([described("page", object({ $top: number }))], target)).toMatchObject([{ path: "$top" }]);
    }
    expect(targetProblems([long], "otel")).toEqual([]);
  });

  test("tokens count the description and the schema, and not the source file", () => {
    const small = described("add");
    expect(estimateTokens({ ...small, file: "a/".repeat(99) })).toBe(estimateTokens(small));
    expect(estimateTokens({ ...small, description: "word ".repeat(100) }) - estimateTokens(small)).toBeGreaterThan(90);
    expect(estimateTokens(described("add", object(fields(50, string))))).toBeGreaterThan(250);
  });
});
