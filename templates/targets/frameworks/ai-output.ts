// The AI SDK keeps one output for a call. It goes to the interface, and `toModelOutput` makes the model's text from it.

import { startRun } from "../../runtime/calls/messages.js";
import { optionsOf } from "../../runtime/registry/registry.js";
import { budgetOf } from "../../runtime/results/budget.js";
import { sentParts } from "../../runtime/results/data.js";
import { specBehind } from "../../runtime/tools/tool.js";
import type { ToolMessage } from "../../runtime/types/call.js";
import type { AnyTool } from "../../runtime/types/tool.js";
import { read, without } from "../../runtime/values.js";
import type { Surroundings } from "./execute.js";
import { resultData } from "./result.js";

/** The output of a call whose Blobs are sent along. It is plain JSON, as the SDK stores it and sends it to the browser. */
export interface MediaOutput {
  type: "toolcast-media";
  content: object[];
}

/** A preliminary output of a tool that reports progress. */
export interface ProgressOutput {
  type: "progress";
  progress: number;
  total?: number;
  message?: string;
}

/** What the model reads where that is more than the data: a `text` in its place, or an `ending` after its JSON. */
interface Wording {
  text?: string;
  ending?: string;
}

/** Where an output came from. */
interface Source {
  tool: AnyTool;
  registry: object;
}

const WORDING_KEY = "~model";

/** By output, or for a scalar one by the call's input. */
const wordings = /* @__PURE__ */ new WeakMap<object, Wording>();

const wholeLists = /* @__PURE__ */ new WeakSet<object>();

const MAY_BE_CUT = "\n[Cut: perhaps. This list is long, so it may not be whole. Ask narrowly to check.]";

const isContainer = (value: unknown): value is object => typeof value === "object" && value !== null;
const isMediaOutput = (output: unknown): output is MediaOutput => read(output, "type") === "toolcast-media";

/** The object in an output that can hold one more key and keep its type: the output, or else its last item. */
function holderIn(output: unknown): Record<string, unknown> | undefined {
  const holder = Array.isArray(output) ? output[output.length - 1] : output;
  return isContainer(holder) && !Array.isArray(holder) ? (holder as Record<string, unknown>) : undefined;
}

function withHolder(output: unknown, holder: object): unknown {
  return Array.isArray(output) ? [...output.slice(0, -1), holder] : holder;
}

/** A successful call's data, as the SDK's output. */
export function outputFor(message: ToolMessage, input: unknown): unknown {
  const { content } = message;
  const data = resultData(message);
  const holder = holderIn(data);
  // A tool may pass on a stranger's JSON, which must not become parts that the SDK would fetch, or the model's text.
  if (isMediaOutput(data) || (holder && WORDING_KEY in holder)) return content;
  const { cutLine, hasOwnText } = sentParts(message);
  if (Array.isArray(data) && !cutLine) wholeLists.add(data);
  if (data === content || !(cutLine || hasOwnText)) return data;
  if (typeof data === "string" && !hasOwnText) return content;

  const wording: Wording = hasOwnText ? { text: content } : { ending: `\n${cutLine}` };
  const output = holder ? withHolder(data, { ...holder }) : Array.isArray(data) ? [...data] : data;
  const key = isContainer(output) ? output : input;
  if (isContainer(key)) wordings.set(key, wording);
  // A chat comes back from the browser in its next request, so the wording is stored with the output.
  if (holder && !("toJSON" in holder)) {
    Object.defineProperty(holderIn(output), "toJSON", { value: () => ({ ...holder, [WORDING_KEY]: wording }) });
  } else if (!hasOwnText && Array.isArray(data) && typeof data[0] === "string") {
    Object.defineProperty(output, "toJSON", { value: () => [...data, cutLine] });
  }
  return output;
}

/**
 * Parts for a provider that is not known. The SDK maps a result's parts and hands them on. A provider that takes media
 * then converts each, while one for Chat Completions writes the list as JSON text. So the media are there only in the
 * mapped list, and its JSON, when it stands alone, leaves them out. Any copy, such as the SDK's `response.messages`, holds the text alone.
 */
function mediaIfConverted(parts: object[]): object[] {
  const text = parts.slice(0, 1);
  const map = (convert: (part: object) => object) =>
    Object.defineProperty(parts.map(convert), "toJSON", {
      // A gateway is sent the whole prompt as JSON, in which the list has a key.
      value: (key: string) => (key ? parts.map(convert) : text),
    });
  return Object.defineProperty([...text], "map", { value: map });
}

/**
 * Whether a stored list had no place for the line that says what was cut, and is as long as one that was. A list is cut
 * at whole items, so one of large items may end far short of the budget. The item that was lost is taken to be at most
 * twice the size of the last.
 */
function mayHaveBeenCut(output: unknown, { tool, registry }: Source): boolean {
  if (!Array.isArray(output) || wholeLists.has(output) || holderIn(output) || typeof output[0] === "string")
    return false;
  const budget = budgetOf(startRun(tool, undefined, optionsOf(registry)), specBehind(read(tool, "execute")));
  const room = budget - JSON.stringify(output).length;
  return output.length > 0 && room < MAY_BE_CUT.length + 2 * JSON.stringify(output[output.length - 1]).length;
}

/** What the model reads of an output, whether that is fresh or has been stored. */
export function modelOutput(
  { output, input }: { output: unknown; input?: unknown },
  takesMedia: boolean | undefined,
  source: Source,
): { type: string; value: unknown } {
  if (isMediaOutput(output)) {
    if (takesMedia === false) return { type: "text", value: read(output.content[0], "text") };
    return { type: "content", value: takesMedia ? output.content : mediaIfConverted(output.content) };
  }
  const holder = holderIn(output);
  const { [WORDING_KEY]: stored, ...fields } = holder ?? {};
  const key = isContainer(output) ? output : input;
  const wording = (isContainer(key) && wordings.get(key)) || (stored as Wording | undefined);
  if (wording) {
    const data = holder ? withHolder(output, fields) : Array.isArray(output) ? [...output] : output;
    return { type: "text", value: wording.text ?? JSON.stringify(data) + wording.ending };
  }
  if (mayHaveBeenCut(output, source)) return { type: "text", value: JSON.stringify(output) + MAY_BE_CUT };
  // Providers refuse blank text, so that goes as JSON.
  return { type: typeof output === "string" && output.trim() ? "text" : "json", value: output };
}

/** The callbacks that make preliminary outputs of a call's partial results and progress. */
export const updatesTo = (send?: (output: unknown) => void): Pick<Surroundings, "onPartial" | "progress"> => ({
  onPartial: ({ data }) => send?.(data),
  progress: (update) =>
    send?.({ type: "progress", ...without(update, ["toolCallId", "name"]) } satisfies ProgressOutput),
});

/** The outputs that `run` sends while it works, and then the one that it gives. The SDK takes the last for the result. */
export async function* streamOutputs(
  run: (send: (output: unknown) => void) => Promise<unknown>,
): AsyncGenerator<unknown, void, undefined> {
  const queue: unknown[] = [];
  let isDone = false;
  let wake = () => {};
  const result = run((output) => {
    if (!isDone) queue.push(output);
    wake();
  });
  const finish = () => {
    isDone = true;
    wake();
  };
  result.then(finish, finish);
  while (queue.length > 0 || !isDone) {
    if (queue.length > 0) yield* queue.splice(0);
    else
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
  }
  yield await result;
}
