import { build } from "esbuild";
import { test } from "vitest";
import { createSetup, expectReport, respellImports } from "../test/projects/project-kind.js";
import { succeed } from "../test/support/processes.js";
import { firstLogInChromium } from "./browser.js";
import { program } from "./programs.js";

test("built by Vite, the output runs in Chromium under a policy that forbids eval", async () => {
  const project = createSetup("vite");
  respellImports(project, "");
  await project.cli([]);
  await succeed(project.dir, program("vite"), ["build"]);

  expectReport(await firstLogInChromium(project.dir));
});

test("built by esbuild, the output runs in workerd", async () => {
  const project = createSetup("worker");
  respellImports(project, "");
  await project.cli([]);
  await project.compile();
  const options = { bundle: true, minify: true, format: "esm", platform: "neutral" };
  await build({ ...options, entryPoints: [project.path("src/main.ts")], outdir: project.path("dist") });
  const printed = await succeed(project.dir, program("workerd"), ["test", "workerd.capnp"]);
  expectReport(/^\{.*/m.exec(printed)?.[0] ?? printed);
});
