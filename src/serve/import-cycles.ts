// A module that reads a tool before the tool's wrapper has loaded gets `undefined`, and the server could never start.
import { dirname, resolve } from "node:path";
import type { ImportKind, Metafile } from "esbuild";
import { BREAK_THE_CYCLE } from "../diagnostics/import-cycle.js";
import { INDEX_FILE, WRAPPERS_FOLDER } from "../emit/names.js";
import { readText } from "../files/text.js";

/** The bundler's inputs in the order in which they run, as far as imports of these kinds lead. */
function loadOrder({ inputs, outputs }: Metafile, kinds: ImportKind[] = ["import-statement"]): string[] {
  const [seen, order] = [new Set<string>(), [] as string[]];
  function visit(file: string): void {
    if (seen.has(file)) return;
    seen.add(file);
    for (const { path, kind, external } of inputs[file]?.imports ?? [])
      if (kinds.includes(kind) && !external) visit(path);
    order.push(file);
  }
  for (const { entryPoint } of Object.values(outputs)) if (entryPoint) visit(entryPoint);
  return order;
}

/** Whether loading the program leads to the index, and whether the registry, which is the index's own code, is then kept. */
export function useOfIndex(metafile: Metafile, root: string, out: string): "none" | "passed" | "run" {
  const reached = loadOrder(metafile, ["import-statement", "require-call"]);
  const index = reached.find((file) => resolve(root, file) === resolve(out, INDEX_FILE));
  if (!index) return "none";
  const isKept = (file: string) => Object.values(metafile.outputs).some(({ inputs }) => inputs[file]?.bytesInOutput);
  // An index that any file imports on demand leaves a stub, even if that file is dropped. The registry, though, keeps
  // every wrapper that the index imports.
  const imported = metafile.inputs[index]?.imports.map(({ path }) => path) ?? [];
  const wrappers = imported.filter((file) => dirname(resolve(root, file)) === resolve(out, WRAPPERS_FOLDER));
  return [index, ...wrappers].every(isKept) ? "run" : "passed";
}

/** One problem for each such module. The bundler names files from `root`, and `files` are those of the folder `out`. */
export async function importCycles(
  metafile: Metafile,
  root: string,
  out: string,
  files: Map<string, string>,
): Promise<string[]> {
  const holdsTools = (path: string) => path === INDEX_FILE || path.startsWith(`${WRAPPERS_FOLDER}/`);
  const holders = new Map([...files].flatMap(([path, text]) => (holdsTools(path) ? [[resolve(out, path), text]] : [])));
  const order = loadOrder(metafile);
  const codes = new Map(order.map((file) => [file, holders.get(resolve(root, file))]));
  // The place in the order from which each tool, and the registry, has its value.
  const readyAt = new Map<string, number>();
  for (const [place, file] of order.entries())
    for (const [, name = ""] of codes.get(file)?.matchAll(/^export const ([\w$]+)/gm) ?? []) readyAt.set(name, place);

  const problems: string[] = [];
  for (const [place, file] of order.entries()) {
    const specifiers = metafile.inputs[file]?.imports.flatMap((one) => (codes.get(one.path) ? one.original : []));
    if (codes.get(file) || !specifiers?.length) continue;
    const text = readText(resolve(root, file)) ?? "";
    const isEarly = (name: string) => (readyAt.get(name) ?? 0) > place;
    // Most such modules want only `ToolError`, and need not wait for the compiler to load.
    if (!text.match(/[\w$]+/g)?.some(isEarly)) continue;
    const { loadTimeUses } = await import("../read/load-time-uses.js");
    const use = loadTimeUses(file, text).find((one) => specifiers.includes(one.specifier) && isEarly(one.name));
    if (!use) continue;
    const cause = `This file uses ${use.name} as it loads, but the output must load this file first, which is an import cycle.`;
    problems.push(`${file}:${use.line}:${use.column}: ${cause} ${BREAK_THE_CYCLE}`);
  }
  return problems;
}
