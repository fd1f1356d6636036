// The bundle puts this module in the place of "ts-morph". We use only the compiler within it, and loading that
// alone takes a fraction of the time that importing the package does.
import { createRequire } from "node:module";
import { requireWithBytecode } from "../cache/bytecode.js";

const compiler = createRequire(import.meta.url).resolve("@ts-morph/common/dist/typescript.js");

// It is plain ASCII, which is quickest read as Latin-1. The copy turns getters into plain properties.
export const ts: unknown = { ...requireWithBytecode(compiler, "latin1") };
