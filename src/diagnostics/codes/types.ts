import type { CodeEntry } from "../finding.js";

export const TYPE_CODES = {} satisfies Record<string, CodeEntry>;
