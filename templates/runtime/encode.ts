import { isToolError } from "./errors.js";
import { admitsKey, asDeclared, isList } from "./match.js";
import { childOf, membersOf } from "./members.js";
import { ANYTHING, encode, misfit, quote, takesScalars, unsendable } from "./result.js";
import type { Encoding } from "./runnable.js";
import type { Shape } from "./shape.js";
import type { Attachment } from "./types.js";
import { type Fields, hasOwn, hasStringKeys, kindOf, nativeText, read } from "./values.js";

/** What is worked out once for a shape, since a result may hold thousands of values of it. */
interface Plan {
  /** Its alternatives besides null. */
  members: Shape[];
  /** `label` is the key in quotes, and a colon. */
  fields: { key: string; label: string; shape: Shape; isInherited: boolean }[];
}

const ANY_ARRAY: Shape = { type: "array", items: {} };
const ANY_OBJECT: Shape = { type: "object", additionalProperties: {} };
const plans = /* @__PURE__ */ new WeakMap<Shape, Plan>();

function planOf(shape: Shape): Plan {
  let plan = plans.get(shape);
  if (!plan) {
    plan = {
      members: membersOf(shape).filter((member) => member.type !== "null"),
      fields: Object.entries(shape.properties ?? {}).map(([key, child]) => ({
        key,
        label: `${quote(key)}:`,
        shape: child,
        isInherited: key in Object.prototype,
      })),
    };
    plans.set(shape, plan);
  }
  return plan;
}

/** Any object as JSON text that holds only what `shape` declares. Throws if that cannot be done. */
export function encodeObject(shape: Shape, value: object, key: string, state: Encoding): string | undefined {
  const isDeep = ++state.depth > 64;
  if (isDeep) {
    state.open ??= new Set();
    if (state.open.has(value)) unsendable(key, "circular");
    state.open.add(value);
  }
  const { members } = planOf(shape);
  const member = (members[1] ? state.uses.matchMember(members, value, state) : members[0]) ?? misfit(key, value, shape);
  const text = (takesScalars(member) ? encodeOpaque : encodeDeclared)(member, value, kindOf(value), key, state);
  if (isDeep) state.open?.delete(value);
  state.depth--;
  return text;
}

/** An object where the type names no fields: it is a scalar, or it says nothing at all. */
function encodeOpaque(shape: Shape, value: object, kind: string, key: string, state: Encoding): string | undefined {
  const text = nativeText(value, kind) ?? attach(value, kind, state);
  if (text !== undefined) return quote(text);
  if (kind === "Date") unsendable(key, "an invalid date");
  // An error's fields, and what its toJSON gives, tend to hold stacks, queries and credentials.
  if (kind === "Error" && !shape.type) {
    return encode(
      ANYTHING,
      { name: `${(value as Error).name}`, message: isToolError(value) ? value.message : undefined },
      key,
      state,
    );
  }
  const { toJSON } = value as { toJSON?: unknown };
  const json: unknown = typeof toJSON === "function" ? toJSON.call(value, key) : value;
  if (json !== value) return encode(shape, json, key, state);
  if (shape.type) misfit(key, value, shape);
  const isArray = kind === "Map" ? !hasStringKeys(value as Map<unknown, unknown>) : isList(value, kind);
  return encodeDeclared(isArray ? ANY_ARRAY : ANY_OBJECT, value, kind, key, state);
}

/** The declared fields are read from the object itself, getters included. Its `toJSON` knows nothing of the type. */
function encodeDeclared(shape: Shape, given: object, kind: string, key: string, state: Encoding): string {
  const value = asDeclared(shape, given, kind) as Fields | unknown[];
  if (Array.isArray(value) !== (shape.type === "array")) misfit(key, given, shape);
  let text = "";
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const child = childOf(shape, index);
      if (!child) break;
      text += (text && ",") + (encode(child, value[index], key, state) ?? "null");
    }
    return `[${text}]`;
  }

  for (const field of planOf(shape).fields) {
    if (kind === "Error" && field.key === "stack") continue;
    const json = encode(field.shape, field.isInherited ? read(value, field.key) : value[field.key], field.key, state);
    if (json !== undefined) text += (text && ",") + field.label + json;
  }
  const { properties, additionalProperties: others } = shape;
  if (others && kind !== "Error") {
    for (const name of Object.keys(value)) {
      if ((properties && hasOwn(properties, name)) || !admitsKey(shape, name)) continue;
      const json = encode(others, value[name], name, state);
      if (json !== undefined) text += `${text && ","}${quote(name)}:${json}`;
    }
  }
  return `{${text}}`;
}

/** Sets a Blob aside, and gives the words that stand for it. */
function attach(value: object, kind: string, state: Encoding): string | undefined {
  if (kind !== "Blob" && kind !== "File") return undefined;
  const blob = value as Attachment;
  state.attachments ??= [];
  return `[attachment ${state.attachments.push(blob)}: ${blob.type || "binary data"}, ${blob.size} bytes]`;
}
