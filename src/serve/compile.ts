import { existsSync, realpathSync, statSync } from "node:fs";
import { SourceMap, type SourceMapping } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { type BuildFailure, type BuildOptions, build, type Message, type Metafile, stop } from "esbuild";
import { createFilesMatcher, createPathsMatcher } from "get-tsconfig";
import { resolveImports } from "resolve-pkg-maps";
import { builtFolders, sourcesOf } from "../config/built.js";
import type { Config } from "../config/config.js";
import { nearestPackage, type Package } from "../config/package.js";
import { loadTsconfigs, type Tsconfig } from "../config/tsconfig.js";
import { CannotRun } from "../diagnostics/cannot-run.js";
import { INDEX_FILE, RUNTIME_FILE, WRAPPERS_FOLDER, wrapperNames } from "../emit/names.js";
import { absolutePath, withSlashes } from "../files/paths.js";
import { type ByKind, ofEveryKind, type Tool } from "../model/tool.js";
import { importCycles, useOfIndex } from "./import-cycles.js";
import { locationPlugin, type Precompile } from "./location-plugin.js";
import { type Packages, type ResolveSettings, resolvePlugin } from "./resolve-plugin.js";

export interface ServedSources extends ByKind<Tool> {
  config: Config;
  /** The output's contents, by path within its folder. To be served, they must include the `mcp` target. */
  files: Map<string, string>;
  /** The one tool to load, when the others are not needed. */
  only?: Tool | undefined;
  /** The context module, as the user typed its path. */
  context: string | undefined;
}

const MCP_FILE = "mcp.ts";

/** Where the program enters the output. The index imports every tool's file, and a wrapper only its own. */
type Entry = "index" | "wrapper" | "wrapper in the index's order";

/** Code that declares `program`: see `server/program.ts`. */
function programCode(sources: ServedSources, entry: Entry): string {
  const { config, files, only, context: typed } = sources;
  const generated = (path: string) => JSON.stringify(resolve(config.root, config.out, path));
  // The runtime loads first, so that a class can extend `ToolError` wherever the import cycle is entered.
  const lines = [`import { createRegistry } from ${generated(RUNTIME_FILE)};`];
  const context = typed ?? (config.server.context && resolve(config.root, config.server.context));
  if (context === undefined) lines.push("const contextModule = undefined;");
  else if (statSync(context, { throwIfNoEntry: false })?.isFile()) {
    lines.push(`import * as contextModule from ${JSON.stringify(resolve(context))};`);
  } else {
    const source = typed === undefined ? 'of "context" in the config' : "given to --context";
    throw new CannotRun(`There is no module at ${context}.`, `Check the path ${source}.`);
  }
  if (only && entry !== "index") {
    const sourceFiles = [...new Set(ofEveryKind(sources).map((tool) => tool.origin.file))];
    const wrapper = wrapperNames(sourceFiles)[sourceFiles.indexOf(only.origin.file)];
    const isWanted = `(tool) => tool.name === ${JSON.stringify(only.name)}`;
    // This sets only the order of loading. The bundler still drops the tools that nothing uses.
    if (entry !== "wrapper") lines.push(`import ${generated(INDEX_FILE)};`);
    lines.push(
      `import * as wrapper from ${generated(`${WRAPPERS_FOLDER}/${wrapper}.ts`)};`,
      `const registry = createRegistry(Object.values(wrapper).filter(${isWanted}));`,
    );
  } else lines.push(`import { registry } from ${generated(INDEX_FILE)};`);
  const isServed = !only && files.has(MCP_FILE);
  lines.push(isServed ? `import { bindTools } from ${generated(MCP_FILE)};` : "const bindTools = undefined;");
  lines.push("const program = { registry, bindTools, contextModule };");
  return lines.join("\n");
}

function subpathImports({ folder, imports = {} }: Package, specifier: string): string[] {
  try {
    return resolveImports(imports, specifier, ["node", "import", "require"]).map((path) => resolve(folder, path));
  } catch {
    // It throws when nothing matches, which the bundler goes on to report.
    return [];
  }
}

/** Follows links as far as the path exists. */
const realPath = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));

function resolutionOf({ config: { root, out }, files }: ServedSources, tsconfigs: Tsconfig[]): ResolveSettings {
  const manifest = nearestPackage(root);
  const matchers = tsconfigs.map((tsconfig) => createPathsMatcher(tsconfig));
  const built = builtFolders(tsconfigs);
  const imported = (specifier: string) => (specifier.startsWith("#") ? subpathImports(manifest, specifier) : []);
  const sources = (specifier: string) => imported(specifier).flatMap((path) => sourcesOf(withSlashes(path), built));
  return {
    root: realpathSync(root),
    out: resolve(root, out),
    realOut: realPath(resolve(root, out)),
    output: new Map([...files].map(([path, text]) => [resolve(root, out, path), text])),
    aliases: (specifier) => [
      ...matchers.flatMap((match) => match?.(specifier) ?? []),
      ...imported(specifier),
      ...sources(specifier),
    ],
    ownSource: (specifier) => sources(specifier).find((path) => existsSync(path)),
    isEsm: manifest.type === "module",
  };
}

/** esbuild finds each file's nearest tsconfig.json by itself, so it is told only of one that it would miss. */
function unusualTsconfig(sources: ServedSources, tsconfigs: Tsconfig[]): { tsconfig?: string } {
  const { config, only = ofEveryKind(sources)[0] } = sources;
  const file = absolutePath(config.root, only?.origin.file ?? ".");
  const path = (tsconfigs.find((tsconfig) => createFilesMatcher(tsconfig)(file)) ?? tsconfigs[0])?.path;
  return path && (config.tsconfig || basename(path) !== "tsconfig.json") ? { tsconfig: path } : {};
}

/** The code that the bundler was given in place of a file's own, by the file's real path. */
type Precompiled = Map<string, string | undefined>;

const DECORATOR = /^\s*@\w|@[\w.]+\(/m;

/** The compiler takes seconds to load a project, so that waits for the first file that needs it. */
function withDecoratorMetadata(
  { config, files }: ServedSources,
  tsconfigs: Tsconfig[],
  precompiled: Precompiled,
): Precompile {
  const isWanted = tsconfigs.some((tsconfig) => tsconfig.config.compilerOptions?.emitDecoratorMetadata);
  let compiler: Promise<(path: string) => string | undefined> | undefined;
  return async (path, text) => {
    if (!isWanted || !/\.[cm]?tsx?$/.test(path) || !DECORATOR.test(text)) return undefined;
    // The bundler names files by their real paths.
    const root = withSlashes(realpathSync(config.root));
    compiler ??= import("../read/decorator-metadata.js").then((it) =>
      it.compilerWithMetadata({ ...config, root }, files),
    );
    precompiled.set(path, (await compiler)(withSlashes(path)));
    return precompiled.get(path);
  };
}

const INLINE_MAP = /sourceMappingURL=data:application\/json;base64,(\S+)\s*$/;

/** The bundler applies a file's source map to its output, but not to the places in its errors. */
function describe({ location, text }: Message, root: string, precompiled: Precompiled): string {
  if (!location) return text;
  const { file, line, column } = location;
  const map = precompiled.get(resolve(realpathSync(root), file))?.match(INLINE_MAP)?.[1];
  const entry = map ? new SourceMap(JSON.parse(Buffer.from(map, "base64").toString())).findEntry(line - 1, column) : {};
  const { originalLine = line - 1, originalColumn = column } = entry as Partial<SourceMapping>;
  return `${file}:${originalLine + 1}:${originalColumn + 1}: ${text}`;
}

/** What sets a program that runs in its project apart from one that runs anywhere. */
export interface Linking extends Packages {
  /** The statement that hands `program` over. */
  handOver: string;
  /** Code for the absolute path at which a source file is taken to be. */
  locate(path: string): string;
  options: Pick<BuildOptions, "outfile" | "target" | "minify" | "sourcemap" | "legalComments" | "banner">;
}

type Compilation = { code: string; metafile: Metafile } | { problems: string[] };

/** Compiles the user's source and the output in memory into the text of one module. */
export async function compile(sources: ServedSources, linking: Linking): Promise<Compilation> {
  const { root } = sources.config;
  const tsconfigs = loadTsconfigs(sources.config);
  const precompiled: Precompiled = new Map();
  const [realRoot, out] = [realpathSync(root), resolve(root, sources.config.out)];
  const plugins = [
    resolvePlugin(resolutionOf(sources, tsconfigs), linking),
    locationPlugin(linking.locate, withDecoratorMetadata(sources, tsconfigs, precompiled)),
  ];

  async function link(entry: Entry): Promise<Compilation> {
    const { outputFiles, metafile } = await build({
      stdin: { contents: `${programCode(sources, entry)}\n${linking.handOver}`, resolveDir: root },
      absWorkingDir: root,
      write: false,
      metafile: true,
      bundle: true,
      format: "esm",
      platform: "node",
      // As Node resolves: by default esbuild also takes the "module" condition.
      conditions: tsconfigs.flatMap(({ config }) => config.compilerOptions?.customConditions ?? []),
      ...unusualTsconfig(sources, tsconfigs),
      jsx: "automatic",
      loader: { ".css": "empty" },
      keepNames: true,
      sourcesContent: false,
      logLevel: "silent",
      plugins,
      ...linking.options,
    });
    const use = entry === "wrapper" ? useOfIndex(metafile, realRoot, out) : "none";
    // An index that is reached through a wrapper runs before that wrapper, and would list a tool that has not loaded.
    if (use === "run") return link("index");
    const problems = await importCycles(metafile, realRoot, out, sources.files);
    if (problems.length === 0) return { code: outputFiles[0]?.text ?? "", metafile };
    // What is early in this order may be in time in the index's, which is the one that `serve` has.
    return use === "passed" ? link("wrapper in the index's order") : { problems };
  }

  try {
    return await link(sources.only ? "wrapper" : "index");
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    return { problems: errors.map((one) => describe(one, root, precompiled)) };
  } finally {
    await stop();
  }
}
