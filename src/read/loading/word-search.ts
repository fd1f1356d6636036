import { dirname } from "node:path";
import { ts } from "ts-morph";
import { remember } from "../../../templates/runtime/values.js";
import { ancestors, isInside } from "../../files/paths.js";
import type { Host } from "./host.js";

/** Gives those of `paths` that hold a word, loaded or not. Asking makes the reading depend on all of them. */
export function wordSearch({ files, root }: Host, paths: string[]): (word: string) => ts.SourceFile[] {
  const parsed = new Map<string, ts.SourceFile>();
  let texts: [path: string, text: string][] | undefined;
  return (word) => {
    if (!texts) {
      // A file that is added later must be noticed too.
      const folders = new Set([...new Set(paths.map((path) => dirname(path)))].flatMap((one) => ancestors(one)));
      for (const folder of folders) if (folder === root || isInside(root, folder)) files.getDirectories(folder);
      texts = paths.map((path) => [path, files.readFile(path) ?? ""]);
    }
    return texts
      .filter(([, text]) => text.includes(word))
      .map(([path, text]) =>
        remember(parsed, path, () => ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true)),
      );
  };
}
