// OpenAI's Responses API.
import type { ToolCall } from "../runtime/types/call.js";
import type { Registry } from "../runtime/types/registry.js";
import type { AnyTool } from "../runtime/types/tool.js";
import { remember } from "../runtime/values.js";
import { clip } from "../runtime/words.js";
import type { AboutTarget } from "./about/target.js";
import { OPENAI } from "./dialects/openai.js";
import {
  type BindOptions,
  type BoundTools,
  bind,
  type Choice,
  type DeferOptions,
  type Mode,
} from "./providers/binding.js";
import { endingOf, endingOfStatus, isTruncated } from "./providers/ending.js";
import {
  type Attached,
  type Carrier,
  DOCUMENT_EXTENSIONS,
  IMAGE_TYPES,
  type Media,
  OTHER_EXTENSIONS,
} from "./providers/media.js";
import { type Advertised, type Offer, offersOf } from "./providers/offers.js";
import { type OpenAiFunction, openAiFunction } from "./providers/openai.js";
import { collectOpenAiResponses } from "./streams/openai-responses.js";

type Caller = { type: "direct" } | { type: "program"; caller_id: string };

interface FunctionCall {
  type: "function_call";
  call_id: string;
  name: string;
  arguments: string;
  status?: string;
  namespace?: string | null;
  caller?: Caller | null;
}

type ContentPart =
  | { type: "input_text"; text: string }
  | { type: "input_image"; image_url: string }
  | { type: "input_file"; filename: string; file_data: string }
  | { type: "input_audio"; audio_url: string };

export interface OpenAiResponses {
  definition: { type: "function" } & OpenAiFunction;
  choices: Choice;
  choice: Mode | { type: "function"; name: string };
  response: {
    status?: string | null | undefined;
    incomplete_details?: { reason?: string | undefined } | null | undefined;
    output: readonly (FunctionCall | { type: string })[];
  };
  message: { type: "function_call_output"; call_id: string; output: string | ContentPart[]; caller?: Caller };
}

type DeferredFunction = OpenAiResponses["definition"] & { defer_loading: true };

interface Namespace {
  type: "namespace";
  name: string;
  description: string;
  tools: DeferredFunction[];
}

/** With `defer`, the definitions begin with OpenAI's own tool for finding the others, and each group is a namespace. */
export interface DeferredOpenAiResponses extends Omit<OpenAiResponses, "definition"> {
  definition: (OpenAiResponses["definition"] & { defer_loading?: true }) | Namespace | { type: "tool_search" };
}

const dataUrl = (media: Media): string => `data:${media.mediaType};base64,${media.data}`;

const carriers = (): Carrier<ContentPart>[] => [
  // The API reference gives `image_url` a `maxLength` of 20 MiB and `file_data` one of 70 MiB, both in base64.
  { types: IMAGE_TYPES, maxBytes: 15e6, part: (media) => ({ type: "input_image", image_url: dataUrl(media) }) },
  {
    types: Object.keys({ ...DOCUMENT_EXTENSIONS, ...OTHER_EXTENSIONS }),
    maxBytes: 50e6,
    part: (media) => ({ type: "input_file", filename: media.filename, file_data: dataUrl(media) }),
  },
  { types: ["audio/wav", "audio/mpeg"], part: (media) => ({ type: "input_audio", audio_url: dataUrl(media) }) },
];

const definitionOf = (offer: Offer): OpenAiResponses["definition"] => ({ type: "function", ...openAiFunction(offer) });

export const definitionsFor = (
  tools: readonly Advertised[],
  options: BindOptions = {},
): OpenAiResponses["definition"][] => offersOf(tools, OPENAI, options).map(definitionOf);

/** The namespaces of OpenAI's own tools. */
const RESERVED_NAMESPACE =
  /^(api_tool|browser|computer|container|file_search|functions|image_gen|multi_tool_use|python|terminal|tool_search|web)$/;

/** The namespace of a deferred tool: its first group, spelled as a name that nothing else in the request has. */
function namespaceOf(tool: Advertised, registry: Pick<Registry, "get">): string | undefined {
  const name = tool.groups?.[0]?.replace(/[^\w-]/g, "_").slice(0, 58);
  return name && (RESERVED_NAMESPACE.test(name) || registry.get(name)) ? `${name}_tools` : name;
}

function deferredDefinitions(
  offers: Offer[],
  registry: Pick<Registry, "get">,
): DeferredOpenAiResponses["definition"][] {
  const groups = new Map<string | undefined, DeferredFunction[]>();
  for (const offer of offers) {
    remember(groups, namespaceOf(offer.tool, registry), () => []).push({ ...definitionOf(offer), defer_loading: true });
  }
  const deferred = [...groups].flatMap(([name, tools]): (Namespace | DeferredFunction)[] => {
    if (name === undefined) return tools;
    // Until a search, the model reads nothing of a namespace but its name and this.
    const description = clip(`Tools for ${name}: ${tools.map((tool) => tool.name).join(", ")}.`, 1000);
    return [{ type: "namespace", name, description, tools }];
  });
  return offers.length === 0 ? [] : [{ type: "tool_search" }, ...deferred];
}

const isCall = (item: { type: string }): item is FunctionCall => item.type === "function_call";

/** Gives a test of whether a call is to the registry. One in another namespace is for the app to answer. */
function ownCalls(registry: Pick<Registry, "get" | "tools">, options: DeferOptions): (call: FunctionCall) => boolean {
  const grouped = new Set(options.defer ? registry.tools.map((tool) => namespaceOf(tool, registry)) : []);
  // The API puts a deferred function that stands alone into a namespace of its own name.
  return ({ namespace, name }) =>
    !namespace || grouped.has(namespace) || (options.defer === true && namespace === name && !!registry.get(name));
}

function callsIn(response: OpenAiResponses["response"], isOwn: (call: FunctionCall) => boolean): ToolCall[] {
  const ending = endingOfStatus(response.status, response.incomplete_details?.reason);
  return response.output.flatMap((item, index, all) => {
    if (!isCall(item) || !isOwn(item)) return [];
    const { call_id: id, name, arguments: args, status } = item;
    return [{ id, name, args, truncated: isTruncated(ending, index, all) || endingOf(status) !== "complete" }];
  });
}

function outputsOf(
  results: Attached<ContentPart>[],
  { output }: OpenAiResponses["response"],
): OpenAiResponses["message"][] {
  // The answer to a call that the model's own program made must name that program.
  const callers = new Map(output.filter(isCall).map((call) => [call.call_id, call.caller]));
  return results.map(({ toolCallId: id = "", content, parts }) => {
    const caller = callers.get(id);
    return {
      type: "function_call_output",
      call_id: id,
      output: parts.length === 0 ? content : [{ type: "input_text", text: content }, ...parts],
      ...(caller && { caller }),
    };
  });
}

/** Gives `tools` and `tool_choice` for `responses.create`, and answers a response's calls with input items. */
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options?: BindOptions & { defer?: false | undefined },
): BoundTools<OpenAiResponses, Tools, Needs>;
/** With `defer`, the model is shown only the provider's search tool, and loads the definitions that it needs. */
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options: DeferOptions,
): BoundTools<DeferredOpenAiResponses, Tools, Needs>;
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
  options: DeferOptions = {},
): BoundTools<DeferredOpenAiResponses, Tools, Needs> {
  return bind<DeferredOpenAiResponses, ContentPart, Tools, Needs>(registry, options, {
    dialect: OPENAI,
    definitions: (offers) => (options.defer ? deferredDefinitions(offers, registry) : offers.map(definitionOf)),
    choices: ["auto", "none", "required", "name"],
    choice: (choice) => (typeof choice === "string" ? choice : { type: "function", name: choice.name }),
    responseFields: ["output"],
    calls: (response) => callsIn(response, ownCalls(registry, options)),
    carriers: carriers(),
    messages: outputsOf,
  });
}

/** Turns the SDK's stream into the whole response that `respond` takes. */
export const collect: typeof collectOpenAiResponses = collectOpenAiResponses;

export const ABOUT: AboutTarget = { kind: "provider", dialect: OPENAI, definitions: definitionsFor };
