// Run by memory.test.ts in a process with a small heap. It prints what came of the calls.
import { getEventListeners } from "node:events";
import { pathToFileURL } from "node:url";

const output = await import(pathToFileURL(process.argv[2]).href);
const registry = output.registry.configure({
  onError() {},
  approve: ({ args }) => args.id > 0,
  middleware: [(call, next) => next(call)],
  concurrency: 200,
});

const nested = (depth, wrap, core) => Array(depth).fill().reduce(wrap, core);
const text = (value) => JSON.stringify({ value });

function cycle() {
  const value = {};
  value.left = value.right = value;
  return { value };
}

const HOSTILE = {
  "oversized text": ["keep", () => text("x".repeat(2 ** 24))],
  "an oversized object": ["keep", () => ({ value: Array(300_000).fill(Math.PI) })],
  "deep text": ["keep", () => `{"value":${"[".repeat(2e6)}${"]".repeat(2e6)}}`],
  "a deep object": ["keep", () => ({ value: nested(1e5, (inner) => [inner], 0) })],
  "a cycle": ["keep", cycle],
  "shared parts": ["keep", () => ({ value: nested(60, (inner) => [inner, inner], 0) })],
  "a mistake deep in a recursive union": ["solve", () => text(nested(62, (left) => ({ left }), { leaf: true }))],
  "a million mistakes": ["count", () => text(Array(1e6).fill(1))],
  "many unknown keys": ["find", () => `{${Array.from({ length: 2e5 }, (_, index) => `"k${index}":1`)}}`],
  "half a million deep repairs": [
    "count",
    () => text([nested(60, (child) => ({ child }), { counts: Array(5e5).fill("1") })]),
  ],
};

/** For a number, a call and how it must end. */
const MIXED = [
  (id) => ["find", `{"id":${id},"at":"2030-01-31T09:00:00Z"}`, "success"],
  (id) => ["find", { id: `${id}` }, "success"],
  (id) => ["find", { [`id${id}`]: id }, "invalid_arguments"],
  (id) => ["find", `{"id":${id}`, "invalid_json"],
  () => ["find", { id: -1 }, "tool_error"],
  () => ["find", { id: -2 }, "failed"],
  (id) => [`find${id}`, {}, "unknown_tool"],
  (id) => ["drop", { id: -id }, "denied"],
  (id) => ["wait", { id }, "success"],
  (id) => ["solve", { value: { left: { leaf: `${id}` } } }, "success"],
];

const { signal } = new AbortController();

/** How many of these calls got their own reply, of the right kind. */
async function mixed(from, to) {
  let answered = 0;
  for (let first = from; first < to; first += 1000) {
    const plans = Array.from({ length: 1000 }, (_, index) => MIXED[index % MIXED.length](first + index));
    const calls = plans.map(([name, args], index) => ({ id: `c${first + index}`, name, args }));
    for (const [index, { toolCallId, status, error }] of (await registry.executeAll(calls, { signal })).entries()) {
      if (toolCallId === calls[index].id && (error?.kind ?? status) === plans[index][2]) answered++;
    }
  }
  return answered;
}

function heapUsed() {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

const hostile = {};
await mixed(0, 5000);
const before = heapUsed();
for (const [title, [name, make]] of Object.entries(HOSTILE)) {
  hostile[title] = (await registry.execute({ name, args: make() })).content;
}
const answered = await mixed(5000, 105_000);
const listeners = getEventListeners(signal, "abort").length;
console.log(JSON.stringify({ hostile, answered, listeners, growth: heapUsed() - before }));
