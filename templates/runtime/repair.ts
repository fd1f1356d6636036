import { keepsDigits, parseJson } from "./json.js";
import { childOf, closestMember, hasType, keysOf, membersOf, resolve } from "./members.js";
import type { InputShape } from "./shape.js";
import type { Issue, Limits, Path } from "./types.js";
import { type Fields, kindOf, put, read, remember } from "./values.js";
import { MOST_ISSUES, show } from "./words.js";

/** Each has a path, so a million of them would take a hundred times the memory of the arguments. */
const MOST_LISTED = 1000;
const NUMERAL = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

/**
 * `root` with every lossless repair made, whether or not that makes it valid; `root` itself is not changed.
 * Each repair is added to `report`. Without one, the only repair is to drop the nulls that stand for absence.
 */
export function repair(input: InputShape, root: unknown, limits: Limits | undefined, report?: Issue[]): unknown {
  // Members of a union share parts. Remembering what those became keeps trying each member from taking exponential time.
  const unions = new Map<InputShape, Map<unknown, unknown>>();
  const parsed = new Map<string, unknown>();

  function mend(node: InputShape, value: unknown): unknown {
    const shape = resolve(node);
    if (shape.anyOf) {
      const known = remember(unions, shape, () => new Map<unknown, unknown>());
      return remember(known, value, () => mendUnion(shape, value));
    }
    if (typeof value === "string") return report ? mendText(shape, value) : value;
    if (!hasType(shape, kindOf(value))) return value;
    let mended = value as Fields;
    let hopeless = 0;
    for (const key of keysOf(value)) {
      const child = childOf(shape, key);
      const item = (value as Fields)[key];
      if (!child || child.check(item)) continue;
      const isAbsent =
        item === null && read(shape.properties, key as string) && !shape.required?.includes(key as string);
      const better = isAbsent ? undefined : mend(child, item);
      if (better !== item) {
        if (mended === value) mended = (Array.isArray(value) ? [...value] : { ...mended }) as Fields;
        if (isAbsent) delete mended[key];
        else put(mended, key as string, better);
      }
      // No more mistakes than this are reported, so the rest of a huge array need not be tried.
      if (report && !isAbsent && !child.check(better) && ++hopeless >= MOST_ISSUES) break;
    }
    return mended;
  }

  function mendUnion(union: InputShape, value: unknown): unknown {
    const members = membersOf(union);
    const tries = members.map((member) => mend(member, value));
    const valid = tries.filter((tried, index) => tried !== value && members[index]?.check(tried));
    // With two readings, taking either would be a guess.
    if (valid.length > 1 && report && new Set(valid.map((tried) => JSON.stringify(tried))).size > 1) return value;
    // With none, keep what the likeliest member repaired, so that only the real mistakes are reported.
    const isLikeliest = (tried: unknown, index: number) =>
      tried !== value && closestMember(members, tried) === members[index];
    return valid[0] ?? tries.find(isLikeliest) ?? value;
  }

  function mendText(shape: InputShape, text: string): unknown {
    if (hasType(shape, "number")) return NUMERAL.test(text) && keepsDigits(text) ? +text : text;
    if (shape.type === "boolean") return text === "true" || (text === "false" ? false : text);
    if (shape.type === "object" || shape.type === "array") {
      const value = /^\s*[[{]/.test(text) && remember(parsed, text, () => parseQuietly(text, limits));
      return hasType(shape, kindOf(value)) ? mend(shape, value) : text;
    }
    const matches = shape.enum?.filter((word) => typeof word === "string" && word.toLowerCase() === text.toLowerCase());
    return matches?.length === 1 ? matches[0] : text;
  }

  function list(before: unknown, after: unknown, path: Path, issues: Issue[]): void {
    const isContainer = typeof before === "object" && before !== null;
    if (!isContainer)
      issues.push({ path, message: `read ${show(before)} as ${after === undefined ? "absent" : show(after)}` });
    const source = (isContainer ? before : parsed.get(before as string)) as Fields;
    for (const key of keysOf(source)) {
      const item = read(after, key as string);
      if (item !== source[key] && issues.length < MOST_LISTED) list(source[key], item, [...path, key], issues);
    }
  }

  const mended = report && (root === undefined || root === null) ? {} : mend(input, root);
  if (report && mended !== root) list(root, mended, [], report);
  return mended;
}

function parseQuietly(text: string, limits: Limits | undefined): unknown {
  try {
    return parseJson(text, limits);
  } catch {
    return undefined;
  }
}
