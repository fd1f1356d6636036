import { expect, test } from "vitest";
import { createProject, OUT, tool, tsconfig } from "../support/project.js";

const taking = (type, preamble = "") =>
  `${preamble}\n${tool(`export function f(label: string, value: ${type}): void {}`)}`;

async function schemaOf(project) {
  const { tools, findings } = await project.read();
  expect(findings).toEqual([]);
  return tools[0].input.properties.value;
}

async function filesRead(project) {
  const texts = Object.keys((await project.read()).observations).filter((key) => /^text:.*\.ts$/.test(key));
  return texts.map((key) => key.slice(`text:${project.dir}/`.length)).sort();
}

test("only what the signatures reach is loaded", async () => {
  const project = createProject({
    "src/tools.ts": `import { db, type Db } from "./db.js";\nimport type { Order } from "./models.js";
${tool("export function f(order: Order, client: Db): number { return db.save(order, client); }", "@injected client")}`,
    "src/models.ts": `import type { Size } from "./size.js";\nimport { db } from "./db.js";
export interface Order { size: Size; db?: string }\nexport const load = () => db.load();`,
    "src/size.ts": 'export type Size = "s" | "m";',
    "src/db.ts": "export const db = 1;",
  });
  expect(await filesRead(project)).toEqual(["src/models.ts", "src/size.ts", "src/tools.ts"]);
});

test.each([
  ["a renamed export", 'import type { B } from "./a.js";', "B", 'export type { Size as B } from "./size.js";'],
  ["a barrel", 'import type { Size } from "./a.js";', "Size", 'export * from "./size.js";'],
  ["a namespace", 'import type * as a from "./a.js";', "a.inner.Size", 'export * as inner from "./size.js";'],
  [
    "a default export",
    'import type S from "./a.js";',
    "S",
    'import type { Size } from "./size.js";\nexport type { Size as default };',
  ],
  ["an import type", "", 'import("./a.js").A', 'export type A = import("./size.js").Size;'],
  [
    "a constant",
    'import { all } from "./a.js";',
    "(typeof all.SIZES)[number]",
    'import { SIZES } from "./size.js";\nexport const all = { SIZES };',
  ],
  [
    "an inferred result",
    'import { g } from "./a.js";',
    "ReturnType<typeof g>",
    'import { pick } from "./size.js";\nexport function g() { return pick(); }',
  ],
])("a type is found through %s", async (_name, preamble, type, a) => {
  const size =
    'export const SIZES = ["m", "s"] as const;\nexport type Size = "m" | "s";\nexport declare function pick(): Size;';
  const project = createProject({ "src/tools.ts": taking(type, preamble), "src/a.ts": a, "src/size.ts": size });
  expect((await schemaOf(project)).enum).toEqual(["m", "s"]);
});

test("an augmentation in a file that nothing imports is seen", async () => {
  const project = createProject({
    "src/tools.ts": taking("Options", 'import type { Options } from "./options.js";'),
    "src/options.ts": "export interface Options { a: string }",
    "src/plugin.ts": 'import type { B } from "./b.js";\ndeclare module "./options.js" { interface Options { b: B } }',
    "src/b.ts": "export type B = number;",
  });
  expect((await schemaOf(project)).properties).toEqual({ a: { type: "string" }, b: { type: "number" } });
});

test.each([
  ["the DOM", "ScrollBehavior", {}],
  [
    "a script",
    "Mode",
    { "tsconfig.json": tsconfig({ module: "preserve" }), "src/globals.ts": 'type Mode = "auto" | "smooth";' },
  ],
  [
    "@types",
    "Mode",
    {
      "tsconfig.json": tsconfig({ types: undefined }),
      "node_modules/@types/m/index.d.ts": 'type Mode = "auto" | "smooth";',
    },
  ],
  [
    "a package that only another file imports",
    "Mode",
    {
      "src/main.ts": 'import "m/index.js";',
      "node_modules/m/index.d.ts": 'export {};\ndeclare global { type Mode = "auto" | "smooth" }',
    },
  ],
])("a global from %s is found", async (_name, type, files) => {
  expect((await schemaOf(createProject({ "src/tools.ts": taking(type), ...files }))).enum).toContain("smooth");
});

test.each([
  ["another file imports", { "src/main.ts": 'import { plug } from "plugin/index.js";' }],
  ["the tsconfig names", { "tsconfig.json": tsconfig({ types: ["plugin/index.js"] }) }],
])("an augmentation in a package that %s is seen", async (_name, files) => {
  const project = createProject({
    "src/tools.ts": taking("Options", 'import type { Options } from "base/index.js";'),
    "node_modules/base/index.d.ts": "export interface Options { a: string }",
    "node_modules/plugin/index.d.ts":
      'export const plug: 1;\ndeclare module "base/index.js" { interface Options { b: 1 } }',
    ...files,
  });
  expect(Object.keys((await schemaOf(project)).properties)).toEqual(["a", "b"]);
});

test.each([
  ["a declaration file imports", { "src/reset.d.ts": 'import "@total-typescript/ts-reset";' }],
  ["a module imports in part", { "src/main.ts": 'import "@total-typescript/ts-reset/filter-boolean";' }],
  [
    "a comment names it too, and a module imports",
    {
      "src/main.ts": 'import "@total-typescript/ts-reset";',
      "src/env.d.ts": '// import "@total-typescript/ts-reset";',
    },
  ],
  ["the tsconfig names", { "tsconfig.json": tsconfig({ types: ["@total-typescript/ts-reset"] }) }],
])("ts-reset is seen by a tool that needs nothing else, when %s it", async (_name, files) => {
  const source = tool("export const f = (ids: (number | null)[]) => ids.filter(Boolean);");
  const { tools } = await createProject({ "src/tools.ts": source, ...files }, { packages: true }).read();
  expect(tools[0].output.items).toEqual({ type: "number" });
});

test.each([
  ["src/reset.d.ts", '/*\nimport "@total-typescript/ts-reset";\n*/'],
  ["src/main.ts", '// import "@total-typescript/ts-reset";\nexport {};'],
])("ts-reset is not seen when its import in %s is commented out", async (path, text) => {
  const source = tool("export const f = (ids: (number | null)[]) => ids.filter(Boolean);");
  const files = { "src/tools.ts": source, [path]: text };
  const { tools } = await createProject(files, { packages: true }).read();
  expect(JSON.stringify(tools[0].output.items)).toContain("null");
});

test("a global interface has the properties that tsc gives it: a library's too, but not a module's", async () => {
  const project = createProject({
    "src/tools.ts": taking("ScrollOptions"),
    "src/env.d.ts": "interface ScrollOptions { mine?: 1 }",
    "src/main.ts": "interface ScrollOptions { local: 1 }",
  });
  expect(Object.keys((await schemaOf(project)).properties).sort()).toEqual(["behavior", "mine"]);
});

test("a workspace package is the user's own code, so its defaults are applied", async () => {
  const project = createProject({
    "src/tools.ts": taking("Page", 'import type { Page } from "paging";'),
    "../paging/package.json": '{ "name": "paging", "type": "module", "exports": "./index.ts" }',
    "../paging/index.ts": "export interface Page {\n  /** @default 5 */\n  size?: number;\n}",
  });
  project.link("node_modules/paging", project.path("../paging"));
  expect((await schemaOf(project)).properties.size).toEqual({ type: "number", default: 5, applyDefault: true });
});

test("a signature may use the output's own types, before and after the first run", async () => {
  const project = createProject(taking("Json", 'import type { Json } from "./generated/tools/index.js";'));
  const { files } = await project.generate();
  expect(project.exists(`${OUT}/index.ts`)).toBe(true);
  expect((await project.generate()).files).toEqual(files);
  expect((await project.read({ out: "src/second" })).findings).toEqual([]);
});

test("a syntax error is reported in a file that a signature reaches, and not in another", async () => {
  const project = createProject({
    "src/tools.ts": taking("A", 'import type { A } from "./a.js";\nimport "./b.js";'),
    "src/a.ts": "export interface A {\n  n: ;\n}",
    "src/b.ts": "export const = ;",
  });
  expect((await project.read()).findings).toMatchObject([
    { code: "syntax-error", file: "src/a.ts", line: 2, column: 6 },
  ]);
});

test("each referenced project is read under its own options", async () => {
  const part = (name) => ({
    [`${name}/tsconfig.json`]: JSON.stringify({ compilerOptions: { module: "preserve", paths: { "~/*": ["./*"] } } }),
    [`${name}/kind.ts`]: `export type Kind = "${name}";`,
    [`${name}/tools.ts`]: `import type { Kind } from "~/kind";\n${tool(`export function ${name}(kind: Kind): void {}`)}`,
  });
  const root = '{ "files": [], "references": [{ "path": "one" }, { "path": "two" }] }';
  const { tools } = await createProject({ "tsconfig.json": root, ...part("one"), ...part("two") }).read();
  expect(tools.map(({ input }) => input.properties.kind.enum)).toEqual([["one"], ["two"]]);
});

test("with --all, a function that a barrel re-exports is one tool", async () => {
  const project = createProject({
    "src/a.ts": "/** Does a. */\nexport function a(): void {}",
    "src/index.ts": 'export * from "./a.js";',
  });
  expect(await project.read({ paths: ["src"], all: true })).toMatchObject({ findings: [], tools: [{ name: "a" }] });
});

test("a referenced package that is not built yet is read from its source", async () => {
  const project = createProject({
    "tsconfig.json": tsconfig({}, { references: [{ path: "../sizes" }] }),
    "src/tools.ts": taking("Size", 'import type { Size } from "sizes";'),
    "../sizes/package.json": '{ "name": "sizes", "type": "module", "exports": "./dist/index.js" }',
    "../sizes/tsconfig.json": tsconfig({ composite: true }),
    "../sizes/src/index.ts": 'export type { Size } from "./size.js";',
    "../sizes/src/size.ts": 'export type Size = "s" | "m";',
  });
  project.link("node_modules/sizes", project.path("../sizes"));
  const { files } = await project.generate();
  await project.compile("--project", "../sizes");
  expect(project.exists("../sizes/dist/size.d.ts")).toBe(true);
  expect((await project.generate()).files).toEqual(files);
});

test("a file in a legacy encoding is refused where a tool would show it", async () => {
  const findingsOf = async (text) =>
    (await createProject({ "src/tools.ts": Buffer.from(text, "latin1") }).read()).findings;
  expect(await findingsOf(tool("export function f(): void {}", "Café."))).toMatchObject([
    { code: "wrong-encoding", line: 5 },
  ]);
  expect(await findingsOf(`// Café\n${tool("export function f(): void {}")}`)).toEqual([]);
});

test.each([
  ["src/tools.cts", tool("export default function f(): void {}"), "not-exported"],
  ["src/tools.ts", `export class A {\n${tool("f?(): void {}")}}`, "not-a-tool"],
])("what the output could not call from %s is refused", async (file, source, code) => {
  expect((await createProject({ [file]: source }).read()).findings).toMatchObject([{ code }]);
});
