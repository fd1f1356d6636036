// Written by `npm run tables` from src/lint/rules. Do not edit.

export const LINT_CODES = {
  "vague-description": { severity: "warning" },
  "description-repeats-name": { severity: "warning" },
  "missing-when-to-use": { severity: "warning" },
  "overlapping-tools": { severity: "warning" },
  "undescribed-parameter": { severity: "warning" },
  "any-parameter": { severity: "warning" },
  "secret-parameter": { severity: "warning" },
  "identity-parameter": { severity: "warning" },
  "unwritten-result": { severity: "warning" },
  "unknown-lint-rule": { severity: "warning" },
  "oversized-schema": { severity: "warning" },
  "oversized-tool-list": { severity: "warning" },
  "target-unsupported": { severity: "warning" },
  "target-not-strict": { severity: "warning" },
  "target-strict-limit": { severity: "info" },
} as const;
