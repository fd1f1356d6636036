import { expect, test } from "vitest";
import { loadTools, tool } from "../support/project.js";

test("a rest parameter is refused past its limit, before the stack overflows", async () => {
  const { registry } = await loadTools(
    [
      tool("export const plain = (...items: number[]): number => items.length;"),
      tool("export const tuple = (first: 1 = 1, ...items: [number, ...number[]]): number => items.length * first;"),
      tool("export const loose = (...items: any): number => items.length;"),
    ].join(""),
  );
  for (const { name } of registry.tools) {
    const call = (length) => registry.execute({ name, args: { items: Array(length).fill(1) } });
    expect((await call(30_000)).content).toBe("30000");
    const { error, content } = await call(300_000);
    expect(error.kind).toBe("invalid_arguments");
    expect(content).toContain("limit of 30000 items");
  }
});
