import { beforeAll, describe, expect, test } from "vitest";
import { tool } from "../support/project.js";
import { codesByTool, echo, projectOf, toolsOf } from "./support.js";

const ZOD = 'import { z } from "zod";\n';
const CONNECT = 'function connect(): number { if (!process.env["VITEST"]) throw new Error("connected"); return 1; }\n';
const upTo = (most) => `z.object({ n: z.number().max(${most}) })`;

/** For each tool: the declarations, and the type of its parameter. Each allows an `n` of at most 5. */
const BESIDE_A_CONNECTION = {
  inObject: [`export const api = { schema: ${upTo(5)}, db: connect() };`, "api.schema"],
  inClass: [
    `export class Service { static db = connect(); static most = 2 + 3; static schema = ${upTo("this.most")} }`,
    "Service.schema",
  ],
  inNamespace: [
    `export namespace Orders { const db = connect(), most = 2 + 3; connect(); export const schema = ${upTo("most")}, all = db }`,
    "Orders.schema",
  ],
  fromSettings: [
    `const db = connect(); const settings = Object.freeze({ db, limits: { most: Number("5"), db: connect() } } as const);
    export const A = ${upTo("settings.limits.most")};`,
    "A",
  ],
  assignedLater: [
    `const config = { most: 1, db: 0 }; config.db = connect(); config.most = 5; export const B = ${upTo("config.most")};`,
    "B",
  ],
  besideAwait: [
    `const app = { most: 5, db: await Promise.resolve(connect()) }; export const E = ${upTo("app.most")};`,
    "E",
  ],
  inBranch: [`let most = 1; if (most) { connect(); most = 5; } export const C = ${upTo("most")};`, "C"],
  shapeAssigned: [
    "const shape = {} as { n: z.ZodNumber }; shape.n = z.number().max(5); export const D = z.object(shape);",
    "D",
  ],
};

describe("a schema beside other values", () => {
  let tools: Awaited<ReturnType<typeof toolsOf>>;
  beforeAll(async () => {
    const each = Object.entries(BESIDE_A_CONNECTION);
    const source = each.map(([name, [code, value]]) => `${code}\n${echo(name, `input: z.infer<typeof ${value}>`)}`);
    tools = await toolsOf(ZOD + CONNECT + source.join("\n"));
  });

  test.each(Object.keys(BESIDE_A_CONNECTION))("%s is read without connecting", async (name) => {
    expect(tools.findings).toEqual([]);
    expect(tools.schema(name).properties.n.maximum).toBe(5);
    expect(await tools.issues(name, { n: 6 })).toEqual(["n: must be at most 5, got 6"]);
  });
});

test("`.openapi()` gives its description, though only the program's entry adds the method", async () => {
  const source = `${ZOD}declare module "zod" { interface ZodType { openapi(...values: unknown[]): this } }
  export const Find = z.object({ n: z.number().max(5).openapi({ description: "How many." }) }).openapi("Find");`;
  const project = projectOf(`${source}\n${echo("find", "input: z.infer<typeof Find>")}`);
  expect((await project.generate()).findings).toEqual([]);
  expect(project.manifest().tools[0].inputSchema.properties.n).toEqual({
    type: "number",
    description: "How many.",
    maximum: 5,
  });
});

test("the less usual ways to name a schema's type keep its rules", async () => {
  const tools = await toolsOf(`${ZOD}import { type } from "arktype";
  export const Small = z.number().max(5), Row = ${upTo(5)}, Ark = type("number <= 5");
  type Row = z.infer<typeof Row>;
  type Output<S> = S extends z.ZodType<infer O> ? O : never;
  export class Dto implements Row { n!: number }
  ${echo("conditional", "n: Output<typeof Small>")}
  ${echo("awaited", "n: Awaited<ReturnType<typeof Small.parseAsync>>")}
  ${echo("ark", "n: typeof Ark.t")}
  ${echo("implemented", "dto: Dto")}`);
  for (const name of ["conditional", "awaited", "ark", "implemented"])
    expect(await tools.issues(name, { n: 6 }), name).toEqual(["n: must be at most 5, got 6"]);
});

test("a constraint or a guard on a schema's variable is an error, and one on a constant is not", async () => {
  const { findings } = await projectOf(`${ZOD}
  /** @maximum 5 */
  export const Cents = z.number();
  /** @injected */
  const UserId = z.string();
  export const Owned = z.object({ userId: UserId });
  /** @minimum 1 */
  const MOST = 5;
  /** @internal
   * @maximum 5 */
  export const Plain = ${upTo("MOST")};
  ${echo("bounded", "n: z.infer<typeof Cents>")}
  ${echo("owned", "input: z.infer<typeof Owned>")}
  ${echo("plain", "input: z.infer<typeof Plain>")}`).read();
  expect(codesByTool(findings)).toEqual({ bounded: ["misplaced-tag"], owned: ["misplaced-tag"] });
});

test("a type from a library that cannot be read is an error", async () => {
  const { findings } = await projectOf(`import * as yup from "yup";
  import * as struct from "superstruct";
  export const A = yup.object({ n: yup.number().max(5).required() }), B = struct.max(struct.number(), 5);
  ${echo("inferred", "input: yup.InferType<typeof A>")}
  ${echo("member", 'input: (typeof A)["__outputType"]')}
  ${echo("structured", "n: struct.Infer<typeof B>")}
  ${echo("typed", "n: typeof B.TYPE")}`).read();
  const refused = ["schema-not-enforced"];
  expect(codesByTool(findings)).toEqual({ inferred: refused, member: refused, structured: refused, typed: refused });
  for (const { next } of findings) expect(next).toContain("Write the type by hand");
});

test("a guard holds from a spread object, and from an interface that is merged with the class", async () => {
  const guarded = "/**\n * Charge.\n * @requiresApproval\n */\n";
  const { loaded } = await toolsOf(`const base = { ${guarded}spread(n: number): void { received([n]); } };
  export const billing = { ...base, ${tool("spread(n: number): void { received([n]); }")} };
  interface Guarded { ${guarded}merged(n: number): void }
  export interface Cards extends Guarded {}
  export class Cards { ${tool("merged(n: number): void { received([n]); }")} }`);
  expect(loaded.registry.tools.map(({ requiresApproval }) => requiresApproval)).toEqual([true, true]);
});

test("of a CommonJS module, only what the schema needs runs, and an edit to that is seen", async () => {
  const declared = (name) => `import type { z } from "zod"; export const ${name}: z.ZodObject<{ n: z.ZodNumber }>;`;
  const project = projectOf(
    `${ZOD}import { Whole } from "./whole.cjs"; import { Named } from "./named.cjs";
    ${echo("whole", "input: z.infer<typeof Whole>")}${echo("named", "input: z.infer<typeof Named>")}`,
    {
      "src/shared.cjs": `function connect() { throw new Error("connected"); }
        connect(); exports.db = connect(); module.exports.most = 5;`,
      "src/whole.cjs": `const { z } = require("zod"); const { db, most: limit } = require("./shared.cjs");
        const Whole = ${upTo("limit")}; db.open(); module.exports = { Whole, db };`,
      "src/named.cjs": `Object.defineProperty(exports, "__esModule", { value: true }); exports.Named = exports.db = void 0;
        const { z } = require("zod"), shared = require("./shared.cjs");
        exports.db = shared.db; exports.Named = ${upTo("shared.most")};`,
      "src/whole.d.cts": declared("Whole"),
      "src/named.d.cts": declared("Named"),
    },
  );
  async function bounds() {
    expect((await project.generate()).findings).toEqual([]);
    return project.manifest().tools.map(({ inputSchema }) => inputSchema.properties.n.maximum);
  }
  expect(await bounds()).toEqual([5, 5]);
  project.edit("src/shared.cjs", "most = 5", "most = 6");
  expect(await bounds()).toEqual([6, 6]);
});

test("the `func` of a factory's method runs on the instance that it is given", async () => {
  const method = tool("price(units: number): number { return units * rate; }");
  const { loaded, project } = await toolsOf(
    `export function createBilling(rate: number) { received([]); return { ${method} }; }`,
  );
  expect(loaded.registry.get("price").func.call(loaded.createBilling(3), 2)).toBe(6);
  await project.compile();
});

test("a schema may use `import … = require` and `export =`", async () => {
  const project = projectOf(
    `import zod = require("zod"); import low = require("./low.js"); import high from "./high.js";
    export const Count = zod.number().min(low.least).max(high.most);
    ${echo("count", "n: zod.infer<typeof Count>")}`,
    {
      "package.json": "{}",
      "src/low.ts": "const limits = { least: 1 }; export = limits;",
      "src/high.ts": "export = { most: 5 };",
    },
  );
  await project.generate();
  expect(project.manifest().tools[0].inputSchema.properties.n).toEqual({ type: "number", minimum: 1, maximum: 5 });
});

describe("tags that a transform or a written type hides from the checker", () => {
  test("hold, each on its own property", async () => {
    const tools = await toolsOf(`${ZOD}
    export const Moved = z.object({
      /** @maximum 5 */
      n: z.number(),
      /** @hidden */
      admin: z.boolean().optional(),
      inner: z.object({ n: z.number() }),
    }).transform(({ n, inner }) => ({ n: n + inner.n }));
    interface Order {
      /** @maximum 5 */
      n: number;
    }
    export const Typed: z.ZodType<Order> = z.object({ n: z.number() });
    ${echo("moved", "input: z.infer<typeof Moved>")}${echo("typed", "input: z.infer<typeof Typed>")}`);
    expect(await tools.receives("moved", { n: 5, inner: { n: 6 } })).toEqual([{ n: 11 }]);
    expect(await tools.issues("moved", { n: 6, inner: { n: 1 } })).toEqual(["n: must be at most 5, got 6"]);
    expect(await tools.issues("moved", { n: 1, inner: { n: 1 }, admin: true })).toEqual([
      expect.stringMatching(/^admin/),
    ]);
    expect(await tools.issues("typed", { n: 6 })).toEqual(["n: must be at most 5, got 6"]);
  });

  test("are an error if they inject, as the schema needs the value first", async () => {
    const { findings } = await projectOf(`${ZOD}
    export const Moved = z.object({
      /** @injected */
      userId: z.string(),
    }).transform(({ userId }) => ({ who: userId }));
    ${echo("moved", "input: z.infer<typeof Moved>")}`).read();
    expect(codesByTool(findings)).toEqual({ moved: ["nested-injection"] });
  });
});

test("a mapped type over an object of schemas has each property judged by its own", async () => {
  const tools = await toolsOf(`${ZOD}
  export const route = { body: z.object({ name: z.string().min(1) }), id: z.coerce.number() };
  type Parsed<Parts extends Record<string, z.ZodType>> = { [Key in keyof Parts]: z.infer<Parts[Key]> };
  ${echo("handle", "request: Parsed<typeof route>")}`);
  expect(await tools.receives("handle", { body: { name: "a" }, id: "4" })).toEqual([{ body: { name: "a" }, id: 4 }]);
  expect(await tools.issues("handle", { body: { name: "" }, id: 4 })).toEqual([expect.stringMatching(/^body.name/)]);
});
