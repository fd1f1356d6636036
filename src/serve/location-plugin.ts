import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import type { Loader, Plugin } from "esbuild";

/** Each name that says where a module is, as a member of a variable that every such module is given. */
const LOCATION_NAMES = {
  "import.meta": "__toolcastFile.meta",
  __filename: "__toolcastFile.meta.filename",
  __dirname: "__toolcastFile.meta.dirname",
  "require.resolve": "__toolcastFile.resolve",
};

const PRELUDE = `
import { createRequire as __toolcastRequire } from "node:module";
import { dirname as __toolcastDirname } from "node:path";
import { pathToFileURL as __toolcastUrl } from "node:url";
function __toolcastLocate(filename) {
  const { resolve } = __toolcastRequire(filename);
  const url = __toolcastUrl(filename).href;
  const resolveUrl = (specifier) =>
    /^(\\.{0,2}\\/|\\w+:)/.test(specifier) ? new URL(specifier, url).href : __toolcastUrl(resolve(specifier)).href;
  return { resolve, meta: { url, filename, dirname: __toolcastDirname(filename), resolve: resolveUrl, main: false } };
}`;

/** Keeps `import.meta`, `__dirname` and the like true to each source file, though all run as one bundle. */
export function locationPlugin(manifestPath: string): Plugin {
  return {
    name: "location",
    setup(build) {
      build.initialOptions.define = LOCATION_NAMES;
      const require = `const require = __toolcastRequire(${JSON.stringify(manifestPath)});`;
      build.initialOptions.banner = { js: `${PRELUDE}\n${require}` };
      build.onLoad({ filter: /\.[cm]?[jt]sx?$/, namespace: "file" }, async ({ path }) => {
        const source = await readFile(path, "utf8");
        if (!/import\s*\.\s*meta|__dirname|__filename|require\s*\.\s*resolve/.test(source)) return undefined;
        // On the first line, so that line numbers stay right.
        const declaration = `var __toolcastFile = __toolcastLocate(${JSON.stringify(path)});`;
        const loader = extname(path).replace(/^\.[cm]?/, "") as Loader;
        return { contents: declaration + source.replace(/^\uFEFF?#!/, "//"), loader };
      });
    },
  };
}
