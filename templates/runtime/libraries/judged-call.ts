// How a call goes when another library's schema judges its arguments.
import { withMemory } from "../arguments/checks.js";
import { explain } from "../arguments/explain.js";
import { parametersOf, receiverOf } from "../arguments/parameters.js";
import { repair } from "../arguments/repair.js";
import { isToolError } from "../calls/errors.js";
import { interruptible } from "../calls/interrupt.js";
import { passesThrough, report, safely, thrownMessage } from "../calls/messages.js";
import { perform } from "../calls/perform.js";
import { accept } from "../calls/run.js";
import type { Features, Run, Runnable } from "../calls/runnable.js";
import { mapValues } from "../schema/walk.js";
import type { Issue } from "../types/call.js";
import type { Fields } from "../values.js";
import { invalidArguments, MAX_ISSUES } from "../words.js";
import { cloneData, type Judging, judgeValue, type Soon, whenReady } from "./judge.js";
import type { Judge } from "./judge-spec.js";
import { schemaPartAt } from "./schema-parts.js";
import { withoutFormats } from "./verdict.js";

interface Accepted {
  /** As the model sent them, with any repairs. */
  json: unknown;
  args: Fields;
}

const loadedJudges = /* @__PURE__ */ new WeakMap<object, Record<string, Judge>>();

function loadJudge(judge: Judge): Judge {
  const schema = (judge.steps ?? []).reduce((whole, step) => schemaPartAt(whole, step), judge.schema);
  if (!schema) throw new TypeError("A schema has changed since the tools were generated. Run toolcast again.");
  return { ...judge, schema: Symbol.for("TypeBox.Kind") in Object(schema) ? withoutFormats(schema) : schema };
}

function judgesOf({ schemas }: Runnable): Record<string, Judge> {
  const load = schemas as NonNullable<typeof schemas>;
  let judges = loadedJudges.get(load);
  if (!judges) {
    judges = mapValues(load(), loadJudge);
    loadedJudges.set(load, judges);
  }
  return judges;
}

/** With a `parse`, `accept` repairs what it can and refuses nothing. */
const repairedFor = (spec: Runnable, json: unknown, run: Run) => accept({ ...spec, parse: (same) => same }, json, run);

function judgeArguments(spec: Runnable, given: unknown, run: Run, judging: Judging): Soon<Accepted> {
  const { call, repairs } = run;
  const judge = (json: unknown, mayRepair: boolean): Soon<Accepted> =>
    whenReady(judgeValue(judging, spec.input, json), ({ value, issues: found }) => {
      const isOutside = found.length === 0 && spec.allows?.(json) === false;
      const issues = isOutside ? withMemory(() => explain(spec.input, json)) : found;
      if (issues.length === 0) return { json, args: value as Fields };
      const before = repairs.length;
      const mended = mayRepair ? repairedFor(spec, json, run) : json;
      if (repairs.length > before) return judge(mended, false);
      throw invalidArguments(issues.slice(0, MAX_ISSUES));
    });
  return judge(call.nullMeansAbsent ? withMemory(() => repair(spec, given, run)) : given, true);
}

/** What each review found, until the real call takes it. */
const reviewed = /* @__PURE__ */ new WeakMap<object, { question: string; accepted: Accepted; repairs: Issue[] }>();

/** A call that was reviewed is not judged again, so its function receives the very values that were approved. */
function judgeOnce(spec: Runnable, given: unknown, run: Run, judging: Judging): Soon<Accepted> {
  const { reviewFor, consult } = run.options;
  const earlier = consult && reviewed.get(consult);
  if (!reviewFor && !earlier) return judgeArguments(spec, given, run, judging);
  const question = JSON.stringify([spec.name, given, run.call.nullMeansAbsent]);
  if (consult) reviewed.delete(consult);
  if (earlier?.question === question) {
    run.repairs.push(...earlier.repairs);
    return earlier.accepted;
  }
  return whenReady(judgeArguments(spec, given, run, judging), (accepted) => {
    if (reviewFor) reviewed.set(reviewFor, { question, accepted, repairs: run.repairs });
    return accepted;
  });
}

function performAccepted(spec: Runnable, run: Run, { json, args }: Accepted) {
  if (spec.requiresApproval) return spec.uses.performAfterWaiting(spec, run, json, { args, shown: cloneData(args) });
  return (run.options.perform ?? perform)(spec, run, receiverOf(spec, run), parametersOf(spec, args, run));
}

export const judged: NonNullable<Features["judged"]> = {
  perform(spec, run, given, fitsInput) {
    const threw = (error: unknown) => {
      if (passesThrough(run, error)) throw error;
      if (!isToolError(error)) report(run, error);
    };
    const accepted = judgeOnce(spec, given, run, {
      judges: judgesOf(spec),
      classes: spec.classes,
      mayWait: true,
      passed: fitsInput ? spec.input : undefined,
      threw,
    });
    if (!(accepted instanceof Promise)) return performAccepted(spec, run, accepted);
    accepted.catch(() => {});
    return (run.context?.signal ? (interruptible(run, () => accepted) as typeof accepted) : accepted)
      .then((ready) => performAccepted(spec, run, ready))
      .catch((error) => thrownMessage(run, error));
  },

  validate(spec, run, given) {
    const refuse = (): never => {
      throw new TypeError(`The schema of ${spec.name} is asynchronous, so use invoke or execute rather than validate.`);
    };
    // zod throws this error when a rule gives a promise during a synchronous parse.
    const threw = (error: unknown) => /promise|async/i.test(`${(error as Error | undefined)?.message}`) && refuse();
    const accepted = judgeArguments(spec, given, run, {
      judges: judgesOf(spec),
      classes: spec.classes,
      mayWait: false,
      threw,
    });
    if (!(accepted instanceof Promise)) return accepted.args;
    safely(() => accepted);
    return refuse();
  },
};
