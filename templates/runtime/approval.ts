import { decode } from "./decode.js";
import { Refusal } from "./errors.js";
import { callbackContext, passesThrough, report } from "./messages.js";
import type { Run, Runnable } from "./runnable.js";
import type { Approve } from "./types.js";
import { type Fields, read } from "./values.js";

/** Rejects unless an approver answers `true`. `json` is a copy, so nothing the approver does can change what runs. */
export async function seekApproval({ input, parse }: Runnable, run: Run, json: unknown): Promise<void> {
  const { id, name, context, options } = run;
  const error: Refusal["error"] = { kind: "denied" };
  try {
    const approve = read(options, "approve") ?? read(context, "approve");
    const args = (parse ? await parse(json) : decode(input, json)) as Fields;
    const answer = (approve as Approve | undefined)?.call(context, { id, name, args }, callbackContext(run));
    if ((await answer) === true) return;
  } catch (cause) {
    if (passesThrough(run, cause)) throw cause;
    report(run, cause);
    error.cause = cause;
  }
  throw new Refusal(error, "The call needs approval and was denied, so the tool did not run.");
}
