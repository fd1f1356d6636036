import { Agent, OpenAIProvider, RunContext, Runner, RunState, run, setTracingDisabled } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { toStrictJsonSchema } from "openai/lib/transform";
import { beforeEach, expect, test, vi } from "vitest";
import { STREAMS, streamingClient } from "../agents/mock-streams.js";
import { APIS, startMock } from "../providers/mock-api.js";
import { BAD_BOOKING, BOOKED, BOOKING, loadShop } from "./shop.js";

setTracingDisabled(true);
const shop = await loadShop("openai-agents");
beforeEach(() => void shop.refunded.splice(0));

const call = (name, args = {}, callId = name) => functionCall(name, args, { callId });
const scripted = (...calls) => new ScriptedModel([...calls, assistantMessage("Done.")].map((item) => [item]));
const told = ({ history }) =>
  history.filter(({ type }) => type === "function_call_result").map(({ output }) => output.text ?? output);
const agentOf = (model, registry = shop.registry, options = {}) =>
  new Agent({ name: "Shop", model, tools: shop.bindTools(registry, options) });
const ask = (model, allow = () => false) => shop.askAgents(model, "Go", "ada", allow);

test("the model corrects a bad call", async () => {
  const result = await ask(scripted(call("bookDelivery", BAD_BOOKING, "c1"), call("bookDelivery", BOOKING, "c2")));
  const [refused, booked] = told(result);
  expect(refused).toMatch(/orderId.*1/);
  expect([JSON.parse(booked), result.finalOutput]).toEqual([BOOKED, "Done."]);
});

test("results reach the model whole, and throws masked", async () => {
  const model = scripted(call("blocks"), call("callId", {}, "c9"), call("refuse"), call("crash"));
  const [blocks, id, refused, crashed] = told(
    await run(agentOf(model, shop.registry.configure({ onError() {} })), "Go"),
  );
  expect([blocks, id]).toEqual(['[{"type":"text","text":"a","id":1}]', "c9"]);
  expect(refused).toContain("Out of stock.");
  expect(crashed).toMatch(/failed/);
  expect(crashed).not.toContain("hunter2");
});

test("bound values win over the run's context", async () => {
  const agent = agentOf(scripted(call("bookDelivery", BOOKING)), shop.registry.with({ userId: "ada" }));
  expect(JSON.parse(told(await run(agent, "Go", { context: { userId: "eve" } }))[0])).toEqual(BOOKED);
});

test("strict mode is off unless asked for, is per tool, and its nulls mean absent", async () => {
  const registry = shop.registry.pick("echo", "greet").configure({ repair: false });
  expect(shop.bindTools(registry).map(({ strict }) => strict)).toEqual([false, false]);
  const agent = agentOf(scripted(call("greet", { name: "Who", title: null })), registry, { strict: true });
  expect(agent.tools.map(({ strict }) => strict)).toEqual([false, true]);
  expect(toStrictJsonSchema(structuredClone(agent.tools[1].parameters))).toEqual(agent.tools[1].parameters);
  expect(told(await run(agent, "Go"))).toEqual(["Dr Who"]);
});

test("Blobs are sent as an image and a file", async () => {
  const [photo, invoice] = told(await ask(scripted(call("photo"), call("invoice"))));
  expect(photo[1]).toMatchObject({ type: "input_image", image: "data:image/png;base64,YWJj" });
  expect(invoice[1]).toMatchObject({ type: "input_file", file: "data:application/pdf;base64,YWJj" });
});

test("@returnDirect ends the run on success only", async () => {
  const result = await ask(scripted(call("finish", {}, "c1"), call("finish", { code: 7 })));
  expect(result.finalOutput).toBe("Finished with 7.");
});

test("a call that was cut off does not run", async () => {
  const [finish] = shop.bindTools(shop.registry.pick("finish"));
  const toolCall = { ...call("finish"), status: "incomplete" };
  expect(await finish.invoke(new RunContext(), '{"code":7}', { toolCall })).not.toContain("Finished");
});

test("the run's signal reaches the tool", async () => {
  const abort = new AbortController();
  const running = run(agentOf(scripted(call("wait"))), "Go", { signal: abort.signal }).catch(() => {});
  await vi.waitFor(() => expect(shop.seen).toEqual(["started"]));
  abort.abort();
  await running;
  expect(shop.seen).toEqual(["started", "aborted"]);
});

test.each([
  [true, [7]],
  [false, []],
])("only a valid call is put to the user, and the answer %s is followed", async (answer, refunded) => {
  const allow = vi.fn(() => answer);
  await ask(scripted(call("refund", { orderId: 0 }, "c1"), call("refund", { orderId: "7" }, "c2")), allow);
  expect([allow.mock.calls, shop.refunded]).toEqual([[["refund"]], refunded]);
});

test("an approval survives saving the run", async () => {
  const agent = agentOf(scripted(call("refund", { orderId: 7 })));
  const paused = await run(agent, "Go");
  paused.state.approve(paused.interruptions[0]);
  await run(agent, await RunState.fromString(agent, paused.state.toString()));
  expect(shop.refunded).toEqual([7]);
});

test("outside the SDK's approval flow a call is denied", async () => {
  const [refund] = shop.bindTools(shop.registry.pick("refund"));
  await refund.invoke(new RunContext({ approve: true }), '{"orderId":7}', { toolCall: call("refund") });
  expect(shop.refunded).toEqual([]);
});

test.each(["registry", "context"])("an approve on the %s decides, with no pause", async (where) => {
  const decider = { approve: ({ args }) => args.orderId === 8 };
  const model = scripted(call("refund", { orderId: 7 }, "c1"), call("refund", { orderId: 8 }, "c2"));
  const agent = agentOf(model, shop.registry.configure(where === "registry" ? decider : {}));
  const { finalOutput } = await run(agent, "Go", { context: where === "context" ? decider : {} });
  expect([finalOutput, shop.refunded]).toEqual(["Done.", [8]]);
});

test.each([
  ["tool_calls", [false, false]],
  ["length", [false, true]],
  ["content_filter", [true, true]],
])("on Chat Completions, a response that ends with %s has these calls refused: %j", async (reason, refused) => {
  const [api, { events }] = [APIS["openai-chat"], STREAMS["openai-chat"]];
  const note = shop.defineTool({
    name: "note",
    description: "Note.",
    schema: shop.registry.get("greet").schema,
    func: () => "Noted.",
  });
  const args = [{ name: "a" }, { name: "b" }];
  const { url } = await startMock([
    api.calls(
      args.map((one) => ["note", one]),
      reason,
    ),
    api.answer("Done."),
  ]);
  const texts = args.map((one) => JSON.stringify(one));
  const { client } = await streamingClient("openai-chat", [events(texts, reason), events([], "stop")]);
  for (const [openAIClient, stream] of [
    [api.client(url), false],
    [client, true],
  ]) {
    const runner = new Runner({ modelProvider: new OpenAIProvider({ openAIClient, useResponses: false }) });
    const result = await runner.run(agentOf("test-model", shop.createRegistry([note])), "Go", { stream });
    await result.completed;
    expect(told(result).map((text) => text !== "Noted.")).toEqual(refused);
  }
});
