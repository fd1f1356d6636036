import { type Fields, remember } from "../../runtime/values.js";
import { appendDelta, type CollectOptions, type EventStream, endReason, neverBegan, readEvents } from "./events.js";

interface ChatCallDelta {
  index?: number;
  id?: string;
  function?: { name?: string; arguments?: string };
}

interface ChatChunk {
  choices?: {
    index?: number;
    finish_reason?: string | null;
    logprobs?: object | null;
    delta?: { content?: string | null; tool_calls?: ChatCallDelta[] | null };
  }[];
}

interface ChatChoiceSoFar {
  message: Fields;
  calls: ChatCallDelta[];
  byIndex: Map<number | undefined, ChatCallDelta>;
  reason?: string;
  logprobs?: Fields;
}

export type CollectedCompletion<Chunk> = Omit<Chunk, "choices" | "object"> & {
  object: "chat.completion";
  choices: {
    index: number;
    finish_reason: string;
    message: {
      role: "assistant";
      content: string | null;
      refusal: string | null;
      tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
    };
  }[];
};

function addChatCall({ calls, byIndex }: ChatChoiceSoFar, { index, ...delta }: ChatCallDelta): void {
  let call = byIndex.get(index);
  // Some servers give every call the same index, or none, so a new id also starts a new call.
  if (!call || (delta.id && call.id && delta.id !== call.id)) {
    call = { type: "function" } as ChatCallDelta;
    calls.push(call);
    byIndex.set(index, call);
  }
  appendDelta(call as Fields, delta);
  if (call.function) call.function.arguments ??= "";
}

function finishChatChoice([index, { message, calls, reason, logprobs }]: [number, ChatChoiceSoFar]): object {
  // The pieces of several calls may be interleaved, so a cut can leave more than the last one unfinished.
  const isCut = !reason || reason === "length";
  const broken = calls.map((call) => isCut && call.function?.arguments === "");
  const finish_reason = endReason(reason, broken, "length", "error");
  return {
    index,
    finish_reason,
    logprobs: logprobs ?? null,
    message: { ...message, ...(calls.length > 0 && { tool_calls: calls }) },
  };
}

/** Turns the stream of `chat.completions.create` into the whole response. One that stops early ends as `length`. */
export async function collectOpenAiChat<Chunk extends { choices: unknown }>(
  stream: EventStream<Chunk>,
  options: CollectOptions = {},
): Promise<CollectedCompletion<Chunk>> {
  const response: Fields = {};
  const choices = new Map<number, ChatChoiceSoFar>();
  await readEvents<ChatChunk>(
    stream,
    options,
    ({ choices: pieces = [], ...rest }) => {
      for (const [key, value] of Object.entries(rest)) if (value) response[key] = value;
      for (const { index = 0, delta, finish_reason, logprobs } of pieces) {
        const choice = remember(choices, index, () => ({
          message: { role: "assistant", content: null, refusal: null },
          calls: [],
          byIndex: new Map<number | undefined, ChatCallDelta>(),
        }));
        const { tool_calls, ...said } = delta ?? {};
        appendDelta(choice.message, said);
        for (const call of tool_calls ?? []) addChatCall(choice, call);
        if (logprobs) choice.logprobs = appendDelta(choice.logprobs ?? {}, logprobs);
        if (finish_reason) choice.reason = finish_reason;
      }
      return pieces.find(({ index }) => !index)?.delta?.content;
    },
    () => [...choices.values()].some(({ reason }) => reason),
  );
  if (choices.size === 0) neverBegan();
  const ordered = [...choices].sort(([one], [other]) => one - other);
  return { ...response, object: "chat.completion", choices: ordered.map(finishChatChoice) } as never;
}
