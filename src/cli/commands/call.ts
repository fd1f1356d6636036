import { text } from "node:stream/consumers";
import { hasError } from "../../diagnostics/finding.js";
import { ofEveryKind, type Tool } from "../../model/tool.js";
import { launch } from "../../serve/launch.js";
import { buildProject, type Flags } from "../options.js";
import { printFindings } from "../report.js";
import { unknownTool } from "../unknown-tool.js";

/** Stdin is left alone when nothing can be expected there, since a script's may never close. */
async function argumentsFor(tool: Tool, json: string | undefined): Promise<string> {
  if (json !== undefined && json !== "-") return json;
  const takesArguments = Object.keys(tool.input.properties ?? {}).length > 0;
  return json === "-" || (takesArguments && !process.stdin.isTTY) ? text(process.stdin) : "";
}

/** Runs one call from the source, and prints what the model would read. A resource may also be named by its address. */
export async function run(
  name: string,
  json: string | undefined,
  flags: Flags & { context?: string; envFile?: string[]; approve?: boolean },
): Promise<number> {
  const { findings, ...built } = await buildProject(flags);
  if (hasError(findings)) {
    printFindings(findings, built.config, flags.format, process.stderr);
    return 1;
  }
  const all = ofEveryKind(built);
  const [named, namesake] = all.filter((one) => one.name === name);
  const isAddress = built.resources.length > 0 && name.includes(":");
  if (!named && !isAddress) {
    // To a model this is an error message like any other, so it exits as those do.
    console.error(unknownTool(name, all).message);
    return 1;
  }
  const args = named ? await argumentsFor(named, json) : "";
  // A resource or a prompt is not loaded alone, since only the index says that it is no tool.
  const only = named?.kind || namesake ? undefined : named;
  const task = { kind: "call", name, args, approve: flags.approve === true } as const;
  return launch(task, { ...built, only, context: flags.context }, flags.envFile);
}
