import { type JSONSchema7, jsonSchema, type ModelMessage, type Schema, type ToolResultPart } from "ai";
import type { ToolCall } from "../runtime/types/call.js";
import type { Signal } from "../runtime/types/platform.js";
import type { Registry, Review } from "../runtime/types/registry.js";
import type { AnyTool } from "../runtime/types/tool.js";
import { aiDefinitions } from "./about/definitions.js";
import type { AboutTarget } from "./about/target.js";
import { PORTABLE } from "./dialects/portable.js";
import { type MediaOutput, modelOutput, outputFor, streamOutputs, updatesTo } from "./frameworks/ai-output.js";
import type { AiContext, AiOutput } from "./frameworks/ai-types.js";
import { aiDefinition, aiOffers } from "./frameworks/definitions.js";
import { executeWithin, reviewWithin, type Surroundings } from "./frameworks/execute.js";
import { type FrameworkOptions, providerIn } from "./frameworks/models.js";
import { portableMedia, resultError } from "./frameworks/result.js";
import type { Media } from "./providers/media.js";
import type { Offer } from "./providers/offers.js";
import type { InputOf } from "./providers/tool-types.js";

interface CallOptions {
  toolCallId: string;
  messages: ModelMessage[];
  abortSignal?: Signal | undefined;
  /** Version 7: this tool's entry in `toolsContext`. */
  context?: unknown;
  /** Version 6. */
  experimental_context?: unknown;
}

/** Spelled out, because the SDK's own `Tool` has different type parameters in versions 6 and 7. */
export type AiTool<Context = unknown, Input = unknown, Output = unknown> = {
  description: string;
  inputSchema: Schema<Input>;
  inputExamples?: { input: Input }[];
  strict?: boolean;
  /** Never set: version 7 takes the type of `toolsContext` from it. */
  contextSchema?: Schema<Context>;
  needsApproval?: (input: Input, options: CallOptions) => Promise<boolean>;
  execute: (input: Input, options: CallOptions) => Promise<Output> | AsyncIterable<Output>;
  toModelOutput: (result: { toolCallId?: string; input?: unknown; output: unknown }) => ToolResultPart["output"];
};

/** A registry's tools by name, each with its own types. */
export type AiTools<Tools extends AnyTool, Needs> = {
  [Tool in Tools as Tool["name"]]: AiTool<AiContext<Tool, Needs>, InputOf<Tool>, AiOutput<Tool>>;
};

/** The inputs of the calls that ended in a `@returnDirect` tool. The name does not show that for `call_tool`. */
const directInputs = /* @__PURE__ */ new WeakSet<object>();

function mediaPart({ mediaType, data, filename }: Media, call: CallOptions): object {
  // Version 7, known by its `context`, warns about the parts that version 6 needs.
  if ("context" in call) return { type: "file", mediaType, filename, data: { type: "data", data } };
  if (mediaType.startsWith("image/")) return { type: "image-data", mediaType, data };
  return { type: "file-data", mediaType, filename, data };
}

/** Whether the API takes Blobs in a result, if that is known. Anthropic and Bedrock show it by the ids of their calls. */
function takesMedia(options: FrameworkOptions, toolCallId = ""): boolean | undefined {
  const provider = providerIn(options)?.name;
  if (provider) return options.attachments ?? provider !== "openai-chat";
  return options.attachments ?? (/^(toolu|tooluse)_/.test(toolCallId) || undefined);
}

/**
 * Whether the conversation holds an unspent approval of this call. Being run is no proof of one:
 * a `toolApproval` setting that says nothing about the tool makes the SDK skip `needsApproval`.
 */
function wasApproved({ messages, toolCallId }: CallOptions): boolean {
  let approvalId: string | undefined;
  let approved = false;
  for (const { content } of messages) {
    for (const part of typeof content === "string" ? [] : content) {
      if (part.type === "tool-approval-response" && part.approvalId === approvalId) approved = part.approved === true;
      if (!("toolCallId" in part) || part.toolCallId !== toolCallId) continue;
      // Some providers use an id again, so a later call or result under it spends the approval.
      approvalId = part.type === "tool-approval-request" ? part.approvalId : undefined;
      approved = false;
    }
  }
  return approved;
}

function surroundingsOf(call: CallOptions, send?: (output: unknown) => void): Surroundings {
  const given = call.context ?? call.experimental_context;
  return {
    supplied: { messages: call.messages, context: given },
    given,
    signal: call.abortSignal,
    approve: () => wasApproved(call),
    ...updatesTo(send),
  };
}

function bindTool<Needs>(registry: Registry<AnyTool, Needs>, offer: Offer<AnyTool>, options: FrameworkOptions): AiTool {
  const { tool, nullMeansAbsent } = offer;
  const { inputSchema, ...definition } = aiDefinition(offer, options);
  const callOf = (args: unknown, { toolCallId: id }: CallOptions): ToolCall => ({
    id,
    name: tool.name,
    args,
    nullMeansAbsent,
  });
  /** By the input, which is the same object when the SDK goes on to run the call. */
  const reviews = new WeakMap<object, { id: string; review: Review }>();

  async function needsApproval(input: unknown, call: CallOptions): Promise<boolean> {
    const review = await reviewWithin(registry, callOf(input, call), surroundingsOf(call));
    reviews.set(Object(input), { id: call.toolCallId, review });
    return review.pending !== undefined;
  }

  async function run(input: unknown, call: CallOptions, send?: (output: unknown) => void): Promise<unknown> {
    const kept = reviews.get(Object(input));
    reviews.delete(Object(input));
    const review = kept?.id === call.toolCallId ? kept.review : undefined;
    const message = await executeWithin(registry, callOf(input, call), surroundingsOf(call, send), review);
    if (message.status === "error") throw resultError(message);
    if (message.returnDirect) directInputs.add(Object(input));
    const media = message.attachments ? await portableMedia(message, takesMedia(options) ?? true) : [];
    if (media.length === 0) return outputFor(message, input);
    const content = [{ type: "text", text: message.content }, ...media.map((one) => mediaPart(one, call))];
    return { type: "toolcast-media", content } satisfies MediaOutput;
  }

  return {
    ...definition,
    // With no `validate`, the SDK hands over the arguments as the model wrote them.
    inputSchema: jsonSchema(inputSchema as JSONSchema7),
    ...(tool.requiresApproval && { needsApproval }),
    execute: (input, call) =>
      tool.streams || tool.reportsProgress ? streamOutputs((send) => run(input, call, send)) : run(input, call),
    toModelOutput: (result) =>
      modelOutput(result, takesMedia(options, result.toolCallId), { tool, registry }) as ToolResultPart["output"],
  };
}

/** The `tools` for `generateText`, `streamText` and `ToolLoopAgent`, in versions 6 and 7 of the AI SDK. */
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options: FrameworkOptions = {},
): AiTools<Tools, Needs> {
  const offers = aiOffers<AnyTool>(registry.tools, options);
  return Object.fromEntries(offers.map((offer) => [offer.tool.name, bindTool(registry, offer, options)])) as never;
}

/** A `stopWhen` condition that ends the loop once a `@returnDirect` tool has succeeded. */
export function stopOnReturnDirect(
  registry: Pick<Registry, "get">,
): (run: { steps: { toolResults: { toolName: string; input?: unknown }[] }[] }) => boolean {
  return ({ steps }) =>
    steps[steps.length - 1]?.toolResults.some(
      ({ toolName, input }) => registry.get(toolName)?.returnDirect || directInputs.has(Object(input)),
    ) ?? false;
}

export const ABOUT: AboutTarget = { kind: "framework", dialect: PORTABLE, definitions: aiDefinitions };
