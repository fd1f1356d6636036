// A registry, its options and its middleware.
import type { JsonPrimitive } from "../schema/json-schema.js";
import type { PendingCall, ToolCall, ToolMessage } from "./call.js";
import type { Approve, CallbackContext, CallContext, ContextArgument } from "./context.js";
import type { AnyTool, NeedsOf, RequiredKey } from "./tool.js";

/** What a registry found out about a call without running it. */
export interface Review<Needs = unknown> {
  /** The call, if it is valid and the approver answered `"ask"`, or there is no approver. */
  readonly pending: PendingCall | undefined;
  /** Like the registry's `execute` for this call, but the approver's answer is used again, for one run. */
  execute(...context: ContextArgument<Needs>): Promise<ToolMessage>;
}

export interface Limits {
  /** Of the arguments as UTF-8 JSON text. 4 MiB unless set. */
  maxBytes?: number | undefined;
  /** Of nested objects and arrays, the arguments themselves included. 64 unless set. */
  maxDepth?: number | undefined;
  /** Of a result's `content`, for tools with no `@resultLimit` of their own. 100,000 unless set. */
  maxResultChars?: number | undefined;
}

/** Gives what to show of a partial result, or `undefined` for nothing. */
export type EditPartial = (data: unknown) => unknown;

/**
 * Validates and runs the call that it is given, never rejects, and may be used again. Without `editPartial`, partial
 * results are held back for as long as the middleware might redact the result.
 */
export type Next = (call?: ToolCall, options?: { editPartial?: EditPartial | undefined }) => Promise<ToolMessage>;

/** Wraps each call. `tool` is the one that the call names, if there is one. */
export type Middleware<Needs = unknown> = (
  call: ToolCall,
  next: Next,
  context: CallbackContext<Needs>,
  tool?: AnyTool,
) => ToolMessage | Promise<ToolMessage>;

export interface RegistryOptions<Needs = unknown> {
  /** Receives each error that is hidden from the model. Without it they are logged with `console.error`. */
  onError?: ((error: unknown, call: ToolCall, context: CallbackContext<Needs>) => unknown) | undefined;
  /** Answers `true` for an error whose message the model may read, as it may a `ToolError`'s. */
  expose?: ((error: unknown) => boolean) | undefined;
  /** Used in preference to the context's. */
  approve?: Approve<Needs> | undefined;
  /** Milliseconds, for tools with no `@timeout` of their own. */
  timeout?: number | undefined;
  /** The most functions that run at once, in this registry and those made from it. */
  concurrency?: number | undefined;
  repair?: boolean | undefined;
  /** With `"drop"`, a key that the tool does not know is removed and listed as a repair. */
  unknownKeys?: "refuse" | "drop" | undefined;
  limits?: Limits | undefined;
  /** The first is the outermost. */
  middleware?: readonly Middleware<Needs>[] | undefined;
}

export interface ParameterOverride {
  description?: string | undefined;
  /** Only these values are shown and accepted, and only those of them that the type allows. */
  enum?: readonly JsonPrimitive[];
}

export interface ToolOverride {
  description?: string | undefined;
  /** By dotted path, such as `filter.project`. A list takes no step, and `*` stands for every key of a record. */
  parameters?: Readonly<Record<string, ParameterOverride>> | undefined;
}

type Named<Tools extends AnyTool, Name> = Tools extends unknown ? (Name extends Tools["name"] ? Tools : never) : never;

/** What some of a registry's tools need, less what the registry has bound. */
type StillNeeded<Tools extends AnyTool, Needs> = string extends Tools["name"]
  ? Needs
  : Pick<NeedsOf<Tools>, keyof NeedsOf<Tools> & keyof Needs>;

/** `Needs` is what a call's context must still hold, and `BoundKeys` what `with` has bound. No method changes a registry. */
export interface Registry<Tools extends AnyTool = AnyTool, Needs = unknown, BoundKeys extends PropertyKey = never> {
  readonly tools: readonly Tools[];
  get(name: string): Tools | undefined;
  /** Never rejects. */
  execute(call: ToolCall, ...context: ContextArgument<Needs>): Promise<ToolMessage>;
  /** Runs the calls concurrently, and gives their messages in the same order. If one must wait for a person, none runs. */
  executeAll(calls: readonly ToolCall[], ...context: ContextArgument<Needs>): Promise<ToolMessage[]>;
  /** For adapters: whether a call must wait for a person. It runs neither the function nor any middleware. */
  review(call: ToolCall, ...context: ContextArgument<Needs>): Promise<Review<Needs>>;
  /** Only these tools. Throws on an unknown name. */
  pick<Name extends Tools["name"]>(
    ...names: Name[]
  ): Registry<Named<Tools, Name>, StillNeeded<Named<Tools, Name>, Needs>, BoundKeys>;
  filter(test: (tool: Tools) => unknown): Registry<Tools, Needs, BoundKeys>;
  /** These tools too, under the same options, middleware and bound values. Throws on a duplicate name. */
  add<Added extends readonly AnyTool[]>(
    ...tools: Added
  ): Registry<Tools | Added[number], Needs & Omit<NeedsOf<Added[number]>, BoundKeys>, BoundKeys>;
  /** One tool reads differently, for values known only at run time. Throws on an unknown name or path. */
  override(name: Tools["name"], override: ToolOverride): Registry<Tools, Needs, BoundKeys>;
  /** Binds values, which win over a call's context. */
  with<Bound extends Partial<Needs> & CallContext & object>(
    context: Bound,
  ): Registry<Tools, Omit<Needs, RequiredKey<Bound>>, BoundKeys | RequiredKey<Bound>>;
  /** Replaces the options that are given, except that middleware is added inside the earlier ones. */
  configure(options: RegistryOptions<NeedsOf<Tools>>): Registry<Tools, Needs, BoundKeys>;
}
