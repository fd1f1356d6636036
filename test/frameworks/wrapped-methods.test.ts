import { expect, test } from "vitest";
import { watchChatEndings } from "../../templates/targets/frameworks/chat-endings.js";
import { watchChunks } from "../../templates/targets/frameworks/graph-message.js";

test("a framework that has renamed a method which a guard wraps is refused, each time", () => {
  const [chunk, model] = [{}, { getResponse() {} }];
  for (let time = 0; time < 2; time++) {
    expect(() => watchChunks(chunk)).toThrow("@langchain/core has no getType");
    expect(() => watchChatEndings(model, [])).toThrow("@openai/agents has no getStreamedResponse");
  }
});
