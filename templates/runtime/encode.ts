import { isToolError } from "./errors.js";
import { admitsKey, asDeclared, isList } from "./match.js";
import { membersOf } from "./members.js";
import { scalarContent, unsendable } from "./result.js";
import type { Encoding, Runnable } from "./runnable.js";
import type { Shape } from "./shape.js";
import type { Attachment, ToolMessage } from "./types.js";
import { type Fields, hasOwn, hasStringKeys, isScalar, kindOf, nativeText, read } from "./values.js";
import { describe, show } from "./words.js";

/** What is worked out once for a shape, since a result may hold thousands of values of it. */
interface Plan {
  shape: Shape;
  takesScalars: boolean;
  /** Its alternatives besides null. */
  members: Shape[];
  /** These are found at first use, as types recurse. */
  only?: Plan;
  items?: Plan;
  fields?: Field[];
}

interface Field {
  key: string;
  /** The key in quotes and a colon, after what opens the object or after a comma. */
  first: string;
  next: string;
  plan: Plan;
  isInherited: boolean;
}

const ANYTHING: Shape = {};
const ANY_ARRAY: Shape = { type: "array", items: {} };
const ANY_OBJECT: Shape = { type: "object", additionalProperties: {} };
const plans = /* @__PURE__ */ new WeakMap<Shape, Plan>();

function planOf(shape: Shape): Plan {
  let plan = plans.get(shape);
  if (!plan) {
    const members = membersOf(shape).filter(({ type }) => type !== "null");
    plan = { shape, takesScalars: members.some(({ type }) => type !== "object" && type !== "array"), members };
    plans.set(shape, plan);
  }
  return plan;
}

function fieldsOf({ properties = {} }: Shape): Field[] {
  return Object.entries(properties).map(([key, shape]) => ({
    key,
    first: `{${quote(key)}:`,
    next: `,${quote(key)}:`,
    plan: planOf(shape),
    isInherited: key in Object.prototype,
  }));
}

/** The message's value as text that holds only what the written type declares. Throws if that cannot be done. */
export function encodeResult({ output = ANYTHING, uses }: Runnable, message: ToolMessage): string {
  const { value } = message;
  const plan = planOf(output);
  if (typeof value !== "object" && plan.takesScalars) return scalarContent(value);
  const state: Encoding = { uses, depth: 0 };
  const content = encode(plan, value, "", state) ?? misfit("", value, output);
  // JSON sees nothing in a Response, a stream or an iterator, and a model would take that for an empty answer.
  const tag = content === "{}" && plan.takesScalars && (value as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
  if (tag && tag !== "Map") unsendable("", `of type ${tag}, which is not data`);
  if (state.attachments) message.attachments = state.attachments;
  return content;
}

/** JSON text, or `undefined` for what JSON leaves out. `key` is the nearest property, for errors. */
function encode(plan: Plan, value: unknown, key: string, state: Encoding): string | undefined {
  if (typeof value === "object") return value === null ? "null" : encodeObject(plan, value, key, state);
  if (value === undefined || typeof value === "function" || typeof value === "symbol") return undefined;
  // Text where an object was declared may be that object in JSON, with all its fields.
  if (!plan.takesScalars) misfit(key, value, plan.shape);
  if (typeof value === "string") return quote(value);
  // JSON would make it null, which a model would take for the answer.
  if (typeof value === "number" && !Number.isFinite(value)) unsendable(key, show(value));
  return typeof value === "bigint" ? `"${value}"` : `${value}`;
}

function encodeObject(plan: Plan, value: object, key: string, state: Encoding): string | undefined {
  const isDeep = ++state.depth > 64;
  if (isDeep) {
    state.open ??= new Set();
    if (state.open.has(value)) unsendable(key, "circular");
    state.open.add(value);
  }
  let member = plan.only;
  if (!member) {
    const { members } = plan;
    const shape = members[1] ? state.uses.matchMember(members, value, state) : members[0];
    member = planOf(shape ?? misfit(key, value, plan.shape));
    if (!members[1]) plan.only = member;
  }
  const kind = kindOf(value);
  const text = member.takesScalars
    ? encodeOpaque(member, value, kind, key, state)
    : encodeDeclared(member, value, kind, key, state);
  if (isDeep) state.open?.delete(value);
  state.depth--;
  return text;
}

/** An object where the type names no fields: it is a scalar, or it says nothing at all. */
function encodeOpaque(plan: Plan, value: object, kind: string, key: string, state: Encoding): string | undefined {
  const { shape } = plan;
  if (!shape.type && isPlainData(value, 32)) return JSON.stringify(value);
  const text = nativeText(value, kind) ?? attach(value, kind, state);
  if (text !== undefined) return quote(text);
  if (kind === "Date") unsendable(key, "an invalid date");
  // An error's fields, and what its toJSON gives, tend to hold stacks, queries and credentials.
  if (kind === "Error" && !shape.type) {
    const shown = { name: `${(value as Error).name}`, message: isToolError(value) ? value.message : undefined };
    return encode(plan, shown, key, state);
  }
  const { toJSON } = value as { toJSON?: unknown };
  const json: unknown = typeof toJSON === "function" ? toJSON.call(value, key) : value;
  if (json !== value) return encode(plan, json, key, state);
  if (shape.type) misfit(key, value, shape);
  const isArray = kind === "Map" ? !hasStringKeys(value as Map<unknown, unknown>) : isList(value, kind);
  return encodeDeclared(planOf(isArray ? ANY_ARRAY : ANY_OBJECT), value, kind, key, state);
}

/** Whether `JSON.stringify`, which is several times faster, would give the same text. */
function isPlainData(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return value === undefined || isScalar(value);
  if (depth < 1 || (value as { toJSON?: unknown }).toJSON !== undefined) return false;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) if (!isPlainData(value[index], depth - 1)) return false;
    return true;
  }
  if (kindOf(value) !== "object") return false;
  for (const key in value) if (!isPlainData((value as Fields)[key], depth - 1)) return false;
  return true;
}

/** The declared fields are read from the object itself, getters included. Its `toJSON` knows nothing of the type. */
function encodeDeclared(plan: Plan, given: object, kind: string, key: string, state: Encoding): string {
  const { shape } = plan;
  const value = asDeclared(shape, given, kind) as Fields | unknown[];
  if (Array.isArray(value) !== (shape.type === "array")) misfit(key, given, shape);
  const others = shape.items || shape.additionalProperties;
  if (others) plan.items ??= planOf(others);
  const { items } = plan;
  let text = "";
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const listed = shape.prefixItems?.[index];
      const item = listed ? planOf(listed) : items;
      if (!item) break;
      text += (text ? "," : "[") + (encode(item, value[index], key, state) ?? "null");
    }
    return text ? `${text}]` : "[]";
  }

  plan.fields ??= fieldsOf(shape);
  for (const field of plan.fields) {
    if (kind === "Error" && field.key === "stack") continue;
    const json = encode(field.plan, field.isInherited ? read(value, field.key) : value[field.key], field.key, state);
    if (json !== undefined) text += (text ? field.next : field.first) + json;
  }
  if (items && kind !== "Error") {
    for (const name of Object.keys(value)) {
      if ((shape.properties && hasOwn(shape.properties, name)) || !admitsKey(shape, name)) continue;
      const json = encode(items, value[name], name, state);
      if (json !== undefined) text += `${text ? "," : "{"}${quote(name)}:${json}`;
    }
  }
  return text ? `${text}}` : "{}";
}

/** Sets a Blob aside, and gives the words that stand for it. */
function attach(value: object, kind: string, state: Encoding): string | undefined {
  if (kind !== "Blob" && kind !== "File") return undefined;
  const blob = value as Attachment;
  state.attachments ??= [];
  return `[attachment ${state.attachments.push(blob)}: ${blob.type || "binary data"}, ${blob.size} bytes]`;
}

function misfit(key: string, value: unknown, shape: Shape): never {
  unsendable(key, `of type ${kindOf(value)}, not ${describe(shape)}`);
}

function quote(text: string): string {
  // In short text, looking for an escape costs much less than the call that would make one.
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (at > 64 || unit < 32 || unit === 34 || unit === 92 || unit > 0xd7ff) return JSON.stringify(text);
  }
  return `"${text}"`;
}
