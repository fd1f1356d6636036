import { ts } from "ts-morph";
import type { SurveyedProject } from "../../config/survey.js";
import type { Host } from "./host.js";
import type { Reach } from "./reach.js";
import { wordSearch } from "./word-search.js";

const AUGMENTED = /\bdeclare\s+module\s+["']([^"']+)/g;

/**
 * The entry files of the project's packages that augment a package which signatures reach. No signature leads to them,
 * and without them a type would lack properties although every name resolves.
 */
export function findAugmentations(host: Host, { packages }: SurveyedProject, reach: Reach): string[] {
  const reached = new Set([...reach.values()].flatMap(({ specifiers }) => [...specifiers]));
  if (![...reached].some((specifier) => /^@?\w/.test(specifier))) return [];
  const augmentsReached = (entry: string) =>
    [...(host.files.readFile(entry) ?? "").matchAll(AUGMENTED)].some(([, name = ""]) => reached.has(name));
  return [...packages, ...(host.options.types ?? [])]
    .flatMap((name) => host.entryOf(name) ?? [])
    .filter(augmentsReached);
}

/** It adds overloads to the language's own types, so without it every name resolves and a result has another type. */
const RESET = "@total-typescript/ts-reset";

/** The entry files of ts-reset that the project uses. Every program loads them, however little else it does. */
export function findResets(host: Host, { packages, ambientFiles, files }: SurveyedProject): string[] {
  const isReset = (name: string) => `${name}/`.startsWith(`${RESET}/`);
  // The list of packages is made from text alone, so it may hold an import from within a longer comment.
  function isImported(name: string): boolean {
    const mentioning = ambientFiles.flatMap((path) => host.parse(path) ?? []).filter(({ text }) => text.includes(name));
    const imports = ({ text }: ts.SourceFile) =>
      ts.preProcessFile(text).importedFiles.some(({ fileName }) => fileName === name);
    // Searching the modules makes every reading depend on them all, so it is the last resort.
    return mentioning.length === 0 || mentioning.some(imports) || wordSearch(host, files)(name).some(imports);
  }
  const names = [...packages.filter(isReset).filter(isImported), ...(host.options.types ?? []).filter(isReset)];
  return names.flatMap((name) => host.entryOf(name) ?? []);
}

export const isResetFile = (path: string): boolean => path.includes(`/${RESET}/`);
