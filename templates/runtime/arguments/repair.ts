import type { Run, Runnable } from "../calls/runnable.js";
import { foldName } from "../nearest.js";
import { childOf, closestMember, hasType, isOptionalKey, keysOf, membersOf, resolve } from "../schema/members.js";
import type { InputShape } from "../schema/shape.js";
import type { Issue, Path } from "../types/call.js";
import type { Limits } from "../types/registry.js";
import { type Fields, hasOwn, kindOf, put, read, remember } from "../values.js";
import { MAX_ISSUES, show } from "../words.js";
import { copyJson, keepsDigits, parseJson } from "./json.js";

/** Each has a path, so a million of them would take a hundred times the memory of the arguments. */
const MAX_REPAIRS = 1000;
const NUMERAL = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
/** The keys that models and clients wrap the arguments in. Any other, such as `not`, may mean something. */
export const ENVELOPE: RegExp = /^(input|args|arguments|params|parameters|properties|_)$/;
/** Text that may stand for no item or for several. */
const NOT_ONE_ITEM = /^\s*(\[|$)|[,\n\r]/;
/** Once parsed, a version such as `1.0` or a code such as `1e3` looks like a whole number, but is not its digits. */
const DISGUISED_FRACTION = /[:,[]\s*-?\d+(\.0+\b|[\d.]*e)/i;

/**
 * `root` with every repair made that has one reading, whether or not that makes it valid; `root` itself is not changed.
 * Each repair is added to `report`. Without one, the only repair is to drop the nulls that stand for absence.
 */
export function repair(spec: Runnable, root: unknown, { call, options }: Run, report?: Issue[]): unknown {
  const { input } = spec;
  const repairs = report && options.repair !== false;
  let readsDigits: boolean | undefined;
  // Members of a union share parts. Remembering what those became keeps trying each member from taking exponential time.
  const unions = new Map<InputShape, Map<unknown, unknown>>();
  const parsed = new Map<unknown, unknown>();
  const lists = new Map<unknown, unknown>();
  /** For each mended object, the new name of each key that was renamed. */
  const renamed = new Map<unknown, Map<unknown, string>>();

  const isEnvelope = (key: string) =>
    ENVELOPE.test(key) || key === spec.name || spec.parameters.some((one) => read(one, "name") === key);

  function mend(node: InputShape, value: unknown): unknown {
    const shape = resolve(node);
    if (shape.anyOf) {
      const known = remember(unions, shape, () => new Map<unknown, unknown>());
      return remember(known, value, () => mendUnion(shape, value));
    }
    if (typeof value === "string") return repairs ? mendText(shape, value) : value;
    if (!hasType(shape, kindOf(value))) {
      // Many numerals are also base64, but are not meant so.
      if (!repairs || shape.type !== "string" || !Number.isSafeInteger(value) || shape.native === "Uint8Array")
        return value;
      readsDigits ??= !(typeof call.args === "string" && DISGUISED_FRACTION.test(call.args));
      return readsDigits && shape.check(`${value}`) ? `${value}` : value;
    }
    let mended = value as Fields;
    let hopeless = 0;
    for (const key of keysOf(value) as string[]) {
      const item = (value as Fields)[key];
      const child = childOf(shape, key);
      if (child?.check(item)) continue;
      const name = child || !report || Array.isArray(value) ? key : nameFor(shape, value as Fields, key);
      const better = name === undefined ? undefined : mendChild(shape, name, item, name !== key);
      const isChanged = better !== item || name !== key;
      if (isChanged) {
        if (mended === value) mended = (Array.isArray(value) ? [...value] : { ...mended }) as Fields;
        if (better === undefined || name !== key) delete mended[key];
        if (better !== undefined) put(mended, name as string, better);
        if (name !== key && name) remember(renamed, mended, () => new Map()).set(key, name);
      }
      // No more mistakes than this are reported, so the rest of a huge array or record need not be tried.
      const mayBeHuge = shape.items || shape.additionalProperties;
      const isMistake = !isChanged || (mayBeHuge && better !== undefined && child?.check(better) === false);
      if (report && isMistake && ++hopeless >= MAX_ISSUES) break;
    }
    return mended;
  }

  /** The property that an unknown key stands for, or else the key itself, or nothing if it is dropped. */
  function nameFor(shape: InputShape, value: Fields, key: string): string | undefined {
    const folded = foldName(key);
    const alike = (object = {}) => Object.keys(object).filter((other) => foldName(other) === folded);
    const [name, another] = alike(shape.properties);
    if (name !== undefined && !hasOwn(value, name)) return repairs && !another && alike(value).length < 2 ? name : key;
    // Dropping wrapped arguments would run the tool without them.
    return options.unknownKeys === "drop" && !(value === root && holdsArguments(key)) ? undefined : key;
  }

  function holdsArguments(key: string): boolean {
    const item = read(root, key);
    return isEnvelope(key) && (kindOf(item) === "object" || (typeof item === "string" && /^\s*{/.test(item)));
  }

  /** Undefined for a property that is read as absent. */
  function mendChild(shape: InputShape, key: string, item: unknown, isRenamed: boolean): unknown {
    const child = childOf(shape, key);
    if (!child || (isRenamed && child.check(item))) return item;
    // Only where nothing can be changed is it safe to lose an empty filter.
    const isEmpty = item === null ? repairs || !report : item === "" && repairs && spec.readOnly && !child.check(null);
    if (isEmpty && isOptionalKey(shape, key)) return undefined;
    const better = mend(child, item);
    // Inside a list, `[1, 2]` could be one row or two.
    const mayBeOneItem =
      repairs &&
      shape.type === "object" &&
      item !== null &&
      takesKind(child, "array") &&
      !takesKind(child, kindOf(item)) &&
      !(typeof item === "string" && NOT_ONE_ITEM.test(item)) &&
      !child.check(better);
    const list =
      mayBeOneItem &&
      mend(
        child,
        remember(lists, item, () => [item]),
      );
    return list && child.check(list) ? list : better;
  }

  function mendUnion(union: InputShape, value: unknown): unknown {
    // A number that breaks its own member's bounds is not meant as another member's text.
    if (typeof value === "number" && takesKind(union, "number")) return value;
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
      const value = /^\s*[[{]/.test(text) && remember(parsed, text, () => parseQuietly(text, options.limits));
      return hasType(shape, kindOf(value)) ? mend(shape, value) : text;
    }
    const matches = shape.enum?.filter((word) => typeof word === "string" && word.toLowerCase() === text.toLowerCase());
    return matches?.length === 1 ? matches[0] : text;
  }

  /** Reports each difference between what was sent and what it became. */
  function list(before: unknown, after: unknown, path: Path): void {
    if (before === after) return;
    if (kindOf(before) !== kindOf(after) || typeof before !== "object") {
      note(path, `read ${show(before)} as ${after === undefined ? "absent" : show(after)}`);
    }
    if (typeof after !== "object") return;
    const sent = parsed.get(before) ?? before;
    const source = (Array.isArray(after) && !Array.isArray(sent) ? [before] : sent) as Fields;
    for (const key of keysOf(source)) {
      if (report?.length === MAX_REPAIRS) return;
      const name = renamed.get(after)?.get(key);
      if (name) note([...path, name], `read the key ${show(key)} as ${show(name)}`);
      const item = Array.isArray(after) ? after[key as number] : read(after, name ?? (key as string));
      if (item !== source[key]) list(source[key], item, [...path, name ?? key]);
    }
  }

  function note(path: Path, message: string): void {
    if (report && report.length < MAX_REPAIRS) report.push({ path, message });
  }

  /** What was JSON in a string adds to the depth, as a new list does, and equal strings gave one shared object. */
  function finish(sent: unknown, mended: unknown): unknown {
    if (!report || mended === sent) return mended;
    list(sent, mended, []);
    return parsed.size + lists.size > 0 ? copyJson(mended, options.limits) : mended;
  }

  const [key, other] = keysOf(root) as string[];
  if (repairs && key && other === undefined && !childOf(input, key) && holdsArguments(key)) {
    const inner = mend(input, read(root, key));
    if (input.check(inner)) {
      note([], `read the arguments from inside ${show(key)}`);
      return finish(read(root, key), inner);
    }
  }
  return finish(root, repairs && (root === undefined || root === null) ? {} : mend(input, root));
}

function takesKind(shape: InputShape, kind: string): boolean {
  return membersOf(shape).some((member) => hasType(member, kind));
}

function parseQuietly(text: string, limits: Limits | undefined): unknown {
  try {
    return parseJson(text, limits);
  } catch {
    return undefined;
  }
}
