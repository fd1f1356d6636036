// What every bundler's plugin knows about the output.
import { realpathSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { loadConfig } from "../config/load.js";
import { findSources } from "../config/sources.js";
import type { Finding } from "../diagnostics/finding.js";
import { textReport } from "../diagnostics/text.js";
import { absolutePath, isInside, withSlashes } from "../files/paths.js";
import { generate as generateOutput } from "../jobs/generate.js";
import { recordedSelection } from "../output/stored-manifest.js";
import { createGenerator, type Generation } from "../watch/generator.js";
import { isOutputFile } from "../watch/output-file.js";
import type { PluginOptions } from "./options.js";

/** The outcome of one run, as the messages and paths that a bundler needs. */
export interface Status {
  /** Why the output is not current. */
  error: string | undefined;
  /** Only when they differ from the last attempt's. */
  warnings: string | undefined;
  inputs: ReadonlySet<string>;
  /** The output files that were written or deleted, as absolute paths. */
  touched: string[];
}

export interface Output {
  root: string;
  /** The path of `index.ts`, through which every tool is imported. */
  index: string;
  holds(path: string): boolean;
  /** Whether a run would look for tools in one of these files. */
  searchesAny(paths: string[]): boolean;
  /** Generates. */
  refresh(): Promise<Status>;
  /** The outcome of the latest `refresh`, which may still be under way. */
  latest(): Promise<Status>;
}

function statusOf({ run, failure, isCurrent, hasNewFindings, inputs }: Generation): Status {
  if (!run) return { error: failure, warnings: undefined, inputs, touched: [] };
  const { config, result } = run;
  const report = (findings: Finding[]) => stripVTControlCharacters(textReport(findings, config.root)).trimEnd();
  return {
    error: isCurrent ? undefined : report(result.findings),
    warnings: (isCurrent && hasNewFindings && report(result.findings)) || undefined,
    inputs,
    touched: [...result.written, ...result.deleted].map((path) => absolutePath(config.root, `${config.out}/${path}`)),
  };
}

/** `folder` is where the bundler works. Like the bundler's own config, the place of the output is read once. */
export function openOutput(given: PluginOptions, folder?: string): Output {
  const options = { ...given, cwd: realpathSync(given.cwd ?? folder ?? ".") };
  const readConfig = () => loadConfig(options, recordedSelection);
  const { root, out } = readConfig();
  const outFolder = absolutePath(realpathSync(root), out);
  const generate = createGenerator(readConfig, given, generateOutput);
  let latest: Promise<Status> | undefined;
  function refresh(): Promise<Status> {
    latest = generate().then(statusOf);
    return latest;
  }
  return {
    root,
    index: `${outFolder}/index.ts`,
    holds: (path) => isInside(outFolder, withSlashes(path)) && isOutputFile(path),
    searchesAny(paths) {
      try {
        return findSources(readConfig()).files.some((file) => paths.includes(file));
      } catch {
        // The next build reports what is wrong with the config.
        return false;
      }
    },
    refresh,
    latest: () => latest ?? refresh(),
  };
}

/** The findings say where the fault is, and our own stack would bury them. */
export const buildError = (message: string): Error => Object.assign(new Error(message), { stack: "" });
