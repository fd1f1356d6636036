import { Refusal } from "../calls/errors.js";
import type { Runnable } from "../calls/runnable.js";
import type { Path } from "../types/call.js";
import type { Limits } from "../types/registry.js";
import { type Fields, isScalar, kindOf, put } from "../values.js";
import { clip, invalidArguments, show } from "../words.js";
import { isUnsafe } from "./checks.js";

declare const TextEncoder: new () => { encode(text: string): Uint8Array };

const MAX_BYTES = 4194304;
export const MAX_DEPTH = 64;
/** Shorter text is parsed quickly however deep it is, and its depth is found afterwards at less cost. */
const LONG_TEXT = 65536;

const TOO_LARGE = "is too large a number to be read exactly";

function refuse(path: Path, message: string): never {
  throw invalidArguments([{ path, message }]);
}

function tooLarge(limit: number): never {
  refuse([], `is over the size limit of ${limit} bytes`);
}

function tooDeep(path: Path, limit: number): never {
  refuse(path, `is nested past the depth limit of ${limit}`);
}

function checkDepth(text: string, limit: number): void {
  for (let at = 0, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      while (++at < text.length && text[at] !== '"') if (text[at] === "\\") at++;
    } else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > limit) tooDeep([], limit);
  }
}

/** A character is at most three bytes, so most text need not be measured. */
function checkSize(text: string, limit: number): void {
  if (text.length * 3 > limit && (text.length > limit || new TextEncoder().encode(text).length > limit))
    tooLarge(limit);
}

/** The value of JSON text, or `undefined` for blank text. Throws a `Refusal` rather than lose anything. */
export function parseJson(text: string, limits: Limits | undefined): unknown {
  return screenJson(parseText(text, limits), text, limits);
}

/** The first half of `parseJson`. What it gives may be too deep, or have lost digits. */
export function parseText(text: string, limits: Limits | undefined): unknown {
  checkSize(text, limits?.maxBytes ?? MAX_BYTES);
  if (text.length > LONG_TEXT) checkDepth(text, limits?.maxDepth ?? MAX_DEPTH);
  try {
    return JSON.parse(text);
  } catch (error) {
    // This also drops a byte-order mark.
    const trimmed = text.trimStart();
    if (!trimmed) return undefined;
    if (trimmed !== text) return parseText(trimmed, limits);
    const { message } = error as Error;
    const at = /position (\d+)/.exec(message)?.[1] ?? (/end of/.test(message) ? text.length : undefined);
    const place = at ? `, after ${show(text.slice(Math.max(0, +at - 40), +at))}` : "";
    throw invalidJson(`are not valid JSON (${clip(message, 200)}${place})`);
  }
}

/** The second half of `parseJson`. Gives back the value of `text`, unless it is too deep or has lost digits. */
export function screenJson(value: unknown, text: string, limits: Limits | undefined): unknown {
  if (isPlain(value, limits?.maxDepth ?? MAX_DEPTH)) return value;
  // A parsed number does not show its digits. Those that lost any are made infinite, which the copy refuses by path.
  const marked = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\d[\d.eE+-]*/g, (token) =>
    isUnsafe(+token) && !keepsDigits(token) ? "1e999" : token,
  );
  return copyJson(JSON.parse(marked.trimStart()), limits);
}

export function invalidJson(problem: string): Refusal {
  return new Refusal(
    { kind: "invalid_json" },
    `The arguments ${problem}, so the tool did not run. Call it again with one complete JSON object.`,
  );
}

/** Whether a parsed value is within `depth` and has no number large enough to have lost digits. */
function isPlain(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return !isUnsafe(value);
  if (depth < 1) return false;
  if (Array.isArray(value)) {
    for (const item of value) if (!isPlain(item, depth - 1)) return false;
  } else {
    for (const key in value) {
      const item = (value as Fields)[key];
      if (typeof item === "object" ? !isPlain(item, depth - 1) : isUnsafe(item)) return false;
    }
  }
  return true;
}

/** Whether the number that this JSON numeral parses to is the same exactly, or prints with the same digits. */
export function keepsDigits(numeral: string): boolean {
  const number = +numeral;
  if (`${number}` === numeral) return true;
  const significant = (text: unknown) => /[1-9](\d*[1-9])?/.exec(String(text).replace(/\.|e.*/gi, ""))?.[0];
  const digits = significant(numeral);
  return digits === significant(number) || (Number.isInteger(number) && digits === significant(BigInt(number)));
}

/**
 * A private copy that is plain JSON within the limits, with each getter read once; otherwise it throws a `Refusal`.
 * Given the tool that a program has `invoked`, it also turns native values into their JSON forms.
 * What others have `parsed` from a model's text may have lost digits unseen, so an id of that size is refused.
 */
export function copyJson(root: unknown, limits?: Limits, invoked?: Runnable, parsed?: boolean): unknown {
  const maxBytes = limits?.maxBytes ?? MAX_BYTES;
  const maxDepth = limits?.maxDepth ?? MAX_DEPTH;
  const path: Path = [];
  let leastSize = 0;

  function copy(given: unknown): unknown {
    const value = invoked?.uses.jsonForm?.(invoked.input, given, path) ?? given;
    const kind = kindOf(value);
    // Shared parts count each time, as they would in text.
    const length = kind === "string" || kind === "array" ? (value as ArrayLike<unknown>).length : 0;
    leastSize += length + 1;
    if (leastSize > maxBytes) tooLarge(maxBytes);
    // From 10^21 on, numbers are written with an exponent, so they are quantities and not ids.
    if (parsed && isUnsafe(value) && Math.abs(value as number) < 1e21) refuse(path, `${TOO_LARGE}. Send it as text`);
    if (isScalar(value)) return value;
    if (kind !== "array" && kind !== "object") {
      refuse(path, isUnsafe(value) ? TOO_LARGE : `must be a JSON value, got ${show(value)}`);
    }
    if (path.length >= maxDepth) tooDeep(path.slice(0, 1), maxDepth);
    // An array that grows from empty takes several times the memory.
    const copied = (kind === "array" ? new Array(length) : {}) as Fields;
    for (const key of kind === "array" ? (value as unknown[]).keys() : Object.keys(value as object)) {
      path.push(key);
      const item = (value as Fields)[key];
      if (kind === "object") leastSize += (key as string).length + 4;
      if (item !== undefined || kind === "array") put(copied, key as string, copy(item));
      path.pop();
    }
    return copied;
  }

  try {
    const copied = root === undefined ? root : copy(root);
    // A number, which counted for one, can be this long.
    if (leastSize * 25 > maxBytes) checkSize(JSON.stringify(copied), maxBytes);
    return copied;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    refuse(path, "could not be read");
  }
}
