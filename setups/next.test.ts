import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, realpathSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { READY_MADE } from "../src/init/catalogue.js";
import { TARGETS } from "../src/targets/names.js";
import { createSetup, expectReport, respellImports } from "../test/projects/project-kind.js";
import { succeed } from "../test/support/processes.js";
import { run as attempt, REPO, tool } from "../test/support/project.js";
import { MODULES } from "./programs.js";

let project: ReturnType<typeof createSetup>;
const run = (name, ...args) => succeed(project.dir, project.path(`node_modules/.bin/${name}`), args);

beforeAll(async () => {
  project = createSetup("next");
  respellImports(project, "");
  project.remove("src/main.ts");
  for (const file of ["src/tools.ts", "src/exercise.ts"]) {
    project.write(file, project.text(file).replaceAll('"./generated/', '"@/generated/'));
  }
  renameSync(project.path("src"), project.path("lib"));
  // Turbopack follows no link that leaves the project.
  const filter = (path) => !/node_modules[\\/]@?(node-2\d|workerd|cloudflare|turbo|pnpm|playwright-core)$/.test(path);
  cpSync(realpathSync(MODULES), project.path("node_modules"), { recursive: true, verbatimSymlinks: true, filter });
  await project.cli([]);
});

test.each(["--turbopack", "--webpack"])("next build %s compiles the output and runs it", async (bundler) => {
  await run("next", "build", bundler);
  expectReport(project.text(".next/server/app/report.body"));
  expect(project.text(".next/server/app/index.html")).toContain("<p>Taken as standard.</p>");
  await project.cli(["check"]);
  project.remove(".next");
});

test("the output of every target, and each ready-made tool, passes Next's ESLint rules with no warning", async () => {
  for (const { name } of READY_MADE) await project.cli(["add", name]);
  await project.generate({ target: [...TARGETS] });
  await run("eslint", "--max-warnings", "0");
});

test("call runs a tool that imports server-only and @/ paths", async () => {
  expect((await project.cli(["call", "checkParcel", '{"weight":40,"note":null}'], 1)).text).toContain("Too heavy.");
});

describe("with the config that init wraps", () => {
  const transfer = (parameters) => tool(`export function transfer(${parameters}): string { return from + ">" + to; }`);
  const next = () => project.path("node_modules/.bin/next");

  beforeAll(async () => {
    for (const part of ["package.json", "bin", "dist", "templates"]) {
      cpSync(join(REPO, part), project.path(`node_modules/toolcast/${part}`), { recursive: true });
    }
    symlinkSync(join(REPO, "node_modules"), project.path("node_modules/toolcast/node_modules"));
    project.write("next.config.ts", "export default {};\n");
    project.write(
      "app/transfer/route.ts",
      `import { registry } from "@/generated/tools";
export const dynamic = "force-dynamic";
export const GET = async () => new Response((await registry.execute({ name: "transfer", args: { from: "a", to: "b" } }, {} as never)).content);`,
    );
    await project.cli(["init"]);
    await project.cli([]);
  });

  test.each(["--turbopack", "--webpack"])("next dev %s never answers from stale output", async (bundler) => {
    project.write("lib/transfer.ts", transfer("from: string, to: string"));
    const server = spawn(next(), ["dev", bundler, "--hostname", "127.0.0.1", "--port", "0"], { cwd: project.dir });
    onTestFinished(async () => {
      server.kill();
      await once(server, "exit");
      project.remove(".next");
    });
    let printed = "";
    for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (printed += text));
    const url = await vi.waitFor(() => /http:\/\/127\.0\.0\.1:\d+/.exec(printed)[0], { timeout: 120_000 });
    const answers = [];
    const until = (words) =>
      vi.waitFor(
        async () => {
          answers.push(await (await fetch(`${url}/transfer`)).text());
          expect(answers.at(-1), printed).toContain(words);
        },
        { timeout: 120_000, interval: 25 },
      );

    await until("a>b");
    project.write("lib/transfer.ts", transfer("to: string, from: string").replace('">"', '">>"'));
    await until("a>>b");
    project.write("lib/transfer.ts", transfer("from: string, to: Missing"));
    await until("unresolved-type");
    project.write("lib/transfer.ts", transfer("from: string, to: string").replace('">"', '"="'));
    await until("a=b");
    expect(answers.filter((answer) => /^b\W+a$/.test(answer))).toEqual([]);
  });

  test("an error fails next build", async () => {
    project.remove("next.config.ts");
    cpSync(join(REPO, "fixtures/plugins/next.config.mjs"), project.path("next.config.mjs"));
    project.write("lib/transfer.ts", transfer("from: string, to: Missing"));
    const { code, text } = await attempt(next(), ["build"], { cwd: project.dir });
    expect([code, text]).toEqual([1, expect.stringContaining("unresolved-type")]);
  });
});
