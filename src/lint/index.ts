import type { Config } from "../config/config.js";
import { type Finding, finding } from "../diagnostics/finding.js";
import { placeOf } from "../model/place.js";
import type { Tool } from "../model/tool.js";
import { LINTERS } from "./linters.js";

/** What a model would stumble over in these tools, at the severities that `config` sets, less what is silenced. */
export function lintTools(tools: Tool[], config: Config): Finding[] {
  const remarks = LINTERS.flatMap((linter) => linter(tools, config.targets));
  return remarks.flatMap(({ rule, tool, ...facts }) => {
    const usual = finding(rule, { ...facts, ...(tool && { tool: tool.name, ...placeOf(tool, facts.path) }) });
    const severity = config.lint[rule] ?? usual.severity;
    return severity === "off" || tool?.silenced.includes(rule) ? [] : [{ ...usual, severity }];
  });
}
