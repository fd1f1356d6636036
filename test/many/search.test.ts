import { beforeEach, describe, expect, test } from "vitest";
import { z } from "zod";
import { project, registry, shop } from "./shop.js";

const { findTools, searchable, defineTool, bindTools, done } = shop;
const names = (tools) => tools.map(({ name }) => name);
beforeEach(() => void done.splice(0));

describe("findTools", () => {
  test.each([
    ["a word of the name", "orders", "listOrders"],
    ["another form of it", "converting", "convert"],
    ["a synonym", "reimburse", "refund"],
    ["a value", "how far is 3 furlongs", "convert"],
    ["a title", "wire", "pay"],
    ["a group", "billing", "refund"],
    ["a field of the result", "latency", "getGitHubURLs"],
    ["a word that camel case splits", "github url", "getGitHubURLs"],
    ["a language without spaces", "明天北京天气怎么样", "tianqi"],
    ["no accents", "CREE", "reserver"],
    ["an exact name", "note", "note"],
  ])("finds by %s", (_by, query, name) => {
    expect(findTools(registry, query)[0].name).toBe(name);
  });

  test.each(["", "the of", "zzzz", "__proto__ constructor", "?".repeat(1e6)])("finds nothing for query %#", (query) => {
    expect(findTools(registry, query)).toEqual([]);
  });

  test("keeps to the limit, and refuses a senseless one", () => {
    expect(findTools(registry, "order money length", { limit: 2 })).toHaveLength(2);
    expect(() => findTools(registry, "order", { limit: 0 })).toThrow(/at least 1/);
  });

  test("follows a registry's filters, additions and overrides", () => {
    const dice = defineTool({ name: "roll", description: "Roll dice.", schema: z.object({}), func: () => 4 });
    expect(
      findTools(
        registry.filter(({ name }) => name !== "refund"),
        "money",
      ),
    ).toEqual([]);
    expect(names(findTools(registry.add(dice), "dice"))).toEqual(["roll"]);
    expect(names(findTools(registry.override("note", { description: "Keep a diary." }), "diary"))).toEqual(["note"]);
    expect(findTools(registry, "diary dice")).toEqual([]);
  });

  test("follows a list that is changed in place", () => {
    const tools = [registry.get("note"), registry.get("refund")];
    expect(findTools({ tools }, "furlong")).toEqual([]);
    tools[1] = registry.get("convert");
    expect(names(findTools({ tools }, "furlong"))).toEqual(["convert"]);
  });
});

describe("searchable", () => {
  const shown = searchable(registry);
  const viaGateway = (name, args) => ({ id: name, name: "call_tool", args: { name, arguments: args } });

  test("shows only its two tools and those that are always wanted", () => {
    expect(names(searchable(registry, { always: ["note"] }).tools)).toEqual(["search_tools", "call_tool", "note"]);
    expect(shown.get("search_tools").description).toContain("billing");
    expect(() => searchable(registry, { always: ["nope"] })).toThrow(/no tool named "nope"/);
    expect(() => searchable(shown)).toThrow(/already has a tool named "search_tools"/);
  });

  test("answers with whole definitions", async () => {
    const { content } = await shown.execute({ name: "search_tools", args: { query: "http" } });
    const { name, description, inputSchema } = registry.get("getGitHubURLs");
    expect(JSON.parse(content)).toEqual([{ name, description, inputSchema }]);
    expect((await shown.execute({ name: "search_tools", args: { query: "zzzz" } })).content).toContain(
      "No tool matches",
    );
  });

  test.each([
    [{ name: "convert", arguments: { value: "2" } }],
    [{ name: "convert", args: '{"value":2}' }],
    ['{"name":"convert","arguments":{"value":2}}'],
  ])("calls a tool given %j", async (args) => {
    expect(await shown.execute({ id: "c", name: "call_tool", args })).toMatchObject({
      name: "call_tool",
      toolCallId: "c",
      data: 2,
    });
  });

  test.each([
    [viaGateway("convert", { value: -1 }), "invalid_arguments"],
    [viaGateway("listOrders", { userId: "u2" }), "invalid_arguments"],
    [viaGateway("refund", { id: 1 }), "denied"],
    [viaGateway("getGitHubURLs", { password: "p" }), "failed"],
    [viaGateway("call_tool", {}), "unknown_tool"],
    [{ ...viaGateway("note", { text: "a" }), truncated: true }, "invalid_json"],
    [{ name: "call_tool", args: { name: "note", text: "a" } }, "invalid_arguments"],
    [{ name: "call_tool", args: "{" }, "invalid_json"],
    [null, "unknown_tool"],
  ])("refuses %j", async (call, kind) => {
    expect((await shown.execute(call)).error.kind).toBe(kind);
    expect(done).toEqual([]);
  });

  test.each([
    [{}, "query: is required"],
    [{ query: ["a"] }, "query: must be a string"],
    [{ query: "a", limit: 2 }, "limit: is not a known property"],
  ])("explains the mistake in a search for %j", async (args, words) => {
    expect((await shown.execute({ name: "search_tools", args })).content).toContain(words);
  });

  test("a tool that is filtered out, before or after, can be neither found nor called", async () => {
    const keep = ({ name }) => name !== "note";
    for (const some of [searchable(registry.filter(keep)), shown.filter(keep)]) {
      expect((await some.execute({ name: "search_tools", args: { query: "write down" } })).content).not.toContain(
        '"name":"note"',
      );
      for (const call of [viaGateway("note", { text: "a" }), { name: "note", args: { text: "a" } }]) {
        expect((await some.execute(call)).error.kind).toBe("unknown_tool");
      }
    }
  });

  test("middleware sees the real call, once, whenever it was added", async () => {
    const seen = [];
    const watch = { middleware: [(call, next) => seen.push(call.name) && next(call)] };
    await searchable(registry.configure(watch))
      .configure(watch)
      .execute(viaGateway("convert", { value: 1 }));
    expect(seen).toEqual(["convert", "convert"]);
  });

  test("a turn waits as a whole, and then runs each call once", async () => {
    const calls = [
      viaGateway("note", { text: "a" }),
      { name: "search_tools", args: { query: "money" } },
      viaGateway("refund", { id: 1 }),
    ];
    const response = {
      candidates: [{ content: { parts: calls.map(({ name, args }) => ({ functionCall: { name, args } })) } }],
    };
    const held = await bindTools(shown).respond(response, { approve: () => "ask" });
    expect(held.results.map(({ error }) => error.kind)).toEqual(["pending", "pending", "pending"]);
    expect([held.pending, done]).toMatchObject([[{ name: "refund", args: { id: 1 } }], []]);
    const { messages } = await bindTools(shown).respond(response, { approve: ({ id }) => id === held.pending[0].id });
    expect(messages[0].parts.map(({ functionResponse }) => functionResponse.name)).toEqual(names(calls));
    expect(done.toSorted()).toEqual(["a", "refund 1"]);
  });
});

test("both targets compile under the strictest settings", () => project.compile("--noEmit"));
