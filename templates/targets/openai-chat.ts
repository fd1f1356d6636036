// OpenAI's Chat Completions API, and the servers that imitate it.
import type { ToolCall } from "../runtime/types/call.js";
import type { Registry } from "../runtime/types/registry.js";
import type { AnyTool } from "../runtime/types/tool.js";
import type { AboutTarget } from "./about/target.js";
import { OPENAI } from "./dialects/openai.js";
import { type BindOptions, type BoundTools, bind, type Choice, type Mode } from "./providers/binding.js";
import { endingOf, isTruncated } from "./providers/ending.js";
import { type Advertised, type Offer, offersOf } from "./providers/offers.js";
import { type OpenAiFunction, openAiFunction } from "./providers/openai.js";
import { collectOpenAiChat } from "./streams/openai-chat.js";

interface Call {
  id: string;
  function?: { name: string; arguments: string } | undefined;
}

export interface OpenAiChat {
  definition: { type: "function"; function: OpenAiFunction };
  choices: Choice;
  choice: Mode | { type: "function"; function: { name: string } };
  response: {
    choices: readonly {
      finish_reason?: string | null | undefined;
      message: { role?: string; tool_calls?: readonly Call[] | null | undefined };
    }[];
  };
  message: { role: "tool"; tool_call_id: string; content: string };
}

const definitionOf = (offer: Offer): OpenAiChat["definition"] => ({
  type: "function",
  function: openAiFunction(offer),
});

export const definitionsFor = (tools: readonly Advertised[], options: BindOptions = {}): OpenAiChat["definition"][] =>
  offersOf(tools, OPENAI, options).map(definitionOf);

function callsIn({ choices: [first] }: OpenAiChat["response"]): ToolCall[] {
  const ending = endingOf(first?.finish_reason);
  return (first?.message.tool_calls ?? []).flatMap(({ id, function: called }, index, all) => {
    // A custom tool's call has no `function`, and is for the caller to answer.
    if (!called) return [];
    const { name, arguments: args } = called;
    return [{ id, name, args, truncated: isTruncated(ending, index, all) }];
  });
}

/** Gives `tools` and `tool_choice` for `chat.completions.create`, and answers the calls in its first choice. */
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options: BindOptions = {},
): BoundTools<OpenAiChat, Tools, Needs> {
  return bind<OpenAiChat, never, Tools, Needs>(registry, options, {
    dialect: OPENAI,
    definitions: (offers) => offers.map(definitionOf),
    choices: ["auto", "none", "required", "name"],
    choice: (choice) => (typeof choice === "string" ? choice : { type: "function", function: { name: choice.name } }),
    responseFields: ["choices"],
    calls: callsIn,
    carriers: [],
    messages: (results) =>
      results.map(({ toolCallId = "", content }) => ({ role: "tool", tool_call_id: toolCallId, content })),
  });
}

/** Turns the SDK's stream into the whole response that `respond` takes. */
export const collect: typeof collectOpenAiChat = collectOpenAiChat;

export const ABOUT: AboutTarget = {
  kind: "provider",
  dialect: OPENAI,
  definitions: definitionsFor,
  mostTools: 128,
  // https://github.com/langchain-ai/open_deep_research/issues/80
  longestDescription: 1024,
};
