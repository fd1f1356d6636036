import { sortKeys } from "../../templates/runtime/schema/walk.js";

export type JsonObject = Record<string, unknown>;

export const isRecord = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Whether both are written alike, the order of keys included. */
export const sameJson = (left: unknown, right: unknown): boolean => JSON.stringify(left) === JSON.stringify(right);

/** JSON that is the same for any order of keys. */
export const canonical = (value: unknown): string | undefined =>
  JSON.stringify(value, (_key, part: unknown) => (isRecord(part) ? sortKeys(part) : part));

const LINE_SEPARATOR = /[\u2028\u2029]/;

/** A string literal that stays on one line, also inside a `//` comment. */
export function quote(text: string): string {
  const json = JSON.stringify(text);
  return LINE_SEPARATOR.test(json) ? json.replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029") : json;
}
