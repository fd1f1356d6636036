// A build drops decorators, initializers and some comments from the declarations that it writes. In a workspace, the
// source beside them still has those.
import { dirname } from "node:path";
import { ts } from "ts-morph";
import { remember } from "../../../templates/runtime/values.js";
import { sourcesOf } from "../../config/built.js";
import { ancestors } from "../../files/paths.js";
import { hasModifier } from "../syntax.js";
import { isFollowedByName } from "./barrels.js";
import { compilerOptionsOf, type Host } from "./host.js";

/** A statement that a bundler rolled into a declaration file, and that several in the source could be. */
const AMBIGUOUS = "ambiguous";

/** The source of the workspace packages that are imported as built files. Each file that it gives is watched. */
export interface SiblingSources {
  /** The node of the source from which a node of a built declaration file was made, if that can be found. */
  nodeOf(node: ts.Node): ts.Node | typeof AMBIGUOUS | undefined;
  /** As the host's, but it leads to a built package's source, whose own imports follow that package's tsconfig. */
  resolve: Host["resolve"];
  /** Whether this file has been reached as such source. */
  has(path: string): boolean;
  /** Takes a file for such source. */
  reach(path: string): void;
  /** The compiler's options in the package that holds this file. */
  optionsOf(path: string): ts.CompilerOptions;
  /** The folder of the nearest `package.json`. */
  folderOf(path: string): string | undefined;
}

const known = new WeakMap<Host, SiblingSources>();

export const siblingSources = (host: Host): SiblingSources => remember(known, host, () => createSources(host));

export const sourceNodeFinder = (host: Host): SiblingSources["nodeOf"] => siblingSources(host).nodeOf;

function createSources(host: Host): SiblingSources {
  const { files } = host;
  const reached = new Set<string>();
  const settings = new Map<string, ts.CompilerOptions[]>();
  const origins = new Map<string, ReturnType<typeof findOrigin>>();
  const bundled = new Map<string, ts.SourceFile[]>();
  const exists = (path: string) => files.fileExists(path);
  const folderOf = (path: string) => ancestors(dirname(path)).find((one) => exists(`${one}/package.json`));
  const settingsOf = (folder: string) =>
    remember(settings, folder, () =>
      [`${folder}/tsconfig.build.json`, `${folder}/tsconfig.json`]
        .filter(exists)
        .map((one) => compilerOptionsOf(one, files)),
    );

  function reach(path: string): string {
    // The host leaves the texts of the files that it parses to the program, which these are not part of.
    if (!reached.has(path)) files.readFile(path);
    reached.add(path);
    return path;
  }

  /** `mirror` is the one file that a declaration file was compiled from, and `entries` are where a bundler may have begun. */
  function findOrigin(fileName: string): { mirror?: string | undefined; entries: string[]; fallback: string[] } {
    const folder = folderOf(fileName);
    if (folder === undefined) return { entries: [], fallback: [] };
    const folders = settingsOf(folder).flatMap(({ rootDir, outDir, declarationDir }) => {
      const built = declarationDir ?? outDir;
      return built ? (rootDir ? [rootDir] : [`${folder}/src`, folder]).map((source) => ({ built, source })) : [];
    });
    // A bundler needs no `outDir`, and may put any file's declarations into any of its own.
    const top = /^(?:dist|build|lib|out)(?=\/)/.exec(fileName.slice(folder.length + 1))?.[0];
    const guesses = (top ? [`${folder}/${top}`, dirname(fileName)] : []).map((built) => ({
      built,
      source: `${folder}/src`,
    }));
    return {
      mirror: sourcesOf(fileName, folders).find(exists),
      entries: sourcesOf(fileName, [...folders, ...guesses]).filter(exists),
      fallback: top ? [`${folder}/src/index.ts`].filter(exists) : [],
    };
  }
  const originOf = (fileName: string) => remember(origins, fileName, () => findOrigin(fileName));

  function optionsOf(path: string): ts.CompilerOptions {
    const folder = folderOf(path);
    return (folder === undefined ? folder : settingsOf(folder)[0]) ?? {};
  }

  function resolveInSibling(name: string, from: string) {
    const options = optionsOf(from);
    const lenient = { ...options, module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler };
    return ts.resolveModuleName(name, from, lenient, files);
  }

  const resolve: Host["resolve"] = (specifier, from) => {
    const isInSibling = reached.has(from.fileName);
    const own = isInSibling ? resolveInSibling(specifier.text, from.fileName) : undefined;
    const resolution = own?.resolvedModule ? own : host.resolve(specifier, from);
    const path = resolution.resolvedModule?.resolvedFileName;
    if (path === undefined || path.includes("/node_modules/")) return resolution;
    const source = isFollowedByName(path) ? isInSibling && path : originOf(path).entries[0];
    return source
      ? {
          resolvedModule: {
            resolvedFileName: reach(source),
            extension: source.endsWith("x") ? ts.Extension.Tsx : ts.Extension.Ts,
          },
        }
      : resolution;
  };

  /** The source files that a bundler may have rolled into a declaration file. */
  function rolledInto(fileName: string): ts.SourceFile[] {
    const { entries, fallback } = originOf(fileName);
    const paths = new Set([...entries, ...fallback]);
    for (const path of paths) {
      for (const { fileName } of ts.preProcessFile(files.readFile(path) ?? "").importedFiles) {
        const found = resolveInSibling(fileName, path).resolvedModule;
        if (found && !found.isExternalLibraryImport && isFollowedByName(found.resolvedFileName))
          paths.add(found.resolvedFileName);
      }
    }
    return [...paths].flatMap((path) => host.parse(reach(path)) ?? []);
  }

  function nodeOf(node: ts.Node): ts.Node | typeof AMBIGUOUS | undefined {
    if (ts.isSourceFile(node)) {
      const { mirror } = originOf(node.fileName);
      return mirror === undefined ? mirror : host.parse(reach(mirror));
    }
    const parent = nodeOf(node.parent);
    if (parent === AMBIGUOUS) return parent;
    if (parent && ts.isClassLike(parent) && (ts.isPropertyDeclaration(node) || ts.isAccessor(node)))
      return propertyLike(parent, node);
    const [built, written] = [childrenLike(node.parent, node), parent ? childrenLike(parent, node) : []];
    const mirrored = built.length === written.length ? written[built.indexOf(node)] : undefined;
    if (mirrored || !ts.isSourceFile(node.parent) || nameOf(node) === undefined) return mirrored;
    const { fileName } = node.parent;
    return bundledFrom(
      node,
      remember(bundled, fileName, () => rolledInto(fileName)),
    );
  }
  return { nodeOf, resolve, reach, has: (path) => reached.has(path), optionsOf, folderOf };
}

/** The members of a class, with the properties that its constructor's parameters declare. */
const membersOf = ({ members }: ts.ClassLikeDeclaration): ts.Node[] =>
  members.flatMap((one): ts.Node[] =>
    ts.isConstructorDeclaration(one)
      ? one.parameters.filter((each) => ts.isParameterPropertyDeclaration(each, one))
      : [one],
  );

/** A build writes a parameter property as a plain one, and may do the same to an accessor. */
function propertyLike(owner: ts.ClassLikeDeclaration, built: ts.PropertyDeclaration | ts.AccessorDeclaration) {
  const keyOf = (node: ts.Node) =>
    `${hasModifier(node, ts.SyntaxKind.StaticKeyword)} ${nameOf(node) ?? (node as ts.NamedDeclaration).name?.getText()}`;
  const named = membersOf(owner).filter((one) => keyOf(one) === keyOf(built));
  return named.find(({ kind }) => kind === built.kind) ?? named[0];
}

/** Bundlers tell types of one name apart as `Size$1` or `Size_2`. Among those, what they declare decides. */
function bundledFrom(statement: ts.Node, files: ts.SourceFile[]): ts.Node | typeof AMBIGUOUS | undefined {
  const named = (name: string | undefined) =>
    files.flatMap(({ statements }) => statements.filter((one) => one.kind === statement.kind && nameOf(one) === name));
  const exact = named(nameOf(statement));
  const namesakes = exact.length > 0 ? exact : named(nameOf(statement)?.replace(/[$_]\d+$/, ""));
  if (namesakes.length < 2) return namesakes[0];
  const alike = namesakes.filter((one) => wordsOf(one) === wordsOf(statement));
  if (alike.length === 1) return alike[0];
  const dropped = ts.isClassLike(statement) ? /[@=]/ : /@/;
  return (alike.length > 0 ? alike : namesakes).some((one) => dropped.test(one.getFullText())) ? AMBIGUOUS : undefined;
}

/** The names, literals and keyword types in a declaration, which a build leaves as they are. */
function wordsOf(node: ts.Node): string {
  if (ts.isModifier(node)) return "";
  // Of a class it leaves only the members' names, so any more would favour a namesake that has no decorators.
  if (ts.isClassLike(node))
    return [...new Set(membersOf(node).map(nameOf))]
      .filter((name) => name && name[0] !== "#")
      .sort()
      .join(" ");
  const { text } = node as { text?: string };
  let words = ` ${text?.replace(/[$_]\d+$/, "") ?? node.kind}`;
  ts.forEachChild(node, (child) => {
    words += wordsOf(child);
  });
  return words;
}

function nameOf(node: ts.Node): string | undefined {
  const named = ts.isVariableStatement(node) ? node.declarationList.declarations[0] : node;
  return (named as { name?: { text?: string } } | undefined)?.name?.text;
}

function childrenLike(parent: ts.Node, like: ts.Node): ts.Node[] {
  const found: ts.Node[] = [];
  ts.forEachChild(parent, (child) => {
    if (child.kind === like.kind && nameOf(child) === nameOf(like)) found.push(child);
  });
  return found;
}
