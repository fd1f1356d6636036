/** How a response ended: as the model meant it to, at a length limit, or halted by a filter or a failure. */
export type Ending = "complete" | "cut" | "halted";

/** Every API's words, since frameworks and gateways pass on the word of whichever model they call. */
const CUT_REASONS = [
  "budget_exceeded",
  "context_exceeded",
  "continuation",
  "in_progress",
  "incomplete",
  "length",
  "max_output_tokens",
  "max_tokens",
  "model_context_window_exceeded",
  "model_length",
  "requires_continuation",
];
const HALT_REASONS = [
  "blocklist",
  "cancelled",
  "content_filter",
  "content_filtered",
  "error",
  "escalation",
  "failed",
  "guardrail_intervened",
  "image_other",
  "image_prohibited_content",
  "image_recitation",
  "image_safety",
  "language",
  "malformed_function_call",
  "malformed_model_output",
  "malformed_response",
  "malformed_tool_use",
  "missing_thought_signature",
  "model_armor",
  "no_image",
  "other",
  "prohibited_content",
  "pup_limited_disabled",
  "recitation",
  "refusal",
  "safety",
  "schema_enforcement_failed",
  "spii",
  "too_many_tool_calls",
  "unexpected_tool_call",
];

/** Servers that imitate an API invent reasons of their own, so one that is not listed counts as complete. */
export function endingOf(reason: unknown): Ending {
  const word = String(reason).toLowerCase();
  return CUT_REASONS.includes(word) ? "cut" : HALT_REASONS.includes(word) ? "halted" : "complete";
}

/** The ending of a response of OpenAI's Responses API. One that was `steered` stopped between whole items. */
export function endingOfStatus(status: unknown, incompleteReason: unknown): Ending {
  if (incompleteReason === "steered" && status === "incomplete") return "complete";
  return endingOf(incompleteReason) === "halted" ? "halted" : endingOf(status);
}

/**
 * Whether the call at this place in a response must not run. Several APIs close the JSON of a call that they
 * cut, so the arguments do not show it. A limit can only cut the last item; after a halt nothing is trusted.
 */
export const isTruncated = (ending: Ending, index: number, items: readonly unknown[]): boolean =>
  ending === "halted" || (ending === "cut" && index === items.length - 1);
