// What generating runs to learn a schema, and what it says when that goes wrong.
import { afterEach, expect, test, vi } from "vitest";
import { TIME_LIMIT } from "../../src/read/schemas/child.js";
import { createProject, tool } from "../support/project.js";
import { codesByTool, echo, projectOf, toolsOf } from "./support.js";

vi.setConfig({ testTimeout: 120_000 });
const { base } = TIME_LIMIT;
afterEach(() => {
  TIME_LIMIT.base = base;
  vi.unstubAllEnvs();
});

const ZOD = 'import { z } from "zod";\n';
const MARK =
  'import { appendFileSync } from "node:fs";\nexport const mark = (what: string) => appendFileSync("marks.txt", `${what} `);\n';
const toolsFor = (...names) => names.map((name) => echo(`use${name}`, `_input: z.infer<typeof ${name}>`)).join("");
const propertiesOf = (tools) => Object.fromEntries(tools.map(({ name, input }) => [name, input.properties]));

test.each(["zod", "zod-3"])("only the declaration and what it needs is run, with %s", async (from) => {
  const source = `import { z } from "${from}";
import { db, nextId } from "./db.js";
import * as limits from "./limits.js";
import { mark } from "./mark.js";
import colours from "./colours.json" with { type: "json" };
import "./side-effect.js";
mark("top level");
const started = mark("unused");
enum Size { Small = "s", Large = "l" }
function named<T extends z.ZodRawShape>(shape: T) { return z.object({ name: z.string().max(limits.MOST), ...shape }); }
const extras: Record<string, z.ZodTypeAny> = {};
for (const key of ["x", "y"]) extras[key] = z.number().optional();
const { first = 1, ...rest } = { first: 2, second: 3 } as { first?: number; second: number };
export const A = named({
  id: z.string().optional().refine((id) => db.has(id)).refine(db.has),
  next: z.string().default(nextId),
  other: z.preprocess((id) => db.has(id), z.boolean().optional()).catch(() => db.has(1)),
  size: z.nativeEnum(Size),
  colour: z.enum(colours as [string]),
  n: z.number().min(first).max(rest.second),
  ...extras,
});
A.parse(started);
${toolsFor("A")}`;
  const project = projectOf(source, {
    "src/mark.ts": MARK,
    "src/side-effect.ts": 'import { mark } from "./mark.js";\nmark("side effect");\n',
    "src/colours.json": '["red"]',
    "src/limits.ts": 'import { mark } from "./mark.js";\nmark("limits");\nexport const MOST: number = 4 * 2;\n',
    "src/db.ts": `import { mark } from "./mark.js";
function connect() { mark("connect"); return { has: (_id: unknown) => true }; }
export const db = connect();
export const nextId = () => { mark("default"); return "id"; };`,
  });
  const { tools, findings } = await project.read();
  expect([findings, project.exists("marks.txt")]).toEqual([[], false]);
  expect(tools[0].input.properties).toEqual({
    name: { type: "string", maxLength: 8 },
    id: { type: "string" },
    next: { type: "string", computesDefault: true },
    other: { type: "boolean", computesDefault: true },
    size: { type: "string", enum: ["s", "l"] },
    colour: { type: "string", enum: ["red"] },
    n: { type: "number", minimum: 2, maximum: 3 },
    x: { type: "number" },
    y: { type: "number" },
  });
});

test("a top-level call that takes the library or the schema is run", async () => {
  const source = `import { z } from "./zod.js";
import { mark } from "./mark.js";
const MOST = 3;
const Name = z.string().max(MOST);
const document = (schema: z.ZodType) => z.globalRegistry.add(schema, { description: "A name." });
document(Name);
mark(MOST);
export const A = z.object({ name: Name, id: (z.string() as any).example("u1") });
${toolsFor("A")}`;
  const extended = `import { z } from "zod";
function extend(library: typeof z) { (library.ZodString.prototype as any).example = function (text: string) { return this.describe("Such as " + text); }; }
extend(z);
export { z };`;
  const project = projectOf(source, { "src/zod.ts": extended, "src/mark.ts": MARK });
  const { tools, findings } = await project.read();
  expect([findings, project.exists("marks.txt")]).toEqual([[], false]);
  expect(tools[0].input.properties).toMatchObject({
    name: { description: "A name." },
    id: { description: "Such as u1" },
  });
});

test("evaluation sees no environment, no .env file and a fixed clock, but each call sees the real ones", async () => {
  vi.stubEnv("MOST", "3");
  const source = `${ZOD}import { existsSync, readFileSync } from "node:fs";
export const Env = z.object({ n: z.number().max(Number(process.env["MOST"] ?? 10)) });
export const Clock = z.object({ year: z.number().max(new Date().getFullYear()) });
export const File = z.object({ n: z.string().describe(existsSync(".env") ? "Has " + readFileSync(".env", "utf8") : "") });
export const Calm = z.object({ n: z.number().default(Date.now).refine((n) => n > Number(process.env["MOST"])) });
${toolsFor("Env", "Clock", "File", "Calm")}`;
  const { findings, schema, issues, receives } = await toolsOf(source, { ".env": "SECRET=1" });
  const warned = ["schema-may-differ"];
  expect(codesByTool(findings)).toEqual({ useEnv: warned, useClock: warned, useFile: warned });
  expect(findings[0]).toMatchObject({ severity: "warning", line: 4, message: expect.stringContaining("MOST") });
  expect([schema("useEnv").properties.n.maximum, schema("useClock").properties.year.maximum]).toEqual([10, 2000]);
  expect([schema("useFile").properties.n.description, schema("useCalm").properties.n]).toEqual([
    "Has ",
    { type: "number" },
  ]);
  await issues("useEnv", { n: 4 });
  expect(await receives("useClock", { year: 2020 })).toEqual([{ year: 2020 }]);
});

test("neither chance nor this machine's folders reach the output", async () => {
  const source = `${ZOD}import { randomUUID } from "node:crypto";
import { type } from "arktype";
export const A = z.object({ id: z.string().default(randomUUID()), n: z.number().default(Math.random()), in: z.string().default(process.cwd() + "/data") });
export const B = type({ n: ["number", "=", () => 4], list: type("string[]").default(() => []) });
${toolsFor("A")}${echo("useB", "_input: typeof B.infer")}`;
  const [first, second] = [await projectOf(source).read(), await projectOf(source).read()];
  expect(propertiesOf(first.tools)).toEqual(propertiesOf(second.tools));
  expect(propertiesOf(first.tools).useA.in.default).toBe("./data");
  expect(propertiesOf(first.tools).useB).toEqual({
    n: { type: "number", computesDefault: true },
    list: { type: "array", items: { type: "string" }, computesDefault: true },
  });
  expect(codesByTool(first.findings)).toEqual({ useA: ["schema-may-differ"] });
});

test("a text that the source spells out is published as it is, even where it is the project's folder", async () => {
  const project = projectOf(`${ZOD}export const A = z.object({ page: z.enum(["ROUTE"]) });\n${toolsFor("A")}`);
  const route = `${project.dir}/settings`;
  project.edit("src/tools.ts", '"ROUTE"', JSON.stringify(route));
  const { tools, findings } = await project.read();
  expect([findings, tools[0].input.properties.page.enum]).toEqual([[], [route]]);
});

test("a schema that cannot be evaluated gets a finding with its place and the next step", async () => {
  const source = `${ZOD}const Hidden = z.object({ n: z.number() });
function broken(): number { throw new Error("no limit today"); }
const LIMIT = broken();
export const Throws = z.object({ n: z.number().max(LIMIT) });
const env = z.object({ REGIONS: z.string(), PORT: z.string().default("1") }).parse(process.env);
export const Needy = z.object({ region: z.enum(env.REGIONS.split(",")) });
export const Exits = z.object({ n: z.number().max(process.exit(1)) });
const late = await Promise.resolve(1);
export const Waits = z.object({ n: z.number().max(late) });
export const Fine = z.object({ n: z.number() });
${toolsFor("Hidden", "Throws", "Needy", "Exits", "Waits", "Fine", "Missing")}`;
  const { tools, findings } = await projectOf(source).read();
  expect(tools.map(({ name }) => name)).toEqual(["useFine"]);
  const about = (name) => findings.find((one) => one.tool === `use${name}`);
  const said = (code, line, message, next) => ({
    code,
    file: "src/tools.ts",
    line,
    message: expect.stringMatching(message),
    next: expect.stringMatching(next),
  });
  expect(about("Hidden")).toMatchObject(said("schema-not-exported", 3, /`Hidden` is not exported/, /export/));
  expect(about("Throws")).toMatchObject(said("schema-failed", 5, /`Throws`.*no limit today/, /Fix/));
  expect(about("Needy")).toMatchObject(said("schema-failed", 7, /environment variables REGIONS, PORT/, /fallback/));
  expect(about("Exits")).toMatchObject(said("schema-failed", 9, /process.exit/, /Fix/));
  expect(about("Waits")).toMatchObject(said("schema-failed", 10, /await/, /Fix/));
  expect(about("Missing").code).toBe("unresolved-type");
});

test("a schema that never finishes is stopped", async () => {
  TIME_LIMIT.base = 1000;
  const source = `${ZOD}function spin(): number { for (;;); }\nexport const A = z.object({ n: z.number().max(spin()) });\n${toolsFor("A")}`;
  const { findings } = await projectOf(source).read();
  expect(findings).toMatchObject([{ code: "schema-failed", line: 4, message: expect.stringContaining("time limit") }]);
});

test("a schema is evaluated again only when its own code changes, and a failure leaves the output whole", async () => {
  const schema = `${ZOD}import { mark } from "./mark.js";\nimport { MOST } from "./limits.js";\nexport const A = z.object({ n: z.number().max((mark("run"), MOST)) });\n`;
  const project = projectOf(`${ZOD}import type { A } from "./schema.js";\n${toolsFor("A")}`, {
    // Otherwise the first run would make this folder for its cache, which changes where packages are looked for.
    "node_modules/.keep": "",
    "src/schema.ts": schema,
    "src/mark.ts": MARK,
    "src/limits.ts": "export const MOST = 5;\n",
  });
  const most = () => project.manifest().tools[0].inputSchema.properties.n.maximum;
  await project.command([]);
  project.edit("src/tools.ts", "Fetch a record.", "Fetch one record.");
  await project.command([]);
  expect([project.text("marks.txt"), most()]).toEqual(["run ", 5]);
  project.edit("src/limits.ts", "5", "6");
  await project.command([]);
  expect([project.text("marks.txt"), most()]).toEqual(["run run ", 6]);
  const before = project.snapshot();
  project.edit("src/limits.ts", "6", "(null as any).most");
  expect((await project.command([], 1)).text).toContain("src/limits.ts:1");
  expect(project.snapshot()).toEqual(before);
});

test("a parameter that is wholly one schema loads none of its library's declarations", async () => {
  const { observations } = await projectOf(
    `${ZOD}export const A = z.object({ n: z.number() });\n${toolsFor("A")}`,
  ).read();
  expect(Object.keys(observations).filter((key) => /^text:.*\/zod\/.*\.d\.c?ts$/.test(key))).toHaveLength(1);
});

test("a package's schema is enforced if it is exported, and read as its type if it is private", async () => {
  const source = `${ZOD}import type { Open, OpenType, Secret } from "shapes";
${echo("direct", "_input: z.infer<typeof Open>")}${echo("aliased", "_input: OpenType")}${echo("secret", "_input: Secret")}`;
  const type = "z.ZodObject<{ n: z.ZodNumber; extra: z.ZodOptional<z.ZodAny> }>";
  const { findings, issues, receives } = await toolsOf(source, {
    "node_modules/shapes/package.json":
      '{ "name": "shapes", "version": "1.0.0", "type": "module", "exports": "./index.js" }',
    "node_modules/shapes/index.js": `${ZOD}export const Open = z.object({ n: z.number().min(1), extra: z.any().optional() });`,
    "node_modules/shapes/index.d.ts": `${ZOD}export declare const Open: ${type};
declare const Private: ${type};
export type OpenType = z.infer<typeof Open>;
export type Secret = z.infer<typeof Private>;
export {};`,
  });
  expect(findings).toEqual([]);
  for (const name of ["direct", "aliased"])
    expect(await issues(name, { n: 0 })).toEqual(["n: must be at least 1, got 0"]);
  expect(await receives("secret", { n: 0, extra: [1] })).toEqual([{ n: 0, extra: [1] }]);
});

test("a schema is found in a namespace, a class, a default export and JavaScript", async () => {
  const source = `${ZOD}import type Main from "./main.js";
export namespace Shapes { export const A = z.object({ n: z.number().min(1) }); export type A = z.infer<typeof A>; }
export class Holder { static schema = z.object({ n: z.number().min(2) }); }
const B = z.object({ n: z.number().min(3) });
export { B as Renamed };
${echo("a", "_input: Shapes.A")}${echo("b", "_input: z.infer<(typeof Holder)['schema']>")}${echo("c", "_input: ReturnType<typeof B.parse>")}${echo("d", "_input: z.infer<typeof Main>")}`;
  const script = `${ZOD}export const E = z.object({ n: z.number().min(5) });\n${tool("export function e(input) { return input.n; }", "@param {z.infer<typeof E>} input")}`;
  const project = projectOf(source, {
    "src/main.ts": `${ZOD}export default z.object({ n: z.number().min(4) });`,
    "src/script.js": script,
    "tsconfig.json": '{ "compilerOptions": { "module": "nodenext", "allowJs": true, "strict": true } }',
  });
  const { tools, findings } = await project.read();
  expect(findings).toEqual([]);
  expect(Object.values(propertiesOf(tools)).map(({ n }) => n.minimum)).toEqual([1, 2, 3, 4, 5]);
});

test("a schema's type in a result is read as a type, and its z.any() is a written any", async () => {
  const source = `${ZOD}const Found = z.object({ id: z.string().min(9), meta: z.any() });
${tool('export function find(): z.infer<typeof Found> { const row = { id: "a", meta: [1], extra: 2 }; received([]); return row; }')}`;
  const { findings, call } = await toolsOf(source);
  expect([findings, JSON.parse((await call("find", {})).content)]).toEqual([[], { id: "a", meta: [1] }]);
});

test("a config or a comment that names the rule inferred-type still opens", async () => {
  const project = createProject({
    "src/tools.ts": tool("export function find(): string { return ''; }", "@lintIgnore inferred-type"),
    "toolcast.config.json": '{ "lint": { "inferred-type": "error" } }',
  });
  expect((await project.command(["lint"])).text).not.toContain("inferred-type");
});
