// Bundles the CLI and the API into few files, since loading many small modules would double a short run.
import { hash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { globSync } from "tinyglobby";
import { leanLib } from "./lean-lib.js";

rmSync("dist", { recursive: true, force: true });
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const { metafile } = await build({
  entryPoints: {
    cli: "src/cli/main.ts",
    index: "src/index.ts",
    host: "src/serve/host.ts",
    shard: "src/shards/shard.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  // Any other package is copied in. So it is with @modelcontextprotocol/node, whose own dependencies may resolve to
  // versions that need Node 22, which Yarn refuses to install on Node 20.
  external: Object.keys(dependencies),
  metafile: true,
  alias: { "ts-morph": "./src/read/bundled-compiler.ts" },
  logLevel: "warning",
});

const copied = new Set(
  Object.keys(metafile.inputs).flatMap((file) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []),
);
const licence = (folder) => `${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(`${folder}/LICENSE`, "utf8")}`;
writeFileSync("dist/LICENSES", [...copied].sort().map(licence).join("\n\n"));

writeFileSync("dist/lib.lean.d.ts", leanLib());

// As a dependency, recheck would also install 50 MB of programs. Its plain JavaScript build is all that we use.
const recheck = (file) => readFileSync(`node_modules/recheck/${file}`, "utf8");
writeFileSync("dist/recheck.cjs", `/* recheck\n\n${recheck("LICENSE")}*/\n${recheck("lib/browser.js")}`);

// The cache is valid only for the build that wrote it.
const inputs = globSync(["package.json", "scripts", "src", "templates"]).sort();
writeFileSync("dist/build-id", hash("sha1", inputs.map((file) => readFileSync(file, "utf8")).join("\0")));
