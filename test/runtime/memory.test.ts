import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { createProject, OUT, run, tool } from "../support/project.js";

const SOURCE = [
  `import { ToolError } from "./generated/tools/index.js";
  export type Expr = { left: Expr; a?: 1 } | { left: Expr; b?: 1 } | { leaf: number };
  export interface Tree { child?: Tree; counts?: number[] }`,
  tool("export function keep(value: unknown): boolean { return value !== undefined; }"),
  tool("export function solve(value: Expr): Expr { return value; }"),
  tool("export function count(value: Tree[]): number { return value.length; }"),
  tool("export function drop(id: number): number { return id; }", "@requiresApproval"),
  tool("export async function wait(id: number, _signal: AbortSignal): Promise<number> { return id; }", "@timeout 10m"),
  tool(`export function find(id: number, at?: Date): { id: number; at: Date | undefined } {
    if (id === -1) throw new ToolError("No.");
    if (id === -2) throw new Error("No.");
    return { id, at };
  }`),
].join("\n");

test("hostile arguments and 100,000 mixed calls fit in a small heap, and leave nothing in it", async () => {
  const project = createProject(SOURCE);
  await project.generate();
  const outfile = project.path("output.mjs");
  buildSync({ entryPoints: [project.path(`${OUT}/index.ts`)], bundle: true, format: "esm", outfile });

  const flags = ["--max-old-space-size=160", "--expose-gc"];
  const { code, stdout, text } = await run(process.execPath, [...flags, "test/runtime/strain.js", outfile]);
  expect(code, text).toBe(0);
  const { hostile, answered, listeners, growth } = JSON.parse(stdout);

  expect(hostile).toEqual({
    "oversized text": expect.stringContaining("size limit"),
    "an oversized object": expect.stringContaining("size limit"),
    "deep text": expect.stringContaining("depth limit"),
    "a deep object": expect.stringContaining("depth limit"),
    "a cycle": expect.stringContaining("depth limit"),
    "shared parts": expect.stringContaining("size limit"),
    "a mistake deep in a recursive union": expect.stringContaining("leaf: must be a number"),
    "a million mistakes": expect.stringContaining("There may be more."),
    "many unknown keys": expect.stringContaining("There may be more."),
    "half a million deep repairs": "1",
  });
  expect([answered, listeners]).toEqual([100_000, 0]);
  // Ten bytes for each call, which is less than any object.
  expect(growth).toBeLessThan(1e6);
}, 120_000);
