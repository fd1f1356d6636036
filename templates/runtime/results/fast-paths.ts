// Most data needs no rule applied. Generated code, or for untyped data `JSON.stringify`, writes it several times
// faster than a walk does.
import type { Shape } from "../schema/shape.js";
import { type Fields, isScalar, kindOf } from "../values.js";
import { isCredential } from "./credentials.js";

/** What the code that was generated for a shape writes, or `undefined` if there is none or the value is unusual. */
export function ordinaryJson({ write }: Shape, value: unknown, room: number): string | undefined {
  try {
    return write?.(value, room);
  } catch {
    // The walk finds out what was unusual, and meets again whatever a getter threw.
    return undefined;
  }
}

/** The JSON of an untyped value that is plain data of about the size of `room`, or else `undefined`. */
export function untypedJson(value: unknown, room: number): string | undefined {
  const json = roomAfter(value, room, []) < 0 ? undefined : JSON.stringify(value);
  // `JSON.stringify` writes this escape only for a lone surrogate, which the walk must replace.
  return json?.includes("\\ud") ? undefined : json;
}

/** Estimates the room left once a value is written. It is negative if there is none, or if a rule applies to the value. */
function roomAfter(value: unknown, room: number, above: unknown[]): number {
  if (typeof value === "string") return room - value.length - 2;
  if (typeof value !== "object" || value === null) return value === undefined || isScalar(value) ? room - 1 : -1;
  const { toJSON, then, constructor: made } = value as Fields;
  if (toJSON !== undefined) return toJSON === Date.prototype.toJSON && Number.isFinite(+value) ? room - 26 : -1;
  if (typeof then === "function" || Symbol.asyncIterator in value || above.length > 32 || above.includes(value))
    return -1;
  above.push(value);
  let left = room - 2;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && left >= 0; index++) left = roomAfter(value[index], left, above);
  } else if (made === Object || (made === undefined && kindOf(value) === "object")) {
    for (const key in value) {
      left = isCredential(key) ? -1 : roomAfter((value as Fields)[key], left - key.length - 3, above);
      if (left < 0) break;
    }
  } else return -1;
  above.pop();
  return left;
}
