import { membersOf } from "../schema/members.js";
import type { Shape } from "../schema/shape.js";
import { quoteJson } from "./quote.js";

/** What is worked out once for a result's shape, since a result may hold thousands of values of it. */
export interface ResultPlan {
  shape: Shape;
  /** Its alternatives besides null. */
  members: Shape[];
  takesNull: boolean;
  takesScalars: boolean;
  /** One alternative is `unknown` or the like. */
  takesAnything: boolean;
  /** One alternative describes what a `toJSON` gives. */
  usesToJson: boolean;
  /** These are found at first use, as types recurse. */
  fields?: FieldPlan[];
  containers?: { list: Shape; record: Shape };
}

export interface FieldPlan {
  key: string;
  /** The key in quotes, and a colon. */
  label: string;
  plan: ResultPlan;
  isRequired: boolean;
}

const plans = /* @__PURE__ */ new WeakMap<Shape, ResultPlan>();

export function planOf(shape: Shape): ResultPlan {
  let plan = plans.get(shape);
  if (!plan) {
    const all = membersOf(shape);
    const members = all.filter(({ type }) => type !== "null");
    const takesAnything = members.some(({ type }) => !type);
    plan = {
      shape,
      members,
      takesNull: takesAnything || members.length < all.length,
      takesScalars: members.some(({ type }) => type !== "object" && type !== "array"),
      takesAnything,
      usesToJson: members.some((member) => member.usesToJson),
    };
    plans.set(shape, plan);
  }
  return plan;
}

export function fieldPlans(plan: ResultPlan): FieldPlan[] {
  const { properties = {}, required = [] } = plan.shape;
  plan.fields ??= Object.entries(properties).map(([key, shape]) => ({
    key,
    label: `${quoteJson(key)}:`,
    plan: planOf(shape),
    isRequired: required.includes(key),
  }));
  return plan.fields;
}
