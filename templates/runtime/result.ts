import { Refusal } from "./errors.js";
import { errorMessage, report } from "./messages.js";
import type { Encoding, Run, Runnable } from "./runnable.js";
import type { Shape } from "./shape.js";
import type { ToolMessage } from "./types.js";
import { kindOf } from "./values.js";
import { describe, show } from "./words.js";

export const ANYTHING: Shape = {};

/** The message for what a function returned, with `content` pruned to its written type. */
export function resultMessage(spec: Runnable, run: Run, value: unknown, isUnsent: boolean): ToolMessage {
  const { output = ANYTHING } = spec;
  const state: Encoding = { uses: spec.uses, depth: 0 };
  let content = "The tool finished and returned nothing.";
  try {
    // Providers refuse blank text, so that goes in quotes.
    if (typeof value === "string" && takesScalars(output) && value.trim()) content = value;
    else if (value !== undefined && !isUnsent) content = encode(output, value, "", state) ?? misfit("", value, output);
  } catch (cause) {
    report(run, cause);
    const words = "The tool ran, but its result could not be sent. Do not repeat the action.";
    return errorMessage(run, new Refusal({ kind: "invalid_result", cause }, words), value);
  }
  const message: ToolMessage = {
    toolCallId: run.id,
    name: run.name,
    status: "success",
    content,
    value,
    returnDirect: !!spec.returnDirect,
    repairs: run.repairs,
  };
  if (state.attachments) message.attachments = state.attachments;
  return message;
}

/** JSON text, or `undefined` for what JSON leaves out. `key` is the nearest property, for errors. */
export function encode(shape: Shape, value: unknown, key: string, state: Encoding): string | undefined {
  if (typeof value === "object") {
    if (value === null) return "null";
    return state.uses.encodeObject ? state.uses.encodeObject(shape, value, key, state) : misfit(key, value, shape);
  }
  if (value === undefined || typeof value === "function" || typeof value === "symbol") return undefined;
  // Text where an object was declared may be that object in JSON, with all its fields.
  if (!takesScalars(shape)) misfit(key, value, shape);
  if (typeof value === "string") return quote(value);
  // JSON would make it null, which a model would take for the answer.
  if (typeof value === "number" && !Number.isFinite(value)) unsendable(key, show(value));
  return typeof value === "bigint" ? `"${value}"` : `${value}`;
}

export function unsendable(key: string, what: string): never {
  throw new TypeError(`The result${key && `'s ${show(key)}`} cannot be sent: it is ${what}.`);
}

export function misfit(key: string, value: unknown, shape: Shape): never {
  unsendable(key, `of type ${kindOf(value)}, not ${describe(shape)}`);
}

export function takesScalars(shape: Shape): boolean {
  const { type } = shape;
  if (type) return type !== "object" && type !== "array" && type !== "null";
  return shape.ref ? takesScalars(shape.ref()) : !shape.anyOf || shape.anyOf.some(takesScalars);
}

export function quote(text: string): string {
  // In short text, looking for an escape costs much less than the call that would make one.
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (at > 64 || unit < 32 || unit === 34 || unit === 92 || unit > 0xd7ff) return JSON.stringify(text);
  }
  return `"${text}"`;
}
