// The comparison that a constraint gets from its row alone.
import { CONSTRAINT_KEYWORDS, CONSTRAINTS, type ConstraintKeyword, tighterLimit } from "../../model/constraints.js";
import type { Node } from "./graph.js";
import { FAILS, FITS, fitsIf, UNSURE, type Verdict, worst } from "./verdict.js";

/** These bear on each other, and members of a union can divide a range between them, so they are judged together. */
const JUDGED_TOGETHER: ConstraintKeyword[] = [
  "format",
  "pattern",
  "multipleOf",
  "minimum",
  "exclusiveMinimum",
  "maximum",
  "exclusiveMaximum",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
];

const JUDGED_ALONE = CONSTRAINT_KEYWORDS.filter((keyword) => !JUDGED_TOGETHER.includes(keyword));

function constraintFits(keyword: ConstraintKeyword, left: Node, right: Node): Verdict {
  const [promised, wanted] = [left[keyword] ?? false, right[keyword] ?? false];
  if (wanted === false || promised === wanted) return FITS;
  if (promised === false) return FAILS;
  if (!CONSTRAINTS[keyword].bound) return UNSURE;
  return fitsIf(tighterLimit(keyword, promised as number, wanted as number) === promised);
}

/** Whether `left` promises all that `right` wants, of the constraints that ranges and formats do not cover. */
export const otherConstraintsFit = (left: Node, right: Node): Verdict =>
  worst(JUDGED_ALONE.map((keyword) => constraintFits(keyword, left, right)));
