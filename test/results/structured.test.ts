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
  aliased: "async (): Promise<Result<User>> => ok(user)",
  extended: "(): Extended<User> => ok(user)",
  mapped: "(): Readonly<Result<User>> => ok(user)",
  either: '(other?: boolean) => (other ? ok({ name: "a" }) : ok(user))',
  failing: "(fails?: boolean) => (fails ? fail() : ok(user))",
};

test("a generic CallToolResult is pruned to its type argument", async () => {
  const project = createProject({
    "node_modules/@modelcontextprotocol/sdk/types.d.ts": SDK,
    "src/tools.ts": `import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
type User = { id: number };
type Result<T> = CallToolResult & { structuredContent?: T };
interface Extended<T extends Record<string, unknown>> extends CallToolResult { structuredContent: T }
const user: User = JSON.parse('{ "id": 1, "ssn": "111" }');
const ok = <T extends Record<string, unknown>>(data: T): CallToolResult & { structuredContent: T } => ({ content: [], structuredContent: data });
const fail = (): CallToolResult & { isError: true } => ({ content: [], isError: true });
${Object.entries(PRUNED)
  .map(([name, code]) => tool(`export const ${name} = ${code};`))
  .join("")}
${tool("export const partly = (): Result<User> | (CallToolResult & { structuredContent?: undefined }) => ({ content: [] });")}`,
  });
  await project.generate();
  const { registry } = await project.load(`${OUT}/index.ts`);
  for (const name of Object.keys(PRUNED))
    expect((await registry.execute({ name, args: {} })).data, name).toEqual({ id: 1 });
  // A client would refuse a success without a structure.
  expect(registry.tools.filter(({ outputSchema }) => !outputSchema).map(({ name }) => name)).toEqual(["partly"]);
});
