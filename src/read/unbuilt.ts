import { dirname } from "node:path";
import { ts } from "ts-morph";
import { ancestors, isInside } from "../config/paths.js";
import type { Host } from "./host.js";

/** The declarations that referenced projects would write. toolcast runs before the build, so they may not be there yet. */
export interface Unbuilt {
  /** The source that stands in for this declaration file, if it is missing. */
  sourceOf(path: string): string | undefined;
  mayBeBuilt(folder: string): boolean;
}

export function findUnbuilt(
  project: ts.ParsedCommandLine | undefined,
  parse: (tsconfig: string) => ts.ParsedCommandLine,
  files: Host["files"],
): Unbuilt {
  const referencesOf = (one: typeof project) => (one?.projectReferences ?? []).map(ts.resolveProjectReferencePath);
  const tsconfigs = new Set<string>(referencesOf(project));
  const builds: { from: string; to: string }[] = [];
  for (const tsconfig of tsconfigs) {
    const referenced = parse(tsconfig);
    const { rootDir = dirname(tsconfig), outDir, declarationDir = outDir } = referenced.options;
    if (declarationDir) builds.push({ from: rootDir, to: declarationDir });
    for (const next of referencesOf(referenced)) tsconfigs.add(next);
  }

  /** Where this path would be built from. A workspace package is reached through a link. */
  function originsOf(path: string): string[] {
    if (builds.length === 0) return [];
    const existing = ancestors(path).find(files.directoryExists) ?? path;
    const real = files.realpath(existing) + path.slice(existing.length);
    return builds.flatMap(({ from, to }) => (isInside(to, `${real}/`) ? [from + real.slice(to.length)] : []));
  }

  return {
    sourceOf(path) {
      const ending = /\.d(\.[cm]?ts)$/;
      if (builds.length === 0 || !ending.test(path) || files.fileExists(path)) return undefined;
      const sources = originsOf(path).map((origin) => origin.replace(ending, "$1"));
      return sources.flatMap((source) => [source, `${source}x`]).find(files.fileExists);
    },
    mayBeBuilt: (folder) => originsOf(folder).length > 0,
  };
}
