// Parsing and binding the declarations of packages and of the language is most of a reading that needs them. A file can
// serve any number of programs, as in an editor, so they are kept for a deeper reading and for the run after a save.
import type { ts } from "ts-morph";
import { isInside } from "../../files/paths.js";
import { LIB_FOLDER } from "./libs.js";

/** Their syntax trees take about ten times as many bytes. Past this, all are let go. */
const MAX_CHARACTERS = 12_000_000;

const kept = new Map<string, ts.SourceFile>();
let characters = 0;

const isPackageDeclaration = (path: string) =>
  isInside(LIB_FOLDER, path) || (/\.d\.[cm]?ts$/.test(path) && path.includes("/node_modules/"));

/** What `parse` gives, or the same file from an earlier program. */
export function keptOrParsed(
  path: string,
  text: string,
  format: ts.ResolutionMode,
  parse: () => ts.SourceFile,
): ts.SourceFile {
  if (!isPackageDeclaration(path)) return parse();
  const earlier = kept.get(path);
  if (earlier?.text === text && earlier.impliedNodeFormat === format) return earlier;
  characters += text.length;
  if (characters > MAX_CHARACTERS) {
    kept.clear();
    characters = text.length;
  }
  const file = parse();
  kept.set(path, file);
  return file;
}
