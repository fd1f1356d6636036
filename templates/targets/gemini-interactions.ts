// Gemini's Interactions API.
import type { ToolCall } from "../runtime/types/call.js";
import type { Registry } from "../runtime/types/registry.js";
import type { AnyTool } from "../runtime/types/tool.js";
import type { AboutTarget } from "./about/target.js";
import { GEMINI } from "./dialects/gemini.js";
import type { WireSchema } from "./dialects/rewrite.js";
import { type BindOptions, type BoundTools, bind, type Choice } from "./providers/binding.js";
import { endingOf, isTruncated } from "./providers/ending.js";
import { callingMode, MAX_INLINE_BYTES } from "./providers/gemini.js";
import type { Attached, Carrier } from "./providers/media.js";
import { type Advertised, type Offer, offersOf } from "./providers/offers.js";
import { collectGeminiInteractions } from "./streams/gemini-interactions.js";

interface FunctionCall {
  type: "function_call";
  id: string;
  name: string;
  arguments: unknown;
}

type Step = FunctionCall | { type: string; call_id?: string | undefined };
type MediaType = "image" | "audio" | "video" | "document";
type ContentPart =
  { type: "text"; text: string } | { [One in MediaType]: { type: One; mime_type: string; data: string } }[MediaType];

export interface GeminiInteractions {
  definition: { type: "function"; name: string; description: string; parameters: WireSchema };
  choices: Choice;
  choice: "auto" | "validated" | "any" | "none" | { allowed_tools: { mode: "any"; tools: string[] } };
  response: { status?: string | undefined; steps?: readonly Step[] | undefined };
  message: { type: "function_result"; call_id: string; name: string; result: string | ContentPart[]; is_error?: true };
}

const carrier = (type: MediaType, types: string[]): Carrier<ContentPart> => ({
  types: types.map((one) => (one.includes("/") ? one : `${type}/${one}`)),
  part: (media) => ({ type, mime_type: media.mediaType, data: media.data }),
});

const carriers = (): Carrier<ContentPart>[] => [
  carrier("image", ["png", "jpeg", "webp", "heic", "heif", "gif", "bmp", "tiff"]),
  carrier("audio", ["wav", "mp3", "mpeg", "aiff", "aac", "ogg", "flac", "opus", "webm"]),
  carrier("video", ["mp4", "mpeg", "webm", "3gpp"]),
  carrier("document", ["application/pdf", "text/csv"]),
];

function definitionOf({ tool: { name, description }, schema }: Offer): GeminiInteractions["definition"] {
  return { type: "function", name, description, parameters: schema };
}

export const definitionsFor = (tools: readonly Advertised[]): GeminiInteractions["definition"][] =>
  offersOf(tools, GEMINI, {}).map(definitionOf);

const isCall = (step: Step): step is FunctionCall => step.type === "function_call";

function callsIn({ status, steps = [] }: GeminiInteractions["response"]): ToolCall[] {
  const ending = endingOf(status);
  // A stored interaction lists earlier calls with their results, and those must not run again.
  const answered = new Set(steps.map((step) => !isCall(step) && step.type === "function_result" && step.call_id));
  return steps.flatMap((step, index) =>
    isCall(step) && !answered.has(step.id)
      ? [{ id: step.id, name: step.name, args: step.arguments, truncated: isTruncated(ending, index, steps) }]
      : [],
  );
}

function stepOf(result: Attached<ContentPart>): GeminiInteractions["message"] {
  const { parts } = result;
  return {
    type: "function_result",
    call_id: result.toolCallId ?? "",
    name: result.name,
    result: parts.length === 0 ? result.content : [{ type: "text", text: result.content }, ...parts],
    ...(result.status === "error" && { is_error: true }),
  };
}

/** Gives `tools` and `generation_config.tool_choice` for `interactions.create`, and answers calls with input steps. */
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options: BindOptions = {},
): BoundTools<GeminiInteractions, Tools, Needs> {
  return bind<GeminiInteractions, ContentPart, Tools, Needs>(registry, options, {
    dialect: GEMINI,
    definitions: (offers) => offers.map(definitionOf),
    choices: ["auto", "none", "required", "name"],
    choice: (choice) =>
      typeof choice === "string"
        ? callingMode(choice, options)
        : { allowed_tools: { mode: "any", tools: [choice.name] } },
    responseFields: ["steps", "status"],
    calls: callsIn,
    carriers: carriers(),
    maxMediaBytes: MAX_INLINE_BYTES,
    messages: (results) => results.map(stepOf),
  });
}

/** Turns the SDK's stream into the whole response that `respond` takes. */
export const collect: typeof collectGeminiInteractions = collectGeminiInteractions;

export const ABOUT: AboutTarget = {
  kind: "provider",
  dialect: GEMINI,
  definitions: definitionsFor,
  mostTools: 512,
  takesDots: true,
};
