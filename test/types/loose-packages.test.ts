// Packages whose declarations name types that nobody installed, as PGlite's name Emscripten's.
import { expect, test } from "vitest";
import { createProject, tool } from "../support/project.js";

const PACKAGE = `export declare class Client { module: EmscriptenModule; query(): void }
export declare function connect(options?: { fs?: FS }): { client: Client; find(): Promise<{ id: number; name: string }>; stat(): FS };
export interface Pool extends EmscriptenModule { find(): Promise<{ id: number; name: string }> }
export declare const pool: Pool;
export declare function retry<T>(pool: Pool, work: () => Promise<T>): Promise<T>;`;

test("a type that a call of such a package gives is read, unless it rests on a missing name", async () => {
  const project = createProject({
    "node_modules/orm/package.json": '{ "name": "orm", "types": "index.d.ts" }',
    "node_modules/orm/index.d.ts": PACKAGE,
    "src/tools.ts": `import { connect, pool, retry } from "orm";
const db = connect();
const find = () => db.find();
const retried = () => retry(pool, () => db.find());
const stat = () => db.stat();
type Row = Awaited<ReturnType<typeof find>>;
${tool('export const rename = (name: Row["name"]): Pick<Row, "id"> => ({ id: name.length });')}
${tool('export const retitle = (name: Awaited<ReturnType<typeof retried>>["name"]) => name;')}
${tool("export const uninjected = (_db: typeof db) => 1;")}
${tool("export const broken = (_stat: ReturnType<typeof stat>) => 1;")}`,
  });
  const { tools, findings } = await project.read();
  expect(tools).toMatchObject(
    ["rename", "retitle"].map((name) => ({ name, input: { properties: { name: { type: "string" } } } })),
  );
  expect(Object.keys(tools[0].output.properties)).toEqual(["id"]);
  const codesOf = (name) => [...new Set(findings.filter((one) => one.tool === name).map(({ code }) => code))];
  expect([codesOf("uninjected"), codesOf("broken")]).toEqual([["unsupported-type"], ["unresolved-type"]]);
});

test("a missing name that the checker hides in what a call gives is reported", async () => {
  const results = [
    "keyof Missing",
    "Keys<Alias>",
    "Derived",
    'Omit<Missing, "a">',
    "Partial<Missing>",
    "Record<Missing, string>",
    "{ [Key in keyof Missing]: string }",
    'Missing extends string ? "a" : "b"',
    "`on${Missing}`",
    "{ key: keyof Missing }",
    "ReturnType<typeof get0>",
  ];
  const bodies = [
    ...results.map((_, index) => `orm.get${index}()`),
    "call0()",
    "Promise.resolve(orm.get0())",
    "orm.list().filter(Boolean)",
    "new orm.Row()",
  ];
  const types = [
    ...bodies.map((_, index) => `Awaited<ReturnType<typeof call${index}>>`),
    'ReturnType<typeof box>["key"]',
  ];
  const project = createProject({
    "node_modules/orm/package.json": '{ "name": "orm", "types": "index.d.ts" }',
    "node_modules/orm/index.d.ts": `import type { Missing } from "not-installed";
type Alias = Missing;
type Keys<T> = keyof T;
interface Derived extends Missing { name: string }
interface Box<T> { value: T; key: keyof Missing }
export declare class Row extends Missing { name: string }
export declare function list(): Derived[];
export declare function box(): Box<string>;
export declare class Client extends Missing { key: keyof Missing; count(): number }
export declare function connect(): Client;
${results.map((type, index) => `export declare function get${index}(): ${type};`).join("\n")}`,
    "src/tools.ts": `import * as orm from "orm";
const box = () => orm.box();
const count = () => orm.connect().count();
${bodies.map((body, index) => `const call${index} = () => ${body};`).join("\n")}
${types.map((type, index) => tool(`export function use${index}(_value: ${type}): void {}`)).join("")}
${tool("export function sound(_value: ReturnType<typeof count>): void {}")}`,
  });
  const { tools, findings } = await project.read();
  const isReported = (index) => findings.some((one) => one.tool === `use${index}` && one.code === "unresolved-type");
  expect(types.filter((_, index) => !isReported(index))).toEqual([]);
  expect(tools.map(({ name }) => name)).toEqual(["sound"]);
});
