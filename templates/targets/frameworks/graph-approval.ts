import type { PendingCall } from "../../runtime/types/call.js";

/** A call that needs a person, as the question lists it. */
export interface Action extends Omit<PendingCall, "id" | "args"> {
  args: unknown;
  description: string;
}

export type Interrupt = (request: unknown) => unknown;

type Answer = { approved: Set<Action> } | { thrown: unknown };

/** The calls that one run of a tool node has started, each with what it would ask, and the answer once it is sought. */
export interface Batch {
  actions: Promise<Action | undefined>[];
  answer?: Promise<Answer>;
}

const openBatches = /* @__PURE__ */ new WeakMap<object, Batch>();

/**
 * Adds a call to the one question that its node will ask. LangGraph runs a node again from the top after each
 * interrupt, so no call may start before all of them are decided, or it would run again.
 */
export function enrol(node: object, action: Promise<Action | undefined>): Batch {
  const open = openBatches.get(node);
  const batch: Batch = open && !open.answer ? open : { actions: [] };
  openBatches.set(node, batch);
  batch.actions.push(action);
  return batch;
}

/** Asks in the shape that LangChain's `humanInTheLoopMiddleware` uses, so that the same interface can answer. */
async function askPerson(batch: Batch, interrupt: Interrupt | undefined): Promise<Answer> {
  const actions = (await Promise.all(batch.actions)).flatMap((action) => action ?? []);
  if (actions.length === 0 || !interrupt) return { approved: new Set() };
  const reviewConfigs = actions.map(({ name }) => ({ actionName: name, allowedDecisions: ["approve", "reject"] }));
  try {
    const answer = interrupt({ actionRequests: actions, reviewConfigs }) as { decisions?: unknown } | null | undefined;
    const given = answer?.decisions;
    const decisions =
      Array.isArray(given) && given.length === actions.length ? (given as ({ type?: unknown } | null)[]) : [];
    return { approved: new Set(actions.filter((_, index) => decisions[index]?.type === "approve")) };
  } catch (thrown) {
    return { thrown };
  }
}

/** Waits until every call of the batch is decided. `thrown` is what `interrupt` threw: the pause, or why there is none. */
export function answerTo(batch: Batch, interrupt: Interrupt | undefined): Promise<Answer> {
  batch.answer ??= askPerson(batch, interrupt);
  return batch.answer;
}
