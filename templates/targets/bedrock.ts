// Amazon Bedrock's Converse API.
import type { ToolCall } from "../runtime/types/call.js";
import type { Registry } from "../runtime/types/registry.js";
import type { AnyTool } from "../runtime/types/tool.js";
import type { AboutTarget } from "./about/target.js";
import { ANTHROPIC } from "./dialects/anthropic.js";
import type { WireSchema } from "./dialects/rewrite.js";
import { type BindOptions, type BoundTools, bind, type Choice } from "./providers/binding.js";
import { endingOf, isTruncated } from "./providers/ending.js";
import { type Attached, type Carrier, DOCUMENT_EXTENSIONS, IMAGE_TYPES } from "./providers/media.js";
import { type Advertised, type Offer, offersOf } from "./providers/offers.js";
import { collectBedrock } from "./streams/bedrock.js";

export interface BedrockOptions extends BindOptions {
  /** With `false`, a failed call has no `status`, which only Claude and Nova models take. Its text still says so. */
  errorStatus?: boolean | undefined;
}

interface Block {
  toolUse?:
    | { toolUseId: string | undefined; name: string | undefined; input: unknown; type?: string | undefined }
    | undefined;
}

type ImageFormat = "png" | "jpeg" | "gif" | "webp";
type VideoFormat = "mp4" | "webm" | "mpeg";
type DocumentType = keyof typeof DOCUMENT_EXTENSIONS;
type Source = { bytes: Uint8Array };

type ContentPart =
  | { text: string }
  | { image: { format: ImageFormat; source: Source } }
  | { video: { format: VideoFormat; source: Source } }
  | { document: { format: (typeof DOCUMENT_EXTENSIONS)[DocumentType]; name: string; source: Source } };

interface ToolResult {
  toolResult: { toolUseId: string; content: ContentPart[]; status?: "error" };
}

type Empty = Record<string, never>;

export interface Bedrock {
  definition: { toolSpec: { name: string; description?: string; inputSchema: { json: WireSchema }; strict?: true } };
  choices: Exclude<Choice, "none">;
  choice: { auto: Empty } | { any: Empty } | { tool: { name: string } };
  response: {
    stopReason?: string | undefined;
    output?: { message?: { content?: readonly Block[] | undefined } | undefined } | undefined;
  };
  message: { role: "user"; content: ToolResult[] };
}

const subtype = (type: string): string => type.slice(type.indexOf("/") + 1);

// Limits: https://docs.aws.amazon.com/bedrock/latest/APIReference/API_runtime_Message.html
const carriers = (): Carrier<ContentPart>[] => [
  {
    types: IMAGE_TYPES,
    maxBytes: 3.75e6,
    maxCount: 20,
    part: ({ mediaType: type, bytes }) => ({ image: { format: subtype(type) as ImageFormat, source: { bytes } } }),
  },
  {
    types: ["video/mp4", "video/webm", "video/mpeg"],
    // Under 25 MB in base64, says the SDK's comment on `VideoSource`.
    maxBytes: 18e6,
    part: ({ mediaType: type, bytes }) => ({ video: { format: subtype(type) as VideoFormat, source: { bytes } } }),
  },
  {
    types: Object.keys(DOCUMENT_EXTENSIONS),
    maxBytes: 4.5e6,
    maxCount: 5,
    part({ mediaType: type, bytes, number }, { toolCallId = "" }) {
      // No two documents in a conversation may share a name, and a name has few legal characters.
      const name = `result-${toolCallId.replace(/[^A-Za-z0-9]/g, "-")}-${number}`;
      return { document: { format: DOCUMENT_EXTENSIONS[type as DocumentType], name, source: { bytes } } };
    },
  },
];

function definitionOf({ tool: { name, description }, schema, strict }: Offer): Bedrock["definition"] {
  return {
    toolSpec: {
      name,
      ...(description !== "" && { description }),
      inputSchema: { json: schema },
      // Some models refuse the key even when it is false: https://github.com/BerriAI/litellm/pull/35688
      ...(strict && { strict }),
    },
  };
}

/** Schemas follow Anthropic's rules, the narrowest that Bedrock's models are known to have. */
export const definitionsFor = (tools: readonly Advertised[], options: BindOptions = {}): Bedrock["definition"][] =>
  offersOf(tools, ANTHROPIC, options).map(definitionOf);

function choose(choice: Bedrock["choices"]): Bedrock["choice"] {
  if (typeof choice !== "string") return { tool: { name: choice.name } };
  return choice === "auto" ? { auto: {} } : { any: {} };
}

function callsIn({ stopReason, output }: Bedrock["response"]): ToolCall[] {
  const ending = endingOf(stopReason);
  return (output?.message?.content ?? []).flatMap(({ toolUse }, index, all) => {
    // Bedrock runs its own tools itself.
    if (!toolUse || toolUse.type === "server_tool_use") return [];
    const { toolUseId: id, name = "", input: args } = toolUse;
    return [{ id, name, args, truncated: isTruncated(ending, index, all) }];
  });
}

function blockOf(result: Attached<ContentPart>, options: BedrockOptions): ToolResult {
  const { parts } = result;
  const toolUseId = result.toolCallId ?? "";
  const flagged = result.status === "error" && options.errorStatus !== false;
  return {
    toolResult: { toolUseId, content: [{ text: result.content }, ...parts], ...(flagged && { status: "error" }) },
  };
}

/** Gives `toolConfig.tools` and `toolConfig.toolChoice` for `ConverseCommand`, and answers calls in one user message. */
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options: BedrockOptions = {},
): BoundTools<Bedrock, Tools, Needs> {
  return bind<Bedrock, ContentPart, Tools, Needs>(registry, options, {
    dialect: ANTHROPIC,
    definitions: (offers) => offers.map(definitionOf),
    choices: ["auto", "required", "name"],
    choice: choose,
    responseFields: ["output", "stopReason"],
    calls: callsIn,
    carriers: carriers(),
    messages: (results) => [{ role: "user", content: results.map((result) => blockOf(result, options)) }],
  });
}

/** Turns the SDK's stream into the whole response that `respond` takes. */
export const collect: typeof collectBedrock = collectBedrock;

export const ABOUT: AboutTarget = { kind: "provider", dialect: ANTHROPIC, definitions: definitionsFor };
