import type { AnyTool, CallContext, Registry, ToolCall, ToolMessage } from "../runtime/types.js";

/** What a framework knows about one call. */
export interface Surroundings extends CallContext {
  /** The framework's own values, under its names for them. */
  supplied?: Record<string, unknown>;
  /** The context that the application gave to the framework. Its values win over `supplied`. */
  given?: unknown;
}

function valuesOf(given: unknown, tool: AnyTool | undefined): Record<string, unknown> {
  if (typeof given !== "object" || given === null) return {};
  const source = given as Record<string, unknown>;
  // A spread alone would miss the getters of a class instance.
  const needed = (tool?.needs ?? []).map((path) => path.split(".")[0] ?? path).filter((key) => key in source);
  return { ...source, ...Object.fromEntries(needed.map((key) => [key, source[key]])) };
}

/** Runs a call with a framework's values as its context. Those values can never approve it or skip its pruning. */
export function executeWithin<Needs>(
  registry: Registry<AnyTool, Needs>,
  call: ToolCall,
  { supplied, given, signal, progress, approve, passThrough }: Surroundings,
): Promise<ToolMessage> {
  const values = { ...supplied, ...valuesOf(given, registry.get(call.name)) };
  const context = {
    ...values,
    toolCallId: call.id,
    signal,
    progress: typeof values["progress"] === "function" ? (values["progress"] as CallContext["progress"]) : progress,
    approve,
    passThrough,
  };
  // What a framework will hold is not known to the compiler. The runtime fails a call whose value is missing.
  return (registry as Registry).execute(call, context);
}

/** Whether a person should be asked about a call. One that is invalid goes straight back to the model instead. */
export function worthAsking(tool: AnyTool, args: unknown): boolean {
  return tool.requiresApproval && tool.validate(args).ok;
}
