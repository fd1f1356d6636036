import { Refusal } from "./errors.js";
import type { Signal } from "./types.js";

export interface Controller {
  readonly signal: Signal;
  abort(reason: unknown): void;
}

declare const setTimeout: (run: () => void, milliseconds: number) => unknown;
declare const clearTimeout: (timer: unknown) => void;

/** A longer delay overflows, and fires at once. */
const LONGEST_DELAY = 2147483647;
const MAY_HAVE_COMPLETED = "The tool had started, so its action may have completed: check before repeating it.";

export function aborted(signal: Signal, hasStarted: boolean): Refusal {
  const outcome = hasStarted ? MAY_HAVE_COMPLETED : "The tool did not run.";
  return new Refusal({ kind: "aborted", cause: signal.reason }, `The call was aborted. ${outcome}`);
}

/** The calls that wait on each signal. They share one listener, as Node warns of a leak at the eleventh. */
const waiting = /* @__PURE__ */ new WeakMap<Signal, { stops: Set<() => void>; listener: () => void }>();

function onAbort(signal: Signal, stop: () => void): () => void {
  const stops = new Set<() => void>();
  const entry = waiting.get(signal) ?? {
    stops,
    listener() {
      for (const each of stops) each();
    },
  };
  if (entry.stops.size === 0) signal.addEventListener("abort", entry.listener);
  waiting.set(signal, entry);
  entry.stops.add(stop);
  return () => {
    if (entry.stops.delete(stop) && entry.stops.size === 0) signal.removeEventListener("abort", entry.listener);
  };
}

/**
 * Settles as `work` does, unless the signal aborts or the time runs out first. Then it rejects with a `Refusal`
 * and aborts `controller`. Either way it leaves no timer or listener, and a late rejection is ignored.
 */
export function interruptible<Result>(
  work: () => Result | PromiseLike<Result>,
  signal: Signal | undefined,
  isTool: boolean,
  timeout?: number,
  controller?: Controller,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return reject(aborted(signal, false));
    const stop = (refusal: Refusal) => {
      release();
      reject(refusal);
      controller?.abort(refusal.error.cause);
    };
    const expire = () => {
      const words = `The call timed out after ${timeout} ms.`;
      const cause = Object.assign(new Error(words), { name: "TimeoutError" });
      stop(new Refusal({ kind: "timeout", cause }, `${words} ${MAY_HAVE_COMPLETED}`));
    };
    const unlisten = signal && onAbort(signal, () => stop(aborted(signal, isTool)));
    const timer = timeout && setTimeout(expire, Math.min(timeout, LONGEST_DELAY));
    const release = () => {
      unlisten?.();
      clearTimeout(timer);
    };
    new Promise<Result>((settle) => settle(work())).then(resolve, reject).then(release);
  });
}
