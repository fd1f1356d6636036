import { inspect } from "node:util";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { createProject, OUT, tool } from "../support/project.js";

const SOURCE = `
import { farewell } from "./words.js";
interface Row { n: number }
const row = (n: number) => ({ n, margin: 0.4 });
const pause = () => new Promise((wake) => setTimeout(wake, 5));
export const closed: string[] = [];
${tool("export async function* last(to: number): AsyncGenerator<Row> { for (let n = 1; n <= to; n++) yield row(n); }")}
${tool("export async function* unsaid(isRow: boolean): AsyncGenerator<Row> { yield row(1); return isRow ? row(2) : 'done'; }")}
${tool("export async function* maybe(early: boolean): AsyncGenerator<Row, { why: string } | undefined> { yield row(1); return early ? { why: 'early' } : undefined; }")}
${tool("export async function* open(): AsyncGenerator<Row, unknown> { yield row(1); return undefined; }")}
${tool("export async function* inferred() { yield { at: new Date(0), apiKey: 'k' }; yield* [{ at: new Date(1), apiKey: 'k' }]; return 7; }")}
${tool("export async function handed(): Promise<AsyncIterable<Row>> { return last(1); }")}
${tool("export async function* noted(): AsyncGenerator<{ n: number; margin: number }, string> { yield row(1); return 'done'; }", "@omit margin")}
${tool("export async function* long(): AsyncGenerator<string[], number> { yield Array(900).fill('word'); return 1; }", "@resultLimit 500")}
${tool("export async function* busy(): AsyncGenerator<number> { try { for (;;) yield 1; } finally { closed.push('busy'); } }", "@timeout 30ms")}
${tool("export async function* slow(): AsyncGenerator<number> { try { for (;;) { yield 1; await pause(); } } finally { closed.push('slow'); } }")}
${tool("export async function* failing(): AsyncGenerator<number> { yield Number.NaN; yield 1; throw new Error('hunter2'); }")}
${tool("export async function* loose(): AsyncGenerator<unknown, Row | undefined> { yield { any: 1, apiKey: 'k' }; return row(2); }")}
${tool("export async function* far(): AsyncGenerator<Row> { yield row(1); return farewell(); }")}
interface Rows extends AsyncGenerator<Row> {}
${tool("export async function* named(): Rows { yield row(1); }")}
${tool("export async function* untyped(): any { yield 1; }")}
export class Feed {
  #n = 4;
${tool("async *next(): AsyncGenerator<Row> { yield row(this.#n); }")}
}
`;

const TYPES = `
import { z } from "zod";
import { defineTool, inferredTool, lastTool, registry, type ToolCall, type ToolContext } from "./generated/tools/index.js";
declare const call: ToolCall;
lastTool.invoke({ to: 1 }) satisfies Promise<{ n: number }>;
inferredTool.invoke({}) satisfies Promise<number>;
const named = { description: "Say.", schema: z.object({}) };
const who = defineTool({ ...named, name: "who", func: (_, { user, toolCallId }: ToolContext & { user: string }) => user + toolCallId });
const any = defineTool({ ...named, name: "any", outputSchema: z.object({ id: z.number() }), func: async (_, context) => ({ id: 1, extra: context["user"], is: context.signal.aborted }) });
// @ts-expect-error: the schema leaves it out
any.invoke({}).then(({ extra }) => extra);
defineTool({ ...named, name: "body", func: () => ({}) as AsyncIterable<string> & { cancel(): void } }).invoke({}).then((body) => body.cancel());
const few = registry.pick("last");
few.add(any).execute(call);
few.with({ user: "u" }).add(who, any).pick("who").execute(call);
few.add(who).execute(call, { user: "u" });
// @ts-expect-error: the added tool needs a user
few.add(who).execute(call);
// @ts-expect-error: there is no such tool
few.override("first", {});
`;

const project = createProject(
  { "src/tools.ts": SOURCE, "src/types.ts": TYPES, "src/words.ts": "export const farewell = () => 'bye';" },
  { packages: true },
);
let out = {};
beforeAll(async () => {
  await project.generate();
  out = await project.load(`${OUT}/index.ts`, "src/tools.ts");
});

async function stream(name, args = {}, more = {}) {
  const [parts, logged] = [[], []];
  const registry = out.registry.configure({ onError: (error) => logged.push(error) });
  const context = { feed: new out.Feed(), onPartial: ({ data }) => parts.push(data), ...more };
  return { parts, logged, ...(await registry.execute({ id: "c1", name, args }, context)) };
}

test("results and added tools are typed", () => project.compile("--noEmit"));

test.each([
  ["last", { to: 2 }, [{ n: 1 }, { n: 2 }], '{"n":2}'],
  ["last", { to: 0 }, [], "The tool finished and returned nothing."],
  ["unsaid", { isRow: true }, [{ n: 1 }], '{"n":2}'],
  ["unsaid", { isRow: false }, [{ n: 1 }], "done"],
  ["maybe", { early: true }, [{ n: 1 }], '{"why":"early"}'],
  ["maybe", { early: false }, [{ n: 1 }], '{"n":1}'],
  ["open", {}, [{ n: 1 }], '{"n":1}'],
  ["inferred", {}, [{ at: "1970-01-01T00:00:00.000Z" }, { at: "1970-01-01T00:00:00.001Z" }], "7"],
  ["handed", {}, [{ n: 1 }], '{"n":1}'],
  ["noted", {}, [{ n: 1 }], "done"],
  ["loose", {}, [{ any: 1, apiKey: "[withheld]" }], '{"n":2}'],
  ["far", {}, [{ n: 1 }], "bye"],
  ["named", {}, [{ n: 1 }], '{"n":1}'],
  ["untyped", {}, [1], "1"],
  ["next", {}, [{ n: 4 }], '{"n":4}'],
])("%s(%j) is pruned, yield by yield and at the end", async (name, args, parts, content) => {
  const streamed = await stream(name, args);
  expect([streamed.parts, streamed.content, streamed.logged]).toEqual([parts, content, []]);
});

test("the manifest holds both types", () => {
  const { streams, partialSchema, outputSchema } = project.manifest().tools.find(({ name }) => name === "noted");
  expect([streams, Object.keys(partialSchema.properties), outputSchema.type]).toEqual([true, ["n"], "string"]);
});

test("a partial result keeps to the budget", async () => {
  const [words] = (await stream("long")).parts;
  expect([words[0], JSON.stringify(words).length <= 500]).toEqual(["word", true]);
});

test("invoke gives the whole value, and pruned partial results", async () => {
  const parts = [];
  expect(await out.lastTool.invoke({ to: 1 }, { onPartial: (part) => parts.push(part) })).toEqual({
    n: 1,
    margin: 0.4,
  });
  expect(parts).toEqual([{ toolCallId: undefined, name: "last", data: { n: 1 } }]);
});

test("a timeout closes a generator that never waits, and an abort one that does", async () => {
  expect((await stream("busy", {}, { onPartial: undefined })).error.kind).toBe("timeout");
  const controller = new AbortController();
  const onPartial = vi.fn(() => controller.abort());
  expect((await stream("slow", {}, { signal: controller.signal, onPartial })).error.kind).toBe("aborted");
  await vi.waitFor(() => expect(out.closed).toEqual(["busy", "slow"]));
  expect(onPartial).toHaveBeenCalledOnce();
});

test("a bad yield or listener is logged, and a throw is hidden like any other", async () => {
  const { parts, logged, content } = await stream("failing");
  expect([parts, logged.length, content]).toEqual([[1], 2, "The tool failing failed."]);
  const deaf = await stream("last", { to: 1 }, { onPartial: () => Promise.reject(new Error("gone")) });
  expect([deaf.status, deaf.logged.length]).toEqual(["success", 1]);
});

describe("middleware", () => {
  const same = { editPartial: (data) => data };
  const redacting = async (call, next) => {
    const message = await next(call);
    return message.content.includes("secret") ? { ...message, content: "Redacted." } : message;
  };
  const outcomes = [];
  const timing = async (call, next) => {
    const message = await next(call);
    outcomes.push(message.error?.kind ?? message.status);
    return message;
  };

  /** What was shown, and when the innermost middleware had the result. */
  async function shownThrough(middleware, name = "last", args = { to: 2 }) {
    const events = [];
    const note = (call, next) => next(call, same).finally(() => events.push("end"));
    const registry = out.registry.configure({ onError() {}, middleware: [...middleware, note] });
    const onPartial = ({ data }) => events.push(data.n ?? data);
    const { status } = await registry.execute({ name, args }, { onPartial });
    expect(status).toBe(name === "last" ? "success" : "error");
    return events;
  }

  test.each([
    ["returns the promise of next", [(call, next) => next(call)], [1, 2, "end"]],
    ["passes them", [async (call, next) => ({ ...(await next(call, same)) })], [1, 2, "end"]],
    ["reads only the outcome", [timing], ["end", 1, 2]],
    ["might redact, but finds nothing in the result", [redacting], ["end"]],
    ["changes the message in place", [async (_, next) => Object.assign(await next(), { content: "No." })], ["end"]],
    ["replaces the message unread", [(_, next) => next().then(() => ({ status: "success", content: "No." }))], ["end"]],
    ["keeps a copy", [async (_, next) => structuredClone(await next())], ["end"]],
    ["redacts outside one that passes them", [redacting, (call, next) => next({ ...call }, same)], ["end"]],
    ["redacts outside one that reads the outcome", [redacting, timing], ["end"]],
    ["redacts inside one that passes them", [(call, next) => next(call, same), redacting], ["end"]],
  ])("that %s", async (_title, middleware, events) => {
    expect(await shownThrough(middleware)).toEqual(events);
  });

  test("that logs the message prints its result", async () => {
    let printed = "";
    const logging = async (_, next) => {
      const message = await next();
      printed = inspect(message);
      return message;
    };
    await shownThrough([logging]);
    expect(printed).toContain(`content: '{"n":2}'`);
  });

  test("that leaves an error unread shows nothing of the failed call", async () => {
    expect(await shownThrough([timing], "failing", {})).toEqual(["end"]);
  });

  test("edits each one, the innermost first", async () => {
    const editPartial = ({ n }) => {
      if (n === 3) throw new Error("no");
      return n === 1 ? undefined : { n: n * 10 };
    };
    const outer = (call, next) => next(call, { editPartial: ({ n }) => ({ n: n + 1 }) });
    const inner = (call, next) => next(call, { editPartial });
    expect(await shownThrough([outer, inner], "last", { to: 3 })).toEqual([21, "end"]);
  });
});
