import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import type { Loader, Plugin } from "esbuild";

export type Precompile = (path: string, text: string) => Promise<string | undefined>;

/** Each name that says where a module is, as a member of a variable that every such module is given. */
const LOCATION_NAMES = {
  "import.meta": "__toolcastFile.meta",
  __filename: "__toolcastFile.meta.filename",
  __dirname: "__toolcastFile.meta.dirname",
  "require.resolve": "__toolcastFile.resolve",
};

// Importing a built-in module as an ES module reads all of its lazy exports, which slows the start.
const HELPERS = `
const { createRequire: __toolcastRequire } = globalThis.process.getBuiltinModule("node:module");
const { dirname: __toolcastDirname } = globalThis.process.getBuiltinModule("node:path");
const { fileURLToPath: __toolcastPath, pathToFileURL: __toolcastUrl } = globalThis.process.getBuiltinModule("node:url");
function __toolcastLocate(filename) {
  const { resolve } = __toolcastRequire(filename);
  const url = __toolcastUrl(filename).href;
  const resolveUrl = (specifier) =>
    /^(\\.{0,2}\\/|\\w+:)/.test(specifier) ? new URL(specifier, url).href : __toolcastUrl(resolve(specifier)).href;
  return { resolve, meta: { url, filename, dirname: __toolcastDirname(filename), resolve: resolveUrl, main: false } };
}`;

/** What must stand before the compiled code. `from` is code for the path or URL that `require` looks from. */
export const prelude = (from: string): string => `${HELPERS}\nconst require = __toolcastRequire(${from});`;

/** The bundler follows `require` only while it is the global one, which the prelude supplies. */
const OWN_REQUIRE = /^(?:const|let|var) require = (?:\w+\.)?createRequire\(import\.meta\.url\);?(?=\r?$)/m;
const ASKS_LOCATION = /import\s*\.\s*meta(?!\.env\b)|__dirname|__filename|require\s*\.\s*resolve/;

/**
 * Keeps `import.meta`, `__dirname` and the like true to each source file, though all run as one module. `precompile`
 * may give other code for a file.
 */
export function locationPlugin(locate: (path: string) => string, precompile: Precompile): Plugin {
  return {
    name: "location",
    setup(build) {
      build.initialOptions.define = { "import.meta.env": "undefined", ...LOCATION_NAMES };
      build.onLoad({ filter: /\.[cm]?[jt]sx?$/, namespace: "file" }, async ({ path }) => {
        const written = await readFile(path, "utf8");
        const source = (await precompile(path, written)) ?? written;
        if (source === written && !ASKS_LOCATION.test(source)) return undefined;
        const text = source.replace(/^\uFEFF?#!/, "//").replace(OWN_REQUIRE, "");
        // On the first line, so that line numbers stay right.
        const declaration = ASKS_LOCATION.test(text) ? `var __toolcastFile = __toolcastLocate(${locate(path)});` : "";
        return { contents: declaration + text, loader: extname(path).replace(/^\.[cm]?/, "") as Loader };
      });
    },
  };
}
