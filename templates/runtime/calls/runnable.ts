import type { ResultLists } from "../results/lists.js";
import type { Untyped } from "../results/untyped.js";
import type { JsonSchema } from "../schema/json-schema.js";
import type { InputShape, Shape } from "../schema/shape.js";
import type { Injection, ToolSpec } from "../tools/spec.js";
import type { Issue, Path, ToolCall, ToolMessage } from "../types/call.js";
import type { CallContext } from "../types/context.js";
import type { Attachment, Signal } from "../types/platform.js";
import type { RegistryOptions } from "../types/registry.js";
import type { Refusal } from "./errors.js";

/**
 * The parts of the runtime that only some tools need, and when a tool needs each. A tool names those that it uses, so
 * that a bundler drops the rest. Without one that it needs, its calls fail.
 */
export interface Features {
  /** Its input has a native value or a default to apply. */
  decode(shape: InputShape, json: unknown, classes?: ToolSpec["classes"]): unknown;
  /** A program may pass it a native value. */
  jsonForm(root: Shape, value: unknown, path: Path): unknown;
  /** It requires at most one argument, so a program may pass it a bare string. */
  spellOut?(input: InputShape, text: string): unknown;
  /** It takes anything from the context, its instance included. */
  injection: {
    value(run: Run, injection: Injection, spec?: Runnable): unknown;
    fill(run: Run, injected: Record<string, Injection>, object: Record<string, unknown>, spec: Runnable): void;
  };
  /** It has a parameter of the type `Elicit` or `McpContext`. */
  mcpValue(spec: Runnable, run: Run, injection: Injection): unknown;
  /** It requires approval, or has a `parse`. */
  performAfterWaiting(spec: Runnable, run: Run, json: unknown, judged?: Judged): Promise<ToolMessage>;
  /** A schema of another library judges some of its arguments. Both take JSON that it has not yet judged. */
  judged?: {
    /** `fitsInput` says that the JSON is known to pass the check of `input`. */
    perform(spec: Runnable, run: Run, json: unknown, fitsInput?: boolean): Promise<ToolMessage>;
    validate(spec: Runnable, run: Run, json: unknown): unknown;
  };
  /** It gives partial results. */
  performStream: Perform;
  /** Its result is not declared, or may be more than a string, a number, a boolean or null. */
  encodeResult(spec: Runnable, run: Run, message: ToolMessage): void;
  /** Its result holds a union of two or more members besides null. */
  matchMember(members: Shape[], value: object, state: Encoding): Shape | undefined;
  /** Its result may hold a list or untyped data, or be a `toolResult`, which may have links. */
  resultLists?: ResultLists;
  /** Its result may hold untyped data, a record, a pair, a Blob or a field with a credential's name. */
  untyped?: Untyped;
  /** Its input has a tuple or a definition. */
  toDraft07(schema: JsonSchema): JsonSchema;
}

/** Arguments that a schema has already accepted and transformed, and a copy of them for the approver. */
export interface Judged {
  args: Record<string, unknown>;
  shown: unknown;
}

/** A tool as it is run. */
export interface Runnable extends ToolSpec {
  uses: Features;
  /** A function that takes the context is given the call that it is wanted for. */
  func: (run?: Run) => unknown;
  /**
   * For a schema from another library, which alone decides validity; `input` then only guides repairs.
   * Gives the function's one parameter, or a promise of it, or fails with a `Refusal`.
   */
  parse?: (json: unknown, mustBeSync?: true) => unknown;
  /** What `override` adds. `input` holds it too, but does not decide where a schema from a library does. */
  allows?: (json: unknown) => boolean;
}

export interface Controller {
  readonly signal: Signal;
  abort(reason: unknown): void;
}

/** Calls a tool's function with these values, and gives the message for its outcome. It never rejects. */
export type Perform = (spec: Runnable, run: Run, self: unknown, values: unknown[]) => Promise<ToolMessage>;

/** A registry's options, and the places where it steps into a call. */
export interface Settings extends RegistryOptions {
  /** Stands between a call that is valid and approved, and its function. */
  perform?: Perform | undefined;
  /** Says whether the call may start, once that is known. It is for a tool that may not heed `perform`. */
  gate?: () => Promise<boolean>;
  /** Stands before the approver. Two `question`s are equal if they are about the same call with the same arguments. */
  consult?: (question: string, ask: () => Promise<unknown>, isReview?: true) => Promise<unknown>;
  /** The call is only reviewed. The real one that follows has this as its `consult`. */
  reviewFor?: object;
}

/** One call on its way through the runtime. */
export interface Run {
  readonly id: string | undefined;
  readonly name: string;
  readonly call: ToolCall;
  readonly context: CallContext | undefined;
  readonly options: Settings;
  readonly repairs: Issue[];
  /** From `invoke`: the arguments may hold native values, and the result is not encoded. */
  readonly isProgram?: true;
  timeout?: number;
  /** Made only if the function takes a signal, and the caller's own will not do. */
  controller?: Controller;
  /** Ends a call that can be interrupted, without waiting for its function. */
  stop?: (refusal: Refusal) => void;
}

/** What is gathered while one result is encoded. */
export interface Encoding {
  readonly spec: Runnable;
  readonly run: Run;
  readonly budget: number;
  readonly attachments: Attachment[];
  readonly mismatches: Issue[];
  /** Whether any required field, or one of an object that has none, was there. Unset until one is found or missed. */
  foundRequired?: boolean;
  /** How well each value fits each shape. This keeps nested unions linear, and ends cycles. */
  scores?: Map<unknown, Map<Shape, number>>;
}
