import { readFileSync, realpathSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, dirname, join, posix } from "node:path";
import type { Metafile } from "esbuild";
import { nearestPackage } from "../../config/package.js";
import { absolutePath, isInside, packageName, relativePath, withSlashes } from "../../files/paths.js";
import { manifestTool } from "../../model/manifest.js";
import { definitionOf } from "../../targets/definition.js";
import { compile, type ServedSources } from "../compile.js";
import { serverInfo } from "../info.js";
import { SERVER_FILE } from "../job.js";
import { prelude } from "../location-plugin.js";
import { asComment, licences, packageFolder, SEPARATOR } from "./licences.js";
import { isNative } from "./native.js";

export const OPENING =
  "#!/usr/bin/env node\n// An MCP server, bundled by toolcast. The licences of what it holds are at its end.\n";

export interface SingleFile {
  text: string;
  /** Where the file takes itself to be, within the project's package. */
  path: string;
  /** The folders of the packages that must be installed beside it, by name. */
  leftOut: Map<string, string>;
  /** What it imports on demand that is not installed. */
  notFound: string[];
  /** The source files and packages that ask where they are, as they may read files that it does not hold. */
  locating: string[];
}

/** A file's path within the package. One from elsewhere on this machine gets a path that tells nothing of that. */
function pathWithin(base: string, file: string): string {
  const folder = packageFolder(file);
  if (folder) return file.slice(folder.lastIndexOf("node_modules/"));
  return isInside(base, file) ? relativePath(base, file) : basename(file);
}

/** The server and the SDK are built already. Compiling them again under `keepNames` would slow every start and call. */
function builtServer(): { code: string; licences: string } {
  const code = `const __toolcast = (function (module) {\n${readFileSync(SERVER_FILE, "utf8")}\nreturn module.exports;\n})({});`;
  return { code, licences: readFileSync(join(dirname(SERVER_FILE), "LICENSES-server"), "utf8") };
}

function contentsOf({ outputs }: Metafile, root: string) {
  const { inputs = {}, imports = [] } = Object.values(outputs)[0] ?? {};
  const held = Object.keys(inputs).filter((file) => inputs[file]?.bytesInOutput);
  return {
    files: held.map((file) => absolutePath(root, file)),
    imported: imports.filter(({ path }) => !isBuiltin(path)).map(({ path }) => packageName(path)),
  };
}

/** The whole server as the text of one module, to be written at `outfile`. `external` names more packages to leave out. */
export async function singleFile(
  sources: ServedSources,
  outfile: string,
  external: string[],
): Promise<SingleFile | { problems: string[] }> {
  const { config } = sources;
  const { folder: packageRoot } = nearestPackage(config.root);
  const base = withSlashes(realpathSync(packageRoot));
  const path = pathWithin(withSlashes(packageRoot), outfile);
  const leftOut = new Map<string, string>();
  const natives = new Map<string, boolean>();
  const locating = new Set<string>();

  const listings = await Promise.all(sources.tools.map((tool) => definitionOf(manifestTool(tool), "mcp")));
  const compiled = await compile(sources, {
    sdk: "__toolcast.sdk",
    // JSON in a string is read faster than the same data as code.
    handOver: `__toolcastServe({ ...program, listings: JSON.parse(${JSON.stringify(JSON.stringify(listings))}) });`,
    staysOut(file, specifier) {
      const [name, folder] = [packageName(specifier), packageFolder(withSlashes(file))];
      if (folder && !natives.has(folder)) natives.set(folder, isNative(folder));
      const staysOut = external.includes(name) || (folder !== undefined && natives.get(folder) === true);
      if (staysOut) leftOut.set(name, folder ?? nearestPackage(dirname(file)).folder);
      return staysOut;
    },
    // Each file keeps its place beside the bundle, so that it finds the data files that are published with it.
    locate(file) {
      locating.add(withSlashes(file));
      const route = posix.relative(posix.dirname(`/${path}`), `/${pathWithin(base, withSlashes(file))}`);
      const url = `./${route.split("/").map(encodeURIComponent).join("/")}`;
      return `__toolcastPath(new URL(${JSON.stringify(url)}, __toolcastBundle))`;
    },
    // Code that is not minified names each module by its path on this machine.
    options: { outfile, target: "node20.19", minify: true, legalComments: "eof" },
  });
  if ("problems" in compiled) return compiled;

  const { files, imported } = contentsOf(compiled.metafile, withSlashes(realpathSync(config.root)));
  const packages = files.flatMap((file) => packageFolder(file) ?? []);
  // What a package that is left out may do is not known.
  const startsChildren = imported.length > 0 || compiled.code.includes("child_process");
  const server = builtServer();
  const text = [
    OPENING + prelude("import.meta.url").trim(),
    server.code,
    "const __toolcastBundle = import.meta.url;",
    `const __toolcastServe = await __toolcast.start(${JSON.stringify(serverInfo(config))}, ${startsChildren});`,
    compiled.code,
    asComment([licences(packages), server.licences].filter(Boolean).join(SEPARATOR)),
  ];
  const shown = (file: string) => pathWithin(base, packageFolder(file) ?? file).replace(/^node_modules\//, "");
  return {
    text: text.join("\n"),
    path,
    leftOut: new Map([...leftOut].filter(([name]) => imported.includes(name)).sort()),
    notFound: [...new Set(imported)].filter((name) => !leftOut.has(name)).sort(),
    locating: [...new Set(files.filter((file) => locating.has(file)).map(shown))].sort(),
  };
}
