import { expect, test } from "vitest";
import { createProject, tool, tsconfig } from "../support/project.js";

const SIZE = "export interface Size {\n/** @default 3 */\ndepth?: number }\nexport const unit = 'cm';";
const ALIASED = { paths: { "@/*": ["./src/*"] } };

/** A project with a sibling package `model`, linked as a workspace does it. */
function withSibling(manifest, files) {
  const project = createProject({
    "../model/package.json": JSON.stringify({ name: "model", type: "module", ...manifest }),
    "../model/tsconfig.json": tsconfig({ composite: true }),
    "../model/src/index.ts": SIZE,
    "src/tools.ts": `import type { Size } from "model";\n${tool("export function pack(size: Size): void {}")}`,
    ...files,
  });
  project.link("node_modules/model", project.path("../model"));
  return project;
}

const properties = (project) => project.manifest().tools[0].inputSchema.properties;

test.each([
  { exports: { types: "./dist/index.d.ts", default: "./dist/index.js" } },
  { exports: "./dist/index.js" },
  { main: "dist/index.js", types: "dist/index.d.ts" },
])("a referenced package is read from its source, whether its build is missing or stale: %j", async (manifest) => {
  const project = withSibling(manifest, { "tsconfig.json": tsconfig({}, { references: [{ path: "../model" }] }) });
  await project.generate();
  expect(properties(project)).toEqual({ depth: { type: "number", default: 3 } });
  project.write("../model/dist/index.d.ts", "export interface Size { old: string }");
  await project.generate();
  expect(properties(project)).toEqual({ depth: { type: "number", default: 3 } });
});

test("a referenced package's imports follow its own paths and module rules", async () => {
  const project = withSibling(
    { exports: "./dist/index.js" },
    {
      "tsconfig.json": tsconfig(ALIASED, { references: [{ path: "../model" }] }),
      "src/size.ts": "export interface Size { wrong: string }",
      "../model/tsconfig.json": tsconfig({ ...ALIASED, composite: true, module: "preserve" }),
      "../model/src/index.ts": 'export * from "./all";',
      "../model/src/all.ts": 'export * from "@/size.js";',
      "../model/src/size.ts": SIZE,
    },
  );
  await project.command([]);
  expect(Object.keys(properties(project))).toEqual(["depth"]);
  project.edit("../model/src/size.ts", "depth", "width");
  await project.command([]);
  expect(Object.keys(properties(project))).toEqual(["width"]);
});

test("a package that is not referenced is read from its declarations, as the user's own code", async () => {
  const project = withSibling({ exports: "./dist/index.js" }, {});
  await project.compile("--project", "../model");
  await project.generate();
  expect((await project.load()).packTool.validate({})).toMatchObject({ value: { depth: 3 } });
});

test("comments that the build dropped are taken from the package's source", async () => {
  const project = withSibling(
    { exports: "./dist/index.js" },
    {
      "../model/tsconfig.json": tsconfig({ removeComments: true }),
      "../model/src/index.ts": `/** @maximum 9 */ export type Small = number;
        export interface Size { /** @minimum 1 */ depth: Small; box: { a: 1 } | { /** Wide. */ a: 2 } }`,
    },
  );
  await project.compile("--project", "../model");
  await project.command([]);
  expect(properties(project).depth).toEqual({ type: "number", minimum: 1, maximum: 9 });
  expect(properties(project).box.anyOf.map((one) => one.properties.a.description)).toEqual([undefined, "Wide."]);
  project.edit("../model/src/index.ts", "@minimum 1", "@minimum 2");
  await project.command([]);
  expect(properties(project).depth.minimum).toBe(2);
});

test("so are those of declarations that a bundler rolled into one file", async () => {
  const project = withSibling(
    { exports: "./dist/index.js" },
    {
      "../model/tsconfig.json": "{}",
      "../model/src/index.ts": 'export * from "./size.js";\nexport * from "./other.js";',
      "../model/src/size.ts": `/** @maximum 9 */ type Small = number;
        export interface Size { /** @minimum 1 */ depth: Small }`,
      "../model/src/other.ts": "/** @minLength 1 */ type Small = string;\nexport type Other = Small[];",
      "../model/dist/index.d.ts": `type Small$1 = number;\ninterface Size { depth: Small$1 }
        type Small = string;\ntype Other = Small[];\nexport type { Other, Size };`,
    },
  );
  await project.generate();
  expect(properties(project).depth).toEqual({ type: "number", minimum: 1, maximum: 9 });
  project.edit("../model/src/other.ts", "@minLength 1 */ type Small = string", "@minimum 5 */ type Small = number");
  expect((await project.read()).findings.map(({ code }) => code)).toEqual(["unknown-tags"]);
});

test("call follows the tsconfig's custom conditions", async () => {
  const project = withSibling(
    { exports: { source: "./src/index.ts", default: "./dist/index.js" } },
    {
      "tsconfig.json": tsconfig({ customConditions: ["source"] }),
      "src/tools.ts": `import { unit } from "model";\n${tool("export const measure = (): string => unit;")}`,
    },
  );
  expect((await project.cli(["call", "measure", "{}"])).stdout).toBe("cm\n");
});

test("call runs the source of what the package's imports name in its build", async () => {
  const project = createProject({
    "package.json": JSON.stringify({ type: "module", imports: { "#app/*": "./dist/*" } }),
    "dist/size.js": "export const unit = 'stale';",
    "src/size.ts": SIZE,
    "src/tools.ts": `import { ToolError } from "#app/generated/tools/index.js";
      import { unit } from "#app/size.js";
      ${tool("export function measure(): void { throw new ToolError(unit); }")}`,
  });
  expect((await project.cli(["call", "measure", "{}"], 1)).text).toBe("cm\n");
});
