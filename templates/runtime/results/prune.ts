// A result as a tree of what may be sent. A part is made only when it is asked for, so that what lies past the
// budget is never read.
import { isExposed } from "../calls/messages.js";
import type { Encoding } from "../calls/runnable.js";
import type { Shape } from "../schema/shape.js";
import type { Path } from "../types/call.js";
import { dayText, type Fields, kindOf, nativeText, read } from "../values.js";
import { describe, MAX_ISSUES, show } from "../words.js";
import { admitsScalar, mismatchAt, unsendable } from "./message.js";
import { type FieldPlan, fieldPlans, planOf, type ResultPlan } from "./plan.js";
import { quoteJson } from "./quote.js";

/** A string is finished JSON that is too small to cut. */
export type ResultPart = string | LongText | Branch;

interface PartBase {
  parent: Branch | undefined;
  key: string | number;
  /** How many characters, items or keys there are in all. */
  total: number;
  /** Its whole JSON, once that has been made. */
  json: string | undefined;
}

export interface LongText extends PartBase {
  /** All of it, or at least as much as the budget allows. */
  text: string;
  /** It may be cut only at a multiple of this. */
  step: number;
}

export interface OtherFields {
  holder: Fields;
  keys: string[];
}

/** A list or an object. */
export interface Branch extends PartBase {
  /** The value before any `toJSON`, which is how a cycle is known. */
  source: object;
  given: object;
  /** `given`, or the start of a collection as an array or an object. */
  value: Fields | unknown[];
  plan: ResultPlan;
  /** Of an object: its declared fields, and then those that an index signature admits. */
  fields: FieldPlan[] | undefined;
  others: OtherFields | undefined;
  /** How many entries can be asked for. */
  count: number;
  /** The entries so far. One that is left out is `undefined`. */
  parts: (ResultPart | undefined)[];
  /** Its JSON is known to be at least this long. */
  least: number;
}

/** Text up to this length, such as an id or a date, is worth nothing once cut. */
export const SHORT_TEXT = 40;

export const ANYTHING: Shape = {};
export const WITHHELD = '"[withheld]"';

export function pathTo(parent: Branch | undefined, key: string | number): Path {
  const path: Path = [];
  for (let at = { parent, key }; at.parent; at = at.parent) path.push(at.key);
  return path.reverse();
}

/** What is sent for a value, or `undefined` for what JSON leaves out. Throws if it cannot be sent. */
export function partOf(
  plan: ResultPlan,
  value: unknown,
  parent: Branch | undefined,
  key: string | number,
  state: Encoding,
): ResultPart | undefined {
  if (typeof value === "object" && value !== null) return objectPart(plan, value, parent, key, state, true);
  if (value === undefined || typeof value === "function" || typeof value === "symbol") return undefined;
  // Text where an object was declared may be that object in JSON, with all its fields.
  if (value !== null && !plan.takesScalars) misfit(plan, value, parent, key);
  // JSON would make it null, which a model would take for the answer.
  if (typeof value === "number" && !Number.isFinite(value)) unsendable(pathTo(parent, key), show(value));
  const json = typeof value === "bigint" ? `${value}` : value;
  if (!plan.takesAnything && !admitsScalar(plan.shape, json)) noteMismatch(plan, value, parent, key, state);
  return typeof json === "string" ? textPart(json, parent, key) : `${json}`;
}

function textPart(
  text: string,
  parent: Branch | undefined,
  key: string | number,
  total = text.length,
  step = 1,
): ResultPart {
  return total <= SHORT_TEXT ? quoteJson(text) : { parent, key, total, json: undefined, text, step };
}

function objectPart(
  plan: ResultPlan,
  value: object,
  parent: Branch | undefined,
  key: string | number,
  state: Encoding,
  mayConvert: boolean,
): ResultPart | undefined {
  const { members } = plan;
  const kind = kindOf(value);
  // Some drivers give a binary column so.
  if (kind === "ArrayBuffer") return partOf(plan, new Uint8Array(value as ArrayBuffer), parent, key, state);
  const converts = mayConvert && hasJsonForm(value, kind);
  if (converts && plan.usesToJson) return convertedPart(plan, value, parent, key, state);
  // In `ObjectId | User`, an id has getters that could pass for a user's fields.
  if (converts && members[1] && members.some(({ type }) => type === "string")) {
    const json = jsonFormOf(value);
    if (typeof json === "string") return partOf(plan, json, parent, key, state);
  }
  const member = members[1] ? state.spec.uses.matchMember(members, value, state) : members[0];
  if (!member) misfit(plan, value, parent, key);
  const isScalarType = !!member.type && member.type !== "object" && member.type !== "array";
  const isOpen = !member.type || (!!member.additionalProperties && !fieldPlans(planOf(member))[0]);
  if (!isOpen && !isScalarType) return branchOf(member, value, kind, parent, key, state);

  // From here on the type declares no fields, so the value decides what it is sent as.
  if (converts) return convertedPart(plan, value, parent, key, state);
  if (kind === "Uint8Array" && plan.takesScalars) {
    const bytes = value as Uint8Array;
    const start = nativeText(bytes.subarray(0, state.budget), kind) as string;
    return textPart(start, parent, key, Math.ceil(bytes.length / 3) * 4, 4);
  }
  const text = kind === "Date" && member.format === "date" ? dayText(value as Date) : nativeText(value, kind);
  if (text !== undefined) {
    const part = partOf(plan, text, parent, key, state);
    return kind === "URL" ? part : quoteJson(text);
  }
  if (kind === "Date") unsendable(pathTo(parent, key), "an invalid date");
  return state.spec.uses.untyped?.part(member, value, parent, key, state) ?? misfit(plan, value, parent, key);
}

/** Native values have forms of our own. What an error's `toJSON` gives tends to hold stacks, queries and credentials. */
export function hasJsonForm(value: object, kind: string): boolean {
  if (kind === "String" || kind === "Number" || kind === "Boolean") return true;
  return typeof (value as { toJSON?: unknown }).toJSON === "function" && !/^(Date|URL|Uint8Array|Error)$/.test(kind);
}

export function jsonFormOf(value: object): unknown {
  const { toJSON = value.valueOf } = value as { toJSON?: () => unknown };
  return toJSON.call(value);
}

function convertedPart(
  plan: ResultPlan,
  value: object,
  parent: Branch | undefined,
  key: string | number,
  state: Encoding,
) {
  const json = jsonFormOf(value);
  if (typeof json !== "object" || json === null) return partOf(plan, json, parent, key, state);
  const part = objectPart(plan, json, parent, key, state, false);
  // Each call of toJSON may give a new object, so only the original can show a cycle.
  if (typeof part === "object" && "parts" in part) refuseCycle(Object.assign(part, { source: value }));
  return part;
}

/** The declared fields are read from the object itself, getters included. Its `toJSON` knows nothing of the type. */
export function branchOf(
  shape: Shape,
  given: object,
  kind: string,
  parent: Branch | undefined,
  key: string | number,
  state: Encoding,
): Branch {
  const plan = planOf(shape);
  const { resultLists, untyped } = state.spec.uses;
  const value = (resultLists?.asDeclared(shape, given, kind, state.budget) ?? given) as Fields | unknown[];
  const isArray = Array.isArray(value);
  if (isArray !== (shape.type === "array") || kind === "Promise") misfit(plan, given, parent, key);
  const fields = isArray ? undefined : fieldPlans(plan);
  const others = shape.additionalProperties ? untyped?.otherFields(plan, value) : undefined;
  const count = (fields?.length ?? 0) + (others?.keys.length ?? 0);
  const branch: Branch = {
    parent,
    key,
    total: count,
    json: undefined,
    source: given,
    given,
    value,
    plan,
    fields,
    others,
    count,
    parts: [],
    least: 2,
  };
  resultLists?.measure(branch, state);
  return refuseCycle(branch);
}

/** An object may hold itself where the type ends the descent, as in a user's team's owner's name. */
function refuseCycle(branch: Branch): Branch {
  for (let above = branch.parent; above; above = above.parent) {
    if (above.source === branch.source && above.plan === branch.plan) {
      unsendable(pathTo(branch.parent, branch.key), "circular");
    }
  }
  return branch;
}

/** One entry of a list or an object. They must first be asked for in order. */
export function entryAt(branch: Branch, index: number, state: Encoding): ResultPart | undefined {
  const { parts, fields } = branch;
  if (index < parts.length) return parts[index];
  const field = fields?.[index];
  const part = field
    ? fieldPart(branch, field, state)
    : fields
      ? state.spec.uses.untyped?.entry(branch, index - fields.length, state)
      : state.spec.uses.resultLists?.item(branch, index, state);
  parts.push(part);
  return part;
}

/** What stands before an entry's value. */
export function labelAt({ fields, others }: Branch, index: number): string {
  return fields ? (fields[index]?.label ?? `${quoteJson(others?.keys[index - fields.length] as string)}:`) : "";
}

/** Where something must stand, as in a list, what JSON would leave out is `null`. */
export function partOrNull(
  plan: ResultPlan,
  value: unknown,
  parent: Branch | undefined,
  key: string | number,
  state: Encoding,
): ResultPart {
  return partOf(plan, value, parent, key, state) ?? (partOf(plan, null, parent, key, state) as ResultPart);
}

function fieldPart(branch: Branch, field: FieldPlan, state: Encoding): ResultPart | undefined {
  const { key, plan, isRequired } = field;
  const { given } = branch;
  const value = read(branch.value, key);
  if (value !== undefined && (isRequired || !branch.plan.shape.required)) state.foundRequired = true;
  if ((key === "stack" || key === "message") && kindOf(given) === "Error") {
    if (key === "stack" || (branch.plan.shape.masksMessage && !isExposed(state.run, given, state.spec)))
      return undefined;
  }
  if (state.spec.uses.untyped?.isWithheld(branch, key, value, state)) return plan.takesScalars ? WITHHELD : undefined;
  // Databases give null where a type says that a field may be absent.
  if (value === null && !isRequired && !plan.takesNull) return undefined;
  const part = partOf(plan, value, branch, key, state);
  if (part === undefined && isRequired && !plan.takesAnything) {
    state.foundRequired ??= false;
    noteMismatch(plan, undefined, branch, key, state);
  }
  return part;
}

export function noteMismatch(
  plan: ResultPlan,
  value: unknown,
  parent: Branch | undefined,
  key: string | number,
  state: Encoding,
): void {
  if (state.mismatches.length < MAX_ISSUES) state.mismatches.push(mismatchAt(pathTo(parent, key), plan.shape, value));
}

function misfit(plan: ResultPlan, value: unknown, parent: Branch | undefined, key: string | number): never {
  unsendable(pathTo(parent, key), `of type ${kindOf(value)}, not ${describe(plan.shape)}`);
}
