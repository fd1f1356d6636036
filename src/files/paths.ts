import { dirname, relative, resolve } from "node:path";

/** The compiler, globs and our output all spell paths with `/`. */
export const withSlashes = (path: string): string => path.replaceAll("\\", "/");

export const absolutePath = (base: string, path: string): string => withSlashes(resolve(base, withSlashes(path)));

export const relativePath = (base: string, path: string): string => withSlashes(relative(base, path)) || ".";

/** Both paths are absolute, with `/`. */
export const isInside = (folder: string, path: string): boolean =>
  path.startsWith(folder) && (path[folder.length] === "/" || folder.endsWith("/"));

/** The folder, then each one above it. */
export function ancestors(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

/** The `@scope/name` of `@scope/name/deep`. */
export const packageName = (specifier: string): string => /^(@[^/]+\/)?[^/]*/.exec(specifier)?.[0] ?? specifier;
