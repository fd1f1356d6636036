// A partial result is shown before a middleware has seen any message, and so could get round one that redacts.
import type { ToolMessage } from "../types/call.js";
import type { PartialResult } from "../types/context.js";
import type { EditPartial } from "../types/registry.js";

declare const console: { error(...parts: unknown[]): void };

export type OnPartial = (partial: PartialResult) => unknown;

/** Stands between one use of a middleware's `next` and the partial results that it gives. */
export interface PartialFilter {
  onPartial: OnPartial;
  /** The middleware has returned the very promise of `next`, so it has no say in the result. */
  open(): void;
  /** The message to give to the middleware. It notes whether the result in it is looked at. */
  watch(message: ToolMessage): ToolMessage;
  /** Sends what was held back, if the middleware has returned that message without looking at the result. */
  release(returned: ToolMessage): Promise<void>;
}

/** Past this many, the oldest is dropped, since a generator may never end. */
const MAX_HELD_PARTIALS = 1000;

/** The members of a message that say nothing of the result. */
const OUTCOME_KEYS = ["toolCallId", "name", "status", "error", "repairs", "returnDirect"];

const HELD_PARTIALS =
  "A middleware may redact results, so partial results are held back. To show them as they come, it can call next(call, { editPartial: (data) => data }).";

let hasSaidPartialsAreHeld = false;

/** With `editPartial` the middleware has said what to show. Without it, nothing is shown until that is known to be safe. */
export function filterPartials(send: OnPartial, editPartial: EditPartial | undefined): PartialFilter {
  const held: PartialResult[] = [];
  let edit = editPartial;
  let unread: ToolMessage | undefined;

  async function onPartial(partial: PartialResult): Promise<void> {
    if (edit) {
      const data = await edit(partial.data);
      if (data !== undefined) await send({ ...partial, data });
      return;
    }
    if (held.push(partial) > MAX_HELD_PARTIALS) held.shift();
    if (!hasSaidPartialsAreHeld) console.error(HELD_PARTIALS);
    hasSaidPartialsAreHeld = true;
  }

  function watch(message: ToolMessage): ToolMessage {
    if (held.length === 0) return message;
    // Accessors and not a proxy, which `structuredClone` would refuse.
    const watched = { ...message };
    for (const key of Object.keys(message).filter((one) => !OUTCOME_KEYS.includes(one))) {
      Object.defineProperty(watched, key, {
        get() {
          unread = undefined;
          return Reflect.get(message, key);
        },
        set(value) {
          unread = undefined;
          Reflect.set(message, key, value);
        },
      });
    }
    // A middleware that logs the message would otherwise print the accessors.
    Object.defineProperty(watched, Symbol.for("nodejs.util.inspect.custom"), { value: () => message });
    unread = watched;
    return watched;
  }

  return {
    onPartial,
    open() {
      edit ??= (data) => data;
    },
    watch,
    async release(returned) {
      // A middleware that redacts may well leave an error alone, so a failure shows nothing about it.
      if (!unread || returned !== unread || returned.status !== "success") return;
      for (const partial of held) await send(partial);
    },
  };
}
