// For versions 4 and 5 of the AI SDK, which cannot pause for approval. The `ai` target serves the later ones.
import { jsonSchema, type Schema } from "ai";
import { sentParts } from "../runtime/results/data.js";
import type { Signal } from "../runtime/types/platform.js";
import type { Registry } from "../runtime/types/registry.js";
import type { AnyTool } from "../runtime/types/tool.js";
import type { AboutTarget } from "./about/target.js";
import { portableSchema } from "./dialects/portable.js";
import { modelOutput, outputFor, streamOutputs, updatesTo } from "./frameworks/ai-output.js";
import type { AiOutput } from "./frameworks/ai-types.js";
import { executeWithin } from "./frameworks/execute.js";
import { resultData, resultError } from "./frameworks/result.js";
import type { InputOf } from "./providers/tool-types.js";

interface CallOptions {
  toolCallId: string;
  messages: unknown[];
  abortSignal?: Signal | undefined;
  experimental_context?: unknown;
}

export type AiTool<Input = unknown, Output = unknown> = {
  description: string;
  inputSchema: Schema<Input>;
  /** Version 4's name for `inputSchema`. */
  parameters: Schema<Input>;
  execute: (input: Input, options: CallOptions) => Promise<Output>;
};

function bindTool<Needs>(registry: Registry<AnyTool, Needs>, tool: AnyTool): AiTool {
  const schema = jsonSchema(portableSchema(tool) as never);

  async function run(args: unknown, call: CallOptions, send?: (output: unknown) => void): Promise<unknown> {
    const { toolCallId: id, messages, abortSignal: signal, experimental_context: given } = call;
    const supplied = { messages, context: given };
    const surroundings = { supplied, given, signal, approve: () => false, ...updatesTo(send) };
    const message = await executeWithin(registry, { id, name: tool.name, args }, surroundings);
    if (message.status === "error") throw resultError(message);
    // `toModelOutput` is given the output alone, so a scalar cannot lead it to a text. Version 4 never calls it.
    const data = resultData(message);
    if ("experimental_context" in call && typeof data === "object" && data !== null) return outputFor(message, args);
    const { cutLine, hasOwnText } = sentParts(message);
    return cutLine || hasOwnText ? message.content : data;
  }

  /** From version 5.0.11 on, the SDK takes preliminary outputs from an iterable. Before that, it awaits the result. */
  function streamed(args: unknown, call: CallOptions): Promise<unknown> {
    let send: ((output: unknown) => void) | undefined;
    const result = Promise.resolve().then(() => run(args, call, (output) => send?.(output)));
    const iterate = () =>
      streamOutputs((to) => {
        send = to;
        return result;
      });
    return Object.assign(result, { [Symbol.asyncIterator]: iterate });
  }

  const bound = {
    description: tool.description,
    inputSchema: schema,
    parameters: schema,
    execute: (args: unknown, call: CallOptions) => (tool.streams || tool.reportsProgress ? streamed : run)(args, call),
    toModelOutput: (output: unknown) => modelOutput({ output }, false, { tool, registry }),
  };
  return bound;
}

/** The `tools` for `generateText` and `streamText`. */
export function bindTools<Tools extends AnyTool, Needs>(
  registry: Registry<Tools, Needs>,
): { [Tool in Tools as Tool["name"]]: AiTool<InputOf<Tool>, AiOutput<Tool>> } {
  return Object.fromEntries(registry.tools.map((tool) => [tool.name, bindTool(registry, tool)])) as never;
}

export const ABOUT: AboutTarget = { kind: "bridge" };
