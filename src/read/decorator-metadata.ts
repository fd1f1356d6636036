// TypeORM and NestJS read the types of decorated members at run time. Only a compiler that knows those types can write
// them, which esbuild cannot: https://esbuild.github.io/content-types/#no-type-system
import { ts } from "ts-morph";
import type { Config } from "../config/config.js";
import { survey } from "../config/survey.js";
import { createBarrels } from "./loading/barrels.js";
import { createHost } from "./loading/host.js";
import { loadProgram } from "./loading/program.js";

/** One file at a time, in memory, with its imports as they are written. */
const EMITTING: ts.CompilerOptions = {
  module: ts.ModuleKind.Preserve,
  rewriteRelativeImportExtensions: false,
  noEmit: false,
  noEmitOnError: false,
  emitDeclarationOnly: false,
  declaration: false,
  composite: false,
  sourceMap: false,
  inlineSourceMap: true,
  outDir: "",
  sourceRoot: "",
};

/**
 * Loads each project that has `emitDecoratorMetadata`, and gives a function from a file's path to the JavaScript that
 * `tsc` would write for it. That gives `undefined` for a file of no such project.
 */
export function compilerWithMetadata(config: Config): (path: string) => string | undefined {
  const surveyed = survey(config);
  const programs = surveyed.projects.flatMap((project) => {
    const host = createHost(surveyed, project.tsconfig);
    if (!host.options.emitDecoratorMetadata) return [];
    // The metadata for `string | null` depends on the user's own setting.
    const options = { ...host.options, ...EMITTING, strictNullChecks: host.isStrict };
    return loadProgram({ ...host, options }, createBarrels(host, surveyed.disk), project, new Map(), "whole").program;
  });
  return (path) => {
    let code: string | undefined;
    const program = programs.find((one) => one.getSourceFile(path));
    program?.emit(program.getSourceFile(path), (_name, text) => {
      code = text;
    });
    return code;
  };
}
