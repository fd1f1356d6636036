// A user's project in a scratch folder.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import * as esbuild from "esbuild";
import { expect, inject } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { writeOutput } from "../../src/output/write.js";
import { build, read } from "../../src/pipeline/index.js";
import { runInProcess } from "./command.js";
import { BIN, REPO, run, tsc } from "./processes.js";

export { BIN, REPO, run };
export const OUT = "src/generated/tools";

const STRICTEST = {
  target: "es2022",
  module: "nodenext",
  lib: ["es2022", "dom"],
  types: [],
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  noPropertyAccessFromIndexSignature: true,
  noImplicitOverride: true,
  noImplicitReturns: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  verbatimModuleSyntax: true,
  declaration: true,
  skipLibCheck: true,
  rootDir: "src",
  outDir: "dist",
};

export const tsconfig = (options = {}, rest = {}) =>
  JSON.stringify({ compilerOptions: { ...STRICTEST, ...options }, include: ["src"], ...rest }, null, 2);

/** `code` under a tool's doc comment with these extra lines. */
export function tool(code, ...lines) {
  const comment = ["Fetch a record. Use when the user names one.", "", "@tool", ...lines];
  return `/**\n${comment.map((line) => ` * ${line}`.trimEnd()).join("\n")}\n */\n${code}\n`;
}

/** Expects this exit code and no stack trace. */
function ended(result, code) {
  expect(result.code, result.text).toBe(code);
  expect(result.text).not.toMatch(/^\s+at .+:\d+:\d+\)?$/m);
  return result;
}

/**
 * `files` is the text of `src/tools.ts`, or contents by path, where `null` leaves out a default file.
 * `from` starts with a copy of that fixture. With `packages`, this repository's own packages can be imported.
 */
export function createProject(files = {}, { packages = false, from = "" } = {}) {
  const parent = fs.mkdtempSync(join(inject("scratch"), "p"));
  if (packages) fs.symlinkSync(join(REPO, "node_modules"), join(parent, "node_modules"), "junction");
  const dir = join(parent, "project");
  const path = (file) => join(dir, file);
  let bundles = 0;

  const project = {
    dir,
    path,
    exists: (file) => fs.existsSync(path(file)),
    text: (file) => fs.readFileSync(path(file), "utf8"),
    remove: (file) => fs.rmSync(path(file), { recursive: true }),
    write(file, text) {
      fs.mkdirSync(dirname(path(file)), { recursive: true });
      fs.writeFileSync(path(file), text);
    },
    /** Makes `file` a link to the folder `target`. */
    link(file, target) {
      fs.mkdirSync(dirname(path(file)), { recursive: true });
      fs.symlinkSync(target, path(file), "junction");
    },
    edit(file, before, after) {
      expect(project.text(file)).toContain(before);
      project.write(
        file,
        project.text(file).replace(before, () => after),
      );
    },
    /** The contents of every file under `folder`. */
    snapshot(folder = OUT) {
      const paths = fs.readdirSync(path(folder), { recursive: true }).sort();
      const found = paths.filter((file) => fs.statSync(path(join(folder, file))).isFile());
      return Object.fromEntries(found.map((file) => [file, project.text(join(folder, file))]));
    },
    manifest: (folder = OUT) => JSON.parse(project.text(`${folder}/tools.json`)),

    /** The model and the findings, in this process. */
    read: (flags = {}) => read(loadConfig({ cwd: dir, ...flags })),
    /** Writes the output from this process, and expects no error. */
    async generate(flags = {}) {
      const config = loadConfig({ cwd: dir, ...flags });
      const built = await build(config);
      expect(built.findings.filter((finding) => finding.severity === "error")).toEqual([]);
      expect((await writeOutput(config, built.files)).findings).toEqual([]);
      return built;
    },
    /** Runs a command in this process, which is much quicker. `cli` is for those that run tools or keep running. */
    command: async (args, code = 0, { cwd = dir } = {}) => ended(await runInProcess(args, cwd), code),
    /** Starts the bundled CLI in a process of its own. */
    cli: async (args, code = 0, options = {}) =>
      ended(await run(process.execPath, [BIN, ...args], { cwd: dir, ...options }), code),
    async compile(...args) {
      const result = await tsc(dir, ...args);
      expect(result.code, result.text).toBe(0);
    },
    /** The exports of these files together, bundled as one module so that they share state. */
    async load(...entries) {
      const outfile = path(`bundle${bundles++}.mjs`);
      const files = entries.length > 0 ? entries : [`${OUT}/index.ts`];
      const contents = files.map((file) => `export * from ${JSON.stringify(`./${file}`)};`).join("\n");
      const options = { bundle: true, format: "esm", platform: "node", packages: "external", logLevel: "error" };
      await esbuild.build({ ...options, stdin: { contents, resolveDir: dir }, outfile });
      return import(pathToFileURL(outfile).href);
    },
  };

  if (from) {
    const filter = (file) => !/[\\/](node_modules|generated|dist)$/.test(file);
    fs.cpSync(join(REPO, "fixtures", from), dir, { recursive: true, filter });
  }
  const defaults = from ? {} : { "package.json": '{ "type": "module" }\n', "tsconfig.json": tsconfig() };
  const given = typeof files === "string" ? { "src/tools.ts": files } : files;
  for (const [file, text] of Object.entries({ ...defaults, ...given })) if (text !== null) project.write(file, text);
  return project;
}

/** Generates from this source and gives the output's exports together with the source's own. */
export async function loadTools(source, flags = {}) {
  const project = createProject(source);
  await project.generate(flags);
  return project.load(`${OUT}/index.ts`, "src/tools.ts");
}
