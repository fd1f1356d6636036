import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { ImportExtension } from "../config/config.js";
import { readText } from "../config/text.js";
import { TEMPLATES } from "../installation.js";
import { header } from "./header.js";
import { withExtension } from "./imports.js";

/** These templates and all that they import, by path, with only a header added and import endings changed. */
export function copyTemplates(entries: string[], extension: ImportExtension): Map<string, string> {
  const paths = new Set(entries);
  const files = new Map<string, string>();
  for (const path of paths) {
    const source = readText(join(TEMPLATES, path));
    if (source === undefined) throw new Error(`The template ${path} is missing`);
    const text = source.replace(/(?<= from ")(\.\.?\/[\w./-]+)\.js(?=";$)/gm, (_specifier, stem: string) => {
      paths.add(posix.join(posix.dirname(path), `${stem}.ts`));
      return withExtension(`${stem}.ts`, extension);
    });
    files.set(path, header() + text);
  }
  return files;
}

/** Whether this path in the output is a copy of a template. */
export const isCopied = (path: string): boolean => existsSync(join(TEMPLATES, path));
