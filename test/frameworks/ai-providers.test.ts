// What the AI SDK's real providers put on the wire, and what its interface types know.
import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { convertToModelMessages } from "ai";
// The installed providers are those of version 6.
import { createGateway, generateText, stepCountIs } from "ai-6";
import { toStrictJsonSchema } from "openai/lib/transform";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { APIS, startMock } from "../providers/mock-api.js";
import { objectsIn } from "../providers/schemas.js";
import { createProject, OUT, tool } from "../support/project.js";

vi.stubGlobal("AI_SDK_LOG_WARNINGS", false);

const SOURCE = [
  'import { toolResult } from "./generated/tools/index.js";',
  "interface Tree { name: string; children?: Tree[] }",
  "interface User { id: string; passwordHash: string; notes: string; seen: Date }",
  tool(
    "export function forecast(city: string, days = 3): string { return `${city} ${days}`; }",
    "@param days - How many. {@minimum 1}",
    '@example {"city": "Oslo"}',
  ),
  tool("export function page($top: number, order: '' | 'asc'): string { return $top + order; }"),
  tool("export function photo(): Blob { return new Blob([new Uint8Array(3000)], { type: 'image/png' }); }"),
  tool(
    "export function rows(): { id: number }[] { return Array.from({ length: 4321 }, (_, id) => ({ id })); }",
    "@resultLimit 1000",
  ),
  tool("export function names(): string[] { return Array(4321).fill('Ada'); }", "@resultLimit 1000"),
  tool("export function ids(n: number): number[] { return Array(n).fill(12345); }", "@resultLimit 1000"),
  tool(
    "export function grid(sizes: number[]): number[][] { return sizes.map((n) => Array(n).fill(12345)); }",
    "@resultLimit 1000",
  ),
  tool("export function found() { return toolResult({ text: 'Found one.', data: { id: 1 } }); }"),
  tool("export function counted() { return toolResult({ text: 'One.', data: 1 }); }"),
  tool("export function nobody(): { id: number } | undefined { return undefined; }"),
  tool(
    "export function user(since: Date, at: [number, string?], userId: string): User { return { id: userId + at[0], passwordHash: '', notes: '', seen: since }; }",
    "@injected userId",
    "@omit notes",
  ),
  tool("export function grow(tree: Tree): Tree { return tree; }"),
  tool(
    "export function upload(progress: (update: { progress: number }) => void): number { progress({ progress: 1 }); return 1; }",
    "@injected progress",
  ),
  tool(
    "export async function* scan(): AsyncGenerator<{ at: Date }, { total: number }> { yield { at: new Date(0) }; return { total: 1 }; }",
  ),
].join("\n");

const TYPED = `
import { generateText, type InferUITools, type UIDataTypes, type UIMessage } from "ai";
import { bindTools } from "./generated/tools/ai.js";
import { registry } from "./generated/tools/index.js";
type Same<A, B> = [A, B] extends [B, A] ? (0 extends 1 & A ? false : true) : false;
const tools = bindTools(registry);
type Ui = InferUITools<typeof tools>;
true satisfies Same<Ui["forecast"], { input: { city: string; days?: number }; output: string }>;
true satisfies Same<Ui["user"], { input: { since: string; at: [number, string?] }; output: { id: string; seen: string } }>;
true satisfies Same<keyof Ui["user"]["output"], "id" | "seen">;
true satisfies Same<Ui["nobody"]["output"], { id: number } | null>;
true satisfies Same<Ui["found"]["output"], { id: number }>;
true satisfies Same<Ui["scan"]["output"], { at: string } | { total: number }>;
true satisfies Same<Exclude<Ui["upload"]["output"], number>["type"], "progress">;
true satisfies Same<Exclude<Ui["photo"]["output"], string>["type"], "toolcast-media">;
export const deep = (tree: Ui["grow"]["output"]): string | undefined => tree.children?.[0]?.children?.[0]?.name;
export const shown = ({ parts }: UIMessage<unknown, UIDataTypes, Ui>): number[] =>
  parts.flatMap((part) => (part.type === "tool-rows" && part.state === "output-available" ? part.output.map(({ id }) => id) : []));
export function run(): void {
  void generateText({ model: "m", prompt: "", tools, toolsContext: { user: { userId: "ada" } } });
  // @ts-expect-error
  void generateText({ model: "m", prompt: "", tools, toolsContext: { forecast: { userId: "ada" } } });
  void generateText({ model: "m", prompt: "", tools: bindTools(registry.pick("forecast")) });
}`;

const project = createProject({ "src/tools.ts": SOURCE }, { packages: true });
await project.generate({ target: ["ai"] });
const output = await project.load(`${OUT}/index.ts`, `${OUT}/ai.ts`);

const apiKey = "test-key";
const MODELS = {
  "openai-chat": (baseURL) => createOpenAI({ baseURL, apiKey }).chat("gpt-5"),
  "openai-responses": (baseURL) => createOpenAI({ baseURL, apiKey })("gpt-5"),
  anthropic: (baseURL) => createAnthropic({ baseURL, apiKey })("claude-sonnet-4-5"),
  bedrock: (baseURL) => createAmazonBedrock({ baseURL, apiKey, region: "us-east-1" })("anthropic.claude-sonnet-4-5"),
  gemini: (baseURL) => createGoogleGenerativeAI({ baseURL, apiKey })("gemini-3-pro"),
};

/** The requests of a run. The mock refuses the first one for which it has no reply. */
async function requestsOf(provider, registry, { named = false, ...options } = {}, replies = []) {
  const { url, requests } = await startMock(replies);
  const model = MODELS[provider](url);
  const tools = output.bindTools(registry, { ...options, ...(named && { model }) });
  await expect(
    generateText({ model, prompt: "Go", tools, maxRetries: 0, stopWhen: stepCountIs(2) }),
  ).rejects.toMatchObject({ statusCode: 400 });
  return requests;
}

async function sentFor(provider, name, options, registry = output.registry) {
  const [request] = await requestsOf(provider, registry.pick(name), options);
  const definition = objectsIn(request).find((one) => one.name === name);
  return { ...definition, schema: definition.parameters ?? definition.input_schema ?? definition.inputSchema.json };
}

test("each tool has its own input, pruned output and context", async () => {
  project.write("src/typed.ts", TYPED);
  await project.compile();
});

describe("strict", () => {
  test.each(["anthropic", "bedrock"])("is left out for %s where that changes nothing", async (provider) => {
    expect(await sentFor(provider, "forecast", { named: true })).not.toHaveProperty("strict");
    expect(await sentFor(provider, "user")).not.toHaveProperty("strict");
  });

  test.each([false, true])("keeps OpenAI's parameters optional, with the model named: %s", async (named) => {
    for (const name of ["forecast", "grow"])
      expect((await sentFor("openai-responses", name, { named })).strict).toBe(false);
  });

  test("does not reach a model on Bedrock that refuses the key, though no model is named", async () => {
    const { url, requests } = await startMock([]);
    const model = createAmazonBedrock({ baseURL: url, apiKey, region: "us-east-1" })("anthropic.claude-opus-4-7");
    const tools = output.bindTools(output.registry.pick("forecast"));
    await expect(generateText({ model, prompt: "Go", tools, maxRetries: 0 })).rejects.toThrow();
    expect(Object.keys(requests[0].toolConfig.tools[0].toolSpec)).toEqual(["name", "description", "inputSchema"]);
  });

  test("follows the dialect of the model", async () => {
    const claude = await sentFor("anthropic", "forecast", { strict: true, named: true });
    expect(claude).toMatchObject({ strict: true, schema: { required: ["city"] }, input_examples: [{ city: "Oslo" }] });
    expect(JSON.stringify(claude)).not.toContain("minimum");
    const { schema } = await sentFor("openai-chat", "forecast", { strict: true, named: true });
    expect([schema.required, schema.properties.days.anyOf[0].minimum]).toEqual([["city", "days"], 1]);
  });

  test("with no model named, has a form that both OpenAI and Anthropic take", async () => {
    const { strict, schema, input_examples } = await sentFor("anthropic", "forecast", { strict: true });
    expect([strict, input_examples, toStrictJsonSchema(structuredClone(schema))]).toEqual([true, undefined, schema]);
    expect(JSON.stringify(schema)).toMatch(/^(?!.*minimum).*At least 1/);
    expect((await sentFor("anthropic", "grow", { strict: true })).strict).toBe(false);
  });
});

test.each(Object.keys(MODELS))("%s gets no refused name, empty literal or root union by default", async (provider) => {
  const { schema } = await sentFor(provider, "page");
  expect([Object.keys(schema.properties), schema.properties.order.enum]).toEqual([["order"], undefined]);
  expect(schema.description).toContain('"$top"');
  const union = z.union([z.object({ a: z.string() }), z.object({ b: z.string() })]);
  const either = output.defineTool({ name: "either", description: "Either.", schema: union, func: () => "" });
  const sent = await sentFor(provider, "either", {}, output.createRegistry([either]));
  expect([sent.schema.anyOf, Object.keys(sent.schema.properties)]).toEqual([undefined, ["a", "b"]]);
});

test.each([
  {},
  { provider: "bedrock" },
  { model: { provider: "vertex.anthropic.messages" } },
  { model: "anthropic/claude" },
])("examples are written into the description for %j", (options) => {
  const { description, inputExamples } = output.bindTools(output.registry, options).forecast;
  expect([description.split("\n").at(-1), inputExamples]).toEqual(['Example: {"city":"Oslo"}', undefined]);
});

const BASE64 = "A".repeat(4000);

test.each([false, true])("Chat Completions gets a note for a Blob, with the model named: %s", async (named) => {
  const api = APIS["openai-chat"];
  const { url, requests } = await startMock([api.calls([["photo", {}]]), api.answer("A cat."), api.answer("Yes.")]);
  const model = MODELS["openai-chat"](url);
  const settings = {
    model,
    tools: output.bindTools(output.registry, named ? { model } : {}),
    stopWhen: stepCountIs(2),
  };
  const { response } = await generateText({ ...settings, prompt: "Go" });
  await generateText({ ...settings, messages: [...response.messages, { role: "user", content: "Sure?" }] });
  for (const { messages } of requests.slice(1)) {
    const { content } = messages.find(({ role }) => role === "tool");
    expect(content).toMatch(/^.{0,30}\[attachment 1: image\/png, 3000 bytes\].{0,9}$/);
  }
  expect(requests).toHaveLength(3);
});

test.each([
  [
    "openai-responses",
    {
      id: "r",
      created_at: 1,
      output: [{ type: "function_call", id: "fc_1", call_id: "call_1", name: "photo", arguments: "{}" }],
    },
    "image_url",
  ],
  ["gemini", APIS.gemini.calls([["photo", {}]]), "data"],
])("%s gets the image with no model named", async (provider, reply, key) => {
  const [, second] = await requestsOf(provider, output.registry.pick("photo"), {}, [reply]);
  expect(objectsIn(second).filter((part) => `${part[key]}`.endsWith(BASE64))).toHaveLength(1);
});

test.each([
  ["toolu_01", false],
  ["c0", true],
])("Claude gets the image for the call %s, with the model named: %s", async (id, named) => {
  const content = [{ type: "tool_use", id, name: "photo", input: {} }];
  const reply = { type: "message", content, stop_reason: "tool_use", usage: { input_tokens: 1, output_tokens: 1 } };
  const [, second] = await requestsOf("anthropic", output.registry.pick("photo"), { named }, [reply]);
  expect(second.messages.at(-1).content[0].content.map(({ type }) => type)).toEqual(["text", "image"]);
});

test("a gateway gets the image with no model named", async () => {
  const content = [{ type: "tool-call", toolCallId: "c1", toolName: "photo", input: "{}" }];
  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
  const { url, requests } = await startMock([{ content, usage, finishReason: { unified: "tool-calls" } }]);
  const model = createGateway({ baseURL: url, apiKey })("google/gemini-3-pro");
  const tools = output.bindTools(output.registry.pick("photo"));
  await expect(generateText({ model, prompt: "Go", tools, maxRetries: 0, stopWhen: stepCountIs(2) })).rejects.toThrow();
  expect(objectsIn(requests[1]).filter(({ data }) => data === BASE64)).toHaveLength(1);
});

test("a misspelt provider is refused", () => {
  expect(() => output.bindTools(output.registry, { provider: "claude" })).toThrow(/"claude".*"anthropic"/);
});

describe("an output", () => {
  const tools = output.bindTools(output.registry);
  const execute = (name, input = {}) => tools[name].execute(input, { toolCallId: "c1", messages: [] });

  test.each([
    ["found", { id: 1 }, "Found one."],
    ["counted", 1, "One."],
    ["nobody", null, null],
  ])("of %s is its data, and the model reads its content", async (name, data, value) => {
    const input = {};
    const given = await execute(name, input);
    expect([given, tools[name].toModelOutput({ input, output: given }).value]).toEqual([data, value]);
  });

  test.each(["rows", "found"])("of %s reads the same when the chat comes back from a browser", async (name) => {
    const part = {
      type: `tool-${name}`,
      toolCallId: "c1",
      state: "output-available",
      input: {},
      output: await execute(name),
    };
    const stored = JSON.parse(JSON.stringify([{ role: "assistant", parts: [part] }]));
    const [, { content }] = await convertToModelMessages(stored, { tools });
    expect(content[0].output).toEqual({
      type: "text",
      value: (await output.registry.execute({ name, args: {} })).content,
    });
  });

  test("that is a list of numbers stays one, and is not replayed as whole if it was cut", async () => {
    const told = (given) => tools.ids.toModelOutput({ output: given }).value;
    const [cut, near, short] = await Promise.all([4321, 160, 9].map((n) => execute("ids", { n })));
    const stored = JSON.parse(JSON.stringify(cut));
    expect(new Set(stored)).toEqual(new Set([12345]));
    expect(told(stored)).toMatch(/^\[12345,.*\]\n\[Cut: .*may not be whole/);
    expect([told(near), told([...short])]).toEqual([near, short]);
  });

  test("that is a list of lists may be cut far short of the budget, so it is only said to be long", async () => {
    const stored = async (sizes) => JSON.parse(JSON.stringify(await execute("grid", { sizes })));
    const [cut, whole] = [await stored([60, 110]), await stored([60])];
    expect(cut).toEqual(whole);
    expect(tools.grid.toModelOutput({ output: cut }).value).toMatch(/\n\[Cut: perhaps\..*may not be whole/);
  });

  test("that is a list of texts keeps the line that says what was cut", async () => {
    const given = await execute("names");
    const [fresh, stored] = [given, JSON.parse(JSON.stringify(given))].map(
      (one) => tools.names.toModelOutput({ output: one }).value,
    );
    expect(fresh).toBe((await output.registry.execute({ name: "names", args: {} })).content);
    expect(stored).toEqual([...given, fresh.split("\n")[1]]);
  });
});
