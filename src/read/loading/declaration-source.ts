// A build drops decorators, initializers and some comments from the declarations that it writes. In a workspace, the
// source beside them still has those.
import { ts } from "ts-morph";
import { remember } from "../../../templates/runtime/values.js";
import { isFollowedByName } from "./barrels.js";
import { counterpartIn, hasMembersOf, likeliest, nameOf, namesakesIn, unnumbered } from "./counterparts.js";
import type { Host } from "./host.js";
import { createPackages, type SiblingPackages } from "./sibling-packages.js";

/** A statement that a bundler rolled into a declaration file could be any of several, and one may have tags. */
const AMBIGUOUS = "ambiguous";

/** The source of the workspace packages that are imported as built files. Each file that it gives is watched. */
export interface SiblingSources {
  /** The node of the source from which a node of a built declaration file was made, if that can be found. */
  nodeOf(node: ts.Node): ts.Node | typeof AMBIGUOUS | undefined;
  /** Each node that it may have been made from. */
  candidatesOf(node: ts.Node): ts.Node[];
  /** As the host's, but it leads to a built package's source, whose own imports follow that package's tsconfig. */
  resolve: Host["resolve"];
  /** Whether this file has been reached as such source. */
  has(path: string): boolean;
  /** A source file and those that it imports at any depth, in any package of the workspace. */
  behind(path: string): string[];
  packages: SiblingPackages;
}

const known = new WeakMap<Host, SiblingSources>();

export const siblingSources = (host: Host): SiblingSources => remember(known, host, () => createSources(host));

/** `preProcessFile` passes over `export * as name from`, though not the import of that form. */
const specifiersIn = (text: string) =>
  ts
    .preProcessFile(text.replace(/\bexport(?:\s+type)?\s*\*\s*as\b/g, "import * as"))
    .importedFiles.map(({ fileName }) => fileName);

function createSources(host: Host): SiblingSources {
  const packages = createPackages(host);
  const reached = new Set<string>();
  const imports = new Map<string, ts.ResolvedModuleFull[]>();
  const rolled = new Map<string, ts.SourceFile[]>();
  const bundled = new Map<ts.Node, ts.Node[]>();
  const textOf = (path: string) => host.files.readFile(path) ?? "";

  function reach(path: string): string {
    // The host leaves the texts of the files that it parses to the program, which these are not part of.
    if (!reached.has(path)) textOf(path);
    reached.add(path);
    return path;
  }
  const parse = (paths: string[]) => paths.flatMap((path) => host.parse(reach(path)) ?? []);

  /** The source that an import of this file stands for, unless it is an installed package's. */
  function sourceAt(path: string): string | undefined {
    if (path.includes("/node_modules/")) return undefined;
    return isFollowedByName(path) ? path : packages.originOf(path).entries[0];
  }

  const resolve: Host["resolve"] = (specifier, from) => {
    const isInSibling = reached.has(from.fileName);
    const own = isInSibling ? packages.resolve(specifier.text, from.fileName) : undefined;
    const resolution = own ? { resolvedModule: own } : host.resolve(specifier, from);
    const path = resolution.resolvedModule?.resolvedFileName;
    const source = path && (isInSibling || !isFollowedByName(path)) && sourceAt(path);
    if (!source) return resolution;
    const extension = source.endsWith("x") ? ts.Extension.Tsx : ts.Extension.Ts;
    return { resolvedModule: { resolvedFileName: reach(source), extension } };
  };

  /** These files, and those that `follow` gives for their imports at any depth. */
  function importedFrom(starts: string[], follow: (module: ts.ResolvedModuleFull) => string | undefined): string[] {
    const paths = new Set(starts);
    for (const path of paths) {
      const modules = remember(imports, path, () =>
        specifiersIn(textOf(path)).flatMap((name) => packages.resolve(name, path) ?? []),
      );
      for (const next of modules.map(follow)) if (next) paths.add(next);
    }
    return [...paths];
  }

  /** The source files that a bundler may have rolled into a declaration file. */
  function rolledInto(fileName: string): ts.SourceFile[] {
    const { entries, fallback } = packages.originOf(fileName);
    return parse(
      importedFrom([...entries, ...fallback], ({ resolvedFileName: path, isExternalLibraryImport }) =>
        !isExternalLibraryImport && isFollowedByName(path) ? path : undefined,
      ),
    );
  }

  function bundledFrom(statement: ts.Node, name: string): ts.Node[] {
    const { fileName } = statement.getSourceFile();
    const files = remember(rolled, fileName, () => rolledInto(fileName));
    const near = namesakesIn(files, statement, name);
    const fits = (one: ts.Node) => hasMembersOf(one, statement);
    const isClass = ts.isClassDeclaration(statement);
    const mayHoldClass = isClass || ts.isFunctionDeclaration(statement) || ts.isVariableStatement(statement);
    if (near.some(fits) || !mayHoldClass) return near;
    // Only the bundler's own settings say where it began, so any file of the package may be the one.
    const mentioning = packages
      .filesOf(fileName)
      .filter((path) => isFollowedByName(path) && textOf(path).includes(unnumbered(name)));
    const far = namesakesIn(parse(mentioning), statement, name).filter(fits);
    // Without members to compare, namesakes in files that may never be built say nothing.
    return far.length === 1 || (isClass && far.length > 1) ? far : near;
  }

  function candidatesOf(node: ts.Node): ts.Node[] {
    if (ts.isSourceFile(node)) {
      const { mirror } = packages.originOf(node.fileName);
      return parse(mirror === undefined ? [] : [mirror]);
    }
    const mirrored = candidatesOf(node.parent).flatMap((parent) => counterpartIn(parent, node) ?? []);
    const name = nameOf(node);
    if (mirrored.length > 0 || !ts.isSourceFile(node.parent) || name === undefined) return mirrored;
    return remember(bundled, node, () => likeliest(bundledFrom(node, name), node));
  }

  function nodeOf(node: ts.Node): ts.Node | typeof AMBIGUOUS | undefined {
    const namesakes = candidatesOf(ts.findAncestor(node, ({ parent }) => parent && ts.isSourceFile(parent)) ?? node);
    if (namesakes.length < 2) return candidatesOf(node)[0];
    return namesakes.some((one) => one.getFullText().includes("@")) ? AMBIGUOUS : undefined;
  }

  return {
    nodeOf,
    candidatesOf,
    resolve,
    has: (path) => reached.has(path),
    behind: (path) => importedFrom([path], ({ resolvedFileName }) => sourceAt(resolvedFileName)),
    packages,
  };
}
