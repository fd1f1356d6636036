// A sibling's source is not in the program, so what its constants hold is asked of a program of its own.
import { ts } from "ts-morph";
import { isInside } from "../../files/paths.js";
import type { SiblingSources } from "../loading/declaration-source.js";
import { compilerHostOf, type Host } from "../loading/host.js";
import { LEAN_LIB, LIB_FOLDER } from "../loading/libs.js";
import { isDecoratorPackage } from "./packages.js";

/** Gives a program of a source file and what it imports. A lean one leaves out installed packages, to load fast. */
export type ProgramFinder = (file: ts.SourceFile, isLean: boolean) => ts.Program;

export function programFinder(host: Host, sources: SiblingSources): ProgramFinder {
  const loaded: Record<"lean" | "whole", ts.Program[]> = { lean: [], whole: [] };

  function load({ fileName }: ts.SourceFile, isLean: boolean): ts.Program {
    return ts.createProgram({
      rootNames: [fileName],
      options: { ...host.options, types: [], ...(isLean && { lib: [LEAN_LIB] }) },
      host: {
        ...compilerHostOf(host),
        getSourceFile(path) {
          if (!isInside(LIB_FOLDER, path)) host.files.readFile(path);
          return host.parse(path);
        },
        resolveModuleNameLiterals: (specifiers, _path, _redirect, _options, file) =>
          specifiers.map((specifier) => {
            const isNeeded = !isDecoratorPackage(specifier.text);
            const found = isNeeded ? sources.resolve(specifier, file).resolvedModule : undefined;
            return { resolvedModule: isLean && found?.resolvedFileName.includes("/node_modules/") ? undefined : found };
          }),
      },
    });
  }

  return (file, isLean) => {
    const programs = isLean ? loaded.lean : loaded.whole;
    const found = programs.find((one) => one.getSourceFile(file.fileName) === file);
    const program = found ?? load(file, isLean);
    if (!found) programs.push(program);
    return program;
  };
}
