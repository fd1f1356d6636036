import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { build, generate } from "../../src/index.js";
import { TOOLS_PER_SHARD } from "../../src/pipeline/shards.js";
import { progress } from "../../src/progress.js";
import { createProject, tool } from "../support/project.js";

const cores = vi.spyOn(os, "availableParallelism").mockReturnValue(2);
syncBuiltinESMExports();
afterAll(() => {
  cores.mockRestore();
  syncBuiltinESMExports();
});

function toolFile(prefix, type, preamble = 'import type { Size } from "./size.js";') {
  const one = (_, n) => tool(`export function ${prefix}${n}(size: Size, value${n % 9}: ${type}): void {}`);
  return `${preamble}\n${Array.from({ length: TOOLS_PER_SHARD / 2 }, one).join("")}`;
}

/** Adds the files one run at a time, so that none is shared out, and then reads them all at once. */
async function expectSharingToChangeNothing(files) {
  const project = createProject({ "src/size.ts": 'export type Size = "s" | "m";' });
  let alone = {};
  for (const [path, text] of Object.entries(files)) {
    project.write(path, text);
    alone = await generate({ cwd: project.dir });
  }
  const steps = [];
  const listener = (step) => steps.push(step);
  progress.subscribe(listener);
  onTestFinished(() => progress.unsubscribe(listener));
  const shared = await build({ cwd: project.dir });
  expect(steps.filter((step) => step === "Reading tools in file 2 of 2").length).toBeGreaterThanOrEqual(2);
  expect(shared.findings).toEqual(alone.findings);
  expect(Object.fromEntries(shared.files)).toEqual(project.snapshot());
}

test("shards give what one process gives, also with a warning and a file that needs the DOM", async () => {
  await expectSharingToChangeNothing({
    "src/a.ts": toolFile("a", "Date[]"),
    "src/b.ts": toolFile("b", "ScrollBehavior"),
    "src/c.ts": toolFile("c", "{ id: string; done?: () => void }"),
    "src/d.ts": toolFile("d", "Set<Size>"),
  });
});

test("a global that one shard's import brings in reaches the other shard's tools", async () => {
  await expectSharingToChangeNothing({
    "node_modules/sizes/index.d.ts": 'export type Size = "s";\ndeclare global { interface ErrorOptions { extra?: 1 } }',
    "src/a.ts": toolFile("a", "1", 'import type { Size } from "sizes/index.js";'),
    "src/b.ts": toolFile("b", "ErrorOptions"),
    "src/c.ts": toolFile("c", "2"),
    "src/d.ts": toolFile("d", "3"),
  });
});
