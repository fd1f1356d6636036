// docs/architecture.md says that a new constraint, tag, rule or target is one file. This adds each to a copy of
// toolcast in just that way, builds the copy, and uses what was added.
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { succeed } from "../test/support/processes.js";
import { createProject, OUT, REPO, run, tool } from "../test/support/project.js";

const COPIED =
  `.gitignore LICENSE bin biome.json config.schema.json docs package.json scripts src templates test tsconfig.json
  tsdoc.json vitest.config.ts`.split(/\s+/);

const CONSTRAINTS = `
  prefix: { on: "string", takes: "word", words: "the prefix #", test: (data, limit) => \`\${data}.startsWith(\${limit})\` },
  minWords: { on: "string", takes: "count", bound: "lower", unit: "word", words: "at least #",
    test: (data, limit) => \`\${data}.split(" ").length >= \${limit}\` },
  maxWords: { on: "string", takes: "count", bound: "upper", unit: "word", words: "at most #", mistakes: "wordlimit",
    test: (data, limit) => \`\${data}.split(" ").length <= \${limit}\` },
  odd: { on: "number", takes: "flag", words: "odd", test: (data) => \`Math.abs(\${data}) % 2 === 1\` },
  sorted: { on: "array", takes: "flag", words: "its items in order",
    test: (data) => \`\${data}.every((item, at, all) => at === 0 || all[at - 1] <= item)\` },
`;

const LINT_RULE = `import type { Codes } from "../../diagnostics/finding.js";
import type { Linter, Remark } from "../rule.js";

export const RULES = { "no-owner": { severity: "info", meaning: "A tool has no owner." } } satisfies Codes;

export const check: Linter = (tools) =>
  tools
    .filter((tool) => !tool.traits.owner)
    .map((tool): Remark => ({ rule: "no-owner", tool, message: "No one owns it.", next: "Name one.", detail: "@owner" }));
`;

const TARGET = `import type { Registry } from "../runtime/types/registry.js";
import type { AboutTarget } from "./about/target.js";
import { OLLAMA } from "./dialects/ollama.js";
import { type Advertised, offersOf } from "./providers/offers.js";

export const definitionsFor = (tools: readonly Advertised[]): object[] =>
  offersOf(tools, OLLAMA, {}).map(({ tool, schema }) => ({ id: tool.name, takes: schema }));

export const catalogueOf = (registry: Registry): object[] => definitionsFor(registry.tools);

export const ABOUT: AboutTarget = { kind: "provider", dialect: OLLAMA, definitions: definitionsFor, mostTools: 1 };
`;

let copy: ReturnType<typeof createProject>;

beforeAll(async () => {
  copy = createProject({});
  for (const path of COPIED) cpSync(join(REPO, path), copy.path(path), { recursive: true });
  symlinkSync(join(REPO, "node_modules"), copy.path("node_modules"), "junction");
  const insert = (file, before, text) => copy.edit(file, before, text + before);

  insert("src/model/constraints.ts", "  minItems: {", CONSTRAINTS);
  insert(
    "src/read/comments/tags.ts",
    "  title: {",
    'owner: { extent: "word", about: "tool", form: "text", trait: "owner" },',
  );
  copy.write("src/lint/rules/no-owner.ts", LINT_RULE);
  insert(
    "src/drift/settings.ts",
    "} satisfies Codes;",
    '"tool-moved": { severity: "info", meaning: "It has moved." },',
  );
  copy.edit("src/drift/settings.ts", "file: NONE", 'file: changed("tool-moved", "its file")');
  copy.write("templates/targets/catalogue.ts", TARGET);

  await succeed(copy.dir, "npm", ["run", "tables"]);
  await succeed(copy.dir, "npm", ["run", "typecheck"]);
});

async function toolcast(project, args, code = 0) {
  const result = await run(process.execPath, [copy.path("bin/toolcast.js"), ...args], { cwd: project.dir });
  expect(result.code, result.text).toBe(code);
  return result.text;
}

/** The codes of the changes from one source to another, which is in `file`. */
async function changesBetween(before, after, file = "src/tools.ts") {
  const project = createProject(before);
  await toolcast(project, []);
  project.remove("src/tools.ts");
  project.write(file, after);
  const args = [copy.path("bin/toolcast.js"), "check", "--against", `${OUT}/tools.json`, "--format", "json"];
  const { stdout } = await run(process.execPath, args, { cwd: project.dir });
  return JSON.parse(stdout).findings.map(({ code }) => code);
}

const ORDER =
  "export function order(sku: string, count: number, sizes: number[]): string { return sku + count + sizes; }";
const order = (sku = "", count = "", sizes = "") =>
  tool(ORDER, `@param sku - The SKU. ${sku}`, `@param count - How many. ${count}`, `@param sizes - Sizes. ${sizes}`);

test("a constraint is published, enforced, explained and described to a provider that lacks it", async () => {
  const project = createProject(order("{@prefix S-} {@maxWords 1}", "{@odd}", "{@sorted}"));
  await toolcast(project, []);
  await project.compile();
  const { properties } = project.manifest().tools[0].inputSchema;
  expect(properties).toMatchObject({
    sku: { prefix: "S-", maxWords: 1 },
    count: { odd: true },
    sizes: { sorted: true },
  });

  const { registry } = await project.load();
  expect(registry.get("order").inputSchema.properties).toEqual(properties);
  const call = (args) => registry.execute({ name: "order", args: { sku: "S-1", count: 1, sizes: [1, 2], ...args } });
  expect((await call({})).error).toBeUndefined();
  expect((await call({ sku: "T-1" })).content).toContain("sku: must have the prefix S-");
  expect((await call({ sku: "S-1 2" })).content).toContain("sku: must have at most 1 word,");
  expect((await call({ count: 2 })).content).toContain("count: must be odd");
  expect((await call({ sizes: [2, 1] })).content).toContain("sizes: must have its items in order");

  const sent = await toolcast(project, ["inspect", "order", "--target", "openai-chat", "--strict"]);
  expect(sent).toContain("The SKU. The prefix S-. At most 1 word.");
  expect(sent).not.toContain("maxWords");
});

test.each([
  [order("{@wordLimit 1}"), "Did you mean @maxWords?"],
  [order("{@maxWords many}"), "a whole number"],
  [order("{@sorted}"), "constraint-mismatch"],
  [order("{@minWords 3} {@maxWords 2}"), "constraint-conflict"],
])("a mistake in a constraint's tag is found (%#)", async (source, words) => {
  expect(await toolcast(createProject(source), [], 1)).toContain(words);
});

test.each([
  [order("{@maxWords 3}"), order("{@maxWords 2}"), "argument-narrowed"],
  [order("{@maxWords 2}"), order("{@maxWords 3}"), "argument-widened"],
  [order("{@prefix A}"), order("{@prefix B}"), "compatibility-unknown"],
  [order(), order("", "{@odd}"), "argument-narrowed"],
  [order("", "", "{@sorted}"), order(), "argument-widened"],
])("a change to a constraint is judged (%#)", async (before, after, code) => {
  expect(await changesBetween(before, after)).toEqual([code]);
});

test("a tag reaches the manifest, the wrapper, the editor's file of tags and the review of changes", async () => {
  const project = createProject(tool(ORDER, "@owner billing"));
  await toolcast(project, []);
  await project.compile();
  expect(project.manifest().tools[0].owner).toBe("billing");
  expect(Object.values(project.snapshot()).join()).toContain('owner: "billing"');
  expect(copy.text("tsdoc.json")).toContain("@owner");
  expect(await changesBetween(tool(ORDER, "@owner billing"), tool(ORDER, "@owner sales"))).toEqual(["hint-changed"]);
});

test("a lint rule is run, configured, silenced and documented", async () => {
  const project = createProject({
    "src/tools.ts": order(),
    "toolcast.config.json": JSON.stringify({ lint: { "no-owner": "error" } }),
  });
  expect(await toolcast(project, ["lint"], 1)).toContain("error no-owner");
  project.edit("src/tools.ts", "@tool", "@tool\n * @lintIgnore no-owner");
  expect(await toolcast(project, ["lint"])).not.toContain("no-owner");
  expect(copy.text("docs/lint.md")).toContain("| `no-owner` | info | A tool has no owner. |");
  expect(copy.text("config.schema.json")).toContain('"no-owner"');
});

test("a drift rule is reported and documented", async () => {
  expect(await changesBetween(order(), order(), "src/orders.ts")).toEqual(["tool-moved"]);
  expect(copy.text("docs/changes.md")).toContain("| `tool-moved` | info | It has moved. |");
});

test("a target is generated, inspected and linted, and its ABOUT stays out of the output", async () => {
  const project = createProject(order() + tool("export function ping(): void {}"));
  await toolcast(project, ["--target", "catalogue"]);
  await project.compile();
  expect(project.text(`${OUT}/catalogue.ts`)).not.toMatch(/ABOUT|AboutTarget/);
  const { registry, catalogueOf } = await project.load(`${OUT}/index.ts`, `${OUT}/catalogue.ts`);
  expect(catalogueOf(registry).map(({ id }) => id)).toEqual(["order", "ping"]);
  expect(await toolcast(project, ["inspect", "ping", "--target", "catalogue"])).toContain('"id": "ping"');
  expect(await toolcast(project, ["lint"])).toContain("at most 1 tools in a request");
  expect(copy.text("config.schema.json")).toContain('"catalogue"');
});
