import { expect, test } from "vitest";
import { joinTemplates } from "../../scripts/join-templates.js";
import { wrapperNames } from "../../src/emit/names.js";
import { trim } from "../../src/validators/ajv/trim.js";
import { createProject, OUT, tool } from "../support/project.js";

const weather = (tags) =>
  tool(
    "export function get(city: string, days = 3): string { return city + days; }",
    `@param days - How far. ${tags}`,
    "@param city - Where. {@format hostname}",
  );

test("one tool and a target give eight files, with only the shared code that the target reaches", async () => {
  const { files } = await createProject(weather("")).generate({ target: ["anthropic"] });
  expect([...files.keys()].sort()).toEqual([
    ".gitattributes",
    "anthropic.ts",
    "index.ts",
    "runtime.ts",
    "targets-shared.ts",
    "tools.json",
    "validators.ts",
    "wrappers/tools.ts",
  ]);
  expect(files.get("targets-shared.ts")).toContain("// --- targets/dialects/anthropic.ts");
  expect(files.get("targets-shared.ts")).not.toContain("// --- targets/dialects/gemini.ts");
  expect(files.get("validators.ts")).toContain("Permission is hereby granted");
});

test("a changed constraint changes one line of the wrapper and of the manifest, however long the line gets", async () => {
  const project = createProject(weather("{@maximum 14}"));
  await project.generate();
  const before = project.snapshot();
  project.write("src/tools.ts", weather("{@maximum 1400000000000000}"));
  await project.generate();
  const changedIn = (path) =>
    project
      .text(`${OUT}/${path}`)
      .split("\n")
      .filter((line, at) => line !== before[path].split("\n")[at]).length;
  expect(["index.ts", "wrappers/tools.ts", "tools.json"].map(changedIn)).toEqual([0, 1, 1]);
});

test("a tool may have the name of a reserved word, or of something in the output", async () => {
  const names = ["delete", "default", "then", "toString", "decode", "same"];
  const source = names.map((name, index) =>
    tool(`export function f${index}(n = 1): number { return n; }`).replace("@tool", `@tool ${name}`),
  );
  const functions = ["create", "define", "wrapFunction"];
  const project = createProject(
    [...source, ...functions.map((name) => tool(`export function ${name}(n = 1): number { return n; }`))].join(""),
  );
  await project.generate();
  await project.compile();
  const { registry } = await project.load();
  for (const name of [...names, ...functions]) expect(await registry.get(name).invoke({})).toBe(1);
});

test("files whose wrappers would have one name are numbered, in whatever order they come", () => {
  const files = ["src/a/b.ts", "src/a-b.ts", "src/c.ts"];
  expect(wrapperNames(files)).toEqual(["a-b--2", "a-b--1", "c"]);
  expect(wrapperNames(files.toReversed())).toEqual(["c", "a-b--1", "a-b--2"]);
});

test.each([
  [
    { "runtime/a.ts": "const twice = 1;", "runtime/b.ts": "export type twice = 2;" },
    /twice, in runtime\/a.ts and runtime\/b.ts/,
  ],
  [
    {
      "targets/x.ts": 'import { a } from "./own/a.js";\nconst b = a;',
      "targets/own/a.ts": 'import { b } from "pkg";\nexport const a = b;',
    },
    /b, in .*joined into x.ts/,
  ],
  [
    { "runtime/a.ts": "export const a = 1;", "runtime/b.ts": 'import { a as b } from "./a.js";' },
    /must name a plainly/,
  ],
  [{ "runtime/a.ts": 'import { a } from "pkg";' }, /may import only itself/],
  [{ "runtime/a.ts": "start();" }, /only named declarations/],
  [{ "runtime/a.ts": 'export * from "./index.js";' }, /cannot be joined/],
])("templates that cannot be joined stop the build (%#)", (files, words) => {
  const { dir } = createProject({ "runtime/index.ts": "", ...files });
  expect(() => joinTemplates(dir)).toThrow(words);
});

test.each([
  "function validate0(data, context){return true;}",
  'function validate0(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){return parentData;}',
])("code from ajv in an unknown form is refused (%#)", (code) => {
  expect(() => trim(code)).toThrow("toolcast assumes");
});

test("the runtime holds a feature's code only while a tool uses it, and compiles either way", async () => {
  const plain = tool("export function find(code: string): string { return code; }");
  const featured = [
    'import { z } from "zod";\nimport type { Elicit } from "./generated/tools/index.js";\n',
    "export const Query = z.object({ code: z.string() });\n",
    tool("export function find(query: z.infer<typeof Query>): string { return query.code; }"),
    tool(
      "export function ask(text: string, elicit: Elicit<{ ok: boolean }>) { return elicit(text); }",
      "@param text - It. {@pattern a+b}",
    ),
    "/** The notes. @resource notes://all */\nexport function notes(): string { return ''; }\n",
  ].join("");
  const project = createProject(plain, { packages: true });
  const modules = [
    "libraries/judge.ts",
    "arguments/automaton.ts",
    "mcp/context-values.ts",
    "mcp/resources-and-prompts.ts",
  ];
  for (const source of [plain, featured, plain]) {
    project.write("src/tools.ts", source);
    const runtime = (await project.generate()).files.get("runtime.ts");
    expect(modules.filter((path) => runtime.includes(`// --- runtime/${path}`))).toEqual(
      source === plain ? [] : modules,
    );
    await project.compile();
  }
});
