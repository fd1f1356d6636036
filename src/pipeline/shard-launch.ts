// Starts `shard-process.ts`, which is bundled apart so that its bytecode can be kept.
import { join } from "node:path";
import { requireWithBytecode } from "../cache/bytecode.js";
import { PACKAGE_ROOT } from "../installation.js";

requireWithBytecode(join(PACKAGE_ROOT, "dist/shard-code.cjs"));
