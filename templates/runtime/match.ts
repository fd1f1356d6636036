import { childOf, hasType, keysOf, membersOf } from "./members.js";
import type { Shape } from "./shape.js";
import { type Fields, kindOf, nativeText, read } from "./values.js";

/** A score counts the values that a shape would keep, less these for each that does not fit it. */
const MISFIT = 2 ** 26;
const WRONG_LITERAL = 2 ** 36;

/** The scores found so far in one result. They keep nested unions linear, and end cycles. */
export type Scores = Map<unknown, Map<Shape, number>>;

/** A Set, a Map or a typed array as the array or object that `shape` declares. Anything else is left alone. */
export function asDeclared(shape: Shape, value: unknown, kind: string): unknown {
  if (kind === "Map" && shape.type === "object" && shape.additionalProperties) {
    return Object.fromEntries(value as Map<string, unknown>);
  }
  const isList = kind === "Set" || kind === "Map" || ArrayBuffer.isView(value);
  return isList && shape.type === "array" ? Array.from(value as Iterable<unknown>) : value;
}

/** Whether a key of a record is one that its type declares. */
export function admitsKey({ propertyNames }: Shape, key: string): boolean {
  return !propertyNames || membersOf(propertyNames).some((member) => admits(member, key));
}

function admits({ enum: literals, pattern }: Shape, value: unknown): boolean {
  if (literals) return literals.includes(value as string);
  return !pattern || new RegExp(pattern, "u").test(value as string);
}

/** The member of a union that an object is pruned to: of those that it fits best, the one that keeps most. */
export function matchMember(members: Shape[], value: object, scores: Scores): Shape | undefined {
  const kind = kindOf(value);
  const anything = members.find((member) => !member.type);
  let best = members.filter((member) => member.native === kind);
  if (best.length === 0) best = members.filter((member) => hasType(member, kindOf(asDeclared(member, value, kind))));
  // An error, or an instance that names itself, may be declared as an object too.
  if (best.length === 0 && kind !== "array" && !nativeText(value, kind)) {
    best = members.filter((member) => member.type === "object");
  }
  // The value's own literals mostly settle it, so the whole of it is scored only when they do not.
  for (const depth of [1, Infinity]) {
    if (best.length < (anything ? 1 : 2)) break;
    const scored = best.map((member) => score(member, value, depth, scores));
    const top = Math.max(...scored);
    if (top < 0 && anything && read(value, "toJSON")) return anything;
    const misfits = (found: number) => Math.floor(found / MISFIT);
    if (top >= 0 && depth > 1) return best[scored.indexOf(top)];
    best = best.filter((_, index) => misfits(scored[index] as number) === misfits(top));
  }
  const [first = anything ?? members.find((member) => member.type !== "object" && member.type !== "array")] = best;
  if (best.length < 2 || !first?.properties) return first;
  // It fits none, and resembles several equally. Only what they all declare is safe to send.
  const shared = Object.entries(first.properties).filter(([key]) => best.every((member) => childOf(member, key)));
  return { type: "object", properties: Object.fromEntries(shared) };
}

function score(shape: Shape, given: unknown, depth: number, scores: Scores): number {
  if (shape.anyOf || shape.ref) return Math.max(...membersOf(shape).map((one) => score(one, given, depth, scores)));
  const kind = kindOf(given);
  if (!shape.type || (shape.type === "string" && shape.native === kind)) return 1;
  const value = asDeclared(shape, given, kind);
  if (!hasType(shape, kindOf(value))) return shape.enum ? -WRONG_LITERAL : -MISFIT;
  if (typeof value !== "object" || value === null) return admits(shape, value) ? 1 : -WRONG_LITERAL;
  if (depth < 1) return 1;

  let known: Map<Shape, number> | undefined;
  if (depth > 1) {
    known = scores.get(given) ?? new Map<Shape, number>();
    if (known.has(shape)) return known.get(shape) as number;
    scores.set(given, known.set(shape, 0));
  }
  const isClosed = shape.type === "object" && !shape.additionalProperties;
  let total = Array.isArray(value) && value.length < (shape.minItems ?? 0) ? -MISFIT : 1;
  for (const key of shape.required ?? []) if (read(value, key) === undefined) total -= MISFIT;
  for (const key of isClosed ? Object.keys(shape.properties ?? {}) : keysOf(value)) {
    const child = childOf(shape, key);
    const item = isClosed ? read(value, key as string) : (value as Fields)[key];
    if (item !== undefined) total += child ? score(child, item, depth - 1, scores) : -MISFIT;
  }
  known?.set(shape, total);
  return total;
}
