// Every constraint that a schema can hold. Its tag, its validator, its words, its place in each dialect and its
// comparison between versions all follow from its row. After a change, run `npm run tables`.
import type { Constraints } from "../../templates/runtime/schema/constraints.js";

export type ConstraintKeyword = keyof Constraints;

interface ConstraintDefinition {
  /** The type of the values that it judges. It lets any other value pass. */
  on: "number" | "string" | "array";
  /** The form of its own value. A `count` is a whole number from 0, and a `step` is a number above 0. */
  takes: "number" | "count" | "step" | "flag" | "word" | "pattern" | "format";
  /** The end of a range that it sets. Of two such limits the tighter one holds. */
  bound?: "lower" | "upper";
  /** What a `count` counts, in the singular. */
  unit?: string;
  /** What it asks, with `#` for its value. This follows "must be" for a number, and otherwise "must have". */
  words: string;
  /**
   * The code that tests `data`, unless ajv's own is used. It may call what `templates/runtime/arguments/checks.ts`
   * exports.
   */
  test?: (data: string, limit: string) => string;
  /** What other libraries call its tag, in lower case and without `-` or `_`. */
  mistakes?: string;
}

/** In the order in which a schema lists them. */
export const CONSTRAINTS: Readonly<Record<ConstraintKeyword, ConstraintDefinition>> = {
  format: { on: "string", takes: "format", words: "format: #" },
  minimum: { on: "number", takes: "number", bound: "lower", words: "at least #", mistakes: "min minvalue" },
  exclusiveMinimum: {
    on: "number",
    takes: "number",
    bound: "lower",
    words: "greater than #",
    mistakes: "exclusivemin",
  },
  maximum: { on: "number", takes: "number", bound: "upper", words: "at most #", mistakes: "max maxvalue" },
  exclusiveMaximum: { on: "number", takes: "number", bound: "upper", words: "less than #", mistakes: "exclusivemax" },
  multipleOf: {
    on: "number",
    takes: "step",
    words: "a multiple of #",
    test: (data, limit) => `isMultiple(${data}, ${limit})`,
  },
  minLength: {
    on: "string",
    takes: "count",
    bound: "lower",
    unit: "character",
    words: "at least #",
    mistakes: "minlen",
  },
  maxLength: {
    on: "string",
    takes: "count",
    bound: "upper",
    unit: "character",
    words: "at most #",
    mistakes: "maxlen",
  },
  pattern: {
    on: "string",
    takes: "pattern",
    words: "must match /#/",
    test: (data) => `pattern.test(${data})`,
    mistakes: "regex regexp",
  },
  minItems: { on: "array", takes: "count", bound: "lower", unit: "item", words: "at least #" },
  maxItems: { on: "array", takes: "count", bound: "upper", unit: "item", words: "at most #" },
  uniqueItems: {
    on: "array",
    takes: "flag",
    words: "no duplicates",
    test: (data) => `allDistinct(${data})`,
    mistakes: "uniqueitem",
  },
};

export const CONSTRAINT_KEYWORDS = Object.keys(CONSTRAINTS) as ConstraintKeyword[];

export const isConstraint = (name: string | undefined): name is ConstraintKeyword =>
  name !== undefined && Object.hasOwn(CONSTRAINTS, name);

/** The limit that says as much as both of these, for a keyword that sets a bound. */
export const tighterLimit = (keyword: ConstraintKeyword, first: number, second: number): number =>
  CONSTRAINTS[keyword].bound === "lower" ? Math.max(first, second) : Math.min(first, second);
