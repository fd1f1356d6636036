import { childOf, keysOf, resolve } from "../schema/members.js";
import type { InputShape } from "../schema/shape.js";
import type { ToolSpec } from "../tools/spec.js";
import type { Path } from "../types/call.js";
import { bytesOf, type Fields, hasOwn, put } from "../values.js";
import { invalidArguments, show } from "../words.js";
import { parseDate } from "./checks.js";

declare const URL: new (text: string) => unknown;

/** Each call gets its own copy of a default, as the function may change it. */
function ownCopy(fallback: unknown): unknown {
  return typeof fallback === "object" ? JSON.parse(JSON.stringify(fallback)) : fallback;
}

/**
 * Fills in the defaults of a valid value and revives its native values. It works in place.
 * It refuses the call when one of the `classes` throws at its text.
 */
export function decode(node: InputShape, value: unknown, classes?: ToolSpec["classes"], path: Path = []): unknown {
  if (!node.decodes) return value;
  const shape = resolve(node);
  // In `Uint8Array | "none"`, the word is also base64, but it is meant as written.
  const member =
    shape.anyOf?.find((one) => one.enum && one.check(value)) ?? shape.anyOf?.find((one) => one.check(value));
  if (member) return decode(member, value, classes, path);

  const fields = value as Fields;
  const { properties } = shape;
  for (const key of Object.keys(properties ?? {})) {
    const fallback = properties?.[key]?.default;
    if (fallback !== undefined && !hasOwn(fields, key)) put(fields, key, ownCopy(fallback));
  }
  for (const key of keysOf(value)) {
    const child = childOf(shape, key);
    if (!child?.decodes) continue;
    path.push(key);
    fields[key] = decode(child, fields[key], classes, path);
    path.pop();
  }
  if (shape.hiddenDefaults) Object.assign(fields, ownCopy(shape.hiddenDefaults));

  switch (shape.native) {
    case "Date":
      return parseDate(value as string);
    case "URL":
      return new URL(value as string);
    case "bigint":
      return BigInt(value as string);
    case "Uint8Array":
      return bytesOf(value as string);
    case "Set":
      return new Set(value as unknown[]);
    case "Map":
      return new Map(Array.isArray(value) ? (value as [unknown, unknown][]) : Object.entries(fields));
    default:
      return shape.native ? instanceFrom(value as string, shape.native.slice(6), classes, path) : value;
  }
}

function instanceFrom(text: string, name: string, classes: ToolSpec["classes"], path: Path): unknown {
  const Class = classes?.()[name] as new (text: string) => unknown;
  // Outside the `try`, because a class that failed to load is not the caller's mistake.
  const construct = Class.bind(undefined, text);
  try {
    return new construct();
  } catch {
    // The error's own message is the user's code speaking, which a model sees only when it is exposed.
    throw invalidArguments([{ path, message: `must be a valid ${name}, got ${show(text)}` }]);
  }
}
