// The example agent as a user runs it: generated, compiled, and started as a server of its own.

import { renameSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { BUSY_MACHINE } from "../support/engine.js";
import { start } from "../support/processes.js";
import { createProject, run } from "../support/project.js";
import { STREAMS, streamingClient } from "./mock-streams.js";

const project = createProject({}, { from: "agent", packages: true });
const DATA_FOLDER = project.path("data");
/** The agent must never get the developer's own key or endpoint. */
const NO_PROVIDER = { OPENAI_MODEL: undefined, OPENAI_API_KEY: undefined, OPENAI_BASE_URL: undefined };

beforeAll(async () => {
  const service = createProject({}, { from: "service", packages: true });
  await service.generate({ target: ["openai-chat", "otel"] });
  renameSync(service.dir, project.path("../service"));
  await project.compile();
});

async function startAgent(settings = {}) {
  const env = { DATA_FOLDER, PORT: "0", ...NO_PROVIDER, ...settings };
  const args = [...BUSY_MACHINE, "dist/project/src/main.js"];
  const { until, printed, stop } = start(process.execPath, args, { cwd: project.dir, env });
  onTestFinished(async () => void (await stop()));
  await until((text) => text.includes("Try:"));
  const [url] = /http:\S+/.exec(printed());

  async function post(path, body, token = "first") {
    const response = await fetch(url + path, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    const events = (name) =>
      [...text.matchAll(new RegExp(`^event: ${name}\ndata: (.*)$`, "gm"))].map(([, data]) => JSON.parse(data));
    return {
      status: response.status,
      events,
      said: events("text")
        .map((piece) => piece.text)
        .join(""),
    };
  }
  const spans = () =>
    printed()
      .split("\n")
      .flatMap((line) => (line.startsWith('{"span"') ? JSON.parse(line) : []));
  return { post, stop, spans };
}

test("a refund is approved after a restart, and runs once though the approval is sent twice", async () => {
  const first = await startAgent();
  const asked = await first.post("/chat", { message: "Refund 500 cents of order 2" });
  const [{ id, calls }] = asked.events("approval");
  expect([asked.said, asked.events("result")]).toEqual(["I will see to that. ", []]);
  expect(calls).toMatchObject([{ name: "refundOrder", args: { orderId: 2, cents: 500 } }]);
  // Another user's order is not among this one's choices, so nobody is asked about it.
  const stranger = await first.post("/chat", { message: "Refund 500 cents of order 2" }, "second");
  expect([stranger.events("approval"), stranger.said]).toEqual([[], expect.stringContaining("orderId: must be 3")]);
  await first.stop();

  const second = await startAgent();
  const approval = { id, decisions: { [calls[0].id]: true } };
  expect((await second.post("/approve", approval, "second")).status).toBe(409);
  expect((await second.post("/approve", { id, decisions: {} })).status).toBe(400);
  const answers = await Promise.all([second.post("/approve", approval), second.post("/approve", approval)]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(answers.find(({ status }) => status === 200).said).toContain('"leftCents":2300');
  expect((await second.post("/approve", approval)).status).toBe(409);

  const [again] = (await second.post("/chat", { message: "Refund 100 cents of order 1" })).events("approval");
  const refused = await second.post("/approve", { id: again.id, decisions: { [again.calls[0].id]: false } });
  expect(refused.said).toContain("denied");
  await second.stop();

  const request = second.spans().find(({ span }) => span === "POST /approve");
  const children = second.spans().filter(({ parent }) => parent === request.id);
  expect(children.map(({ span }) => span).sort()).toEqual(["execute_tool addNote", "execute_tool refundOrder"]);

  const db = new PGlite(DATA_FOLDER);
  const { rows } = await db.query("select order_id, cents from refunds union all select order_id, null from notes");
  await db.close();
  expect(rows.map(Object.values)).toEqual([
    [2, 500],
    [2, null],
    [1, null],
  ]);
});

test("OPENAI_MODEL switches to the provider, which is shown the user's own orders", async () => {
  const { client, requests } = await streamingClient("openai-chat", [STREAMS["openai-chat"].events([], "stop")]);
  const server = await startAgent({
    OPENAI_MODEL: "a-model",
    OPENAI_API_KEY: "test-key",
    OPENAI_BASE_URL: client.baseURL,
  });
  expect((await server.post("/chat", { message: "Hello" })).said).toBe("On it.");
  const [{ model, tools }] = requests;
  const { parameters } = tools.find((tool) => tool.function.name === "refundOrder").function;
  expect([model, parameters.properties.orderId.enum]).toEqual(["a-model", [1, 2]]);
});

test("the unit test that the guide shows passes", async () => {
  const { code, text } = await run(process.execPath, [...BUSY_MACHINE, "dist/project/test/refund.test.js"], {
    cwd: project.dir,
  });
  expect([code, text]).toEqual([0, expect.stringMatching(/pass 2/)]);
});
