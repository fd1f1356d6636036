import { budgetOf, setText, wellFormed } from "../results/budget.js";
import type { ToolSpec } from "../tools/spec.js";
import type { ToolCall, ToolMessage } from "../types/call.js";
import type { CallbackContext, CallContext } from "../types/context.js";
import type { RegistryOptions } from "../types/registry.js";
import { isToolError, Refusal } from "./errors.js";
import type { Run } from "./runnable.js";

declare const console: { error(...parts: unknown[]): void };

/** Never throws, even if `call` is no call. */
export function startRun(
  call: ToolCall,
  context: CallContext | undefined,
  options: RegistryOptions,
  name?: string,
): Run {
  try {
    return { id: call.id, name: name ?? String(call.name), call, context, options, repairs: [] };
  } catch {
    return startRun({ name: name ?? "" }, context, options);
  }
}

export function errorMessage({ id, name, repairs }: Run, { error, content }: Refusal, value?: unknown): ToolMessage {
  return {
    toolCallId: id,
    name,
    status: "error",
    content: wellFormed(content),
    value,
    returnDirect: false,
    repairs,
    error,
  };
}

/** The message for anything thrown. Only chosen errors show their words; the rest go to `onError`. */
export function thrownMessage(run: Run, cause: unknown, spec?: ToolSpec): ToolMessage {
  const failed = () => errorMessage(run, new Refusal({ kind: "failed", cause }, `The tool ${run.name} failed.`));
  try {
    if (cause instanceof Refusal) return errorMessage(run, cause);
    if (passesThrough(run, cause)) return failed();
    if (isExposed(run, cause, spec)) {
      const words = `${typeof cause === "string" ? cause : ((cause as Error).message ?? "")}`;
      const message = failed();
      if (words.trim()) setText(message, words, budgetOf(run, spec));
      message.error = { kind: "tool_error", cause };
      return message;
    }
  } catch {
    // An error that cannot even be looked at is hidden like any other.
  }
  report(run, cause);
  return failed();
}

/** Whether the model may read an error's message. */
export function isExposed({ options }: Run, error: unknown, spec?: ToolSpec): boolean {
  return (
    isToolError(error) ||
    spec?.exposes?.().some((exposed) => error instanceof exposed) ||
    options.expose?.(error) === true
  );
}

export function passesThrough({ context }: Run, value: unknown): boolean {
  return context?.passThrough?.(value) === true;
}

export function callbackContext({ context }: Run): CallbackContext {
  return (context ?? {}) as CallbackContext;
}

/** Tells `onError`, or else the log, what the model is not told. */
export function report(run: Run, error: unknown): void {
  const { onError } = run.options;
  const log = (logged: unknown) => console.error(`The tool ${run.name} failed:`, logged);
  safely(
    () => (onError ? onError(error, run.call, callbackContext(run)) : log(error)),
    (second) => safely(() => log(second)),
  );
}

/** Runs a callback whose throw or rejection must not disturb the call. */
export function safely(callback: () => unknown, onFailure: (error: unknown) => void = () => {}): void {
  new Promise((resolve) => resolve(callback())).catch(onFailure);
}
