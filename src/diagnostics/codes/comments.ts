import type { CodeEntry } from "../finding.js";

export const COMMENT_CODES = {} satisfies Record<string, CodeEntry>;
