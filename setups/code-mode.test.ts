// Code mode where there is no Node, with the engine passed in.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { succeed } from "../test/support/processes.js";
import { createProject, REPO } from "../test/support/project.js";
import { firstLogInChromium } from "./browser.js";
import { program } from "./programs.js";

const PROGRAMS = `import { codeMode } from "./generated/tools/code.js";
import { registry } from "./generated/tools/index.js";
import { searchable } from "./generated/tools/search.js";

export async function report(wasm) {
  const tools = codeMode(searchable(registry), { wasm, limits: { milliseconds: 1000 } });
  const calls = [
    { name: "search_tools", args: { query: "money back" } },
    { name: "run_code", args: { code: "const rows: unknown[] = await tools.listOrders({}); return rows.length;" } },
    { name: "run_code", args: { code: "for (;;);" } },
  ];
  return JSON.stringify((await tools.executeAll(calls)).map(({ content }) => content));
}`;

async function bundled(main, files) {
  const project = createProject(
    { "src/programs.js": PROGRAMS, "src/start.js": main, ...files },
    { from: "many", packages: true },
  );
  await project.generate();
  const options = { bundle: true, minify: true, format: "esm", platform: "browser", external: ["./quickjs.wasm"] };
  await build({ ...options, entryPoints: [project.path("src/start.js")], outdir: project.path("dist") });
  copyFileSync(join(REPO, "node_modules/quickjs-wasi/quickjs.wasm"), project.path("dist/quickjs.wasm"));
  return project;
}

function expectReport(text) {
  expect(JSON.parse(text)).toEqual([
    expect.stringContaining("refundOrder(args"),
    "5000",
    expect.stringContaining("time limit"),
  ]);
}

test("in Chromium", async () => {
  const project = await bundled(
    'import { report } from "./programs.js"; console.log(await report(WebAssembly.compileStreaming(fetch("quickjs.wasm"))));',
    { "dist/index.html": '<link rel="icon" href="data:,"><script type="module" src="start.js"></script>' },
  );
  expectReport(await firstLogInChromium(project.dir));
});

test("in workerd", async () => {
  const project = await bundled(
    'import wasm from "./quickjs.wasm"; import { report } from "./programs.js"; export default { async test() { console.log(await report(wasm)); } };',
    {
      "workerd.capnp": `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (services = [(name = "tools", worker = (compatibilityDate = "2025-01-01", modules = [
  (name = "start.js", esModule = embed "dist/start.js"), (name = "quickjs.wasm", wasm = embed "dist/quickjs.wasm")]))]);`,
    },
  );
  const printed = await succeed(project.dir, program("workerd"), ["test", "workerd.capnp"]);
  expectReport(/^\[".*/m.exec(printed)?.[0] ?? printed);
});
