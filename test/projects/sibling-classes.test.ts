// A build drops the decorators and initializers of a sibling's classes, which must count all the same.
import { beforeAll, describe, expect, test } from "vitest";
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
      import { PACKAGED, same } from "limits";\nimport { Role } from "./role.js";\n${source.replace(/^class T/, "export $&")}`;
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
