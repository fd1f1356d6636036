import { decode } from "../arguments/decode.js";
import { copyJson } from "../arguments/json.js";
import { decoded, parametersOf, receiverOf } from "../arguments/parameters.js";
import type { ToolMessage } from "../types/call.js";
import type { Approve, CallContext } from "../types/context.js";
import { type Fields, read } from "../values.js";
import { Refusal } from "./errors.js";
import { interruptible } from "./interrupt.js";
import { callbackContext, passesThrough, report, thrownMessage } from "./messages.js";
import { perform } from "./perform.js";
import type { Judged, Run, Runnable } from "./runnable.js";

/** Performs a call that must first wait for another library's schema, or for approval. It never rejects. */
export async function performAfterWaiting(
  spec: Runnable,
  run: Run,
  json: unknown,
  judged?: Judged,
): Promise<ToolMessage> {
  try {
    const { parse, requiresApproval } = spec;
    const forApproval = requiresApproval && copyJson(json, run.options.limits);
    // These come first, so that nobody is asked about a call that lacks an injected value.
    const self = receiverOf(spec, run);
    const values = parse
      ? [await interruptible(run, () => parse(json))]
      : parametersOf(spec, judged?.args ?? decoded(spec, json), run);
    if (requiresApproval) await interruptible(run, () => seekApproval(spec, run, forApproval, judged));
    return (run.options.perform ?? perform)(spec, run, self, values);
  } catch (error) {
    return thrownMessage(run, error);
  }
}

/** Rejects unless an approver answers `true`. `json` is a copy, so nothing the approver does can change what runs. */
async function seekApproval(
  { input, parse, classes }: Runnable,
  run: Run,
  json: unknown,
  judged?: Judged,
): Promise<void> {
  const { id, name, context, options } = run;
  const error: NonNullable<ToolMessage["error"]> = { kind: "denied" };
  try {
    const approve = read(options, "approve") ?? read(context, "approve");
    const onPending = read(context, "onPending") as CallContext["onPending"];
    const asCalled = JSON.stringify(json);
    const question = JSON.stringify([id, name, asCalled]);
    const call = {
      id,
      name,
      args: (judged?.shown ?? (parse ? await parse(json) : decode(input, json, classes))) as Fields,
    };
    const ask = async () => (approve as Approve).call(context, call, callbackContext(run));
    let answer = await (approve ? (options.consult?.(question, ask) ?? ask()) : onPending && "ask");
    if (answer === "ask" && onPending) answer = await onPending.call(context, call, callbackContext(run), asCalled);
    if (answer === true) return;
    if (answer === "ask") Object.assign(error, { kind: "pending", pending: call });
  } catch (cause) {
    if (passesThrough(run, cause)) throw cause;
    report(run, cause);
    error.cause = cause;
  }
  const outcome = error.pending
    ? "is waiting for approval, so the tool has not run yet"
    : "needs approval and was denied, so the tool did not run";
  throw new Refusal(error, `The call ${outcome}.`);
}
