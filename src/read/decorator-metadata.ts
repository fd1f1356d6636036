// TypeORM and NestJS read the types of decorated members at run time. Only a compiler that knows those types can write
// them, which esbuild cannot: https://esbuild.github.io/content-types/#no-type-system
import { ts } from "ts-morph";
import type { Config } from "../config/config.js";
import { survey } from "../config/survey.js";
import { createBarrels } from "./loading/barrels.js";
import { createHost } from "./loading/host.js";
import { loadProgram } from "./loading/program.js";

/** One file at a time, in memory. Imports, JSX and new syntax are left to the bundler, as they are in every other file. */
const EMITTING: ts.CompilerOptions = {
  module: ts.ModuleKind.Preserve,
  target: ts.ScriptTarget.ESNext,
  jsx: ts.JsxEmit.Preserve,
  // The bundler compiles the other files, and their imports of a `const enum` need it to exist.
  preserveConstEnums: true,
  noEmitHelpers: false,
  importHelpers: false,
  removeComments: false,
  rewriteRelativeImportExtensions: false,
  noEmit: false,
  noEmitOnError: false,
  emitDeclarationOnly: false,
  declaration: false,
  composite: false,
  sourceMap: false,
  inlineSourceMap: true,
  outDir: "",
  outFile: "",
  mapRoot: "",
  sourceRoot: "",
  // Nothing is written, so a JavaScript file of the same name is not in the way.
  suppressOutputPathCheck: true,
};

/**
 * Loads each project that has `emitDecoratorMetadata`, and gives a function from a file's path to the JavaScript that
 * `tsc` would write for it. That gives `undefined` for a file of no such project, or with a syntax error, which the
 * bundler reports. `output` is the generated files, by path within their folder.
 */
export function compilerWithMetadata(
  config: Config,
  output: Map<string, string>,
): (path: string) => string | undefined {
  const surveyed = survey(config);
  const programs = surveyed.projects.flatMap((project) => {
    const host = createHost(surveyed, project.tsconfig, output);
    if (!host.options.emitDecoratorMetadata) return [];
    const { target = ts.ScriptTarget.ESNext, useDefineForClassFields = target >= ts.ScriptTarget.ES2022 } =
      host.options;
    // The meaning of a field, and the metadata for `string | null`, depend on the user's own settings.
    const options = { ...host.options, ...EMITTING, useDefineForClassFields, strictNullChecks: host.isStrict };
    return loadProgram({ ...host, options }, createBarrels(host, surveyed.disk), project, new Map(), "whole").program;
  });
  return (path) => {
    let code: string | undefined;
    const program = programs.find((one) => one.getSourceFile(path));
    const file = program?.getSourceFile(path);
    if (!program || program.getSyntacticDiagnostics(file).length > 0) return undefined;
    program.emit(file, (_name, text) => {
      code = text;
    });
    return code;
  };
}
