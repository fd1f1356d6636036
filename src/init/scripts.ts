// Reading and joining the shell lines of package.json.
const OTHER_COMMANDS = new Set([
  "check",
  "lint",
  "list",
  "inspect",
  "call",
  "serve",
  "bundle",
  "dev",
  "migrate",
  "init",
  "add",
]);

/** What toolcast does when it is given these words. `check --against` counts as nothing, as it ignores the output. */
function commandOf(words: string[]): string[] {
  const [first = ""] = words;
  const own = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  if (words.some((word) => /^--against(=|$)/.test(word))) return [];
  if (OTHER_COMMANDS.has(first)) return [first];
  return [own.includes("--watch") || own.includes("-w") ? "watch" : "generate"];
}

/** The toolcast commands that a script runs, itself or through other scripts. */
export function commandsRunBy(name: string, scripts: Map<string, string>, seen = new Set<string>()): string[] {
  if (seen.has(name)) return [];
  seen.add(name);
  return (scripts.get(name) ?? "").split(/[&|;()]+/).flatMap((command) => {
    const words = command.split(/[\s"']+/).filter((word) => word && !/^\w+=/.test(word));
    const isRunner = /^(npx|bunx|npm|pnpm|yarn|bun|node|cross-env|concurrently|run-[sp]|npm-run-all)$/.test(
      words[0] ?? "",
    );
    const candidates = isRunner ? words : words.slice(0, 1);
    const at = candidates.findIndex((word) => /(^|\/)toolcast(\.js|@[^/]+)?$/.test(word));
    if (at >= 0) return commandOf(words.slice(at + 1));
    return isRunner ? words.flatMap((word) => commandsRunBy(word, scripts, seen)) : [];
  });
}

/** The script as it can follow `--`: quoted if it needs a shell. Undefined if no quoting holds in every shell. */
export function asOneCommand(script: string): string | undefined {
  if (!/[&|;<>()\n#]|^\s*\w+=/.test(script)) return script;
  return /["$`%\\\n]/.test(script) || !/\s/.test(script) ? undefined : `"${script}"`;
}

/**
 * Ours goes last, after what may clean the output or make types that tools use. Not so when the script changes folder,
 * has a comment or is more than a chain of `&&`, as ours might then run elsewhere, too early or never.
 */
export function joinScripts(theirs: string | undefined, ours: string): string {
  if (!theirs?.trim()) return ours;
  if (/(^|\s)#/.test(theirs)) return `${ours} && ${theirs}`;
  if (/[;|&\n]/.test(theirs.replaceAll("&&", ""))) return `${ours} && (${theirs})`;
  return /(^|[\s&(])(cd|pushd|exit|exec)\b/.test(theirs) ? `${ours} && ${theirs}` : `${theirs} && ${ours}`;
}
