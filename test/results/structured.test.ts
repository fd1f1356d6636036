import { expect, test } from "vitest";
import { createProject, OUT, tool } from "../support/project.js";

// Like the SDK's own, its `structuredContent` takes any key.
const SDK = `export interface CallToolResult {
  [key: string]: unknown;
  content: { type: "text"; text: string }[];
  isError?: boolean;
  structuredContent?: Record<string, unknown>;
}`;

const PRUNED = {
  inferred: "() => ok(user)",
  spread: "() => ({ ...ok(user), _meta: {} })",
  flagged: "() => ({ ...ok(user), isError: false })",
  reworded: '() => ({ ...ok(user), content: [{ type: "text" as const, text: "Found." }], isError: false })',
  replaced: "() => ({ ...plain(), structuredContent: user })",
  aliased: "async (): Promise<Result<User>> => ok(user)",
  extended: "(): Extended<User> => ok(user)",
  mapped: "(): Readonly<Result<User>> => ok(user)",
  either: '(other?: boolean) => (other ? ok({ name: "a" }) : ok(user))',
  failing: "(fails?: boolean) => (fails ? fail() : ok(user))",
};

/** A client would refuse a success without a structure, so these have no `outputSchema`. */
const MIXED = {
  partly: "(other?: boolean): Result<User> | CallToolResult => (other ? plain() : ok(user))",
  returns: "async (other?: boolean) => { if (other) return plain(); return ok(user); }",
  chooses: "(other?: boolean) => (other ? plain() : ok(user))",
  orText: '(other?: boolean): Result<User> | string => (other ? "None." : ok(user))',
};

const OTHERS = {
  detailed: "(): Result<User> => ({ ...fail(), structuredContent: { reason: 1 } as never })",
  withKey: "() => ({ ...plain(), isError: false, user })",
  withText: '() => ({ ...plain(), content: "Hello." })',
};

const project = createProject({
  "node_modules/@modelcontextprotocol/sdk/types.d.ts": SDK,
  "src/tools.ts": `import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
type User = { id: number };
type Result<T> = CallToolResult & { structuredContent?: T };
interface Extended<T extends Record<string, unknown>> extends CallToolResult { structuredContent: T }
const user: User = JSON.parse('{ "id": 1, "ssn": "111" }');
const ok = <T extends Record<string, unknown>>(data: T): CallToolResult & { structuredContent: T } => ({ content: [], structuredContent: data });
const fail = (): CallToolResult & { isError: true } => ({ content: [], isError: true });
const plain = (): CallToolResult => ({ content: [], structuredContent: { count: 0 } });
${Object.entries({ ...PRUNED, ...MIXED, ...OTHERS })
  .map(([name, code]) => tool(`export const ${name} = ${code};`))
  .join("")}`,
});
await project.generate();
const { registry } = await project.load(`${OUT}/index.ts`);
const call = (name, args = {}) => registry.execute({ name, args });
const structureOf = async (name, args) => (await call(name, args))["~mcp"].result.structuredContent;

test.each(Object.keys(PRUNED))(
  "a CallToolResult is pruned to its own structure's type, which is listed: %s",
  async (name) => {
    expect((await call(name)).data).toEqual({ id: 1 });
    expect(registry.get(name).outputSchema).toBeDefined();
  },
);

test.each(Object.keys(MIXED))(
  "beside results that declare no structure, it is pruned and not listed: %s",
  async (name) => {
    expect(await structureOf(name)).toEqual({ id: 1 });
    expect(registry.get(name).outputSchema).toBeUndefined();
    if (name === "orText") expect((await call(name, { other: true })).content).toBe("None.");
    else expect(await structureOf(name, { other: true })).toEqual({ count: 0 });
  },
);

test("a failure may have a structure of its own", async () => {
  expect(await structureOf("detailed")).toEqual({ reason: 1 });
});

test("a spread with a key or a content that MCP lacks is pruned as data", async () => {
  expect((await call("withKey")).data.user).toEqual({ id: 1 });
  expect((await call("withText")).data.content).toBe("Hello.");
});
