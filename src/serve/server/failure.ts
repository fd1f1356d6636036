import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import { BREAK_THE_CYCLE } from "../../diagnostics/import-cycle.js";
import { isInside, relativePath, withSlashes } from "../../files/paths.js";

/** Absolute folders: the project's root, which places are shown relative to, and its output. */
export interface Folders {
  root: string;
  out: string;
}

/** The first place in a stack that is the user's own source. */
function placeOf(stack: string, { root, out }: Folders): string | undefined {
  for (const [, where = "", position] of stack.matchAll(/^\s+at (?:[^(\n]* \()?(.+?)(:\d+:\d+)\)?$/gm)) {
    const file = withSlashes(where.startsWith("file:") ? fileURLToPath(where) : where);
    if (!isInside(root, file) || isInside(out, file)) continue;
    const shown = relativePath(root, file);
    if (!shown.split("/").includes("node_modules")) return shown + position;
  }
  return undefined;
}

/** Errors whose own words do not give their cause. */
const HINTS: [message: RegExp, hint: string][] = [
  // A cycle that `import-cycles.ts` could not be sure of. The runtime knows only that a tool is missing.
  [
    /^A registry was given nothing/,
    `If it was given a generated tool, the cause is an import cycle: the output imports the module that uses it. ${BREAK_THE_CYCLE}`,
  ],
  // The second form is that of tsyringe, which looks for the functions before it calls them.
  [
    /\bReflect\.(?:metadata|\w+Metadata(?:Keys)?) is not a function|requires a reflect polyfill/,
    'A decorator needs reflect-metadata, and the entry file of your app, which may import it, is not run here. Add `import "reflect-metadata";` as the first import of the file that uses the decorator.',
  ],
];

/** The cause of an error and the next step, on a line of their own, where they are known. */
export function hintFor(thrown: unknown): string {
  const errors = thrown instanceof Error ? [thrown, thrown.cause] : [];
  const found = HINTS.find(([message]) => errors.some((one) => one instanceof Error && message.test(one.message)));
  return found ? `\n${found[1]}` : "";
}

/** What the user's code threw, where and why, with no stack trace. A bundle has no source files, so there the place is a function. */
export function describeFailure(thrown: unknown, folders?: Folders): string {
  if (!(thrown instanceof Error)) return typeof thrown === "string" ? thrown : inspect(thrown, { depth: 0 });
  const { stack = "" } = thrown;
  const place = folders ? placeOf(stack, folders) : /^\s+at (?:async )?([\w$.]{3,}) \(/m.exec(stack)?.[1];
  const cause = thrown.cause instanceof Error ? `, caused by ${thrown.cause}` : "";
  return `${thrown}${cause}${place ? ` (${place})` : ""}${hintFor(thrown)}`;
}
