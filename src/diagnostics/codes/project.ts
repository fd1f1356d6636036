import type { Codes } from "../finding.js";

export const PROJECT_CODES = {
  "no-tools": { severity: "error", meaning: "No function in the source files is a tool." },
  "duplicate-name": { severity: "error", meaning: "Two tools have the same name." },
  "syntax-error": { severity: "error", meaning: "A file that a tool's signature needs does not parse." },
  "wrong-encoding": { severity: "error", meaning: "Text that a tool would publish is not valid UTF-8." },
  "unimportable-path": { severity: "error", meaning: "A tool's file has a path that an import cannot spell." },
  "file-in-the-way": { severity: "error", meaning: "A file that toolcast did not write is where output must go." },
  "missing-output": { severity: "error", meaning: "A generated file is not there." },
  "stale-output": { severity: "error", meaning: "A generated file differs from what the source gives today." },
  "stale-tool": { severity: "error", meaning: "A tool in `tools.json` differs from its source." },
  "reformatted-output": { severity: "error", meaning: "A generated file differs only in its formatting." },
  "outdated-runtime": { severity: "error", meaning: "The copied runtime is not this version's." },
  "leftover-output": { severity: "error", meaning: "A generated file is no longer needed." },
} satisfies Codes;
