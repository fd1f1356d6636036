// The bundle puts this module in the place of "ts-morph". We use only the compiler within it, and loading that
// alone, by `require`, takes a third of the time that importing the package does.
import { createRequire } from "node:module";

// The copy turns getters into plain properties.
export const ts: unknown = { ...createRequire(import.meta.url)("@ts-morph/common/dist/typescript.js") };
