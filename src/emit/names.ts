export const WRAPPERS_FOLDER = "wrappers";
export const INDEX_FILE = "index.ts";
export const RUNTIME_FILE = "runtime.ts";
export const VALIDATORS_FILE = "validators.ts";
export const ATTRIBUTES_FILE = ".gitattributes";

const MAX_FILE_NAME = 80;

/**
 * Each item offers names in order of preference, and gets the first that no other item offers in the same position. The
 * last name that an item offers must be unique.
 */
function distinct(choices: string[][], reserved: string[] = []): string[] {
  const taken = new Set(reserved);
  const chosen: string[] = [];
  for (const rank of choices[0]?.keys() ?? []) {
    const open = [...choices.entries()].filter(([index]) => chosen[index] === undefined);
    const counts = new Map<string | undefined, number>();
    for (const [, names] of open) counts.set(names[rank], (counts.get(names[rank]) ?? 0) + 1);
    for (const [index, { [rank]: name }] of open) {
      if (name === undefined || counts.get(name) !== 1 || taken.has(name)) continue;
      chosen[index] = name;
      taken.add(name);
    }
  }
  return chosen;
}

/** `<function>Tool`, or `<tool name>Tool` where that would collide or is no identifier. */
export function constantNames(tools: { name: string; functionName: string }[], reserved: string[] = []): string[] {
  const choices = tools.map(({ name, functionName }) => {
    const usable = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(functionName) && functionName !== "default";
    const own = compiledName(name);
    return [`${usable ? functionName : own}Tool`, `${own}Tool`, `${own}Tool_`];
  });
  return distinct(choices, reserved);
}

/** A tool's name as an identifier. No name holds `$`, so two never become one. */
export const compiledName = (name: string): string => name.replaceAll(".", "$$$$").replaceAll("-", "$$_");

/** The name under which a wrapper imports a module, after its file or package. */
export function namespaceName(specifier: string, taken: string[]): string {
  const stem = specifier.replace(/(\/index)?(\.[cm]?[jt]sx?)?$/, "").replace(/.*\//, "");
  const words = stem.match(/[A-Za-z][A-Za-z\d]*/g) ?? ["other"];
  const name = `${words.join(" ").replace(/ ./g, (start) => start.trim().toUpperCase())}Module`;
  return taken.includes(name) ? `${name}${taken.length}` : name;
}

/** Plain, lower-case names, which are safe and distinct on every file system. Those that would be equal are numbered. */
export function wrapperNames(files: string[]): string[] {
  const counts = new Map<string, number>();
  const choices = new Map<string, string[]>();
  for (const file of files.toSorted()) {
    const words = file.replace(/^src\/|\.\w+$/g, "").match(/\w+/g) ?? ["tools"];
    const name = words.join("-").toLowerCase().slice(-MAX_FILE_NAME);
    counts.set(name, (counts.get(name) ?? 0) + 1);
    choices.set(file, [name, `${name}--${counts.get(name)}`]);
  }
  return distinct(files.map((file) => choices.get(file) ?? []));
}

/** A name that is unique among tools, resources and prompts together. */
export const qualifiedName = ({ kind, name }: { kind?: string | undefined; name: string }): string =>
  kind ? `${kind}$${name}` : name;
