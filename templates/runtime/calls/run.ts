import { safeVerdict, withMemory } from "../arguments/checks.js";
import { explain } from "../arguments/explain.js";
import { copyJson, invalidJson, MAX_DEPTH, parseText, screenJson } from "../arguments/json.js";
import { decoded, parametersOf, receiverOf } from "../arguments/parameters.js";
import { repair } from "../arguments/repair.js";
import type { ToolMessage } from "../types/call.js";
import { invalidArguments } from "../words.js";
import { Refusal } from "./errors.js";
import { errorMessage, thrownMessage } from "./messages.js";
import { perform } from "./perform.js";
import type { Run, Runnable } from "./runnable.js";

/** Gives private JSON back valid, repaired if need be, or throws a `Refusal`. */
export function accept(spec: Runnable, given: unknown, run: Run): unknown {
  const json = spec.input.check(given) ? given : mendedOrRefusal(spec, given, run);
  if (json instanceof Refusal) throw json;
  return json;
}

/** For arguments that are not valid as they stand. A refusal is returned, since a throw costs more than all its words. */
function mendedOrRefusal(spec: Runnable, given: unknown, run: Run): unknown {
  // Repairing and explaining check the same parts at every level, so verdicts are remembered meanwhile.
  return withMemory(() => {
    const { input, parse } = spec;
    const sent = run.call.nullMeansAbsent ? repair(spec, given, run) : given;
    if (sent !== given && input.check(sent)) return sent;
    const json = repair(spec, sent, run, run.repairs);
    const issues = parse ? [] : explain(input, json);
    return issues.length > 0 ? invalidArguments(issues) : json;
  });
}

/** Takes one call from its arguments to its message, and never rejects. It is not `async`, as that is slower. */
export function runTool(spec: Runnable, run: Run): Promise<ToolMessage> {
  try {
    const { call, options, isProgram } = run;
    if (call.truncated) throw invalidJson("were cut off");
    const { input } = spec;
    const { args } = call;
    const { limits } = options;
    const isText = typeof args === "string" && !isProgram;
    let given = isText ? parseText(args, limits) : copyJson(args, limits, isProgram && spec, !isProgram);
    // Where the type bounds the depth, its validator sees all that `screenJson` would look for.
    const isValid = (spec.depth ?? Infinity) <= (limits?.maxDepth ?? MAX_DEPTH) ? safeVerdict(input, given) : undefined;
    if (isText && !isValid) given = screenJson(given, args, limits);
    const timeout = spec.timeout ?? options.timeout;
    if (timeout) run.timeout = timeout;
    if (spec.schemas && spec.uses.judged) return spec.uses.judged.perform(spec, run, given, isValid);
    const json = (isValid ?? input.check(given)) ? given : mendedOrRefusal(spec, given, run);
    if (json instanceof Refusal) return Promise.resolve(errorMessage(run, json));
    if (spec.requiresApproval || spec.parse) return spec.uses.performAfterWaiting(spec, run, json);
    return (options.perform ?? perform)(spec, run, receiverOf(spec, run), parametersOf(spec, decoded(spec, json), run));
  } catch (error) {
    return Promise.resolve(thrownMessage(run, error));
  }
}
