import { expect, test } from "vitest";
import { compareTools } from "../../src/drift/index.js";
import { number, object, string } from "../support/schemas.js";
import { compare, manifestTool, summary } from "./compare.js";

const user = { injected: { userId: "userId" } };
const gives = { outputSchema: string };
const mayGive = { outputSchema: { anyOf: [gives.outputSchema, { type: "null" }] } };
const takes = (fields) => ({ inputSchema: object(fields) });

test.each([
  ["dropped approval", { requiresApproval: true }, {}, ["approval-removed"]],
  ["new approval", {}, { requiresApproval: true }, ["approval-added"]],
  ["hints", { readOnly: true }, { destructive: true, idempotent: true }, Array(3).fill("hint-changed")],
  ["returnDirect", {}, { returnDirect: true }, ["return-direct-changed"]],
  ["a result that may now be undefined", gives, mayGive, ["result-widened (result)"]],
  ["a result that is now always there", mayGive, gives, ["result-narrowed (result)"]],
  ["a timeout", { timeout: 500 }, { timeout: 100 }, ["timeout-changed"]],
  ["an exposed error", {}, { exposes: ["DbError"] }, ["exposure-changed"]],
  ["a description", {}, { description: "Book a flight." }, ["description-changed"]],
  ["examples", { examples: [{ a: 1 }] }, { examples: [{ a: 2 }] }, ["examples-changed"]],
  ["reordered examples", { examples: [{ a: 1, b: 1 }, {}] }, { examples: [{}, { b: 1, a: 1 }] }, []],
  ["an entry damaged by hand", takes({ a: { $ref: "#/$defs/Gone" } }), {}, ["compatibility-unknown"]],
  ["another file", { timeout: 5, readOnly: true }, { readOnly: true, timeout: 5, file: "src/other.ts" }, []],
  ["an injected value that becomes optional", user, takes({ "userId?": string }), ["injection-exposed userId"]],
  ["an injected value that becomes required", user, takes({ userId: string }), ["injection-exposed userId"]],
  [
    "an injected value that moves inside an argument",
    { ...user, ...takes({ q: object({}) }) },
    takes({ q: object({ "userId?": string }) }),
    ["injection-exposed userId", "argument-added q.userId"],
  ],
  [
    "an injected value that is respelled",
    user,
    takes({ "user_id?": string }),
    ["injection-exposed userId", "argument-added user_id"],
  ],
  [
    "an injected value that gives way to an argument of another name",
    user,
    takes({ "owner?": string }),
    ["compatibility-unknown userId", "argument-added owner"],
  ],
  ["an injected value that is dropped", user, {}, ["injection-changed userId"]],
  [
    "an injected parameter with a new name",
    user,
    { injected: { id: "userId" } },
    ["injection-changed userId", "injection-changed id"],
  ],
  [
    "an argument that becomes injected",
    takes({ userId: string }),
    user,
    ["context-needed userId", "argument-removed userId"],
  ],
  ["a new context value", {}, user, ["context-needed userId"]],
  ["another context path", user, { injected: { userId: "user.id" } }, ["context-needed userId"]],
  ["a value that the runtime supplies", {}, { injected: { stop: "signal" } }, ["injection-changed stop"]],
])("%s", (_name, before, after, expected) => {
  expect(summary(compare(before, after))).toEqual(expected);
});

test("a long description is quoted where it differs", () => {
  const text = (word) => ({ description: `${"Lorem ipsum. ".repeat(50)}${word} ${"dolor. ".repeat(50)}` });
  const [{ message }] = compare(text("cats"), text("dogs"));
  expect(message).toMatch(/was "…[^"]*cats[^"]*…", and is now "…[^"]*dogs[^"]*…"\.$/);
  expect(message.length).toBeLessThan(300);
});

test.each([
  ["the same but for its name", { name: "reserve" }, ["tool-renamed"]],
  ["another spelling", { name: "Book_", description: "New.", file: "b.ts" }, ["tool-renamed", "description-changed"]],
  ["the same arguments", { name: "reserve", description: "New." }, ["tool-renamed", "description-changed"]],
  ["the same description", { name: "reserve", ...takes({ city: number }) }, ["tool-renamed", "argument-narrowed city"]],
  ["nothing in common", { name: "pay", description: "Pay.", ...takes({}) }, ["tool-removed", "tool-added"]],
])("a tool in place of another, with %s", (_name, after, expected) => {
  const city = takes({ city: string });
  expect(summary(compare(city, { ...city, ...after }))).toEqual(expected);
});

test("a rename is not guessed between twins", () => {
  const named = (...names) => names.map((name) => manifestTool({ name }));
  expect(summary(compareTools(named("a", "b"), named("c")))).toEqual(["tool-removed", "tool-removed", "tool-added"]);
});

test("among many tools in another order, only the changed one is named", () => {
  const tools = Array.from({ length: 1000 }, (_, at) => manifestTool({ name: `tool${at}` }));
  const after = tools.with(7, { ...tools[7], timeout: 1 }).toReversed();
  expect(compareTools(tools, after).map((one) => one.tool)).toEqual(["tool7"]);
});

const account = object({ password: string });
test.each([
  ["password", account, true],
  ["password", object({ id: number }), false],
  ["password", object({ owner: account }), false],
  ["users.password", object({ users: { type: "array", items: account } }), true],
  ["**.password", { ...object({ owner: { $ref: "#/$defs/A" } }), $defs: { A: account } }, true],
  ["**.password", object({ id: number }), false],
])("%s is no longer withheld only if it is now sent: %j", (path, outputSchema, isSent) => {
  const messages = compare({ outputSchema, withheld: [path] }, { outputSchema }).map(({ message }) => message);
  expect(messages).toEqual(isSent ? [expect.stringContaining("no longer withholds")] : []);
});
