import { expect, test } from "vitest";
import { createShop } from "./shop.js";

test("every loop of the fixture compiles with no cast, and MCP asks for the injected values", async () => {
  const typed = `
    import { registry } from "./generated/tools/index.js";
    import { bindTools } from "./generated/tools/mcp.js";
    bindTools(registry.with({ userId: "ada" }));
    bindTools(registry.pick("refund"));
    // @ts-expect-error
    bindTools(registry);
    // @ts-expect-error
    bindTools(registry, { context: () => ({ userId: 1 }) });`;
  const project = createShop({ "src/typed.ts": typed });
  await project.generate();
  await project.compile();
  for (const loop of ["langchain", "ai", "openai-agents", "mcp"]) {
    expect(project.text(`src/${loop}.ts`)).not.toMatch(/\bas (?!const)|\bany\b|@ts-/);
  }
});
