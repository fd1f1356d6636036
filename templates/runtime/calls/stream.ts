import { resultMessage } from "../results/message.js";
import type { ToolMessage } from "../types/call.js";
import type { Fields } from "../values.js";
import { without } from "../values.js";
import { after } from "./interrupt.js";
import { report } from "./messages.js";
import { perform } from "./perform.js";
import type { Controller, Run, Runnable } from "./runnable.js";

declare const AbortController: new () => Controller;

/** A generator that never really waits would keep timers and I/O from running, so it gives way this often. */
const MAX_BUSY_MILLISECONDS = 20;

/** Sends one yield to `onPartial`, as a result of the yielded type. Nothing that goes wrong here ends the call. */
async function sendPartial(spec: Runnable, run: Run, value: unknown): Promise<void> {
  try {
    const { context, id: toolCallId, name } = run;
    if (typeof context?.onPartial !== "function" || value === undefined) return;
    // A program's `invoke` gets its result whole, but partial results are for showing.
    const asModel = without(run, ["isProgram"]);
    const { error, data, content } = resultMessage(spec, asModel, value);
    if (!error) await context.onPartial({ toolCallId, name, data: data === undefined ? content : data });
  } catch (error) {
    report(run, error);
  }
}

/** Performs a call whose function gives an async iterable. The result is the returned value, or else the last yield. */
export function performStream(spec: Runnable, run: Run, self: unknown, values: unknown[]): Promise<ToolMessage> {
  const { partial, receiver, ...plain } = without(spec, ["streams"]);
  const untyped = without(plain, ["output", "voidResult", "mcpResults", "envelope", "structure"]);
  const forYields: Runnable = { ...untyped, ...(partial && { output: partial }) };
  // The timeout and the caller's signal both abort this.
  run.controller ??= new AbortController();
  const { signal } = run.controller;

  async function drain(): Promise<unknown> {
    const func = typeof receiver === "object" ? (self as Fields)[receiver.method] : spec.func(run);
    const iterable: AsyncIterable<unknown> = await (func as (...values: unknown[]) => never).apply(self, values);
    const iterator = iterable[Symbol.asyncIterator]();
    const close = async () => {
      try {
        await iterator.return?.();
      } catch (error) {
        report(run, error);
      }
    };
    if (signal.aborted) return close();
    signal.addEventListener("abort", close);
    let last: unknown;
    let busySince = Date.now();
    while (!signal.aborted) {
      const { done, value } = await iterator.next();
      if (done && value !== undefined) return value;
      if (done || signal.aborted) break;
      last = value;
      await sendPartial(forYields, run, value);
      if (Date.now() - busySince < MAX_BUSY_MILLISECONDS) continue;
      await new Promise<void>((resume) => after(0, resume));
      busySince = Date.now();
    }
    // The last yield is pruned to the yielded type, whatever the function might have returned.
    if (!draining.envelope) {
      if (partial) draining.output = partial;
      delete draining.mcpResults;
    }
    if (last === undefined) draining.voidResult = true;
    return last;
  }

  const draining: Runnable = { ...plain, func: () => drain };
  return perform(draining, run, undefined, []);
}
