// TypeORM and NestJS need the metadata that only the TypeScript compiler writes.
import { expect, test } from "vitest";
import { createProject, tsconfig } from "../support/project.js";

const METADATA = { experimentalDecorators: true, emitDecoratorMetadata: true, verbatimModuleSyntax: false };

test("writes the metadata of decorators as tsc would, and keeps the places in a stack", async () => {
  const project = createProject({
    "package.json": "{}",
    "tsconfig.json": tsconfig({ ...METADATA, strict: false, exactOptionalPropertyTypes: false }),
    "src/orm.ts": `export const types: string[] = [];
        Object.assign(Reflect, { metadata: (_key: string, type: Function) => () => void types.push(type.name) });
        export const Column = () => (_target: object, _key: string) => {};
        export enum Role { Admin = "admin" }
        export interface Address { city: string }`,
    "src/tools.ts": `import { Address, Column, Role, types } from "./orm.js";
        export class Row { @Column() role: Role; @Column() address: Address; @Column() born: Date | null; }
        /** Lists the columns. @tool */
        export function columns(): string { throw new Error(\`\${types} in \${__filename.slice(-8)}\`); }`,
  });
  expect((await project.cli(["call", "columns"], 1)).stderr).toContain(
    "String,Object,Date in tools.ts (src/tools.ts:4:",
  );
});

test.each([
  { noEmitHelpers: true, outFile: "all.js" },
  { importHelpers: true, target: "es5", sourceMap: true, mapRoot: "maps", allowJs: true },
])("a decorated file fits the files around it, with %j", async (options) => {
  const project = createProject({
    "tsconfig.json": tsconfig({ ...METADATA, ...options }),
    "src/user.ts": `export const types: string[] = [];
        Object.assign(Reflect, { metadata: (_key: string, type: Function) => () => void types.push(type.name) });
        const Column = (): PropertyDecorator => () => {};
        export const enum Role { Admin = "admin" }
        export class User extends Map { @Column() name?: string; }`,
    "src/tools.ts": `import { Role, types, User } from "./user.js";
        /** Names the admin. @tool */
        export function admin(): string { return \`\${Role.Admin} \${types} [\${Object.keys(new User())}]\`; }`,
  });
  const fields = "target" in options ? "" : "name";
  expect((await project.cli(["call", "admin"])).stdout).toContain(`admin String [${fields}]`);
});

test("a decorated file imports a type of the output, and an error in it has the line that was written", async () => {
  const project = createProject({
    "tsconfig.json": tsconfig(METADATA),
    "src/tools.ts": `import { Tools } from "./generated/tools/index.js";
        const Log = (): MethodDecorator => () => {};
        export class Audit { @Log() record(tool: Tools) { return tool.name; } }
        /** Greets. @tool */
        export function hello(): string { return "hi"; }`,
  });
  expect((await project.cli(["call", "hello"])).stdout).toContain("hi");
  project.edit("src/tools.ts", "const Log", 'import "./missing.js"; const Log');
  expect((await project.cli(["call", "hello"], 1)).stderr).toContain("src/tools.ts:2:16: Could not resolve");
});
