// A build drops the decorators and initializers of a sibling's classes, which must count all the same.
import { beforeAll, describe, expect, test } from "vitest";
import { textsIn } from "../../src/files/disk.js";
import { createProject, tool, tsconfig } from "../support/project.js";

const OPTIONS = { experimentalDecorators: true, noCheck: true, paths: { "@/*": ["./src/*"] } };
const IMPORTS = `import { Exclude, Expose, Transform } from "class-transformer";
import { IsEnum, IsIn, IsOptional, IsUUID, Max, MinLength } from "class-validator";\n`;

function withSibling(files) {
  const project = createProject({
    "tsconfig.json": tsconfig(OPTIONS),
    "../dto/package.json": '{ "name": "dto", "exports": "./dist/index.js" }',
    "../dto/tsconfig.json": tsconfig({ ...OPTIONS, composite: true, verbatimModuleSyntax: false }),
    ...files,
  });
  project.link("node_modules/dto", project.path("../dto"));
  return project;
}

describe("a built sibling is read as a referenced one is", () => {
  // Each row has the class `T`, and the properties that it is to give.
  const inputs = [
    ["class T { @Max(5) n!: number }", { n: { maximum: 5 } }],
    ["class T { constructor(@Max(5) public n: number) {} }", { n: { maximum: 5 } }],
    ["class T { @Max(LIMIT) n!: number }", { n: { maximum: 7 } }],
    ["class T { @Max(PACKAGED) n!: number }", { n: { maximum: 8 } }],
    ["class T { @Few(3) n!: number }", { n: { maximum: 3 } }],
    ["class T { @MinLength(2) static n = ''; @Max(5) n!: number }", { n: { maximum: 5 } }],
    ["class B { @Max(5) n!: number }\nexport class T extends B {}", { n: { maximum: 5 } }],
    ["class T { @IsEnum(Role) n!: Role }", { n: { enum: ["admin", "user"] } }],
    ["class T { @IsIn(['a', 'b']) n!: string }", { n: { pattern: "^(?:a|b)$" } }],
    ["class T { @IsUUID('4') n!: string }", { n: { format: "uuid" } }],
    ["class T { @IsOptional() n: number = LIMIT }", { n: { default: 7 } }],
    ["class T { n?: Role = Role.User }", { n: { default: "user" } }],
    ["class T { constructor(public n: number | undefined = 10) {} }", { n: { default: 10 } }],
    ["class T { n?: number; constructor(o: { n?: number } = {}) { this.n = o.n ?? 4; } }", { n: { default: 4 } }],
    ["class T { n?: number = Date.now() }", { n: { type: "number" } }, "type-left-out"],
    ["class T { n = 1; @Exclude() admin?: boolean }", { n: {} }],
    ["class T { @IsIn(['a']) n!: 'a' | 'b' }", undefined, "unsupported-type"],
    ["class T { @Max(Date.now()) n!: number }", undefined, "unsupported-type"],
  ];
  const outputs = [
    ["class T { n = 1; @Exclude() ssn = '' }"],
    ["class T { n = 1; @Secret() ssn = '' }"],
    ["class T { n = 1; constructor(@Exclude() readonly ssn: string) {} }"],
    ["class T { n = 1; @Exclude() get ssn() { return ''; } }"],
    ["class T { n = 1; get ssn() { return ''; } @Exclude() set ssn(_: string) {} }"],
    ["@Exclude() class B { @Expose() n = 1; ssn = '' }\nexport class T extends B {}"],
    ["class T { n = 1; @Transform(() => '***') ssn = '' }", "type-left-out"],
    ["class B { n = 1 }\nexport class T extends WithSecret(B) {}"],
    [
      "class B { n = 1; @Exclude() ssn = '' }\nexport const copy = async () => [{ ...new B() }];\nexport type T = Awaited<ReturnType<typeof copy>>[0];",
    ],
    [
      "class B { n = 1; @Exclude() ssn = '' }\nexport const copy = () => ({ ...same(new B()) });\nexport type T = ReturnType<typeof copy>;",
    ],
    ...[
      "export const all = Object.fromEntries([['a', { ...new B() }]]);\nexport type T = (typeof all)[string];",
      "export const { a: first, b: copy } = { a: 1, b: { ...new B() } };\nexport type T = typeof copy;",
      "export default () => ({ ...new B() });\nexport type T = ReturnType<typeof import('./SELF.js').default>;",
    ].map((source) => [`class B { n = 1; @Exclude() ssn = '' }\n${source}`]),
  ].map(([source, code]) => [source, { n: {} }, code]);
  const rows = [...inputs, ...outputs];
  const files = {
    "../node_modules/limits/index.d.ts":
      "export declare const PACKAGED = 8;\nexport declare function same<T>(value: T): T;",
    "src/shared/index.ts": "export const LIMIT = 99;",
    "../dto/src/shared/index.ts": 'export * from "@/shared/all.js";',
    "../dto/src/shared/all.ts": `${IMPORTS}export const LIMIT = 7;
      export const Few = (max: number) => Max(max);
      export const Secret = () => Exclude();
      export function WithSecret<B extends new (...args: any[]) => object>(Base: B) {
        class Mixed extends Base { @Exclude() ssn = ""; }
        return Mixed;
      }`,
    "../dto/src/role.ts": 'export enum Role { Admin = "admin", User = "user" }',
    "../dto/src/index.ts": `export * from "./shared/all.js";\n${rows.map((_, at) => `export type { T as T${at} } from "./t${at}.js";`).join("\n")}
      export class Paged { constructor(public n: number | undefined = 10) {} }`,
    "src/own.ts": `import { Few, Paged, Secret } from "dto";\nconst MOST = 4;
      class Query extends Paged { @Few(MOST) m!: number; constructor() { super(20); } }
      class Row { n = 1; @Secret() ssn = "" }\n${tool("export function own(value: Query): Row { return null!; }")}`,
  };
  for (const [at, [source]] of rows.entries()) {
    const signature = at < inputs.length ? `(value: T${at}): void {}` : `(): T${at} { return null!; }`;
    files[`src/f${at}.ts`] = `import type { T${at} } from "dto";\n${tool(`export function f${at}${signature}`)}`;
    files[`../dto/src/t${at}.ts`] = `${IMPORTS}import { Few, LIMIT, Secret, WithSecret } from "@/shared/index.js";
      import { PACKAGED, same } from "limits";\nimport { Role } from "./role.js";\n${source.replace(/^class T/, "export $&").replace("SELF", `t${at}`)}`;
  }

  let [built, referenced] = [];
  beforeAll(async () => {
    const project = withSibling(files);
    await project.compile("--project", "../dto");
    built = await project.read();
    project.write("tsconfig.json", tsconfig(OPTIONS, { references: [{ path: "../dto" }] }));
    referenced = await project.read();
  });

  function resultOf({ tools, findings }, name) {
    const { input, output } = tools.find((one) => one.name === name) ?? {};
    const own = findings.filter((one) => one.tool === name);
    return { input, output, findings: own.map(({ code, file, line, column }) => ({ code, file, line, column })) };
  }

  test.each(rows.map(([source, properties, code], at) => ({ source, properties, code, at })))(
    "$source",
    ({ properties, code, at }) => {
      const result = resultOf(built, `f${at}`);
      expect(result.findings.map((one) => one.code)).toEqual(code ? [code] : []);
      expect(result).toEqual(resultOf(referenced, `f${at}`));
      if (!properties) return;
      const found = (at < inputs.length ? result.input : result.output).properties;
      expect(found).toMatchObject(properties);
      expect(Object.keys(found)).toEqual(["n"]);
    },
  );

  test("the project's own class uses the sibling's wrappers and extends its class", () => {
    const { input, output } = resultOf(built, "own");
    expect(input.properties).toMatchObject({ n: { default: 20 }, m: { maximum: 4 } });
    expect(Object.keys(output.properties)).toEqual(["n"]);
  });
});

const ECHO = `import type { User } from "dto";\n${tool("export function echo(user: User): User { return user; }")}`;
const USER = `${IMPORTS}import { LIMIT } from "./limit.js";\nimport { Secret } from "./secret.js";
  export class User { @Max(LIMIT) n!: number; @Secret() ssn?: string }`;
const PARTS = {
  "src/tools.ts": ECHO,
  "../dto/src/index.ts": 'export * from "./user.js";',
  "../dto/src/user.ts": USER,
  "../dto/src/limit.ts": "export const LIMIT = 5;",
  "../dto/src/secret.ts": `${IMPORTS}export const Secret = () => Exclude();`,
};
const codesOf = async (project) => (await project.read()).findings.map(({ code }) => code);

test("an edit to a class, a constant or a wrapper in the sibling's source is noticed without a build", async () => {
  const project = withSibling(PARTS);
  await project.compile("--project", "../dto");
  async function properties() {
    await project.command([]);
    return project.manifest().tools[0].inputSchema.properties;
  }
  expect(await properties()).toEqual({ n: { type: "number", maximum: 5 } });
  project.edit("../dto/src/limit.ts", "5", "6");
  expect((await properties()).n.maximum).toBe(6);
  project.edit("../dto/src/secret.ts", "Exclude()", "Expose()");
  expect(await properties()).toHaveProperty("ssn");
  project.edit("../dto/src/user.ts", "@Max(LIMIT)", "@Max(2)");
  expect((await properties()).n.maximum).toBe(2);
});

test("a decorated class or property whose source is gone is an error", async () => {
  const project = withSibling(PARTS);
  await project.compile("--project", "../dto");
  project.edit("../dto/src/user.ts", "ssn", "taxId");
  expect((await project.read()).findings).toMatchObject([
    { code: "unknown-tags", file: "../dto/dist/user.d.ts", line: 3 },
  ]);
  project.remove("../dto/src");
  expect(await codesOf(project)).toEqual(["unknown-tags"]);
  project.write("../dto/dist/user.js", "exports.User = class {};");
  expect(await codesOf(project)).toEqual([]);
});

test("a class that a bundler rolled up keeps its decorators, and is not taken for a plain namesake", async () => {
  const project = withSibling({
    ...PARTS,
    "../dto/tsconfig.json": "{}",
    "../dto/dist/index.d.ts": "declare class User { n: number; ssn?: string }\nexport { User };",
  });
  await project.generate();
  expect(project.manifest().tools[0].inputSchema.properties).toEqual({ n: { type: "number", maximum: 5 } });
  project.write("../dto/src/limit.ts", "export const LIMIT = 5;\nclass User { n: number; ssn?: string }");
  expect(await codesOf(project)).toEqual(["unknown-tags"]);
});

const taking = (type) =>
  `import type * as dto from "dto";\n${tool(`export function take(value: dto.${type}): void {}`)}`;
const giving = (type) =>
  `import type * as dto from "dto";\n${tool(`export function give(): dto.${type} { return null!; }`)}`;
const keysOf = async (project) => {
  const { tools, findings } = await project.read();
  expect(findings).toEqual([]);
  return Object.keys(tools[0].output.properties);
};
const HIDING = `${IMPORTS}export class User { n = 1; @Exclude() ssn = "" }`;
const BUNDLE = {
  "src/tools.ts": giving("User"),
  "../dto/tsconfig.json": "{}",
  "../dto/dist/index.d.ts": `declare class User { n: number; ssn: string }
    declare class Money { n: number }\nexport { Money, User };`,
};
const SCRIPT = `import { Exclude } from "class-transformer";
  var User = class {};\n__decorateClass([Exclude()], User.prototype, "ssn", 2);\nvar Money = class {};`;

test.each(["process.env.REGION", "__VERSION__"])("an initializer that uses a global is computed: %s", async (value) => {
  const project = withSibling({
    "src/tools.ts": taking("Query"),
    "../dto/src/index.ts": `export class Query { region?: string = ${value} }`,
  });
  await project.compile("--project", "../dto");
  expect(await codesOf(project)).toEqual(["type-left-out"]);
});

test("the search of a bundle's source follows `export * as`", async () => {
  const project = withSibling({
    ...BUNDLE,
    "../dto/src/index.ts": 'export * as users from "./user.js";',
    "../dto/src/user.ts": HIDING,
    "../dto/examples/user.ts": "class User { n = 1; ssn = '' }",
  });
  expect(await keysOf(project)).toEqual(["n"]);
});

test.each(["src/main.ts", "lib/index.ts", "index.ts"])("a bundle may begin at %s", async (entry) => {
  const project = withSibling({
    ...BUNDLE,
    "../dto/dist/index.js": SCRIPT,
    "../dto/user.test.ts": "class User { n = 1; ssn = '' }",
    [`../dto/${entry}`]: `${HIDING}\nexport class Money { n = 1 }`,
  });
  expect(await keysOf(project)).toEqual(["n"]);
  project.write("src/tools.ts", giving("Money"));
  expect(await keysOf(project)).toEqual(["n"]);
});

test("a bundled default class needs no name", async () => {
  const project = withSibling({
    ...BUNDLE,
    "../dto/dist/index.d.ts":
      "declare class export_default { n: number; ssn: string }\nexport { export_default as User };",
    "../dto/src/index.ts": 'export { default as User } from "./user.js";',
    "../dto/src/user.ts": HIDING.replace("class User", "default class"),
  });
  expect(await keysOf(project)).toEqual(["n"]);
});

test("source that appears or changes anywhere in the package is noticed", async () => {
  const project = withSibling({ ...BUNDLE, "../dto/lib/other.ts": "export {};" });
  async function keys() {
    await project.command([]);
    await project.command(["check"]);
    return Object.keys(project.manifest().tools[0].outputSchema.properties);
  }
  expect(await keys()).toEqual(["n", "ssn"]);
  project.write("../dto/lib/user.ts", HIDING);
  expect(await keys()).toEqual(["n"]);
  project.edit("../dto/lib/user.ts", "@Exclude()", "");
  expect(await keys()).toEqual(["n", "ssn"]);
});

test("namesakes without decorators matter only to an argument that loses a default", async () => {
  const project = withSibling({
    "src/tools.ts": giving("Csv"),
    "../dto/tsconfig.json": "{}",
    "../dto/src/index.ts": 'export { Options as Csv } from "./csv.js";\nexport { Options as Tsv } from "./tsv.js";',
    "../dto/src/csv.ts": "export class Options { header = true; sep?: string = ',' }",
    "../dto/src/tsv.ts": "export class Options { header = true; sep?: string = ' ' }",
    "../dto/dist/index.js": SCRIPT,
    "../dto/dist/index.d.ts": `declare class Options$1 { header: boolean; sep?: string }
      declare class Options { header: boolean; sep?: string }\nexport { Options$1 as Csv, Options as Tsv };`,
  });
  expect(await keysOf(project)).toEqual(["header", "sep"]);
  project.write("src/tools.ts", taking("Csv"));
  expect((await project.read()).findings).toMatchObject([
    { code: "type-left-out", message: expect.stringContaining("`sep` was bundled") },
  ]);
});

test.each(["dist/index.js", "dist/chunk-1.js", "esm/user.js"])(
  "without source, only a class that %s decorates is an error",
  async (script) => {
    const project = withSibling({ ...BUNDLE, "../dto/dist/index.js": "", [`../dto/${script}`]: SCRIPT });
    expect(await codesOf(project)).toEqual(["unknown-tags"]);
    project.write("src/tools.ts", giving("Money"));
    expect(await codesOf(project)).toEqual([]);
    project.write(`../dto/${script}`, SCRIPT.replaceAll("User", "a").replace("Money", "b"));
    expect(await codesOf(project)).toEqual(["unknown-tags"]);
  },
);

test("a format's own package.json does not hide the source", async () => {
  const project = withSibling({
    ...BUNDLE,
    "../dto/dist/package.json": '{ "type": "module" }',
    "../dto/src/index.ts": HIDING,
  });
  expect(await keysOf(project)).toEqual(["n"]);
});

test.each(["tsconfig.lib.json", "tsconfig.esm.json"])("a wrapper is imported through the paths of %s", async (name) => {
  const project = withSibling({
    ...BUNDLE,
    "../dto/tsconfig.json": JSON.stringify({ files: [], references: [{ path: `./${name}` }] }),
    [`../dto/${name}`]: tsconfig(OPTIONS),
    "../dto/src/index.ts": 'import { Secret } from "@/secret.js";\nexport class User { n = 1; @Secret() ssn = "" }',
    "../dto/src/secret.ts": PARTS["../dto/src/secret.ts"],
  });
  expect(await keysOf(project)).toEqual(["n"]);
  project.edit(`../dto/${name}`, "@/*", "~/*");
  expect(await codesOf(project)).toEqual(["unknown-tags"]);
});

test("a constant that another file of the sibling changes gives no default", async () => {
  const project = withSibling({
    "src/tools.ts": taking("Query"),
    "../dto/src/index.ts": 'export * from "./query.js";\nimport "./more.js";',
    "../dto/src/query.ts": "export const SIZES = [1];\nexport class Query { sizes?: number[] = SIZES }",
    "../dto/src/more.ts": 'import { SIZES } from "./query.js";\nSIZES.push(2);',
  });
  await project.compile("--project", "../dto");
  expect(await codesOf(project)).toEqual(["type-left-out"]);
});

test.each([
  ["export const make = () => ({ ...same({ n: 1 }) });\nexport type T = ReturnType<typeof make>;", "limits/index.d.ts"],
  [`${IMPORTS}export class T { @Max(5) n?: number = 3 }`, "src/limit.ts"],
  [`${IMPORTS}export class T { @Max(LIMIT) n?: number }`, "src/other.ts"],
])("only what is needed is loaded for %s", async (source, needless) => {
  const project = withSibling({
    "src/tools.ts": taking("T"),
    "../node_modules/limits/index.d.ts": "export declare function same<T>(value: T): T;",
    "../dto/src/index.ts": 'export * from "./t.js";\nexport * from "./other.js";',
    "../dto/src/t.ts": `import { same } from "limits";\nimport { LIMIT } from "./limit.js";\n${source}`,
    "../dto/src/limit.ts": "export const LIMIT = 5;",
    "../dto/src/other.ts": "export {};",
  });
  await project.compile("--project", "../dto");
  const { findings, observations } = await project.read();
  expect(findings).toEqual([]);
  const texts = textsIn(observations);
  expect(texts.filter((path) => path.endsWith("dto/src/t.ts"))).toHaveLength(1);
  expect(texts.filter((path) => path.endsWith(needless))).toEqual([]);
});
