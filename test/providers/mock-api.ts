// Each provider's wire format, and a loopback server that speaks it to the provider's real SDK.

import * as http from "node:http";
import * as http2 from "node:http2";
import Anthropic from "@anthropic-ai/sdk";
import { BedrockRuntimeClient } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { onTestFinished } from "vitest";
import { listen } from "../support/loopback.js";

/** Answers each request with the next reply, and keeps the requests' bodies. */
export async function startMock(replies, { createServer } = http) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(JSON.parse(Buffer.concat(await request.toArray()).toString()));
    const reply = replies[requests.length - 1];
    response.writeHead(reply ? 200 : 400, { "content-type": "application/json" });
    response.end(JSON.stringify(reply ?? { message: "The script has no more replies." }));
  });
  const url = await listen(server);
  onTestFinished(() => void server.close());
  return { url, requests };
}

const apiKey = "test-key";
const openAi = (baseURL) => new OpenAI({ baseURL, apiKey, maxRetries: 0 });
const google = (baseUrl) => new GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl } });
const withIds = (calls) => calls.map(([name, args], index) => ({ id: `c${index}`, name, args }));

/** Stands for what a model's turn must keep when it is sent back: a signature, or encrypted reasoning. */
export const SEAL = "c2VhbGVk";

/**
 * For each target: `ask` names the fixture's loop; `calls` is a reply that makes calls, given as `[name, args]`,
 * and ends for this reason; `answer` is a last reply; `results` reads the tool results in a request.
 */
export const APIS = {
  "openai-chat": {
    ask: "askOpenAiChat",
    client: openAi,
    cut: ["length"],
    halted: ["content_filter"],
    calls(calls, finish_reason = "tool_calls") {
      const tool_calls = withIds(calls).map(({ id, name, args }) => ({
        id,
        type: "function",
        function: { name, arguments: JSON.stringify(args) },
      }));
      return { choices: [{ index: 0, finish_reason, message: { role: "assistant", content: null, tool_calls } }] };
    },
    answer: (content) => ({ choices: [{ index: 0, finish_reason: "stop", message: { role: "assistant", content } }] }),
    results: ({ messages }) =>
      messages.filter((one) => one.role === "tool").map((one) => ({ id: one.tool_call_id, text: one.content })),
  },
  "openai-responses": {
    ask: "askOpenAiResponses",
    client: openAi,
    sealed: true,
    cut: ["incomplete"],
    halted: ["failed", "cancelled"],
    calls: (calls, status = "completed") => ({
      object: "response",
      status,
      output: [
        { type: "reasoning", id: "rs", summary: [], encrypted_content: SEAL },
        ...withIds(calls).map(({ id, name, args }) => ({
          type: "function_call",
          id: `fc_${id}`,
          call_id: id,
          name,
          arguments: JSON.stringify(args),
        })),
      ],
    }),
    answer: (text) => ({
      object: "response",
      status: "completed",
      output: [{ type: "message", role: "assistant", content: [{ type: "output_text", text, annotations: [] }] }],
    }),
    results: ({ input }) =>
      input.filter((one) => one.type === "function_call_output").map((one) => ({ id: one.call_id, text: one.output })),
  },
  anthropic: {
    ask: "askAnthropic",
    client: (baseURL) => new Anthropic({ baseURL, apiKey, maxRetries: 0 }),
    sealed: true,
    flagsErrors: true,
    cut: ["max_tokens", "model_context_window_exceeded"],
    halted: ["refusal", "schema_enforcement_failed"],
    calls: (calls, stop_reason = "tool_use") => ({
      role: "assistant",
      stop_reason,
      content: [
        { type: "thinking", thinking: "", signature: SEAL },
        ...withIds(calls).map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args })),
      ],
    }),
    answer: (text) => ({ role: "assistant", stop_reason: "end_turn", content: [{ type: "text", text }] }),
    results: ({ messages }) =>
      messages.at(-1).content.map((one) => ({ id: one.tool_use_id, text: one.content, failed: one.is_error })),
  },
  gemini: {
    ask: "askGemini",
    client: google,
    sealed: true,
    flagsErrors: true,
    cut: ["MAX_TOKENS"],
    halted: ["SAFETY", "MALFORMED_FUNCTION_CALL"],
    calls(calls, finishReason = "STOP") {
      const parts = withIds(calls).map((functionCall, index) => ({
        functionCall,
        ...(index === 0 && { thoughtSignature: SEAL }),
      }));
      return { candidates: [{ finishReason, content: { role: "model", parts } }] };
    },
    answer: (text) => ({ candidates: [{ finishReason: "STOP", content: { role: "model", parts: [{ text }] } }] }),
    results: ({ contents }) =>
      contents.at(-1).parts.map(({ functionResponse: { id, response, parts } }) => ({
        id,
        text: response.output ?? response.error,
        failed: "error" in response || undefined,
        parts,
      })),
  },
  "gemini-interactions": {
    ask: "askGeminiInteractions",
    client: google,
    flagsErrors: true,
    cut: ["incomplete", "budget_exceeded"],
    halted: ["failed", "cancelled"],
    calls: (calls, status = "requires_action") => ({
      id: "i0",
      status,
      steps: withIds(calls).map(({ id, name, args }) => ({ type: "function_call", id, name, arguments: args })),
    }),
    answer: (text) => ({
      id: "i1",
      status: "completed",
      steps: [{ type: "model_output", content: [{ type: "text", text }] }],
    }),
    results: ({ input }) => input.map((one) => ({ id: one.call_id, text: one.result, failed: one.is_error })),
  },
  bedrock: {
    ask: "askBedrock",
    protocol: http2,
    client: (endpoint) =>
      new BedrockRuntimeClient({
        endpoint,
        region: "us-east-1",
        defaultsMode: "standard",
        maxAttempts: 1,
        credentials: { accessKeyId: "test", secretAccessKey: "test" },
      }),
    sealed: true,
    flagsErrors: true,
    cut: ["max_tokens", "model_context_window_exceeded"],
    halted: ["guardrail_intervened", "malformed_tool_use"],
    calls(calls, stopReason = "tool_use") {
      const uses = withIds(calls).map(({ id, name, args }) => ({ toolUse: { toolUseId: id, name, input: args } }));
      const content = [{ reasoningContent: { reasoningText: { text: "", signature: SEAL } } }, ...uses];
      return { stopReason, output: { message: { role: "assistant", content } } };
    },
    answer: (text) => ({ stopReason: "end_turn", output: { message: { role: "assistant", content: [{ text }] } } }),
    results: ({ messages }) =>
      messages.at(-1).content.map(({ toolResult: { toolUseId, content, status } }) => ({
        id: toolUseId,
        text: content[0].text,
        failed: status && status === "error",
        parts: content.length > 1 ? content.slice(1) : undefined,
      })),
  },
  ollama: {
    ask: "askOllama",
    client: (host) => new Ollama({ host }),
    cut: ["length"],
    halted: [],
    calls(calls, done_reason = "stop") {
      const tool_calls = withIds(calls).map(({ id, name, args }) => ({ id, function: { name, arguments: args } }));
      return { done: true, done_reason, message: { role: "assistant", content: "", tool_calls } };
    },
    answer: (content) => ({ done: true, done_reason: "stop", message: { role: "assistant", content } }),
    results: ({ messages }) =>
      messages
        .filter((one) => one.role === "tool")
        .map((one) => ({ id: one.tool_call_id, text: one.content, parts: one.images })),
  },
};
