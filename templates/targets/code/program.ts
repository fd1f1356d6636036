// Takes a model's program from its text to what the model is told, and makes its calls through the registry.
import { overlay } from "../../runtime/calls/context.js";
import { ToolError } from "../../runtime/calls/errors.js";
import { onAbort } from "../../runtime/calls/interrupt.js";
import { parsedOrNothing } from "../../runtime/results/data.js";
import type { ToolMessage } from "../../runtime/types/call.js";
import type { CallContext } from "../../runtime/types/context.js";
import type { Signal } from "../../runtime/types/platform.js";
import type { Registry } from "../../runtime/types/registry.js";
import { read } from "../../runtime/values.js";
import { clip } from "../../runtime/words.js";
import type { CodeLimits, RequestedCall, Step } from "./sandbox.js";
import type { Running } from "./threads.js";
import { isIdentifier } from "./type-text.js";

const ABORTED = "The program was aborted.";
const MAX_LISTED_CALLS = 20;
const MAX_LOGS_IN_AN_ERROR = 4000;

const LIMIT_WORDS: Record<keyof CodeLimits, (limit: number) => string> = {
  milliseconds: (limit) => `it ran past the time limit of ${limit} ms. Look for an endless loop, or do less at once`,
  memoryBytes: (limit) => `it needed more memory than the limit of ${limit} bytes. Hold less data at once`,
  calls: (limit) => `it asked for more than the limit of ${limit} tool calls. Make fewer calls`,
  outputChars: (limit) =>
    `what it returned and logged is over the output limit of ${limit} characters. Return a summary, or fewer items`,
};

/** Models often fence their code. The lines stay where they are, so that a message names the right one. */
export function withoutFence(code: string): string {
  const [opening = "", space, fence = ""] = /^(\s*)(`{3,})\w*(?=\s)/.exec(code) ?? [];
  const rest = code.slice(opening.length).trimEnd();
  return fence && rest.endsWith(fence) ? space + rest.slice(0, -fence.length) : code;
}

const ONE_CALL = /^return\s+await\s+tools(?:\.([\w$]+)|\["([\w.-]+)"\])\((\{[\s\S]*\})?\);?$/;

/** The call, if the program is only one call with JSON for its arguments, as `callAsProgram` writes it. */
export function onlyCallOf(code: string): { name: string; args: string } | undefined {
  const [, dotted, quoted, args = "{}"] = ONE_CALL.exec(withoutFence(code).trim()) ?? [];
  const name = dotted ?? quoted;
  return name && parsedOrNothing(args) ? { name, args } : undefined;
}

const callAsProgram = ({ name, args }: RequestedCall) =>
  `return await tools${isIdentifier(name) ? `.${name}` : `[${JSON.stringify(name)}]`}(${args});`;

interface MadeCall extends RequestedCall {
  message: ToolMessage;
  /** What the call needs and cannot have within a program, if anything. */
  needs: string | undefined;
}

/** These kinds of error come before the function is called. */
const NOT_RUN = ["unknown_tool", "invalid_json", "invalid_arguments", "denied"];

function callsMade(answered: MadeCall[]): string {
  const made = answered.filter(({ message, needs }) => !needs && !NOT_RUN.includes(`${message.error?.kind}`));
  if (made.length === 0) return "No tool ran.";
  const counts = new Map<string, number>();
  for (const { name } of made) counts.set(name, (counts.get(name) ?? 0) + 1);
  const lines = made
    .slice(-MAX_LISTED_CALLS)
    .map(({ name, args, message }) => `- ${name}(${clip(args, 200)})${message.error ? ", which failed" : ""}`);
  const totals = [...counts].map(([name, count]) => `${name} ${count} times`).join(", ");
  const opening = made.length > lines.length ? ` They were ${totals}, and these were the last:` : "";
  return `These calls were already made, so do not repeat one that changes something.${opening}\n${lines.join("\n")}`;
}

function answerText({ id, message }: MadeCall): string {
  const { error, content, data, value } = message;
  if (error) return JSON.stringify({ id, failure: { message: content, kind: error.kind } });
  return JSON.stringify({ id, data: data !== undefined ? data : value === undefined ? null : content });
}

/**
 * The context of a program's call. A framework or an MCP client is asked by running the call again from the top, which
 * would repeat the program's earlier calls. So each way to ask calls `onQuestion` instead, and ends the call as a pause does.
 */
function withinProgram(given: CallContext, onQuestion: () => void): CallContext | undefined {
  const mcp = read(given, "mcpContext") as object | undefined;
  let pause: Error | undefined;
  async function ask(): Promise<never> {
    onQuestion();
    pause ??= new Error("A question cannot be asked from within a program.");
    throw pause;
  }
  const closed = {
    passThrough: (value: unknown) => pause !== undefined && value === pause,
    onPartial() {},
    elicit: ask,
    ...(mcp && { mcpContext: overlay({ sample: ask, roots: ask }, mcp) }),
    ...(given.onPending && { onPending: () => "ask" }),
  };
  return overlay(closed, given);
}

/** Gives what the program returned, after what it logged. Throws a `ToolError` if it failed or met a limit. */
export async function runProgram(
  running: Running,
  registry: Registry,
  given: CallContext,
  limits: CodeLimits,
): Promise<string> {
  const signal: Signal | undefined = given.signal;
  const logs: string[] = [];
  const answered: MadeCall[] = [];
  const inFlight = new Set<Promise<unknown>>();
  let told = 0;
  let wake = () => {};
  let stopListening: (() => void) | undefined;
  let returned: Step["returned"];

  function start(call: RequestedCall): void {
    const id = `${read(given, "toolCallId") ?? "code"}.${call.id}`;
    let needs: string | undefined;
    const context = withinProgram(given, () => {
      needs = "an answer from the user";
    });
    const flight = registry.execute({ ...call, id, uncut: true }, context).then((message) => {
      if (message.error?.kind === "pending") needs = "a person's approval";
      // A tool that went on without its answer has finished, and must not be made again.
      answered.push({ ...call, message, needs: message.error && needs });
      inFlight.delete(flight);
      wake();
    });
    inFlight.add(flight);
  }

  /** Why the program cannot go on, or nothing once it has finished. */
  async function drive(): Promise<string | undefined> {
    while (!signal?.aborted) {
      const fresh = answered.slice(told);
      told = answered.length;
      const waiting = fresh.find(({ needs }) => needs);
      if (waiting) {
        return `The program was stopped, because its call of ${waiting.name} needs ${waiting.needs}. That call did not finish. Make it directly, as a program of only this line, and then go on with a new program:\n${callAsProgram(waiting)}`;
      }
      const step = await running.step(fresh.map(answerText));
      for (const line of step.logs) logs.push(line);
      returned ??= step.returned;
      if (signal?.aborted) return ABORTED;
      if (step.limit) return `The program was stopped: ${LIMIT_WORDS[step.limit](limits[step.limit])}.`;
      if (step.error) return `The program failed. ${clip(step.error, 4000)}`;
      for (const call of step.calls) start(call);
      if (told < answered.length) continue;
      if (inFlight.size === 0) return returned ? undefined : "The program waits for something that will never happen.";
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
    return ABORTED;
  }

  // Closing ends a loop at once, instead of at the time limit.
  const aborted = new Promise<string>((resolve) => {
    stopListening = signal && onAbort(signal, () => resolve(ABORTED));
  });
  const problem = await Promise.race([drive(), aborted]).finally(() => {
    stopListening?.();
    running.close();
  });
  if (problem === undefined) {
    const lines = returned?.text === undefined ? logs : [...logs, returned.text];
    return lines.length > 0 ? lines.join("\n") : "The program finished, and returned nothing.";
  }
  // The model must hear of every call that was made, so those under way are waited for.
  await Promise.all(inFlight);
  const logged = logs.length > 0 ? [`It logged:\n${clip(logs.join("\n"), MAX_LOGS_IN_AN_ERROR)}`] : [];
  throw new ToolError([problem, callsMade(answered), ...logged].join("\n"));
}
