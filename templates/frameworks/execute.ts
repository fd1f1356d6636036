import type { BindOptions } from "../providers/binding.js";
import { overlay } from "../runtime/context.js";
import type { AnyTool, Approve, CallContext, Registry, ToolCall, ToolMessage } from "../runtime/types.js";
import { read } from "../runtime/values.js";

/** For frameworks that settle approval before they call a tool. */
export interface PausingOptions extends BindOptions {
  /** With `false`, the run never pauses for approval, and the registry's `approve` alone decides. */
  pause?: boolean | undefined;
}

/** What a framework knows about one call. */
export interface Surroundings extends CallContext {
  approve: Approve;
  /** The framework's own values, under its names for them. */
  supplied: object;
  /** The context that the application gave to the framework. Its values win over `supplied`. */
  given: unknown;
}

/** Runs a call with a framework's values as its context. Those values can never approve it or skip its pruning. */
export function executeWithin<Needs>(
  registry: Registry<AnyTool, Needs>,
  call: ToolCall,
  { supplied, given, signal, progress = () => {}, approve, passThrough = () => false }: Surroundings,
): Promise<ToolMessage> {
  const values = typeof given === "object" && given !== null ? overlay(given, supplied) : supplied;
  const reportsItself = typeof read(given, "progress") === "function";
  const ours = { toolCallId: call.id, signal, progress: reportsItself ? undefined : progress, approve, passThrough };
  // What a framework will hold is not known to the compiler. The runtime fails a call whose value is missing.
  return (registry as Registry).execute(call, overlay(ours, values));
}

/** Whether a person should be asked about a call. One that is invalid goes straight back to the model instead. */
export function worthAsking(tool: AnyTool, args: unknown): boolean {
  try {
    return tool.requiresApproval && tool.validate(args).ok;
  } catch {
    // A schema given to `defineTool` may validate only asynchronously.
    return true;
  }
}
