import { existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { escapePath, globSync } from "tinyglobby";
import { CannotRun } from "../diagnostics/cannot-run.js";
import { absolutePath, isInside, relativePath } from "../files/paths.js";
import { type BuiltFolder, builtFolders } from "./built.js";
import type { Config, ImportExtension } from "./config.js";
import { importExtensionFor, loadTsconfigs, type Tsconfig } from "./tsconfig.js";

/** Files that are compiled under the same options. Paths are absolute and sorted. */
export interface Project {
  tsconfig: string | undefined;
  /** All that the tsconfig takes in. */
  files: string[];
  /** Those in which tools are looked for. A file is a candidate of one project only. */
  candidates: string[];
}

export interface Sources {
  projects: Project[];
  /** The candidates of every project. */
  files: string[];
  /** The tsconfig of the first project that has candidates. */
  tsconfig: string | undefined;
  importExtension: ImportExtension;
  /** Where the projects are built to, if they refer to each other. */
  built: BuiltFolder[];
}

const TYPESCRIPT = /\.([cm]?ts|tsx)$/;
const ANY_SCRIPT = /\.([cm]?[jt]s|[jt]sx)$/;
const TEST = /\.(test|spec)(-d)?\.\w+$|(^|\/)__(tests|mocks|fixtures)__\/|^(src\/)?tests?\//;
export const DECLARATIONS: RegExp = /\.d\.([^/]+\.)?[cm]?ts$/;

export function findSources(config: Config): Sources {
  const tsconfigs = loadTsconfigs(config);
  const projects: Project[] = (tsconfigs.length > 0 ? tsconfigs : [undefined]).map((tsconfig) => ({
    tsconfig: tsconfig?.path,
    files: tsconfig ? filesOf(tsconfig) : find(config.root, ["**"], ["dist"]).filter((file) => TYPESCRIPT.test(file)),
    candidates: [],
  }));
  const owners = new Map(projects.toReversed().flatMap((project) => project.files.map((file) => [file, project])));
  const main = projects.find((project) => project.files.length > 0) ?? projects[0];
  const extensions = tsconfigs.some(allowsJavaScript) ? ANY_SCRIPT : TYPESCRIPT;

  const chosen = config.include.length > 0 ? namedFiles(config, extensions) : defaultFiles(config, projects);
  const excluded = new Set(config.exclude.flatMap((pattern) => matching(config.root, pattern)));
  const files = [...new Set(chosen)].filter((file) => !excluded.has(file) && !DECLARATIONS.test(file)).sort();
  for (const file of files) (owners.get(file) ?? main)?.candidates.push(file);
  return {
    projects,
    files,
    tsconfig: (projects.find((project) => project.candidates.length > 0) ?? main)?.tsconfig,
    importExtension: config.importExtension ?? importExtensionFor(config, tsconfigs),
    built: tsconfigs.length > 1 ? builtFolders(tsconfigs) : [],
  };
}

const isTest = (base: string, file: string) => TEST.test(isInside(base, file) ? file.slice(base.length + 1) : file);

/** A tsconfig that was found above the project, as in a monorepo, also lists files that are not this project's. */
function defaultFiles({ root, tsconfig }: Config, projects: Project[]): string[] {
  const borrowed = tsconfig === undefined && !isInside(root, projects[0]?.tsconfig ?? `${root}/`);
  return projects.flatMap((project) => {
    const base = borrowed || !project.tsconfig ? root : dirname(project.tsconfig);
    return project.files.filter((file) => (!borrowed || isInside(root, file)) && !isTest(base, file));
  });
}

function namedFiles({ root, include, isIncludeRecorded }: Config, extensions: RegExp): string[] {
  return include.flatMap((pattern) => {
    const files = matching(root, pattern).filter((file) => extensions.test(file));
    if (files.length === 0 && !isIncludeRecorded) {
      const next = 'Name a TypeScript file, a folder or a glob. JavaScript needs "allowJs" in the tsconfig.';
      throw new CannotRun(`No source file matches ${pattern}.`, next);
    }
    // Tests are left out, unless the user's own path names a test or a folder of tests.
    const named = absolutePath(root, pattern);
    return isTest(root, named) || isTest(root, `${named}/`) ? files : files.filter((file) => !isTest(root, file));
  });
}

/** A path that exists is taken as it is, though it may look like a glob, as `app/[id]` does. */
function matching(root: string, pattern: string): string[] {
  const path = absolutePath(root, pattern);
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) return find(root, [pattern], []);
  return found.isDirectory() ? find(path, ["**"], []) : [path];
}

function allowsJavaScript({ config: { compilerOptions } }: Tsconfig): boolean {
  return Boolean(compilerOptions?.allowJs ?? compilerOptions?.checkJs);
}

function filesOf(tsconfig: Tsconfig): string[] {
  const folder = dirname(tsconfig.path);
  const { files } = tsconfig.config;
  const include = tsconfig.config.include ?? (files ? [] : ["**"]);
  const exclude = tsconfig.config.exclude ?? [];
  // A tsconfig's only wildcards are `*` and `?`.
  const glob = (pattern: string) => relativePath(folder, absolutePath(folder, pattern)).replace(/[^*?]+/g, escapePath);
  const extensions = allowsJavaScript(tsconfig) ? ANY_SCRIPT : TYPESCRIPT;
  const listed = (files ?? []).map((file) => absolutePath(folder, file)).filter((file) => existsSync(file));
  const found = new Set([...listed, ...find(folder, include.map(glob), exclude.map(glob))]);
  // As for `tsc`, a source hides the files compiled from it.
  const isCompiled = (file: string) => {
    const source = file.replace(/\.(?:d\.([cm]?)ts|([cm]?)jsx?)$/, ".$1$2ts");
    return source !== file && (found.has(source) || found.has(`${source}x`));
  };
  return [...found].filter((file) => extensions.test(file) && !isCompiled(file)).sort();
}

function find(cwd: string, patterns: string[], ignore: string[]): string[] {
  return globSync(patterns, { cwd, absolute: true, ignore: [...ignore, "**/node_modules"] }).sort();
}
