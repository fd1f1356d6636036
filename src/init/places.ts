// Where new files go, so that both the compiler and toolcast see them.
import { existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { createFilesMatcher } from "get-tsconfig";
import type { Config } from "../config/config.js";
import { DECLARATIONS, findSources } from "../config/sources.js";
import { loadTsconfigs } from "../config/tsconfig.js";
import { absolutePath, ancestors, isInside } from "../files/paths.js";

interface SourceFolder {
  /** Absolute. */
  path: string;
  /** False when the tsconfig would take in no new file anywhere, as when it lists `files` alone. */
  seen: boolean;
}

const WILDCARD = /[*?{]/;

/** The project's `src` if it has one, and otherwise the folder that plays that part. */
export function findSourceFolder(config: Config): SourceFolder {
  const { root } = config;
  const tsconfigs = loadTsconfigs(config);
  const { files } = findSources({ ...config, include: [] });
  const homes = files.filter((file) => !DECLARATIONS.test(file)).map((file) => dirname(file));
  const src = absolutePath(root, "src");
  const common = homes.reduce(commonFolder, homes[0] ?? src);
  // A file above the others would change the root that `tsc` infers, and so move all that it emits. Where nothing is
  // emitted, as in Next.js, the project's own folder is used.
  const emits = tsconfigs.some(({ config: { compilerOptions } }) => !compilerOptions?.noEmit);
  const included = tsconfigs.flatMap(({ path, config }) =>
    (config.include ?? []).map((pattern) => fixedPart(dirname(path), pattern)),
  );
  const candidates = [
    ...(existsSync(src) || homes.length === 0 ? [src] : []),
    ...(emits ? [common, ...homes, root] : [root, common]),
    ...included,
  ].filter((folder) => folder === root || isInside(root, folder));

  const matchers = tsconfigs.map((tsconfig) => createFilesMatcher(tsconfig));
  const isSeen = (folder: string) => matchers.some((matches) => matches(`${folder}/tools/new.ts`));
  const found = candidates.find((folder) => matchers.length === 0 || isSeen(folder));
  return { path: found ?? candidates[0] ?? root, seen: found !== undefined };
}

/** The first folder that the config includes, or else `tools` in the source folder. */
export function findToolFolder(config: Config): string {
  const named = config.include.find((pattern) => !isFileName(config.root, pattern));
  if (named !== undefined) return fixedPart(config.root, named);
  const [file] = config.include;
  return file === undefined
    ? absolutePath(findSourceFolder(config).path, "tools")
    : dirname(absolutePath(config.root, file));
}

/** Whether an entry of `include` names one file, which need not exist yet. */
export function isFileName(base: string, pattern: string): boolean {
  const found = statSync(absolutePath(base, pattern), { throwIfNoEntry: false });
  return found ? found.isFile() : !WILDCARD.test(pattern) && /\.[cm]?[jt]sx?$/.test(pattern);
}

/** The folder that all of a pattern's matches are in. */
function fixedPart(base: string, pattern: string): string {
  if (isFileName(base, pattern)) return dirname(absolutePath(base, pattern));
  const parts = pattern.split("/");
  const wild = parts.findIndex((part) => WILDCARD.test(part));
  return absolutePath(base, parts.slice(0, wild < 0 ? undefined : wild).join("/"));
}

function commonFolder(left: string, right: string): string {
  return ancestors(left).find((folder) => isInside(folder, `${right}/`)) ?? left;
}
