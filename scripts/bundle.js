// Bundles the CLI and the API into few files, since loading many small modules would double a short run.
import { hash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { globSync } from "tinyglobby";
import { leanLib } from "./lean-lib.js";

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts", host: "src/serve/host.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  packages: "external",
  alias: { "ts-morph": "./src/read/bundled-compiler.ts" },
  logLevel: "warning",
});

writeFileSync("dist/lib.lean.d.ts", leanLib());

// As a dependency, recheck would also install 50 MB of programs. Its plain JavaScript build is all that we use.
const recheck = (file) => readFileSync(`node_modules/recheck/${file}`, "utf8");
writeFileSync("dist/recheck.cjs", `/* recheck\n\n${recheck("LICENSE")}*/\n${recheck("lib/browser.js")}`);

// The cache is valid only for the build that wrote it.
const inputs = globSync(["package.json", "scripts", "src", "templates"]).sort();
writeFileSync("dist/build-id", hash("sha1", inputs.map((file) => readFileSync(file, "utf8")).join("\0")));
