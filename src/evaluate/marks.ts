// What the converters have in common: the values that JSON Schema has no word for, and defaults.
import { ENCODINGS } from "../model/encodings.js";
import { later } from "./isolation.js";
import { COMPUTED, type Description, type RawSchema } from "./job.js";

export type ConvertedSchema = Pick<Description, "json" | "isOptional" | "mayWait">;

export const NATIVES: Record<string, RawSchema> = ENCODINGS;

export const NOTHING: RawSchema = { not: {} };

export const instanceOf = (name: string): RawSchema => ({
  ...(NATIVES[name] ?? { obstacle: `an instance of ${name}` }),
});

const KINDS: Record<string, RawSchema> = {
  date: ENCODINGS.Date,
  bigint: ENCODINGS.bigint,
  undefined: NOTHING,
  void: NOTHING,
  nan: NOTHING,
  symbol: { obstacle: "a symbol" },
  function: { obstacle: "a function" },
  promise: { obstacle: "a promise" },
  file: { obstacle: "a file" },
  blob: { obstacle: "a file" },
};

/** The schema for a kind of value that JSON lacks. The libraries agree on the names. */
export function beyondJson(kind: string): RawSchema | undefined {
  return Object.hasOwn(KINDS, kind) ? { ...KINDS[kind] } : undefined;
}

export const setOf = (items: RawSchema): RawSchema => ({ type: "array", items, uniqueItems: true, native: "Set" });

export const mapOf = (key: RawSchema, value: RawSchema): RawSchema =>
  key["type"] === "string" && !key.native
    ? { type: "object", additionalProperties: value, native: "Map" }
    : { type: "array", items: { type: "array", prefixItems: [key, value], minItems: 2 }, native: "Map" };

export const jsonText = (value: unknown): string | undefined =>
  JSON.stringify(value, (_key, one) =>
    typeof one === "bigint" ? String(one) : one instanceof Set ? [...one] : one instanceof Map ? COMPUTED : one,
  );

/** A default as JSON, or `COMPUTED` if a function computes it. In a package, that shows only by its giving different values. */
export function constantDefault(read: () => unknown): unknown {
  try {
    const text = jsonText(read());
    if (text === undefined) return undefined;
    const isConstant = text === later(() => jsonText(read()));
    return isConstant && !text.includes(JSON.stringify(COMPUTED)) ? JSON.parse(text) : COMPUTED;
  } catch {
    return COMPUTED;
  }
}

/** JSON Schema has no flags, so a pattern that has some is only told in words. */
export function withPatterns(json: RawSchema, patterns: RegExp[]): void {
  const isFlagged = ({ flags }: RegExp) => /[imsv]/.test(flags);
  delete json["pattern"];
  json["allOf"] = patterns.filter((one) => !isFlagged(one)).map(({ source }) => ({ pattern: source }));
  json["hint"] = patterns
    .filter(isFlagged)
    .map((one) => `Must match ${one}.`)
    .join(" ");
}
