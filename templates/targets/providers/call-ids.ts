import type { ToolCall } from "../../runtime/types/call.js";
import { type Fields, isScalar } from "../../runtime/values.js";
import { fingerprint } from "./fingerprint.js";

/** Text that tells responses apart, and is the same after a database has stored one as JSON and reordered its keys. */
function canonicalText(given: unknown): string {
  const { toJSON } = (typeof given === "object" && given ? given : {}) as Fields;
  const value: unknown = typeof toJSON === "function" ? toJSON.call(given) : given;
  if (typeof value === "string") return `"${value.length}:${value}`;
  if (typeof value !== "object" || value === null) return `${isScalar(value) ? value : null},`;
  const isArray = Array.isArray(value);
  let text = isArray ? "[" : "{";
  if (isArray) for (const item of value) text += canonicalText(item);
  else {
    for (const key of Object.keys(value).sort()) {
      const item = (value as Fields)[key];
      // Gemini's SDK adds the HTTP headers, which an app has no reason to store.
      if (item !== undefined && typeof item !== "function" && key !== "sdkHttpResponse")
        text += canonicalText(key) + canonicalText(item);
    }
  }
  return `${text}]`;
}

/**
 * The calls, each with an id of its own, since a decision on one call must not pass for another's. Where the API gave
 * none, or the same one twice, it comes from the whole response and the call's position, and so is the same each time.
 */
export function withIds<Call extends ToolCall>(calls: readonly Call[], response: unknown): Call[] {
  const uses = new Map<unknown, number>();
  for (const { id } of calls) uses.set(id, (uses.get(id) ?? 0) + 1);
  let stem: string | undefined;
  return calls.map((call, index) => {
    if (call.id && uses.get(call.id) === 1) return call;
    stem ??= fingerprint(canonicalText(response));
    return { ...call, id: `call_${stem}_${index}` };
  });
}
