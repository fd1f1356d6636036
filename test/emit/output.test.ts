import * as esbuild from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { quote } from "../../src/emit/text.js";
import { awkwardText } from "../support/awkward.js";
import { createProject, OUT, run, tool, tsconfig } from "../support/project.js";

const SIGNATURES = `
interface Hidden { n: number; 1?: string; "a-b"?: Date; /** @injected */ tenant: string }
export class Denied extends Error {}
${tool("export default function flat(input: Hidden): number { return input.n; }", "@expose {Denied}")}
${tool("export function mixed(a: string, { b = 1 }: { b?: number } = {}, ...rest: boolean[]): unknown { return [a, b, rest]; }")}
${tool("export function generic<T extends string>(value: T): T { return value; }")}
${tool("export function who(id: string, signal: AbortSignal, role?: string): unknown { return [id, signal, role]; }", "@injected id from auth.id", "@injected role")}
${tool("export function over(n: number): number;")}
export function over(n: string): string;
export function over(n: unknown): unknown { return n; }
export class Cart {
${tool("add(item: string): string { return item; }")}
${tool("static currency(): string { return 'EUR'; }")}
}
`;

const USES = `import * as tools from "./generated/tools/index.js";
import { Cart } from "./tools.js";

export const fine = (): Promise<[number, number, string, unknown, unknown, string]> => Promise.all([
  tools.flatTool.invoke({ n: 1, 1: "a", "a-b": new Date() }, { tenant: "t" }),
  tools.overTool.invoke({ n: 1 }),
  tools.addTool.invoke({ item: "a" }, { cart: new Cart() }),
  tools.mixedTool.invoke({ a: "a", rest: [true] }),
  tools.whoTool.invoke({}, { auth: { id: "u" } }),
  tools.currencyTool.invoke({}),
]);
export const wrong = (): unknown[] => [
  // @ts-expect-error
  tools.flatTool.invoke({ n: 1, tenant: "t" }, { tenant: "t" }),
  // @ts-expect-error
  tools.flatTool.invoke({ n: 1 }, { tenant: 1 }),
  // @ts-expect-error
  tools.overTool.invoke({ n: "1" }),
  // @ts-expect-error
  tools.mixedTool.invoke({ a: "a", rest: [1] }),
  // @ts-expect-error
  tools.addTool.invoke({ item: "a" }),
  // @ts-expect-error
  tools.registry.execute({ name: "who" }, { auth: { id: "u" } }),
];
`;

test("wrappers take their types from every kind of signature", async () => {
  const strictest = tsconfig({ isolatedDeclarations: true, erasableSyntaxOnly: true });
  const project = createProject({ "src/tools.ts": SIGNATURES, "src/uses.ts": USES, "tsconfig.json": strictest });
  await project.generate();
  await project.compile();
  expect(await (await project.load("src/uses.ts")).fine()).toMatchObject({
    0: 1,
    1: 1,
    2: "a",
    3: ["a", 1, [true]],
    5: "EUR",
  });
});

test("names that would collide fall back to the tool's own", async () => {
  const named = (name, code) => `/**\n * Does it.\n * @tool ${name}\n */\n${code}\n`;
  const project = createProject({
    "src/a/find.ts": named("findUser", "export function find(): void {}"),
    "src/a-find.ts":
      named("findOrder", "export function find(): void {}") + named("make", "export function Any(): void {}"),
    "src/Define.ts":
      named("define", "export function define(): void {}") + named("size", "export function größe(): void {}"),
  });
  await project.generate();
  await project.compile();
  const exported = Object.entries(await project.load()).filter(([, value]) => value.inputSchema);
  expect(Object.fromEntries(exported.map(([constant, { name }]) => [constant, name]))).toEqual({
    findUserTool: "findUser",
    findOrderTool: "findOrder",
    makeTool: "make",
    defineTool_: "define",
    größeTool: "size",
  });
});

test("a path that no import can spell is refused", async () => {
  const { findings } = await createProject({ "src/c#.ts": tool("export function f(): void {}") }).read();
  expect(findings).toMatchObject([{ code: "unimportable-path", file: "src/c#.ts" }]);
});

test("awkward names, literals and defaults compile and come back the same", async () => {
  const texts = [...new Set(fc.sample(awkwardText, { seed: 3, numRuns: 150 }))].filter((text) => text !== "__proto__");
  const source = texts.map((text, index) => {
    const type = `{ ${quote(text)}: ${quote(text)} | 0 }`;
    return tool(`export function t${index}(value: ${type}, text = ${quote(text)}): unknown { return [value, text]; }`);
  });
  const project = createProject({ "src/it's a “file”.ts": source.join("") });
  await project.generate();
  await project.compile();
  const { registry } = await project.load();
  for (const [index, text] of texts.entries()) {
    const { inputSchema, invoke, validate } = registry.get(`t${index}`);
    expect(inputSchema.properties.text.default).toBe(text);
    expect(await invoke({ value: { [text]: text } })).toEqual([{ [text]: text }, text]);
    for (const value of [{}, { [text]: `${text}!` }]) expect(validate({ value }).ok).toBe(false);
  }
});

test("equal subschemas share one validator, whatever their descriptions", async () => {
  const of = (name) =>
    tool(`export function ${name}(code: string): void {}`, `@param code - The ${name} one. {@pattern ^only-once$}`);
  const { files } = await createProject({ "src/a.ts": of("a"), "src/b.ts": of("b") }).generate();
  expect(files.get("validators.ts").match(/new RegExp\("\^only-once/g)).toHaveLength(1);
});

test("a bundle of one tool holds no other tool, and the output needs no package and no eval", async () => {
  const project = createProject({
    "src/tools.ts":
      tool(
        "export function kept(id: string): string { return id; }",
        "@param id - Its id. {@format uuid} {@maxLength 40}",
      ) + tool("export function unused(marker: 'unusedMarker', at: Date): void {}"),
    "main.ts": `import { keptTool } from "./${OUT}/index.js";\nconsole.log(keptTool.validate({ id: "x" }).ok);`,
  });
  await project.generate();
  const options = { bundle: true, minify: true, format: "esm", platform: "neutral" };
  await esbuild.build({ ...options, entryPoints: [project.path("main.ts")], outfile: project.path("main.js") });
  expect(project.text("main.js")).not.toMatch(/unusedMarker|29 ?:/);
  const { text } = await run(process.execPath, ["--disallow-code-generation-from-strings", project.path("main.js")]);
  expect(text).toBe("false\n");
});

test.each(["module", "commonjs"])("in a %s package, a tool file may use the output as it loads", async (type) => {
  const project = createProject({
    "package.json": JSON.stringify({ type }),
    "tsconfig.json": tsconfig({ verbatimModuleSyntax: false }),
    "src/tools.ts": `import { ToolError } from "./generated/tools/index.js";\nclass Gone extends ToolError {}
${tool("export function find(id: string): string { throw new Gone(id); }")}`,
    "src/main.ts": `import { registry } from "./generated/tools/index.js";
registry.execute({ name: "find", args: { id: "a" } }).then(({ error }) => console.log(error?.kind));`,
    "src/other.ts": 'import "./tools.js";\nimport "./main.js";',
  });
  await project.generate();
  await project.compile();
  for (const entry of ["main", "other"])
    expect((await run(process.execPath, [project.path(`dist/${entry}.js`)])).text).toBe("tool_error\n");
});

test("unions of objects compile where an optional property may be undefined", async () => {
  const source = tool("export function f(n: 1, v: { a: 1 } | { b: 2 }): { c: 1 } | { d: 2 } { throw [n, v]; }");
  const project = createProject({
    "src/tools.ts": source,
    "tsconfig.json": tsconfig({ exactOptionalPropertyTypes: false }),
  });
  await project.generate();
  await project.compile();
});
