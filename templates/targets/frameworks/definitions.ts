// What each framework is given for a tool. Nothing here imports a framework, so `toolcast inspect` can show it.
import type { ObjectSchema } from "../../runtime/schema/json-schema.js";
import { derivedFrom } from "../dialects/dialect.js";
import { OPENAI } from "../dialects/openai.js";
import { OPENAPI } from "../dialects/openapi.js";
import { PORTABLE } from "../dialects/portable.js";
import { copyOf, rewrite, type WireSchema } from "../dialects/rewrite.js";
import { type Advertised, describedWithExamples, type Offer, offersOf } from "../providers/offers.js";
import { type FrameworkOptions, isAnthropicItself, providerIn } from "./models.js";

/** The AI SDK's Google provider converts a schema itself, so with no provider named any portable JSON Schema will do. */
export const aiOffers = <Tool extends Advertised>(tools: readonly Tool[], options: FrameworkOptions): Offer<Tool>[] =>
  offersOf(tools, providerIn(options)?.dialect ?? PORTABLE, options);

export interface AiDefinition {
  description: string;
  inputSchema: WireSchema;
  inputExamples?: { input: Record<string, unknown> }[];
  strict?: boolean;
}

/** Whether strict mode would change what can be sent: it requires every property, and closes every object. */
function needsLooseMode(schema: ObjectSchema): boolean {
  let isLoose = false;
  rewrite(schema, (node) => {
    const optional = Object.keys(node.properties ?? {}).length > (node.required?.length ?? 0);
    isLoose ||= optional || (node.type === "object" && node.additionalProperties !== false);
    return node;
  });
  return isLoose;
}

export function aiDefinition(
  { tool, schema, strict, nullMeansAbsent }: Offer,
  options: FrameworkOptions,
): AiDefinition {
  const provider = providerIn(options);
  // OpenAI's Responses API takes a missing `strict` for `true`. The SDK itself drops the key for models that refuse it.
  const saysStrict = provider ? provider.dialect === OPENAI : derivedFrom(tool.inputSchema, needsLooseMode);
  // Anthropic refuses an example that does not fit the schema, as one does not when all properties are required.
  const examples = nullMeansAbsent ? [] : tool.examples;
  const inWords = !isAnthropicItself(options);
  return {
    description: inWords ? describedWithExamples(tool, examples) : tool.description,
    inputSchema: schema,
    ...(examples.length > 0 && !inWords && { inputExamples: examples.map((input) => ({ input: copyOf(input) })) }),
    ...((strict || saysStrict) && { strict }),
  };
}

/** LangChain hands a schema to Gemini's `parameters` almost as it is, and sets strict mode on the model. */
export const langChainOffers = <Tool extends Advertised>(
  tools: readonly Tool[],
  options: FrameworkOptions,
): Offer<Tool>[] => offersOf(tools, providerIn(options)?.dialect ?? OPENAPI, {});

export const agentsOffers = <Tool extends Advertised>(
  tools: readonly Tool[],
  options: FrameworkOptions,
): Offer<Tool>[] => offersOf(tools, providerIn(options)?.dialect ?? OPENAI, options);
