// Written by `npm run tables` from src/model/constraints.ts. Do not edit.

/** The keywords that limit a value. A `pattern` always compiles with the `u` flag. */
export interface Constraints {
  format?: string;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
}

/** What each constraint asks, with `#` for its value, and what that value counts. */
export const CONSTRAINT_WORDS: Record<keyof Constraints, [words: string, unit?: string]> = {
  format: ["format: #"],
  minimum: ["at least #"],
  exclusiveMinimum: ["greater than #"],
  maximum: ["at most #"],
  exclusiveMaximum: ["less than #"],
  multipleOf: ["a multiple of #"],
  minLength: ["at least #", "character"],
  maxLength: ["at most #", "character"],
  pattern: ["must match /#/"],
  minItems: ["at least #", "item"],
  maxItems: ["at most #", "item"],
  uniqueItems: ["no duplicates"],
};
