import {
  type FunctionTool,
  OpenAIChatCompletionsModel,
  type RunContext,
  type ToolToFinalOutputFunction,
} from "@openai/agents";
import { parsedOrNothing } from "../runtime/results/data.js";
import type { Signal } from "../runtime/types/platform.js";
import type { Registry, Review } from "../runtime/types/registry.js";
import type { AnyTool } from "../runtime/types/tool.js";
import type { AboutTarget } from "./about/target.js";
import { OPENAI } from "./dialects/openai.js";
import { watchChatEndings } from "./frameworks/chat-endings.js";
import { agentsOffers } from "./frameworks/definitions.js";
import { executeWithin, reviewWithin, type Surroundings } from "./frameworks/execute.js";
import type { FrameworkOptions } from "./frameworks/models.js";
import { portableMedia } from "./frameworks/result.js";
import { definitionsFor } from "./openai-responses.js";
import type { Media } from "./providers/media.js";
import type { Offer } from "./providers/offers.js";
import { openAiFunction } from "./providers/openai.js";

type RunNeeds<Needs> = Omit<Needs, "context" | "runContext">;

/** What the run's context must hold: the injected values that are neither bound nor supplied by the SDK. */
export type AgentContext<Needs> = Record<never, never> extends RunNeeds<Needs> ? unknown : RunNeeds<Needs>;

/** The content of each successful `@returnDirect` call, by run and call id. The SDK's results carry no status. */
const directResults = /* @__PURE__ */ new WeakMap<object, Map<string | undefined, string>>();

function mediaOutput({ mediaType, data, filename }: Media): object {
  if (mediaType.startsWith("image/")) return { type: "image", image: { data, mediaType } };
  return { type: "file", file: { data, mediaType, filename } };
}

function surroundingsOf(run: RunContext, toolName: string, callId: string | undefined, signal?: Signal): Surroundings {
  return {
    supplied: { context: run.context, runContext: run },
    given: run.context,
    signal,
    approve: () => callId !== undefined && run.isToolApproved({ toolName, callId }) === true,
  };
}

/** Built by hand, because the SDK's `tool()` parses the arguments itself and hides what was wrong with them. */
function bindTool<Needs>(
  registry: Registry<AnyTool, Needs>,
  offer: Offer<AnyTool>,
  options: FrameworkOptions,
): FunctionTool {
  const { name, description, parameters, strict } = openAiFunction(offer);
  const { nullMeansAbsent } = offer;
  /** The calls that the approver has decided, by run and then by id and arguments. The SDK runs them next. */
  const reviews = new WeakMap<object, Map<string, Review>>();
  return {
    type: "function",
    name,
    description,
    parameters: parameters as FunctionTool["parameters"],
    strict,
    isEnabled: async () => true,
    async needsApproval(run, args, id) {
      if (!offer.tool.requiresApproval) return false;
      const review = await reviewWithin(registry, { id, name, args, nullMeansAbsent }, surroundingsOf(run, name, id));
      if (!review.pending) reviews.set(run, (reviews.get(run) ?? new Map()).set(JSON.stringify([id, args]), review));
      return review.pending !== undefined;
    },
    async invoke(run, args, details) {
      const id = details?.toolCall?.callId;
      const truncated = details?.toolCall?.status === "incomplete";
      const key = reviews.has(run) ? JSON.stringify([id, parsedOrNothing(args)]) : "";
      const review = truncated ? undefined : reviews.get(run)?.get(key);
      reviews.get(run)?.delete(key);
      const call = { id, name, args, nullMeansAbsent, truncated };
      const message = await executeWithin(registry, call, surroundingsOf(run, name, id, details?.signal), review);
      if (message.returnDirect) {
        const direct = directResults.get(run) ?? new Map<string | undefined, string>();
        directResults.set(run, direct.set(id, message.content));
      }
      const media = await portableMedia(message, options.attachments ?? true);
      return media.length > 0 ? [{ type: "text", text: message.content }, ...media.map(mediaOutput)] : message.content;
    },
  };
}

/** The `tools` for an `Agent` of the OpenAI Agents SDK. */
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options: FrameworkOptions = {},
): FunctionTool<AgentContext<Needs>>[] {
  watchChatEndings(
    OpenAIChatCompletionsModel.prototype,
    registry.tools.map(({ name }) => name),
  );
  return agentsOffers<AnyTool>(registry.tools, options).map((offer) => bindTool(registry, offer, options));
}

/** An agent's `toolUseBehavior` that makes the result of a successful `@returnDirect` call the final output. */
export const stopOnReturnDirect: ToolToFinalOutputFunction = (run, results) => {
  const direct = directResults.get(run);
  for (const { runItem } of results) {
    const id = "callId" in runItem.rawItem ? runItem.rawItem.callId : undefined;
    const finalOutput = direct?.get(id);
    if (finalOutput === undefined) continue;
    direct?.delete(id);
    return { isFinalOutput: true, isInterrupted: undefined, finalOutput };
  }
  return { isFinalOutput: false, isInterrupted: undefined };
};

export const ABOUT: AboutTarget = { kind: "framework", dialect: OPENAI, definitions: definitionsFor };
