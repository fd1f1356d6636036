// The calls of this tab, newest first.
import type { Json } from "../../../templates/runtime/schema/json-schema.js";
import type { CallEvent, CallOutcome, EntryId, Question } from "../protocol.js";
import { post, readLines } from "./api.js";
import { tabStore } from "./store.js";

const MAX_CALLS = 100;
const MAX_EVENTS = 50;

type Event<Type> = Extract<CallEvent, { type: Type }>;

export interface Call {
  id: string;
  entry: EntryId;
  args: string;
  injected: Record<string, Json>;
  startedAt: number;
  status: "running" | "stopped" | CallOutcome["status"];
  questions: Question[];
  partials: Event<"partial">[];
  errors: Event<"error">[];
  progress?: Event<"progress"> | undefined;
  outcome?: CallOutcome | undefined;
  /** Why there is no outcome. */
  reason?: string;
}

/** Results may be large, and may hold what was withheld, so a reload keeps only what is needed to run a call again. */
const withoutResult = (call: Call): Call => ({
  ...call,
  ...{ questions: [], partials: [], errors: [], progress: undefined, outcome: undefined },
  status: call.status === "running" ? "stopped" : call.status,
  reason: "Its result was not kept when the page was reloaded.",
});

export const calls = tabStore<Call[]>("calls", [], (all) => all.map(withoutResult));

const controllers = new Map<string, AbortController>();

const change = (id: string, by: (call: Call) => Partial<Call>) =>
  calls.set(calls.get().map((call) => (call.id === id ? { ...call, ...by(call) } : call)));

function after(call: Call, event: CallEvent): Partial<Call> {
  switch (event.type) {
    case "approval":
    case "form":
      return { questions: [...call.questions, event] };
    case "progress":
      return { progress: event };
    case "partial":
      return { partials: [...call.partials, event].slice(-MAX_EVENTS) };
    case "error":
      return { errors: [...call.errors, event].slice(0, MAX_EVENTS) };
    case "done":
      return { status: event.outcome.status, outcome: event.outcome, questions: [] };
    case "stopped":
      return { status: "stopped", reason: event.reason, questions: [] };
  }
}

export async function runCall({ entry, args, injected }: Pick<Call, "entry" | "args" | "injected">): Promise<void> {
  const request = { id: `call_${crypto.randomUUID().slice(0, 8)}`, entry, args, injected };
  const { id } = request;
  const call: Call = { ...request, startedAt: Date.now(), status: "running", questions: [], partials: [], errors: [] };
  calls.set([call, ...calls.get()].slice(0, MAX_CALLS));
  const controller = new AbortController();
  controllers.set(id, controller);
  const take = (event: CallEvent) => change(id, (now) => (now.status === "running" ? after(now, event) : {}));
  let reason = "The connection to toolcast dev was lost.";
  try {
    await readLines(await post("call", request, controller.signal), take);
  } catch (error) {
    if (controller.signal.aborted) reason = "You stopped the call.";
    else if ((error as Error).cause) reason = (error as Error).message;
  }
  take({ type: "stopped", reason });
  controllers.delete(id);
}

export const stopCall = ({ id }: Call) => controllers.get(id)?.abort();

export function answer({ id }: Call, { question }: Question, value: Json): void {
  change(id, ({ questions }) => ({ questions: questions.filter((one) => one.question !== question) }));
  post("answer", { id, question, value }).catch(() => controllers.get(id)?.abort());
}
