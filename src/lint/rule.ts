import type { LINT_CODES } from "../diagnostics/codes/lint.js";
import type { Tool } from "../model/tool.js";
import type { Target } from "../targets/names.js";

type RuleId = keyof typeof LINT_CODES;

export interface Remark {
  rule: RuleId;
  /** Absent when it is about the whole list. */
  tool?: Tool;
  path?: string;
  message: string;
  next: string;
  /** A better version, where `<…>` is for the author to fill in. */
  detail: string;
}

/** Looks at all the tools. Each file in `rules/` exports one as `check`, beside the `RULES` that it reports. */
export type Linter = (tools: Tool[], targets: Target[]) => Remark[];

export const suggestedComment = (...lines: string[]): string =>
  ["/**", ...lines.map((line) => ` * ${line}`), " */"].join("\n");
