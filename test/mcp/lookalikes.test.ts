// Handlers as existing servers write them: in the form of the SDK's results, with no return type.
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { createProject, OUT, tool } from "../support/project.js";
import { connectInMemory } from "./clients.js";

const SOURCE = [
  `interface Person { id: number; boss?: Person }
const row = { id: 1, salary: 98765 };
const person: Person = row;
const say = (text: string) => ({ content: [{ type: "text" as const, text }] });
const fail = (text: string) => ({ ...say(text), isError: true });`,
  tool(`export async function inline(ok: boolean) {
    if (!ok) return { content: [{ type: "text", text: "No." }], isError: true };
    return { content: [{ type: "text", text: "Look." }, { type: "image", mimeType: "image/png", data: "YWJj" }] };
  }`),
  tool(`export function shaped(ok: boolean) {
    return ok ? { ...say(JSON.stringify(person)), structuredContent: { person }, _meta: { person } } : fail("No.");
  }`),
  tool(`export function mixed(ok: boolean) { return ok ? person : fail("No."); }`),
  tool(`export function coded(ok: boolean) { return { ...say("No."), isError: !ok, code: 7 }; }`),
  tool(`export function post() { return { id: 1, ...say("Hi.") }; }`),
  tool(`export function doc() { return { content: [{ type: "paragraph", text: "Hi." }] }; }`),
  tool(`export function long() { return say("a".repeat(900)); }`, "@resultLimit 200"),
  tool(`export async function* steps() { yield say("One."); yield fail("No."); }`),
  tool("export function loose(result: unknown): any { return result; }"),
  tool("export function record(result: Record<string, unknown>): Record<string, unknown> { return result; }"),
  `/** A page. @resource a://b */
export function page() { return { contents: [{ uri: "a://b", text: "Hi." }] }; }
/** A review. @prompt */
export function review() { return { description: "Kind.", messages: [{ role: "user", content: { type: "text", text: "Hi." } }] }; }`,
].join("\n");

const project = createProject(SOURCE, { packages: true });
await project.generate({ target: ["mcp"] });
const { registry, bindTools, defineTool } = await project.load(`${OUT}/index.ts`, `${OUT}/mcp.ts`);
const text = (words) => ({ type: "text", text: words });
const FAILURE = { content: [text("No.")], isError: true };
const defined = defineTool({ name: "defined", description: "Fail.", schema: z.object({}), func: () => FAILURE });

test("the output compiles", () => project.compile("--noEmit"));

describe.each(["v1", "v2 modern"])("client %s", async (kind) => {
  const { client, tools, call } = await connectInMemory(kind, bindTools(registry.add(defined)));

  test.each([
    ...["inline", "shaped", "mixed", "coded"].map((name) => [name, { ok: false }]),
    ...["loose", "record"].map((name) => [name, { result: FAILURE }]),
    ...["steps", "defined"].map((name) => [name, {}]),
  ])("gets the failure of %s as one, and so does every other target", async (name, args) => {
    expect(await call(name, args)).toMatchObject(FAILURE);
    expect(await registry.add(defined).execute({ name, args })).toMatchObject({ status: "error", content: "No." });
  });

  test("gets the blocks of a success, within the budget", async () => {
    const image = { type: "image", mimeType: "image/png", data: "YWJj" };
    expect((await call("inline", { ok: true })).content).toEqual([text("Look."), image]);
    expect((await call("loose", { result: { content: [image] } })).content).toEqual([image]);
    expect((await call("long")).content.map((one) => one.text).join("\n")).toMatch(/^a{100,199}\n\[Cut: .*900/);
  });

  test("is promised the structure, and gets nothing that the type leaves out", async () => {
    expect(Object.keys(tools.find(({ name }) => name === "shaped").outputSchema.properties)).toEqual(["person"]);
    const [person, result] = [{ id: 1 }, await call("shaped", { ok: true })];
    expect([result.structuredContent, result._meta.person]).toEqual([{ person }, person]);
    expect((await registry.execute({ name: "shaped", args: { ok: true } })).data).toEqual({ person });
    expect((await call("mixed", { ok: true })).content).toEqual([text('{"id":1}')]);
  });

  test.each([
    ["post", {}, { id: 1, content: [text("Hi.")] }],
    ["doc", {}, { content: [{ type: "paragraph", text: "Hi." }] }],
    ["coded", { ok: true }, { content: [text("No.")], isError: false, code: 7 }],
    ["loose", { result: { content: [] } }, { content: [] }],
    ["record", { result: { content: [text("Hi.")] } }, { content: [text("Hi.")] }],
  ])("gets what %s returns as data", async (name, args, data) => {
    expect(JSON.parse((await call(name, args)).content[0].text)).toEqual(data);
  });

  test("reads a resource and a prompt in the SDK's form", async () => {
    expect((await client.readResource({ uri: "a://b" })).contents).toEqual([{ uri: "a://b", text: "Hi." }]);
    expect(await client.getPrompt({ name: "review" })).toMatchObject({
      description: "Kind.",
      messages: [{ role: "user", content: text("Hi.") }],
    });
  });
});
