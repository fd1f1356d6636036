// Written by `npm run tables` from src/read/comments/tags.ts. Do not edit.

/** What a tool's tags say about how it runs. A hint is `false` only where the author said so. */
export interface TagTraits {
  /** From `@title`. */
  title?: string;
  /** From `@returnDirect`. */
  returnDirect?: true;
  /** From `@requiresApproval`. */
  requiresApproval?: true;
  /** From `@readOnly`. */
  readOnly?: boolean;
  /** From `@destructive`. */
  destructive?: boolean;
  /** From `@idempotent`. */
  idempotent?: boolean;
  /** From `@openWorld`. */
  openWorld?: boolean;
  /** From `@timeout`, in milliseconds. */
  timeout?: number;
  /** From `@resultLimit`. */
  resultLimit?: number;
  /** From `@group`. */
  groups?: string[];
}
