// The source files that only list what other files declare. `write.js` writes them, and a test compares them.

import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { codesTable, lintersTable } from "./rules.js";
import { constraintsTable, traitsTable } from "./runtime.js";
import { targetsTable } from "./targets.js";

/** Each derived file, with the place that it is derived from and the function that gives its code. */
export const DERIVED = [
  { file: "src/diagnostics/codes/lint.ts", from: "src/lint/rules", code: (from) => codesTable("LINT_CODES", from) },
  { file: "src/diagnostics/codes/drift.ts", from: "src/drift", code: (from) => codesTable("DRIFT_CODES", from) },
  { file: "src/lint/linters.ts", from: "src/lint/rules", code: lintersTable },
  { file: "templates/runtime/schema/constraints.ts", from: "src/model/constraints.ts", code: constraintsTable },
  { file: "templates/runtime/tools/tag-traits.ts", from: "src/read/comments/tags.ts", code: traitsTable },
  { file: "src/targets/table.ts", from: "templates/targets", code: targetsTable },
];

const BIOME = createRequire(import.meta.url).resolve("@biomejs/biome/bin/biome");

/** The text as Biome would leave it in this file. */
export const formatted = (file, input) =>
  execFileSync(process.execPath, [BIOME, "check", "--write", `--stdin-file-path=${file}`], { input, encoding: "utf8" });

export const contentsOf = ({ file, from, code }) =>
  formatted(file, `// Written by \`npm run tables\` from ${from}. Do not edit.\n\n${code(from)}`);
