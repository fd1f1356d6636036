import { Refusal } from "../calls/errors.js";
import { after } from "../calls/interrupt.js";
import { errorMessage, startRun } from "../calls/messages.js";
import { perform } from "../calls/perform.js";
import type { Settings } from "../calls/runnable.js";
import type { PendingCall, ToolCall, ToolMessage } from "../types/call.js";
import type { CallContext } from "../types/context.js";
import { createPool, returnPlace, takePlace } from "./concurrency.js";
import { type Dispatch, heldMessage, rememberAnswers, reviewSettings } from "./review.js";

export type LastStep = (call: ToolCall, context: CallContext | undefined) => Promise<ToolMessage>;

/** The registry's two steps. `through` runs the middleware, which ends in `last`. */
export interface Steps {
  through(call: ToolCall, context: CallContext | undefined, last: LastStep): Promise<ToolMessage>;
  dispatch: Dispatch;
}

/**
 * How long the ready calls of a turn wait for one that is still in a middleware. It may be queued behind them, as with
 * a lock, so after this many milliseconds it is put to the approver as the model wrote it.
 */
const MIDDLEWARE_PATIENCE = 250;

const ASKED_TOO_LATE =
  "The call needs a person's approval, which cannot be sought once other calls have started, so the tool did not run. Make this call again by itself.";

/**
 * Runs the calls of a turn that may have to wait for a person. Each goes through the middleware, validation and the
 * approver, and stops just before its function. Then all the functions run, in the model's order, or none does.
 */
export async function executeTurn(
  calls: readonly ToolCall[],
  context: CallContext | undefined,
  settings: Settings,
  { through, dispatch }: Steps,
): Promise<ToolMessage[]> {
  const undecided = new Set(calls.keys());
  const inMiddleware = new Map<number, () => unknown>();
  const waiting = new Map<number, PendingCall>();
  const places = createPool(settings.concurrency ?? Infinity);
  const withinLimit = <Result>(work: () => Promise<Result>) =>
    takePlace([places])
      .then(work)
      .finally(() => returnPlace(places));
  const gates: (() => void)[] = [];
  let stopTimer: (() => void) | undefined;

  function decided(index: number): void {
    inMiddleware.delete(index);
    if (!undecided.delete(index) || undecided.size > 0) return;
    stopTimer?.();
    for (const open of gates) open();
  }

  function start(call: ToolCall, index: number): Promise<ToolMessage> {
    const opened = new Promise<void>((open) => gates.push(open));
    const remembered = rememberAnswers();
    // An approver may prompt at a terminal, so `concurrency` also limits how many are asked at once.
    const consult: Settings["consult"] = (question, ask, isReview) =>
      remembered(question, () => withinLimit(ask), isReview);

    async function gate(): Promise<boolean> {
      decided(index);
      if (undecided.size > 0) {
        stopTimer ??= after(MIDDLEWARE_PATIENCE, () => [...inMiddleware.values()].map((review) => review()));
      }
      await opened;
      return waiting.size === 0;
    }
    const gated: Settings = {
      ...settings,
      consult,
      gate,
      async perform(spec, run, self, values) {
        if (!(await gate())) return heldMessage(run);
        // Where the registry can hold no limit of its own, the turn still keeps to it.
        return settings.perform?.(spec, run, self, values) ?? withinLimit(() => perform(spec, run, self, values));
      },
    };

    async function attempt(made: ToolCall, inner: CallContext | undefined, how: Settings): Promise<ToolMessage> {
      inMiddleware.delete(index);
      const message = await dispatch(made, inner, how);
      const pending = message.error?.pending;
      if (pending) {
        // The app would hand a pending turn back, and the calls that have started would run again.
        if (undecided.size === 0 && waiting.size === 0) {
          return errorMessage(startRun(made, context, settings), new Refusal({ kind: "denied" }, ASKED_TOO_LATE));
        }
        waiting.set(index, pending);
      }
      decided(index);
      return message;
    }

    inMiddleware.set(index, () => attempt(call, context, reviewSettings(settings, consult)));
    return through(call, context, (made, inner) => attempt(made, inner, gated)).finally(() => decided(index));
  }

  const messages = await Promise.all(calls.map(start));
  if (waiting.size === 0) return messages;
  // A call that was refused, or that a middleware answered, gets its answer when the turn is handed back.
  return messages.map((message, index) => {
    const pending = waiting.get(index);
    const held =
      message.error?.kind === "pending" ? message : heldMessage(startRun(calls[index] as ToolCall, context, settings));
    return pending ? { ...held, error: { kind: "pending", pending } } : held;
  });
}
