// Generated tools carry only the features that they need, so these run the real output.
import { expect, test } from "vitest";
import { loadTools, tool } from "../support/project.js";

const SOURCE = [
  "export const box: { value?: unknown } = {};",
  "const give = () => box.value as never;",
  tool("export const arrow: () => void = () => box.value;"),
  tool("export function plain(): void { return give(); }"),
  tool("export async function promised(): Promise<void> { return give(); }"),
  tool("export function absent(): undefined { return give(); }"),
  tool("export function none(): null { return give(); }"),
  tool("export function text(): string { return give(); }"),
  tool("export function amount(): number | null { return give(); }"),
  tool("export function unwritten() { return box.value; }"),
  "interface Span { from: Date | string }",
  tool("export function first(spans: Span[]): unknown { return spans; }"),
  tool("export function second(spans: Span[]): unknown { return spans; }"),
  tool("export function either(value: Set<number> | number[]): unknown { return value; }"),
  tool("export function anything(value: unknown): unknown { return value; }"),
  tool("export function onlyText(value: string): unknown { return value; }"),
].join("\n");

const output = await loadTools(SOURCE);

function returning(name, value) {
  output.box.value = value;
  return output.registry.configure({ onError() {} }).execute({ name, args: {} });
}

test.each(["arrow", "plain", "promised", "absent"])(
  "%s is declared to return nothing, so nothing is sent",
  async (name) => {
    for (const value of [{ password: "hunter2" }, "hunter2", new Blob(["hunter2"]), Number.NaN]) {
      const { status, content, attachments, value: kept } = await returning(name, value);
      expect([status, content, attachments]).toEqual(["success", "The tool finished and returned nothing.", undefined]);
      expect(kept).toBe(value);
    }
  },
);

test.each([
  ["text", " ", '" "'],
  ["text", new Date(0), '"1970-01-01T00:00:00.000Z"'],
  ["amount", 5n, '"5"'],
  ["amount", { digits: "hunter2", toJSON: () => 9.5 }, "9.5"],
  ["amount", null, "null"],
  ["none", null, "null"],
  ["unwritten", { id: 1 }, '{"id":1}'],
])("%s sends a scalar in whatever form it comes (%#)", async (name, value, content) => {
  expect((await returning(name, value)).content).toBe(content);
});

test.each([
  ["text", { password: "hunter2" }],
  ["text", { toJSON: () => ({ password: "hunter2" }) }],
  ["text", new Error("hunter2")],
  ["text", new Date(Number.NaN)],
  ["amount", Number.NaN],
  ["none", "hunter2"],
])("%s cannot send more than its type declares (%#)", async (name, value) => {
  expect((await returning(name, value)).error.kind).toBe("invalid_result");
});

test("invoke takes a native value wherever the function's type allows one", async () => {
  const from = new Date(0);
  for (const one of [output.firstTool, output.secondTool]) {
    expect(await one.invoke({ spans: [{ from }] })).toEqual([{ from: from.toJSON() }]);
  }
  expect(await output.eitherTool.invoke({ value: new Set([1]) })).toEqual([1]);
  expect(await output.anythingTool.invoke({ value: { from } })).toEqual({ from: from.toJSON() });
  await expect(output.onlyTextTool.invoke({ value: from })).rejects.toThrow("got a Date");
});
