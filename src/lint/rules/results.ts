import type { Codes } from "../../diagnostics/finding.js";
import type { Tool } from "../../model/tool.js";
import { holdsAnything, membersOf } from "../fields.js";
import type { Linter, Remark } from "../rule.js";

export const RULES = {
  "unwritten-result": {
    severity: "warning",
    meaning:
      "The return type, written or inferred, is `any` or `unknown` or a list of them, so the result cannot be pruned.",
  },
} satisfies Codes;

function unwrittenResult(tool: Tool): Remark[] {
  const { output, resultKind, name, origin } = tool;
  if (output ? !holdsAnything(membersOf(output, output), output) : resultKind !== "untyped") return [];
  return [
    {
      rule: "unwritten-result",
      tool,
      message: `${name} has a result whose type allows any JSON, so it cannot be pruned: the model sees every field but credentials.`,
      next: "Write a return type with only what the model should see.",
      detail: `function ${origin.functionName}(…): Promise<{ <field>: string }>`,
    },
  ];
}

export const check: Linter = (tools) => tools.flatMap(unwrittenResult);
