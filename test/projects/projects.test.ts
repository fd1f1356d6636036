import { renameSync } from "node:fs";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { succeed, TSC } from "../support/processes.js";
import { createSetup, expectReport, expectRuns, respellImports } from "./project-kind.js";

const bundle = (project) =>
  build({ entryPoints: [project.path("src/main.ts")], outdir: project.path("dist"), bundle: true, format: "esm" });

test.each(["esm", "commonjs", "legacy"])(
  "%s: tsc compiles the output and Node runs it, also where the program imports its tools first",
  async (name) => {
    const project = createSetup(name);
    project.write("src/tools-first.ts", `import "./tools.js";\n${project.text("src/main.ts")}`);
    await project.generate();
    await project.compile();
    await expectRuns(project.dir);
    await expectRuns(project.dir, "dist/tools-first.js");
  },
);

test("extends, paths, references and ambient types, before and after the referenced project is built", async () => {
  const project = createSetup("layered");
  await project.generate();
  const { parcel } = project.manifest().tools[0].inputSchema.properties;
  expect(parcel.properties).toMatchObject({ service: { enum: ["standard", "express"] }, weight: { multipleOf: 0.01 } });
  await succeed(project.dir, TSC, ["--build"]);
  await expectRuns(project.dir);
  await project.command(["check"]);
});

test("JavaScript with JSDoc types", async () => {
  const project = createSetup("javascript");
  project.remove("src/tools.ts");
  await project.generate();
  await project.compile();
  await expectRuns(project.dir);
});

test("bundler resolution, built by esbuild", async () => {
  const project = createSetup("vite");
  respellImports(project, "");
  await project.generate();
  await project.compile("--project", "tsconfig.app.json");
  await bundle(project);
  await expectRuns(project.dir);
});

test("no tsconfig, and no TypeScript installed", async () => {
  const project = createSetup("no-tsconfig");
  await project.cli([]);
  await bundle(project);
  await expectRuns(project.dir);
  await project.cli(["check"]);
});

test("spaces and accents, in the project's path and in its files' names", async () => {
  const project = createSetup("esm");
  renameSync(project.path("src/tools.ts"), project.path("src/mes colis à livrer.ts"));
  const dir = `${project.dir} d'été (1)`;
  renameSync(project.dir, dir);
  await project.cli([], 0, { cwd: dir });
  await succeed(dir, TSC);
  await expectRuns(dir);
  await project.cli(["check"], 0, { cwd: dir });
  const args = '{"serial":"1","image":"","depots":[]}';
  expect((await project.cli(["call", "stampLabel", args], 0, { cwd: dir })).stdout).toContain('"serial":"2"');
});

test("a user's own Vitest test can import the output", async () => {
  const project = createSetup("esm");
  await project.generate();
  const { exercise } = await import(project.path("src/exercise.ts"));
  expectReport(JSON.stringify(await exercise()));
});
