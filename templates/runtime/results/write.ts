// What the generated writers of results call. Each throws on a value that is not ordinary for its type, and the
// result is then walked, which applies every rule.
import type { Fields } from "../values.js";
import { wellFormed } from "./budget.js";
import { isCredential } from "./credentials.js";
import { untypedJson } from "./fast-paths.js";

/** No `Error`, since its stack would cost more than the walk does. */
const UNUSUAL = "unusual";

/** A quote, a backslash, a control character or a surrogate. It lists the others, as linters warn of control characters. */
const NEEDS_ESCAPE = /[^ !#-[\]-\ud7ff\ue000-\uffff]/;

export function unusual(): never {
  throw UNUSUAL;
}

/** A string's JSON without its quotes, which the writer joins to the keys around it. */
export function writeText(value: unknown, room: number): string {
  if (typeof value !== "string" || value.length > room) unusual();
  return NEEDS_ESCAPE.test(value) ? JSON.stringify(wellFormed(value)).slice(1, -1) : value;
}

export function writeNumber(value: unknown): number {
  return Number.isFinite(value) ? (value as number) : unusual();
}

/** The character code of a number's digit in this place. */
const digitAt = (number: number, place: number) => 48 + (((number / place) | 0) % 10);

/** The same text as `toISOString` gives, in a fraction of its time. */
export function writeDate(date: unknown): string {
  if (!(date instanceof Date) || date.toJSON !== Date.prototype.toJSON) unusual();
  const year = date.getUTCFullYear();
  if (!(year >= 0 && year <= 9999)) unusual();
  const month = date.getUTCMonth() + 1;
  const day = date.getUTCDate();
  const time = (date.getTime() - Math.floor(date.getTime() / 86_400_000) * 86_400_000) | 0;
  const hour = (time / 3_600_000) | 0;
  const minute = ((time / 60_000) | 0) % 60;
  const second = ((time / 1000) | 0) % 60;
  // biome-ignore format: One line for each field, with the code of the mark that follows it.
  return String.fromCharCode(
    digitAt(year, 1000), digitAt(year, 100), digitAt(year, 10), digitAt(year, 1), 45,
    digitAt(month, 10), digitAt(month, 1), 45,
    digitAt(day, 10), digitAt(day, 1), 84,
    digitAt(hour, 10), digitAt(hour, 1), 58,
    digitAt(minute, 10), digitAt(minute, 1), 58,
    digitAt(second, 10), digitAt(second, 1), 46,
    digitAt(time, 100), digitAt(time, 10), digitAt(time, 1), 90,
  );
}

/** For a `Decimal` or an `ObjectId`. */
export function writeInstance(value: unknown, room: number): string {
  return value instanceof Error ? unusual() : writeText((value as { toJSON(): unknown }).toJSON(), room);
}

export function writeUntyped(value: unknown, room: number): string {
  return untypedJson(value, room) ?? unusual();
}

export function writeRecord(value: Fields, room: number, write: (item: unknown, room: number) => string): string {
  if (value.constructor !== Object || "toJSON" in value) unusual();
  let text = "";
  for (const key of Object.keys(value)) {
    if (isCredential(key) || text.length > room) unusual();
    text += `${text ? ',"' : '{"'}${writeText(key, room)}":${write(value[key], room - text.length)}`;
  }
  return text ? `${text}}` : "{}";
}

/** The values of recursive types that are being written. */
const openValues: unknown[] = [];

export function writeRecursive(value: unknown, room: number, write: (value: unknown, room: number) => string): string {
  if (openValues.includes(value)) unusual();
  openValues.push(value);
  try {
    return write(value, room);
  } finally {
    openValues.pop();
  }
}
