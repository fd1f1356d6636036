import type { Config } from "./config/config.js";
import type { Finding } from "./diagnostics/finding.js";
import type { Tool } from "./model/tool.js";

export interface Reading {
  /** Sorted by name. A tool with an error is left out. */
  tools: Tool[];
  findings: Finding[];
}

export interface Build extends Reading {
  /** Contents by path within the output folder. Empty when there is an error. */
  files: Map<string, string>;
}

export declare function read(config: Config): Promise<Reading>;
export declare function build(config: Config): Promise<Build>;
