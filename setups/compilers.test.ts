import { beforeAll, describe, expect, test } from "vitest";
import { TARGETS } from "../src/targets/names.js";
import { createSetup, expectRuns } from "../test/projects/project-kind.js";
import { succeed } from "../test/support/processes.js";
import { tsconfig } from "../test/support/project.js";
import { COMPILERS } from "./programs.js";

const STRICTER = { noFallthroughCasesInSwitch: true, allowUnreachableCode: false, isolatedModules: true };
const NEWEST = { erasableSyntaxOnly: true, noUncheckedSideEffectImports: true };
const LOOSE = { strict: false, exactOptionalPropertyTypes: false, noUncheckedIndexedAccess: false };
const NO_TYPES = { target: "es2017", lib: ["es2020"] };
const NODE_TYPES = { lib: ["es2022"], types: ["node"] };

async function generated(flags) {
  const project = createSetup("esm", { packages: true });
  await project.generate(flags);
  return project;
}

describe.each(Object.entries(COMPILERS))("TypeScript %s", (version, tsc) => {
  let project: ReturnType<typeof createSetup>;
  beforeAll(async () => {
    expect(await succeed(".", tsc, ["--version"])).toContain(`Version ${version}.`);
    project = await generated();
  });

  function compile(target, options, { type = "module", ...rest } = {}) {
    target.write("package.json", JSON.stringify({ type }));
    target.write("tsconfig.json", tsconfig({ ...STRICTER, ...(version !== "5.5" && NEWEST), ...options }, rest));
    return succeed(target.dir, tsc);
  }

  test.each([
    ["DOM types", {}],
    ["Node types", NODE_TYPES],
    ["both", { types: ["node"] }],
    ["strict off", LOOSE],
    ["CommonJS", { verbatimModuleSyntax: false }, { type: "commonjs" }],
  ])("%s", async (_, options, rest) => {
    await compile(project, options, rest);
    await expectRuns(project.dir);
  });

  test("neither DOM nor Node types, and an old target", async () => {
    await compile(project, NO_TYPES, { exclude: ["src/main.ts"] });
    project.write("run.js", project.text("src/main.ts").replace("./", "./dist/"));
    await expectRuns(project.dir, "run.js");
  });

  test("isolated declarations", () => compile(project, { isolatedDeclarations: true }, { include: ["src/generated"] }));

  test.each([
    ["strictest", NODE_TYPES],
    ["strict off", { ...LOOSE, types: ["node"] }],
  ])("every target, frameworks included: %s", async (_, options) => {
    const all = await generated({ target: [...TARGETS] });
    await compile(all, options);
    await expectRuns(all.dir);
  });
});
