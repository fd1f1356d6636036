import { realpathSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { OnResolveArgs, OnResolveResult, Plugin, PluginBuild } from "esbuild";
import { relativePath } from "../files/paths.js";

/** What decides where an import leads. Paths are absolute. */
export interface ResolveSettings {
  root: string;
  /** The output's contents, by absolute path. */
  output: Map<string, string>;
  /** The output folder as the config names it, and with links followed, as the bundler reaches it from a source file. */
  out: string;
  realOut: string;
  /** Where a tsconfig's `paths` or the package's `imports` send a specifier. */
  aliases: (specifier: string) => string[];
  /** The source of the built file to which the package's `imports` send a specifier. */
  ownSource: (specifier: string) => string | undefined;
  /** Whether the project's `.ts` files are ES modules. */
  isEsm: boolean;
}

/** What becomes of an import of a package. */
export interface Packages {
  /** Code for what the `mcp` target needs from our own copy of the MCP SDK. */
  sdk: string;
  /** With this, packages are compiled in, unless it says that the one with this file must stay out. Without it Node loads them. */
  staysOut?(file: string, specifier: string): boolean;
}

const SDK = "@modelcontextprotocol/server";
const EMPTY = "empty";
const MISSING = "missing";
const REQUIRED = "required";
const OWN_LOOKUP = Symbol();

/** The file of the output that an import means, in any extension style, whatever is on disk. */
function outputFile(
  { path, resolveDir }: OnResolveArgs,
  { output, out, realOut, aliases }: ResolveSettings,
): string | undefined {
  const targets = /^\.\.?(\/|$)/.test(path) ? [resolve(resolveDir, path)] : [path, ...aliases(path)];
  return targets
    .flatMap((target) => [target, target.replace(/\.js$/, ".ts"), `${target}.ts`, join(target, "index.ts")])
    .map((candidate) => resolve(candidate))
    .map((candidate) => (candidate.startsWith(realOut + sep) ? out + candidate.slice(realOut.length) : candidate))
    .find((candidate) => output.has(candidate));
}

function usesRequire({ kind, importer }: OnResolveArgs, resolution: ResolveSettings): boolean {
  if (kind === "dynamic-import") return false;
  if (kind === "require-call" || /\.c[jt]s$/.test(importer)) return true;
  return !resolution.isEsm && !/\.m[jt]s$/.test(importer) && !isBuiltPackage(importer, resolution.root);
}

/** Built packages are left to Node, so that their native addons, data files and single instances stay as they are. */
function isBuiltPackage(file: string, root: string): boolean {
  const folders = relative(root, file).split(sep);
  return /\.([cm]?js|node)$/.test(file) && (folders.includes("node_modules") || folders[0] === "..");
}

async function resolveBare(
  build: PluginBuild,
  args: OnResolveArgs,
  resolution: ResolveSettings,
  { staysOut }: Packages,
): Promise<OnResolveResult | undefined> {
  const { path, importer, resolveDir } = args;
  const source = resolution.ownSource(path);
  if (source) return { path: realpathSync(source) };
  const lookUp = (kind: OnResolveArgs["kind"]) =>
    build.resolve(path, { importer, resolveDir, kind, pluginData: OWN_LOOKUP });
  const required = usesRequire(args, resolution);
  let found = await lookUp(required ? "require-call" : args.kind);
  // A project that a bundler builds may have no "type", and still use packages that only export for `import`.
  if (required && found.errors.length > 0) found = await lookUp("import-statement");
  if (found.errors.length > 0) {
    // It fails only if it is reached: it may be optional, or belong to a tool that is not being called.
    if (args.kind !== "import-statement") return { path, external: true };
    if (staysOut) return undefined;
    return { path: `${relativePath(resolution.root, importer)} imports "${path}"`, namespace: MISSING };
  }
  if (staysOut?.(found.path, path)) return required ? { path, namespace: REQUIRED } : { path, external: true };
  if (staysOut || !isBuiltPackage(found.path, resolution.root)) {
    // The bundler reads a file's package.json and tsconfig only if it finds the file itself.
    const findsItself = !required || (await lookUp(args.kind)).path === found.path;
    return findsItself ? undefined : { path: found.path, sideEffects: found.sideEffects };
  }
  return required
    ? { path: found.path, namespace: REQUIRED }
    : { path: pathToFileURL(found.path).href, external: true };
}

/** The bundler cannot look from the output's folder, which may not exist. */
const withAbsoluteImports = (code: string, file: string): string =>
  code.replace(
    /^((?:import|export|\}) (?:[^"\n]* )?from )("\..*")(?=;$)/gm,
    (_line, opening, specifier) => opening + JSON.stringify(resolve(dirname(file), JSON.parse(specifier))),
  );

/** Serves the output from memory, and points imports of packages at the project's own copies. */
export function resolvePlugin(resolution: ResolveSettings, packages: Packages): Plugin {
  const setup = (build: PluginBuild) => {
    const lookUps = new Map<string, Promise<OnResolveResult | undefined>>();
    build.onResolve({ filter: /^/ }, (args) => {
      const { path, importer, kind } = args;
      if (args.pluginData === OWN_LOOKUP) return undefined;
      if (args.namespace === REQUIRED || args.namespace === SDK || isBuiltin(path)) return { path, external: true };
      // It throws anywhere but in a React server build.
      if (path === "server-only") return { path, namespace: EMPTY };
      // The output's target must share the server's SDK. The user's code may bring its own.
      if (path === SDK && resolution.output.has(importer)) return { path, namespace: SDK };
      const generated = outputFile(args, resolution);
      // With no side effects, a tool that imports `ToolError` from the index does not load every other tool.
      if (generated) return { path: generated, sideEffects: false };
      if (path.startsWith(".") || isAbsolute(path)) return undefined;
      const key = JSON.stringify([path, dirname(importer), kind, usesRequire(args, resolution)]);
      if (!lookUps.has(key)) lookUps.set(key, resolveBare(build, args, resolution, packages));
      return lookUps.get(key);
    });
    build.onLoad({ filter: /^/, namespace: EMPTY }, () => ({ contents: "" }));
    build.onLoad({ filter: /^/, namespace: SDK }, () => ({ contents: `module.exports = ${packages.sdk};` }));
    build.onLoad({ filter: /^/, namespace: MISSING }, ({ path }) => ({
      contents: `module.exports = {}; throw ${JSON.stringify(`${path}, which cannot be found. Is it installed?`)};`,
    }));
    build.onLoad({ filter: /^/, namespace: REQUIRED }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
    build.onLoad({ filter: /\.(ts|json)$/, namespace: "file" }, ({ path }) => {
      const contents = resolution.output.get(path);
      if (contents === undefined) return undefined;
      if (path.endsWith(".json")) return { contents, loader: "json" };
      return { contents: withAbsoluteImports(contents, path), loader: "ts", resolveDir: resolution.root };
    });
  };
  return { name: "toolcast", setup };
}
