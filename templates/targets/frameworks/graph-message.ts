// What a LangChain message shows about the response that it came from.
import { parsedOrNothing } from "../../runtime/results/data.js";
import { read } from "../../runtime/values.js";
import { type Ending, endingOfStatus, isTruncated } from "../providers/ending.js";
import { methodToWrap } from "./wrapped-methods.js";

/** Each chat model keeps its own API's word for how a response ended, under its own key. */
const REASON_KEYS = ["finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason", "status"];

/** In camel case, as LangChain gives a field back so from a checkpoint. */
const CUT_OFF_KEY = "toolcastCutOff";

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The latest message in a graph's state that made the call with this id, and the call's place among its calls. */
export function findCall(state: unknown, id: string | undefined): { message: unknown; index: number } | undefined {
  const messages = listOf(read(state, "messages") ?? state);
  for (let at = messages.length - 1; at >= 0; at--) {
    const index = listOf(read(messages[at], "tool_calls")).findIndex((call) => read(call, "id") === id);
    if (index !== -1) return { message: messages[at], index };
  }
  return undefined;
}

/** None if the message does not say, as when its stream broke off. */
function endingsOf(message: unknown): Ending[] {
  const metadata = read(message, "response_metadata");
  const detail = read(read(metadata, "incomplete_details"), "reason");
  const reasons = [metadata, read(metadata, "messageStop"), read(message, "additional_kwargs")].flatMap((holder) =>
    REASON_KEYS.map((key) => read(holder, key)),
  );
  // LangChain's own "other" is any reason that it does not know, while Gemini's is a halt.
  const normalized = read(metadata, "normalized_finish_reason");
  if (normalized !== "other") reasons.push(normalized);
  return reasons.filter(Boolean).map((reason) => endingOfStatus(reason, detail));
}

/** The text under `key` in the pieces of one call. Only the first piece is sure to have the call's id. */
function joinedText(pieces: unknown, id: unknown, key: string): string | undefined {
  const first = listOf(pieces).find((piece) => read(piece, "id") === id);
  const index = read(first, "index");
  const texts = listOf(pieces)
    .filter((piece) =>
      read(piece, "id") ? read(piece, "id") === id : index !== undefined && read(piece, "index") === index,
    )
    .map((piece) => read(piece, key))
    .filter((text) => typeof text === "string");
  return texts.length > 0 ? texts.join("") : undefined;
}

/** The arguments as the model wrote them, wherever the message still has them: each chat model has its own place. */
function rawArguments(message: unknown, id: unknown): string | undefined {
  const content = read(message, "content");
  const openAiCalls = listOf(read(read(message, "additional_kwargs"), "tool_calls")).map((call) => ({
    id: read(call, "id"),
    index: read(call, "index"),
    args: read(read(call, "function"), "arguments"),
  }));
  return (
    joinedText(read(message, "tool_call_chunks"), id, "args") ??
    joinedText(openAiCalls, id, "args") ??
    joinedText(content, id, "input") ??
    joinedText(content, id, "args")
  );
}

/**
 * Whether the call at this place in a message was cut off, or its response halted. LangChain closes the JSON of a call
 * that was cut, so its `args` do not show it.
 */
export function wasCutOff(message: unknown, index: number): boolean {
  const calls = listOf(read(message, "tool_calls"));
  const id = read(calls[index], "id");
  if (listOf(read(read(message, "lc_kwargs"), CUT_OFF_KEY)).includes(id)) return true;
  const endings = endingsOf(message);
  const text = rawArguments(message, id);
  if (text?.trim() && parsedOrNothing(text) === undefined) return true;
  // A call without arguments has no text either, but then its stream says how it ended.
  if (text?.trim() === "" && endings.length === 0) endings.push("cut");
  return endings.some((ending) => isTruncated(ending, index, calls));
}

function cutOffIds(this: object): unknown[] | undefined {
  const calls = listOf(read(this, "tool_calls"));
  const ids = calls.filter((_, index) => wasCutOff(this, index)).map((call) => read(call, "id"));
  return ids.length > 0 ? ids : undefined;
}

const watchedChunks = /* @__PURE__ */ new WeakSet<object>();

/**
 * A graph's state drops the chunks of a streamed message, which with some models are the only sign that the stream
 * broke off. Its reducer asks the message for its type and then copies the other fields, which checkpoints keep too.
 * So `getType`, on the prototype of such messages, adds a field that names the calls that were cut off.
 */
export function watchChunks(prototype: { getType(): unknown }): void {
  if (watchedChunks.has(prototype)) return;
  const getType = methodToWrap("@langchain/core", prototype, "getType");
  watchedChunks.add(prototype);
  prototype.getType = function () {
    if (listOf(read(this, "tool_call_chunks")).length > 0) {
      Reflect.defineProperty(this, CUT_OFF_KEY, { get: cutOffIds, enumerable: true, configurable: true });
    }
    return getType.call(this);
  };
}

/** Whether the message came from Chat Completions, which refuses a result that holds more than text. */
export function isFromChatCompletions(message: unknown): boolean {
  const metadata = read(message, "response_metadata");
  return (
    read(metadata, "finish_reason") !== undefined &&
    !/google|anthropic|bedrock/.test(String(read(metadata, "model_provider")))
  );
}
