// Anthropic's Messages API.
import type { ToolCall } from "../runtime/types/call.js";
import type { Attachment } from "../runtime/types/platform.js";
import type { Registry } from "../runtime/types/registry.js";
import type { AnyTool } from "../runtime/types/tool.js";
import type { AboutTarget } from "./about/target.js";
import { ANTHROPIC } from "./dialects/anthropic.js";
import { copyOf, type WireSchema } from "./dialects/rewrite.js";
import { type BindOptions, type BoundTools, bind, type Choice, type DeferOptions } from "./providers/binding.js";
import { endingOf, isTruncated } from "./providers/ending.js";
import { type Attached, type Carrier, IMAGE_TYPES } from "./providers/media.js";
import { type Advertised, describedWithExamples, type Offer, offersOf } from "./providers/offers.js";
import { collectAnthropic } from "./streams/anthropic.js";

interface ToolUse {
  type: "tool_use";
  id: string;
  name: string;
  input: unknown;
  toolset_name?: string | null;
}

type ImageType = (typeof IMAGE_TYPES)[number];

type ContentPart =
  | { type: "text"; text: string }
  | { type: "image"; source: { type: "base64"; media_type: ImageType; data: string } }
  | { type: "document"; source: { type: "base64"; media_type: "application/pdf"; data: string } }
  | { type: "document"; source: { type: "text"; media_type: "text/plain"; data: string } };

interface ToolResult {
  type: "tool_result";
  tool_use_id: string;
  content: string | ContentPart[];
  is_error?: true;
}

export interface Anthropic {
  definition: {
    name: string;
    description: string;
    input_schema: WireSchema;
    strict?: true;
    input_examples?: Record<string, unknown>[];
    defer_loading?: true;
  };
  choices: Choice;
  choice: { type: "auto" } | { type: "none" } | { type: "any" } | { type: "tool"; name: string };
  response: { stop_reason?: string | null | undefined; content: readonly (ToolUse | { type: string })[] };
  message: { role: "user"; content: ToolResult[] };
}

/** With `defer`, the definitions begin with Anthropic's own tool for finding the others. */
export interface DeferredAnthropic extends Omit<Anthropic, "definition"> {
  definition: Anthropic["definition"] | { type: "tool_search_tool_bm25_20251119"; name: "tool_search_tool_bm25" };
}

/** A request may have 32 MB, and base64 adds a third: https://platform.claude.com/docs/en/build-with-claude/vision */
const MAX_MEDIA_BYTES = 23e6;

const CARRIERS: Carrier<ContentPart>[] = [
  {
    types: IMAGE_TYPES,
    // Bedrock's limit, since the same SDK's messages go there too.
    maxBytes: 3.75e6,
    maxCount: 100,
    part: (media) => ({
      type: "image",
      source: { type: "base64", media_type: media.mediaType as ImageType, data: media.data },
    }),
  },
  {
    types: ["application/pdf"],
    part: (media) => ({
      type: "document",
      source: { type: "base64", media_type: "application/pdf", data: media.data },
    }),
  },
  {
    types: ["text/plain", "text/csv", "text/html", "text/markdown", "application/json"],
    async part({ blob }) {
      const data = await (blob as Attachment & { text(): Promise<string> }).text();
      return { type: "document", source: { type: "text", media_type: "text/plain", data } };
    },
  },
];

export interface AnthropicOptions extends BindOptions {
  /** Sends examples as `input_examples` and not in the description. Bedrock and some gateways refuse that field. */
  inputExamples?: boolean | undefined;
}

function definitionOf({ tool, schema, strict }: Offer, { inputExamples }: AnthropicOptions): Anthropic["definition"] {
  const { name, description, examples } = tool;
  return {
    name,
    description: inputExamples ? description : describedWithExamples(tool, examples),
    input_schema: schema,
    // Some routes to Claude refuse the key even when it is false: https://github.com/BerriAI/litellm/pull/35688
    ...(strict && { strict }),
    ...(inputExamples && examples.length > 0 && { input_examples: examples.map(copyOf) }),
  };
}

function deferredDefinitions(offers: Offer[], options: AnthropicOptions): DeferredAnthropic["definition"][] {
  if (offers.length === 0) return [];
  const deferred = offers.map((offer) => ({ ...definitionOf(offer, options), defer_loading: true as const }));
  return [{ type: "tool_search_tool_bm25_20251119", name: "tool_search_tool_bm25" }, ...deferred];
}

/** With `strict`, tools get it in their order until the API's caps for one request are reached. */
export const definitionsFor = (
  tools: readonly Advertised[],
  options: AnthropicOptions = {},
): Anthropic["definition"][] => offersOf(tools, ANTHROPIC, options).map((offer) => definitionOf(offer, options));

function choose(choice: Choice): Anthropic["choice"] {
  if (typeof choice !== "string") return { type: "tool", name: choice.name };
  return { type: choice === "required" ? "any" : choice };
}

const isToolUse = (block: { type: string }): block is ToolUse => block.type === "tool_use";

function callsIn({ stop_reason: reason, content }: Anthropic["response"]): ToolCall[] {
  const ending = endingOf(reason);
  return content.flatMap((block, index) => {
    // A member of one of Anthropic's toolsets may share a name with a tool here, and is for the caller to answer.
    if (!isToolUse(block) || block.toolset_name) return [];
    return [{ id: block.id, name: block.name, args: block.input, truncated: isTruncated(ending, index, content) }];
  });
}

function blockOf(result: Attached<ContentPart>): ToolResult {
  const { parts } = result;
  return {
    type: "tool_result",
    tool_use_id: result.toolCallId ?? "",
    content: parts.length === 0 ? result.content : [{ type: "text", text: result.content }, ...parts],
    ...(result.status === "error" && { is_error: true }),
  };
}

/** Gives `tools` and `tool_choice` for `messages.create`, and answers all of a message's calls in one user message. */
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options?: AnthropicOptions & { defer?: false | undefined },
): BoundTools<Anthropic, Tools, Needs>;
/** With `defer`, the model is shown only the provider's search tool, and loads the definitions that it needs. */
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options: AnthropicOptions & DeferOptions,
): BoundTools<DeferredAnthropic, Tools, Needs>;
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options: AnthropicOptions & DeferOptions = {},
): BoundTools<DeferredAnthropic, Tools, Needs> {
  return bind<DeferredAnthropic, ContentPart, Tools, Needs>(registry, options, {
    dialect: ANTHROPIC,
    definitions: (offers) =>
      options.defer ? deferredDefinitions(offers, options) : offers.map((offer) => definitionOf(offer, options)),
    choices: ["auto", "none", "required", "name"],
    choice: choose,
    responseFields: ["content"],
    calls: callsIn,
    carriers: CARRIERS,
    maxMediaBytes: MAX_MEDIA_BYTES,
    messages: (results) => [{ role: "user", content: results.map(blockOf) }],
  });
}

/** Turns the SDK's stream into the whole response that `respond` takes. */
export const collect: typeof collectAnthropic = collectAnthropic;

export const ABOUT: AboutTarget = { kind: "provider", dialect: ANTHROPIC, definitions: definitionsFor };
