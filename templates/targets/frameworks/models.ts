// A framework does not tell a tool which model it is for, so the app may.
import { read } from "../../runtime/values.js";
import { ANTHROPIC } from "../dialects/anthropic.js";
import type { Dialect } from "../dialects/dialect.js";
import { OLLAMA } from "../dialects/ollama.js";
import { OPENAI } from "../dialects/openai.js";
import { OPENAPI } from "../dialects/openapi.js";
import type { BindOptions } from "../providers/binding.js";

export type ProviderName = "openai-chat" | "openai-responses" | "anthropic" | "bedrock" | "gemini" | "ollama";

export interface FrameworkOptions extends Omit<BindOptions, "skip"> {
  /** The framework's model, or its id, from which the provider is worked out. */
  model?: string | object | undefined;
  /** The API that the tools are sent to, where `model` does not show it. */
  provider?: ProviderName | undefined;
}

/** In order of precedence: Bedrock and Vertex serve Claude too. */
const PROVIDERS: { name: ProviderName; sign: RegExp; dialect: Dialect }[] = [
  { name: "bedrock", sign: /bedrock/, dialect: ANTHROPIC },
  { name: "anthropic", sign: /anthropic/, dialect: ANTHROPIC },
  { name: "gemini", sign: /google|gemini/, dialect: OPENAPI },
  { name: "ollama", sign: /ollama/, dialect: OLLAMA },
  { name: "openai-responses", sign: /^(openai|azure)[\w-]*(\.responses$|\/)/, dialect: OPENAI },
  { name: "openai-chat", sign: /^(openai|azure)/, dialect: OPENAI },
];

/** Who serves a model, in its framework's words: `anthropic.messages`, `openai/` or `chat_bedrock_converse`. */
function vendorOf(model: string | object): string {
  if (typeof model === "string") return /^[^:/]*[:/]/.exec(model)?.[0] ?? "";
  const provider = read(model, "provider");
  if (provider === "gateway") return vendorOf(String(read(model, "modelId")));
  if (typeof provider === "string") return provider;
  const type = (model as { _llmType?(): string })._llmType?.() ?? "";
  return read(model, "useResponsesApi") === true ? `${type}.responses` : type;
}

/** The provider that the options name, if they name one that is known. Throws on a misspelt `provider`. */
export function providerIn({
  provider,
  model,
}: FrameworkOptions): { name: ProviderName; dialect: Dialect } | undefined {
  if (provider === undefined) return model ? PROVIDERS.find(({ sign }) => sign.test(vendorOf(model))) : undefined;
  const named = PROVIDERS.find(({ name }) => name === provider);
  if (named) return named;
  const names = PROVIDERS.map(({ name }) => `"${name}"`).join(", ");
  throw new TypeError(
    `There is no provider ${JSON.stringify(provider)}. Give one of ${names}, or leave the option out.`,
  );
}

/** Whether the request is known to go to Anthropic, and not through a cloud or a gateway. */
export function isAnthropicItself(options: FrameworkOptions): boolean {
  const route = typeof options.model === "string" ? "gateway" : `${read(options.model, "provider")}`;
  return providerIn(options)?.name === "anthropic" && !/bedrock|vertex|gateway/i.test(route);
}
