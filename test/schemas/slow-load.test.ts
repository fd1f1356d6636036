// Schemas are evaluated while the program loads, which blocks the thread that feeds and hears their process.
import { expect, onTestFinished, test } from "vitest";
import { evaluateInChild, TIME_LIMIT } from "../../src/read/schemas/child.js";
import { projectOf } from "./support.js";

test("a slow load does not use up the schemas' time", async () => {
  const { base } = TIME_LIMIT;
  onTestFinished(() => void Object.assign(TIME_LIMIT, { base }));
  TIME_LIMIT.base = 3000;
  const project = projectOf("");
  const file = project.path("src/tools.ts");
  // The job is more than a pipe holds, so its process cannot start on it before the load ends.
  const units = new Map([["large", { file, code: " ".repeat(1_000_000), links: {}, effects: [], rules: [] }]]);
  const link = { package: "zod", from: file, name: "string", setup: [] };
  const evaluating = evaluateInChild(project.dir, units, [{ link, members: [null], steps: [] }]);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, TIME_LIMIT.base + 200);
  expect(await evaluating).toMatchObject([{ library: "zod", json: { type: "string" } }]);
});
