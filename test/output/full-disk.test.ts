// A disk that fills up while the files are put in place has no room for undoing either.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { afterEach, expect, test, vi } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { openDisk } from "../../src/files/disk.js";
import { writeOutput } from "../../src/output/write.js";
import { build } from "../../src/pipeline/index.js";
import { createProject, tool } from "../support/project.js";

const real = { ...fs };
afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

test.each([
  ["by renaming", false, true],
  ["by renaming, on a disk without links", false, false],
  ["in place", true, true],
])(
  "a run that writes %s leaves the last output whole, and reports the first error",
  async (_how, inPlace, hasLinks) => {
    const project = createProject(tool("export function first(a: string): string { return a; }"));
    await project.generate();
    const before = project.snapshot();
    project.write("src/tools.ts", tool("export function second(b: number): number { return b; }"));
    const config = loadConfig({ cwd: project.dir });
    const { files } = await build(config);

    let [placed, isFull] = [0, false];
    for (const name of ["writeFileSync", "copyFileSync", "renameSync", "linkSync"]) {
      vi.spyOn(fs, name).mockImplementation((from, to) => {
        if (name === "linkSync" && !hasLinks) throw new Error("EPERM");
        if (isFull && name !== "renameSync") throw new Error("ENOSPC again");
        const places = name !== "writeFileSync" && !to.includes(".toolcast-");
        if (!places || ++placed !== 2) return real[name](from, to);
        isFull = true;
        if (inPlace) real.writeFileSync(to, "half");
        throw new Error("ENOSPC at first");
      });
    }
    syncBuiltinESMExports();
    expect(() => writeOutput(config, files, openDisk(), inPlace)).toThrow("ENOSPC at first");
    expect(project.snapshot()).toEqual(before);
  },
);
