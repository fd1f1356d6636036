// What reading a class needs to know about the workspace packages that are imported as built files.
import { isBuiltin } from "node:module";
import type { ts } from "ts-morph";
import { remember } from "../../../templates/runtime/values.js";
import { packageName } from "../../files/paths.js";
import { isFollowedByName } from "../loading/barrels.js";
import { type SiblingSources, siblingSources } from "../loading/declaration-source.js";
import type { Host } from "../loading/host.js";
import { wordSearch } from "../loading/word-search.js";
import { NEST, TRANSFORMER, VALIDATOR } from "./packages.js";
import { type ProgramFinder, programFinder } from "./sibling-program.js";

export interface Siblings {
  isSource(file: ts.SourceFile): boolean;
  candidatesOf: SiblingSources["candidatesOf"];
  programOf: ProgramFinder;
  /** The source files that hold a word, in the package of this one. */
  filesMentioning(source: ts.SourceFile, word: string): ts.SourceFile[];
  /** Whether a source file imports class-validator or class-transformer, itself or through others of the workspace. */
  mayDecorate(source: ts.SourceFile): boolean;
  /** Whether an import that leads nowhere may be of the package's own wrappers, under an alias. */
  mayHideWrapper(specifier: ts.StringLiteralLike): boolean;
  /** Whether the package's JavaScript may apply those libraries' decorators to a class that it declares. */
  isDecorated(built: ts.ClassLikeDeclaration): boolean;
}

const LIBRARY = new RegExp(`["'](?:${VALIDATOR}|${TRANSFORMER})["']`);
/** In the name of each compiler's helper, unless a minifier has been at it. */
const DECORATING = /_(?:es)?decorate/i;
/** Most compilers give their helper the decorators and then the class, as in `[Max(5)], User.prototype, "n"`. */
const NAMING_CLASSES = /\],\s*[\w$]+\.prototype,/;

/** Matches a class's name as a compiler or a bundler may have changed it, to `_User`, `User2` or `User$1`. */
const spellingsOf = (name: string) => `_?${name.replace(/[$_]?\d+$/, "").replaceAll("$", "\\$")}(?:[$_]?\\d+)?`;

export function createSiblings(host: Host): Siblings {
  const sources = siblingSources(host);
  const { packages } = sources;
  const importers = new Map<string, boolean>();
  const decorating = new Map<ts.SourceFile, boolean>();
  const decorated = new Map<ts.Node, boolean>();
  const searches = new Map<string[], ReturnType<typeof wordSearch>>();
  const textOf = (path: string) => host.files.readFile(path) ?? "";
  const importsLibrary = (path: string) => remember(importers, path, () => LIBRARY.test(textOf(path)));
  const usesLibrary = (path: string) =>
    LIBRARY.test(packages.manifestOf(path)) ||
    packages.filesOf(path).some((one) => /\.[cm]?[jt]sx?$/.test(one) && importsLibrary(one));

  function isDecorated(built: ts.ClassLikeDeclaration): boolean {
    const { fileName } = built.getSourceFile();
    const beside = fileName.replace(/\.d\.([cm]?)ts$/, ".$1js");
    const scripts = [...new Set([beside, ...packages.filesOf(fileName).filter((one) => /\.[cm]?js$/.test(one))])];
    const hasSigns = (path: string) => importsLibrary(path) || (DECORATING.test(textOf(path)) && usesLibrary(fileName));
    const name = spellingsOf(built.name?.text ?? "default");
    const defining = new RegExp(`\\bclass\\s+${name}(?![\\w$])|(?<![\\w$])${name}\\s*=\\s*class\\b`);
    const applying = new RegExp(`\\],\\s*${name}(?:\\.prototype|\\s*\\))`);
    const homes = scripts.filter((path) => defining.test(textOf(path)));
    // A minifier has renamed it, so it may be any class.
    if (homes.length === 0) return scripts.some(hasSigns);
    return homes.filter(hasSigns).some((path) => applying.test(textOf(path)) || !NAMING_CLASSES.test(textOf(path)));
  }

  return {
    isSource: ({ fileName }) => sources.has(fileName),
    candidatesOf: sources.candidatesOf,
    programOf: programFinder(host, sources),
    filesMentioning({ fileName }, word) {
      const paths = packages.filesOf(fileName);
      return remember(searches, paths, () => wordSearch(host, paths.filter(isFollowedByName)))(word);
    },
    mayDecorate: (source) => remember(decorating, source, () => sources.behind(source.fileName).some(importsLibrary)),
    mayHideWrapper(specifier) {
      const { fileName } = specifier.getSourceFile();
      const name = packageName(specifier.text);
      const isPackage = isBuiltin(name) || name === NEST || packages.manifestOf(fileName).includes(`"${name}":`);
      return (name.startsWith(".") || !isPackage) && usesLibrary(fileName);
    },
    isDecorated: (built) => remember(decorated, built, () => isDecorated(built)),
  };
}
