// The parts of a result whose type is a list or a tuple, and the collections that may be given for one.
import type { Encoding } from "../calls/runnable.js";
import type { Shape } from "../schema/shape.js";
import { ordinaryJson } from "./fast-paths.js";
import { asDeclared } from "./match.js";
import { planOf } from "./plan.js";
import { type Branch, noteMismatch, partOrNull, type ResultPart, WITHHELD } from "./prune.js";

/** Gives a new branch its `count`, if it is a list, and its `total`, if only the start of a collection was copied. */
function measureList(branch: Branch, state: Encoding): void {
  const { value, given, plan } = branch;
  if (Array.isArray(value)) {
    const { length } = value;
    const { items, prefixItems = [], minItems = 0 } = plan.shape;
    branch.count = branch.total = items ? length : Math.min(length, prefixItems.length);
    const missing = length < minItems && prefixItems[length];
    if (missing) noteMismatch(planOf(missing), undefined, branch, length, state);
  }
  const size = value === given ? 0 : ((given as Set<unknown>).size ?? (given as unknown[]).length ?? 0);
  if (size > state.budget) branch.total = size;
}

function itemPart(branch: Branch, index: number, state: Encoding): ResultPart {
  const { prefixItems, items } = branch.plan.shape;
  const plan = planOf(prefixItems?.[index] ?? (items as Shape));
  const value = (branch.value as unknown[])[index];
  if (state.spec.uses.untyped?.isWithheld(branch, index, value, state)) return WITHHELD;
  return partOrNull(plan, value, branch, index, state);
}

/** Where one row of a list is unusual, or there are too many, each of the others can still take the short cut. */
function rowJson({ parent, plan, value, given }: Branch, room: number, state: Encoding): string | undefined {
  const json = parent && !parent.fields && value === given ? ordinaryJson(plan.shape, value, room) : undefined;
  if (json && plan.shape.required) state.foundRequired = true;
  return json;
}

export interface ResultLists {
  asDeclared: typeof asDeclared;
  measure: typeof measureList;
  item: typeof itemPart;
  json: typeof rowJson;
}

export const resultLists: ResultLists = { asDeclared, measure: measureList, item: itemPart, json: rowJson };
