import type { Encoding } from "../calls/runnable.js";
import { childOf, hasType, keysOf, membersOf, someShape } from "../schema/members.js";
import type { Shape } from "../schema/shape.js";
import { type Fields, kindOf, read, remember } from "../values.js";
import { firstItems, isSequence, itemsOf } from "./sequences.js";

// A score counts the values that a shape would keep, less `MISFIT` for each value that does not fit it.
const MISFIT = 0x100_0000;
const WRONG_CHOICE = 0x4_0000_0000;
const WRONG_TAG = 0x100_0000_0000;
/** Keeping a field that some member hides only breaks a tie, and hiding it breaks one more strongly. */
const TIE = 1 / 1024;

/** A long list or record is judged by its first entries, so that the work does not follow its size. */
const MAX_SCORED = 1000;

export function isList(value: unknown, kind: string): boolean {
  return kind === "array" || kind === "Set" || kind === "Map" || ArrayBuffer.isView(value);
}

/**
 * A Set, a Map or another sequence as the array or object that `shape` declares. Of one that knows its size, only
 * the first `most` entries are copied. Anything else is left alone.
 */
export function asDeclared(shape: Shape, value: unknown, kind: string, most: number = MAX_SCORED): unknown {
  if (kind === "array") return value;
  if (kind === "Map" && shape.additionalProperties)
    return Object.fromEntries(firstItems(value as Map<string, unknown>, most));
  if (shape.type !== "array") return value;
  if (isList(value, kind)) return firstItems(value as Iterable<unknown>, most);
  return isSequence(value) ? itemsOf(value) : value;
}

/** Whether a key of a record is one that its type declares. */
export function admitsKey({ propertyNames }: Shape, key: string): boolean {
  return !propertyNames || membersOf(propertyNames).some((member) => admits(member, key));
}

function admits({ enum: literals, pattern, check }: Shape, value: unknown): boolean {
  if (literals) return literals.includes(value as string);
  return !pattern || (check ? check(value) : new RegExp(pattern, "u").test(value as string));
}

const hidersByShape = /* @__PURE__ */ new WeakMap<Shape, Shape[]>();

/** The members of these shapes that hide a field, at any depth. */
function hidersAmong(shapes: Shape[]): Shape[] {
  const hidersOf = (shape: Shape) =>
    remember(hidersByShape, shape, () => membersOf(shape).filter((member) => someShape(member, ({ hides }) => hides)));
  return [...new Set(shapes.flatMap(hidersOf))];
}

/**
 * The member of a union that an object is pruned to: of those that it fits best, the one that keeps most. Where
 * only a hidden field tells two members apart, it is the one that hides it.
 */
export function matchMember(members: Shape[], value: object, state: Encoding): Shape | undefined {
  const anything = members.find((member) => !member.type);
  let alike = membersOfKind(members, value);
  if (alike.length === 0) return anything ?? members.find(({ type }) => type !== "object" && type !== "array");
  // `{}` fits any object, so a row with one wrong field would be sent empty and without a word.
  const keepsSome = ({ properties = {} }: Shape) =>
    Object.keys(properties).some((key) => read(value, key) !== undefined);
  if (alike.some(isFieldless) && alike.some(keepsSome)) alike = alike.filter((member) => !isFieldless(member));
  if (!anything) {
    // A tag mostly settles it, with no need to score the whole value.
    const agreeing = alike.filter((member) => !hasWrongLiteral(member, value));
    if (agreeing.length > 0) alike = agreeing;
    if (alike.length === 1) return alike[0];
  }

  const hiders = hidersAmong(members);
  const scores = alike.map((member) => score(member, value, hiders, state));
  const top = Math.max(...scores);
  const best = alike[scores.indexOf(top)] as Shape;
  if (top >= 0) return best;
  if (anything && read(value, "toJSON")) return anything;
  // It fits none. If it resembles several equally, only what they all declare is safe to send.
  const misfits = (found = 0) => Math.floor(found / MISFIT);
  const tied = alike.filter((_, index) => misfits(scores[index]) === misfits(top));
  return tied.length > 1 ? common(best, tied) : best;
}

function membersOfKind(members: Shape[], value: object): Shape[] {
  const kind = kindOf(value);
  if (kind === "object" || kind === "array") {
    return members.filter(({ type }) => type === kind || (type === "array" && isSequence(value)));
  }
  const natives = members.filter((member) => member.native === (kind === "File" ? "Blob" : kind));
  if (natives.length > 0 || /^(Date|URL|Uint8Array)$/.test(kind)) return natives;
  // What is left is a collection, or an error or other instance that is declared as an object.
  const isCollection = isList(value, kind) || Symbol.iterator in value;
  return members.filter((member) =>
    isCollection ? hasType(member, kindOf(asDeclared(member, value, kind))) : member.type === "object",
  );
}

/** This is asked for each value of a union, so a required field answers it before the keys are listed. */
const isFieldless = ({ properties, required, additionalProperties }: Shape) =>
  !required?.length && !!properties && !additionalProperties && Object.keys(properties).length === 0;

function hasWrongLiteral({ properties, required = [] }: Shape, value: object): boolean {
  return required.some((key) => properties?.[key]?.enum?.includes(read(value, key) as string) === false);
}

function common(best: Shape, members: Shape[]): Shape {
  // Each item is then matched by itself.
  if (best.items && !best.prefixItems) {
    return { type: "array", items: { anyOf: members.flatMap((member) => member.items || []) } };
  }
  if (!best.properties) return best;
  const shared = Object.entries(best.properties).filter(([key]) => members.every((member) => childOf(member, key)));
  const anyOf = (key: string) => members.map((member) => childOf(member, key) as Shape);
  return { type: "object", properties: Object.fromEntries(shared.map(([key]) => [key, { anyOf: anyOf(key) }])) };
}

/** Whether a value has, at any depth, a field that `shape` hides. */
function holdsHidden(shape: Shape, given: unknown, seen: Set<unknown>): boolean {
  if (typeof given !== "object" || given === null || seen.has(given)) return false;
  seen.add(given);
  return hidersAmong([shape]).some((hider) => {
    const value = asDeclared(hider, given, kindOf(given)) as Fields;
    if (hider.hides?.some((key) => read(value, key) !== undefined)) return true;
    return firstItems(keysOf(value), MAX_SCORED).some((key) => {
      const child = childOf(hider, key);
      return !!child && holdsHidden(child, value[key], seen);
    });
  });
}

/** Whether the keys that `shape` admits without declaring them would send a field of the value that `hider` hides. */
function exposes({ properties, additionalProperties: rest, hides }: Shape, hider: Shape, value: object): boolean {
  if (!rest) return false;
  const isAdmitted = (key: string) => read(value, key) !== undefined && !read(properties, key) && !hides?.includes(key);
  if (hider.hides?.some(isAdmitted)) return true;
  const isUntyped = membersOf(rest).some(({ type }) => !type);
  return Object.entries((isUntyped && hider.properties) || {}).some(
    ([key, child]) => isAdmitted(key) && holdsHidden(child, read(value, key), new Set()),
  );
}

/** `hiders` are what the union's members declare at this place in the value, where that hides a field. */
function score(shape: Shape, given: unknown, hiders: Shape[], state: Encoding): number {
  if (shape.anyOf || shape.ref)
    return Math.max(...membersOf(shape).map((member) => score(member, given, hiders, state)));
  if (shape.enum) return admits(shape, given) ? 1 : shape.enum.length > 1 ? -WRONG_CHOICE : -WRONG_TAG;
  const kind = kindOf(given);
  // An untyped member scores below any declared one, so that the member that prunes is preferred.
  if (!shape.type) return 0.5;
  if (shape.type === "string" && shape.native === kind) return 1;
  if ((shape.usesToJson || (shape.type === "string" && kind === "object")) && read(given, "toJSON")) return 1;
  const value = asDeclared(shape, given, kind);
  const isObject = shape.type === "object" && kind === "Error";
  if (!isObject && !hasType(shape, kindOf(value))) return -MISFIT;
  if (typeof value !== "object" || value === null) return admits(shape, value) ? 1 : -MISFIT;

  state.scores ??= new Map();
  const known = state.scores.get(given) ?? new Map<Shape, number>();
  if (known.has(shape)) return known.get(shape) as number;
  state.scores.set(given, known.set(shape, 0));

  const isClosed = shape.type === "object" && !shape.additionalProperties;
  // A record would otherwise win by the undeclared keys of a row, and send its hidden ones with them.
  const admitsHidden = hiders.some((hider) => exposes(shape, hider, value));
  let total = Array.isArray(value) && value.length < (shape.minItems ?? 0) ? -MISFIT : 1;
  for (const key of shape.required ?? []) if (read(value, key) === undefined) total -= MISFIT;
  for (const key of isClosed ? Object.keys(shape.properties ?? {}) : firstItems(keysOf(value), MAX_SCORED)) {
    const child = childOf(shape, key);
    const item = isClosed ? read(value, key as string) : (value as Fields)[key];
    const isAbsent = item === undefined || (item === null && isClosed && !shape.required?.includes(key as string));
    if (isAbsent) continue;
    const isNested = hiders.length > 0 && typeof item === "object";
    const below = isNested ? hidersAmong(hiders.flatMap((hider) => childOf(hider, key) ?? [])) : hiders;
    const found = child ? score(child, item, below, state) : -MISFIT;
    if (!read(shape.properties, key as string)) total += admitsHidden ? Math.min(found, 0) : found;
    else total += hiders.some(({ hides }) => hides?.includes(key as string)) ? Math.min(found, TIE) : found;
  }
  for (const key of shape.hides ?? []) if (key in value) total += 2 * TIE;
  known.set(shape, total);
  return total;
}
