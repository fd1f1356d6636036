import { decode } from "./decode.js";
import { type Encoding, encodeResult } from "./encode.js";
import { Refusal } from "./errors.js";
import { explain } from "./explain.js";
import { inject, parametersOf, type ToolRun } from "./inject.js";
import { aborted, interruptible } from "./interrupt.js";
import { copyJson, invalidJson, parseJson } from "./json.js";
import { callbackContext, errorMessage, passesThrough, type Run, report, thrownMessage } from "./messages.js";
import { repair } from "./repair.js";
import type { ToolSpec } from "./spec.js";
import type { Approve, Signal, ToolMessage } from "./types.js";
import { type Fields, isThenable, read } from "./values.js";
import { invalidArguments } from "./words.js";

/** A tool as it is run. */
export interface Runnable extends ToolSpec {
  /**
   * For a schema from another library, which alone decides validity; `input` then only guides repairs.
   * Gives the function's one parameter, or a promise of it, or fails with a `Refusal`.
   */
  parse?: (json: unknown, mustBeSync?: true) => unknown;
}

/** Makes private JSON valid by repair, or throws a `Refusal`. */
export function accept({ input, parse }: Runnable, given: unknown, { call, options, repairs }: Run): unknown {
  if (input.check(given)) return given;
  const { limits } = options;
  let json = call.nullMeansAbsent ? repair(input, given, limits) : given;
  if (options.repair !== false && !input.check(json)) {
    json = repair(input, json, limits, repairs);
    // What was JSON in a string adds to the depth, and equal strings gave one shared object.
    if (repairs.length > 0) json = copyJson(json, limits);
  }
  if (parse || input.check(json)) return json;
  throw invalidArguments(explain(input, json));
}

/**
 * Takes one call from its arguments to its message, and never rejects. For a program (`invoke`) the arguments
 * may hold native values, and the result is not encoded.
 */
export async function runTool(spec: Runnable, run: ToolRun, isProgram?: true): Promise<ToolMessage> {
  let exposes: Runnable["exposes"];
  try {
    const { call, context, options } = run;
    const signal = context && (read(context, "signal") as Signal | undefined);
    if (signal?.aborted) throw aborted(signal, false);
    if (call.truncated) throw invalidJson("were cut off");
    const given = call.args;
    const json = accept(
      spec,
      typeof given === "string" && !isProgram
        ? parseJson(given, options.limits)
        : copyJson(given, options.limits, isProgram && spec.input),
      run,
    );
    // The approver gets a copy of its own, so that nothing it does can change what runs.
    const shown = spec.requiresApproval && copyJson(json, options.limits);

    const timeout = spec.timeout ?? options.timeout;
    if (timeout) run.timeout = timeout;
    const { parse, receiver } = spec;
    const values = parse
      ? [await interruptible(() => parse(json), signal, false)]
      : parametersOf(spec, decode(spec.input, json) as Fields, run);
    const self = typeof receiver === "object" ? inject(run, receiver) : receiver?.();
    // Read from the instance, so that a subclass's override is the one that runs.
    const func = (typeof receiver === "object" ? read(self, receiver.method) : spec.func()) as () => unknown;
    if (spec.requiresApproval) await interruptible(() => seekApproval(spec, run, shown), signal, false);

    exposes = spec.exposes;
    let value =
      signal || timeout ? startInterruptibly(func, self, values, signal, run) : func.apply(self, values as []);
    if (isThenable(value)) value = await value;
    return resultMessage(spec, run, value, isProgram || (context !== undefined && passesThrough(run, value)));
  } catch (error) {
    return thrownMessage(run, error, exposes);
  }
}

function startInterruptibly(
  func: () => unknown,
  self: unknown,
  values: unknown[],
  signal: Signal | undefined,
  { timeout, controller }: ToolRun,
): Promise<unknown> {
  return interruptible(() => func.apply(self, values as []), signal, true, timeout, controller);
}

async function seekApproval({ input, parse }: Runnable, run: Run, json: unknown): Promise<void> {
  const { id, name, context, options } = run;
  const error: Refusal["error"] = { kind: "denied" };
  try {
    const approve = options.approve ?? (read(context, "approve") as Approve | undefined);
    const args = (parse ? await parse(json) : decode(input, json)) as Fields;
    if ((await approve?.call(context, { id, name, args }, callbackContext(run))) === true) return;
  } catch (cause) {
    if (passesThrough(run, cause)) throw cause;
    report(run, cause);
    error.cause = cause;
  }
  throw new Refusal(error, "The call needs approval and was denied, so the tool did not run.");
}

function resultMessage(spec: Runnable, run: Run, value: unknown, isUntouched: boolean): ToolMessage {
  const encoding: Encoding = {};
  let content: string;
  try {
    content = encodeResult(spec.output, isUntouched ? undefined : value, encoding);
  } catch (cause) {
    report(run, cause);
    const words = `The tool ${run.name} ran, but its result could not be sent. Do not repeat the action.`;
    return errorMessage(run, new Refusal({ kind: "invalid_result", cause }, words), value);
  }
  const message: ToolMessage = {
    toolCallId: run.id,
    name: run.name,
    status: "success",
    content,
    value,
    returnDirect: spec.returnDirect === true,
    repairs: run.repairs,
  };
  if (encoding.attachments) message.attachments = encoding.attachments;
  return message;
}
