// A migration skips the type check of the runtime, except where the project could break it.
import { expect, test } from "vitest";
import { migrate, projectWith } from "./support.js";

const SERVER = `import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

export function register(server: McpServer): void {
  server.tool("ping", "Answer a ping.", async () => ({ content: [] }));
}
`;

test("a project whose globals would break the runtime is left as it is", async () => {
  const stricter = "interface JSON { stringify(value: unknown): string | undefined }\n";
  const project = projectWith({ "src/server.ts": SERVER, "src/globals.d.ts": stricter });
  expect(await migrate(project)).toMatchObject([
    { code: "not-migrated", message: expect.stringContaining("runtime.ts would no longer compile") },
  ]);
  expect(project.text("src/server.ts")).toBe(SERVER);
});
