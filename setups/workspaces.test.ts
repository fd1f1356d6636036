import { renameSync, symlinkSync } from "node:fs";
import { delimiter } from "node:path";
import { beforeAll, describe, expect, inject, test } from "vitest";
import { copyFixture, expectRuns } from "../test/projects/project-kind.js";
import { succeed, TSC } from "../test/support/processes.js";
import { createProject, OUT } from "../test/support/project.js";
import { commitAll, MANAGERS, program } from "./programs.js";

const AGENT = "packages/agent";
const PARCEL = "packages/model/parcel.ts";

describe.each(["npm", "pnpm"])("a workspace of %s", (name) => {
  const manager = MANAGERS[name];
  let project: ReturnType<typeof createProject>;
  const agent = () => project.path(AGENT);
  const parcel = () => project.manifest(`${AGENT}/${OUT}`).tools[0].inputSchema.properties.parcel.properties;

  beforeAll(async () => {
    project = createProject(
      { ".gitignore": "node_modules\n.turbo\ndist\ngenerated\n" },
      { from: "projects/workspace" },
    );
    copyFixture("base", agent());
    renameSync(project.path(`${AGENT}/src/parcel.ts`), project.path(PARCEL));
    project.write(`${AGENT}/src/parcel.ts`, 'export type { Parcel } from "@depot/model";\n');
    const version = (await succeed(".", name === "npm" ? name : program(name), ["--version"])).trim();
    project.edit("package.json", '"private"', `"packageManager": "${name}@${version}", "private"`);
    await manager.add(agent(), inject("tarball"));
  });

  test("types, their tags and their defaults come from a sibling package", async () => {
    await manager.exec(agent(), "toolcast");
    expect(parcel().service.default).toBe("standard");
    await succeed(agent(), TSC);
    await expectRuns(agent());
  });

  test("Turborepo hits its cache, restores the output, and misses when the sibling's type changes", async () => {
    await commitAll(project.dir);
    const PATH = `${project.path("../bin")}${delimiter}${process.env.PATH}`;
    project.write("../bin/.keep", "");
    symlinkSync(program("pnpm"), project.path("../bin/pnpm"));
    const turbo = () => succeed(project.dir, program("turbo"), ["run", "tools"], { PATH });

    expect(await turbo()).toContain("cache miss");
    expect(await turbo()).toContain("cache hit");

    const before = project.snapshot(`${AGENT}/${OUT}`);
    project.remove(`${AGENT}/${OUT}`);
    expect(await turbo()).toContain("cache hit");
    expect(project.snapshot(`${AGENT}/${OUT}`)).toEqual(before);

    project.edit(PARCEL, '"express"', '"express" | "overnight"');
    expect(await turbo()).toContain("cache miss");
    expect(parcel().service.enum).toEqual(["standard", "express", "overnight"]);
    await manager.exec(agent(), "toolcast", "check");

    // Turborepo hashes a file that git tracks even when it is an output, so committing costs one more run.
    project.edit(".gitignore", "generated\n", "");
    await commitAll(project.dir);
    expect(await turbo()).toContain("cache miss");
    expect(await turbo()).toContain("cache hit");
  });
});
