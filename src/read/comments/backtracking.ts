import { createRequire } from "node:module";
import type * as Recheck from "recheck";
import { PACKAGE_ROOT } from "../../installation.js";
import { automatonOf, hasBackreference, isPlainlyLinear } from "../../validators/patterns/automaton.js";

/**
 * The usual patterns for an email address are of the second or third degree, and must pass. Our validators match
 * those in linear time, but a client that is sent the schema may not, so anything worse is refused.
 */
const REFUSED_DEGREE = 4;
const TIMEOUT_MS = 10_000;
/** Only counts of steps limit the search, so that a slow machine gives the same answer. */
const OPTIONS = {
  randomSeed: 1,
  timeout: TIMEOUT_MS,
  attackTimeout: null,
  incubationTimeout: null,
  seedingTimeout: null,
};

/** Limits for a first, quick search. A full one takes seconds to confirm what a short attack string already shows. */
const QUICK = { ...OPTIONS, attackLimit: 1_000_000, maxAttackStringSize: 10_000 };

const CHARACTERS = String.raw`\[(?:[^\]\\]|\\.)*\]|\\[pP]\{[^}]*\}|\\[dws]`;
const SEPARATOR = String.raw`[-_,:;/ ]|\\[./]`;
const LIST = new RegExp(
  String.raw`\((?:\?:)?(?:(${SEPARATOR})(${CHARACTERS})\+|(${CHARACTERS})\+(${SEPARATOR}))\)[*+]`,
  "g",
);

/** Loading the checker takes longer than reading a hundred tools, so it is kept for patterns with room for choice. */
function needsChecking(pattern: string): boolean {
  // In a list such as `(-[a-z]+)*`, the separator decides where each item ends.
  const withoutLists = pattern.replace(LIST, (list, before, items, leadingItems, after) =>
    new RegExp(items ?? leadingItems, "u").test((before ?? after).at(-1)) ? list : "x*",
  );
  const outline = withoutLists.replace(/\\[pPu]\{[^}]*\}|\\.|\[(?:[^\]\\]|\\.)*\]/gs, "x");
  if (/\)(?:[*+]|\{(?![1-3]\}))/.test(outline)) return true;
  // Each lookaround is tried by itself, and an unanchored search is one more loop.
  const lookarounds = outline.match(/\(\?<?[=!][^()]*\)/g) ?? [];
  const main = outline.replace(/\(\?<?[=!][^()]*\)/g, "");
  const loopsIn = (part: string) =>
    (part.match(/[*+]|\{\d+,(?:\d{2,})?\}/g) ?? []).length * (part.includes("){") ? 3 : 1);
  const loops = loopsIn(main) + Math.max(0, ...lookarounds.map(loopsIn)) + Number(!pattern.startsWith("^"));
  const choices = main.match(/(?<!\()\?|\|/g) ?? [];
  return loops >= REFUSED_DEGREE || choices.length > 20;
}

/** How matching this pattern, which compiles with the `u` flag, can take far too long. Undefined when it cannot. */
export function backtracking(pattern: string): string | undefined {
  if (isPlainlyLinear(pattern)) return undefined;
  const hasAutomaton = automatonOf(pattern) !== undefined;
  if (hasAutomaton && !needsChecking(pattern)) return undefined;
  const { checkSync } = createRequire(import.meta.url)(`${PACKAGE_ROOT}/dist/recheck.cjs`) as typeof Recheck;
  const quick = hasBackreference(pattern) ? checkSync(pattern, "u", QUICK) : undefined;
  const result = quick?.status === "vulnerable" ? quick : checkSync(pattern, "u", OPTIONS);
  if (result.status === "safe") return undefined;
  if (result.status === "unknown") return `it is too intricate to be shown safe (${result.error.kind})`;
  const { complexity, attack } = result;
  if (hasAutomaton && complexity.type === "polynomial" && complexity.degree < REFUSED_DEGREE) return undefined;
  const growth = complexity.type === "exponential" ? "exponential time" : `time of degree ${complexity.degree}`;
  return `it takes ${growth} on text such as ${attack.pattern}`;
}
