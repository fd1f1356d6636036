import type { Codes } from "../../diagnostics/finding.js";
import { manifestTool } from "../../model/manifest.js";
import type { Tool } from "../../model/tool.js";
import { type TargetProblem, targetProblems } from "../../targets/definition.js";
import type { Target } from "../../targets/names.js";
import type { Linter, Remark } from "../rule.js";

export const RULES = {
  "target-unsupported": {
    severity: "warning",
    meaning:
      "What a configured target's API refuses: a parameter's name, the length of a description, or the number of tools.",
  },
  "target-not-strict": {
    severity: "warning",
    meaning:
      "A type for which a tool is sent non-strict under `{ strict: true }`. Turn it off if you do not use strict mode.",
  },
  "target-strict-limit": {
    severity: "info",
    meaning: "A tool that is sent non-strict because the others have used up a cap on the request.",
  },
} satisfies Codes;

const FEWER = {
  next: "Give each request only the tools that it needs.",
  detail: 'bindTools(registry.pick("<tool>", "<other>"))',
};
const ANOTHER_NAME = { next: "Rename it.", detail: "<letters_and_digits>: string" };
const SHORTER = {
  next: "Shorten it, and move what concerns one parameter to that parameter.",
  detail: "@param <name> - <what it is>",
};
const ANOTHER_TYPE = "Write the type another way, or turn this rule off if you do not use strict mode.";
/** A form that strict modes take, by a word in what they refuse. */
const STRICT_FORMS: [RegExp, string][] = [
  [/record/i, "{ key: string; value: <Value> }[]"],
  [/tuple/i, "{ <first>: <Type>; <second>: <Type> }"],
  [/null/i, "<field>: <Type> | null"],
  [/recurs/i, "{ id: string; parentId: string | null }[]"],
];

function adviceOn({
  tool,
  path,
  problem,
  strictOnly,
  inDescription,
}: TargetProblem): Pick<Remark, "rule" | "next" | "detail"> {
  if (inDescription) return { rule: "target-unsupported", ...SHORTER };
  if (!strictOnly) return { rule: "target-unsupported", ...(tool ? ANOTHER_NAME : FEWER) };
  // A cap on a whole request is no fault of the tool that happens to pass it.
  if (/in a request/.test(problem) && !path) return { rule: "target-strict-limit", ...FEWER };
  const [, detail = "{ <field>: string; <other>: number }"] = STRICT_FORMS.find(([sign]) => sign.test(problem)) ?? [];
  return { rule: "target-not-strict", next: ANOTHER_TYPE, detail };
}

function remarkOn(found: TargetProblem, tool: Tool | undefined, targets: Target[]): Remark {
  const { path, problem, strictOnly } = found;
  const subject = tool ? `${path ? `${path} in ` : ""}${tool.name}` : "The list of tools";
  const lack = strictOnly ? "does not fit the strict mode of" : "does not fit";
  const outcome = strictOnly ? " With { strict: true }, this tool alone is sent non-strict." : "";
  return {
    ...(tool && { tool }),
    ...(path && { path }),
    message: `${subject} ${lack} ${targets.join(" or ")}: ${problem}.${outcome}`,
    ...adviceOn(found),
  };
}

/** A problem that several targets share is told once. */
export const check: Linter = (tools, targets) => {
  const byName = new Map<string | undefined, Tool>(tools.map((tool) => [tool.name, tool]));
  const published = targets.length > 0 ? tools.map(manifestTool) : [];
  const shared = new Map<string, { found: TargetProblem; by: Target[] }>();
  for (const target of targets) {
    for (const found of targetProblems(published, target)) {
      const key = JSON.stringify(found);
      shared.set(key, { found, by: [...(shared.get(key)?.by ?? []), target] });
    }
  }
  return [...shared.values()].map(({ found, by }) => remarkOn(found, byName.get(found.tool), by));
};
