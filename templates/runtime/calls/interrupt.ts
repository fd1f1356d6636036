import type { Signal } from "../types/platform.js";
import { Refusal } from "./errors.js";
import type { Run } from "./runnable.js";

declare const setTimeout: (run: () => void, milliseconds: number) => unknown;
declare const clearTimeout: (timer: unknown) => void;

/** A longer delay overflows, and fires at once. */
export const LONGEST_DELAY = 2147483647;
const MAY_HAVE_COMPLETED = "The tool had started, so its action may have completed: check before repeating it.";

/** Calls `callback` after a delay, unless the function that this gives is called first. */
export function after(milliseconds: number, callback: () => void): () => void {
  const timer = setTimeout(callback, Math.min(milliseconds, LONGEST_DELAY));
  return () => clearTimeout(timer);
}

function aborted(signal: Signal, hasStarted: boolean): Refusal {
  const outcome = hasStarted ? MAY_HAVE_COMPLETED : "The tool did not run.";
  return new Refusal({ kind: "aborted", cause: signal.reason }, `The call was aborted. ${outcome}`);
}

/** The calls that wait on each signal. They share one listener, as Node warns of a leak at the eleventh. */
const waiting = /* @__PURE__ */ new WeakMap<Signal, [stops: Set<() => void>, listener: () => void]>();

export function onAbort(signal: Signal, stop: () => void): () => void {
  const [stops = new Set<() => void>(), listener = () => [...stops].map((each) => each())] = waiting.get(signal) ?? [];
  if (stops.size === 0) signal.addEventListener("abort", listener);
  waiting.set(signal, [stops.add(stop), listener]);
  return () => stops.delete(stop) && stops.size === 0 && signal.removeEventListener("abort", listener);
}

/**
 * Calls `work` and settles as it does, unless the signal aborts or the time runs out first; then it rejects with a
 * `Refusal`. It leaves no timer or listener, and ignores a late rejection. Only the tool itself is timed.
 */
export function interruptible(run: Run, work: () => unknown, isTool = false): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const signal = run.context?.signal;
    if (signal?.aborted) throw aborted(signal, false);
    const timeout = isTool && run.timeout;
    const stop = (refusal: Refusal) => {
      release();
      reject(refusal);
      run.controller?.abort(refusal.error.cause);
    };
    run.stop = stop;
    const expire = () => {
      const words = `The call timed out after ${timeout} ms.`;
      const cause = Object.assign(new Error(words), { name: "TimeoutError" });
      stop(new Refusal({ kind: "timeout", cause }, `${words} ${MAY_HAVE_COMPLETED}`));
    };
    const unlisten = signal && onAbort(signal, () => stop(aborted(signal, isTool)));
    const stopTimer = timeout && after(timeout, expire);
    const release = () => {
      unlisten?.();
      if (stopTimer) stopTimer();
    };
    new Promise((settle) => settle(work())).then(resolve, reject).then(release);
  });
}
