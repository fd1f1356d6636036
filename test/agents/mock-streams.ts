// Each provider's streaming wire format, and a loopback server that speaks it to the provider's real SDK.

import * as http from "node:http";
import { ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { EventStreamCodec } from "@smithy/core/event-streams";
import { onTestFinished } from "vitest";
import { APIS, SEAL } from "../providers/mock-api.js";
import { listen } from "../support/loopback.js";

const sse = (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

function eventFrame(event) {
  const [[type, body]] = Object.entries(event);
  const headers = {
    ":message-type": { type: "string", value: "event" },
    ":event-type": { type: "string", value: type },
  };
  return codec.encode({ headers, body: Buffer.from(JSON.stringify(body)) });
}

/** The SDK's client, for a server that answers each request with the next list of events. */
export async function streamingClient(target, replies) {
  const { frame = sse, type = "text/event-stream" } = STREAMS[target];
  const requests = [];
  const server = (APIS[target].protocol ?? http).createServer(async (request, response) => {
    requests.push(JSON.parse(Buffer.concat(await request.toArray()).toString()));
    response.writeHead(200, { "content-type": type });
    for (const event of replies[requests.length - 1]) response.write(frame(event));
    response.end();
  });
  const url = await listen(server);
  onTestFinished(() => void server.close());
  return { client: APIS[target].client(url), requests };
}

const halves = (text) => [text.slice(0, 5), text.slice(5)];
const WORDS = ["On ", "it."];
const request = { model: "m", messages: [{ role: "user", content: "Go." }], stream: true };

/**
 * For each target: `open` starts the SDK's stream, and `events` is a reply that thinks, says "On it." and then makes
 * one `note` call for each JSON text. `cut` is the reason that the API gives at a token limit.
 */
export const STREAMS = {
  "openai-chat": {
    open: (client) => client.chat.completions.create(request),
    cut: "length",
    events(calls, finish_reason = "tool_calls") {
      const chunk = (delta, rest) => ({ id: "r1", choices: [{ index: 0, delta, finish_reason: null, ...rest }] });
      return [
        chunk({ role: "assistant", content: null, reasoning_content: SEAL }),
        ...WORDS.map((content) => chunk({ content })),
        ...calls.flatMap((json, index) => [
          chunk({
            tool_calls: [{ index, id: `c${index}`, type: "function", function: { name: "note", arguments: "" } }],
          }),
          ...halves(json).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
        ]),
        chunk({}, { finish_reason }),
      ];
    },
  },
  "openai-responses": {
    open: (client) => client.responses.create({ model: "m", input: "Go.", stream: true }),
    cut: "incomplete",
    events(calls, status = "completed") {
      const output = [
        { type: "reasoning", id: "rs", summary: [], encrypted_content: SEAL },
        { type: "message", role: "assistant", content: [{ type: "output_text", text: "On it.", annotations: [] }] },
        ...calls.map((json, at) => ({ type: "function_call", call_id: `c${at}`, name: "note", arguments: json })),
      ];
      const pieces = (item, output_index) =>
        item.type === "message"
          ? WORDS.map((delta) => ({ type: "response.output_text.delta", output_index, delta }))
          : halves(item.arguments ?? "").map((delta) => ({
              type: "response.function_call_arguments.delta",
              output_index,
              delta,
            }));
      return [
        { type: "response.created", response: { id: "r1", status: "in_progress", output: [] } },
        ...output.flatMap((item, output_index) => [
          { type: "response.output_item.added", output_index, item: { ...item, ...(item.name && { arguments: "" }) } },
          ...pieces(item, output_index),
          { type: "response.output_item.done", output_index, item },
        ]),
        { type: `response.${status}`, response: { id: "r1", status, output } },
      ];
    },
  },
  anthropic: {
    open: (client) => client.messages.create({ ...request, max_tokens: 9 }),
    cut: "max_tokens",
    events(calls, stop_reason = "tool_use") {
      const blocks = [
        [{ type: "thinking", thinking: "", signature: "" }, [{ type: "signature_delta", signature: SEAL }]],
        [{ type: "text", text: "" }, WORDS.map((text) => ({ type: "text_delta", text }))],
        ...calls.map((json, at) => [
          { type: "tool_use", id: `c${at}`, name: "note", input: {} },
          halves(json).map((partial_json) => ({ type: "input_json_delta", partial_json })),
        ]),
      ];
      const message = {
        id: "r1",
        type: "message",
        role: "assistant",
        content: [],
        stop_reason: null,
        usage: { input_tokens: 3 },
      };
      return [
        { type: "message_start", message },
        ...blocks.flatMap(([content_block, deltas], index) => [
          { type: "content_block_start", index, content_block },
          ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
          { type: "content_block_stop", index },
        ]),
        { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 7 } },
      ];
    },
  },
  gemini: {
    open: (client) => client.models.generateContentStream({ model: "m", contents: "Go." }),
    cut: "MAX_TOKENS",
    sendsWholeCalls: true,
    events(calls, finishReason = "STOP") {
      const chunk = (part, rest) => ({ candidates: [{ content: { role: "model", parts: [part] }, ...rest }] });
      return [
        chunk({ text: "Hm.", thought: true }),
        ...WORDS.map((text) => chunk({ text })),
        ...calls.map((json) =>
          chunk({ functionCall: { name: "note", args: JSON.parse(json) }, thoughtSignature: SEAL }),
        ),
        chunk({ text: "" }, { finishReason }),
      ];
    },
  },
  "gemini-interactions": {
    open: (client) => client.interactions.create({ model: "m", input: "Go.", stream: true }),
    cut: "incomplete",
    events(calls, status = "requires_action") {
      const steps = [
        [{ type: "thought" }, [{ type: "thought_signature", signature: SEAL }]],
        [{ type: "model_output" }, WORDS.map((text) => ({ type: "text", text }))],
        ...calls.map((json, at) => [
          { type: "function_call", id: `c${at}`, name: "note", arguments: {} },
          halves(json).map((piece) => ({ type: "arguments_delta", arguments: piece })),
        ]),
      ];
      return [
        { event_type: "interaction.created", interaction: { id: "r1", status: "in_progress" } },
        ...steps.flatMap(([step, deltas], index) => [
          { event_type: "step.start", index, step },
          ...deltas.map((delta) => ({ event_type: "step.delta", index, delta })),
          { event_type: "step.stop", index },
        ]),
        { event_type: "interaction.completed", interaction: { id: "r1", status } },
      ];
    },
  },
  bedrock: {
    open: (client) => client.send(new ConverseStreamCommand({ modelId: "m", messages: [] })),
    frame: eventFrame,
    type: "application/vnd.amazon.eventstream",
    cut: "max_tokens",
    events(calls, stopReason = "tool_use") {
      const blocks = [
        [undefined, [{ reasoningContent: { text: "Hm." } }, { reasoningContent: { signature: SEAL } }]],
        [undefined, WORDS.map((text) => ({ text }))],
        ...calls.map((json, at) => [
          { toolUse: { toolUseId: `c${at}`, name: "note" } },
          halves(json).map((input) => ({ toolUse: { input } })),
        ]),
      ];
      return [
        { messageStart: { role: "assistant" } },
        ...blocks.flatMap(([start, deltas], contentBlockIndex) => [
          ...(start ? [{ contentBlockStart: { contentBlockIndex, start } }] : []),
          ...deltas.map((delta) => ({ contentBlockDelta: { contentBlockIndex, delta } })),
          { contentBlockStop: { contentBlockIndex } },
        ]),
        { messageStop: { stopReason } },
      ];
    },
  },
  ollama: {
    open: (client) => client.chat(request),
    frame: (event) => `${JSON.stringify(event)}\n`,
    type: "application/x-ndjson",
    cut: "length",
    sendsWholeCalls: true,
    events(calls, done_reason = "stop") {
      const chunk = (message) => ({ message: { role: "assistant", content: "", ...message }, done: false });
      return [
        chunk({ thinking: SEAL }),
        ...WORDS.map((content) => chunk({ content })),
        ...calls.map((json) => chunk({ tool_calls: [{ function: { name: "note", arguments: JSON.parse(json) } }] })),
        { ...chunk({}), done: true, done_reason },
      ];
    },
  },
};
