import { test } from "vitest";
import { TARGETS } from "../../src/targets/names.js";
import { createProject, tool, tsconfig } from "../support/project.js";

test("every target compiles with ts-reset, where JSON.parse and Array.isArray give unknown", async () => {
  const files = {
    "src/tools.ts": tool("export function find(id: string, at?: Date): { id: string } { return { id: id + at }; }"),
    "src/reset.d.ts": 'import "@total-typescript/ts-reset";\n',
    "src/is-reset.ts": '// @ts-expect-error\nexport const text: string = JSON.parse("1");\n',
    "tsconfig.json": tsconfig({ types: ["node"], declaration: false }),
  };
  const project = createProject(files, { packages: true });
  await project.generate({ target: TARGETS });
  await project.compile("--noEmit");
});
