// The requests that the page makes. `protocol.ts` has the types of what they carry.
import type { IncomingMessage, ServerResponse } from "node:http";
import { parsedOrNothing } from "../../templates/runtime/results/data.js";
import { isRecord } from "../model/json.js";
import { consumerOf, TARGETS } from "../targets/names.js";
import { HttpError } from "./access.js";
import type { DevProject } from "./project.js";
import type { Answer, CallEvent, CallRequest } from "./protocol.js";
import { reviewOf } from "./review.js";
import { detailOf, sentDefinition } from "./views.js";

export interface ApiRequest {
  request: IncomingMessage;
  response: ServerResponse;
  query: URLSearchParams;
}

export type ApiHandler = (exchange: ApiRequest) => unknown;

/** Twice what a registry takes as arguments by default, so that it is the registry that says what is too large. */
const MAX_BODY_BYTES = 8 * 2 ** 20;

/** Each holds one of the six connections that a browser allows for a server. With none left, the page would hang. */
const MAX_OPEN_CALLS = 3;

async function bodyOf<Body>(request: IncomingMessage, types: Record<string, string>): Promise<Body> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (bytes > MAX_BODY_BYTES) throw new HttpError(413, "The request is over 8 MiB. Send less.");
  const body = parsedOrNothing(Buffer.concat(chunks).toString());
  const fits = ([key, type]: [string, string]) => isRecord(body) && body[key] !== null && typeof body[key] === type;
  if (Object.entries(types).every(fits)) return body as Body;
  throw new HttpError(400, `The request needs a JSON object with ${Object.keys(types).join(", ")}.`);
}

function json(give: (exchange: ApiRequest) => unknown): ApiHandler {
  return async (exchange) => {
    const value = await give(exchange);
    if (value === undefined) throw new HttpError(404, "There is no such tool, resource or prompt.");
    exchange.response.setHeader("content-type", "application/json").end(JSON.stringify(value));
  };
}

/** Starts a response of one JSON value on each line, and gives the function that writes one. */
function jsonLines(response: ServerResponse): (value: unknown) => void {
  response.setHeader("content-type", "application/x-ndjson").flushHeaders();
  return (value) => void response.write(`${JSON.stringify(value)}\n`);
}

export function apiRoutes(project: DevProject): Record<string, ApiHandler> {
  const { runner, options } = project;
  const openCalls = new Set<CallRequest>();

  function built() {
    const last = project.built();
    if (last) return last;
    throw new HttpError(409, "The project has not been built yet. Fix its errors first.");
  }

  /** A call lasts as long as its request, so closing that aborts it. */
  async function call({ request, response }: ApiRequest): Promise<void> {
    const types = { id: "string", entry: "string", args: "string", injected: "object" };
    const body = await bodyOf<CallRequest>(request, types);
    if (!(await project.isRunnable())) throw new HttpError(409, "The code has errors, so nothing was run.");
    if (response.destroyed) return;
    if (openCalls.size >= MAX_OPEN_CALLS) {
      const names = [...openCalls].map(({ entry }) => entry.replace(/^\w+\//, "")).join(", ");
      throw new HttpError(429, `Calls of ${names} have not finished. Answer or stop one of them first.`);
    }
    openCalls.add(body);
    response.on("close", () => openCalls.delete(body));
    const write = jsonLines(response);
    const emit = (event: CallEvent) => {
      write(event);
      if (event.type === "done" || event.type === "stopped") response.end();
    };
    response.on("close", runner.call(body, emit));
  }

  return {
    "GET /api/snapshots": ({ response }) => response.on("close", project.subscribe(jsonLines(response))),
    "GET /api/detail": json(({ query }) => detailOf(built(), `${query.get("entry")}`)),
    "GET /api/definition": json(({ query }) => {
      const target = TARGETS.find((name) => name === query.get("target") && consumerOf(name));
      if (!target) throw new HttpError(400, "Name a target that sends definitions.");
      return sentDefinition(built(), `${query.get("entry")}`, target, query.get("strict") === "true");
    }),
    "GET /api/review": json(() => reviewOf(built(), options.out !== undefined)),
    "POST /api/call": call,
    "POST /api/answer": json(async ({ request }) => {
      runner.answer(await bodyOf<Answer>(request, { id: "string", question: "number" }));
      return {};
    }),
    "POST /api/restart": json(() => project.restart().then(() => ({}))),
  };
}
