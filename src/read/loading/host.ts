import { basename, dirname } from "node:path";
import { ts } from "ts-morph";
import type { Survey } from "../../config/survey.js";
import { CannotRun } from "../../diagnostics/cannot-run.js";
import { type Disk, type Observations, observe } from "../../files/disk.js";
import { isGenerated } from "../../files/generated.js";
import { absolutePath, isInside, withSlashes } from "../../files/paths.js";
import { TEMPLATES } from "../../installation.js";
import { announce } from "../../progress.js";
import { moduleIndicatorFor } from "../internals.js";
import { LIB_FOLDER, libText } from "./libs.js";
import { keptOrParsed } from "./parsed-packages.js";
import { toSource } from "./references.js";

/** The compiler's view of one project's files. It serves one program. */
export interface Host {
  root: string;
  /** The output's `index.ts`, which is not read from the disk. */
  outputIndex: string;
  options: ts.CompilerOptions;
  /** The user's own settings have `strictNullChecks` on, as ours always do. */
  isStrict: boolean;
  files: Required<
    Pick<ts.ModuleResolutionHost, "fileExists" | "directoryExists" | "readFile" | "realpath" | "getDirectories">
  > & {
    /** The sorted names of a folder's files and folders. */
    entriesOf(path: string): string[];
  };
  parse(path: string): ts.SourceFile | undefined;
  resolve(specifier: ts.StringLiteralLike, from: ts.SourceFile): ts.ResolvedModuleWithFailedLookupLocations;
  /** The file that importing this package from the project's folder leads to. */
  entryOf(name: string): string | undefined;
  /** What was asked of the disk, the texts of parsed files aside. */
  lookups: Observations;
}

const WITHOUT_TSCONFIG: ts.CompilerOptions = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  resolveJsonModule: true,
};

/** `output` is the output's contents, by path within its folder, for a program that is to see them as they will run. */
export function createHost(
  { config, disk, built, owners }: Survey,
  tsconfig: string | undefined,
  output?: Map<string, string>,
): Host {
  const lookups: Observations = {};
  // The output must not depend on itself, so to a tool that imports it, it is always just the runtime.
  const outputIndex = absolutePath(config.root, `${config.out}/index.ts`);
  const outputText = `export * from ${JSON.stringify(withSlashes(`${TEMPLATES}/runtime/index.js`))};`;
  const inMemory = new Map([[outputIndex, outputText]]);
  for (const [path, text] of output ?? []) inMemory.set(absolutePath(config.root, `${config.out}/${path}`), text);
  const files = observedFiles(disk, lookups, inMemory);
  const own = tsconfig ? compilerOptionsOf(tsconfig, files) : WITHOUT_TSCONFIG;
  const options: ts.CompilerOptions = {
    ...own,
    strict: true,
    strictNullChecks: true,
    // In a project without `strict`, `error.message` in a `catch` would otherwise have no type.
    useUnknownInCatchVariables: false,
    noLib: false,
    noResolve: false,
    libReplacement: false,
    noEmit: true,
  };
  const resolutions = ts.createModuleResolutionCache(config.root, (name) => name, options);
  const parsed = new Map<string, ts.SourceFile | undefined>();
  const formatOf = (path: string) =>
    ts.getImpliedNodeFormatForFile(path, resolutions.getPackageJsonInfoCache(), files, options);
  const resolvers = new Map([[tsconfig, { options, cache: resolutions }]]);

  /** A file of a referenced project imports under that project's `paths` and module rules. */
  function resolverFor(from: string): { options: ts.CompilerOptions; cache: ts.ModuleResolutionCache } {
    const listing = owners.get(from) ?? [];
    const owner = listing.includes(tsconfig) ? tsconfig : (listing[0] ?? tsconfig);
    let resolver = resolvers.get(owner);
    if (!resolver) {
      const theirs = compilerOptionsOf(owner as string, files);
      resolver = { options: theirs, cache: ts.createModuleResolutionCache(config.root, (name) => name, theirs) };
      resolvers.set(owner, resolver);
    }
    return resolver;
  }

  function resolveName(name: string, from: string, mode: ts.ResolutionMode) {
    const { options, cache } = resolverFor(from);
    return toSource(ts.resolveModuleName(name, from, options, files, cache, undefined, mode), built, files);
  }

  function textOf(path: string): string | undefined {
    if (inMemory.has(path)) return inMemory.get(path);
    if (isInside(LIB_FOLDER, path)) return libText(path.slice(LIB_FOLDER.length + 1));
    const text = disk.text(path);
    if (text === undefined || output || !isGenerated(text)) return text;
    // A project may have a second output, which its tools import from.
    return basename(path) === "index.ts" ? outputText : undefined;
  }

  function parseAnew(path: string): ts.SourceFile | undefined {
    const text = textOf(path);
    if (text === undefined) return undefined;
    announce(`Loading file ${parsed.size + 1}`);
    const settings = {
      languageVersion: ts.ScriptTarget.Latest,
      impliedNodeFormat: isInside(LIB_FOLDER, path) ? undefined : formatOf(path),
      setExternalModuleIndicator: moduleIndicatorFor(options),
      // Comments are scanned as raw text. Only JavaScript needs them parsed, for its types.
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
    };
    return keptOrParsed(path, text, settings.impliedNodeFormat, () =>
      ts.createSourceFile(path, text, settings as ts.CreateSourceFileOptions, !path.endsWith(".d.ts")),
    );
  }

  return {
    root: config.root,
    outputIndex,
    options,
    isStrict: own.strictNullChecks ?? own.strict ?? false,
    files,
    lookups,
    parse(path) {
      if (!parsed.has(path)) parsed.set(path, parseAnew(path));
      return parsed.get(path);
    },
    resolve(specifier, from) {
      const mode = ts.getModeForUsageLocation(from, specifier, resolverFor(from.fileName).options);
      return resolveName(specifier.text, from.fileName, mode);
    },
    entryOf(name) {
      const from = `${tsconfig ? dirname(tsconfig) : config.root}/index.ts`;
      return resolveName(name, from, formatOf(from)).resolvedModule?.resolvedFileName;
    },
  };
}

/** What every program's host has in common. */
export const compilerHostOf = ({ files, root }: Host): Omit<ts.CompilerHost, "getSourceFile"> => ({
  ...files,
  getDefaultLibFileName: (options) => `${LIB_FOLDER}/${ts.getDefaultLibFileName(options)}`,
  getDefaultLibLocation: () => LIB_FOLDER,
  getCurrentDirectory: () => root,
  getCanonicalFileName: (name) => name,
  useCaseSensitiveFileNames: () => true,
  getNewLine: () => "\n",
  writeFile() {},
});

function observedFiles(disk: Disk, lookups: Observations, inMemory: Map<string, string>): Host["files"] {
  const is = (kind: string, path: string) => observe(disk, lookups, "kind", path) === kind;
  const paths = [...inMemory.keys()];
  const entriesOf = (path: string) => observe(disk, lookups, "entries", path).split("/").filter(Boolean);
  return {
    entriesOf,
    fileExists: (path) => inMemory.has(path) || is("file", path),
    directoryExists: (path) => paths.some((one) => isInside(path, one)) || is("folder", path),
    readFile: (path) => (observe(disk, lookups, "text", path) ? disk.text(path) : undefined),
    realpath: (path) => observe(disk, lookups, "real", path),
    getDirectories: (path) => entriesOf(path).filter((name) => is("folder", `${path}/${name}`)),
  };
}

/** Options that this compiler does not know are passed over: the user's may be newer or older. */
export function compilerOptionsOf(tsconfig: string, files: Host["files"]): ts.CompilerOptions {
  const parsed = ts.getParsedCommandLineOfConfigFile(tsconfig, undefined, {
    ...files,
    useCaseSensitiveFileNames: true,
    readDirectory: () => [],
    getCurrentDirectory: () => dirname(tsconfig),
    onUnRecoverableConfigFileDiagnostic() {},
  });
  if (!parsed) throw new CannotRun(`${tsconfig} cannot be read.`, "Check that it is there, and run again.");
  return parsed.options;
}
