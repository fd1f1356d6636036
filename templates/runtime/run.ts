import { withMemory } from "./checks.js";
import { explain } from "./explain.js";
import { aborted, interruptible } from "./interrupt.js";
import { copyJson, invalidJson, parseJson } from "./json.js";
import { passesThrough, thrownMessage } from "./messages.js";
import { parametersOf } from "./parameters.js";
import { repair } from "./repair.js";
import { resultMessage } from "./result.js";
import type { Run, Runnable } from "./runnable.js";
import type { Signal, ToolMessage } from "./types.js";
import { type Fields, isThenable, read } from "./values.js";
import { invalidArguments } from "./words.js";

/** Gives private JSON back valid, repaired if need be, or throws a `Refusal`. */
export function accept(spec: Runnable, given: unknown, run: Run): unknown {
  if (spec.input.check(given)) return given;
  // The walks ask about the same parts at every level.
  return withMemory(() => mendOrRefuse(spec, given, run));
}

function mendOrRefuse({ input, parse }: Runnable, given: unknown, { call, options, repairs }: Run): unknown {
  const { limits } = options;
  let json = call.nullMeansAbsent ? repair(input, given, limits) : given;
  if (options.repair !== false && (json === given || !input.check(json))) json = repair(input, json, limits, repairs);
  // What was JSON in a string adds to the depth, and equal strings gave one shared object.
  if (repairs.length > 0) json = copyJson(json, limits);
  if (parse || input.check(json)) return json;
  throw invalidArguments(explain(input, json));
}

export function decoded({ input, uses }: Runnable, json: unknown): Fields {
  return (input.decodes ? uses.decode(input, json) : json) as Fields;
}

/**
 * Takes one call from its arguments to its message, and never rejects. For a program (`invoke`) the arguments
 * may hold native values, and the result is not encoded.
 */
export async function runTool(spec: Runnable, run: Run, isProgram?: true): Promise<ToolMessage> {
  let exposes: Runnable["exposes"];
  try {
    const { call, context, options } = run;
    const { parse, receiver, uses, timeout = options.timeout } = spec;
    const signal = read(context, "signal") as Signal | undefined;
    if (signal?.aborted) throw aborted(signal, false);
    if (call.truncated) throw invalidJson("were cut off");
    const { args } = call;
    const { limits } = options;
    const isText = typeof args === "string" && !isProgram;
    const json = accept(spec, isText ? parseJson(args, limits) : copyJson(args, limits, isProgram && spec), run);
    const forApproval = spec.requiresApproval && copyJson(json, limits);

    if (timeout) run.timeout = timeout;
    const values = parse
      ? [await interruptible(signal, parse, undefined, [json])]
      : parametersOf(spec, decoded(spec, json), run);
    const isMethod = typeof receiver === "object";
    const self = isMethod ? uses.injection.value(run, receiver) : receiver?.();
    // Read from the instance, so that a subclass's override is the one that runs.
    const func = (isMethod ? (self as Fields)[receiver.method] : spec.func()) as (...values: unknown[]) => unknown;
    if (spec.requiresApproval) await interruptible(signal, uses.seekApproval, undefined, [spec, run, forApproval]);

    exposes = spec.exposes;
    let value = signal || timeout ? interruptible(signal, func, self, values, run) : callWith(func, self, values);
    if (value instanceof Promise || isThenable(value)) value = await value;
    return resultMessage(spec, run, value, isProgram || passesThrough(run, value));
  } catch (error) {
    return thrownMessage(run, error, exposes);
  }
}

/** Engines inline a direct call, which matters to a small tool, but not an applied one. */
function callWith(func: (...values: unknown[]) => unknown, self: unknown, values: unknown[]): unknown {
  if (values.length === 1) return func.call(self, values[0]);
  return values.length === 2 ? func.call(self, values[0], values[1]) : func.apply(self, values);
}
