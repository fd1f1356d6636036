import { isToolError } from "./errors.js";
import { admitsKey, asDeclared, matchMember, type Scores } from "./match.js";
import { childOf, membersOf } from "./members.js";
import type { Shape } from "./shape.js";
import type { Attachment } from "./types.js";
import { type Fields, hasOwn, hasStringKeys, kindOf, nativeText, read } from "./values.js";
import { describe, show } from "./words.js";

/** What is gathered while one result is encoded. Each part is made when it is first needed. */
export interface Encoding {
  attachments?: Attachment[];
  scores?: Scores;
  /** The objects that are being encoded, past the depth where a cycle becomes likely. */
  open?: Set<unknown>;
}

interface Field {
  key: string;
  /** The key in quotes, and a colon. */
  label: string;
  shape: Shape;
  isInherited: boolean;
}

const ANYTHING: Shape = {};
const ANY_ARRAY: Shape = { type: "array", items: ANYTHING };
const ANY_OBJECT: Shape = { type: "object", additionalProperties: ANYTHING };
const fieldsOf = /* @__PURE__ */ new WeakMap<Shape, Field[]>();

/** A result as non-empty text, pruned to `shape`. Throws if it cannot be sent. */
export function encodeResult(shape: Shape | undefined, value: unknown, state: Encoding): string {
  if (value === undefined) return "The tool finished and returned nothing.";
  if (typeof value === "string" && (!shape || takesScalars(shape))) {
    // Providers refuse blank text.
    return value.trim() === "" ? quote(value) : value;
  }
  return encode(shape ?? ANYTHING, value, "", 0, state) ?? unsendable("", show(value));
}

function unsendable(key: string, what: string): never {
  throw new TypeError(`The result${key && `'s ${show(key)}`} cannot be sent: it is ${what}.`);
}

function takesScalars(shape: Shape): boolean {
  if (shape.ref) return takesScalars(shape.ref());
  return shape.anyOf ? shape.anyOf.some(takesScalars) : shape.type !== "object" && shape.type !== "array";
}

function quote(text: string): string {
  // For short text, looking for an escape costs much less than the call that would make one.
  if (text.length > 64) return JSON.stringify(text);
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit < 32 || unit === 34 || unit === 92 || unit > 0xd7ff) return JSON.stringify(text);
  }
  return `"${text}"`;
}

/** JSON text, or `undefined` for what JSON leaves out. `key` is the nearest property, for the error. */
function encode(node: Shape, value: unknown, key: string, depth: number, state: Encoding): string | undefined {
  if (value === null) return "null";
  if (typeof value !== "object") {
    if (value === undefined || typeof value === "function" || typeof value === "symbol") return undefined;
    // Text where an object was declared may be that object in JSON, with all its fields.
    if (!takesScalars(node)) unsendable(key, `a ${typeof value}, not ${describe(node)}`);
    if (typeof value === "string") return quote(value);
    if (typeof value === "number" && !Number.isFinite(value)) unsendable(key, show(value));
    return typeof value === "bigint" ? `"${value}"` : `${value}`;
  }
  if (depth < 64) return encodeObject(node, value, key, depth + 1, state);
  state.open ??= new Set();
  if (state.open.has(value)) unsendable(key, "circular");
  state.open.add(value);
  const text = encodeObject(node, value, key, depth + 1, state);
  state.open.delete(value);
  return text;
}

function encodeObject(node: Shape, given: object, key: string, depth: number, state: Encoding): string | undefined {
  let shape: Shape | undefined = node;
  if (node.anyOf || node.ref) {
    const members = membersOf(node);
    state.scores ??= new Map();
    shape = members.length > 1 ? matchMember(members, given, state.scores) : members[0];
  }
  const kind = kindOf(given);
  const isError = kind !== "object" && (kind === "Error" || given instanceof Error);

  if (shape && takesScalars(shape)) {
    const text = nativeText(given, kind) ?? attach(given, kind, state);
    if (text !== undefined) return quote(text);
    if (kind === "Date") unsendable(key, "an invalid date");
    // An error's fields, and what its toJSON gives, tend to hold stacks, queries and credentials.
    if (isError && !shape.type) {
      const { name, message } = given as Error;
      return JSON.stringify({ name: String(name), message: isToolError(given) ? message : undefined });
    }
    const { toJSON } = given as { toJSON?: unknown };
    const json: unknown = typeof toJSON === "function" ? toJSON.call(given, key) : given;
    if (json !== given) return encode(shape, json, key, depth, state);
    const isObject = kind === "Map" ? hasStringKeys(given as Map<unknown, unknown>) : !isList(given, kind);
    shape = shape.type ? undefined : isObject ? ANY_OBJECT : ANY_ARRAY;
  }

  const value = shape && kind !== "object" && kind !== "array" ? asDeclared(shape, given, kind) : given;
  if (!shape || Array.isArray(value) !== (shape.type === "array")) {
    unsendable(key, `${show(given)}, not ${describe(node)}`);
  }
  let text = "";
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const child = childOf(shape, index);
      if (!child) break;
      text += (index > 0 ? "," : "") + (encode(child, value[index], key, depth, state) ?? "null");
    }
    return `[${text}]`;
  }

  for (const field of fieldsOf.get(shape) ?? listFields(shape)) {
    if (isError && field.key === "stack") continue;
    const item = field.isInherited ? read(value, field.key) : (value as Fields)[field.key];
    const json = encode(field.shape, item, field.key, depth, state);
    if (json !== undefined) text += (text && ",") + field.label + json;
  }
  const { properties, additionalProperties: others } = shape;
  if (others && !isError) {
    for (const name of Object.keys(value as object)) {
      if ((properties && hasOwn(properties, name)) || !admitsKey(shape, name)) continue;
      const json = encode(others, (value as Fields)[name], name, depth, state);
      if (json !== undefined) text += `${text && ","}${quote(name)}:${json}`;
    }
  }
  return `{${text}}`;
}

function isList(value: object, kind: string): boolean {
  return kind === "array" || kind === "Set" || ArrayBuffer.isView(value);
}

function listFields(shape: Shape): Field[] {
  const fields = Object.entries(shape.properties ?? {}).map(([key, child]) => ({
    key,
    label: `${quote(key)}:`,
    shape: child,
    isInherited: key in Object.prototype,
  }));
  fieldsOf.set(shape, fields);
  return fields;
}

/** Sets a Blob aside, and gives the words that stand for it. */
function attach(value: object, kind: string, state: Encoding): string | undefined {
  if (kind !== "Blob" && kind !== "File") return undefined;
  const blob = value as Attachment;
  state.attachments ??= [];
  return `[attachment ${state.attachments.push(blob)}: ${blob.type || "binary data"}, ${blob.size} bytes]`;
}
