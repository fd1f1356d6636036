// One driver for each target. It takes one turn of a model through the target's real SDK, and reports what came out.
import { ConverseCommand } from "@aws-sdk/client-bedrock-runtime";
import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import { Command, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { InMemoryTransport as TransportV1 } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer as McpServerV1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { InMemoryTransport } from "@modelcontextprotocol/server";
import { Agent, run, setTracingDisabled } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { simulateReadableStream, stepCountIs, streamText } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import * as ai5 from "ai-5";
import { connect, serveCommand } from "../mcp/clients.js";
import { APIS, startMock } from "../providers/mock-api.js";

setTracingDisabled(true);

const textOf = (result) => (typeof result === "string" ? result : result.find((part) => "text" in part).text);

/** `send` makes one request with the provider's SDK. */
const provider = (target, send, lacks = {}) => ({
  lacks,
  async turn({ bindTools, registry, context, calls, ending, ask, onUpdate }) {
    const api = APIS[target];
    const { url, requests } = await startMock([api.calls(calls, api[ending]?.[0]), api.answer("Done.")], api.protocol);
    const client = api.client(url);
    const { definitions, respond } = bindTools(registry);
    const stored = JSON.stringify(await send(client, definitions, []));
    const decisions = new Map();
    const approve = (call) => decisions.get(call.id) ?? context.approve(call);
    const answer = () => respond(JSON.parse(stored), { ...context, approve, onPartial: onUpdate, progress: onUpdate });
    let turn = await answer();
    for (const call of turn.pending) decisions.set(call.id, await ask());
    if (turn.pending.length > 0) turn = await answer();
    await send(client, definitions, turn.messages);
    client.destroy?.();
    const offered = requests[0].tools ?? requests[0].toolConfig;
    return { offered, told: api.results(requests[1]).map(({ text }) => textOf(text)), sent: requests[1] };
  },
});

const model = "test-model";
const user = { role: "user", content: "Go" };

/** What versions 5 and 7 of the AI SDK do differently. */
const AI_5 = {
  finish: (finishReason) => ({ type: "finish", finishReason, usage: {} }),
  stream: ({ model: { doStream }, ...settings }, context) =>
    ai5.streamText({
      ...settings,
      model: { specificationVersion: "v2", provider: "fake", modelId: model, supportedUrls: {}, doStream },
      experimental_context: context,
    }),
};
const AI_7 = {
  finish: (unified) => ({
    type: "finish",
    finishReason: { unified },
    usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
  }),
  stream: (settings, context) =>
    streamText({
      ...settings,
      toolsContext: Object.fromEntries(Object.keys(settings.tools).map((name) => [name, context])),
    }),
};

async function aiTurn({ finish, stream }, { bindTools, registry, context, calls, ending, ask, onUpdate }) {
  const made = calls.map(([toolName, args], index) => ({
    type: "tool-call",
    toolName,
    toolCallId: `c${index}`,
    input: JSON.stringify(args),
  }));
  const script = [
    [...made, finish({ cut: "length", halted: "content-filter" }[ending] ?? "tool-calls")],
    [finish("stop")],
  ];
  const fake = new MockLanguageModelV4({
    doStream: async () => ({ stream: simulateReadableStream({ chunks: script.shift() }) }),
  });
  const [messages, sent] = [[user], []];
  while (script.length > 0) {
    const result = stream({ model: fake, messages, tools: bindTools(registry), stopWhen: stepCountIs(2) }, context);
    const answers = [];
    for await (const chunk of result.toUIMessageStream()) {
      sent.push(chunk);
      if (chunk.preliminary) onUpdate(chunk.output);
      if (chunk.type === "tool-approval-request")
        answers.push({ type: "tool-approval-response", approvalId: chunk.approvalId });
    }
    if (answers.length === 0) break;
    for (const answer of answers) answer.approved = await ask();
    messages.push(...(await result.response).messages, { role: "tool", content: answers });
  }
  const results = fake.doStreamCalls.at(-1).prompt.flatMap(({ role, content }) => (role === "tool" ? content : []));
  const told = made.map(({ toolCallId }) => {
    const { type, value = "" } = results.find((one) => one.toolCallId === toolCallId)?.output ?? {};
    return type === "json" ? JSON.stringify(value) : textOf(value);
  });
  return { offered: fake.doStreamCalls[0].tools, told, sent: [sent, results] };
}

async function langChainTurn({ bindTools, registry, context, calls, ending, ask, onUpdate }) {
  const tools = bindTools(registry);
  const builder = new StateGraph(MessagesAnnotation).addNode("tools", new ToolNode(tools)).addEdge(START, "tools");
  const graph = builder.compile({ checkpointer: new MemorySaver() });
  const config = { configurable: { thread_id: "1" }, context, streamMode: "custom" };
  const tool_calls = calls.map(([name, args], index) => ({ type: "tool_call", id: `c${index}`, name, args }));
  const response_metadata = { stop_reason: { cut: "max_tokens", halted: "refusal" }[ending] ?? "tool_use" };
  let input = { messages: [new AIMessage({ content: "", tool_calls, response_metadata })] };
  for (;;) {
    for await (const update of await graph.stream(input, config)) onUpdate(update);
    const { tasks, values } = await graph.getState(config);
    const results = values.messages.filter(ToolMessage.isInstance);
    const offered = tools.map((one) => convertToOpenAITool(one));
    if (tasks.length === 0) return { offered, told: results.map(({ content }) => textOf(content)), sent: results };
    const decisions = [];
    for (const _ of tasks[0].interrupts[0].value.actionRequests)
      decisions.push({ type: (await ask()) ? "approve" : "reject" });
    input = new Command({ resume: { decisions } });
  }
}

async function agentsTurn({ bindTools, registry, context, calls, ending, ask, onUpdate }) {
  const made = calls.map(([name, args], index) => functionCall(name, args, { callId: `c${index}` }));
  // Its model for Chat Completions is made to mark calls so, which the target's own tests show.
  for (const call of { cut: made.slice(-1), halted: made }[ending] ?? []) call.status = "incomplete";
  const tools = bindTools(registry);
  const agent = new Agent({ name: "Shop", model: new ScriptedModel([made, [assistantMessage("Done.")]]), tools });
  let result = await run(agent, "Go", { context: { ...context, onPartial: onUpdate, progress: onUpdate } });
  for (const call of result.interruptions) (await ask()) ? result.state.approve(call) : result.state.reject(call);
  if (result.interruptions.length > 0) result = await run(agent, result.state);
  const results = result.history.filter(({ type }) => type === "function_call_result");
  const outputs = made.map(({ callId }) => results.find((one) => one.callId === callId).output);
  return { offered: tools, told: outputs.map((output) => textOf([output].flat())), sent: results };
}

/** The calls of one turn are separate requests, made at once. */
async function mcpCalls({ tools, call }, calls, onprogress) {
  const results = await Promise.all(calls.map(([name, args]) => call(name, args, { onprogress })));
  const told = results.map(({ content }) => content.flatMap((part) => part.text ?? []).join("\n"));
  return { offered: tools, told, sent: results };
}

const elicitation = (ask) => async () => ({ action: "accept", content: { approve: await ask() } });
const NO_ENDINGS = { cut: "a client sends only whole calls", halted: "a client sends only whole calls" };
const served = { connections: {}, ask: undefined };

/**
 * A driver's `turn` is given:
 * - `bindTools`, `registry` and `context`;
 * - `calls`, each `[name, args]`, and the `ending` of the response, which is "cut" or "halted" unless it is complete;
 * - `ask`, which stands for a person and is awaited for each call that is put to one;
 * - `onUpdate`, for each partial result and each report of progress.
 *
 * It gives `offered`, the definitions that were sent; `told`, the text that the model reads for each call; and `sent`,
 * all else that left the process for a model or an interface. `lacks` says what a target cannot be given, and why.
 */
export const DRIVERS = {
  "openai-chat": provider("openai-chat", (client, tools, results) =>
    client.chat.completions.create({ model, tools, messages: [user, ...results] }),
  ),
  "openai-responses": provider("openai-responses", (client, tools, results) =>
    client.responses.create({ model, tools, input: [user, ...results] }),
  ),
  anthropic: provider("anthropic", (client, tools, results) =>
    client.messages.create({ model, max_tokens: 9, tools, messages: [user, ...results] }),
  ),
  gemini: provider("gemini", (client, tools, results) =>
    client.models.generateContent({
      model,
      config: { tools },
      contents: [{ role: "user", parts: [{ text: "Go" }] }, ...results],
    }),
  ),
  "gemini-interactions": provider("gemini-interactions", (client, tools, results) =>
    client.interactions.create({ model, tools, input: results.length > 0 ? results : "Go" }),
  ),
  bedrock: provider("bedrock", (client, tools, results) =>
    client.send(
      new ConverseCommand({
        modelId: model,
        toolConfig: { tools },
        messages: [{ role: "user", content: [{ text: "Go" }] }, ...results],
      }),
    ),
  ),
  ollama: provider("ollama", (client, tools, results) => client.chat({ model, tools, messages: [user, ...results] }), {
    halted: "the API has no such ending",
  }),
  ai: { turn: (given) => aiTurn(AI_7, given) },
  "ai-v5": { turn: (given) => aiTurn(AI_5, given), lacks: { person: "the SDK cannot pause a call" } },
  langchain: { turn: langChainTurn },
  "openai-agents": { turn: agentsTurn },
  mcp: {
    lacks: NO_ENDINGS,
    async turn({ bindTools, registry, context, calls, ask, onUpdate }) {
      const [near, far] = InMemoryTransport.createLinkedPair();
      await bindTools(registry, { context: () => context })().connect(far);
      const connection = await connect("v2", near, elicitation(ask));
      return mcpCalls(connection, calls, onUpdate).finally(() => connection.client.close());
    },
  },
  "mcp-v1": {
    lacks: NO_ENDINGS,
    async turn({ bindTools, registry, context, calls, ask, onUpdate }) {
      const [near, far] = TransportV1.createLinkedPair();
      const server = new McpServerV1({ name: "test", version: "1" });
      await bindTools(registry, { context: () => context })
        .register(server)
        .connect(far);
      const connection = await connect("v1", near, elicitation(ask));
      return mcpCalls(connection, calls, onUpdate).finally(() => connection.client.close());
    },
  },
  serve: {
    lacks: { ...NO_ENDINGS, registry: "the command takes options, but no registry" },
    async turn({ project, configured, calls, ask, onUpdate }) {
      const module = configured ? "src/configured.ts" : "src/context.ts";
      served.connections[module] ??= connect(
        "v2",
        serveCommand(project, "--context", module),
        elicitation(() => served.ask()),
      );
      served.ask = ask;
      return mcpCalls(await served.connections[module], calls, onUpdate);
    },
    stop: () => Promise.all(Object.values(served.connections).map(async (one) => (await one).client.close())),
  },
};
