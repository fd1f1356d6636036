// A framework's loop must show its fake model the same tools and results before and after.
import { expect, test, vi } from "vitest";
import { OUT } from "../support/project.js";
import { comparable, migrate, projectWith } from "./support.js";

for (const name of ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"]) {
  vi.stubEnv(name, undefined);
}

const aiTools = (hasApproval) => `import { tool } from 'ai'
import { z } from 'zod'
import { clock as timer } from './clock.js'

/** Degrees by city. */
export const DEGREES: Record<string, number> = { Oslo: 3 }

export const weatherTool = tool({
  description: 'Get the weather.',
  inputSchema: z.object({ city: z.string().describe('A city.'), days: z.number().int().default(1) }),
  execute: async ({ city, days }, { toolCallId }) => {
    if (!(city in DEGREES)) throw new Error('No such city.')
    return { degrees: DEGREES[city], days, toolCallId }
  },
})

export const createTools = (userId: string, messages = ['a', 'b', 'c']) => ({
  getWeather: weatherTool,
  getTime: timer,
  login: tool({
    description: 'Log in.',
    inputSchema: z.object({ email: z.string().toLowerCase() }),
    async execute(input, options) {
      return { userId, email: input.email, accessToken: 't', turns: options.messages.length, own: messages }
    },
  }),
  ask: tool({ description: 'Ask the user.', inputSchema: z.object({}) }),
  ${hasApproval ? "refund: tool({ description: 'Refund.', inputSchema: z.object({}), needsApproval: true, execute: () => 'done' })," : ""}
})
`;

const AI_CLOCK = `import { tool } from 'ai'
import { z } from 'zod'

export const clock = tool({ description: 'Get the time.', inputSchema: z.object({}), execute: async () => 'noon' })
`;

const AI_RUN = `import { generateText, stepCountIs } from "ai";
import { createTools } from "./src/tools.js";

export async function run(specificationVersion, turns) {
  const seen = [];
  const isOld = specificationVersion === "v2";
  const model = {
    specificationVersion,
    provider: "fake",
    modelId: "fake",
    supportedUrls: {},
    async doGenerate({ tools, prompt }) {
      const calls = turns[seen.length];
      seen.push({ tools, results: prompt.filter(({ role }) => role === "tool") });
      const content = calls.map(([toolName, input], index) => ({ type: "tool-call", toolCallId: "c" + index, toolName, input: JSON.stringify(input) }));
      const usage = isOld ? {} : { inputTokens: {}, outputTokens: {} };
      return { content, finishReason: isOld ? "tool-calls" : { unified: "tool-calls" }, usage, warnings: [] };
    },
  };
  const { content } = await generateText({ model, prompt: "Go.", tools: createTools("u1"), stopWhen: stepCountIs(turns.length) });
  return { seen, last: content.map(({ type }) => type) };
}
`;

test.each([
  ["7", "ai", "v4"],
  ["6", "ai-6", "v3"],
  ["5", "ai-5", "v2"],
])("tools for version %s of the AI SDK", async (version, installed, specification) => {
  const hasApproval = version !== "5";
  const project = projectWith(
    { "src/tools.ts": aiTools(hasApproval), "src/clock.ts": AI_CLOCK, "run.js": AI_RUN },
    { ai: installed },
  );
  const first = [
    ["getWeather", { city: "Oslo", added: 1 }],
    ["getWeather", { city: "Atlantis" }],
    ["login", { email: "A@B.CO" }],
  ];
  const turns = [first, hasApproval ? [["refund", {}]] : []];
  async function observe() {
    const seen = JSON.stringify(await (await project.load("run.js")).run(specification, turns));
    // The target spells out that a tool is not strict, and gives an error's message without its class.
    return comparable(
      JSON.parse(seen.replaceAll('"Error: ', '"'), (key, value) => (key === "strict" && !value ? undefined : value)),
    );
  }
  const before = await observe();
  expect(JSON.stringify(before.seen[1].results)).toContain("No such city.");
  expect(before.last.includes("tool-approval-request")).toBe(hasApproval);

  const findings = await migrate(project);
  expect(findings.map(({ code }) => code)).toEqual(["migrated-unfiltered", "migrated-credential", "not-migrated"]);
  await project.compile("--noEmit");
  expect(await observe()).toEqual(before);
  // The functions left the file that uses them, so the output can be loaded first.
  const { registry, DEGREES } = await project.load(`${OUT}/index.ts`, "src/tools.ts");
  expect(registry.get("getWeather").description).toBe("Get the weather.");
  expect(registry.get("getTime").description).toBe("Get the time.");
  expect(DEGREES).toEqual({ Oslo: 3 });
});

const LANGCHAIN = `import { DynamicStructuredTool, tool as define } from "@langchain/core/tools";
import { z } from "zod";

const schema = z.object({ left: z.number(), right: z.number().describe("Not zero.") });

export const divide = define(
  ({ left, right }, config) => {
    if (right === 0) throw new Error("Cannot divide by zero.");
    return \`\${left / right} for \${config.configurable?.["user"]}\`;
  },
  { name: "divide", description: "Divide two numbers.", schema },
);

export const finish = new DynamicStructuredTool({
  name: "finish_up",
  description: "End the work.",
  schema: z.object({ note: z.string().trim() }),
  returnDirect: true,
  func: async ({ note }) => note,
});
`;

test("tools for LangChain", async () => {
  const { createAgent, fakeModel } = await import("langchain");
  const { convertToOpenAITool } = await import("@langchain/core/utils/function_calling");
  const project = projectWith({ "src/math.ts": LANGCHAIN });
  async function observe() {
    const { divide, finish } = await project.load("src/math.ts");
    const model = fakeModel()
      .respondWithTools([{ name: "divide", args: { left: 6, right: 3, added: 1 }, id: "c1" }])
      .respondWithTools([{ name: "divide", args: { left: 6, right: 0 }, id: "c2" }])
      .respondWithTools([{ name: "finish_up", args: { note: " bye " }, id: "c3" }]);
    const config = { configurable: { user: "u1" } };
    const { messages } = await createAgent({ model, tools: [divide, finish] }).invoke({ messages: "Go." }, config);
    const results = messages
      .filter(({ type }) => type === "tool")
      .map(({ content }) => content.includes("Cannot divide by zero") || content);
    const direct = await divide.invoke({ left: 1, right: 2 }, config);
    return { tools: comparable([divide, finish].map((tool) => convertToOpenAITool(tool))), results, direct };
  }
  const before = await observe();
  expect(before.results).toEqual(["2 for u1", true, "bye"]);
  const findings = await migrate(project);
  expect(findings.map(({ code }) => code)).toEqual(["migrated-unfiltered"]);
  await project.compile("--noEmit");
  expect(await observe()).toEqual(before);
});
