import type { CodeEntry } from "../finding.js";

export const DRIFT_CODES = {} satisfies Record<string, CodeEntry>;
