import type { JsonSchema, ObjectSchema } from "./schema.js";

/** The platform's own class where the user's settings declare one, so that ours can be passed to `fetch`. */
type Platform<Name extends string, Otherwise> =
  typeof globalThis extends Record<Name, { prototype: infer Instance }> ? Instance : Otherwise;

export type Signal = Platform<
  "AbortSignal",
  {
    readonly aborted: boolean;
    readonly reason: unknown;
    addEventListener(type: "abort", listener: () => void): void;
    removeEventListener(type: "abort", listener: () => void): void;
  }
>;

export type Attachment = Platform<
  "Blob",
  { readonly type: string; readonly size: number; arrayBuffer(): Promise<ArrayBuffer> }
>;

/** How a tool tells its caller how far it has come. */
export type Progress = (update: { progress: number; total?: number; message?: string }) => void;

/** A call as a model makes it. */
export interface ToolCall {
  id?: string | undefined;
  name: string;
  /** An object, or JSON text. */
  args?: unknown;
  /** The response was cut off in this call, so it is refused even if its arguments look whole. */
  truncated?: boolean | undefined;
  /** The provider writes `null` for an absent property, so dropping those is no repair. */
  nullMeansAbsent?: boolean | undefined;
}

export type Path = (string | number)[];

export interface Issue {
  path: Path;
  message: string;
}

export type ErrorKind =
  | "unknown_tool"
  | "invalid_json"
  | "invalid_arguments"
  | "tool_error"
  | "failed"
  | "invalid_result"
  | "timeout"
  | "aborted"
  | "denied";

export interface ToolMessage {
  toolCallId: string | undefined;
  name: string;
  status: "success" | "error";
  /** Text for the model. Never empty. */
  content: string;
  /** What the function returned. */
  value: unknown;
  returnDirect: boolean;
  /** What was fixed in the arguments. */
  repairs: readonly Issue[];
  /** The Blobs in the result. `content` describes them in words. */
  attachments?: Attachment[];
  error?: { kind: ErrorKind; issues?: Issue[]; cause?: unknown };
}

/** Decides on a call whose `args` are validated and decoded. Only `true` lets it run. */
export type Approve = (
  call: { id: string | undefined; name: string; args: Record<string, unknown> },
  context: CallContext,
) => boolean | Promise<boolean>;

/** What any call's context may hold, beside the values that tools inject. */
export interface CallContext {
  signal?: Signal | undefined;
  progress?: Progress | undefined;
  approve?: Approve | undefined;
  /**
   * For adapters: picks out a framework's control-flow values. One that is returned is not encoded, and one
   * that is thrown is not logged. Each comes back untouched, as the message's `value` or `error.cause`.
   */
  passThrough?: ((value: unknown) => boolean) | undefined;
}

/** The context is optional only when no tool needs anything from it. */
export type ContextArgument<Needs> =
  Record<never, never> extends Needs ? [context?: Needs & CallContext] : [context: Needs & CallContext];

export type Validation<Args> = { ok: true; value: Args } | { ok: false; issues: Issue[] };

export interface StandardSchema<Output> {
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (value: unknown) => { value: Output; issues?: undefined } | { issues: Issue[] };
    readonly jsonSchema: Record<"input" | "output", (options: { target: string }) => Record<string, unknown>>;
    readonly types?: { input: unknown; output: Output } | undefined;
  };
}

/** What every tool has, whatever its function. */
export interface AnyTool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: ObjectSchema;
  readonly outputSchema: JsonSchema | undefined;
  readonly examples: readonly Record<string, unknown>[];
  readonly returnDirect: boolean;
  readonly requiresApproval: boolean;
  readonly readOnly: boolean;
  readonly destructive: boolean;
  readonly idempotent: boolean;
  readonly timeout: number | undefined;
  /** The dotted paths that the caller's context must hold. */
  readonly needs: readonly string[];
  readonly schema: StandardSchema<unknown>;
  validate(args: unknown): Validation<unknown>;
}

export interface Tool<Name extends string, Func extends (...args: never) => unknown, Args, Needs = unknown>
  extends AnyTool {
  readonly name: Name;
  readonly func: Func;
  readonly schema: StandardSchema<Args>;
  validate(args: unknown): Validation<Args>;
  invoke(args: Args, ...context: ContextArgument<Needs>): Promise<Awaited<ReturnType<Func>>>;
  execute(call: ToolCall, ...context: ContextArgument<Needs>): Promise<ToolMessage>;
}

/** `Needs` is what a call's context must still hold. */
export interface Registry<Tools extends AnyTool = AnyTool, Needs = unknown> {
  readonly tools: readonly Tools[];
  get(name: string): Tools | undefined;
  execute(call: ToolCall, ...context: ContextArgument<Needs>): Promise<ToolMessage>;
  executeAll(calls: readonly ToolCall[], ...context: ContextArgument<Needs>): Promise<ToolMessage[]>;
}
