// What the generated validators call where ajv would `require` a helper, or where its own rule is inexact or slow.
import type { Check, InputShape } from "../schema/shape.js";
import { mapValues, sortKeys } from "../schema/walk.js";
import { type Fields, hasOwn, remember } from "../values.js";
import { describe } from "../words.js";

/** `BigInt` takes more than linear time in the digits, so a longer text is refused. */
export const MAX_BIGINT_DIGITS = 4096;

interface Field {
  name: string;
  check: Check;
  /** 1 if it is required, or else 0. */
  needed: number;
  /** Any string will do. Such fields are the commonest, and are checked without a call. */
  isText: boolean;
}

/** An object's `type`, `properties`, `required` and `additionalProperties` in one pass. ajv writes code for each key. */
export function fieldsCheck({ properties = {}, required, additionalProperties: others }: InputShape): Check {
  const names = new Set(required);
  const byName = new Map<string, Field>();
  for (const [name, child] of Object.entries(properties)) {
    // A shape with only a `type` and a `check` has no rule.
    const isText = child.type === "string" && Object.keys(child).length === 2;
    byName.set(name, { name, check: child.check, needed: +names.has(name), isText });
  }
  const fields = [...byName.values()];
  const requiredCount = fields.filter((field) => field.needed).length;
  return (object) => {
    if (typeof object !== "object" || object === null || Array.isArray(object)) return false;
    let missing = requiredCount;
    let at = 0;
    for (const key in object as Fields) {
      if (!hasOwn(object as Fields, key)) continue;
      const value = (object as Fields)[key];
      // Keys mostly come in the order of the schema, and then need no lookup.
      let field: Field | undefined = fields[at++];
      if (field === undefined || field.name !== key) field = byName.get(key);
      if (field === undefined) {
        if (others === false || others?.check(value) === false) return false;
      } else if (field.isText ? typeof value === "string" : field.check(value)) missing -= field.needed;
      else if (field.needed || value !== undefined) return false;
    }
    return missing === 0;
  };
}

/** Whether a number is so large that parsing may have lost some of its digits. */
export const isUnsafe = (value: unknown): boolean =>
  typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;

let sawUnsafe = false;

/** Passes any number, and keeps a note of an unsafe one for `safeVerdict`. */
export function noteNumber(value: number): true {
  if (isUnsafe(value)) sawUnsafe = true;
  return true;
}

/** Whether a value is valid, or `undefined` if the validators met an unsafe number in it. */
export function safeVerdict(shape: InputShape, value: unknown): boolean | undefined {
  sawUnsafe = false;
  const isValid = shape.check(value);
  return sawUnsafe ? undefined : isValid;
}

/** The words for a broken `pattern`, unless it stands for a native value that has its own. */
export function patternRule({ pattern, native, expected }: InputShape): string {
  return native && expected ? "" : `be ${describe({ pattern: pattern as string })}`;
}

/** JSON Schema measures a string in code points. */
export function codePoints(text: string): number {
  let count = 0;
  for (let index = 0; index < text.length; count++) index += (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  return count;
}

/** Works on the decimal digits, since in floating point 0.07 is no multiple of 0.01. */
export function isMultiple(value: number, step: number): boolean {
  if (Number.isSafeInteger(value) && Number.isSafeInteger(step)) return value % step === 0;
  const [dividend, divisor] = [decimal(value), decimal(step)];
  const shift = dividend.exponent - divisor.exponent;
  const scaled = (digits: string, zeros: number) => BigInt(digits + "0".repeat(Math.max(zeros, 0)));
  return scaled(dividend.digits, shift) % scaled(divisor.digits, -shift) === BigInt(0);
}

function decimal(value: number): { digits: string; exponent: number } {
  const [mantissa = "", exponent] = value.toExponential().split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  return { digits: whole + fraction, exponent: Number(exponent) - fraction.length };
}

/** Linear, where ajv compares every pair of items. */
export function allDistinct(items: readonly unknown[]): boolean {
  return new Set(items.map((item) => JSON.stringify(withSortedKeys(item)))).size === items.length;
}

function withSortedKeys(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(withSortedKeys);
  return mapValues(sortKeys(value), withSortedKeys);
}

/** Reads any spelling that the `date-time` format allows. Engines agree only on the ISO one. */
export function parseDate(text: string): Date {
  // A day alone has no offset, and is midnight UTC.
  if (text.length === 10) return new Date(text);
  const iso = text.toUpperCase().replace(/\s/, "T");
  return new Date(iso.replace(/([+-]\d\d):?(\d\d)?$/, (_, hours, minutes = "00") => `${hours}:${minutes}`));
}

export function becomesDate(text: string): boolean {
  return !Number.isNaN(parseDate(text).getTime());
}

export function becomesUrl(text: string): boolean {
  try {
    new (globalThis as unknown as { URL: new (text: string) => unknown }).URL(text);
    return true;
  } catch {
    return false;
  }
}

export function becomesBigint(text: string): boolean {
  return text.length - Number(text.startsWith("-")) <= MAX_BIGINT_DIGITS;
}

/** A repeated key would silently drop a value. */
export function becomesMap(pairs: readonly (readonly unknown[])[]): boolean {
  return allDistinct(pairs.map((pair) => pair[0]));
}

const verdicts = /* @__PURE__ */ new Map<Check, Map<unknown, boolean>>();
let openMemories = 0;

/** Calls `work`. Until it returns, each remembering check judges a value only once. */
export function withMemory<Result>(work: () => Result): Result {
  openMemories++;
  try {
    return work();
  } finally {
    if (--openMemories === 0 && verdicts.size > 0) verdicts.clear();
  }
}

/** Members of a recursive union check the same parts again and again, which takes exponential time without this. */
export function remembering(check: Check): Check {
  return (value) => {
    const isSmall = typeof value === "string" ? value.length < 1024 : typeof value !== "object" || value === null;
    if (isSmall) return check(value);
    return withMemory(() => {
      const known = remember(verdicts, check, () => new Map<unknown, boolean>());
      return remember(known, value, () => check(value));
    });
  };
}
