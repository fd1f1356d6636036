import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, inject, test } from "vitest";
import { startDev } from "../test/dev/dev-server.js";
import { connect } from "../test/mcp/clients.js";
import { succeed } from "../test/support/processes.js";
import { createProject, REPO, tool, tsconfig } from "../test/support/project.js";
import { COMPILERS, commitAll, MANAGERS, program } from "./programs.js";

const tarball = inject("tarball");
const emptyFolder = () => createProject({ "package.json": "{}\n", "tsconfig.json": null });

/** A repository of the working tree, so that what is not yet committed is tested too. */
async function gitUrl(project, manager) {
  const { dir } = emptyFolder();
  const listed = await succeed(REPO, "git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of listed.split("\0").filter((name) => name && existsSync(join(REPO, name)))) {
    cpSync(join(REPO, file), join(dir, file));
  }
  await commitAll(dir);
  const url = `git+${pathToFileURL(dir)}#${(await succeed(dir, "git", ["rev-parse", "HEAD"])).trim()}`;
  // A package from git is built as it is installed, which pnpm wants allowed for that very commit.
  if (manager === "pnpm") project.write("pnpm-workspace.yaml", `allowBuilds:\n  "toolcast@${url}": true\n`);
  return url;
}

describe.each([
  ["npm", "the tarball", () => tarball],
  ["pnpm", "the tarball", () => tarball],
  ["yarn", "the tarball", () => tarball],
  ["npm", "a git URL", gitUrl],
  ["pnpm", "a git URL", gitUrl],
])("installed by %s from %s", (manager, _, source) => {
  test("init, add, generate, check, lint, list, call, dev, serve and bundle work in an empty folder", async () => {
    const project = emptyFolder();
    const printed = await MANAGERS[manager].add(project.dir, await source(project, manager));
    // Building from git also installs the development packages, some of which ask for a newer Node.
    if (source !== gitUrl) expect(printed).not.toMatch(/engine/i);
    const toolcast = (...args) => MANAGERS[manager].exec(project.dir, "toolcast", ...args);

    await toolcast("init");
    await toolcast("add", "calculator");
    project.write(
      "src/code.ts",
      tool("export const code = (text: string) => text;", "@param text - {@pattern ^(a|b)+$}"),
    );
    expect(await toolcast()).toContain("Wrote 3 tools");
    await toolcast("check");
    await toolcast("lint");
    expect(await toolcast("list")).toContain("calculate");
    await toolcast("bundle", "--mcpb");
    expect(await toolcast("call", "calculate", '{"expression":"6 * 7"}')).toContain("42");

    const command = project.path("node_modules/.bin/toolcast");
    const dev = await startDev(project, [], { bin: project.path("node_modules/toolcast/bin/toolcast.js") });
    expect((await dev.call("code", { text: "ab" }).finally(dev.stop)).content).toBe("ab");
    const { client, text } = await connect("v2", { command, args: ["serve"], cwd: project.dir });
    expect(await text("code", { text: "ab" }).finally(() => client.close())).toBe("ab");
    const bundle = await connect("v2", { command: project.path("dist/server.mjs") });
    expect(await bundle.text("code", { text: "ab" }).finally(() => bundle.client.close())).toBe("ab");
  });
});

test("the API's types compile for a consumer under every compiler, and the API runs", async () => {
  const project = createProject({ "src/tools.ts": tool("export function ping(): void {}") });
  cpSync(join(REPO, "fixtures/projects/consumer"), project.dir, { recursive: true });
  project.write("tsconfig.json", tsconfig({ skipLibCheck: false }));
  await MANAGERS.npm.add(project.dir, tarball);
  for (const tsc of Object.values(COMPILERS)) await succeed(project.dir, tsc);
  expect(await succeed(project.dir, process.execPath, ["dist/build.js"])).toBe("ping ping 0 true\n");
});

test.each([
  ["node16", "node16"],
  ["commonjs", "node10"],
])("a CommonJS config finds every entry and its types, under %s and %s", async (module, moduleResolution) => {
  const plugins = ["vite", "rollup", "webpack", "esbuild"];
  const config = [
    ...plugins.map((name) => `import ${name} from "toolcast/${name}";`),
    'import { withToolcast } from "toolcast/next";',
    'import { generate } from "toolcast";',
    `console.log([${plugins}, withToolcast, generate].every((entry) => typeof entry === "function"));`,
    "// @ts-expect-error",
    "() => webpack(1);",
  ];
  const compilerOptions = {
    module,
    moduleResolution,
    target: "es2022",
    strict: true,
    esModuleInterop: true,
    types: [],
  };
  const project = createProject({
    "package.json": "{}\n",
    "config.ts": config.join("\n"),
    "tsconfig.json": JSON.stringify({ compilerOptions, files: ["config.ts"] }),
  });
  await MANAGERS.npm.add(project.dir, tarball);
  await succeed(project.dir, COMPILERS["5.5"]);
  expect(await succeed(project.dir, process.execPath, ["--no-warnings", "config.js"])).toBe("true\n");
});

test("a user installs at most 40 MB, and no package that we also bundle", async () => {
  const project = emptyFolder();
  await MANAGERS.npm.add(project.dir, tarball);
  // As the disk counts it, which is more than the sum of the files' lengths.
  const kilobytes = Number.parseInt(await succeed(project.dir, "du", ["-sk", "node_modules"]), 10);
  console.log(`Installed: ${((kilobytes * 1024) / 1e6).toFixed(1)} MB`);
  expect(kilobytes * 1024).toBeLessThanOrEqual(40e6);

  const { dependencies } = JSON.parse(project.text("node_modules/toolcast/package.json"));
  const bundled = project.text("node_modules/toolcast/dist/LICENSES").match(/^\S+(?= \d+\.\d+\.\d+$)/gm);
  expect(bundled).toContain("commander");
  expect(bundled.filter((name) => name in dependencies)).toEqual([]);
});

test("a packed bundle runs through npx, with nothing else installed", async () => {
  const server = createProject({}, { from: "hosted" });
  await MANAGERS.npm.add(server.dir, tarball);
  await succeed(server.dir, "npm", ["pack"]);
  const args = ["--yes", "--offline", "--cache", "cache", "--package", server.path("shop-mcp-1.2.0.tgz"), "shop-mcp"];
  const { client, text } = await connect("v1", {
    command: "npx",
    args,
    cwd: emptyFolder().dir,
    env: { SHOP_USER: "ada" },
  });
  expect(await text("whoami").finally(() => client.close())).toContain('"userId":"ada"');
});

test("publint finds nothing", async () => {
  expect(await succeed(REPO, program("publint"), ["--strict", tarball])).toContain("All good!");
});

test("attw finds nothing", () => succeed(REPO, program("attw"), [tarball]));

test("the tarball holds only what is needed", async () => {
  const files = (await succeed(REPO, "tar", ["-tzf", tarball])).trim().replaceAll("package/", "").split("\n");
  const needed = [
    /^(package\.json|README\.md|LICENSE|CHANGELOG\.md|config\.schema\.json|tsdoc\.json|bin\/(toolcast\.js|package\.json))$/,
    /^dist\/([\w-]+\.c?js|LICENSES(-server)?|build-id|templates\.json|lib\.lean\.d\.ts|dev-page\.css)$/,
    /^dist\/types\/(?!src\/(read|emit|drift|validators)\/).+\.d\.c?ts$/,
    /^dist\/ajv-formats\/(formats\.js|LICENSE)$/,
    /^templates\/.+\.ts$/,
  ];
  expect(files).toContain("dist/types/src/index.d.ts");
  expect(files.filter((file) => !needed.some((pattern) => pattern.test(file)))).toEqual([]);
});
