// Ollama's chat API.
import type { ToolCall } from "../runtime/types/call.js";
import type { Registry } from "../runtime/types/registry.js";
import type { AnyTool } from "../runtime/types/tool.js";
import type { AboutTarget } from "./about/target.js";
import { OLLAMA } from "./dialects/ollama.js";
import type { WireSchema } from "./dialects/rewrite.js";
import { type BindOptions, type BoundTools, bind } from "./providers/binding.js";
import { endingOf, isTruncated } from "./providers/ending.js";
import type { Attached, Carrier } from "./providers/media.js";
import { type Advertised, type Offer, offersOf } from "./providers/offers.js";
import { collectOllama } from "./streams/ollama.js";

interface Call {
  /** Recent servers send one, though the SDK's types do not say so. */
  id?: string | undefined;
  function: { name: string; arguments: unknown };
}

export interface Ollama {
  definition: { type: "function"; function: { name: string; description: string; parameters: WireSchema } };
  /** The API has no tool choice: the model always decides. */
  choices: "auto";
  choice: undefined;
  response: { done_reason?: string | undefined; message: { role?: string; tool_calls?: readonly Call[] | undefined } };
  message: { role: "tool"; tool_name: string; tool_call_id?: string; content: string; images?: string[] };
}

const CARRIERS: Carrier<string>[] = [{ types: ["image/png", "image/jpeg", "image/webp"], part: (media) => media.data }];

function definitionOf({ tool: { name, description }, schema }: Offer): Ollama["definition"] {
  return { type: "function", function: { name, description, parameters: schema } };
}

export const definitionsFor = (tools: readonly Advertised[]): Ollama["definition"][] =>
  offersOf(tools, OLLAMA, {}).map(definitionOf);

function callsIn({ done_reason: reason, message }: Ollama["response"]): ToolCall[] {
  const ending = endingOf(reason);
  return (message.tool_calls ?? []).map(({ id, function: called }, index, all) => ({
    id,
    name: called.name,
    args: called.arguments ?? {},
    truncated: isTruncated(ending, index, all),
  }));
}

function messageOf(result: Attached<string>): Ollama["message"] {
  const { parts: images } = result;
  return {
    role: "tool",
    tool_name: result.name,
    ...(result.toolCallId !== undefined && { tool_call_id: result.toolCallId }),
    content: result.content,
    ...(images.length > 0 && { images }),
  };
}

/** Gives `tools` for `chat`, and answers a response's calls. Ollama has no strict mode, so that option does nothing. */
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options: BindOptions = {},
): BoundTools<Ollama, Tools, Needs> {
  return bind<Ollama, string, Tools, Needs>(registry, options, {
    dialect: OLLAMA,
    definitions: (offers) => offers.map(definitionOf),
    choices: ["auto"],
    choice: () => undefined,
    responseFields: ["message"],
    calls: callsIn,
    carriers: CARRIERS,
    messages: (results) => results.map(messageOf),
  });
}

/** Turns the SDK's stream into the whole response that `respond` takes. */
export const collect: typeof collectOllama = collectOllama;

export const ABOUT: AboutTarget = { kind: "provider", dialect: OLLAMA, definitions: definitionsFor, takesDots: true };
