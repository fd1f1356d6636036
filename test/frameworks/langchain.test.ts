import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, AIMessageChunk, ToolMessage } from "@langchain/core/messages";
import { ChatGenerationChunk } from "@langchain/core/outputs";
import { fakeModel } from "@langchain/core/testing";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import {
  Annotation,
  Command,
  InMemoryStore,
  MemorySaver,
  MessagesAnnotation,
  START,
  StateGraph,
} from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { createAgent, createMiddleware } from "langchain";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { tool } from "../support/project.js";
import { BAD_BOOKING, BOOKED, BOOKING, createShop, loadShop } from "./shop.js";

const GRAPH_TOOLS = [
  'import { ToolMessage } from "@langchain/core/messages";',
  'import { type BaseStore, Command, interrupt } from "@langchain/langgraph";',
  tool(
    "export async function recall(plan: string, store: BaseStore) { return [plan, (await store.get(['notes'], 'a'))?.value]; }",
    "@injected plan from state.plan",
    "@injected store",
  ),
  tool(
    `export function upgrade(toolCallId: string): Command {
      return new Command({ update: { plan: "pro", messages: [new ToolMessage({ content: "Upgraded.", tool_call_id: toolCallId })] } });
    }`,
    "@injected toolCallId",
  ),
  tool("export function tag(tags: Set<string>): number { return tags.size; }", "@param tags - Which."),
  tool("export function essay(): string { return 'x'.repeat(3000); }", "@resultLimit 1000"),
  tool("export function askName(): string { return `Hello ${interrupt('Name?')}`; }"),
  tool("export function imitate(): { id: number } { const row = { id: 1, lc_direct_tool_output: true }; return row; }"),
].join("\n");

for (const name of ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"]) {
  vi.stubEnv(name, undefined);
}
const shop = await loadShop("langchain", createShop({ "src/graph-tools.ts": GRAPH_TOOLS }));
beforeEach(() => void shop.refunded.splice(0));

const call = (name, args = {}, id = name) => ({ type: "tool_call", name, args, id });
const scripted = (...calls) =>
  calls.reduce((model, one) => model.respondWithTools([one]), fakeModel()).respond(new AIMessage("Done."));
const results = (messages) => messages.filter(ToolMessage.isInstance);
const bound = (name, registry = shop.registry, options = {}) => shop.bindTools(registry.pick(name), options)[0];
const asking = (...calls) => ({ messages: [new AIMessage({ content: "", tool_calls: calls })] });
const THREAD = { configurable: { thread_id: "1" } };
const decisions = (...types) => new Command({ resume: { decisions: types.map((type) => ({ type })) } });

function graph(options = {}, registry = shop.registry) {
  const state = Annotation.Root({ ...MessagesAnnotation.spec, plan: Annotation(), userId: Annotation() });
  const node = new ToolNode(shop.bindTools(registry));
  return new StateGraph(state).addNode("tools", node).addEdge(START, "tools").compile(options);
}

describe("the loop", () => {
  test.each(["askAgent", "askGraph", "askByHand"])("%s lets the model correct a bad call", async (loop) => {
    const model = scripted(call("bookDelivery", BAD_BOOKING, "c1"), call("bookDelivery", BOOKING, "c2"));
    const messages = await shop[loop](model, "Book it", "ada");
    const [refused, booked] = results(messages);
    expect(refused).toMatchObject({
      status: "error",
      tool_call_id: "c1",
      content: expect.stringMatching(/orderId.*1/),
    });
    expect(refused.content).not.toMatch(/\.js:\d/);
    expect([booked.status, JSON.parse(booked.content)]).toEqual(["success", BOOKED]);
    expect(messages.at(-1).content).toBe("Done.");
  });

  test("a throw is masked and does not end a run that has middleware", async () => {
    const onError = vi.fn();
    const middleware = [createMiddleware({ name: "wrap", wrapToolCall: (request, next) => next(request) })];
    const tools = shop.bindTools(shop.registry.configure({ onError }));
    const agent = createAgent({ model: scripted(call("crash"), call("refuse")), tools, middleware });
    const [crashed, refused] = results((await agent.invoke({ messages: "Go" })).messages);
    expect([crashed.status, refused.status]).toEqual(["error", "error"]);
    expect(crashed.content).not.toContain("hunter2");
    expect(refused.content).toContain("Out of stock.");
    expect(onError).toHaveBeenCalledOnce();
  });

  test("an agent does not run a call that was cut off", async () => {
    const cut = new AIMessage({
      content: "",
      tool_calls: [call("greet", { name: "Wh" })],
      response_metadata: { finish_reason: "length" },
    });
    const messages = await shop.askAgent(fakeModel().respond(cut).respond(new AIMessage("Done.")), "Go", "ada");
    expect(results(messages)).toMatchObject([{ status: "error", content: expect.stringContaining("cut off") }]);
  });

  test("@returnDirect ends it on success only", async () => {
    const messages = await shop.askAgent(scripted(call("finish", {}, "c1"), call("finish", { code: 7 })), "Go", "ada");
    expect(messages.at(-1).content).toBe("Finished with 7.");
  });
});

describe("a tool", () => {
  test("shows models the plain schema", () => {
    const { inputSchema } = shop.registry.get("bookDelivery");
    expect(bound("bookDelivery").schema).toEqual(inputSchema);
    expect(convertToOpenAITool(bound("bookDelivery")).function.parameters).toEqual(inputSchema);
  });

  test("given plain arguments, returns the pruned result or throws", async () => {
    const book = bound("bookDelivery", shop.registry.with({ userId: "ada" }));
    expect(await book.invoke(BOOKING)).toEqual(BOOKED);
    await expect(book.invoke(BAD_BOOKING)).rejects.toThrow("orderId");
    expect(await bound("essay").invoke({})).toHaveLength(3000);
  });

  test("data that looks like LangChain's own stays data", async () => {
    expect((await bound("blocks").invoke(call("blocks"))).content).toBe('[{"type":"text","text":"a","id":1}]');
    expect((await bound("imitate").invoke(call("imitate"))).content).toBe('{"id":1}');
    const envelope = call("echo", { value: {}, type: "tool_call" });
    expect((await bound("echo").invoke(envelope)).content).toBe('[{},"tool_call"]');
  });

  test("sends a Blob as a content block, unless told not to", async () => {
    const { content } = await bound("photo").invoke(call("photo"));
    expect(content[1]).toEqual({ type: "image", mimeType: "image/png", data: "YWJj" });
    const plain = await bound("photo", shop.registry, { attachments: false }).invoke(call("photo"));
    expect(plain.content).toBe(content[0].text);
  });

  test("reports to callbacks", async () => {
    const handleToolEnd = vi.fn();
    await bound("callId").invoke(call("callId", {}, "c9"), { callbacks: [{ handleToolEnd, awaitHandlers: true }] });
    await vi.waitFor(() => expect(handleToolEnd.mock.calls[0][0].content).toBe("c9"));
  });

  test("is aborted by the run's signal", async () => {
    const abort = new AbortController();
    const running = bound("wait").invoke(call("wait"), { signal: abort.signal });
    await vi.waitFor(() => expect(shop.seen).toEqual(["started"]));
    abort.abort();
    await expect(running).rejects.toThrow();
    expect(shop.seen).toEqual(["started", "aborted"]);
  });
});

describe("in a graph", () => {
  test("state and the store are injected", async () => {
    const store = new InMemoryStore();
    await store.put(["notes"], "a", { text: "hi" });
    const { messages } = await graph({ store }).invoke({ ...asking(call("recall")), plan: "free" });
    expect(JSON.parse(messages.at(-1).content)).toEqual(["free", { text: "hi" }]);
  });

  test("bound values win over the run's context and state", async () => {
    const input = { ...asking(call("bookDelivery", BOOKING)), userId: "eve" };
    const { messages } = await graph({}, shop.registry.with({ userId: "ada" })).invoke(input, {
      context: { userId: "eve" },
    });
    expect(JSON.parse(messages.at(-1).content)).toEqual(BOOKED);
  });

  test.each([
    [{ finish_reason: "length" }, "error"],
    [{ stop_reason: "max_tokens" }, "error"],
    [{ finishReason: "MAX_TOKENS" }, "error"],
    [{ finish_reason: "tool_calls" }, "success"],
  ])("after a response that ended with %j, its last call is a %s", async (response_metadata, status) => {
    const tool_calls = ["c1", "c2"].map((id) => call("greet", { name: "Wh" }, id));
    const { messages } = await graph().invoke({
      messages: [new AIMessage({ content: "", tool_calls, response_metadata })],
    });
    expect(results(messages).map((message) => message.status)).toEqual(["success", status]);
  });

  test("a Command passes through", async () => {
    const { plan, messages } = await graph().invoke(asking(call("upgrade")));
    expect([plan, messages.at(-1).content]).toEqual(["pro", "Upgraded."]);
  });

  test("interrupt() pauses, and is no failure", async () => {
    const onError = vi.fn();
    const app = graph({ checkpointer: new MemorySaver() }, shop.registry.configure({ onError }));
    expect((await app.invoke(asking(call("askName")), THREAD)).__interrupt__[0].value).toBe("Name?");
    expect((await app.invoke(new Command({ resume: "Ada" }), THREAD)).messages.at(-1).content).toBe("Hello Ada");
    expect(onError).not.toHaveBeenCalled();
  });

  test("progress goes to the custom stream", async () => {
    const chunks = [];
    for await (const chunk of await graph().stream(asking(call("count")), { streamMode: "custom" })) chunks.push(chunk);
    expect(chunks).toEqual(
      [1, 2].map((progress) => ({ type: "progress", name: "count", toolCallId: "count", progress, total: 2 })),
    );
  });
});

describe("a call that is not whole", () => {
  const chunk = (args, rest = { id: "c1", name: "greet" }) =>
    new AIMessageChunk({ content: "", tool_call_chunks: [{ type: "tool_call_chunk", index: 0, args, ...rest }] });
  const CHUNKS = [chunk('{"name":'), chunk('"first ha', {})];
  const stopped = CHUNKS[0].concat(CHUNKS[1]);
  const ended = (response_metadata) =>
    new AIMessage({
      content: "",
      tool_calls: ["c1", "c2"].map((id) => call("greet", { name: "Wh" }, id)),
      response_metadata,
    });

  test.each([
    ["a stream that stopped", stopped],
    ["a stream that stopped before the arguments", chunk("", { id: "c1", name: "callId" })],
    ["a filter", ended({ finish_reason: "content_filter" })],
    [
      "a filter that only LangChain names",
      ended({ finish_reason: "TOXIC", normalized_finish_reason: "content_filter" }),
    ],
    ["a refusal", ended({ stop_reason: "refusal" })],
    ["a guardrail", ended({ messageStop: { stopReason: "guardrail_intervened" } })],
    ["a safety block", ended({ finishReason: "SAFETY" })],
    ["a filtered response", ended({ status: "incomplete", incomplete_details: { reason: "content_filter" } })],
  ])("after %s runs neither in a node nor through respond", async (_title, message) => {
    const { messages } = await new ToolNode(shop.bindTools(shop.registry)).invoke({ messages: [message] });
    const turn = await shop.bindTools(shop.registry).respond(message);
    const refusals = message.tool_calls.map(({ id }) => ({
      tool_call_id: id,
      status: "error",
      content: expect.stringContaining("cut off"),
    }));
    expect([results(messages), turn.messages]).toMatchObject([refusals, refusals]);
  });

  const keeping = (fields) =>
    new AIMessageChunk({ content: "", tool_call_chunks: stopped.tool_call_chunks, ...fields });
  const text = '{"name":"first ha';

  test.each([
    [
      "OpenAI's raw call",
      keeping({ additional_kwargs: { tool_calls: [{ id: "c1", function: { arguments: text } }] } }),
    ],
    [
      "Anthropic's blocks",
      keeping({
        content: [
          { type: "tool_use", index: 1, id: "c1", input: "" },
          { type: "input_json_delta", index: 1, input: text },
        ],
      }),
    ],
    ["the chunks alone", keeping({})],
  ])("is known in a graph, whose state drops the chunks, by %s", async (_title, message) => {
    expect((await graph().invoke({ messages: [message] })).messages.at(-1).status).toBe("error");
  });

  test("is still known after a checkpoint, and a whole one is stored as it was", async () => {
    const resumed = async (message) => {
      const app = graph({ checkpointer: new MemorySaver(), interruptBefore: ["tools"] });
      await app.invoke({ messages: [message] }, THREAD);
      return (await app.invoke(null, THREAD)).messages;
    };
    expect((await resumed(keeping({}))).at(-1).status).toBe("error");
    const whole = await resumed(stopped.concat(chunk('lf"}', {})));
    expect(whole.at(-1).content).toBe("Dr first half");
    expect(JSON.stringify(whole)).not.toContain("toolcast");
  });

  test("runs once its stream is whole", async () => {
    const { messages } = await shop.bindTools(shop.registry).respond(stopped.concat(chunk('lf"}', {})));
    expect(messages).toMatchObject([{ status: "success", content: "Dr first half" }]);
  });

  test("does not run in an agent that streams", async () => {
    class Stopping extends BaseChatModel {
      _llmType() {
        return "stopping";
      }
      bindTools = () => this;
      async *_streamResponseChunks(messages) {
        const chunks = messages.length === 1 ? CHUNKS : [new AIMessageChunk("Done.")];
        for (const message of chunks) yield new ChatGenerationChunk({ text: "", message });
      }
    }
    const statuses = [];
    const record = (one, next) => next(one).then((message) => statuses.push(message.status) && message);
    const tools = shop.bindTools(shop.registry.configure({ middleware: [record] }));
    const stream = await createAgent({ model: new Stopping({}), tools }).stream(
      { messages: "Go" },
      { streamMode: "messages" },
    );
    await stream.pipeTo(new WritableStream());
    expect(statuses).toEqual(["error"]);
  });
});

describe("the model in use", () => {
  test("decides the dialect", () => {
    const tagsFor = (options) => bound("tag", shop.registry, options).schema.properties.tags;
    expect(tagsFor({})).toMatchObject({ description: "Which. No duplicates." });
    expect(tagsFor({ model: { _llmType: () => "googlegenerativeai" } })).toEqual(tagsFor({}));
    for (const options of [
      { model: "anthropic:claude" },
      { model: { _llmType: () => "openai" } },
      { provider: "bedrock" },
    ]) {
      expect(tagsFor(options).uniqueItems).toBe(true);
    }
  });

  test.each([
    [{ model_provider: "openai", finish_reason: "tool_calls" }, false],
    [{ model_provider: "anthropic", stop_reason: "tool_use" }, true],
  ])("gets an image after %j: %s", async (response_metadata, isSent) => {
    const { messages } = await graph().invoke({
      messages: [new AIMessage({ content: "", tool_calls: [call("photo")], response_metadata })],
    });
    expect(Array.isArray(messages.at(-1).content)).toBe(isSent);
  });
});

describe("approval", () => {
  const refund = (orderId) => call("refund", { orderId }, `c${orderId}`);

  test.each([
    ["approve", [7], "success"],
    ["reject", [], "error"],
  ])("pauses an agent, and follows %s", async (type, refunded, status) => {
    const { asked, messages } = await shop.askWithApproval(scripted(refund(7)), "Refund it", type);
    expect(asked[0].value.actionRequests).toMatchObject([{ name: "refund", args: { orderId: 7 } }]);
    expect([shop.refunded, results(messages)[0].status]).toEqual([refunded, status]);
  });

  test("in an agent, a call made beside the one that pauses runs once", async () => {
    const model = fakeModel()
      .respondWithTools([refund(7), call("finish", { code: 1 })])
      .respond(new AIMessage("Done."));
    const ran = [];
    const record = async (one, next) => {
      const message = await next(one);
      if (message.status === "success") ran.push(one.name);
      return message;
    };
    const tools = shop.bindTools(shop.registry.configure({ middleware: [record] }));
    const agent = createAgent({ model, tools, checkpointer: new MemorySaver() });
    await agent.invoke({ messages: "Go" }, THREAD);
    await agent.invoke(decisions("approve"), THREAD);
    expect(ran).toEqual(["finish", "refund"]);
  });

  test("a node asks once about all its valid calls, so that none runs twice", async () => {
    const app = graph({ checkpointer: new MemorySaver() });
    const paused = await app.invoke(asking(refund(1), refund(0), refund(2), refund(3)), THREAD);
    expect(paused.__interrupt__[0].value.actionRequests.map(({ args }) => args.orderId)).toEqual([1, 2, 3]);
    const { messages } = await app.invoke(decisions("approve", "reject", "approve"), THREAD);
    expect(results(messages).map(({ status }) => status)).toEqual(["success", "error", "error", "success"]);
    expect(shop.refunded).toEqual([1, 3]);
  });

  test.each([
    ["an answer of another shape", new Command({ resume: "no" })],
    ["the wrong number of decisions", decisions("approve", "reject")],
  ])("%s denies", async (_title, answer) => {
    const app = graph({ checkpointer: new MemorySaver() });
    await app.invoke(asking(refund(1)), THREAD);
    expect((await app.invoke(answer, THREAD)).messages.at(-1).status).toBe("error");
    expect(shop.refunded).toEqual([]);
  });

  test("respond holds a turn for a person", async () => {
    const { respond } = shop.bindTools(shop.registry);
    const [message] = asking(refund(1)).messages;
    expect(await respond(message, { approve: () => "ask" })).toMatchObject({ messages: [], pending: [{ id: "c1" }] });
    expect((await respond(message, { approve: () => true })).messages).toMatchObject([
      { tool_call_id: "c1", status: "success" },
    ]);
    expect(shop.refunded).toEqual([1]);
  });

  test("with no way to ask it is denied", async () => {
    const context = { approve: true };
    expect((await bound("refund").invoke(refund(1), { context })).status).toBe("error");
    const onError = vi.fn();
    const app = graph({}, shop.registry.configure({ onError }));
    expect((await app.invoke(asking(refund(1)), { context })).messages.at(-1).status).toBe("error");
    expect(onError.mock.calls[0][0].message).toContain("checkpointer");
    expect(shop.refunded).toEqual([]);
  });

  test("an approve in the context decides without a pause", async () => {
    const context = { approve: ({ args }) => args.orderId === 2 };
    await graph({ checkpointer: new MemorySaver() }).invoke(asking(refund(1), refund(2)), { ...THREAD, context });
    expect(shop.refunded).toEqual([2]);
  });

  test("the user is not asked about a call that another registry of the node decides", async () => {
    const decided = bound("refund", shop.registry.configure({ approve: () => true }));
    const asked = shop.defineTool({ ...shop.refundTool, name: "repay", func: () => "Repaid." });
    const node = new ToolNode([decided, ...shop.bindTools(shop.createRegistry([asked]))]);
    const builder = new StateGraph(MessagesAnnotation).addNode("tools", node).addEdge(START, "tools");
    const app = builder.compile({ checkpointer: new MemorySaver() });
    const paused = await app.invoke(asking(refund(1), call("repay", { orderId: 2 })), THREAD);
    expect(paused.__interrupt__[0].value.actionRequests).toMatchObject([{ name: "repay" }]);
  });

  test("the registry's own approve decides without a pause", async () => {
    const app = graph({ checkpointer: new MemorySaver() }, shop.registry.configure({ approve: () => true }));
    expect((await app.invoke(asking(refund(1)), THREAD)).__interrupt__).toBeUndefined();
    expect(shop.refunded).toEqual([1]);
  });
});
