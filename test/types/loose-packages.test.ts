// Packages whose declarations name types that nobody installed, as PGlite's name Emscripten's.
import { expect, test } from "vitest";
import { createProject, tool } from "../support/project.js";

const PACKAGE = `export declare class Client { module: EmscriptenModule; query(): void }
export declare function connect(options?: { fs?: FS }): { client: Client; find(): Promise<{ id: number; name: string }>; stat(): FS };`;

test("a type that a call of such a package gives is read, unless it rests on a missing name", async () => {
  const project = createProject({
    "node_modules/orm/package.json": '{ "name": "orm", "types": "index.d.ts" }',
    "node_modules/orm/index.d.ts": PACKAGE,
    "src/tools.ts": `import { connect } from "orm";
const db = connect();
const find = () => db.find();
const stat = () => db.stat();
type Row = Awaited<ReturnType<typeof find>>;
${tool('export const rename = (name: Row["name"]): Pick<Row, "id"> => ({ id: name.length });')}
${tool("export const uninjected = (_db: typeof db) => 1;")}
${tool("export const broken = (_stat: ReturnType<typeof stat>) => 1;")}`,
  });
  const { tools, findings } = await project.read();
  expect(tools).toMatchObject([{ name: "rename", input: { properties: { name: { type: "string" } } } }]);
  expect(Object.keys(tools[0].output.properties)).toEqual(["id"]);
  const codesOf = (name) => [...new Set(findings.filter((one) => one.tool === name).map(({ code }) => code))];
  expect([codesOf("uninjected"), codesOf("broken")]).toEqual([["unsupported-type"], ["unresolved-type"]]);
});
