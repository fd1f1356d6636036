import { AIMessageChunk, type ContentBlock, isDirectToolOutput, ToolMessage } from "@langchain/core/messages";
import {
  DynamicStructuredTool,
  type ToolRunnableConfig,
  type ToolRuntime,
  tool as wrapFunction,
} from "@langchain/core/tools";
import { overlay } from "../runtime/calls/context.js";
import type { ToolMessage as Message, ToolCall } from "../runtime/types/call.js";
import type { ContextArgument } from "../runtime/types/context.js";
import type { Registry, Review } from "../runtime/types/registry.js";
import type { AnyTool } from "../runtime/types/tool.js";
import { read } from "../runtime/values.js";
import { langChainDefinitions } from "./about/definitions.js";
import type { AboutTarget } from "./about/target.js";
import { OPENAPI } from "./dialects/openapi.js";
import { langChainOffers } from "./frameworks/definitions.js";
import { executeWithin, reviewWithin, type Surroundings } from "./frameworks/execute.js";
import { type Action, answerTo, type Batch, enrol, type Interrupt } from "./frameworks/graph-approval.js";
import { findCall, isFromChatCompletions, wasCutOff, watchChunks } from "./frameworks/graph-message.js";
import { type FrameworkOptions, providerIn } from "./frameworks/models.js";
import { portableMedia, resultData, resultError } from "./frameworks/result.js";
import { runTurn, type Turn } from "./providers/binding.js";
import type { Media } from "./providers/media.js";
import type { Offer } from "./providers/offers.js";

export type LangChainOptions = Omit<FrameworkOptions, "strict">;

interface ModelCall {
  id?: string | undefined;
  name?: string | undefined;
  args?: unknown;
}

/** A model's message, whole or joined from the chunks of a stream. */
interface ModelMessage {
  tool_calls?: readonly ModelCall[] | undefined;
  invalid_tool_calls?: readonly ModelCall[] | undefined;
}

export type LangChainTools<Tools extends AnyTool, Needs> = DynamicStructuredTool[] & {
  /** For a hand-written loop: runs the calls in a model's message as one turn, as the provider targets do. */
  respond(message: ModelMessage, ...context: ContextArgument<Needs>): Promise<Turn<ToolMessage, Tools>>;
};

/** A call's part in the question that its node asks. */
interface Ticket {
  batch: Batch;
  review: Promise<Review> | undefined;
  action: Promise<Action | undefined>;
}

/** A tool node adds the members of `ToolRuntime`, and a graph adds `interrupt`. A direct call has neither. */
type Config = ToolRunnableConfig &
  Partial<Pick<ToolRuntime, "state" | "store" | "writer" | "config">> & {
    interrupt?: Interrupt;
    toolcastTicket?: Ticket | undefined;
  };

/** A `Command`, a `ToolMessage`, or what `interrupt()` throws. Plain data that imitates one is not. */
function isControlFlow(value: unknown): boolean {
  if (value instanceof Error) return "is_bubble_up" in value || Symbol.for("langgraph.invalid_resume") in value;
  return isDirectToolOutput(value) && Object.getPrototypeOf(value) !== Object.prototype;
}

const isDirectToolMessage = (value: unknown): value is ToolMessage =>
  isControlFlow(value) && ToolMessage.isInstance(value);

function mediaBlock({ mediaType: mimeType, data, filename }: Media): ContentBlock {
  if (mimeType.startsWith("image/")) return { type: "image", mimeType, data };
  return { type: "file", mimeType, data, metadata: { filename } };
}

/** `source` is the message that made the call, if it is known. */
async function toToolMessage(message: Message, source: unknown, options: LangChainOptions): Promise<ToolMessage> {
  const takesMedia = providerIn(options)?.name !== "openai-chat" && !isFromChatCompletions(source);
  const media = await portableMedia(message, options.attachments ?? takesMedia);
  return new ToolMessage({
    name: message.name,
    tool_call_id: message.toolCallId ?? "",
    status: message.status,
    content: media.length > 0 ? [{ type: "text", text: message.content }, ...media.map(mediaBlock)] : message.content,
  });
}

/** Without a tool call the arguments are a program's, whose result is data and could not say that it was cut. */
function callIn(name: string, args: unknown, toolCall: ModelCall | undefined, { state }: Config): ToolCall {
  if (!toolCall) return { name, args, uncut: true };
  const { id } = toolCall;
  const found = findCall(state, id);
  return { id, name, args, truncated: found !== undefined && wasCutOff(found.message, found.index) };
}

function surroundingsOf(config: Config, approve: Surroundings["approve"] = () => false): Surroundings {
  const { state, store, writer, context, configurable, signal } = config;
  return {
    supplied: { state, store: store ?? undefined, writer: writer ?? undefined, context, configurable, config },
    given: context,
    signal,
    progress: (update) => writer?.({ type: "progress", ...update }),
    onPartial: (partial) => writer?.({ type: "partial", ...partial }),
    passThrough: isControlFlow,
    approve,
  };
}

/** A tool node starts all its calls in one go, so every one of them has a ticket by the time the first would run. */
function ticketFor<Needs>(registry: Registry<AnyTool, Needs>, tool: AnyTool, call: ToolCall, config: Config): Ticket {
  const review = tool.requiresApproval ? reviewWithin(registry, call, surroundingsOf(config)) : undefined;
  const action = Promise.resolve(review).then(
    (found) => found?.pending && { name: tool.name, args: call.args, description: tool.description },
  );
  return { batch: enrol(config.config ?? {}, action), review, action };
}

async function execute<Needs>(registry: Registry<AnyTool, Needs>, call: ToolCall, config: Config): Promise<Message> {
  const ticket = config.toolcastTicket;
  const answer = ticket && (await answerTo(ticket.batch, config.interrupt));
  if (answer && "thrown" in answer && isControlFlow(answer.thrown)) throw answer.thrown;
  const action = await ticket?.action;
  const isApproved = () => {
    if (!answer) return false;
    if ("thrown" in answer) throw answer.thrown;
    return action !== undefined && answer.approved.has(action);
  };
  const message = await executeWithin(registry, call, surroundingsOf(config, isApproved), await ticket?.review);
  const thrown = message.error?.cause;
  if (isControlFlow(thrown)) throw thrown;
  return message;
}

const isToolCall = (value: unknown): value is ModelCall =>
  (value as { type?: unknown } | null | undefined)?.type === "tool_call";

function bindTool<Needs>(
  registry: Registry<AnyTool, Needs>,
  { tool, schema }: Offer<AnyTool>,
  options: LangChainOptions,
): DynamicStructuredTool {
  const { name, description, returnDirect } = tool;
  const bound: DynamicStructuredTool = wrapFunction(
    async (args: unknown, config: Config) => {
      const id = config.toolCall?.id;
      const message = await execute(registry, callIn(name, args, config.toolCall, config), config);
      if (message.status === "success" && isControlFlow(message.value)) return message.value;
      if (config.toolCall) return toToolMessage(message, findCall(config.state, id)?.message, options);
      if (message.status === "error") throw resultError(message);
      return resultData(message);
    },
    { name, description, returnDirect, schema },
  );

  // LangChain would check `schema` first, with no repair, and show the model a stack trace. So calls go through
  // a view of the tool whose schema takes anything, while models still read the real one.
  const unchecked: DynamicStructuredTool = Object.create(bound, { schema: { value: {} } });
  const base = DynamicStructuredTool.prototype;
  bound.call = (input, config, tags) => base.call.call(unchecked, input ?? {}, config, tags);
  bound.invoke = (input, config: Config = {}) => {
    const args = isToolCall(input) ? input.args : input;
    const toolCall = isToolCall(input) ? input : config.toolCall;
    const toolcastTicket = ticketFor(registry, tool, callIn(name, args ?? {}, toolCall, config), config);
    // As text, arguments that have a `type` of "tool_call" are not mistaken for a second envelope.
    const call = isToolCall(args) ? { ...(input as object), args: JSON.stringify(args) } : input;
    return base.invoke.call(bound, call, { ...config, toolcastTicket } as Config);
  };
  return bound;
}

async function respondTo<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options: LangChainOptions,
  message: ModelMessage,
  [given]: ContextArgument<Needs>,
): Promise<Turn<ToolMessage, Tools>> {
  if (read(message, "content") === undefined && !Array.isArray(read(message, "tool_calls"))) {
    throw new TypeError(
      "respond was given no message. Await the model's answer, or join its stream's chunks, and pass that.",
    );
  }
  // A call that LangChain could not parse needs an answer too.
  const valid = message.tool_calls ?? [];
  const calls = [...valid, ...(message.invalid_tool_calls ?? [])].map(({ id, name = "", args }, index) => ({
    id,
    name,
    args,
    truncated: index >= valid.length ? wasCutOff({ ...message, tool_calls: [{ id }] }, 0) : wasCutOff(message, index),
  }));
  const context = [overlay({ passThrough: isDirectToolMessage }, given)] as ContextArgument<Needs>;
  return runTurn(registry, calls, [read(message, "id"), read(message, "content"), calls], context, (answers) =>
    Promise.all(
      answers.map(({ result, ...call }) =>
        isDirectToolMessage(result.value) ? result.value : toToolMessage({ ...result, ...call }, message, options),
      ),
    ),
  );
}

/** The tools for a chat model's `bindTools`, for `createAgent` and for LangGraph's `ToolNode`. */
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options: LangChainOptions = {},
): LangChainTools<Tools, Needs> {
  watchChunks(AIMessageChunk.prototype);
  const tools = langChainOffers<AnyTool>(registry.tools, options).map((offer) => bindTool(registry, offer, options));
  const respond: LangChainTools<Tools, Needs>["respond"] = (message, ...context) =>
    respondTo(registry, options, message, context);
  return Object.defineProperty(tools, "respond", { value: respond }) as LangChainTools<Tools, Needs>;
}

export const ABOUT: AboutTarget = { kind: "framework", dialect: OPENAPI, definitions: langChainDefinitions };
