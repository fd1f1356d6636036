import { nearestPackage } from "../config/package.js";
import { hasError } from "../diagnostics/finding.js";
import { launch } from "../serve/launch.js";
import { buildProject, type Flags } from "./options.js";
import { report } from "./report.js";

/** Serves the tools over MCP, from their source, until the client hangs up or the process is stopped. */
export async function run(flags: Flags & { http?: number; context?: string; envFile?: string[] }): Promise<number> {
  const { config, tools, findings, files } = await buildProject(flags);
  if (findings.length > 0) report(findings, config, flags.format, process.stderr);
  if (hasError(findings)) return 1;

  const { name = "toolcast", version = "0.0.0" } = nearestPackage(config.root);
  return launch(
    { kind: "serve", port: flags.http, name, version },
    { config, tools, files, context: flags.context },
    flags.envFile,
  );
}
