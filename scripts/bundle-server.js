// Builds the MCP server, with the SDK, as one file that `serve` loads and `toolcast bundle` copies.
// Most of a server's start is spent parsing and running the SDK, so the file holds only the part of it that is used.
import { readFileSync, writeFileSync } from "node:fs";
import { ts } from "@ts-morph/common";
import { build } from "esbuild";
import { globSync } from "tinyglobby";
import { licencesOf } from "./licences.js";

const SDK = "@modelcontextprotocol/server";
const SHIMS = "src/serve/server/sdk-shims.ts";
const OPTIONS = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  format: "cjs",
  mainFields: ["module", "main"],
  minify: true,
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
};

/** Code that exports `sdk`: the values that the `mcp` target imports from the SDK. */
function sdkForTarget() {
  const source = globSync("templates/targets/**/*.ts").map((file) => readFileSync(file, "utf8"));
  const found = (pattern) => [...new Set([...source.join("\n").matchAll(pattern)].map(([, text]) => text))].sort();
  const imported = found(new RegExp(`^import \\{([^}]+)\\} from "${SDK}"`, "gm"))
    .flatMap((list) => list.split(",").map((name) => name.trim()))
    .filter((name) => name && !name.startsWith("type ") && name !== "isSpecType");
  const names = [...new Set(imported)].sort().join(", ");
  // The SDK's `isSpecType` holds every schema, so it is made here from only those that the target asks about.
  const guards = found(/\bisSpecType\.(\w+)/g).map(
    (type) => `${type}: (value) => core.${type}Schema.safeParse(value).success`,
  );
  return `import { ${names} } from "${SDK}";
    import * as core from "@modelcontextprotocol/core";
    export const sdk = { ${names}, isSpecType: { ${guards.join(", ")} } };`;
}

/** The SDK builds some 200 zod schemas as it loads. Marked as pure, those that nothing uses are left out. */
const pureSchemas = {
  name: "pure-schemas",
  setup({ onLoad, onEnd }) {
    let marked = 0;
    const filter = /@modelcontextprotocol[\\/](core|server)[\\/]dist[\\/](schemas|auth|src)-.*\.mjs$/;
    onLoad({ filter }, ({ path }) => {
      const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest);
      const statements = file.statements.map((statement) => {
        const [{ name, initializer } = {}, another] = statement.declarationList?.declarations ?? [];
        if (another || !name?.text?.endsWith("Schema") || !initializer) return statement.getFullText(file);
        marked++;
        return `\nconst ${name.text} = /* @__PURE__ */ (() => ${initializer.getText(file)})();`;
      });
      return { contents: statements.join("") };
    });
    onEnd(() => {
      if (marked === 0) throw new Error(`${SDK} no longer keeps its schemas in files that match ${filter}.`);
    });
  },
};

/** The SDK's own build holds copies of other packages, and marks where each came from. */
const copiedInto = (file) =>
  [...readFileSync(file, "utf8").matchAll(/^\/\/#region .*\/(node_modules\/.+)/gm)].map(([, path]) => path);

export async function bundleServer() {
  const validator = await build({ ...OPTIONS, entryPoints: [`${SDK}/validators/ajv`], write: false });
  const contents = `${sdkForTarget()}\nexport * from "./src/serve/server/index.ts";`;
  const server = await build({
    ...OPTIONS,
    stdin: { contents, resolveDir: "." },
    outfile: "dist/server.cjs",
    alias: { [`${SDK}/_shims`]: `./${SHIMS}` },
    define: { VALIDATOR_CODE: JSON.stringify(validator.outputFiles[0].text) },
    plugins: [pureSchemas],
  });
  const held = [validator, server]
    .flatMap(({ metafile }) => Object.entries(Object.values(metafile.outputs)[0].inputs))
    .flatMap(([file, { bytesInOutput }]) => (bytesInOutput > 0 ? [file] : []));
  if (!held.includes(SHIMS)) throw new Error(`${SDK} no longer imports the _shims that ${SHIMS} replaces.`);
  const copied = held.filter((file) => file.includes("@modelcontextprotocol/")).flatMap(copiedInto);
  writeFileSync("dist/LICENSES-server", licencesOf([...held, ...copied], "."));
}
