import type { ErrorKind, Issue } from "../types/call.js";

/** A registered symbol, so that a `ToolError` from another copy of this runtime is recognised too. */
const brand = () => Symbol.for("toolcast.ToolError");

/** Throw this from a tool to let the model read the message. Any other error is hidden from it. */
export class ToolError extends Error {
  constructor(message: string, options?: { cause?: unknown }) {
    super(...errorArguments(message, options?.cause));
    this.name = "ToolError";
    Object.defineProperty(this, brand(), { value: true });
  }
}

export function isToolError(error: unknown): error is ToolError {
  return brand() in Object(error);
}

/** Why `invoke` did not call the function, or stopped waiting for it. */
export class ToolCallError extends Error {
  readonly kind: ErrorKind;
  readonly issues: Issue[];

  constructor(kind: ErrorKind, message: string, issues: Issue[] = [], cause?: unknown) {
    super(...errorArguments(message, cause));
    this.name = "ToolCallError";
    this.kind = kind;
    this.issues = issues;
  }
}

/** The library that users compile with may not know that `Error` takes options. */
const errorArguments = (message: string, cause: unknown) =>
  [message, cause !== undefined && { cause }] as unknown as [string];

/**
 * Thrown inside the runtime to end a call with words for the model. It is no `ToolCallError`, because a tool
 * that invokes another may throw one of those, and that is a failure like any other.
 */
export class Refusal {
  readonly error: { kind: ErrorKind; issues?: Issue[]; cause?: unknown };
  readonly content: string;

  constructor(error: Refusal["error"], content: string) {
    this.error = error;
    this.content = content;
  }
}
