// A sibling's source is not in the program, so what its constants hold is asked of a program of its own.
import { ts } from "ts-morph";
import { isInside } from "../../files/paths.js";
import type { SiblingSources } from "../loading/declaration-source.js";
import { compilerHostOf, type Host } from "../loading/host.js";
import { LEAN_LIB, LIB_FOLDER } from "../loading/libs.js";
import { isDecoratorPackage } from "./packages.js";

/** If it `isLean` it holds no installed package, and a name that this leaves unresolved starts a deeper reading. */
export type ProgramFinder = (file: ts.SourceFile, isLean: boolean) => ts.Program;

export function programFinder(host: Host, sources: SiblingSources): ProgramFinder {
  const loaded: Record<"lean" | "whole", ts.Program[]> = { lean: [], whole: [] };

  function load({ fileName }: ts.SourceFile, isLean: boolean): ts.Program {
    // With the package's entry, one program serves most of its files.
    const entry = [`${sources.folderOf(fileName)}/src/index.ts`].filter((one) => host.files.fileExists(one));
    for (const path of entry) sources.reach(path);
    return ts.createProgram({
      rootNames: [fileName, ...entry],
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
