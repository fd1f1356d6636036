// What a module exports, told from its text without parsing it, so that a barrel's other modules need not be loaded.

const NAME = String.raw`[\p{ID_Continue}$]+`;
/** Matches the `export` keyword, and not the same word in a sentence of a comment. */
const EXPORT = /export\b(?<=(?:^|[;})/]|@[\w.]+)[ \t]*export)/gm;
const DECLARATION = new RegExp(
  String.raw`export\s+(?:(?:declare|abstract|async|const(?=\s+enum\b))\s+)*` +
    String.raw`(interface|type|class|enum|namespace|function|const|let|var)[\s*]+(?!from\b|as\b)(${NAME})(?!\\)[^\p{ID_Continue}$]`,
  "uy",
);
const LIST = /export\s*(?:type\s*)?(\{[^}/"'\\]*\}|\*\s*as\s+[\w$]+\s)/y;
const DEFAULT = /export\s+default\b/y;
const STAR = /export\s*(?:type\s*)?\*\s*from\b/y;
const FURTHER_VARIABLE = new RegExp(String.raw`,\s*(${NAME})\s*[=:!,;]|,\s*[{[][^\n]{0,500}[}\]]\s*=(?![=>])`, "gu");
/** The text may add to the globals, or to another module. */
export const AUGMENTS = /\bdeclare\s+(global|module)\b/;

interface ExportedNames {
  /** It may hold names that are not exported, which costs only time. */
  names: Set<string>;
  /** It has an `export * from`. */
  hasStars: boolean;
}

/** Undefined for a module that must be parsed to know what it gives. */
export function exportedNames(text: string): ExportedNames | undefined {
  if (AUGMENTS.test(text)) return undefined;
  const found: ExportedNames = { names: new Set(), hasStars: false };
  let hasVariables = false;
  for (const { index } of text.matchAll(EXPORT)) {
    const match = (pattern: RegExp) => Object.assign(pattern, { lastIndex: index }).exec(text);
    const [, kind = "", name] = match(DECLARATION) ?? [];
    const names = name ? [name] : match(LIST)?.[1]?.split(/[\s{},]+/);
    hasVariables ||= ["const", "let", "var"].includes(kind);
    if (names) for (const one of names) found.names.add(one);
    else if (match(STAR)) found.hasStars = true;
    else if (!match(DEFAULT)) return undefined;
  }
  for (const [, name] of hasVariables ? text.matchAll(FURTHER_VARIABLE) : []) {
    if (name === undefined) return undefined;
    found.names.add(name);
  }
  return found;
}
