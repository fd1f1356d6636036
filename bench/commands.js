// Everything else that a person waits for, on a small project and a large one. These have no peer.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { context } from "esbuild";
import { toolcast } from "../dist/esbuild.js";
import { editOneTool } from "./builds.js";
import { figure, here, medians, node, OUT, row, TOOLCAST, table } from "./measure.js";
import { writeProject, writeWorkload } from "./workload.js";

const ROUNDS = 3;

function timed({ dir }, args, printed, code = 0) {
  const { ms, stdout } = node(dir, [TOOLCAST, ...args], code);
  assert.match(stdout, printed);
  return ms;
}

/** Starts a command that keeps running. `until` waits for a line of its output. */
async function session({ dir }, args, work) {
  const started = performance.now();
  const child = spawn(process.execPath, [TOOLCAST, ...args], { cwd: dir, stdio: ["pipe", "pipe", "ignore"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function until(pattern) {
    for (let line = await lines.next(); !pattern.test(line.value); line = await lines.next()) assert.ok(!line.done);
  }
  function request(method, params, answer) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`);
    return until(answer);
  }
  try {
    return await work({ started, until, request });
  } finally {
    child.kill();
  }
}

async function elapsed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

const HELLO = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } };

function tscMs({ dir }) {
  return elapsed(() => assert.equal(spawnSync(here("../node_modules/.bin/tsc"), { cwd: dir }).status, 0));
}

async function rebuildMs(project, edit, plugins = [toolcast()]) {
  const entryPoints = [`${OUT}/index.ts`];
  const builder = await context({ absWorkingDir: project.dir, entryPoints, bundle: true, write: false, plugins });
  await builder.rebuild();
  const cycle = () => {
    edit(project);
    return elapsed(builder.rebuild);
  };
  const [ms] = await medians([project], 5, cycle);
  await builder.dispose();
  return ms;
}

const COMMANDS = {
  "`check`": (project) => timed(project, ["check"], /matches/),
  "`check --against`, one change": (project) => timed(project, ["check", "--against", "baseline.json"], /1 compatible/),
  "`lint`": (project) => timed(project, ["lint", "--format", "json"], /"findings"/),
  "`list`": (project) => timed(project, ["list"], /tokens/),
  "`inspect`": (project) => timed(project, ["inspect", project.names[0]], /inputSchema/),
  "`call`": (project) => timed(project, ["call", project.names[0], '{"unknown":1}'], /unknown/, 1),
  "`serve`, to the end of `tools/list`": (project) =>
    session(project, ["serve"], async ({ started, request }) => {
      await request("initialize", HELLO, /serverInfo/);
      await request("tools/list", {}, /inputSchema/);
      return performance.now() - started;
    }),
  "`serve`, one of 1,000 calls in a row": (project) =>
    session(project, ["serve"], async ({ request }) => {
      await request("initialize", HELLO, /serverInfo/);
      const call = () => request("tools/call", { name: project.names[0], arguments: { unknown: 1 } }, /unknown/);
      return (
        (await elapsed(() => Array.from({ length: 1000 }).reduce((last) => last.then(call), Promise.resolve()))) / 1000
      );
    }),
  "`--watch`, from a save to the output": (project) =>
    session(project, ["--watch"], async ({ until }) => {
      await until(/Watching/);
      const cycle = () => elapsed(() => editOneTool(project) && until(/changed:/));
      return (await medians([project], 5, cycle))[0];
    }),
  "`bundle`": (project) => timed(project, ["bundle", "--outfile", "server.mjs"], /server\.mjs/),
  "An esbuild rebuild with the plugin, after one edit": (project) => rebuildMs(project, editOneTool),
  "What the plugin adds to a rebuild, with no tool changed": async (project) =>
    (await rebuildMs(project, () => {})) - (await rebuildMs(project, () => {}, [])),
  "What the output adds to `tsc` 7": async (project) => {
    node(project.dir, [TOOLCAST]);
    const withOutput = await tscMs(project);
    rmSync(join(project.dir, OUT), { recursive: true });
    return withOutput - (await tscMs(project));
  },
};

/** The fixture with zod and Drizzle, where the compiler's work on their types is most of the time. */
async function backEnd() {
  const project = { dir: writeProject("service", []) };
  cpSync(here("../fixtures/service"), project.dir, { recursive: true });
  symlinkSync(here("../node_modules"), join(project.dir, "node_modules"));
  const file = join(project.dir, "src/users/profile.ts");
  const save = () => writeFileSync(file, readFileSync(file, "utf8").replace("Use when", "Use when, now,"));
  const [coldMs] = await medians([project], ROUNDS, () => timed(project, ["--no-cache"], /5 tools/));
  const [saveMs] = await session(project, ["--watch"], async ({ until }) => {
    await until(/Watching/);
    return medians([project], 5, () => elapsed(() => save() ?? until(/changed:/)));
  });
  table("A back end with zod and Drizzle, five tools", "Time");
  row("Cold run", figure(coldMs, "ms"));
  row("`--watch`, from a save to the output", figure(saveMs, "ms"));
}

export async function commands([seed]) {
  const projects = [10, 1000].map((count) => writeWorkload({ count, seed }));
  for (const project of projects) {
    node(project.dir, [TOOLCAST]);
    cpSync(join(project.dir, OUT, "tools.json"), join(project.dir, "baseline.json"));
    editOneTool(project);
    node(project.dir, [TOOLCAST]);
  }
  table("Command, with a warm cache", "10 tools", "1,000 tools");
  for (const [title, measure] of Object.entries(COMMANDS)) {
    const times = await medians([0], ROUNDS, ...projects.map((project) => () => measure(project)));
    row(title, ...times.map((ms) => figure(ms, "ms")));
  }
  await backEnd();
}
