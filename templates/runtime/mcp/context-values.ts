// The values of `Elicit` and `McpContext` parameters.
import { copyJson } from "../arguments/json.js";
import { decoded } from "../arguments/parameters.js";
import { overlay } from "../calls/context.js";
import { Refusal, ToolCallError, ToolError } from "../calls/errors.js";
import { passesThrough } from "../calls/messages.js";
import { accept } from "../calls/run.js";
import type { Run, Runnable } from "../calls/runnable.js";
import type { Form, Injection } from "../tools/spec.js";
import type { CallContext } from "../types/context.js";
import { read } from "../values.js";
import type { McpContext } from "./context-types.js";

/** A client checks only some constraints, so a person who breaks another is asked again. */
const FORM_ATTEMPTS = 3;

async function fillIn(spec: Runnable, run: Run, name: string, question: string): Promise<unknown> {
  const elicit = read(run.context, "elicit") as CallContext["elicit"];
  if (typeof elicit !== "function") {
    throw new ToolCallError(
      "failed",
      `${run.name} asks the user a question, so the context needs an \`elicit\` function.`,
    );
  }
  const { schema, schemas, classes } = read(spec.forms, name) as Form;
  const { uses } = spec;
  const form = {
    name: spec.name,
    input: read(spec.formShapes, name),
    parameters: [],
    // A box that was left empty is then read as absent, as an empty filter is.
    readOnly: true,
    schemas,
    classes,
    uses,
  } as unknown as Runnable;
  let problems = "";
  for (let attempt = 0; attempt < FORM_ATTEMPTS; attempt++) {
    const message = problems ? `${question}\n\n${problems}` : question;
    const request = { message, requestedSchema: schema(), toolCallId: run.id, name: run.name };
    const answer = await elicit.call(run.context, request);
    if (answer === undefined || answer === null) return undefined;
    try {
      const [json, apart] = [copyJson(answer, run.options.limits), { ...run, repairs: [] }];
      return schemas ? uses.judged?.validate(form, apart, json) : decoded(form, accept(form, json, apart));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const lines = error.error.issues?.map(({ path, message }) => `${path.join(".") || "The form"}: ${message}`);
      problems = lines?.join("\n") || error.content;
    }
  }
  throw new ToolError(`The user's answer does not fit the form.\n${problems}`);
}

/** When one question fails or pauses the call, so do the others, and the function may have awaited only the first. */
export function markHandled<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => {});
  return promise;
}

function contextOutsideMcp({ name }: Run): McpContext {
  const refuse = (what: string) => () =>
    markHandled(
      Promise.reject(new ToolCallError("failed", `${name} asks for ${what}, which only an MCP client can give.`)),
    );
  const ignore = () => {};
  return {
    log: async () => {},
    sample: refuse("a sample"),
    roots: refuse("roots"),
    notify: { toolsChanged: ignore, promptsChanged: ignore, resourcesChanged: ignore, resourceUpdated: ignore },
    capabilities: {},
    authInfo: undefined,
    request: undefined,
  };
}

/** Where the function might catch a pause and go on without its answer, the call ends and the question never settles. */
function asking<Answer>(spec: Runnable, run: Run, question: Promise<Answer>): Promise<Answer> {
  const freeze = (cause: unknown): Promise<never> => {
    if (!run.stop || !passesThrough(run, cause)) throw cause;
    run.stop(new Refusal({ kind: "failed", cause }, `The tool ${run.name} is waiting for an answer.`));
    return new Promise(() => {});
  };
  return markHandled(spec.freezesAtPause ? question.catch(freeze) : question);
}

export function mcpValue(spec: Runnable, run: Run, { from, supplied = "" }: Injection): unknown {
  if (from === "elicit") return (question: string) => asking(spec, run, fillIn(spec, run, supplied, question));
  const given = read(run.context, from) as McpContext | undefined;
  if (!given || !spec.freezesAtPause) return given ?? contextOutsideMcp(run);
  const questions: Pick<McpContext, "sample" | "roots"> = {
    sample: (request) => asking(spec, run, Promise.resolve(given.sample(request))),
    roots: () => asking(spec, run, Promise.resolve(given.roots())),
  };
  return overlay(questions, given);
}
