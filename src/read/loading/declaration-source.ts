// A build drops some comments from the declarations that it writes. In a workspace, the source beside them still has those.
import { dirname } from "node:path";
import { ts } from "ts-morph";
import { remember } from "../../../templates/runtime/values.js";
import { sourcesOf } from "../../config/built.js";
import { ancestors } from "../../files/paths.js";
import { compilerOptionsOf, type Host } from "./host.js";

/** A statement that a bundler rolled into a declaration file, and that several in the source could be. */
const AMBIGUOUS = "ambiguous";

/** Gives the node of the source from which a node of a built declaration file was made, if that can be found. */
export function sourceNodeFinder({ files }: Host): (node: ts.Node) => ts.Node | typeof AMBIGUOUS | undefined {
  const parsed = new Map<string, ts.SourceFile>();
  const sources = new Map<ts.SourceFile, { mirror: ts.SourceFile | undefined; all(): ts.SourceFile[] }>();
  const parse = (path: string) =>
    remember(parsed, path, () => ts.createSourceFile(path, files.readFile(path) ?? "", ts.ScriptTarget.Latest, true));

  function sourcesBehind({ fileName }: ts.SourceFile) {
    const folder = ancestors(dirname(fileName)).find((one) => files.fileExists(`${one}/package.json`));
    const tsconfigs = ["tsconfig.build.json", "tsconfig.json"].map((name) => `${folder}/${name}`);
    const settings = (folder ? tsconfigs.filter((one) => files.fileExists(one)) : []).map((one) =>
      compilerOptionsOf(one, files),
    );
    const folders = settings.flatMap(({ rootDir, outDir, declarationDir }) => {
      const built = declarationDir ?? outDir;
      return built ? (rootDir ? [rootDir] : [`${folder}/src`, `${folder}`]).map((source) => ({ built, source })) : [];
    });
    const path = sourcesOf(fileName, folders).find((one) => files.fileExists(one));
    // A bundler needs no `outDir`, and may put any file's declarations into any of its own.
    const isBuilt = folder !== undefined && /^(?:dist|build|lib|out)\//.test(fileName.slice(folder.length + 1));
    const entries = isBuilt
      ? [...sourcesOf(fileName, [{ built: dirname(fileName), source: `${folder}/src` }]), `${folder}/src/index.ts`]
      : [];
    let reached: ts.SourceFile[] | undefined;
    const all = () => {
      reached ??= importedFrom(
        [...(path ? [path] : []), ...entries.filter((one) => files.fileExists(one))],
        settings[0],
      );
      return reached;
    };
    return { mirror: path === undefined ? path : parse(path), all };
  }

  /** These files, and every source file that they import. */
  function importedFrom(entries: string[], options: ts.CompilerOptions = {}): ts.SourceFile[] {
    const paths = new Set(entries);
    const lenient = { ...options, module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler };
    for (const path of paths) {
      for (const { fileName } of ts.preProcessFile(parse(path).text).importedFiles) {
        const found = ts.resolveModuleName(fileName, path, lenient, files).resolvedModule;
        if (found && !found.isExternalLibraryImport && /(?<!\.d)\.[cm]?tsx?$/.test(found.resolvedFileName))
          paths.add(found.resolvedFileName);
      }
    }
    return [...paths].map(parse);
  }

  function sourceNodeOf(node: ts.Node): ts.Node | typeof AMBIGUOUS | undefined {
    if (ts.isSourceFile(node)) return remember(sources, node, () => sourcesBehind(node)).mirror;
    const parent = sourceNodeOf(node.parent);
    if (parent === AMBIGUOUS) return parent;
    const [built, written] = [childrenLike(node.parent, node), parent ? childrenLike(parent, node) : []];
    const mirrored = built.length === written.length ? written[built.indexOf(node)] : undefined;
    const isNamedStatement = ts.isSourceFile(node.parent) && nameOf(node) !== undefined;
    return (
      mirrored ??
      (isNamedStatement ? bundledFrom(node, sources.get(node.parent as ts.SourceFile)?.all() ?? []) : undefined)
    );
  }
  return sourceNodeOf;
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
  return (alike.length > 0 ? alike : namesakes).some((one) => one.getFullText().includes("@")) ? AMBIGUOUS : undefined;
}

/** The names, literals and keyword types in a declaration, which a build leaves as they are. */
function wordsOf(node: ts.Node): string {
  if (ts.isModifier(node)) return "";
  const { text } = node as { text?: string };
  let words = ` ${text?.replace(/[$_]\d+$/, "") ?? node.kind}`;
  ts.forEachChild(node, (child) => {
    words += wordsOf(child);
  });
  return words;
}

const nameOf = (node: ts.Node) => (node as { name?: { text?: string } }).name?.text;

function childrenLike(parent: ts.Node, like: ts.Node): ts.Node[] {
  const found: ts.Node[] = [];
  ts.forEachChild(parent, (child) => {
    if (child.kind === like.kind && nameOf(child) === nameOf(like)) found.push(child);
  });
  return found;
}
