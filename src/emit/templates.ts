import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ImportExtension } from "../config/config.js";
import { PACKAGE_ROOT } from "../installation.js";
import { header } from "./header.js";
import { bindingLines, type ImportBinding, withExtension } from "./imports.js";

/** One file of `templates/`, ready to be joined with the others that go into the same output file. */
interface TemplateModule {
  /** Within `templates/`. */
  path: string;
  /** The output file that it goes into. */
  file: string;
  /** The paths of the templates that it imports. */
  needs: string[];
  /** For a module of the runtime, the names that it declares. */
  names: string[];
  /** What it takes from packages and from other output files. */
  imports: ImportBinding[];
  reexports: ImportBinding[];
  body: string;
}

/** What `scripts/join-templates.js` writes when toolcast is built. */
interface Templates {
  /** What the output's index exports from the runtime. */
  publicNames: Pick<ImportBinding, "name" | "isType">[];
  /** Each comes after those that it needs as it loads. */
  modules: TemplateModule[];
}

let loaded: Templates | undefined;

export function templates(): Templates {
  loaded ??= JSON.parse(readFileSync(join(PACKAGE_ROOT, "dist/templates.json"), "utf8")) as Templates;
  return loaded;
}

/**
 * The runtime, these targets and what they share, by path in the output. A module is left out unless a target, a public
 * name or one of the `imported` names of the runtime reaches it.
 */
export function templateFiles(
  targets: readonly string[],
  imported: readonly string[],
  extension: ImportExtension,
): Map<string, string> {
  const { modules, publicNames } = templates();
  const wanted = new Set([...imported, ...publicNames.map(({ name }) => name)]);
  const reached = new Set([
    ...modules.filter(({ names }) => names.some((name) => wanted.has(name))).map(({ path }) => path),
    ...targets.map((target) => `targets/${target}.ts`),
  ]);
  for (const path of reached) {
    const module = modules.find((one) => one.path === path);
    if (!module) throw new Error(`The template ${path} is missing`);
    for (const need of module.needs) reached.add(need);
  }
  const used = modules.filter(({ path }) => reached.has(path));
  const joined = (name: string) =>
    joinModules(
      used.filter(({ file }) => file === name),
      extension,
    );
  return new Map([...new Set(used.map(({ file }) => file))].map((name) => [name, joined(name)]));
}

function joinModules(modules: TemplateModule[], extension: ImportExtension): string {
  const spelt = (binding: ImportBinding) =>
    binding.from.startsWith("./") ? { ...binding, from: withExtension(binding.from, extension) } : binding;
  const links =
    bindingLines("import", modules.flatMap((module) => module.imports).map(spelt)) +
    bindingLines("export", modules.flatMap((module) => module.reexports).map(spelt));
  const sections = modules.filter(({ body }) => body).map(({ path, body }) => `// --- ${path}\n\n${body}\n`);
  return header() + [...(links ? [links] : []), ...sections].join("\n");
}

/** Whether this path in the output is joined from templates. */
export const isTemplateFile = (path: string): boolean => templates().modules.some(({ file }) => file === path);
