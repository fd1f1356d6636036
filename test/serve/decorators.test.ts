// TypeORM and NestJS need the metadata that only the TypeScript compiler writes.
import { expect, test } from "vitest";
import { createProject, tsconfig } from "../support/project.js";

test("writes the metadata of decorators as tsc would, and keeps the places in a stack", async () => {
  const options = { experimentalDecorators: true, emitDecoratorMetadata: true, verbatimModuleSyntax: false };
  const project = createProject({
    "package.json": "{}",
    "tsconfig.json": tsconfig({ ...options, strict: false, exactOptionalPropertyTypes: false }),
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
