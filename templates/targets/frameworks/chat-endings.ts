// On Chat Completions the Agents SDK gives every call the status "completed", and a tool no way to see the response.
import { read } from "../../runtime/values.js";
import { endingOf, isTruncated } from "../providers/ending.js";
import { methodToWrap } from "./wrapped-methods.js";

interface ChatModel {
  getResponse(request: never): Promise<{ output: unknown[]; providerData?: unknown }>;
  getStreamedResponse(request: never): AsyncIterable<{ type: string }>;
}

/** The names of the tools that have been bound. The calls of any others are left as they are. */
const boundNames = /* @__PURE__ */ new Set<unknown>();
const watchedModels = /* @__PURE__ */ new WeakSet<ChatModel>();

const finishReasonIn = (completion: unknown) => read(read(read(completion, "choices"), "0"), "finish_reason");

function markIncomplete(output: unknown[], reason: unknown): void {
  output.forEach((item, index) => {
    const isOurs = read(item, "type") === "function_call" && boundNames.has(read(item, "name"));
    if (isOurs && isTruncated(endingOf(reason), index, output)) Object.assign(item as object, { status: "incomplete" });
  });
}

/**
 * Has the SDK's model mark the calls of these tools that were cut or halted, as the Responses API does. `model` is the
 * class's prototype, because the SDK makes the model itself when an agent only names it.
 */
export function watchChatEndings(model: ChatModel, names: readonly string[]): void {
  for (const name of names) boundNames.add(name);
  if (watchedModels.has(model)) return;
  const getResponse = methodToWrap("@openai/agents", model, "getResponse");
  const getStreamedResponse = methodToWrap("@openai/agents", model, "getStreamedResponse");
  watchedModels.add(model);
  model.getResponse = async function (request) {
    const response = await getResponse.call(this, request);
    markIncomplete(response.output, finishReasonIn(response.providerData));
    return response;
  };
  model.getStreamedResponse = async function* (request) {
    let reason: unknown;
    for await (const event of getStreamedResponse.call(this, request)) {
      if (event.type === "model") reason = finishReasonIn(read(event, "event")) ?? reason;
      if (event.type === "response_done") markIncomplete(read(read(event, "response"), "output") as unknown[], reason);
      yield event;
    }
  };
}
