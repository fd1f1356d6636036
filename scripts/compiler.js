// TypeScript as ts-morph ships it, minified: that takes 5 MB off what a user installs, and is quicker to load.
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { transform, version } from "esbuild";

const PACKAGE = "node_modules/@ts-morph/common";

/** Private fields that `src/read/internals.ts` reads. A value may lack them, so a reading cannot tell that one is gone. */
const OPTIONAL_INTERNALS = [
  "syntheticOrigin",
  "leftSpread",
  "rightSpread",
  "containingType",
  "mappedType",
  "mapper1",
  "mapper2",
  "failedLookupLocations",
];

export async function writeCompiler(outfile) {
  // Minifying takes longer than the rest of the build, which every test run starts with, so the result is kept.
  const own = JSON.parse(readFileSync(`${PACKAGE}/package.json`, "utf8")).version;
  const kept = `node_modules/.cache/compiler/${own}-${version}.cjs`;
  if (!existsSync(kept)) {
    const source = readFileSync(`${PACKAGE}/dist/typescript.js`, "utf8");
    const gone = OPTIONAL_INTERNALS.filter((name) => !source.includes(`.${name}`));
    if (gone.length > 0)
      throw new Error(`TypeScript no longer has ${gone.join(" or ")}. Update src/read/internals.ts.`);
    const { code } = await transform(source, { minify: true, target: "node20.19", platform: "node" });
    mkdirSync(dirname(kept), { recursive: true });
    writeFileSync(`${kept}.${process.pid}`, code);
    renameSync(`${kept}.${process.pid}`, kept);
  }
  copyFileSync(kept, outfile);
}
