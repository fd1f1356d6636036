import { dirname } from "node:path";
import type { ImportExtension } from "../config/config.js";
import { relativePath } from "../files/paths.js";
import { block, quote } from "./text.js";

/** A generated module, and the names that it takes from the runtime. */
export interface ModuleText {
  text: string;
  imports: string[];
}

export const importLine = (names: string, specifier: string): string => `import ${names} from ${quote(specifier)};\n`;

/** The specifier by which one file imports another. Both paths are absolute, or relative to the same folder. */
export function importPath(fromFile: string, toFile: string, extension: ImportExtension): string {
  const path = relativePath(dirname(fromFile), toFile);
  return withExtension(path.startsWith("../") ? path : `./${path}`, extension);
}

/** Spells a source file's ending as an import needs it. `.mts` and `.cts` files can never go without one. */
export function withExtension(path: string, extension: ImportExtension): string {
  if (extension === ".ts") return path;
  if (extension === "none" && /\.[jt]sx?$/.test(path)) return path.replace(/\.\w+$/, "");
  return path.replace(/\.([cm]?)tsx?$/, ".$1js");
}

/** One name that is imported or re-exported. `name` is the other module's, where `*` stands for all of it. */
export interface ImportBinding {
  from: string;
  name: string;
  local: string;
  isType: boolean;
}

/** Each name once. Types have lines of their own, so that a module that gives only types is never loaded. */
export function bindingLines(keyword: "import" | "export", bindings: ImportBinding[]): string {
  const values = new Set(bindings.filter(({ isType }) => !isType).map(({ local }) => local));
  const lines = new Map<string, { binding: ImportBinding; names: Set<string> }>();
  for (const binding of bindings.filter(({ isType, local }) => !isType || !values.has(local))) {
    const { from, name, local, isType } = binding;
    const key = JSON.stringify([from, isType, name === "*" && local]);
    const line = lines.get(key) ?? { binding, names: new Set() };
    lines.set(key, line);
    line.names.add(name === local ? name : `${name} as ${local}`);
  }
  const printed = [...lines.values()].map(({ binding: { from, name, isType }, names }) => {
    const list = name === "*" ? [...names].join("") : block("{", [...names].sort(), "}");
    return `${keyword} ${isType ? "type " : ""}${list} from ${quote(from)};\n`;
  });
  return printed.join("");
}
