// What reading a class needs to know about the workspace packages that are imported as built files.
import type { ts } from "ts-morph";
import { remember } from "../../../templates/runtime/values.js";
import { siblingSources } from "../loading/declaration-source.js";
import type { Host } from "../loading/host.js";
import { TRANSFORMER, VALIDATOR } from "./packages.js";
import { type ProgramFinder, programFinder } from "./sibling-program.js";

export interface Siblings {
  isSource(file: ts.SourceFile): boolean;
  programOf: ProgramFinder;
  /** Whether a declaration file's package turns decorators on, or depends on class-validator or class-transformer. */
  mayDecorate(built: ts.SourceFile): boolean;
  /** Whether the JavaScript beside it imports one of those, or applies decorators in a package that depends on one. */
  isDecorated(built: ts.SourceFile): boolean;
}

const LIBRARY = new RegExp(`["'](?:${VALIDATOR}|${TRANSFORMER})["']`);
/** In the name of each compiler's helper, unless a minifier has been at it. */
const DECORATING = /_(?:es)?decorate/i;

export function createSiblings(host: Host): Siblings {
  const sources = siblingSources(host);
  const known = new Map<ts.SourceFile, ReturnType<typeof signsIn>>();
  const about = (built: ts.SourceFile) => remember(known, built, () => signsIn(built));

  function signsIn({ fileName }: ts.SourceFile) {
    const code = host.files.readFile(fileName.replace(/\.d\.([cm]?)ts$/, ".$1js")) ?? "";
    const isImported = LIBRARY.test(code);
    const isListed = LIBRARY.test(host.files.readFile(`${sources.folderOf(fileName)}/package.json`) ?? "");
    return {
      mayDecorate: isImported || isListed || !!sources.optionsOf(fileName).experimentalDecorators,
      isDecorated: isImported || (isListed && DECORATING.test(code)),
    };
  }

  return {
    isSource: ({ fileName }) => sources.has(fileName),
    programOf: programFinder(host, sources),
    mayDecorate: (built) => about(built).mayDecorate,
    isDecorated: (built) => about(built).isDecorated,
  };
}
