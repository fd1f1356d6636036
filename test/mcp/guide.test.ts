import { createMcpHandler, InMemoryServerEventBus, McpServer } from "@modelcontextprotocol/server";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createProject, OUT } from "../support/project.js";
import { connectInMemory, connectThrough } from "./clients.js";

const project = createProject({}, { from: "mcp", packages: true });
await project.generate();
const notes = await project.load("src/server.ts", `${OUT}/index.ts`, `${OUT}/mcp.ts`);
const accept = () => ({ action: "accept", content: { text: "Buy more tea." } });
const names = (entries) => entries.map(({ name }) => name);

test("the guide's project compiles", () => project.compile());

describe.each(["v1", "v2", "v2 modern"])("client %s", (kind) => {
  test("uses the guide's tools, resource and prompt", async () => {
    const { client, tools, call, text } = await connectInMemory(kind, notes.createServer, accept);
    expect(tools[0]).toMatchObject({ name: "add-note", title: "Add a note" });
    expect(tools[0].annotations).toEqual({ destructiveHint: false, openWorldHint: false });
    expect(await text("edit-note", { id: 1 })).toBe("Saved.");
    expect(await call("find-notes", { word: "tea" })).toMatchObject({
      content: [{ text: "1. Buy more tea." }, { type: "resource_link", uri: "notes://1", name: "Note 1" }],
      structuredContent: { count: 1 },
    });
    expect(await call("read-note", { id: 9 })).toMatchObject({ isError: true, content: [{ text: "No such note." }] });
    expect((await client.readResource({ uri: "notes://1" })).contents).toEqual([
      { uri: "notes://1", mimeType: "application/json", text: '{"id":1,"text":"Buy more tea."}' },
    ]);
    const { messages } = await client.getPrompt({ name: "summarise", arguments: { length: "short" } });
    expect(messages[0].content.text).toMatch(/^Write a short summary/);
  });

  test("gets a server's own tools beside ours", async () => {
    const { tools, text, call } = await connectInMemory(kind, notes.createMixedServer, accept);
    expect(names(tools)).toEqual(["add-note", "edit-note", "find-notes", "read-note", "ping"]);
    expect([await text("ping"), await text("edit-note", { id: 1 })]).toEqual(["pong", "Saved."]);
    await expect(call("nothing")).rejects.toThrow(/nothing/);
  });
});

test("a user is shown, and can call, only the registry that is chosen for them", async () => {
  const handler = createMcpHandler(notes.byUser);
  const as = (...scopes) => connectThrough([handler], { authInfo: { token: "t", clientId: "c", scopes } });
  const [reader, writer] = [await as(), await as("write")];
  expect(names(reader.tools)).toEqual(["find-notes", "read-note"]);
  await expect(reader.call("add-note", { text: "x" })).rejects.toThrow(/no tool named/);
  await expect(reader.client.readResource({ uri: "notes://1" })).rejects.toThrow(/not found/i);
  expect(writer.tools).toHaveLength(4);
  expect((await writer.client.readResource({ uri: "notes://1" })).contents).toHaveLength(1);
});

test("registries join a connected server in their order, and the client is told", async () => {
  const server = new McpServer({ name: "own", version: "1" }, { capabilities: { tools: { listChanged: true } } });
  const { client } = await connectInMemory("v2", () => server);
  const heard = vi.fn();
  client.setNotificationHandler("notifications/tools/list_changed", heard);
  for (const name of ["read-note", "add-note"]) notes.bindTools(notes.registry.pick(name)).register(server);
  await vi.waitFor(() => expect(heard).toHaveBeenCalled());
  expect(names((await client.listTools()).tools)).toEqual(["read-note", "add-note"]);
  expect(() => notes.createServer.register(server)).toThrow(/capabilities after connecting/);
});

test("a list comes in pages", async () => {
  const { client } = await connectInMemory("v1", notes.bindTools(notes.registry, { pageSize: 3 }));
  const first = await client.listTools();
  const second = await client.listTools({ cursor: first.nextCursor });
  expect([first.tools.length, names(second.tools), second.nextCursor]).toEqual([3, ["read-note"], undefined]);
  await expect(client.listTools({ cursor: "nothing" })).rejects.toThrow(/cursor/);
  expect(() => notes.bindTools(notes.registry, { pageSize: 0 })).toThrow(/pageSize/);
});

test("a 2025 client hears of changes, and of a resource only while it subscribes", async () => {
  const factory = notes.bindTools(notes.registry);
  const { client, call } = await connectInMemory("v2", factory, accept);
  const heard = [];
  client.fallbackNotificationHandler = ({ method }) => heard.push(method);
  await call("edit-note", { id: 1 });
  await client.subscribeResource({ uri: "notes://1" });
  await call("edit-note", { id: 1 });
  await client.unsubscribeResource({ uri: "notes://1" });
  await call("edit-note", { id: 1 });
  factory.notify.toolsChanged();
  await vi.waitFor(() =>
    expect(heard).toEqual(["notifications/resources/updated", "notifications/tools/list_changed"]),
  );
  await client.close();
  await vi.waitFor(() => expect(factory.bus.listenerCount).toBe(0));
});

test.each([
  ["stdio", () => connectInMemory("v2 modern", notes.createServer, accept)],
  ["HTTP", () => connectThrough([notes.handler], { elicit: accept })],
])("a 2026 client that listens over %s hears of a resource's change", async (_, open) => {
  const { client, call } = await open();
  const heard = vi.fn();
  client.setNotificationHandler("notifications/resources/updated", ({ params }) => heard(params.uri));
  await client.listen({ resourceSubscriptions: ["notes://1"] });
  await call("edit-note", { id: 1 });
  await vi.waitFor(() => expect(heard.mock.calls).toEqual([["notes://1"]]));
  await client.close();
});

describe("with a list for each user, a 2026 client", () => {
  const hidden = notes.registry.filter(({ name }) => name !== "note");
  const listOf = ({ authInfo }) => (authInfo?.clientId === "owner" ? notes.registry : hidden);
  const through = (handler, clientId) => connectThrough([handler], { authInfo: { token: "t", clientId, scopes: [] } });

  /** What each client hears, up to a notice that all of them get. */
  async function heardBy(factory, connections) {
    const all = await Promise.all(
      connections.map(async (connection) => {
        const [{ client }, heard] = [await connection, []];
        client.setNotificationHandler("notifications/resources/updated", ({ params }) => void heard.push(params.uri));
        client.setNotificationHandler("notifications/tools/list_changed", () => void heard.push("end"));
        await client.listen({ resourceSubscriptions: ["notes://1"], toolsListChanged: true });
        onTestFinished(() => client.close());
        return heard;
      }),
    );
    factory.notify.resourceUpdated("notes://1");
    await new Promise(setImmediate);
    factory.notify.toolsChanged();
    await vi.waitFor(() => expect(all.every((heard) => heard.includes("end"))).toBe(true));
    return all.map((heard) => heard.slice(0, -1));
  }

  test("costs a shared bus no more when the tools are bound again", () => {
    const bus = new InMemoryServerEventBus();
    const [first, second] = [1, 2].map(() => notes.bindTools(listOf, { bus }).bus.subscribe);
    expect(second).toBe(first);
  });

  test.each([undefined, new InMemoryServerEventBus()])(
    "hears only of its own resources, on the bus %#",
    async (bus) => {
      const factory = notes.bindTools(listOf, { bus });
      const handler = createMcpHandler(factory, { bus: bus ?? factory.bus });
      const clients = ["guest", "owner", "guest"].map((who) => through(handler, who));
      const local = connectInMemory("v2 modern", factory);
      expect(await heardBy(factory, [...clients, local])).toEqual([[], ["notes://1"], [], []]);
    },
  );

  test("hears of none through a factory that does not say who calls", async () => {
    const factory = notes.bindTools(listOf);
    const own = () => new McpServer({ name: "own", version: "1" });
    const makers = [(caller) => factory.register(own(), caller), () => factory.register(own())];
    const clients = makers.map((make) => through(createMcpHandler(make, { bus: factory.bus }), "owner"));
    expect(await heardBy(factory, clients)).toEqual([["notes://1"], []]);
  });
});

test("list and inspect show resources and prompts", async () => {
  const listed = await project.command(["list"]);
  const inspected = await project.command(["inspect", "notes://{id}", "--target", "mcp"]);
  expect(listed.stdout).toMatch(
    /^Resource .*\nnote +notes:\/\/\{id\} .*\n\nPrompt .*\nsummarise +length .*\n\n4 tools/m,
  );
  expect(JSON.parse(inspected.stdout)).toEqual({ name: "note", description: "One note.", uriTemplate: "notes://{id}" });
});
