// Gemini's generateContent API.
import type { ToolCall } from "../runtime/types/call.js";
import type { Registry } from "../runtime/types/registry.js";
import type { AnyTool } from "../runtime/types/tool.js";
import type { AboutTarget } from "./about/target.js";
import { GEMINI } from "./dialects/gemini.js";
import type { WireSchema } from "./dialects/rewrite.js";
import { type BindOptions, type BoundTools, bind, type Choice } from "./providers/binding.js";
import { type Ending, endingOf, isTruncated } from "./providers/ending.js";
import { callingMode, MAX_INLINE_BYTES } from "./providers/gemini.js";
import type { Attached, Carrier } from "./providers/media.js";
import { type Advertised, type Offer, offersOf } from "./providers/offers.js";
import { collectGemini } from "./streams/gemini.js";

interface FunctionCall {
  id?: string | undefined;
  name?: string | undefined;
  args?: unknown;
  willContinue?: boolean | undefined;
}

interface Candidate {
  finishReason?: string | undefined;
  content?:
    | { parts?: readonly { text?: string | undefined; functionCall?: FunctionCall | undefined }[] | undefined }
    | undefined;
}

interface InlineData {
  inlineData: { mimeType: string; data: string };
}

interface FunctionResponse {
  id?: string;
  name: string;
  response: { output: string } | { error: string };
  parts?: InlineData[];
}

export interface Gemini {
  definition: { functionDeclarations: { name: string; description: string; parametersJsonSchema: WireSchema }[] };
  choices: Choice;
  choice: {
    functionCallingConfig: {
      /** `AUTO`, `VALIDATED`, `ANY` or `NONE`. The SDK declares an enum, which only `never` fits without importing it. */
      mode: never;
      allowedFunctionNames?: string[];
    };
  };
  response: { candidates?: readonly Candidate[] | undefined };
  message: { role: "user"; parts: { functionResponse: FunctionResponse }[] };
}

const CARRIERS: Carrier<InlineData>[] = [
  {
    types: ["image/png", "image/jpeg", "image/webp", "application/pdf", "text/plain"],
    part: (media) => ({ inlineData: { mimeType: media.mediaType, data: media.data } }),
  },
];

/** One entry that declares all the tools, or none when there are none. */
function declarationsFor(offers: Offer[]): Gemini["definition"][] {
  const functionDeclarations = offers.map(({ tool: { name, description }, schema }) => ({
    name,
    description,
    // The SDK converts the older field, `parameters`, and drops `additionalProperties` on the way.
    parametersJsonSchema: schema,
  }));
  return offers.length === 0 ? [] : [{ functionDeclarations }];
}

export const definitionsFor = (tools: readonly Advertised[]): Gemini["definition"]["functionDeclarations"] =>
  declarationsFor(offersOf(tools, GEMINI, {})).flatMap((entry) => entry.functionDeclarations);

function choose(choice: Choice, options: BindOptions): Gemini["choice"] {
  const mode = callingMode(choice, options).toUpperCase() as never;
  return {
    functionCallingConfig: typeof choice === "string" ? { mode } : { mode, allowedFunctionNames: [choice.name] },
  };
}

/** Gemini often adds reasons to halt, so here one that is not known counts as a halt. */
function endingFor(reason: string | undefined): Ending {
  if (!reason || reason === "STOP" || reason === "FINISH_REASON_UNSPECIFIED") return "complete";
  return endingOf(reason) === "cut" ? "cut" : "halted";
}

function callsIn({ candidates }: Gemini["response"]): ToolCall[] {
  const first = candidates?.[0];
  const ending = endingFor(first?.finishReason);
  // A response may close with an empty text part, which does not show that the call before it is whole.
  const parts = (first?.content?.parts ?? []).filter((part) => part.functionCall ?? part.text);
  return parts.flatMap(({ functionCall }, index) => {
    if (!functionCall) return [];
    const { id, name = "", args = {}, willContinue } = functionCall;
    return [{ id, name, args, truncated: willContinue === true || isTruncated(ending, index, parts) }];
  });
}

function partOf(result: Attached<InlineData>): { functionResponse: FunctionResponse } {
  const { toolCallId: id, name, content, parts } = result;
  // The value stays text: in an object here, Gemini would read a key `$ref` as a reference to a part.
  const response = result.status === "error" ? { error: content } : { output: content };
  return { functionResponse: { ...(id !== undefined && { id }), name, response, ...(parts.length > 0 && { parts }) } };
}

/** Gives `config.tools` and `config.toolConfig` for `models.generateContent`, and answers its first candidate's calls. */
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options: BindOptions = {},
): BoundTools<Gemini, Tools, Needs> {
  return bind<Gemini, InlineData, Tools, Needs>(registry, options, {
    dialect: GEMINI,
    definitions: declarationsFor,
    choices: ["auto", "none", "required", "name"],
    choice: (choice) => choose(choice, options),
    responseFields: ["candidates", "promptFeedback", "usageMetadata"],
    calls: callsIn,
    carriers: CARRIERS,
    maxMediaBytes: MAX_INLINE_BYTES,
    messages: (results) => [{ role: "user", parts: results.map(partOf) }],
  });
}

/** Turns the SDK's stream into the whole response that `respond` takes. */
export const collect: typeof collectGemini = collectGemini;

export const ABOUT: AboutTarget = {
  kind: "provider",
  dialect: GEMINI,
  definitions: definitionsFor,
  mostTools: 512,
  takesDots: true,
};
