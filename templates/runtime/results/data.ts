// A message's `data` and `content` say the same thing, and must still do so after middleware has changed one.
import type { Json } from "../schema/json-schema.js";
import type { ToolMessage } from "../types/call.js";
import { CUT_LINE, wellFormed } from "./budget.js";

/** The content that went with each data object. A cache may return one long after the call that made it. */
const contentOfData = /* @__PURE__ */ new WeakMap<object, string>();

export function parsedOrNothing(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

/** A copy of a message as a middleware receives it, since the middleware may change the message itself. */
export function beforeMiddleware(message: ToolMessage): ToolMessage {
  const copy = { ...message };
  if (copy.data && typeof copy.data === "object") contentOfData.set(copy.data, copy.content);
  return copy;
}

/** What a middleware returned. New content may be a redaction, so it replaces data that was left as it was. */
export function afterMiddleware(message: ToolMessage, before: ToolMessage | undefined): ToolMessage {
  const { data, cut, ...rest } = message;
  const content = wellFormed(message.content);
  const paired = contentOfData.get(data as object);
  const isOld = paired
    ? paired !== content
    : content !== before?.content &&
      (typeof data !== "object" || JSON.stringify(data) === JSON.stringify(before?.data));
  if (!isOld) return { ...message, content };
  const body = cut ? content.replace(CUT_LINE, "") : content;
  const isText = (typeof message.value === "string" && message.value.trim()) || (data && data === before?.content);
  const fresh = message.status === "error" ? undefined : isText ? body : parsedOrNothing(body);
  return { ...rest, content, data: fresh, ...(body !== content && { cut }) } as ToolMessage;
}

/** What a target that sends structure needs of a message. */
export interface SentParts {
  /** `undefined` when there is only text: an error, a `void` result, or content from middleware that is not JSON. */
  data: Json | undefined;
  /** The line that says what was cut. A model that is given `data` must be shown this too. */
  cutLine: string | undefined;
  /** `content` is more than `data` and that line, as after `toolResult`, so `content` is what a model must read. */
  hasOwnText: boolean;
}

export function sentParts({ status, content, data: given, cut }: ToolMessage): SentParts {
  const data = status === "error" ? undefined : given;
  const line = cut && CUT_LINE.exec(content)?.[0];
  const body = line ? content.slice(0, -line.length) : content;
  // Parsing moves a key such as "7" to the front, so the text is compared in that order too.
  const json = JSON.stringify(data);
  const isData =
    data !== undefined && (data === body || json === body || json === JSON.stringify(parsedOrNothing(body)));
  return { data, cutLine: line?.slice(1), hasOwnText: !isData };
}
