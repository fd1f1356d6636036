import { expect, test } from "vitest";
import { loadTools, tool } from "../support/project.js";

test("a literal stays as written beside a native value that would take it too", async () => {
  const { registry } = await loadTools(tool('export function save(file: Uint8Array | "none") { return file; }'));
  const received = async (file) => (await registry.execute({ name: "save", args: { file } })).value;
  expect([await received("none"), await received("AQ==")]).toEqual(["none", Uint8Array.of(1)]);
});
