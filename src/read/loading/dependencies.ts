// Which of a program's files one file's reading depends on, so that an edit has only those tools read again.
import { dirname } from "node:path";
import { ts } from "ts-morph";
import { remember } from "../../../templates/runtime/values.js";
import { absolutePath } from "../../files/paths.js";
import { type Barrels, EVERYTHING, namesImportedBy } from "./barrels.js";
import { outlineOf } from "./outline.js";
import type { LoadedProgram } from "./program.js";
import { importedBy } from "./reach.js";
import { routeStepsOf } from "./routes.js";

interface Dependencies {
  files: ts.SourceFile[];
  /** The names that were looked for among the modules of a barrel. */
  barrelNames: string[];
  /** The exports that were asked of each of the files. */
  asked: Map<ts.SourceFile, Set<string>>;
}

type Export = [file: ts.SourceFile, name: string];

/** A name that a file only passes on leads to the modules that give it. Any other makes all its loaded imports count. */
export function dependencyFinder({ program, edges, reach }: LoadedProgram, barrels: Barrels) {
  const links = new Map<ts.SourceFile, ReturnType<typeof findLinks>>();

  function findLinks({ fileName, referencedFiles }: ts.SourceFile) {
    const imported: Export[] = [];
    const reexported: ts.SourceFile[] = [];
    const referenced: Export[] = [];
    const targets = new Map<string, ts.SourceFile>();
    for (const { specifier, path } of edges.get(fileName) ?? []) {
      const target = program.getSourceFile(path);
      if (!target) continue;
      targets.set(specifier.text, target);
      if (specifier.parent && ts.isExportDeclaration(specifier.parent)) reexported.push(target);
      else
        for (const name of reach.has(target) ? namesImportedBy(specifier) : [EVERYTHING]) imported.push([target, name]);
    }
    for (const reference of referencedFiles) {
      const target = program.getSourceFile(absolutePath(dirname(fileName), reference.fileName));
      if (target) referenced.push([target, EVERYTHING]);
    }
    return { imported, reexported, referenced, targets };
  }

  return (starts: ts.SourceFile[]): Dependencies => {
    const asked = new Map<ts.SourceFile, Set<string>>();
    const entered = new Set<ts.SourceFile>();
    const barrelNames = new Set<string>();
    const work = starts.map((file): Export => [file, EVERYTHING]);
    for (const [file, name] of work) {
      const { imported, reexported, referenced, targets } = remember(links, file, () => findLinks(file));
      const names = remember(asked, file, () => new Set());
      if (names.has(name) || names.has(EVERYTHING)) continue;
      if (names.size === 0) work.push(...referenced);
      names.add(name);
      const isWhole = name === EVERYTHING || !reach.has(file);
      const steps = isWhole ? undefined : routeStepsOf(file, name, barrels);
      if (isWhole) for (const target of reexported) work.push([target, EVERYTHING]);
      if (!steps && !entered.has(file)) {
        entered.add(file);
        for (const one of imported) work.push(one);
      }
      if (isWhole) continue;
      const { exports, stars } = outlineOf(file);
      if (!exports.has(name) && stars.length > 0) barrelNames.add(name);
      // A name may be declared here as a type and passed on as a value.
      for (const next of steps ?? exports.get(name)?.flatMap((node) => importedBy(node) ?? []) ?? []) {
        const target = targets.get(next.specifier.text);
        if (target) work.push([target, next.name]);
      }
    }
    return { files: [...asked.keys()], barrelNames: [...barrelNames], asked };
  };
}
