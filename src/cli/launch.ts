// Starts `main.ts`, which is bundled apart so that its bytecode can be kept.
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { requireWithBytecode } from "../cache/bytecode.js";
import { OPTIMIZE_LATE } from "../engine.js";
import { PACKAGE_ROOT } from "../installation.js";

if (OPTIMIZE_LATE) {
  // After a flag is set, Node compiles its own modules from their source, so the largest that we use is loaded first.
  process.getBuiltinModule("node:child_process");
  setFlagsFromString(OPTIMIZE_LATE);
}
requireWithBytecode(join(PACKAGE_ROOT, "dist/cli-code.cjs"));
