import type { Encoding, Run, Runnable } from "../calls/runnable.js";
import type { Json } from "../schema/json-schema.js";
import type { Shape } from "../schema/shape.js";
import type { ResourceLink, ToolMessage } from "../types/call.js";
import { show } from "../words.js";
import { budgetOf, setText, textStart } from "./budget.js";
import { type CountedCut, fittedJson } from "./cut.js";
import { encodeResult, finishEncoding, noteCuts, refuseEmpty } from "./encode.js";
import { unsendable } from "./message.js";
import { planOf } from "./plan.js";
import { ANYTHING, partOrNull } from "./prune.js";
import { isToolResult } from "./tool-result.js";

const TEXT: Shape = { type: "string" };
const LINKS: Shape = {
  type: "array",
  items: {
    type: "object",
    properties: { uri: TEXT, name: TEXT, title: TEXT, description: TEXT, mimeType: TEXT, size: { type: "number" } },
    required: ["uri", "name"],
  },
};

/** `encodeResult`, for a function that may return a `toolResult`. */
export function encodeToolResult(spec: Runnable, run: Run, message: ToolMessage): void {
  if (!isToolResult(message.value)) {
    encodeResult(spec, run, message);
    return;
  }
  const { text, data, links } = message.value;
  if (typeof text !== "string") unsendable(["text"], `${show(text)}, not a string`);
  const budget = budgetOf(run, spec);
  const state: Encoding = { spec, run, budget, attachments: [], mismatches: [] };
  const cuts: CountedCut[] = [];
  const fitted = (shape: Shape, value: unknown) =>
    JSON.parse(fittedJson(partOrNull(planOf(shape), value, undefined, "", state), budget, state, cuts));
  if (data !== undefined || spec.output) {
    message.data = fitted(spec.output ?? ANYTHING, data) as Json;
    refuseEmpty(state);
  }
  if (links) {
    const first = cuts.length;
    message.links = fitted(LINKS, links) as ResourceLink[];
    for (const cut of cuts.slice(first)) cut.path.unshift("links");
  }
  const words = text.trim() ? text : "The tool finished.";
  if (cuts.length === 0) setText(message, words, budget);
  else setTextWithCuts(message, words, cuts, budget);
  finishEncoding(message, state);
}

/** The line that tells of the cuts in the data may leave no room for all of the text, and then tells of that too. */
function setTextWithCuts(message: ToolMessage, text: string, cuts: CountedCut[], budget: number): void {
  const lineWith = (kept: number) => {
    const own: CountedCut = { path: [], kept, total: text.length, unit: "character" };
    return noteCuts(message, kept < text.length ? [own, ...cuts] : cuts, budget);
  };
  let kept = text.length;
  while (kept > 0 && kept + lineWith(kept).length > budget) kept = Math.max(0, budget - lineWith(kept).length);
  const start = textStart(text, kept);
  message.content = (start + lineWith(start.length)).slice(0, budget);
}
