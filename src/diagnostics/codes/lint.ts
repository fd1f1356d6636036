import type { CodeEntry } from "../finding.js";

export const LINT_CODES = {} satisfies Record<string, CodeEntry>;
