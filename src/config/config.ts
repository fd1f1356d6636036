import type { Severity } from "../diagnostics/finding.js";
import type { Target } from "../targets/names.js";

export const CONFIG_FILE = "toolcast.config.json";
export const DEFAULT_OUT = "src/generated/tools";

export type Naming = "preserve" | "snake_case";
export type ImportExtension = ".js" | ".ts" | "none";

/** For `serve` and `bundle`. */
export interface ServerConfig {
  name?: string;
  version?: string;
  title?: string;
  instructions?: string;
  /** The context module, which `call` uses too. */
  context?: string;
  /** Fields for the manifest of an `.mcpb`, beside the `env` and `args` of its command. */
  mcpb?: { env?: object; args?: string[]; icon?: string; [field: string]: unknown };
}

/** Flags and the config file as one checked value. Paths are relative to `root`, with `/`. */
export interface Config {
  /** Absolute: the config file's folder, or else the nearest one with a package.json or a tsconfig, or else the working one. */
  root: string;
  /** The config file that was read, if any. */
  file: string | undefined;
  /** Files, folders or globs. When empty, the tsconfig's files. */
  include: string[];
  /** `include` comes from the manifest, so a path that matches nothing is a change in the source, not a slip. */
  isIncludeRecorded: boolean;
  exclude: string[];
  out: string;
  tsconfig: string | undefined;
  all: boolean;
  targets: Target[];
  naming: Naming;
  /** When not set, it follows from the tsconfig. */
  importExtension: ImportExtension | undefined;
  /** Severities by rule id. */
  lint: Record<string, Severity | "off">;
  server: ServerConfig;
}

/** Lint rules that no longer exist. A stored config or a comment may still name one, to no effect. */
export const RETIRED_RULES = ["inferred-type"];
