import { expect, test } from "vitest";
import { createProject, tool } from "../support/project.js";

const TOOL = tool("export function f(a: Deep, b: 1): void {}");

test.each([
  ["an expression", `export type Deep = 1; const x = ${"[".repeat(20_000)}${"]".repeat(20_000)};`],
  ["a type", `export type Deep = ${"{ a: ".repeat(20_000)}1${"}".repeat(20_000)};`],
  [
    "a chain that only the binder recurses on",
    `export type Deep = 1; declare const a: any; a${".b()".repeat(20_000)};`,
  ],
])("%s that overflows the compiler's stack is named, and the next reading works", async (_, deep) => {
  const project = createProject({
    "src/deep.ts": deep,
    "src/tools.ts": `import type { Deep } from "./deep.js";\n${TOOL}`,
  });
  await expect(project.read()).rejects.toThrow("src/deep.ts nests too deeply");
  project.write("src/deep.ts", "export type Deep = 1;");
  expect((await project.read()).findings).toEqual([]);
});
