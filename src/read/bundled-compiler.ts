// The bundle puts this module in the place of "ts-morph". We use only the compiler within it, and loading that
// alone takes a fraction of the time that importing the package does.
import { join } from "node:path";
import { requireWithBytecode } from "../cache/bytecode.js";
import { PACKAGE_ROOT } from "../installation.js";

const compiler = join(PACKAGE_ROOT, "dist/typescript.cjs");

// The compiler's file is plain ASCII, which is quickest read as Latin-1. Copying its exports turns their getters into
// plain properties.
export const ts: unknown = { ...requireWithBytecode(compiler, "latin1") };
