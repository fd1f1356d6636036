// Each real bundler, with the plugin as it is published.
import { readdirSync, readFileSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, test, vi } from "vitest";
import { BUSY_MACHINE } from "../support/engine.js";
import { start } from "../support/processes.js";
import { createProject, REPO, run, tool, tsconfig } from "../support/project.js";

const transfer = (parameters, ...tags) =>
  `import type { Account } from "./account";\n${tool(`export function transfer(${parameters}): string { return from + ">" + to; }`, ...tags)}`;
const FIRST = transfer("from: Account, to: Account");
const SWAPPED = transfer("to: Account, from: Account");
const BROKEN = transfer("to: Account, from: Missing");

const MAIN = `import { registry } from "./generated/tools/index";
export const result = registry.execute({ name: "transfer", args: { from: "a", to: "b" } })
  .then(({ content }) => content + (registry.get("more") ? ", more" : ""));`;

/** After each build, a driver prints one line: what the built tool answers, or the error. */
const PRELUDE = `import { transformSync } from "esbuild";
const watch = process.argv[2] === "watch";
const answer = async (code) => (await import("data:text/javascript," + encodeURIComponent(code))).result;
// A watcher that is still looking at its files would miss the next save.
const isBusy = () => process.getActiveResourcesInfo().some((name) => name.startsWith("FSReq"));
const print = async (word, text) => { do await new Promise((done) => setTimeout(done, 5)); while (isBusy()); console.log(word, JSON.stringify(text)); };
const built = async (code) => print("built", await answer(code));
const failed = (error) => { process.exitCode = 1; return print("failed", error.message ?? error.text); };
const strip = (code) => transformSync(code, { loader: "ts" }).code;
`;

const DRIVERS = {
  esbuild: `import { context } from "esbuild"; import toolcast from "toolcast/esbuild";
const tell = { name: "tell", setup: (build) => build.onEnd(({ errors, warnings, outputFiles }) => errors[0] ?? warnings[0] ? failed(errors[0] ?? warnings[0]) : built(outputFiles[0].text)) };
const builder = await context({ entryPoints: ["src/main.ts"], bundle: true, format: "esm", write: false, logLevel: "silent", plugins: [toolcast(), tell] });
if (watch) await builder.watch(); else { await builder.rebuild().catch(() => {}); await builder.dispose(); }`,
  rollup: `import * as rollup from "rollup"; import toolcast from "toolcast/rollup"; import { resolve } from "node:path";
const typescript = { name: "ts", resolveId: (id, from) => from && resolve(from, "..", id + ".ts"), transform: strip };
const options = { input: "src/main.ts", plugins: [toolcast(), typescript], onwarn() {}, watch: { skipWrite: true } };
const finish = async (bundle) => built((await bundle.generate({})).output[0].code);
if (watch) rollup.watch(options).on("event", (event) => event.code === "ERROR" ? failed(event.error) : event.code === "BUNDLE_END" && finish(event.result));
else await rollup.rollup(options).then(finish, failed);`,
  webpack: `import webpack from "webpack"; import toolcast from "toolcast/webpack"; import fs from "node:fs"; import { resolve } from "node:path";
webpack({ watch, mode: "development", devtool: false, entry: "./src/main.ts", experiments: { outputModule: true }, output: { filename: "out.js", library: { type: "module" } },
  resolve: { extensions: [".ts"] }, module: { rules: [{ test: /\\.ts$/, loader: resolve("loader.cjs") }] }, plugins: [toolcast()] },
  (error, stats) => error || stats.hasErrors() ? failed(error ?? stats.compilation.errors.at(-1)) : built(fs.readFileSync("dist/out.js", "utf8")));`,
  vite: `import { build, createServer } from "vite"; import toolcast from "toolcast/vite";
const options = { plugins: [toolcast()], logLevel: "silent" };
if (watch) {
  // It loads again once Vite has dealt with every change that came together.
  let pending = 0;
  options.plugins.push({ name: "reload", handleHotUpdate: () => void (--pending === 0 && load()) });
  const server = await createServer({ ...options, server: { middlewareMode: true, ws: false } });
  const load = () => server.ssrLoadModule("/src/main.ts").then(async ({ result }) => print("built", await result), failed);
  server.watcher.on("change", () => pending++);
  await load();
} else await build({ ...options, build: { write: false, lib: { entry: "src/main.ts", formats: ["es"] } } }).then(([{ output }]) => built(output[0].code), failed);`,
};

const LOADER = 'module.exports = (code) => require("esbuild").transformSync(code, { loader: "ts" }).code;';

/** webpack builds again for a file that is about as new as its start. */
function backdate(project) {
  const files = readdirSync(project.path("src"), { recursive: true }).map((name) => `src/${name}`);
  for (const file of [...files, "src", ...readdirSync(project.dir), ".", ".."])
    utimesSync(project.path(file), 1e9, 1e9);
}

function projectWith(files) {
  const settings = tsconfig({ module: "preserve" });
  const source = { "src/tools.ts": FIRST, "src/account.ts": "export type Account = string;", "src/main.ts": MAIN };
  const project = createProject({ "tsconfig.json": settings, ...source, ...files }, { packages: true });
  project.link("node_modules/toolcast", REPO);
  return project;
}

/**
 * Gives a function that saves a file and expects one more build. It checks every line so far, so a second build fails
 * the test however late it comes.
 */
function follow(project, args, { expect, onTestFinished }) {
  const { printed, until, stop } = start(process.execPath, [...BUSY_MACHINE, ...args], {
    cwd: project.dir,
    env: { CI: "" },
  });
  onTestFinished(() => void stop());
  const lines = () => printed().match(/^(built|failed) .*(?=\n)/gm) ?? [];
  const wanted = [];
  return async (file, text, line) => {
    if (file) saveInOneStep(project, file, text);
    wanted.push(line);
    await until(() => lines().length >= wanted.length);
    // This only gives a second build the chance to start before the next save. A correct plugin passes without it.
    await setTimeout(200);
    expect(lines()).toEqual(wanted);
  };
}

/** Emptying a file and filling it are two changes, which a busy machine may set far apart. */
function saveInOneStep(project, file, text) {
  if (project.exists(file)) {
    writeFileSync(project.path(file), text.padEnd(project.text(file).length), { flag: "r+" });
  } else {
    project.write("../draft", text);
    renameSync(project.path("../draft"), project.path(file));
  }
}

// Much of the time is spent waiting for watchers, so the tests run side by side, and each may take as long as all.
vi.setConfig({ testTimeout: 400_000 });

describe.concurrent.each(Object.entries(DRIVERS))("%s", (_name, driver) => {
  test("builds once for each save, from current output, and fails a single build on an error", async (context) => {
    const { expect } = context;
    const project = projectWith({ "driver.js": PRELUDE + driver, "loader.cjs": LOADER });
    const build = () => run(process.execPath, [...BUSY_MACHINE, "driver.js"], { cwd: project.dir });
    expect(await build()).toMatchObject({ code: 0, stdout: 'built "a>b"\n' });
    project.write("src/tools.ts", BROKEN);
    expect(await build()).toMatchObject({ code: 1, stdout: expect.stringMatching(/tools\.ts:7.*unresolved-type/) });

    project.write("src/tools.ts", FIRST);
    backdate(project);
    const save = follow(project, ["driver.js", "watch"], context);
    await save(undefined, "", 'built "a>b"');
    await save("src/tools.ts", SWAPPED, 'built "a>b"');
    await save("src/account.ts", 'export type Account = "b";', expect.stringContaining("from: must be"));
    await save("src/account.ts", "export {};", expect.stringMatching(/^failed.*unresolved-type/));
    await save("src/account.ts", "export type Account = string;", 'built "a>b"');
    await save("src/more.ts", tool("export function more(): void {}"), 'built "a>b, more"');
  });
});

test.concurrent("Vitest runs once for each save, on current output among the source, with the last run's targets", async (context) => {
  const { expect } = context;
  const project = projectWith({
    "toolcast.config.json": '{ "out": "src" }',
    "vitest.config.js": readFileSync("fixtures/plugins/vitest.config.js", "utf8"),
    "src/main.ts": MAIN.replace("./generated/tools/", "./"),
    "src/main.test.ts": `import { test } from "vitest"; import { result } from "./main"; test("answers", async () => console.log("built", await result));`,
  });
  await project.cli(["--target", "anthropic"]);
  const save = follow(project, [join(REPO, "node_modules/vitest/vitest.mjs"), "--watch"], context);
  await save(undefined, "", "built a>b");
  await save(
    "src/tools.ts",
    transfer("to: Account, from: Account", "@requiresApproval"),
    expect.stringContaining("denied"),
  );
  expect(project.exists("src/anthropic.ts")).toBe(true);
});
