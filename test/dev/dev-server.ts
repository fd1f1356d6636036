import { once } from "node:events";
import { start } from "../support/processes.js";
import { BIN } from "../support/project.js";

/** The JSON value on each line of a response. */
async function* jsonLines({ body }) {
  let rest = "";
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** Starts `toolcast dev` in a project, and resolves once it has printed its URL. */
export async function startDev({ dir }, args = [], { bin = BIN, env = {} } = {}) {
  const server = start(process.execPath, [bin, "dev", ...args], { cwd: dir, env });
  const url = await server.url();
  const at = (path, query = {}) => `${url.origin}${path}${url.search}&${new URLSearchParams(query)}`;
  const post = (route, body, signal?) =>
    fetch(at(`/api/${route}`), { method: "POST", body: JSON.stringify(body), signal });
  let calls = 0;

  return {
    url,
    at,
    post,
    printed: server.printed,
    get: async (route, query?) => (await fetch(at(`/api/${route}`, query))).json(),
    /** The first state of the project that passes the test. */
    async until(test) {
      for await (const snapshot of jsonLines(await fetch(at("/api/snapshots")))) {
        if (test(snapshot)) return snapshot;
      }
    },
    /** Runs a call to its end. `answer` gives the reply to each question. */
    async call(entry, args = {}, { injected = {}, answer = (_question) => null, signal = undefined } = {}) {
      const id = `call_${calls++}`;
      const request = {
        id,
        entry: entry.includes("/") ? entry : `tool/${entry}`,
        args: JSON.stringify(args),
        injected,
      };
      const response = await post("call", request, signal);
      if (!response.ok) return { refusal: await response.text() };
      const events = [];
      for await (const event of jsonLines(response)) {
        events.push(event);
        if ("question" in event) await post("answer", { id, question: event.question, value: answer(event) });
      }
      return { ...events.at(-1), ...events.at(-1)?.outcome, events };
    },
    async stop() {
      const exited = once(server.child, "exit");
      if (server.child.kill()) await exited;
      return server.child.exitCode;
    },
  };
}
