import { copyFileSync, readFileSync, statSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { connect } from "../mcp/clients.js";
import { installed } from "../support/processes.js";
import { createProject, REPO, run, tool, tsconfig } from "../support/project.js";

const MCPB = installed("mcpb");
const emptyFolder = () => createProject({ "package.json": null, "tsconfig.json": null, "empty.txt": "" });

async function open(command, args, options = {}, kind = "v2") {
  const mcp = await connect(kind, { command, args, ...options });
  onTestFinished(() => mcp.client.close());
  return mcp;
}

const PACKAGES = {
  "node_modules/old/package.json": '{ "name": "old", "version": "1.0.0" }',
  "node_modules/old/LICENSE": "Old's licence ends a comment */ and a line\u2028throw 1",
  "node_modules/old/index.js": `const { sep } = require("path");
    try { require("absent"); } catch {}
    exports.__esModule = true; exports.default = "default"; exports.join = (...parts) => parts.join(sep);`,
  "node_modules/unused/package.json": '{ "name": "unused", "license": "MIT" }',
  "node_modules/unused/index.js": "exports.secret = 'of the admins';",
};

describe.each([
  ["an ES module", "module", { __esModule: true, default: "default" }],
  ["a CommonJS", "commonjs", "default"],
])("the bundle of %s project", async (_title, type, interop) => {
  const project = createProject({
    ...PACKAGES,
    "package.json": JSON.stringify({ name: "notes", version: "2.0.0", description: "Keeps notes.", type }),
    "tsconfig.json": tsconfig({ module: "preserve", experimentalDecorators: true }),
    "data/greeting.txt": "hello",
    "src/tools.ts": `import { readFileSync } from "node:fs";
      import { createRequire } from "node:module";
      import { stdout } from "node:process";
      import old, { join } from "old";
      import { registry, ToolError } from "./generated/tools/index.js";
const require = createRequire(import.meta.url);
      console.log("loading");
      await new Promise((done) => setTimeout(done, 1));
      const argv = process.argv.slice(2);
      class Missing extends ToolError {}
      let field: unknown;
      export class Row { @((_: object, key: string) => { field = key; }) id = 1; }
      ${tool(
        `export function probe(): unknown {
          console.log("log"); console.table([1]); stdout.write("write");
          const { version } = require("../package.json");
          return { argv, old, joined: join("a", "b"), name: Missing.name, field, version, count: registry.tools.length };
        }`,
        "@group public",
      )}
      ${tool('export const greet = (): string => readFileSync(new URL("../data/greeting.txt", import.meta.url), "utf8");', "@group public")}`,
    "src/admin.ts": `import { secret } from "unused";\n${tool("export const wipe = (): string => secret;", "@group admin")}`,
  });
  const args = ["bundle", "--group", "public"];
  const { stdout } = await project.cli(args);
  const text = project.text("dist/server.mjs");

  test("runs alone, keeps stdout for replies, and leaves its arguments to the user's code", async () => {
    const away = emptyFolder();
    copyFileSync(project.path("dist/server.mjs"), away.path("server.mjs"));
    const argv = ["notes", "--host", "db", "--", "--http"];
    const mcp = await open(away.path("server.mjs"), argv, { cwd: "/" }, "v1");
    const expected = { argv, old: interop, joined: "a/b", name: "Missing", field: "id", version: "2.0.0", count: 2 };
    expect(JSON.parse(await mcp.text("probe"))).toMatchObject(expected);
    expect(mcp.errors).toEqual([]);
    expect(mcp.client.getServerVersion()).toMatchObject({ name: "notes", version: "2.0.0" });
    expect(mcp.client.getInstructions()).toBe("Keeps notes.");
  });

  test("finds the data files of the package that it is published in", async () => {
    const mcp = await open(process.execPath, [project.path("dist/server.mjs")], { cwd: "/" }, "v2 modern");
    expect(await mcp.text("greet")).toBe("hello");
    expect(stdout).toMatch(/fails if it asks for these: absent\n.*read files beside their source.*: src\/tools\.ts\n/);
  });

  test("holds licences, no path of this machine and no other group, and is the same from any folder", async () => {
    for (const part of ["old 1.0.0\n//\n// Old's licence", "// zod ", "// jose ", "// ajv ", "// toolcast "]) {
      expect(text.includes(part), part).toBe(true);
    }
    for (const part of [project.dir, REPO, "of the admins", "// unused"]) expect(text.includes(part), part).toBe(false);
    await project.command(args, 0, { cwd: project.path("src") });
    expect(project.text("dist/server.mjs") === text).toBe(true);
  });
});

test("on stdio, a bundle's children neither garble its replies nor take its requests", async () => {
  const project = createProject({
    "child.cjs": 'process.stdout.write("junk"); require("fs").readFileSync(0); process.send?.("sent");',
    "src/tools.ts": `import { execFileSync, execSync, fork, spawn, spawnSync } from "node:child_process";
      import { once } from "node:events";
      ${tool(`export async function work(): Promise<string> {
        const node = process.execPath;
        execSync(\`"\${node}" child.cjs\`, { stdio: "inherit" });
        execFileSync(node, ["child.cjs"], { stdio: [0, 1, 2] });
        await once(spawn(node, ["child.cjs"], { stdio: [process.stdin, process.stdout, "inherit"] }), "close");
        const [message] = await once(fork("child.cjs"), "message");
        return message + spawnSync(node, ["child.cjs"], { stdio: ["inherit", "pipe"] }).stdout;
      }`)}`,
  });
  await project.command(["bundle"]);
  const mcp = await open(process.execPath, ["dist/server.mjs"], { cwd: project.dir }, "v1");
  expect(await mcp.text("work")).toBe("sentjunk");
  expect(mcp.errors).toEqual([]);
});

describe("with a native package", async () => {
  const project = createProject(
    {
      "node_modules/fast/package.json": '{ "name": "fast", "version": "3.1.0", "dependencies": { "loader": "1" } }',
      "node_modules/fast/index.js": 'exports.run = () => require("loader").size(__dirname + "/build/fast.node");',
      "node_modules/fast/build/fast.node": "binary",
      "node_modules/loader/index.js": 'exports.size = (file) => require("fs").statSync(file).size;',
      "node_modules/loader/package.json": "{}",
      "node_modules/words/package.json": '{ "name": "words", "version": "1.0.0" }',
      "node_modules/words/index.js": "exports.word = 'word';",
      "src/native.ts": `import { run } from "fast";\nimport { word } from "words";
        ${tool("export const speed = (): string => run() + word;")}`,
    },
    { from: "hosted", packages: true },
  );
  const { stdout } = await project.cli(["bundle", "--mcpb", "--external", "words"]);

  test("the command names it, and the bundle uses the installed one", async () => {
    expect(stdout).toMatch(/install these beside it.*: fast@3\.1\.0, words@1\.0\.0\n/);
    const mcp = await open(process.execPath, [project.path("dist/server.mjs")]);
    expect(await mcp.text("speed")).toBe("6word");
    expect(mcp.client.getInstructions()).toBe("Look an order up before you refund it.");
  });

  test("the official tool unpacks and accepts the .mcpb, whose command runs", async () => {
    const { dir, path } = emptyFolder();
    for (const args of [
      ["unpack", project.path("dist/server.mcpb"), dir],
      ["validate", path("manifest.json")],
    ]) {
      const { code, text } = await run(MCPB, args);
      expect(code, text).toBe(0);
    }
    const manifest = JSON.parse(readFileSync(path("manifest.json"), "utf8"));
    expect(manifest).toMatchObject({ name: "shop-mcp", display_name: "Shop", author: { name: "The Shop" } });
    expect(manifest.compatibility.platforms).toEqual([process.platform]);

    const { getMcpConfigForManifest } = await import("@anthropic-ai/mcpb");
    const settings = { manifest, extensionPath: dir, systemDirs: {}, userConfig: { user: "ada" }, pathSeparator: "/" };
    const { args, env } = await getMcpConfigForManifest(settings);
    const mcp = await open(process.execPath, args, { env });
    expect([await mcp.text("speed"), JSON.parse(await mcp.text("whoami")).userId]).toEqual(["6word", "ada"]);
  });
});

test("a server of only resources and prompts is bundled, by group too", async () => {
  const project = createProject(`
    /** The opening hours. @resource shop://hours @group public */
    export const hours = (): string => "9 to 5";
    /** Review an order. @prompt */
    export const review = (): string => "Review it.";`);
  expect((await project.command(["bundle", "--group", "public"])).stdout).toContain("Bundled 1 resource into");
  const { client } = await open(project.path("dist/server.mjs"), []);
  expect((await client.readResource({ uri: "shop://hours" })).contents[0].text).toBe("9 to 5");
  expect(client.getServerCapabilities().prompts).toBeUndefined();
});

describe("mistakes", () => {
  const project = createProject({
    "src/tools.ts": `if (process.env.BROKEN) throw new Error("no key");\n${tool("export function ping(): void {}")}`,
    "extra.ts": 'import "not-installed";',
    "mine.mjs": "export {};",
  });

  test.each([
    [["--outfile", "mine.mjs"], 2, /mine\.mjs exists and is not a bundle/],
    [["--outfile", "server.cjs"], 2, /End --outfile with \.mjs/],
    [["--group", "billing"], 2, /No tool is in the group "billing"/],
    [["--context", "extra.ts"], 1, /extra\.ts:1:8: Could not resolve "not-installed"/],
  ])("bundle %j exits %i, and writes nothing", async (args, code, message) => {
    expect((await project.command(["bundle", ...args], code)).stderr).toMatch(message);
    expect([project.exists("dist"), project.text("mine.mjs")]).toEqual([false, "export {};"]);
  });

  test("a bundle says why it cannot start, and a bare project's .mcpb is valid", async () => {
    await project.command(["bundle", "--outfile", "out/server.js", "--mcpb"]);
    const start = (args, env) => run(process.execPath, ["out/server.js", ...args], { cwd: project.dir, env });
    expect(await start([], { BROKEN: "1" })).toMatchObject({ code: 1, text: "Uncaught Error: no key\n" });
    expect(await start(["--http=web"])).toMatchObject({ code: 2, text: expect.stringContaining('cannot be "web"') });
    expect(await start(["--http", "0", "--host"])).toMatchObject({
      code: 2,
      text: expect.stringContaining("is empty"),
    });
    await run(MCPB, ["unpack", "out/server.mcpb", "unpacked"], { cwd: project.dir });
    expect((await run(MCPB, ["validate", "unpacked/manifest.json"], { cwd: project.dir })).code).toBe(0);
    expect(statSync(project.path("unpacked/out/server.mjs")).size).toBeLessThan(1e6);
  });
});
