import { parseDate } from "./checks.js";
import { childOf, keysOf, resolve } from "./members.js";
import type { InputShape } from "./shape.js";
import { type Fields, hasOwn, put } from "./values.js";

declare const URL: new (text: string) => unknown;
declare const atob: (base64: string) => string;

/** Fills in the defaults of a valid value and revives its native values. It works in place. */
export function decode(node: InputShape, value: unknown): unknown {
  if (!node.decodes) return value;
  const shape = resolve(node);
  // In `Uint8Array | "none"`, the word is also base64, but it is meant as written.
  const member =
    shape.anyOf?.find((one) => one.enum && one.check(value)) ?? shape.anyOf?.find((one) => one.check(value));
  if (member) return decode(member, value);

  const fields = value as Fields;
  const { properties } = shape;
  for (const key of Object.keys(properties ?? {})) {
    const fallback = properties?.[key]?.default;
    // Each call gets its own copy, as the function may change it.
    if (fallback !== undefined && !hasOwn(fields, key)) {
      put(fields, key, typeof fallback === "object" ? JSON.parse(JSON.stringify(fallback)) : fallback);
    }
  }
  for (const key of keysOf(value)) {
    const child = childOf(shape, key);
    if (child?.decodes) fields[key] = decode(child, fields[key]);
  }

  switch (shape.native) {
    case "Date":
      return parseDate(value as string);
    case "URL":
      return new URL(value as string);
    case "bigint":
      return BigInt(value as string);
    case "Uint8Array": {
      const binary = atob(value as string);
      return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
    }
    case "Set":
      return new Set(value as unknown[]);
    case "Map":
      return new Map(Array.isArray(value) ? value : Object.entries(fields));
    default:
      return value;
  }
}
