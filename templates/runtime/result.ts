import { Refusal } from "./errors.js";
import { errorMessage, passesThrough, report } from "./messages.js";
import type { Run, Runnable } from "./runnable.js";
import type { ToolMessage } from "./types.js";
import { isScalar } from "./values.js";
import { show } from "./words.js";

/** The message for what a function returned, with `content` pruned to its written type. */
export function resultMessage(spec: Runnable, run: Run, value: unknown): ToolMessage {
  const message: ToolMessage = {
    toolCallId: run.id,
    name: run.name,
    status: "success",
    content: "The tool finished and returned nothing.",
    value,
    returnDirect: !!spec.returnDirect,
    repairs: run.repairs,
  };
  try {
    if (value === undefined || spec.voidResult || run.isProgram || passesThrough(run, value)) return message;
    message.content = spec.uses.encodeResult?.(spec, message) ?? scalarContent(value);
    return message;
  } catch (cause) {
    report(run, cause);
    const words = "The tool ran, but its result could not be sent. Do not repeat the action.";
    return errorMessage(run, new Refusal({ kind: "invalid_result", cause }, words), value);
  }
}

/** The content of a result whose type is a scalar. Database drivers often give a bigint, a date or a decimal for one. */
export function scalarContent(value: unknown): string {
  // Providers refuse blank text, so that goes in quotes.
  if (typeof value === "string" && value.trim()) return value;
  const json = typeof value === "bigint" ? `${value}` : ((value as { toJSON?(): unknown } | null)?.toJSON?.() ?? value);
  if (!isScalar(json)) unsendable("", show(value));
  return typeof json === "string" ? JSON.stringify(json) : `${json}`;
}

export function unsendable(key: string, what: string): never {
  throw new TypeError(`The result${key && `'s ${show(key)}`} cannot be sent: it is ${what}.`);
}
