import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { findSources } from "../../src/config/sources.js";
import { createProject, tool, tsconfig } from "../support/project.js";

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));

function found(files, flags = {}) {
  const { dir } = createProject(files);
  return findSources(loadConfig({ cwd: dir, ...flags })).files.map((file) => file.slice(dir.length + 1));
}

test("the tsconfig's files are taken, without tests, declarations and packages", () => {
  const files = empty("src/a.ts", "src/b.tsx", "src/c.mts", "src/d.js", "src/e.d.ts", "scripts/f.ts", "src/g.test.ts");
  const more = empty("src/__tests__/h.ts", "src/test/i.ts", "src/node_modules/j.ts", "src/lab/tests/k.ts");
  expect(found({ ...files, ...more })).toEqual(["src/a.ts", "src/b.tsx", "src/c.mts", "src/lab/tests/k.ts"]);
});

test("include, exclude and files mean what they mean to tsc", () => {
  const lists = { files: ["main.ts"], include: ["app/(shop)/[id]", "lib/*.ts", "**/*.tsx"], exclude: ["lib/old*"] };
  const taken = ["app/(shop)/[id]/a.ts", "lib/b.ts", "main.ts", "ui/c.tsx"];
  const files = empty(...taken, "lib/old-b.ts", "lib/deep/d.ts", "app/shop/i/e.ts");
  expect(found({ ...files, "tsconfig.json": tsconfig({}, lists) })).toEqual(taken);
});

test.each([
  ["UTF-16", Buffer.from('\uFEFF{ "include": ["src"] }', "utf16le")],
  ["nulls", '{ "include": ["src"], "files": null, "exclude": null, "references": null }'],
])("a tsconfig with %s is read as tsc reads it", (_name, text) => {
  expect(found({ ...empty("src/a.ts", "other/b.ts"), "tsconfig.json": text })).toEqual(["src/a.ts"]);
});

test("JavaScript is taken where it is allowed, unless it was compiled from a source beside it", () => {
  const files = empty("src/a.js", "src/b.ts", "src/b.js");
  expect(found({ ...files, "tsconfig.json": tsconfig({ allowJs: true }) })).toEqual(["src/a.js", "src/b.ts"]);
});

test("paths may be files, folders or globs, and a named test is taken", () => {
  const files = empty("src/a/x.ts", "src/a/x.test.ts", "src/b/y.ts", "src/b/z.ts", "src/c.test.ts", "other/[w].ts");
  const paths = ["src/a", "src/**/y.*", "src/c.test.ts", "other/[w].ts"];
  expect(found(files, { paths })).toEqual(["other/[w].ts", "src/a/x.ts", "src/b/y.ts", "src/c.test.ts"]);
  expect(found({ ...files, "toolcast.config.json": '{ "exclude": ["src/a", "**/z.ts"] }' })).toEqual(["src/b/y.ts"]);
  expect(() => found(files, { paths: ["src/absent.ts"] })).toThrow("No source file matches src/absent.ts");
});

test("a package under a monorepo's tsconfig takes only its own files", () => {
  const project = createProject({
    "tsconfig.json": "{}",
    ...empty("packages/a/x.ts", "packages/b/y.ts"),
    "packages/a/package.json": "{}",
  });
  expect(findSources(loadConfig({ cwd: project.path("packages/a") })).files).toEqual([project.path("packages/a/x.ts")]);
});

test.each([
  ['{ "extends": "@acme/absent" }', /tsconfig.json cannot be loaded.*@acme\/absent/],
  ['{ "compilerOptions": { "strict" true } }', "tsconfig.json:1:33"],
  ['{ "references": [{ "path": "./absent" }] }', "There is no tsconfig at absent"],
  ['{ "references": [{}] }', '"references" in tsconfig.json has a path that is undefined'],
  ['{ "include": "src" }', /"include" in tsconfig.json is "src".*a list/],
])("the tsconfig %s is refused", (text, words) => {
  expect(() => found({ "tsconfig.json": text })).toThrow(words);
});

test.each([
  [{ module: "nodenext" }, "module", ".js"],
  [{ module: "node16" }, "commonjs", ".js"],
  [{ module: "commonjs" }, "commonjs", "none"],
  [{ module: "esnext", moduleResolution: "Bundler" }, "module", "none"],
  [{ module: "es2022", moduleResolution: "node" }, "module", ".js"],
  [{ module: "nodenext", allowImportingTsExtensions: true }, "module", ".ts"],
])("under %j in a %s package, imports end in %s", (options, type, extension) => {
  const { dir } = createProject({ "tsconfig.json": tsconfig(options), "package.json": JSON.stringify({ type }) });
  expect(findSources(loadConfig({ cwd: dir })).importExtension).toBe(extension);
});

test("a file that is also reached through a link gives its tools once", async () => {
  const project = createProject({ "src/real/a.ts": tool("export function a(): void {}") });
  await project.generate();
  const before = project.snapshot();
  symlinkSync("real", project.path("src/link"));
  symlinkSync("real/a.ts", project.path("src/alias.ts"));
  await project.generate();
  expect(project.snapshot()).toEqual(before);
});
