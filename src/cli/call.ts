import { text } from "node:stream/consumers";
import { hasError } from "../diagnostics/finding.js";
import type { Tool } from "../model/tool.js";
import { launch } from "../serve/launch.js";
import { buildProject, type Flags } from "./options.js";
import { report } from "./report.js";
import { unknownTool } from "./unknown-tool.js";

/** Stdin is left alone when nothing can be expected there, since a script's may never close. */
async function argumentsFor(tool: Tool, json: string | undefined): Promise<string> {
  if (json !== undefined && json !== "-") return json;
  const takesArguments = Object.keys(tool.input.properties ?? {}).length > 0;
  return json === "-" || (takesArguments && !process.stdin.isTTY) ? text(process.stdin) : "";
}

/** Runs one call from the source, and prints what the model would read. */
export async function run(
  name: string,
  json: string | undefined,
  flags: Flags & { context?: string; envFile?: string[]; approve?: boolean },
): Promise<number> {
  const { config, tools, findings, files } = await buildProject(flags);
  if (hasError(findings)) {
    report(findings, config, flags.format, process.stderr);
    return 1;
  }
  const only = tools.find((tool) => tool.name === name);
  if (!only) {
    // To a model this is an error message like any other, so it exits as those do.
    console.error(unknownTool(name, tools).message);
    return 1;
  }
  const task = { kind: "call", name, args: await argumentsFor(only, json), approve: flags.approve === true } as const;
  return launch(task, { config, tools, files, only, context: flags.context }, flags.envFile);
}
