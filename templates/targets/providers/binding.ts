import { nearest } from "../../runtime/nearest.js";
import type { ToolCall, ToolMessage } from "../../runtime/types/call.js";
import type { ContextArgument } from "../../runtime/types/context.js";
import type { Registry } from "../../runtime/types/registry.js";
import type { AnyTool } from "../../runtime/types/tool.js";
import type { Dialect } from "../dialects/dialect.js";
import { withIds } from "./call-ids.js";
import { type Attached, attach, type Carrier } from "./media.js";
import { type Offer, offersOf } from "./offers.js";
import type { PendingOf, ResultOf } from "./tool-types.js";

export interface BindOptions {
  /** Asks for the provider's strict mode. A tool that it cannot express is sent without it. */
  strict?: boolean | undefined;
  /** With `false`, Blobs are only described in words, for a model that reads nothing but text. */
  attachments?: boolean | undefined;
  /** The names of other tools in the request, whose calls the app answers itself. `respond` leaves those alone. */
  skip?: readonly string[] | undefined;
}

export interface DeferOptions extends BindOptions {
  /** Uses the provider's own deferred loading, so that a long list of tools does not fill the context. */
  defer?: boolean | undefined;
}

export type Mode = "auto" | "none" | "required";

/** Whether the model may, must not or must call a tool, or the one that it must call. */
export type Choice<Name extends string = string> = Mode | { name: Name };

export interface Turn<Message, Tools extends AnyTool = AnyTool> {
  /** The results in the API's shape, to follow the model's own turn. Empty when it called no tool, or calls are pending. */
  messages: Message[];
  /** One for each call, in the model's order. */
  results: ResultOf<Tools>[];
  /** The calls that wait for a person. If there is any, no call has run: hand the same response over again later. */
  pending: PendingOf<Tools>[];
  /** A `@returnDirect` tool succeeded, so the loop should end. */
  returnDirect: boolean;
}

/** How one API spells things, and the choices that it has. */
export interface Api {
  definition: unknown;
  choices: Choice;
  choice: unknown;
  response: unknown;
  message: unknown;
}

export interface BoundTools<Shapes extends Api, Tools extends AnyTool, Needs> {
  /** The request's tools. They share nothing with the registry, so they may be edited. */
  definitions: Shapes["definition"][];
  /** The request's tool choice. Throws for a name that the registry lacks. */
  choice(choice: Extract<Choice<Tools["name"]>, Shapes["choices"]>): Shapes["choice"];
  /** Runs the calls in the SDK's whole response. A call that fails becomes a message for the model. */
  respond(response: Shapes["response"], ...context: ContextArgument<Needs>): Promise<Turn<Shapes["message"], Tools>>;
}

/** What a target knows about its API. */
export interface Provider<Shapes extends Api, Part> {
  dialect: Dialect;
  definitions(offers: Offer[]): Shapes["definition"][];
  /** The modes that the API has, and `name` if it can force one tool. */
  choices: (Mode | "name")[];
  choice(choice: Shapes["choices"]): Shapes["choice"];
  /** A whole response has at least one of these. */
  responseFields: string[];
  calls(response: Shapes["response"]): ToolCall[];
  /** The Blobs that a result may carry, and how many bytes they may come to in one turn. */
  carriers: readonly Carrier<Part>[];
  maxMediaBytes?: number;
  /** Is given one result or more, each under the id and the name that the response gave its call. */
  messages(results: Attached<Part>[], response: Shapes["response"]): Shapes["message"][];
}

/** A wrong choice is the program's mistake, which the API would report less clearly or not at all. */
function checkChoice(choice: Choice, known: readonly string[], tools: readonly AnyTool[]): void {
  if (!known.includes(typeof choice === "string" ? choice : "name")) {
    const offered = known.map((one) => (one === "name" ? "{ name }" : `"${one}"`)).join(", ");
    throw new Error(`This API has no tool choice ${JSON.stringify(choice)}. It has: ${offered}.`);
  }
  if (typeof choice === "string" || tools.some((tool) => tool.name === choice.name)) return;
  const [near] = nearest(
    String(choice.name),
    tools.map((tool) => tool.name),
  );
  const next = near === undefined ? "Choose one of its tools." : `Did you mean "${near}"?`;
  throw new Error(`The registry has no tool named ${JSON.stringify(choice.name)}. ${next}`);
}

/** A stream, a promise or one part of a response would otherwise pass for an answer with no calls. */
function checkResponse(response: unknown, fields: string[]): void {
  if (typeof response === "object" && response !== null && fields.some((field) => field in response)) return;
  throw new TypeError(
    `respond was given a value with no "${fields[0]}". Await the SDK's whole response, or a stream's final one, and pass that.`,
  );
}

/** A result, and the id and the name that the response gave its call. */
export interface CallAnswer extends Pick<ToolMessage, "toolCallId" | "name"> {
  result: ToolMessage;
}

/** Runs the calls of one response as a turn. `messagesOf` is not asked when there is nothing to send. */
export async function runTurn<Message, Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  calls: readonly ToolCall[],
  response: unknown,
  context: ContextArgument<Needs>,
  messagesOf: (answers: CallAnswer[]) => Message[] | Promise<Message[]>,
): Promise<Turn<Message, Tools>> {
  const results = await registry.executeAll(withIds(calls, response), ...context);
  const pending = results.map(({ error }) => error?.pending).filter(Boolean);
  // The API knows nothing of an id that was made here, or of a name that a middleware changed.
  const answers = results.map((result, index) => ({
    result,
    toolCallId: calls[index]?.id,
    name: calls[index]?.name ?? result.name,
  }));
  return {
    messages: results.length === 0 || pending.length > 0 ? [] : await messagesOf(answers),
    results: results as ResultOf<Tools>[],
    pending: pending as PendingOf<Tools>[],
    returnDirect: results.some((result) => result.status === "success" && result.returnDirect),
  };
}

/** All that the provider targets share. A target adds only how its API spells things. */
export function bind<Shapes extends Api, Part, Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options: BindOptions,
  provider: Provider<Shapes, Part>,
): BoundTools<Shapes, Tools, Needs> {
  const offers = offersOf(registry.tools, provider.dialect, options);
  const nullable = new Set(offers.flatMap(({ tool, nullMeansAbsent }) => (nullMeansAbsent ? [tool.name] : [])));

  function messagesOf(answers: CallAnswer[], response: Shapes["response"], media: { parts: Part[] }[] = []) {
    // A whole result is not copied, as that would parse its `data`.
    const attached = answers.map(({ toolCallId, name, result: { status, content } }, index) => {
      return { toolCallId, name, status, content, parts: media[index]?.parts ?? [] };
    });
    return provider.messages(attached, response);
  }

  return {
    definitions: provider.definitions(offers),
    choice(choice) {
      checkChoice(choice, provider.choices, registry.tools);
      return provider.choice(choice);
    },
    async respond(response, ...context) {
      checkResponse(response, provider.responseFields);
      const calls = provider
        .calls(response)
        .filter(({ name }) => !options.skip?.includes(name))
        .map((call) => (nullable.has(call.name) ? { nullMeansAbsent: true, ...call } : call));
      return await runTurn(registry, calls, response, context, (answers) => {
        const results = answers.map(({ result }) => result);
        if (!results.some(({ attachments }) => attachments)) return messagesOf(answers, response);
        const attaching = attach(results, options, provider.carriers, provider.maxMediaBytes);
        return attaching.then((media) => messagesOf(answers, response, media));
      });
    },
  };
}
