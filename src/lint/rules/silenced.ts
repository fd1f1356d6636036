import { nearest } from "../../../templates/runtime/nearest.js";
import { RETIRED_RULES } from "../../config/config.js";
import { LINT_CODES } from "../../diagnostics/codes/lint.js";
import type { Codes } from "../../diagnostics/finding.js";
import { type Linter, type Remark, suggestedComment } from "../rule.js";

export const RULES = {
  "unknown-lint-rule": { severity: "warning", meaning: "An `@lintIgnore` that names no rule." },
} satisfies Codes;

const RULE_IDS = Object.keys(LINT_CODES);

export const check: Linter = (tools) =>
  tools.flatMap((tool) =>
    tool.silenced
      .filter((id) => !RULE_IDS.includes(id) && !RETIRED_RULES.includes(id))
      .map((id): Remark => {
        const [meant] = nearest(id, RULE_IDS);
        return {
          rule: "unknown-lint-rule",
          tool,
          message: `@lintIgnore on ${tool.name} names ${JSON.stringify(id)}, which is not a rule.`,
          next: meant ? `Did you mean ${meant}?` : `The rules are ${RULE_IDS.join(", ")}.`,
          detail: suggestedComment(`@lintIgnore ${meant ?? "<rule>"}`),
        };
      }),
  );
