// OpenTelemetry spans for tool calls, by the semantic conventions for generative AI.
import {
  type Attributes,
  type Context,
  context,
  createTraceState,
  isSpanContextValid,
  SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import type { ToolCall, ToolMessage } from "../runtime/types/call.js";
import type { CallbackContext } from "../runtime/types/context.js";
import type { Middleware } from "../runtime/types/registry.js";
import { read } from "../runtime/values.js";
import { clip } from "../runtime/words.js";
import type { AboutTarget } from "./about/target.js";

export interface TracingOptions {
  /** Records each call's arguments as the model wrote them. They may hold personal data. */
  arguments?: boolean | undefined;
  /** Records what the model is sent, the words of an error included. */
  results?: boolean | undefined;
}

/** A model chooses a call's name and id, and they must not make a span of any size. */
const MAX_NAME_CHARACTERS = 128;
const TRACEPARENT = /^(?!ff)[\da-f]{2}-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})(?:-|$)/;

/**
 * The active span, or else the caller's, which the `mcp` target finds in a request's `_meta`. MCP fixes that format, so
 * it is read whichever propagator is installed. A server's own span wins if it is already in the caller's trace.
 */
function parentContext(callContext: CallbackContext): Context {
  const active = context.active();
  const carried = (key: string) => `${read(read(callContext, "traceContext"), key) ?? ""}`;
  const [, traceId = "", spanId = "", flags = ""] = TRACEPARENT.exec(carried("traceparent")) ?? [];
  const remote = { traceId, spanId, traceFlags: Number.parseInt(flags, 16), isRemote: true };
  if (!isSpanContextValid(remote) || trace.getSpanContext(active)?.traceId === traceId) return active;
  return trace.setSpanContext(active, { ...remote, traceState: createTraceState(carried("tracestate")) });
}

function argumentsText({ args }: ToolCall): string | undefined {
  try {
    return typeof args === "string" ? args : JSON.stringify(args);
  } catch {
    // Validation refuses such arguments, and says why.
    return undefined;
  }
}

function outcomeAttributes({ error, status, content }: ToolMessage, options: TracingOptions): Attributes {
  const kind = status === "error" ? (error?.kind ?? "_OTHER") : undefined;
  return {
    // To wait for a person is no failure.
    ...(kind === "pending" ? { "toolcast.pending": true } : kind && { "error.type": kind }),
    ...(options.results && { "gen_ai.tool.call.result": content }),
  };
}

/** A middleware that runs each call in an `execute_tool` span, so that the spans of its function are children of it. */
export function tracing(tracer: Tracer, options: TracingOptions = {}): Middleware {
  if (typeof tracer?.startActiveSpan !== "function") {
    throw new TypeError('tracing needs a tracer, such as trace.getTracer("my-app") from @opentelemetry/api.');
  }
  return (call, next, callContext, tool) => {
    const name = clip(String(call.name), MAX_NAME_CHARACTERS);
    const attributes: Attributes = {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": name,
      "gen_ai.tool.type": "function",
      ...(call.id !== undefined && { "gen_ai.tool.call.id": clip(String(call.id), MAX_NAME_CHARACTERS) }),
      ...(tool && { "gen_ai.tool.description": tool.description }),
      ...(options.arguments && { "gen_ai.tool.call.arguments": argumentsText(call) }),
    };
    const spanOptions = { kind: SpanKind.INTERNAL, attributes };
    return tracer.startActiveSpan(`execute_tool ${name}`, spanOptions, parentContext(callContext), async (span) => {
      const message = await next(call, { editPartial: (data) => data });
      const outcome = outcomeAttributes(message, options);
      span.setAttributes(outcome);
      // An error's own words may quote the arguments, so the status has none.
      if (outcome["error.type"]) span.setStatus({ code: SpanStatusCode.ERROR });
      span.end();
      return message;
    });
  };
}

export const ABOUT: AboutTarget = { kind: "extension" };
