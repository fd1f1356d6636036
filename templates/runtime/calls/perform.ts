import { resultMessage } from "../results/message.js";
import type { ToolMessage } from "../types/call.js";
import { type Fields, isThenable } from "../values.js";
import { interruptible } from "./interrupt.js";
import { thrownMessage } from "./messages.js";
import type { Run, Runnable } from "./runnable.js";

type Func = (...values: unknown[]) => unknown;

/** Calls the function, and gives the message for its outcome. It never rejects. */
export function perform(spec: Runnable, run: Run, self: unknown, values: unknown[]): Promise<ToolMessage> {
  if (spec.streams) return spec.uses.performStream(spec, run, self, values);
  const returned = (value: unknown) => resultMessage(spec, run, value);
  const threw = (error: unknown) => thrownMessage(run, error, spec);
  try {
    const { receiver } = spec;
    // Read from the instance, so that a subclass's override is the one that runs.
    const func = (typeof receiver === "object" ? (self as Fields)[receiver.method] : spec.func(run)) as Func;
    const mayStop = run.context?.signal || run.timeout || spec.freezesAtPause;
    const value = mayStop ? interruptible(run, () => func.apply(self, values), true) : callWith(func, self, values);
    return isThenable(value) ? Promise.resolve(value).then(returned, threw) : Promise.resolve(returned(value));
  } catch (error) {
    return Promise.resolve(threw(error));
  }
}

/** Engines inline a direct call, which matters to a small tool, but not an applied one. */
function callWith(func: Func, self: unknown, values: unknown[]): unknown {
  if (values.length === 1) return func.call(self, values[0]);
  return values.length === 2 ? func.call(self, values[0], values[1]) : func.apply(self, values);
}
