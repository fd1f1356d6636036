// Bundles the CLI and the API into few files, since loading many small modules would double a short run.
import { hash } from "node:crypto";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { globSync } from "tinyglobby";
import { bundlePage } from "./bundle-page.js";
import { bundleServer } from "./bundle-server.js";
import { writeCompiler } from "./compiler.js";
import { joinTemplates } from "./join-templates.js";
import { leanLib } from "./lean-lib.js";
import { licencesOf, withCompilerLicence } from "./licences.js";

const templates = joinTemplates("templates");

rmSync("dist", { recursive: true, force: true });
const { dependencies, exports: entries } = JSON.parse(readFileSync("package.json", "utf8"));
const common = {
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20.19",
  // Any other package is copied in, so that a user installs only the part of it that we run.
  external: Object.keys(dependencies),
  mainFields: ["module", "main"],
  metafile: true,
  // The default build of minimatch holds its dependencies, whose licences would then be missed.
  alias: { "ts-morph": "./src/read/bundled-compiler.ts", minimatch: "minimatch/raw" },
  logLevel: "warning",
};
/** Each of these is a file of its own, so that only the command that needs it reads it. */
const LOADED_ON_DEMAND = ["diff", "fflate", "table"];
const onDemand = {
  name: "on-demand",
  setup: ({ onResolve }) =>
    onResolve({ filter: new RegExp(`^(${LOADED_ON_DEMAND.join("|")})$`) }, ({ path }) => ({
      path: `./${path}.cjs`,
      external: true,
    })),
};
const ownCompiler = {
  name: "own-compiler",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\/typescript$/ }, () => ({ path: "./typescript.cjs", external: true })),
};
/** Only `migrate` needs ts-morph's editing API. Elsewhere the alias gives just the compiler. */
const editingApi = {
  name: "editing-api",
  setup({ onResolve }) {
    onResolve({ filter: /^ts-morph$/ }, ({ importer }) =>
      /[\\/]src[\\/]migrate[\\/][^\\/]+$/.test(importer) ? { path: "./ts-morph.cjs", external: true } : undefined,
    );
    onResolve({ filter: /^@ts-morph\/common$/ }, () => ({ path: "./ts-morph-common.cjs", external: true }));
  },
};
const commonJs = { ...common, format: "cjs", outExtension: { ".js": ".cjs" } };
const PLUGINS = ["vite", "rollup", "webpack", "esbuild", "next", "turbopack-loader"];
const server = bundleServer();
const builds = await Promise.all([
  build({
    ...common,
    entryPoints: {
      index: "src/index.ts",
      ...Object.fromEntries(PLUGINS.map((name) => [name, `src/plugins/${name}.ts`])),
      evaluate: "src/evaluate/main.ts",
      host: "src/serve/host.ts",
      "dev-host": "src/dev/host/main.ts",
    },
    format: "esm",
    splitting: true,
  }),
  // As CommonJS, a command is one file and still loads a package only when it needs it.
  build({
    ...commonJs,
    entryPoints: {
      "cli-code": "src/cli/main.ts",
      "shard-code": "src/pipeline/shard-process.ts",
      cli: "src/cli/launch.ts",
      shard: "src/pipeline/shard-launch.ts",
    },
    plugins: [editingApi, onDemand],
    minifyWhitespace: true,
    define: { "import.meta.url": "importMetaUrl" },
    banner: { js: '"use strict";\nconst importMetaUrl = require("node:url").pathToFileURL(__filename).href;' },
  }),
  build({ ...commonJs, entryPoints: LOADED_ON_DEMAND.map((name) => ({ in: name, out: name })), minify: true }),
  // It holds the compiler's libraries, and is what ts-morph's editing API stands on.
  build({ ...commonJs, entryPoints: { "ts-morph-common": "@ts-morph/common" }, plugins: [ownCompiler], minify: true }),
  build({
    ...commonJs,
    entryPoints: ["./node_modules/ts-morph/dist/ts-morph.js"],
    plugins: [editingApi],
    minify: true,
  }),
  bundlePage(),
]);
await Promise.all([server, writeCompiler("dist/typescript.cjs")]);

// A loader must be CommonJS, and its only export.
writeFileSync(
  "dist/turbopack-loader.cjs",
  'module.exports = function () {\n  return import("./turbopack-loader.js").then(({ load }) => load(this));\n};\n',
);

// Node can `require` an ES module, but the compiler's `node16` setting needs a CommonJS entry to believe it.
for (const entry of Object.values(entries).filter((one) => one.require)) {
  const lines = [
    `const entry = require("./${basename(entry.default.default)}");`,
    'Object.defineProperty(exports, "__esModule", { value: true });',
    'for (const name of Object.keys(entry)) if (name !== "__esModule") exports[name] = entry[name];',
    "exports.default = entry.default;",
  ];
  writeFileSync(entry.require.default, `${lines.join("\n")}\n`);
}

const sources = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
// The compiler and recheck are copied in without esbuild's bundler, which therefore does not list them.
writeFileSync("dist/LICENSES", withCompilerLicence(licencesOf([...sources, "node_modules/recheck"])));

writeFileSync("dist/templates.json", JSON.stringify(templates));
writeFileSync("dist/lib.lean.d.ts", leanLib());
for (const path of ["dist/formats.js", "LICENSE"])
  cpSync(`node_modules/ajv-formats/${path}`, `dist/ajv-formats/${basename(path)}`);

// As a dependency, recheck would also install 50 MB of programs. Its plain JavaScript build is all that we use.
const recheck = (file) => readFileSync(`node_modules/recheck/${file}`, "utf8");
writeFileSync("dist/recheck.cjs", `/* recheck\n\n${recheck("LICENSE")}*/\n${recheck("lib/browser.js")}`);

// The cache is valid only for the build that wrote it.
const inputs = globSync(["package.json", "scripts", "src", "templates"]).sort();
writeFileSync("dist/build-id", hash("sha1", inputs.map((file) => readFileSync(file, "utf8")).join("\0")));
