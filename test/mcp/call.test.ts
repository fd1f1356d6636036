import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { createProject, OUT, tool, tsconfig } from "../support/project.js";

describe("call", () => {
  const project = createProject({
    "src/tools.ts": [
      'import { ToolError } from "./generated/tools/index.js";',
      'import { visits } from "./state.js";',
      'setInterval(() => {}, 1000); console.log("loading");',
      "class Missing extends ToolError {}",
      tool("export function add(a: number, b = 1): number { return a + b; }"),
      tool("export function refuse(): string { throw new Missing('Out of stock.'); }"),
      tool("export function crash(): string { throw new TypeError('no such row'); }"),
      tool("export function wipe(): string { return 'Wiped.'; }", "@requiresApproval"),
      tool("export function big(): string { return 'x'.repeat(3_000_000); }", "@resultLimit 4000000"),
      tool("export function whoami(user: string): string[] { return [user, ...visits]; }", "@injected user"),
    ].join("\n"),
    "src/state.ts": "export const visits: string[] = [];",
    "src/broken.ts": `throw new Error("DATABASE_URL is not set");\n${tool("export function query(): void {}")}`,
    "src/stuck.ts": tool("export function stuck(): Promise<void> { return new Promise(() => {}); }"),
    "src/unresolved.ts": `import "not-installed";\n${tool("export function fetchAll(): void {}")}`,
    "context.ts": `import { visits } from "./src/state.js";
        export default async () => { visits.push("context"); return { user: process.env.A + process.env.B + process.env.C }; };`,
    "approving.mjs": "export const approve = () => true;",
    "empty.ts": "export default () => {};",
    "src/script.ts": `process.exit(0);\n${tool("export function never(): void {}")}`,
    "first.env": "\uFEFFA=1\r\nB=1\r\nC=1\r\n",
    "second.env": "B=2\nC=2\n",
  });
  const call = (args, code = 0, options = {}) => project.cli(["call", ...args], code, options);

  test("prints only the content, loads no other tool's module, and exits despite a timer", async () => {
    expect(await call(["add", '{"a":"41"}'])).toMatchObject({ stdout: "42\n", stderr: "loading\n" });
    expect(project.exists(OUT)).toBe(false);
  });

  test("takes JSON from stdin, ignores stale output and leaves it alone", async () => {
    project.write(`${OUT}/index.ts`, "<<<<<<< a merge conflict");
    expect((await call(["add"], 0, { input: '\uFEFF{\r\n"a": 2\r\n}\r\n' })).stdout).toBe("3\n");
    expect(project.snapshot()).toEqual({ "index.ts": "<<<<<<< a merge conflict" });
    project.remove("src/generated");
  });

  test("prints all of a large result", async () => {
    expect((await call(["big"])).stdout).toHaveLength(3_000_001);
  });

  test("the context shares modules with the tools, and env files apply in order", async () => {
    const flags = ["--context", "context.ts", "--env-file", "first.env", "--env-file=second.env"];
    expect((await call(["whoami", ...flags], 0, { env: { C: "3" } })).stdout).toBe('["123","context"]\n');
  });

  test.each([["--approve"], ["--context", "approving.mjs"]])("%s approves", async (...flags) => {
    expect((await call(["wipe", ...flags])).stdout).toBe("Wiped.\n");
  });

  test.each([
    [["refuse"], 1, /Out of stock\./],
    [["crash"], 1, /crash failed: TypeError: no such row \(src\/tools\.ts:\d+:\d+\)/],
    [["wipe"], 1, /--approve/],
    [["whoami"], 1, /whoami cannot run: the context has no user/],
    [["refuze"], 1, /refuze.*refuse/],
    [["query"], 1, /DATABASE_URL is not set \(src\/broken\.ts:1:\d+\)/],
    [["stuck"], 1, /nothing is left to settle/],
    [["never"], 1, /called process\.exit\(0\)/],
    [["fetchAll"], 1, /src\/unresolved\.ts imports "not-installed"/],
    [["big", "--context", "nowhere.ts"], 2, /nowhere\.ts/],
    [["big", "--context", "empty.ts"], 2, /Default-export/],
  ])("%j exits %i and says why", async (args, code, message) => {
    expect((await call(args, code)).text).toMatch(message);
  });
});

const documents = createProject(`
  /** A customer's profile. @resource customers://{id}/profile */
  export function profile(id: number): { id: number } { const row = { id, salary: 5 }; return row; }
  /** Review an order. @prompt */
  export const review = (tone: "kind" | "blunt"): string => \`Be \${tone}.\`;
  /** Summarise. @prompt summary */
  export const asPrompt = (): string => "prompt";
  /** Summarise. @tool summary */
  export const asTool = (): string => "tool";`);

test.each([
  [["customers://7/profile"], 0, '{"id":7}\n'],
  [["profile", '{"id":7}'], 0, '{"id":7}\n'],
  [["review", '{"tone":"kind"}'], 0, "Be kind.\n"],
  [["summary"], 0, "tool\n"],
  [["orders://7"], 1, expect.stringContaining("no resource at orders://7")],
])("call %j among resources and prompts", async (args, code, expected) => {
  expect((await documents.cli(["call", ...args], code)).text).toEqual(expected);
});

describe("loading from source", () => {
  const PACKAGES = {
    "node_modules/esm-only/package.json": '{ "type": "module", "exports": { "import": "./index.js" } }',
    "node_modules/esm-only/index.js": "export default 'esm'; export const url = import.meta.url;",
    "node_modules/compiled/index.js":
      "exports.__esModule = true; exports.default = 'compiled'; exports.named = 'named';",
  };

  test.each([
    [
      "an ES module",
      '{ "type": "module", "imports": { "#tools/*": "./src/generated/tools/*" } }',
      "#tools/index.js",
      { default: "compiled", named: "named", __esModule: true },
    ],
    ["CommonJS", "{}", "../generated/tools/index.ts", "compiled"],
  ])("in %s project, resolves and locates modules as it would when built", async (_title, manifest, style, interop) => {
    const source = `
      import "server-only";
      import compiled, { named } from "compiled";
      import esm, { url } from "esm-only";
      import { sibling } from "sibling";
      import { ToolError as A } from "@/generated/tools";
      import { ToolError as B } from "../generated/tools/index";
      import { ToolError as C } from "${style}";
      import { here } from "@/deep/here.js";
      import legacy from "../deep/legacy.cjs";
      ${tool(`export async function probe(): Promise<unknown> {
        const optional = await import("not-installed").catch(() => "absent");
        return { compiled, named, esm, url, sibling, same: A === B && B === C, here, legacy, optional, own: import.meta.url };
      }`)}`;
    const project = createProject({
      ...PACKAGES,
      "package.json": manifest,
      "tsconfig.json": tsconfig({ module: "preserve", paths: { "@/*": ["./src/*"] } }),
      "src/my tools/é.ts": source,
      "src/deep/here.ts": "#!/usr/bin/env node\nexport const here = [__dirname, import.meta.filename];",
      "src/deep/legacy.cjs": "module.exports = [__filename, require('node:path').sep, require.resolve('./here.ts')];",
      "../sibling/package.json": '{ "exports": "./index.ts" }',
      "../sibling/index.ts": "enum Kind { Source = 'source' } export const sibling = Kind.Source;",
    });
    project.link("node_modules/sibling", project.path("../sibling"));
    const { stdout } = await project.cli(["call", "probe"], 0, { cwd: project.path("src/deep") });
    expect(JSON.parse(stdout)).toEqual({
      compiled: interop,
      named: "named",
      esm: "esm",
      url: pathToFileURL(project.path("node_modules/esm-only/index.js")).href,
      sibling: "source",
      same: true,
      here: [project.path("src/deep"), project.path("src/deep/here.ts")],
      legacy: [project.path("src/deep/legacy.cjs"), "/", project.path("src/deep/here.ts")],
      optional: "absent",
      own: pathToFileURL(project.path("src/my tools/é.ts")).href,
    });
  });

  test("finds the output through a linked root, with the aliases and options of a referenced tsconfig", async () => {
    const project = createProject({
      "toolcast.config.json": "{}",
      "tsconfig.json": '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }',
      "tsconfig.app.json": tsconfig({ experimentalDecorators: true, paths: { "~/*": ["./src/*"] } }),
      "src/entity.ts": `export let field: unknown;
        export class Row { @((_: object, key: string) => { field = key; }) id = 1; }`,
      "src/tools.ts": `import { field } from "~/entity.js";
        import { ToolError } from "./generated/tools/index.js";
        ${tool("export function refuse(): void { throw new ToolError(`No ${field}.`); }")}`,
    });
    project.link("../link", project.dir);
    const config = project.path("../link/toolcast.config.json");
    expect((await project.cli(["call", "refuse", "--config", config], 1, { cwd: "/" })).stdout).toContain("No id.");
  });

  test("reports a fault in the tools on stderr", async () => {
    const project = createProject("/** @tool */\nexport function bare(): void {}");
    expect(await project.cli(["serve"], 1)).toMatchObject({ stdout: "", stderr: expect.stringContaining("bare") });
  });
});
