import { expect, test } from "vitest";
import { createProject, tool } from "../support/project.js";

const files = (declarations) => ({
  "tsconfig.json": JSON.stringify({
    compilerOptions: { module: "nodenext", strict: true, lib: ["es2022"], types: [] },
  }),
  "node_modules/views/package.json": '{ "name": "views", "type": "module", "types": "index.d.ts" }',
  "node_modules/views/index.d.ts": declarations,
  "src/tools.ts": `import type { View } from "views";\n${tool("export function show(view: View): void {}")}`,
});

async function argumentsIn(project) {
  const { tools, findings } = await project.read();
  expect(findings).toEqual([]);
  return tools[0].input.properties;
}

test("a package's own reference to a library holds in every run of one process", async () => {
  const declarations = '/// <reference lib="dom" />\nexport interface View extends ScrollOptions { top: number }';
  const project = createProject(files(declarations));
  const first = await argumentsIn(project);
  expect(first.behavior.enum).toEqual(["auto", "instant", "smooth"]);
  expect(await argumentsIn(project)).toEqual(first);
});

test("an edit to a package is seen, also through a file of it that is unchanged", async () => {
  const project = createProject(
    files('import type { Base } from "./base.js";\nexport interface View extends Base { top: number }'),
  );
  for (const most of [1, 2]) {
    project.write("node_modules/views/base.d.ts", `export interface Base {\n/** @maximum ${most} */\ntop: number }`);
    expect((await argumentsIn(project)).top).toEqual({ type: "number", maximum: most });
  }
});
