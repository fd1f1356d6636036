// Asking the client in the middle of a call: for a form, an approval, a sample or its roots.
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequest,
  inputResponse,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { ToolError } from "../../runtime/calls/errors.js";
import { fingerprint } from "../providers/fingerprint.js";
import { ANSWER_SECONDS, showsForms } from "./forms.js";

/** Ends a run whose question must go to the client first. The function runs again from the top with the answer. */
export class AwaitingClient extends Error {
  constructor() {
    super("The call is paused until the client answers. Do not catch this error.");
  }
}

export interface Questions {
  capabilities: ClientCapabilities;
  /** Gives the client's answer. One is used again only for the same `identity`, which is the question unless it is given. */
  ask<Answer>(question: InputRequest, identity?: unknown): Promise<Answer>;
  /** The questions that this run stopped at, by key. */
  open: Record<string, InputRequest>;
}

const QUESTION_KINDS = {
  "elicitation/create": { kind: "elicit", capability: "elicitation", words: "show a form to the user" },
  "sampling/createMessage": { kind: "sampling", capability: "sampling", words: "ask its model" },
  "roots/list": { kind: "roots", capability: "roots", words: "list its roots" },
} as const;

/** The questions of one run of a function. It adds to `answers`, which outlives the run. */
export function startQuestions(server: Server, { mcpReq }: ServerContext, answers: Record<string, unknown>): Questions {
  // Revision 2026-07-28 declares capabilities on each request, and earlier ones once.
  const perRequest = (mcpReq.envelope as Record<string, ClientCapabilities> | undefined)?.[
    CLIENT_CAPABILITIES_META_KEY
  ];
  const capabilities = perRequest ?? server.getClientCapabilities() ?? {};
  const open: Questions["open"] = {};
  const counts = new Map<string, number>();

  async function ask(question: InputRequest, identity: unknown = question): Promise<unknown> {
    const { kind, capability, words } = QUESTION_KINDS[question.method];
    const topic = `${kind}-${fingerprint(JSON.stringify(identity))}`;
    const count = counts.get(topic) ?? 0;
    const key = `${topic}-${count}`;
    const known = [answers, mcpReq.inputResponses].find((given) => inputResponse(given, key).kind === kind);
    if (!known && perRequest) {
      open[key] = question;
      throw new AwaitingClient();
    }
    counts.set(topic, count + 1);
    if (!known && !(kind === "elicit" ? showsForms(capabilities) : capabilities[capability])) {
      throw new ToolError(`This needs a client that can ${words}, and this one cannot.`);
    }
    const waiting = { timeout: ANSWER_SECONDS * 1000, signal: mcpReq.signal };
    answers[key] = known ? known[key] : await mcpReq.send(question as { method: InputRequest["method"] }, waiting);
    return answers[key];
  }

  return { capabilities, open, ask: ask as Questions["ask"] };
}
