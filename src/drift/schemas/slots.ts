// Objects and arrays, lined up part by part.
import type { PathStep } from "../../model/path.js";
import { ANY, ANY_STRING, declaredKeys, literalsOf, type Node, propertyOf, requiredOf } from "./graph.js";
import { accepts } from "./scalars.js";

/** What an object or an array may hold at one step. */
export interface Content {
  /** Undefined when nothing may stand there. */
  node: Node | undefined;
  required: boolean;
}

export interface Slot {
  step: PathStep;
  of: (container: Node) => Content;
}

export function itemCounts(array: Node): [number, number] {
  const room = array.items === false ? (array.prefixItems?.length ?? 0) : Infinity;
  return [array.minItems ?? 0, Math.min(array.maxItems ?? Infinity, room)];
}

const restOf = (object: Node): Node | undefined =>
  object.additionalProperties === false ? undefined : (object.additionalProperties ?? ANY);

function objectSlots(left: Node, rights: readonly Node[]): Slot[] {
  const listed = restOf(left) && left.propertyNames && literalsOf(left.propertyNames);
  const named = [left, ...rights].flatMap((object) => [...declaredKeys(object), ...requiredOf(object)]);
  const slots = [...new Set([...named, ...[...(listed ?? [])].map(String)])].map(
    (key): Slot => ({
      step: { key },
      of: (object) => ({
        node: accepts(object.propertyNames ?? ANY, key) ? (propertyOf(object, key) ?? restOf(object)) : undefined,
        required: requiredOf(object).has(key),
      }),
    }),
  );
  if (!restOf(left) || listed) return slots;
  const namesOf = (object: Node) => (restOf(object) && object.propertyNames) ?? ANY_STRING;
  return [
    ...slots,
    { step: { every: "value" }, of: (object) => ({ node: restOf(object), required: false }) },
    { step: { every: "key" }, of: (object) => ({ node: namesOf(object), required: false }) },
  ];
}

function arraySlots(left: Node, rights: readonly Node[]): Slot[] {
  const [, most] = itemCounts(left);
  const positions = [left, ...rights].reduce((longest, array) => Math.max(longest, array.prefixItems?.length ?? 0), 0);
  // Past the end of a tuple, it is the number of items that differs.
  const at = (index: number) => (array: Node) => ({
    node: array.prefixItems?.[index] ?? (array.items || ANY),
    required: false,
  });
  const slots = Array.from({ length: Math.min(positions, most) }, (_, index) => ({ step: { index }, of: at(index) }));
  return most > positions ? [...slots, { step: { every: "item" }, of: at(positions) }] : slots;
}

/** The steps at which `left` can hold something or one of `rights` needs something. All are of one kind. */
export const slotsOf = (left: Node, rights: readonly Node[]): Slot[] =>
  left.type === "object" ? objectSlots(left, rights) : arraySlots(left, rights);
