// tsc writes a declaration file for every module that the API runs. Only those that its types reach are published.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { ts } from "@ts-morph/common";
import { globSync } from "tinyglobby";

const entries = Object.values(JSON.parse(readFileSync("package.json", "utf8")).exports);
const reached = new Set(entries.flatMap((entry) => (entry.default ? resolve(entry.default.types) : [])));
for (const file of reached) {
  for (const { fileName } of ts.preProcessFile(readFileSync(file, "utf8")).importedFiles) {
    if (fileName.startsWith(".")) reached.add(resolve(dirname(file), fileName.replace(/\.js$/, ".d.ts")));
  }
}
for (const file of globSync("dist/types")) if (!reached.has(resolve(file))) rmSync(file);

// The CommonJS entries have the same types, in files that the compiler takes for CommonJS.
for (const file of reached) {
  const text = readFileSync(file, "utf8").replace(/(?<=(?:from |import\()"\.[^"]*)\.js"/g, '.cjs"');
  writeFileSync(file.replace(/\.ts$/, ".cts"), text);
}
