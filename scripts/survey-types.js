// Makes a tool of every request type of three SDKs, and prints how many work and why the rest do not.
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { build } from "../dist/index.js";

const PACKAGES = [
  ["openai", "resources/**/*.d.mts", /^export (?:interface|type) (\w+Params)\b(?!<)/gm],
  ["stripe", "esm/resources/**/*.d.ts", /^export interface (\w+Params)\b/gm],
  ["@aws-sdk/client-s3", "dist-types/models/*.d.ts", /^export interface (\w+Request)\b/gm],
];
const EXPECTED = ["type-left-out", "unsupported-type"];
const TSCONFIG = { compilerOptions: { module: "nodenext", lib: ["es2022", "dom"], types: ["node"] } };

const cwd = mkdtempSync(join(tmpdir(), "toolcast-survey-"));
process.on("exit", () => rmSync(cwd, { recursive: true }));
symlinkSync(resolve("node_modules"), join(cwd, "node_modules"), "junction");
writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify(TSCONFIG));

/** Each entry is the name of a tool and the type of its parameter. */
function buildTools(types) {
  const sources = types.map(([name, type]) => `/** Send it. @tool */\nexport function ${name}(input: ${type}) {}\n`);
  writeFileSync(join(cwd, "tools.ts"), sources.join(""));
  return build({ cwd });
}

for (const [name, files, pattern] of PACKAGES) {
  const types = globSync(`node_modules/${name}/${files}`)
    .flatMap((file) => {
      const from = `./${file.replace(/\.d\.(m?)ts$/, ".$1js")}`;
      return [...readFileSync(file, "utf8").matchAll(pattern)].map(([, type]) => `import("${from}").${type}`);
    })
    .map((type, index) => [`t${index}`, type]);
  const { tools, findings } = await buildTools(types);
  // An error stops a build before it compiles validators, so those of the other tools need one more.
  if (tools.length < types.length) await buildTools(types.filter(([id]) => tools.some((tool) => tool.name === id)));

  console.log(`${name}: ${tools.length} of ${types.length} types`);
  const reasons = findings.map(
    ({ code, message }) => `${code}:${message.replace(/^.*? has the type/, "").slice(0, 120)}`,
  );
  for (const reason of new Set(reasons)) console.log(`  ${reasons.filter((one) => one === reason).length} ${reason}`);
  if (findings.some(({ code }) => !EXPECTED.includes(code))) process.exitCode = 1;
}
