import type { Encoding, Run, Runnable } from "../calls/runnable.js";
import type { Json } from "../schema/json-schema.js";
import type { ToolMessage } from "../types/call.js";
import { clip, count, describe, show, showPath } from "../words.js";
import { budgetOf, cutLine } from "./budget.js";
import { type CountedCut, fittedJson, wholeJson } from "./cut.js";
import { parsedOrNothing } from "./data.js";
import { ordinaryJson } from "./fast-paths.js";
import { reportMismatches, sendScalar, unsendable } from "./message.js";
import { planOf } from "./plan.js";
import { ANYTHING, partOrNull, type ResultPart } from "./prune.js";

/** Most callers read only `content`, and parsing would cost more than the writing did. */
const LAZY_DATA: PropertyDescriptor & ThisType<ToolMessage> = {
  enumerable: true,
  configurable: true,
  get() {
    const data = parsedOrNothing(this.content);
    Reflect.set(this, "data", data);
    return data;
  },
  set(value) {
    Reflect.defineProperty(this, "data", { value, writable: true });
  },
};

/** Fills in a message from its `value`, which is pruned to the tool's type and cut to its budget. Throws if it cannot be sent. */
export function encodeResult(spec: Runnable, run: Run, message: ToolMessage): void {
  const { value } = message;
  const { output = ANYTHING } = spec;
  const budget = budgetOf(run, spec);
  if (typeof value !== "object" || value === null) {
    const { takesScalars, takesNull, members } = planOf(output);
    const isNothing = value === undefined || value === null;
    if (isNothing ? takesNull || !members.every(({ required }) => required) : takesScalars)
      sendScalar(spec, run, message);
    else if (!isNothing) unsendable([], `of type ${typeof value}, not ${describe(output)}`);
    else
      unsendable(
        [],
        `${show(value)}, not ${describe(output)}, so add \`| null\` to the return type if that can happen`,
      );
    return;
  }
  const json = ordinaryJson(output, value, budget);
  if (json && json.length <= budget) {
    setJson(message, json);
    return;
  }
  const state: Encoding = { spec, run, budget, attachments: [], mismatches: [] };
  sendData(partOrNull(planOf(output), value, undefined, "", state), message, state);
  finishEncoding(message, state);
}

/** Gives the message what was gathered on the way. */
export function finishEncoding(message: ToolMessage, { spec, run, attachments, mismatches }: Encoding): void {
  spec.uses.untyped?.attach(message, attachments);
  if (mismatches.length > 0) reportMismatches(run, message, mismatches);
}

function setJson(message: ToolMessage, json: string): void {
  message.content = json;
  Object.defineProperty(message, "data", LAZY_DATA);
}

export function refuseEmpty({ foundRequired, mismatches }: Encoding): void {
  const names = mismatches.map(({ path }) => showPath(path));
  if (foundRequired === false) unsendable([], `without any of its required fields, such as ${names.join(", ")}`);
}

function sendData(part: ResultPart, message: ToolMessage, state: Encoding): void {
  const { budget } = state;
  const whole = wholeJson(part, budget, state);
  if (whole !== undefined) {
    setJson(message, whole);
  } else {
    // The length of the line that tells of the cuts depends on the cuts, and they depend on the room that it leaves.
    for (let reserved = 0, isDone = false; !isDone; ) {
      const cuts: CountedCut[] = [];
      const json = fittedJson(part, budget - reserved, state, cuts);
      const line = noteCuts(message, cuts, budget);
      isDone = line.length <= reserved || json.length + line.length <= budget;
      reserved = line.length;
      message.content = (json + line).slice(0, budget);
      message.data = JSON.parse(json) as Json;
    }
  }
  refuseEmpty(state);
}

/** Sets the message's `cut`, and gives the line that tells the model. It names as many cuts as there is room for. */
export function noteCuts(message: ToolMessage, cuts: CountedCut[], budget: number): string {
  const [first] = cuts;
  if (!first) return "";
  message.cut = cuts.map(({ path, kept, total }) => ({ path, kept, total }));
  let length = 0;
  const named = cuts
    .map(({ path, kept, total, unit }) => {
      const place = path.length > 0 ? ` of ${clip(showPath(path), Math.min(60, budget / 8))}` : "";
      return `${kept} of ${count(total, unit)}${place}`;
    })
    .filter((words, index) => {
      length += words.length + 2;
      return index === 0 || length < Math.min(budget / 4, 600);
    });
  const more = cuts.length - named.length;
  return cutLine(named.join("; ") + (more > 0 ? `; and ${count(more, "more cut")}` : ""), first, budget);
}
