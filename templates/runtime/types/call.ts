// A call, and the message that answers it.
import type { Json } from "../schema/json-schema.js";
import type { Attachment } from "./platform.js";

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
  /** A program reads the result and not a model, so it is pruned but not cut to the budget. */
  uncut?: boolean | undefined;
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
  | "denied"
  | "pending";

/** A list, a record or a text that was over the budget. Texts are counted as `length` counts them. */
export interface Cut {
  path: Path;
  kept: number;
  total: number;
}

/** Points to something that a client can fetch or show. */
export interface ResourceLink {
  uri: string;
  name: string;
  title?: string | undefined;
  description?: string | undefined;
  mimeType?: string | undefined;
  /** In bytes. */
  size?: number | undefined;
}

export interface ToolMessage {
  toolCallId: string | undefined;
  name: string;
  status: "success" | "error";
  /** Text for the model. Never empty. */
  content: string;
  /** What was sent, as JSON data. There is none for an error or a `void` result. */
  data?: Json | undefined;
  /** What was left out to fit the budget. `content` then ends with a line that says so. */
  cut?: Cut[] | undefined;
  /** From `toolResult`. */
  links?: ResourceLink[] | undefined;
  /** For the `mcp` target: a result of the SDK's own type, and the message as it was made from that. */
  "~mcp"?: Pick<ToolMessage, "status" | "content" | "data" | "attachments"> & { result: object };
  /** The first places where the result, which was still sent, breaks its type. */
  mismatches?: Issue[] | undefined;
  /** What the function returned, neither pruned nor cut. */
  value: unknown;
  returnDirect: boolean;
  /** What was fixed in the arguments. */
  repairs: readonly Issue[];
  /** The Blobs in the result. `content` describes them in words. */
  attachments?: Attachment[];
  /** `pending` is there if this very call needs a person, and is not just held back with its turn. */
  error?: { kind: ErrorKind; issues?: Issue[]; cause?: unknown; pending?: PendingCall };
}

/** A call that needs approval. Its `args` are validated and decoded. */
export interface PendingCall {
  id: string | undefined;
  name: string;
  args: Record<string, unknown>;
}
