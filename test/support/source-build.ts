// Tests import the source as esbuild builds it. Vitest's own runner would take seconds to transform it for each run,
// and would put a getter behind every imported name.
import { readFileSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { globSync } from "tinyglobby";

/** Like `dist`, it is one folder below the package. */
const FOLDER = fileURLToPath(new URL("../../.test-build", import.meta.url));

export const SOURCE_ALIAS = { find: /^\.\.\/\.\.\/((?:src|templates)\/.*)\.js$/, replacement: `${FOLDER}/$1.mjs` };

async function buildSource() {
  const entryPoints = globSync(["test/**/*.ts", "scripts/*/*.js"])
    .flatMap((file) => [...readFileSync(file, "utf8").matchAll(/^(?:import|\}) .*from "(.*)";$/gm)])
    .filter(([, specifier]) => SOURCE_ALIAS.find.test(specifier))
    .map(([, specifier]) => specifier.replace(SOURCE_ALIAS.find, "$1.ts"));
  rmSync(FOLDER, { recursive: true, force: true });
  await build({
    // Some tests hold such a line as text, for a project of their own.
    entryPoints: globSync(entryPoints),
    outbase: ".",
    outdir: FOLDER,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    packages: "external",
    sourcemap: true,
    sourcesContent: false,
  });
}

export default function setup(project) {
  project.onTestsRerun(buildSource);
  return buildSource();
}
